import pandas as pd
import pytest

from idiom_spark.candidates.types import expression_id
from idiom_spark.config.signals import TRANSLATION
from idiom_spark.execution.frames import small_table
from idiom_spark.measures.ranking import signal_ranks, standard_signals
from idiom_spark.schemas import ALIGNMENT_SCORES, MEASUREMENTS, SIGNAL_RANKS

UNIT = 12**0.5


@pytest.fixture
def signals_of(spark):
    def rows_of(table, rows):
        return small_table(spark, rows, table.schema.simpleString().removeprefix("struct<")[:-1])

    def standardised(expressions, translated=()):
        usual = {"pattern": "NP-V", "head": "x", "evidence": 5, "repetition": 0.0, "borrowed_share": 0.0}
        measured = rows_of(MEASUREMENTS, [usual | each for each in expressions]).withColumn("id", expression_id())
        ranks = signal_ranks(measured, rows_of(ALIGNMENT_SCORES, [{"pattern": "NP-V"} | row for row in translated]))
        rows = standard_signals(SIGNAL_RANKS.conform(ranks).localCheckpoint()).collect()
        return pd.DataFrame(row.asDict() for row in rows).set_index("lemmas").sort_index()

    return standardised


def test_signals_are_ranks_that_point_to_idioms_and_shrink_with_thin_evidence(signals_of):
    found = signals_of(
        [
            {"lemmas": "a", "log_likelihood": 1e6, "modifiability": 0},
            {"lemmas": "b", "log_likelihood": 2, "modifiability": 1},
        ]
    )
    assert found["log_likelihood"].tolist() == pytest.approx([UNIT / 4, -UNIT / 4])
    assert found["modifiability"].tolist() == pytest.approx([UNIT / 8, -UNIT / 8])
    assert (found[list(TRANSLATION)] == 0).all(axis=None)


def test_ten_lucky_occurrences_do_not_outrank_a_hundred_solid_ones(signals_of):
    names = [f"e{place:02}" for place in range(20)]
    translated = [
        {"lemmas": name, "language": "en", "surprisal": -place, "aligned": 10 if place == 0 else 100}
        for place, name in enumerate(names)
    ]
    assert signals_of([{"lemmas": name} for name in names], translated)["surprisal"].idxmax() == "e01"


def test_each_language_counts_by_its_occurrences(signals_of):
    translated = [
        {"lemmas": lemmas, "language": language, "surprisal": surprisal, "aligned": aligned}
        for lemmas, language, surprisal, aligned in (
            ("a", "en", 2, 14),
            ("b", "en", 1, 14),
            ("a", "fi", 8, 1),
            ("b", "fi", 9, 1),
        )
    ]
    assert signals_of([{"lemmas": "a"}, {"lemmas": "b"}], translated)["surprisal"]["a"] == pytest.approx(
        UNIT / 4 * (14 - 1) / 20
    )


def test_boilerplate_loses_only_what_speaks_for_it(signals_of):
    found = signals_of(
        [
            {"lemmas": "a", "log_likelihood": 9, "t_score": 1, "repetition": 0.5},
            {"lemmas": "b", "log_likelihood": 2, "t_score": 2},
        ]
    )
    assert found.loc["a", ["log_likelihood", "t_score"]].tolist() == pytest.approx([0.75 * UNIT / 4, -UNIT / 4])


def test_an_expression_gains_from_its_verbs_other_expressions_and_not_from_itself(signals_of):
    surprisals = {"bringen 1": 9, "bringen 2": 1, "sein 1": 8, "sein 2": 2}
    translated = [
        {"lemmas": name, "language": "en", "surprisal": value, "aligned": 9} for name, value in surprisals.items()
    ]
    found = signals_of([{"lemmas": name, "head": f"{name[:-2]}/V"} for name in surprisals], translated)[
        "head_idiomaticity"
    ]
    assert found.sort_values().index.tolist() == ["bringen 1", "sein 1", "sein 2", "bringen 2"]
