"""Each measure of fixedness on a few rows."""

import math

from idiom_spark.candidates.types import expression_id
from idiom_spark.measures.fixedness import profiles, variants
from idiom_spark.schemas import VARIANTS
from idiom_spark.schemas.packed import Variant
from tests.support import assert_rows, frame

DEFINITE, INDEFINITE = 1, 2


def test_fixedness_and_doubts(spark):
    """`a` always has its article. `b` varies, and in half its uses the verb also stands in the much commoner `a`."""
    wordings = frame(
        spark,
        "key string, variant short, citation string, phrase string, companion string, partner string, "
        "opening long, count long",
        ("NP-V\ta", DEFINITE, "den Ton \t", None, None, "NP-V\tb", 1, 12),
        ("NP-V\tb", DEFINITE, "das Geld \t", None, None, "NP-V\ta", 2, 2),
        ("NP-V\tb", INDEFINITE | Variant.MODIFIED, "ein Geld \t", None, None, None, 3, 1),
        ("NP-V\tb", INDEFINITE | Variant.MODIFIED | Variant.ATTRIBUTE, "ein Geld \t", None, None, None, 4, 1),
    )
    listed = [("NP-V", key, [f"NP-V\t{key}"], ["geben/V"], "geben/V", count) for key, count in (("a", 12), ("b", 4))]
    schema = "pattern string, lemmas string, keys array<string>, words array<string>, head string, evidence long"
    kept = frame(spark, schema, *listed).withColumn("id", expression_id())
    varied = VARIANTS.conform(variants(wordings, kept)).localCheckpoint()
    assert_rows(
        profiles(wordings, kept, varied, frame(spark, schema, *listed), "de"),
        "lemmas string, syntactic_fixedness double, variant_entropy double, definite_share double, "
        "modifiability double, repetition double, borrowed_share double, canonical_forms string",
        ("a", math.log(16 / 14), 0, 1, 0, 11 / 12, 0, "den Ton geben"),
        (
            "b",
            (math.log(8 / 14) + math.log(4)) / 2,
            math.log(2),
            0.5,
            3 / 4,
            1 / 4,
            0.5,
            "das Geld geben | ein Geld geben",
        ),
    )
