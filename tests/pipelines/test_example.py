"""The whole of `rank`, on the bundled example."""

import json
import random

import pandas as pd
import pytest

from idiom_spark import api
from idiom_spark.cli import main
from idiom_spark.execution.settings import overridden
from idiom_spark.results import open_results
from tests.support import EXAMPLE, ROOT, assert_same_tables, table, write_corpus

KEY = ["pattern", "lemmas"]


@pytest.fixture(scope="module")
def latest(example_out):
    return example_out / "rank" / "latest"


def test_idioms_and_support_verbs_come_before_literal_phrases(example_out, capsys):
    assert (
        main(
            ["evaluate", str(example_out), "--gold", str(ROOT / "conf/example/gold.tsv"), "--json", "--resamples", "20"]
        )
        == 0
    )
    results = pd.DataFrame(json.loads(capsys.readouterr().out)["results"])
    found = results.query("measure == 'score' and target == 'idiom+svc' and metric == 'average_precision'")
    assert len(found) >= 2
    assert (found["value"] > 0.85).all()
    assert (found["value"] > found["baseline"]).all()


def test_the_kinds_are_those_of_the_gold(latest):
    gold = pd.read_csv(ROOT / "conf/example/gold.tsv", sep="\t").set_index("expression")["label"]
    # The parser's lemma for `Palme` is `Palm`.
    kinds = table(latest, "rankings").set_index("lemmas")["kind"].rename({"auf Palm bringen": "auf Palme bringen"})
    assert kinds[gold.index].to_dict() == gold.to_dict()
    assert set(kinds.drop(gold.index)) == {"other"}


def test_the_cues_add_up_to_the_idiom_score(latest):
    terms, ranked = (table(latest, name).set_index(KEY).sort_index() for name in ("idiom_signals", "rankings"))
    assert terms.sum(axis=1).tolist() == pytest.approx(ranked["idiom_score"].tolist())


def test_citation_forms(latest):
    cited = table(latest, "rankings").set_index("lemmas")["expression"]
    expected = {
        "an Herz legen": "jdm. etw. ans Herz legen",
        "Weiche stellen": "für etw. die Weichen stellen",
        "Kopf zerbrechen": "sich über etw. den Kopf zerbrechen",
    }
    assert cited[list(expected)].to_dict() == expected


def test_ranks_follow_the_score_within_each_pattern(latest):
    for _, rows in table(latest, "rankings").groupby("pattern"):
        ranked = rows.sort_values("rank")
        assert ranked["rank"].tolist() == list(range(1, len(rows) + 1))
        assert ranked["score"].is_monotonic_decreasing


def test_entropy_and_pda_are_plain_means_of_the_languages(latest):
    means = table(latest, "alignment_scores").groupby(["pattern", "lemmas"])[["entropy", "pda"]].mean()
    pd.testing.assert_frame_equal(
        table(latest, "rankings").set_index(["pattern", "lemmas"])[["entropy", "pda"]].sort_index(), means
    )


def test_the_release_describes_itself(latest):
    manifest = json.loads((latest / "_manifest.json").read_text())
    sentences = (ROOT / "conf/example/de.conllu").read_text().count("# sent_id")
    assert manifest["counts"]["languages"]["es"] == {"pairs": sentences, "joined": sentences, "set_aside": 0}
    assert {*manifest["tables"], "_manifest.json", "report.html"} == {
        path.name for path in latest.iterdir() if path.name[0] != "."
    }
    assert list(table(latest, "set_aside").columns) == ["file", "line", "problem"]


def test_examples_point_to_their_lines(example_out):
    for row in open_results(example_out).table("examples").head(20).itertuples():
        assert (EXAMPLE.parent / row.file).read_text().splitlines()[row.line - 2] == f"# text = {row.source}"
        target = (EXAMPLE.parent / row.target_file).read_text().splitlines()[row.target_line - 1]
        assert target.split()[0] in row.target.lower()


@pytest.mark.slow
def test_order_line_ends_file_names_and_splits_do_not_matter(spark, partitioned, latest, tmp_path):
    folder, files = ROOT / "conf/example", {}
    parses = (folder / "de.conllu").read_text().strip().split("\n\n")
    random.Random(1).shuffle(parses)
    files["pärt[1] 100%_conllu"] = "\n\n".join(parses[:20]).replace("\n", "\r\n")
    files["rest_conllu"] = "\ufeff" + "\n\n\n".join(parses[20:])
    config = 'language = "de"\nparses = ["pärt[1] 100%.conllu", "r*.conllu"]\n[candidates]\nmin_frequency = 4\n'
    for language in ("es", "en"):
        names = {"source": "text.de", "target": f"text.{language}", "links": "links.fwd"}
        for role, name in names.items():
            lines = (folder / f"de-{language}" / name).read_text().splitlines()
            random.Random(2).shuffle(lines)
            files[f"{language}_{role}"] = "\r\n".join(lines)
        config += f'[[alignments]]\nlanguage = "{language}"\n' + "".join(
            f'{role} = "{language}.{role}"\n' for role in names
        )
    path = write_corpus(tmp_path / "a [b] ü", config, **files)
    with overridden(spark, {"spark.sql.files.maxPartitionBytes": "20000"}):
        release = api.rank(spark, path, tmp_path / "out [1]", ["dictionary.enabled=false"])
    assert_same_tables(release, latest)


def test_the_same_command_again_publishes_nothing(spark, copied_out):
    before = sorted(copied_out.glob("*/*/*"))
    assert api.rank(spark, EXAMPLE, copied_out) == str((copied_out / "rank" / "latest").resolve())
    assert sorted(copied_out.glob("*/*/*")) == before


def test_a_changed_ranking_redoes_only_the_ranking_and_lists_what_moved(spark, copied_out, latest, capsys):
    assert main(["status", str(EXAMPLE), "--out", str(copied_out), "--set", "ranking.by=pda"]) == 0
    assert "ranking.by changed from score to pda; stale: the ranking" in capsys.readouterr().out
    before = set(copied_out.glob("cache/*/*"))
    assert main(["rank", str(EXAMPLE), "--out", str(copied_out), "--set", "ranking.by=pda"]) == 0
    assert "680 of 680 pairs found their parse" in capsys.readouterr().out
    assert {path.parent.name for path in set(copied_out.glob("cache/*/*")) - before} == {
        "rankings",
        "best_ranked",
        "changes",
        "counts",
    }

    both = table(copied_out / "rank/latest", "rankings").merge(table(latest, "rankings"), on=["pattern", "lemmas"])
    assert both.query("pattern == 'NP-V'").sort_values("rank_x")["pda_x"].is_monotonic_increasing
    moved = table(copied_out / "rank/latest", "changes")
    assert set(zip(moved["lemmas"], moved["rank"], moved["previous_rank"], strict=True)) == {
        (row.lemmas, row.rank_x, row.rank_y) for row in both.itertuples() if row.rank_x != row.rank_y
    }

    assert main(["prune", str(copied_out), "--keep", "1", "--json"]) == 0
    pruned = json.loads(capsys.readouterr().out)
    assert len(pruned["releases"]) == 1
    assert {folder.split("/")[-3] for folder in pruned["cached"]} == {"rankings", "best_ranked", "changes", "counts"}
    assert len(table(copied_out / "rank/latest", "rankings")) == len(both)


def test_stages_as_dataframes(spark, copied_out, latest):
    spark.conf.set("spark.sql.ansi.enabled", "false")
    try:
        frames = api.stages(spark, EXAMPLE, copied_out)
        assert spark.conf.get("spark.sql.ansi.enabled") == "false"
    finally:
        spark.conf.set("spark.sql.ansi.enabled", "true")
    assert frames["candidates"].count() == len(table(latest, "rankings"))
