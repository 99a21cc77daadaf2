"""Each measure of fixedness on a few rows."""

import math

from idiom_spark.candidates.types import expression_id
from idiom_spark.measures.fixedness import fixedness, variants
from idiom_spark.schemas import VARIANTS
from idiom_spark.schemas.packed import Variant
from tests.support import assert_rows, frame

DEFINITE, INDEFINITE = 1, 2


def test_fixedness(spark):
    """`a` always has its article, and `b` varies."""
    uses = frame(
        spark,
        "pattern string, lemmas string, key string, variant short, form string, count long",
        ("NP-V", "a", "NP-V\ta", DEFINITE, "den Ton geben", 12),
        ("NP-V", "b", "NP-V\tb", DEFINITE, "das Geld geben", 2),
        ("NP-V", "b", "NP-V\tb", INDEFINITE | Variant.MODIFIED, "ein Geld geben", 1),
        ("NP-V", "b", "NP-V\tb", INDEFINITE | Variant.MODIFIED | Variant.ATTRIBUTE, "ein Geld geben", 1),
    ).withColumn("id", expression_id())
    kept = frame(spark, "pattern string, lemmas string, evidence long", ("NP-V", "a", 12), ("NP-V", "b", 4))
    kept = kept.withColumn("id", expression_id())
    varied = VARIANTS.conform(variants(uses, uses, kept)).localCheckpoint()
    assert_rows(
        fixedness(varied, uses).join(kept, "id"),
        "lemmas string, syntactic_fixedness double, variant_entropy double, definite_share double, "
        "modifiability double, canonical_forms string",
        ("a", math.log(16 / 14), 0, 1, 0, "den Ton geben"),
        ("b", (math.log(8 / 14) + math.log(4)) / 2, math.log(2), 0.5, 3 / 4, "das Geld geben | ein Geld geben"),
    )
