import pandas as pd
import pytest
from playwright.sync_api import expect

from idiom_spark.evaluation.gold import read_gold
from idiom_spark.results import open_results
from idiom_spark.store.published import open_release
from idiom_spark.workbench.page import write_report
from tests.workbench.sample import MARKUP, RANKINGS, SEARCHES, TABLES, publish, review, with_odd_word

pytestmark = pytest.mark.slow

HERZ = "#pattern=PP-V&lemmas=an+Herz+liegen"
LISTED = ["die Weichen stellen", "der rote Faden", "am Herzen liegen", "zum Schluss kommen", "Platz einnehmen"]
LISTED += ["in Maßen trinken", "Rotfaden", "in Massen trinken", MARKUP]


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report. The test fails if the page logs an error or asks for anything but itself."""
    page, problems, path = browser.new_page(), [], tmp_path / "report.html"
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("request", lambda request: request.url.startswith(path.as_uri()) or problems.append(request.url))

    def open_report(address="", tables=TABLES, gold=None, **settings):
        write_report(open_release(publish(tmp_path, tables, **settings)), path, gold)
        page.goto(path.as_uri() + address)
        return page

    yield open_report
    page.close()
    assert problems == []


def expect_list(page, expressions):
    expect(page.locator("#list .headword")).to_have_text(expressions)


def test_it_opens_on_one_list_and_filters_and_sorts(visit):
    page = visit()
    expect_list(page, LISTED)
    expect(page.locator("#sort option")).to_have_text(["most idiomatic", "most frequent", "strongest collocation"])
    page.click("#list a")
    page.click("text=All measures")
    page.click("#measures >> text=pda")
    page.click("#unfold")
    page.click("#patterns [value=PP-V]")
    expect(page.locator("#list .value")).to_have_text(["0.20", "0.40", "0.90", "–"])
    page.select_option("#reverse", "1")
    expect(page.locator("#list .value")).to_have_text(["0.90", "0.40", "0.20", "–"])
    page.select_option("#kind", "idiom")
    page.click("#patterns [value=A-N]")
    expect_list(page, ["der rote Faden", "am Herzen liegen"])
    page.fill("#least", "13")
    page.reload()
    expect_list(page, ["am Herzen liegen"])


def test_the_report_searches_as_python_does(visit, tmp_path):
    page, results = visit(), open_results(tmp_path)
    for typed, _, _ in SEARCHES:
        page.fill("#search", typed)
        found = results.search(typed)
        expect_list(page, found["expression"].tolist())
        assert page.evaluate("listReady.then(() => listed.map(row => row.match))") == found["match"].tolist(), typed


def test_filters_hide_no_exact_match_and_say_what_they_do_hide(visit):
    page = visit("#kind=svc&search=liegt+mir+am+Herzen")
    expect_list(page, ["am Herzen liegen"])
    page.fill("#search", "faden")
    page.click("text=2 more without the filters")
    expect_list(page, ["der rote Faden", "Rotfaden"])
    page.fill("#search", "ins Gras beißen")
    expect(page.locator("#miss")).to_contain_text("The ranking lacks it")


def test_the_report_shows_the_reviews_and_cannot_change_them(visit, tmp_path):
    review(publish(tmp_path), "an Herz liegen", status="accepted", note=MARKUP)
    review(tmp_path, "Weiche stellen", "NP-V", status="rejected")
    page = visit(HERZ)
    expect_list(page, LISTED[1:])
    expect(page.locator(".note")).to_have_text(MARKUP)
    expect(page.locator("#translations .guess .text")).to_have_text("lie at heart")
    expect(page.locator("#left-out")).to_contain_text("1 expression that a reviewer rejected")
    expect(page.locator("#page input, #injected")).to_have_count(0)


def test_a_link_opens_an_entry_whose_corpus_text_stays_text(visit):
    page = visit(HERZ)
    expect(page.locator("mark")).to_have_text(["liegt", "am Herzen", "care"])
    expect(page.locator(".target")).to_contain_text(MARKUP)
    expect(page.locator("#injected")).to_have_count(0)
    expect(page.locator(".place span")).to_have_text(["de.conllu, line 41", "text.en, line 7"])
    expect(page.locator(".words td")).to_have_text(["Herz", "dear60%no link30%heart10%", "heart90%core10%"])
    expect(page.locator(".canonical")).to_have_text("am Herzen liegen")
    expect(page.locator(".reasons td:last-child")).to_have_text(["+1.50", "−0.25", "+0.50"])
    page.click("#language-ar")
    expect(page.locator(".target")).to_have_css("direction", "rtl")


def test_the_keyboard_and_the_back_button(visit):
    page = visit()
    expect_list(page, LISTED)
    page.keyboard.press("/")
    page.keyboard.press("ArrowDown")
    expect(page.locator("h2")).to_have_text(LISTED[0])
    page.keyboard.press("ArrowDown")
    expect(page.locator("h2")).to_have_text(LISTED[1])
    page.keyboard.press("Escape")
    expect(page.locator("#list a").nth(1)).to_be_focused()
    expect(page.locator("h2")).to_have_text("Overview")
    page.go_back()
    expect(page.locator("h2")).to_have_text(LISTED[1])
    expect(page.locator("#page svg")).to_have_count(0)


def test_a_narrow_screen_shows_one_pane_at_a_time_and_keeps_the_list_s_place(visit):
    page = visit()
    page.set_viewport_size({"width": 320, "height": 400})
    expect_list(page, LISTED)
    page.locator("#list li").last.scroll_into_view_if_needed()
    place = page.locator("#list li").nth(-2).bounding_box()
    page.click("#list >> text=in Massen trinken")
    expect(page.locator("h2")).to_have_text("in Massen trinken")
    expect(page.locator("#list")).to_be_hidden()
    assert page.evaluate("[document.body, document.querySelector('#page')].every(e => e.scrollWidth <= 320)")
    page.click(".back")
    expect(page.locator("#list")).to_be_visible()
    expect(page.locator("#list li").first).not_to_be_in_viewport()
    assert page.locator("#list li").nth(-2).bounding_box() == place


def test_plots(visit, tmp_path):
    (tmp_path / "gold.tsv").write_text("expression\tlabel\nam Herzen liegen\tidiom\nin Maßen trinken\tother\n")
    page = visit("#kind=svc&least=50", gold=read_gold(tmp_path / "gold.tsv"))
    expect(page.locator("figure").first.locator(".legend")).to_have_text(["score", "idiom score", "log likelihood"])
    dot = page.locator(".dots.svc").bounding_box()
    page.mouse.click(dot["x"], dot["y"])
    expect(page.locator("h2")).to_have_text("zum Schluss kommen")


def test_a_long_ranking_says_what_it_leaves_out(visit):
    names = [f"Wort{number} sagen" for number in range(1, 21_001)]
    many = pd.DataFrame(
        {"lemmas": names, "expression": names, "rank": range(1, 21_001), "idiom_score": range(21_000, 0, -1)}
    )
    rankings = many.join(RANKINGS.head(1).drop(columns=many.columns), how="cross")
    translations = TABLES["translations"].assign(lemmas="Wort20000 sagen")
    page = visit(tables={"rankings": rankings, "translations": translations})
    expect(page.locator("#left-out")).to_contain_text("the best 20,000 of 21,000 expressions")
    page.locator("#list li").last.scroll_into_view_if_needed()
    expect(page.locator("#list li")).to_have_count(200)
    page.fill("#search", "wort20000")
    page.keyboard.press("Enter")
    expect(page.locator(".translations")).to_contain_text("care about4")


def test_examples_without_alignments(visit):
    no_target = dict.fromkeys(["language", "translation", "target", "target_marks", "target_file", "target_line"])
    tables = {"rankings": RANKINGS, "examples": TABLES["examples"].head(1).assign(**no_target)}
    page = visit(HERZ, tables, alignments=[])
    expect(page.locator(".examples p")).to_have_text(["😀 Es liegt mir am Herzen.", "de.conllu, line 41"])
    expect(page.locator("h3")).to_have_text(["Examples", "Why this score"])


def test_an_entry_opens_whatever_characters_its_words_have(visit):
    page = visit(tables=with_odd_word())
    page.locator("#list .headword").nth(2).click()
    expect(page.locator("#page")).to_contain_text("be close to one's heart")
    expect(page.locator("#list .headword")).to_have_count(len(LISTED))
