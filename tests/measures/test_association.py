import math

import pandas as pd
import pytest
from pyspark.sql import functions as F

from idiom_spark.config import Candidates
from idiom_spark.measures import association
from idiom_spark.measures.association import Counts
from idiom_spark.measures.margins import FORMULAS, associations, candidates, seeds
from idiom_spark.schemas import ASSOCIATIONS
from tests.support import assert_rows, frame

# f, f1, f2, N; then G², χ², PMI, t and Dice, as Text::NSP and NLTK give them.
REFERENCE = [
    ((10, 20, 20, 60), (3.669001403, 3.75, 0.5849625007, 1.054092553, 0.5)),
    ((7, 15334, 120, 191998), (-0.829802489, 0.7575559373, -0.4532503808, -0.97660344, 0.0009059143264)),
    ((8, 15828, 4675, 14307668), (1.3253894, 1.548869207, 0.6293432116, 0.9999319895, 0.0007803736039)),
    ((20, 42, 20, 14307668), (521.0938391, 6813164.762, 18.37796779, 4.472122827, 0.6451612903)),
    ((5000, 3_000_000, 40000, 5_000_000_000), (44094.47185, 1032318.311, 7.702749879, 70.37126686, 0.003289473684)),
    ((4, 4, 4, 4), (0, 0, 0, 0, 1)),  # the only expression of its pattern
]  # fmt: skip


TYPES = (
    "id long, pattern string, lemmas string, keys array<string>, words array<string>, head string, dependent string, "
)
TYPES += "frequency long, evidence long, is_one_word boolean"


def scored(spark, counts):
    rows = frame(spark, "f double, f1 double, f2 double, n double", *counts)
    table = Counts(F.col("f"), (F.col("f1"), F.col("f2")), F.col("n"))
    return rows.withColumns({each.__name__: each(table) for each in (*FORMULAS, association.npmi, association.lmi)})


@pytest.mark.parametrize(
    ("place", "measure"), list(enumerate(["log_likelihood", "chi_squared", "pmi", "t_score", "dice"]))
)
def test_reference_values(spark, place, measure):
    found = scored(spark, [counts for counts, _ in REFERENCE]).withColumn(
        measure, F.format_string("%.7e", F.col(measure) + 0.0)
    )
    assert_rows(
        found,
        f"n double, f double, {measure} string",
        *((counts[3], counts[0], f"{values[place]:.7e}") for counts, values in REFERENCE),
    )


def test_the_measures_that_build_on_pmi_and_dice(spark):
    pmi = math.log2(1.5)
    expected = 13, pmi * math.log(10), pmi / math.log2(6), 10 * pmi
    assert_rows(scored(spark, [REFERENCE[0][0]]), "log_dice double, salience double, npmi double, lmi double", expected)


def test_the_scores_of_ucs(spark, data):
    ucs = pd.read_csv(data / "gold" / "krenn-counts.tsv.gz", sep="\t")
    found = pd.DataFrame(
        row.asDict() for row in scored(spark, ucs[["f", "f1", "f2", "N"]].to_numpy().tolist()).collect()
    )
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


def candidates_of(spark, pattern, counts, words, **settings):
    rows = [
        (number, pattern, f"{first[:-2]} {head[:-2]}", [], [first, head], head, first, count, count, pattern == "N-N")
        for number, ((first, head), count) in enumerate(counts.items())
    ]
    vocabulary, settings = (
        frame(spark, "repaired string, count long", *((word, 3) for word in words)),
        Candidates(**settings),
    )
    frequent = seeds(frame(spark, TYPES, *rows), vocabulary, settings, "de", [])
    chosen = ASSOCIATIONS.conform(associations(frequent, settings.verbs, "de")).localCheckpoint()
    return candidates(chosen, vocabulary, settings.top, settings.top_by, "de")


COUNTS = {
    ("Frage/N", "stellen/V"): 6,
    ("Frage/N", "haben/V"): 2,
    ("Weiche/N", "stellen/V"): 4,
    ("Zeit/N", "haben/V"): 8,
}


def test_margins_count_what_the_settings_leave_out(spark):
    assert_rows(
        candidates_of(spark, "NP-V", COUNTS, ["Frage/N", "fragen/V", "Zeit/N"], min_frequency=3, verbs=["Stellen"]),
        "lemmas string, pmi double, head_dependence double, initial_rank double, "
        "deverbal_noun double, head_partners double",
        ("Frage stellen", math.log2(6 / (8 * 10 / 20)), 0.5623351446, 2, 1, 2),
        ("Weiche stellen", 1, 0, 1, 0, 2),
    )


def test_top_by_a_measure(spark):
    found = candidates_of(spark, "NP-V", COUNTS, [], min_frequency=1, top=2, top_by="frequency")
    assert_rows(found, "lemmas string", ("Zeit haben",), ("Frage stellen",))


def test_a_closed_compound_needs_parts_that_also_occur_alone(spark):
    counts = {("Auge/N", "Blick/N"): 5, ("Verb/N", "Raucher/N"): 5}
    found = candidates_of(spark, "N-N", counts, ["Auge/N", "Blick/N", "Raucher/N"], split_compounds=True)
    assert_rows(found, "lemmas string", ("Auge Blick",))
