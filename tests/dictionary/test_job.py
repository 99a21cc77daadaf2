"""The command on Spark. The entries are model-written."""

import gzip
import json
import shutil
from xml.etree import ElementTree

import pandas as pd
import pytest

from idiom_spark import cli
from idiom_spark.config import Config
from idiom_spark.config.loading import load_config
from idiom_spark.corpus.parts import Corpus
from idiom_spark.pipelines.ingest import find_parts, ingest
from idiom_spark.results import open_results
from idiom_spark.store.cache import Cache
from tests.dictionary.support import expressions_of, sentences_of
from tests.support import EXAMPLE, table

ENTRIES = """\
jdm. etw. ans Herz legen
etw. (genau) unter die Lupe nehmen
das Handtuch/die Flinte werfen
ins Gras beißen
(ganz Ohr sein
"""


@pytest.fixture
def run(spark, tmp_path, capsys):
    (tmp_path / "idioms.txt").write_text(ENTRIES, encoding="utf-8")

    def run(*arguments):
        code = cli.main(["dictionary", str(tmp_path / "idioms.txt"), "--out", str(tmp_path / "out"), *arguments])
        printed = capsys.readouterr()
        return code, printed.out if code == 0 else printed.err

    return run


def test_a_dictionary_alone(run, tmp_path):
    code, printed = run("--language", "de")
    assert code == 0
    assert "5 entries with 6 variants" in printed
    entries = table(tmp_path / "out/dictionary/latest", "entries")
    row = entries[entries["line"] == 1].iloc[0]
    assert list(row[["variant", "tags", "construction_class", "entry_class"]]) == [
        "ans Herz legen",
        "Prep N V",
        "K3",
        "K3",
    ]
    assert not json.loads(run("--language", "de", "--json")[1])["is_new"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "--language: name the language"),
        (("--language", "en", "--corpus", str(EXAMPLE)), "but the corpus is in `de`"),
        (("--language", "de", "--tagged", "absent.tsv"), "--tagged: no file matches"),
    ],
)
def test_mistaken_arguments(run, arguments, message):
    code, printed = run(*arguments)
    assert code == 2
    assert message in printed


@pytest.mark.slow
def test_a_dictionary_against_a_corpus(run, spark, tmp_path):
    code, printed = run("--corpus", str(EXAMPLE))
    assert code == 0, printed
    release = tmp_path / "out/dictionary/latest"
    rankings, usage = table(release, "rankings"), table(release, "entry_usage").set_index("line")
    by_pattern = rankings.set_index(["pattern", "lemmas"])
    heart, own = by_pattern.loc["PP-V", "an Herz legen"], by_pattern.loc["Entry-V", "an Herz legen"]
    assert usage.loc[1, "frequency"] == own["frequency"] == heart["frequency"]
    assert own["surprisal"] == pytest.approx(heart["surprisal"])
    assert usage.loc[1, "score"] == own["score"]
    assert usage.loc[3, "variant"] == "das Handtuch werfen"
    assert usage.loc[4, "frequency"] == 0
    assert usage["frequency"].isna().tolist() == [line == 5 for line in usage.index]
    assert not open_results(release).entry("ans Herz legen", "Entry-V").translations.empty

    lacking = set(table(release, "unlisted")["lemmas"])
    assert "Daumen drücken" in lacking
    assert not lacking & {"unter Lupe nehmen", "Handtuch werfen"}
    unlisted = pd.read_parquet(release / "unlisted")
    assert (unlisted["kind"] != "idiom").is_monotonic_increasing
    assert unlisted["example"].notna().all()
    assert unlisted["translations"].str.startswith("en: ").any()
    translations = table(release, "entry_translations").query("language == 'en'")
    assert usage.loc[2, "entry"] in set(translations["entry"])
    examples = table(release, "entry_examples")
    assert examples["target_marks"].notna().all()
    assert set(examples["entry"]) == set(usage.loc[usage["frequency"] > 0, "entry"])
    assert examples.loc[examples["entry"] == usage.loc[1, "entry"], "source"].str.contains("Herz").all()

    cupt = gzip.decompress((release / "occurrences.cupt.gz").read_bytes()).decode()
    assert cupt.startswith("# global.columns = ID FORM")
    assert len(sentences_of(cupt)) == 680
    marked = sum(len(expressions_of(sentence)) for sentence in sentences_of(cupt))
    assert marked == len(table(release, "entry_occurrences")) == usage["frequency"].sum()
    assert ElementTree.parse(release / "tagger_accuracy.svg").find("{*}polyline") is not None

    config = load_config(Config, EXAMPLE, overrides=[f"candidates.entries={release}", "alignments=[]"])
    cache = Cache(spark, str(tmp_path / "out"))
    sentences = ingest(cache, find_parts(Corpus(cache.files, EXAMPLE.parent), config), config).sentences.frame
    keys = sentences.selectExpr("explode(occurrences.key) AS key")
    assert keys.where("key LIKE 'Entry-V%'").count() == marked


@pytest.mark.slow
def test_a_short_list_takes_its_scores_from_the_ranking_that_is_there(run, example_out, tmp_path):
    shutil.copytree(example_out, tmp_path / "out", symlinks=True)
    code, printed = run("--corpus", str(EXAMPLE))
    assert code == 0, printed
    release = tmp_path / "out/dictionary/latest"
    own = table(release, "entry_usage").set_index("line").loc[1]
    heart = open_results(example_out).entry("ans Herz legen").summary
    assert own[["lemmas", "frequency", "score"]].tolist() == heart[["lemmas", "frequency", "score"]].tolist()
    assert "Daumen drücken" in set(table(release, "unlisted")["lemmas"])
    assert not any((release / name).exists() for name in ("rankings", "tagger_accuracy"))
