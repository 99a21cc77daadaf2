"""Training data from a parallel corpus, without labels: a use that is translated word for word is probably literal."""

from collections.abc import Sequence

import numpy as np
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.classify.judge import along, direction_of
from idiom_spark.classify.occurrences import OCCURRENCE
from idiom_spark.classify.uses import IDIOMATIC, LITERAL, Use, marks_of
from idiom_spark.execution.arrays import Array

PATTERNS = ("NP-V", "PP-V")
EXPRESSIONS = 1000  # of each label
USES, USES_OF_ONE, FEWEST_USES = 900, 8, 20  # of each label
WORD_FOR_WORD, FREELY = 1.0, 4.0  # link surprisal, in nats
SHARE = 0.3  # of the corpus's direction beside the examples'. It was chosen on the training set of KONVENS 2021.


def both_ends(rankings: DataFrame) -> DataFrame:
    """The verbal expressions that are surest to be idiomatic, and a sample of the ordinary ones."""
    verbal, is_plain = rankings.where(F.col("pattern").isin(*PATTERNS)), F.col("kind") == "other"
    idioms = verbal.where(F.col("kind").isin("idiom", "svc")).orderBy(F.desc("idiom_score"), "pattern", "lemmas")
    plain = verbal.where(is_plain).orderBy(F.xxhash64("pattern", "lemmas"))
    return idioms.limit(EXPRESSIONS).union(plain.limit(EXPRESSIONS)).withColumn("is_plain", is_plain)


def translated_uses(contexts: DataFrame, links: DataFrame, plain: Sequence[int]) -> list[Use]:
    """A sample of the uses on which their own links and the ranking agree. `plain` are the ordinary expressions."""
    is_plain, surprisal = F.col("id").isin(list(plain)), F.col("surprisal")
    label = F.when(is_plain & (surprisal < WORD_FOR_WORD), LITERAL).when(~is_plain & (surprisal > FREELY), IDIOMATIC)
    rows = contexts.join(links, OCCURRENCE, "inner").select("id", "context", "marks", label.alias("label"))
    rows, luck = rows.dropna().distinct(), F.xxhash64("context", "marks")
    for group, most in (("id", USES_OF_ONE), ("label", USES)):
        place = F.row_number().over(Window.partitionBy(group).orderBy(luck, "id"))
        rows = rows.withColumn("place", place).where(F.col("place") <= most)
    found = sorted(rows.collect())
    return [Use("", str(row.id), row.context, marks_of(row.marks), row.label).sentence() for row in found]


def blended(examples: Array, vectors: Array, uses: Sequence[Use]) -> Array:
    """The examples' direction, turned toward that of the corpus's uses. The spread of its scores stays as it was."""
    own = direction_of(vectors, uses)
    spread = np.std(along(vectors, examples))
    both = examples + SHARE * own * spread / np.std(along(vectors, own))
    return both * spread / np.std(along(vectors, both))
