import math
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from chispa import assert_df_equality

from idiom_spark.config import Candidates
from idiom_spark.execution.frames import small_table
from idiom_spark.measures import association
from idiom_spark.measures.association import Counts
from idiom_spark.measures.margins import candidates
from idiom_spark.schemas import CANDIDATES, TYPES, VOCABULARY
from tests.support import frame_of

# f, f1, f2, N; then G², χ², PMI, t and Dice, as Text::NSP and NLTK give them.
REFERENCE = [
    ((10, 20, 20, 60), (3.669001403, 3.75, 0.5849625007, 1.054092553, 0.5)),
    ((7, 15334, 120, 191998), (-0.829802489, 0.7575559373, -0.4532503808, -0.97660344, 0.0009059143264)),
    ((8, 15828, 4675, 14307668), (1.3253894, 1.548869207, 0.6293432116, 0.9999319895, 0.0007803736039)),
    ((20, 42, 20, 14307668), (521.0938391, 6813164.762, 18.37796779, 4.472122827, 0.6451612903)),
    ((5000, 3_000_000, 40000, 5_000_000_000), (44094.47185, 1032318.311, 7.702749879, 70.37126686, 0.003289473684)),
    ((4, 4, 4, 4), (0, 0, 0, 0, 1)),  # the only expression of its pattern
]  # fmt: skip


def scored(counts):
    observed, *singles, total = np.array(counts, float).T
    return pd.DataFrame({each.__name__: each(Counts(observed, tuple(singles), total)) for each in association.FORMULAS})


def candidates_of(spark, types, words, **settings):
    frames = (
        frame_of(spark, table, [pa.RecordBatch.from_pylist(rows, table.arrow)])
        for table, rows in ((TYPES, types), (VOCABULARY, words))
    )
    return CANDIDATES.rows(candidates(*frames, Candidates(**settings), "de", buckets=2))


def test_reference_values():
    found = scored([counts for counts, _ in REFERENCE])
    for row, (_, expected) in zip(found.itertuples(), REFERENCE, strict=True):
        assert (row.log_likelihood, row.chi_squared, row.pmi, row.t_score, row.dice) == pytest.approx(
            expected, rel=1e-7
        )
    assert found.log_dice[0] == 13
    assert found.salience[0] == pytest.approx(math.log2(1.5) * math.log(10))


def test_the_scores_of_ucs(data):
    ucs = pd.read_csv(data / "gold" / "krenn-counts.tsv.gz", sep="\t")
    found = scored(ucs[["f", "f1", "f2", "N"]].to_numpy().tolist())
    found["pmi"] *= math.log10(2)
    found["chi_squared"] *= found["t_score"].map(lambda t: math.copysign(1, t))
    names = {
        "log_likelihood": "log.likelihood",
        "chi_squared": "chi.squared",
        "pmi": "MI",
        "t_score": "t.score",
        "dice": "Dice",
    }
    for ours, theirs in names.items():
        assert found[ours].tolist() == pytest.approx(ucs[f"am.{theirs}"].tolist(), rel=1e-6, abs=1e-6), ours


@pytest.fixture(scope="module")
def chosen(spark):
    counts = {("Frage", "stellen"): 6, ("Frage", "haben"): 2, ("Weiche", "stellen"): 4, ("Zeit", "haben"): 8}
    rows = [
        {"pattern": "NP-V", "lemmas": f"{noun} {verb}", "words": [f"{noun}/N", f"{verb}/V"]}
        | {"head": f"{verb}/V", "dependent": f"{noun}/N", "frequency": frequency, "id": frequency}
        | {"partner_id": 8 if verb == "haben" else 6, "partner_share": 0.5}
        for (noun, verb), frequency in counts.items()
    ]
    words = [{"repaired": word, "count": 5} for word in ("Frage/N", "fragen/V", "Zeit/N")]
    return partial(candidates_of, spark, rows, words)


def test_margins_count_what_the_settings_leave_out(chosen):
    rows = {row.lemmas: row for row in chosen(min_frequency=3, verbs=["Stellen"]).collect()}
    question, points = rows.pop("Frage stellen"), rows.pop("Weiche stellen")
    assert not rows
    assert question.pmi == pytest.approx(math.log2(6 / (8 * 10 / 20)))
    assert (question.head_dependence, points.head_dependence) == pytest.approx((0.5623351446, 0))
    assert (question.initial_rank, points.initial_rank) == (2, 1)
    assert (question.deverbal_noun, points.deverbal_noun, points.head_partners) == (1, 0, 2)


def test_top_by_a_measure(spark, chosen):
    expected = small_table(spark, [{"lemmas": "Zeit haben"}, {"lemmas": "Frage stellen"}], "lemmas string")
    found = chosen(min_frequency=1, top=2, top_by="frequency").select("lemmas")
    assert_df_equality(found, expected, ignore_row_order=True, ignore_nullable=True, ignore_metadata=True)


def test_only_a_much_more_frequent_partner_lends_its_signals(chosen):
    borrowed = {row.lemmas: row.borrowed_share for row in chosen(min_frequency=1).collect()}
    assert borrowed == {"Frage haben": 0.5, "Weiche stellen": 0, "Frage stellen": 0, "Zeit haben": 0}


def test_a_closed_compound_needs_parts_that_also_occur_alone(spark):
    rows = [
        {"id": number, "pattern": "N-N", "lemmas": f"{first} {head}", "words": [f"{first}/N", f"{head}/N"]}
        | {"head": f"{head}/N", "dependent": f"{first}/N", "frequency": 5, "is_one_word": True}
        for number, (first, head) in enumerate([("Auge", "Blick"), ("Verb", "Raucher")])
    ]
    words = [{"repaired": f"{noun}/N", "count": 3} for noun in ("Auge", "Blick", "Raucher")]
    assert [row.lemmas for row in candidates_of(spark, rows, words, split_compounds=True).collect()] == ["Auge Blick"]
