"""A day's work in the workbench, by keyboard."""

import pytest
from playwright.sync_api import expect

from idiom_spark.results import open_results
from tests.workbench.sample import MARKUP, RANKINGS, publish
from tests.workbench.served import served

pytestmark = pytest.mark.slow

HERZ = "#pattern=PP-V&lemmas=an+Herz+liegen"


@pytest.fixture
def server(tmp_path):
    with served(publish(tmp_path)) as server:
        yield server


@pytest.fixture
def tab(browser, server):
    """Opens a tab. The test fails if a page has an error or asks another server for anything."""
    context, problems = browser.new_context(), []
    context.on("weberror", lambda error: problems.append(error.error))
    context.on("request", lambda request: request.url.startswith(server.address) or problems.append(request.url))

    def open_tab(address=""):
        page = context.new_page()
        page.goto(server.address + address)
        expect(page.locator("#page h2")).to_be_visible()
        return page

    yield open_tab
    context.close()
    assert problems == []


def press(page, *keys):
    """As fast as a program can, with no wait for the page. A key in a list is text to type."""
    for key in keys:
        page.keyboard.type(*key) if isinstance(key, list) else page.keyboard.press(key)


def test_verdicts_undo_and_history(tab, tmp_path):
    page = tab()
    press(page, "ArrowDown", "a", "r", "4", "a", "r")
    expect(page.locator("#list .verdict")).to_have_text(["✓", "✕", "✓", "✕", *[""] * 5])
    expect(page.locator("#progress")).to_have_text("3 of 3 idioms reviewed")
    page.reload()
    expect(page.locator("#list li")).to_have_count(7)
    press(page, "u")
    expect(page.locator("h2")).to_have_text("zum Schluss kommen")
    press(page, "h")
    expect(page.locator(".history li")).to_have_count(6)
    page.locator(".history li", has_text="der rote Faden rejected").get_by_text("Undo").click()
    expect(page.locator(".history li")).to_have_count(7)
    entries = open_results(tmp_path).entries().head(4)
    assert entries["review"].fillna("").tolist() == ["accepted", "", "accepted", ""]
    assert entries["kind"].tolist() == ["idiom", "idiom", "term", "svc"]


def test_an_entry_is_found_and_corrected(tab, tmp_path):
    page = tab()
    press(page, "/", ["liegt mir am Herzen"], "Enter")
    expect(page.locator("h2")).to_have_text("am Herzen liegen")
    press(page, "e", [" (gehoben)"], "Enter", "n", ["a rare <b>note</b>"], "Enter")
    press(page, "t", " ", "ArrowDown", "e", [" sth"], "Enter", "+", ["matter to sb"], "Enter")
    expect(page.locator("#translations .kept .text")).to_have_text(["care about sth", "matter to sb", "يهم"])
    expect(page.locator(".note")).to_have_text("a rare <b>note</b>")
    expect(page.locator("#list .gloss").first).to_have_text("care about sth · matter to sb")
    press(page, "x", "e")
    page.get_by_label("Example", exact=True).fill("Es liegt mir sehr am Herzen.")
    press(page, "Enter")
    expect(page.locator("#examples .source mark")).to_have_text(["liegt", "am Herzen"])
    expect(page.locator("#examples .source")).to_have_text("Es liegt mir sehr am Herzen.")

    page.locator("#translations .item", has_text="care about").locator(".count").click()
    expect(page.locator(".turner").first).to_contain_text("1–20 of 24 uses")
    expect(page.locator(".uses li").first.locator("mark")).to_have_text(["liegt", "am Herzen", "care about"])
    press(page, "ArrowRight", "s", "ArrowDown", " ")
    expect(page.locator("#toast")).to_contain_text("Kept an example")
    entry = open_results(tmp_path).entry("am Herzen liegen")
    assert entry.summary["expression"] == "am Herzen liegen (gehoben)"
    examples = entry.examples.query("language == 'en'")
    assert examples["source"].tolist() == ["Es liegt mir sehr am Herzen.", "Es liegt mir am Herzen (21)."]
    assert examples["line"].tolist() == [41, 121]


def test_two_tabs_do_not_overwrite_each_other(tab, tmp_path):
    first, second = tab(HERZ), tab(HERZ)
    press(second, "n", ["second"])
    press(first, "n", [MARKUP.partition("\n")[0]], "Enter")
    expect(first.locator("#toast")).to_contain_text("Saved the note")
    press(second, "Enter")
    expect(second.locator(".editor .error")).to_contain_text("changed in the meantime. It is now “</script>")
    expect(second.locator(".editor textarea")).to_have_value("second")
    assert open_results(tmp_path).entry("am Herzen liegen").summary["note"].startswith("</script>")
    press(second, "Enter")
    expect(second.locator(".note")).to_have_text("second")


def test_a_rerun_a_miss_and_a_dead_server_are_explained(tab, server, tmp_path):
    page = tab(HERZ)
    press(page, "a", "/", ["gab den Löffel ab"])
    expect(page.locator("#miss")).to_contain_text("1 sentence has “gab” and “Löffel”")
    publish(
        tmp_path,
        {"rankings": RANKINGS.replace("an Herz liegen", "in Ohr liegen").replace("am Herzen liegen", "im Ohr liegen")},
    )
    page.fill("#search", "")
    page.click("#banner button")
    expect(page.locator("#progress")).to_contain_text("1 new")
    page.select_option("#review", "left")
    page.click("#list >> text=am Herzen liegen")
    expect(page.locator("#translations .kept")).to_have_count(3)
    server.process.kill()
    press(page, "n", ["not lost"], "Enter")
    expect(page.locator("#banner")).to_contain_text("nothing can be saved")
    expect(page.locator(".editor textarea")).to_have_value("not lost")


def test_a_new_text_is_marked_as_the_reviews_say(tab):
    page = tab()
    press(page, "ArrowDown", "r")
    expect(page.locator("#toast")).to_contain_text("Rejected die Weichen stellen")
    page.click("#views >> text=Annotate")
    page.fill("#text", "Wir stellen die Weichen.\n\n😀 Das lag ihr sehr am Herzen.")
    page.click("#mark")
    expect(page.locator(".running mark")).to_have_text(["lag", "am Herzen"])
    expect(page.locator("#annotated .target")).to_contain_text("care about")
    page.click("#annotated a")
    expect(page.locator("h2")).to_have_text("am Herzen liegen")
    page.go_back()
    expect(page.locator(".running mark")).to_have_count(2)
