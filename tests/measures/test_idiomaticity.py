"""`idiom_score` and the kinds, on a few hand-worked rows."""

import pytest
from pyspark.sql import functions as F

from idiom_spark.config import Ranking
from idiom_spark.execution.frames import small_table
from idiom_spark.measures.idiomaticity import cues, idiom_signals
from idiom_spark.measures.kinds import kind
from idiom_spark.schemas import CUE_VALUES, SCORED
from tests.support import assert_rows

VERBAL = {"words": ["Auge/N", "zudrücken/V"], "verb_share": 1}
NOMINAL = {
    "words": ["mobile/A", "phone/N"],
    "nominal_share": 1,
    "log_likelihood": 90,
    "exclusivity": 0.8,
    "argument_share": 0.6,
    "attribute_share": 0,
    "stranded_share": 0.3,
}
LITERAL = {"part_literal_share": 1, "literal_share": 1}
LOST = {"part_literal_share": 0, "literal_share": 0.1, "aligned": 20}
BINOMIAL = {
    "words": ["Vorteil/N", "und/C", "Nachteil/N"],
    "coordinated_share": 1,
    "part_literal_share": 0.6,
    "literal_share": 0.6,
}
DOUBTFUL = {"figurativeness": -1, "idiom_score": 1, "definite_share": 1}


def rows_of(spark, table, rows, more=""):
    return small_table(spark, rows, table.schema.simpleString().removeprefix("struct<")[:-1] + more)


def test_cues_are_centred_and_objections_grow_with_their_cause(spark):
    usual = {"pattern": "NP-V", "expression": "ein Auge zudrücken", "evidence": 4, "aligned": 6, "figurativeness": 0.1}
    rows = [
        usual | VERBAL | LITERAL | {"lemmas": "a", "pmi": 2},
        usual | NOMINAL | {"lemmas": "b", "pmi": 6, "expression": "z. B.", "part_literal_share": 0.2},
    ]
    assert_rows(
        cues(rows_of(spark, SCORED, rows), 0.1, "de"),
        "lemmas string, pmi double, rarity double, part_literal_share double, support_verb double, "
        "word_for_word double, one_word double",
        ("a", -1, 0.2, 0.4 * 6 / 8, 0.25 / 1.3 - 0.07, 1, 0),
        ("b", 1, 0.2, -0.4 * 6 / 8, 0, 0, 1),
    )


def test_a_lost_scene_is_a_picture_and_a_phrase_with_one_neighbour_is_a_piece(spark):
    lost, phrase = {"part_literal_share": 0.4, "literal_share": 0.4}, {"prepositional_share": 1, "verb_share": 0}
    rows = {
        "unter die Lupe nehmen": VERBAL | lost | {"words": ["unter/P", "Lupe/N", "nehmen/V"], "definite_share": 1},
        "den Rasen mähen": VERBAL | LITERAL | {"words": ["Rasen/N", "mähen/V"], "definite_share": 1},
        "in Gang": phrase | {"words": ["in/P", "Gang/N"], "same_governor": 0.4},
        "im Hinblick": phrase | {"words": ["in/P", "Hinblick/N"], "same_after": 0.9},
    }
    rows = [own | {"pattern": "x", "lemmas": name, "expression": name} for name, own in rows.items()]
    assert_rows(
        cues(rows_of(spark, SCORED, rows), 0, "de"),
        "lemmas string, picture double, lacks_head double, lacks_end double",
        ("unter die Lupe nehmen", 2 * 0.5, 0, 0),
        ("den Rasen mähen", 0, 0, 0),
        ("in Gang", 0, 1, 0),
        ("im Hinblick", 0, 0, 1),
    )


def test_only_the_better_of_two_overlapping_expressions_keeps_its_score(spark):
    rows = [
        {"id": 1, "lemmas": "piece", "pmi": 3.5, "bonus": 1, "rivals": [2], "rival_shares": [0.7]},
        {"id": 2, "lemmas": "whole", "pmi": 3, "bonus": 2, "rivals": [1], "rival_shares": [1]},
        {"id": 3, "lemmas": "seldom with it", "pmi": 1, "bonus": 1, "rivals": [2], "rival_shares": [0.3]},
        {"id": 4, "lemmas": "far better", "pmi": 9, "bonus": 0, "rivals": [5], "rival_shares": [1]},
        {"id": 5, "lemmas": "long but poor", "pmi": 1, "bonus": 9, "rivals": [], "rival_shares": []},
        {"id": 6, "lemmas": "into practice", "pmi": 3, "bonus": 1, "rivals": [7], "rival_shares": [0.9]},
        {
            "id": 7,
            "lemmas": "put into practice",
            "pmi": 3,
            "support_verb": 1,
            "bonus": 2,
            "rivals": [6],
            "rival_shares": [1],
        },
    ]
    found = idiom_signals(
        rows_of(spark, CUE_VALUES, rows).fillna(0.0), {"pmi": 1, "support_verb": -9, "overshadowed": -2}
    )
    assert_rows(
        found.where("overshadowed != 0"), "lemmas string, overshadowed double", ("piece", -2), ("into practice", -2)
    )


KINDS = {
    "figurative": (VERBAL, "idiom"),
    "a piece": (VERBAL | {"is_whole": False}, "other"),
    "a low score": (VERBAL | {"idiom_score": -9}, "other"),
    "an abstract noun": (VERBAL | {"figurativeness": -1}, "svc"),
    "im Stich lassen": (VERBAL | LOST | {"words": ["in/P", "Stich/N", "lassen/V"], "figurativeness": -1}, "idiom"),
    "ums Leben kommen": (VERBAL | LOST | DOUBTFUL | {"abstract_noun": 0}, "idiom"),
    "zur Verfügung stellen": (VERBAL | LOST | DOUBTFUL | {"abstract_noun": 1}, "svc"),
    "word for word": (VERBAL | LITERAL | {"verb_literal_share": 1}, "other"),
    "with capitals": (NOMINAL | {"name_share": 1}, "name"),
    "always translated alike": (NOMINAL | {"entropy_corrected": 0.2}, "term"),
    "with a long word": (NOMINAL | {"words": ["bromiert/A", "Flammschutzmittel/N"], "entropy_corrected": 2}, "term"),
    "a command, tagged as a name": (NOMINAL | {"name_share": 1, "initial_share": 1}, "other"),
    "two nouns and a verb": (VERBAL | {"words": ["Dach/N", "Fach/N", "bringen/V"], "figurativeness": -1}, "idiom"),
    "with an open place": (VERBAL | {"expression": "um … Uhr schließen"}, "other"),
    "two everyday words": (VERBAL | {"words": ["so/R", "machen/V"]}, "other"),
    "letzten Endes": (NOMINAL | {"entropy_corrected": 0.2, "argument_share": 0, "stranded_share": 0}, "idiom"),
    "Vor- und Nachteile": (BINOMIAL, "idiom"),
    "as literal, but no binomial": (BINOMIAL | {"coordinated_share": 0}, "other"),
    "translated in many ways": (NOMINAL | {"entropy_corrected": 2.5}, "idiom"),
}


@pytest.fixture(scope="module")
def kinds(spark):
    usual = {"pattern": "x", "expression": "x", "score": 1, "figurativeness": 1, "idiom_score": 9, "is_whole": True}
    rows = [usual | own | {"lemmas": name} for name, (own, _) in KINDS.items()]
    scored = rows_of(spark, SCORED, rows, ",idiom_score:double,is_whole:boolean")
    return dict(scored.select(F.col("lemmas"), kind(Ranking())).collect())


@pytest.mark.parametrize("case", KINDS)
def test_kinds(kinds, case):
    assert kinds[case] == KINDS[case][1]
