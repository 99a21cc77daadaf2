import base64
import io
import json
import re
import zlib

import pandas as pd
import pytest

from idiom_spark.cli import main
from idiom_spark.store.published import Release, open_release
from idiom_spark.workbench.page import write_report
from tests.workbench.sample import ODD, TABLES, manifest, publish, review, with_odd_word


def page_of(out):
    write_report(open_release(out), out / "report.html")
    return (out / "report.html").read_text(encoding="utf-8")


def table_in(page, name):
    packed = re.search(f'id="table-{name}">(.*?)</script>', page)[1]
    return pd.read_csv(io.BytesIO(zlib.decompress(base64.b64decode(packed))))


def about_in(page):
    return json.loads(re.search('id="about">(.*?)</script>', page)[1])


def test_the_same_tables_give_the_same_bytes_in_any_order(tmp_path):
    backwards = {name: table.iloc[::-1] for name, table in TABLES.items()}
    assert page_of(publish(tmp_path / "a")) == page_of(publish(tmp_path / "b", backwards))


def test_a_release_can_be_reported_before_its_manifest_is_written(tmp_path):
    expected, folder = page_of(publish(tmp_path)), (tmp_path / "rank" / "latest").resolve()
    (folder / "_manifest.json").unlink()
    write_report(Release(folder, manifest()), folder / "report.html")
    assert (folder / "report.html").read_text(encoding="utf-8") == expected


def test_the_best_of_all_patterns_are_kept_and_the_accepted_but_not_the_rejected(tmp_path):
    publish(tmp_path, dictionary={"max_expressions": 4})
    review(tmp_path, "rot Faden", "A-N", status="rejected")
    review(tmp_path, "in Maß trinken", status="accepted", expression="maßvoll trinken")
    page = page_of(tmp_path)
    listed = table_in(page, "list")
    assert listed["expression"].tolist() == [
        "die Weichen stellen",
        "am Herzen liegen",
        "zum Schluss kommen",
        "maßvoll trinken",
    ]
    assert listed["gloss en"].dropna().to_dict() == {1: "be close to one's heart · care about"}
    assert about_in(page)["patterns"][-1] == {"name": "PP-V", "meaning": "verb and prepositional phrase", "total": 4}


@pytest.mark.parametrize(
    ("tables", "rows"),
    [({"rankings": TABLES["rankings"]}, 9), ({name: table.head(0) for name, table in TABLES.items()}, 0)],
    ids=["absent", "empty"],
)
def test_tables_may_be_absent_or_empty(tmp_path, tables, rows):
    assert len(table_in(page_of(publish(tmp_path, tables, alignments=[])), "list")) == rows


def test_the_command_adds_curves_for_gold(tmp_path):
    gold, page = tmp_path / "gold.tsv", tmp_path / "new" / "page.html"
    gold.write_text("expression\tlabel\nam Herzen liegen\tother\nzum Schluss kommen\tidiom\n")
    assert main(["report", str(publish(tmp_path)), "--to", str(page), "--gold", str(gold)]) == 0
    curves = table_in(page.read_text(encoding="utf-8"), "curves").query("measure == 'score' and target == 'idiom'")
    assert curves[["pattern", "recall", "precision"]].to_numpy().tolist() == [["PP-V", 1, 0.5]]


@pytest.mark.parametrize(("name", "message"), [("rank/latest/a.html", "inside a release"), ("gold.tsv", "in .html")])
def test_the_command_refuses_a_wrong_destination(tmp_path, capsys, name, message):
    assert main(["report", str(publish(tmp_path)), "--to", str(tmp_path / name)]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / name).exists()


def test_a_failed_write_leaves_the_earlier_report(tmp_path, monkeypatch):
    path, release = tmp_path / "report.html", open_release(publish(tmp_path))
    path.write_text("earlier")

    def full(_):
        raise OSError("No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        write_report(release, path)
    assert [file.read_text() for file in tmp_path.glob("*.html")] == ["earlier"]


def test_characters_that_are_no_text_do_not_reach_the_markup(tmp_path):
    write_report(open_release(publish(tmp_path, with_odd_word())), tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert f"am Her{' ' * len(ODD)}zen liegen</li>" in page
    assert not set(page) & set(ODD)
