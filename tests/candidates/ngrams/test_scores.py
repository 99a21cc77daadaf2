"""The measures of `ngrams`, and its settings."""

import math
from functools import partial

import pytest

from idiom_spark.cli import rank
from idiom_spark.cli.ngrams import config_of
from idiom_spark.cli.options import ConfigFile
from idiom_spark.errors import ConfigError
from idiom_spark.measures.ngrams import with_association
from idiom_spark.schemas.ngrams import NGRAMS
from tests.candidates.ngrams.counted import assert_equal_to_nltk
from tests.support import frame_of, write_corpus

MARGINS = ["n", "evidence", "total", "f1", "f2", "f3", "f4", "f12", "f13", "f23"]


def arguments(config, *overrides):
    return ConfigFile(config, (), overrides)


def test_measures_against_known_values(spark):
    counts = [
        [2, 10, 60, 20, 20],
        [3, 10, 100, 40, 45, 42, None, 20, 23, 21],
        [4, 2, 16, 2, 2, 2, 2],
        [2, 7, 7, 7, 7],
        [3, 5000, 5 * 10**9, 3 * 10**6, 40_000, 10**8, None, 6000, 70_000, 9000],
    ]
    rows = frame_of(spark, NGRAMS, [dict(zip(MARGINS, each, strict=False)) for each in counts])
    two, three, four, only, large = (row.asDict() for row in with_association(rows, (2, 3, 4)).collect())
    near = partial(pytest.approx, rel=1e-9)
    # Text::NSP's values
    assert [three[name] for name in ("log_likelihood", "chi_squared", "stc", "dice")] == near(
        [11.18284475, 10.82776313, 0.4035418604, 0.2362204724]
    )
    assert three["sii"] == near(math.log2(0.20 * 0.23 * 0.21 / (0.40 * 0.45 * 0.42 * 0.10)))
    assert [two["npmi"], two["lmi"], two["sii"]] == near([math.log(1.5, 6), 5.849625007, 0.5849625007])
    assert [four[name] for name in ("pmi", "npmi", "dice", "chi_squared", "sii")] == [near(9), near(1), 1, None, None]
    assert (only["npmi"], only["chi_squared"]) == (1, 0)
    assert_equal_to_nltk([two, three, large])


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
