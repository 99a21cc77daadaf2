"""The measures of `ngrams`, and its settings."""

import math
import random
from functools import partial

import pyarrow as pa
import pytest

from idiom_spark.cli import rank
from idiom_spark.cli.ngrams import config_of
from idiom_spark.cli.options import ConfigFile
from idiom_spark.errors import ConfigError
from idiom_spark.measures.ngrams import scored
from idiom_spark.schemas.ngrams import COUNTED
from tests.candidates.ngrams.counted import cells, count
from tests.support import write_corpus

MARGINS = ["n", "frequency", "total", "f1", "f2", "f3", "f4", "f12", "f13", "f23"]


def arguments(config, *overrides):
    return ConfigFile(config, (), overrides)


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


def test_measures_against_known_values():
    counts = [
        [2, 10, 60, 20, 20],
        [3, 10, 100, 40, 45, 42, None, 20, 23, 21],
        [4, 2, 16, 2, 2, 2, 2],
        [2, 7, 7, 7, 7],
        [3, 5000, 5 * 10**9, 3 * 10**6, 40_000, 10**8, None, 6000, 70_000, 9000],
    ]
    rows = [dict(zip(MARGINS, each, strict=False)) for each in counts]
    words = random.Random(0).choices("abcdef", weights=[30, 9, 5, 3, 2, 1], k=600)
    text = "".join(" ".join(words[start : start + 12]) + "\n" for start in range(0, 600, 12))
    rows += count(cells("xx", text=text), "xx").values()
    batches = (pa.RecordBatch.from_pylist([row], COUNTED.arrow) for row in rows)
    two, three, four, only, *others = (scored(batch).to_pylist()[0] for batch in batches)
    near = partial(pytest.approx, rel=1e-9)
    # Text::NSP's values
    assert [three[name] for name in ("log_likelihood", "chi_squared", "stc", "dice")] == near(
        [11.18284475, 10.82776313, 0.4035418604, 0.2362204724]
    )
    assert three["sii"] == near(math.log2(0.20 * 0.23 * 0.21 / (0.40 * 0.45 * 0.42 * 0.10)))
    assert [two["npmi"], two["lmi"], two["sii"]] == near([math.log(1.5, 6), 5.849625007, 0.5849625007])
    assert [four[name] for name in ("pmi", "npmi", "dice", "chi_squared", "sii")] == [near(9), near(1), 1, None, None]
    assert (only["npmi"], only["chi_squared"]) == (1, 0)
    assert_equal_to_nltk([two, three, *others])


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
