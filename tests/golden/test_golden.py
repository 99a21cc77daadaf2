"""What release 0.1.0 published still opens, and is what we publish."""

import shutil
from pathlib import Path

import pytest

from idiom_spark.cli import main
from idiom_spark.config import NARROW_PATTERNS
from idiom_spark.store.published import open_release
from tests.golden.comparison import differences

HERE = Path(__file__).parent
LEAN = HERE.parents[1] / "conf/lean.toml"
CASES = {name: words for name, *words in map(str.split, (HERE / "cases.txt").read_text().splitlines()[1:])}
# One place in a ranking of the example's 24 expressions is 0.14 on the standard scale.
HALF_A_PLACE_OR_TWO = 0.12
# The candidates of 0.1.0 were the seeds of the narrow patterns.
WITH_CANDIDATES = {"rank", "rank-options", "rank-unaligned", "classify", "dictionary"}
AS_IN_0_1_0 = ["--set", "candidates.grow=false", "--set", f"candidates.patterns={list(NARROW_PATTERNS)}"]
EVERYDAY = {"ngrams", "titles", "merge"}


@pytest.mark.parametrize("name", CASES)
def test_a_release_of_format_1_opens_whole(name, tmp_path, capsys):
    release = open_release(HERE / "format-1" / name, CASES[name][0])
    assert release.manifest["format"] == 1
    tables = {table: release.table(table) for table in release.manifest["tables"]}
    assert any(map(len, tables.values())) or name == "prepare"
    if "rankings" in tables:
        expression = tables["rankings"]["expression"].iloc[0]
        assert main(["show", str(release.folder), expression]) == 0
        assert expression in capsys.readouterr().out
        assert main(["report", str(release.folder), "--to", str(tmp_path / "page.html")]) == 0
        assert main(["export", str(release.folder), "--to", str(tmp_path / "sheet.tsv")]) == 0


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=() if name in EVERYDAY else pytest.mark.slow) for name in CASES if name != "prepare"],
)
def test_results_are_as_they_were(name, spark, tmp_path, monkeypatch):
    monkeypatch.chdir(HERE / "inputs")
    words = [str(Path(word).resolve()) if word.startswith("../format-1") else word for word in CASES[name]]
    words += AS_IN_0_1_0 if name in WITH_CANDIDATES else []
    words += ["--set", "dictionary.enabled=false"] if words[0] == "rank" else []
    assert main([*words, "--out", str(tmp_path)]) == 0
    latest = f"{words[0]}/latest"
    assert differences(HERE / "format-1" / name / latest, tmp_path / latest, HALF_A_PLACE_OR_TWO) == {}


@pytest.mark.slow
def test_a_corpus_that_0_1_0_prepared_is_ranked_beside_its_releases(spark, tmp_path):
    out = shutil.copytree(HERE / "format-1/prepare", tmp_path / "out", symlinks=True)
    shutil.copytree(HERE / "format-1/rank/rank", out / "rank", symlinks=True)
    assert main(["rank", str(out / "prepare/latest/corpus.toml"), "--out", str(out), "--preset", str(LEAN)]) == 0
    assert open_release(out).manifest["counts"]["languages"]["en"]["joined"] == 60
