import json
import shutil
import sqlite3

import pandas as pd
import pytest

from idiom_spark.cli import main
from idiom_spark.errors import ConfigError, InputError
from idiom_spark.results import open_results
from idiom_spark.store.published import open_release
from idiom_spark.workbench.catalogue import Catalogue
from idiom_spark.workbench.reviews import ConflictError, Edit
from tests.workbench.sample import RANKINGS, TABLES, publish, review

HERZ, SCHLUSS = "an Herz liegen", "zu Schluss kommen"
CORRECTED = {
    "translation:en:care about": {"kept": True, "translation": "care about sth"},
    "translation:en:be close to one's heart": {"kept": False, "translation": "be close to one's heart"},
    "translation:en:matter to sb": {"kept": True, "translation": "matter to sb"},
}


@pytest.fixture
def out(tmp_path):
    return publish(tmp_path / "out")


def listed(out, column="expression", **filters):
    return open_results(out).entries(**filters)[column].tolist()


def renamed(old, **new):
    rankings = RANKINGS.copy()
    rankings.loc[rankings["lemmas"] == old, list(new)] = list(new.values())
    return {"rankings": rankings}


def test_reading_writes_nothing(out):
    assert len(listed(out)) == 9
    assert [path.name for path in out.iterdir()] == ["rank"]


def test_python_and_show_obey_the_reviews_at_once(out, capsys):
    results = open_results(out)
    assert results.find("jdm. nahegehen").empty
    review(out, "Weiche stellen", "NP-V", status="rejected")
    review(out, HERZ, expression="jdm. nahegehen", kind="term", note="gehoben", **CORRECTED)
    assert results.entries(kind=["idiom", "term"])["expression"].tolist() == ["der rote Faden", "jdm. nahegehen"]
    assert results.rankings.query("kind == 'idiom'")["expression"].tolist() == ["der rote Faden"]
    assert results.entries(kind="term")["translations_en"].tolist() == [["care about sth", "matter to sb"]]
    for typed in ("jdm. nahegehen", "liegt am Herzen", "matter to sb"):
        assert results.search(typed)["lemmas"].tolist() == [HERZ]
    assert len(results.concordance("jdm. nahegehen", translation="care about sth")) == 24
    assert main(["show", str(out), "am Herzen liegen"]) == main(["show", str(out), "Weichen stellen"]) == 0
    shown = capsys.readouterr().out
    assert all(part in shown for part in ("jdm. nahegehen\nterm", "gehoben", "care about sth (4)", "rejected · other"))
    assert "be close" not in shown


def test_an_accepted_entry_stays_as_it_was_accepted(out):
    review(out, HERZ, status="accepted")
    other = TABLES["translations"].head(1).assign(translation="worry")
    publish(out, renamed(HERZ, kind="other", expression="jdm. am Herzen liegen") | {"translations": other})
    shutil.rmtree(min(out.glob("rank/releases/*")))
    (entry,) = open_results(out).entries(review="accepted").to_dict("records")
    assert (entry["expression"], entry["kind"]) == ("jdm. am Herzen liegen", "idiom")
    assert entry["translations_en"] == ["be close to one's heart", "care about"]
    assert entry["example"] == "😀 Es liegt mir am Herzen."


@pytest.mark.parametrize(
    ("status", "names", "follows"),
    [
        ("rejected", {"pattern": "Seq"}, True),
        ("accepted", {"pattern": "A-N", "lemmas": "zum Schluß kommen", "expression": "zum Schluß kommen"}, False),
        ("rejected", {"lemmas": "zum Schluß kommen"}, True),
        ("accepted", {"lemmas": "zu gleich Schluss kommen", "expression": "zum gleichen Schluss kommen"}, True),
        ("rejected", {"lemmas": "zu gleich Schluss kommen", "expression": "zum gleichen Schluss kommen"}, False),
        (
            "accepted",
            {"lemmas": "zu gleich Schluss kommen", "expression": "zum gleichen Schluss kommen", "frequency": 9},
            False,
        ),
        ("accepted", {"lemmas": "zu Ende kommen", "expression": "zum Ende kommen"}, False),
    ],
)
def test_a_review_follows_its_expression_or_else_is_kept(out, status, names, follows):
    review(out, SCHLUSS, status=status, note="mine")
    publish(out, renamed(SCHLUSS, **names))
    assert listed(out, "lemmas", review=status) == [names.get("lemmas", SCHLUSS) if follows else SCHLUSS]
    assert listed(out, "note", review="left") == ([] if follows else ["mine"])
    assert listed(out, "lemmas", review="new") == ([] if follows else [names["lemmas"]])
    assert status in open_results(out).find(names.get("lemmas", SCHLUSS) if follows else SCHLUSS)["review"].tolist()
    publish(out)
    assert listed(out, "rank", review=status) == [2]


def test_a_review_does_not_pass_to_an_expression_that_has_its_own(out):
    review(out, "rot Faden", "A-N", status="accepted")
    review(out, "rot Faden", "N-N", status="rejected")
    publish(out, {"rankings": RANKINGS[RANKINGS["pattern"] != "N-N"]})
    assert (listed(out, review="accepted"), listed(out, review="left")) == (["der rote Faden"], ["Rotfaden"])


def test_what_is_new_stays_new_while_the_review_goes_on(out):
    publish(out, {"rankings": RANKINGS.head(3)})
    review(out, HERZ, status="accepted")
    publish(out, {"rankings": RANKINGS.head(4)})
    publish(out, {"rankings": RANKINGS.head(6)})
    review(out, "Weiche stellen", "NP-V", status="accepted")
    assert listed(out, review="new") == ["Platz einnehmen", "in Massen trinken"]


def test_another_language_in_the_same_folder_has_its_own_reviews(out):
    review(out, HERZ, status="rejected")
    assert len(listed(publish(out, language="nl"))) == 9


def test_two_writers_conflict_only_on_the_same_field(out):
    first, second = (Catalogue(open_release(out)) for _ in range(2))
    number = first.number_of("PP-V", HERZ)

    def save(catalogue, **values):
        return catalogue.save({number: Edit(catalogue.review_of(number), values, {})}, "test")

    save(first, note="first")
    with pytest.raises(ConflictError, match="the note of “am Herzen liegen” has been changed"):
        save(second, kind="name", note="second")
    save(second, status="rejected")
    assert second.fields(number) == {"note": "first", "status": "rejected"}


def test_undo_takes_back_a_whole_action_but_no_later_one(out):
    noted, accepted = review(out, HERZ, note="one"), review(out, HERZ, status="accepted")
    review(out, HERZ, note="two")
    catalogue = Catalogue(open_release(out))
    catalogue.file.undo(accepted)
    with pytest.raises(ConflictError):
        catalogue.file.undo(noted)
    catalogue.refresh()
    assert [each.fields for each in catalogue.reviews.values()] == [{"note": "two"}]
    assert [(each["undoes"], each["undone"]) for each in catalogue.file.history()] == [
        (2, 0),
        (None, 0),
        (None, 1),
        (None, 0),
    ]


@pytest.mark.parametrize(
    "values",
    [
        {"status": "maybe"},
        {"kind": 1},
        {"expression": " \x00"},
        {"note": "x" * 20_001},
        {"rank": 1},
        {"example:en:x": {"kept": True}},
    ],
)
def test_a_wrong_value_is_refused(out, values):
    with pytest.raises(ConfigError):
        review(out, HERZ, **values)
    assert not (out / "review.sqlite").exists()


def test_a_damaged_or_later_file_is_named_and_left_alone(out):
    review(out, HERZ, status="accepted")
    sqlite3.connect(out / "review.sqlite").execute("PRAGMA user_version = 99").connection.close()
    with pytest.raises(InputError, match="later version"):
        listed(out)
    (out / "review.sqlite").write_text("no database, " * 100)
    with pytest.raises(InputError, match=r"review\.sqlite is damaged"):
        listed(out)


def test_a_sheet_brings_labels_notes_and_corrections(out, tmp_path, capsys):
    path = tmp_path / "sheet.csv"
    assert main(["export", str(out), "--to", str(path)]) == 0
    sheet = pd.read_csv(path, dtype=str).set_index("lemmas")
    sheet.loc[HERZ, ["label", "expression", "translations_en"]] = ["I", "jdm. am Herzen liegen", "care about / matter"]
    sheet.loc["Weiche stellen", ["label", "note"]] = ["o", "literal;\nhere"]
    sheet.loc["ins Gras beißen", "label"] = "idiom"
    sheet.to_csv(path, sep=";")
    for saved in (3, 0):
        assert main(["review", str(out), "--sheet", str(path)]) == 0
        printed = capsys.readouterr().out
        assert f"reviews of {saved} expressions" in printed
        assert "2 accepted, 1 rejected, 7 not reviewed" in printed
    assert listed(out, review="accepted") == ["jdm. am Herzen liegen", "ins Gras beißen"]
    assert listed(out, "translations_en", review="accepted")[0] == ["care about", "matter"]
    assert listed(out, "note", review="rejected") == ["literal; here"]

    assert main(["export", str(out), "--to", str(path), "--force", "--review", "all"]) == 0
    assert main(["review", str(out), "--sheet", str(path)]) == 0
    assert "reviews of 0 expressions" in capsys.readouterr().out


def test_a_sheet_overrules_a_review_only_by_force(out, tmp_path, capsys):
    review(out, HERZ, status="accepted")
    (tmp_path / "gold.tsv").write_text("expression\tlabel\nliegt am Herzen\tother\nWeichen stellen\tname\n")
    words = ["review", str(out), "--sheet", str(tmp_path / "gold.tsv")]
    assert main(words) == 0
    assert "gold.tsv, line 2: liegt am Herzen" in capsys.readouterr().out
    assert listed(out, "kind", review="accepted") == ["name", "idiom"]
    assert main([*words, "--force"]) == 0
    assert listed(out, review="rejected") == ["am Herzen liegen"]


def test_the_reviews_are_gold(out, capsys):
    assert main(["evaluate", str(out), "--reviews"]) == 3
    review(out, HERZ, status="rejected")
    review(out, SCHLUSS, status="accepted", kind="idiom", expression="enden")
    review(out, "in Maß trinken", kind="term")
    review(out, "in Masse trinken", note="no verdict")
    assert main(["evaluate", str(out), "--reviews", "--json", "--resamples", "0"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert {label: each["matched"] for label, each in result["gold"]["labels"].items()} == {"idiom": 1, "other": 2}
    wanted = "pattern == 'PP-V' and measure == 'score' and metric == 'average_precision' and target == 'idiom'"
    assert pd.DataFrame(result["results"]).query(wanted)["value"].tolist() == [0.5]
