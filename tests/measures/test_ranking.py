import pyarrow as pa
import pytest

from idiom_spark.config.signals import TRANSLATION
from idiom_spark.measures.ranking import combine
from idiom_spark.schemas import ALIGNMENT_SCORES, MEASUREMENTS, STANDARD

UNIT = 12**0.5


def signals_of(expressions, translated=()):
    own = [
        {"pattern": "NP-V", "head": "x", "frequency": 5, "repetition": 0.0, "borrowed_share": 0.0} | each
        for each in expressions
    ]
    measured = (field for field in MEASUREMENTS.arrow if not field.name.startswith(STANDARD))
    schema = pa.schema([*measured, ("head", pa.string())])
    languages = pa.RecordBatch.from_pylist([{"pattern": "NP-V"} | row for row in translated], ALIGNMENT_SCORES.arrow)
    (rows,) = combine(pa.RecordBatch.from_pylist(own, schema), languages)
    standard = rows.to_pandas().set_index("lemmas").filter(like=STANDARD)
    return standard.rename(columns=lambda name: name.removeprefix(STANDARD))


def test_signals_are_ranks_that_point_to_idioms_and_shrink_with_thin_evidence():
    found = signals_of(
        [
            {"lemmas": "a", "log_likelihood": 1e6, "modifiability": 0},
            {"lemmas": "b", "log_likelihood": 2, "modifiability": 1},
        ]
    )
    assert found["log_likelihood"].tolist() == pytest.approx([UNIT / 4, -UNIT / 4])
    assert found["modifiability"].tolist() == pytest.approx([UNIT / 8, -UNIT / 8])
    assert (found[list(TRANSLATION)] == 0).all(axis=None)


def test_ten_lucky_occurrences_do_not_outrank_a_hundred_solid_ones():
    names = [f"e{place:02}" for place in range(20)]
    translated = [
        {"lemmas": name, "language": "en", "surprisal": -place, "aligned": 10 if place == 0 else 100}
        for place, name in enumerate(names)
    ]
    assert signals_of([{"lemmas": name} for name in names], translated)["surprisal"].idxmax() == "e01"


def test_each_language_counts_by_its_occurrences():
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


def test_boilerplate_loses_only_what_speaks_for_it():
    found = signals_of(
        [
            {"lemmas": "a", "log_likelihood": 9, "t_score": 1, "repetition": 0.5},
            {"lemmas": "b", "log_likelihood": 2, "t_score": 2},
        ]
    )
    assert found.loc["a", ["log_likelihood", "t_score"]].tolist() == pytest.approx([0.75 * UNIT / 4, -UNIT / 4])


def test_an_expression_gains_from_its_verbs_other_expressions_and_not_from_itself():
    surprisals = {"bringen 1": 9, "bringen 2": 1, "sein 1": 8, "sein 2": 2}
    translated = [
        {"lemmas": name, "language": "en", "surprisal": value, "aligned": 9} for name, value in surprisals.items()
    ]
    found = signals_of([{"lemmas": name, "head": f"{name[:-2]}/V"} for name in surprisals], translated)[
        "head_idiomaticity"
    ]
    assert found.sort_values().index.tolist() == ["bringen 1", "sein 1", "sein 2", "bringen 2"]
