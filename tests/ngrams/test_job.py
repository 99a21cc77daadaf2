"""`ngrams` on Spark. The sentences written here are model-written."""

import argparse
import json
import math
from functools import partial

import pytest

from idiom_spark.cli import main
from idiom_spark.commands import rank
from idiom_spark.commands.ngrams import config_of
from idiom_spark.errors import ConfigError
from idiom_spark.languages import load_language
from idiom_spark.ngrams.scores import scored
from idiom_spark.session import small_table
from tests.ngrams.counted import count_slowly
from tests.support import table, unzipped, write_corpus

MARGINS = ["n", "frequency", "total", "f1", "f2", "f3", "f4", "f12", "f13", "f23"]


def arguments(config, *overrides):
    return argparse.Namespace(config=config, preset=[], set=list(overrides))


def assert_equal_to_nltk(rows):
    metrics = pytest.importorskip("nltk.metrics")
    for row in rows:
        if row["n"] == 2:
            measures, margins = metrics.BigramAssocMeasures, [(row["f1"], row["f2"])]
            assert row["dice"] == pytest.approx(measures.dice(row["frequency"], *margins, row["total"]))
        else:
            margins = [tuple(int(row[name]) for name in names.split()) for names in ("f12 f13 f23", "f1 f2 f3")]
            measures = metrics.TrigramAssocMeasures
        ours = [row["pmi"], row["t_score"], row["chi_squared"], abs(row["log_likelihood"])]
        theirs = [measures.pmi, measures.student_t, measures.chi_sq, measures.likelihood_ratio]
        counts = row["frequency"], *margins, row["total"]
        assert ours == pytest.approx([measure(*counts) for measure in theirs], rel=1e-9, abs=1e-8)


def test_measures_against_known_values(spark):
    counts = [
        [2, 10, 60, 20, 20],
        [3, 10, 100, 40, 45, 42, None, 20, 23, 21],
        [4, 2, 16, 2, 2, 2, 2],
        [2, 7, 7, 7, 7],
        [3, 5000, 5 * 10**9, 3 * 10**6, 40_000, 10**8, None, 6000, 70_000, 9000],
    ]
    rows = [dict(zip(MARGINS, each, strict=False)) for each in counts]
    frame = small_table(spark, rows, ", ".join(f"{name} long" for name in MARGINS))
    two, three, four, only, huge = (row.asDict() for row in scored(frame, [2, 3, 4]).collect())
    near = partial(pytest.approx, rel=1e-9)
    # Text::NSP's values
    assert [three[name] for name in ("log_likelihood", "chi_squared", "stc", "dice")] == near(
        [11.18284475, 10.82776313, 0.4035418604, 0.2362204724]
    )
    assert three["sii"] == near(math.log2(0.20 * 0.23 * 0.21 / (0.40 * 0.45 * 0.42 * 0.10)))
    assert [two["npmi"], two["lmi"], two["sii"]] == near([math.log(1.5, 6), 5.849625007, 0.5849625007])
    assert [four[name] for name in ("pmi", "npmi", "dice", "chi_squared", "sii")] == [near(9), near(1), 1, None, None]
    assert (only["npmi"], only["chi_squared"]) == (1, 0)
    assert_equal_to_nltk([two, three, huge])


def test_rank_and_ngrams_share_a_config(tmp_path):
    text = 'language = "de"\nparses = "a.conllu"\n[candidates]\nmin_frequency = 9\n[ngrams]\nsizes = [3, 2, 3]\n'
    config = write_corpus(tmp_path, text, a_conllu="")
    assert rank.config_of(arguments(config)).candidates.min_frequency == 9
    settings = config_of(arguments(config, "ngrams.patterns=attia,N-P-N")).ngrams
    assert (settings.sizes, settings.min_frequency, settings.patterns) == ((2, 3), 5, ("attia", "N-P-N"))


def test_all_mistakes_are_reported_at_once(tmp_path):
    config = write_corpus(tmp_path, 'language = "de"\ntext = "lost.txt"\n[ngram]\n[ngrams]\ngap = 1\nsizes = 4\n')
    with pytest.raises(ConfigError) as raised:
        config_of(arguments(config, "ngrams.patterns=N(", "ngrams.by=chi_squared", "candidates.min_frequency=2"))
    for expected in (
        "Did you mean `ngrams.gaps`",
        "ngram: unknown setting",
        "'N(' is ne",
        "no file matches",
        "chi_squared is only measured for 2 and 3",
        "does not read `candidates`",
    ):
        assert expected in str(raised.value)


@pytest.mark.slow
def test_a_real_corpus_from_the_command_line(spark, data, tmp_path, capsys):
    config = write_corpus(tmp_path, f'language = "ar"\nparses = "{data}/ud-pud/ar.conllu.gz"\n')
    command = ["ngrams", str(config), "--out", str(tmp_path), "--set", "ngrams.min_frequency=2", "--json"]
    assert main(command) == 0
    assert json.loads(capsys.readouterr().out)["sentences"] == 1000
    rows = table(tmp_path / "ngrams" / "latest", "ngrams").to_dict("records")
    sentences = [
        [load_language("ar").fold(cells[1 if cells[2] == "_" else 2]) for cells in words if cells[0].isdigit()]
        for sentence in unzipped(data / "ud-pud" / "ar.conllu.gz").decode().split("\n\n")
        for words in [[line.split("\t") for line in sentence.split("\n")]]
    ]
    expected = count_slowly(sentences, 2, min_frequency=2) | count_slowly(sentences, 3, min_frequency=2)
    found = {row["lemmas"]: row for row in rows}
    for lemmas in ("ولاية متحد", "في ولاية متحد"):
        assert {name: found[lemmas][name] for name in expected[lemmas]} == pytest.approx(expected[lemmas])
    assert_equal_to_nltk(rows)
    assert main(["show", str(tmp_path), "ولاية", "متحد", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["expression"] == "الولايات المتحدة"
