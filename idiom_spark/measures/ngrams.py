"""The association measures of counted n-grams, and their ranking."""

from collections.abc import Sequence

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.candidates.ngrams.config import Ngrams
from idiom_spark.candidates.ngrams.patterns import PHRASE
from idiom_spark.execution.arrays import Array
from idiom_spark.measures import association
from idiom_spark.measures.association import Counts
from idiom_spark.measures.listing import with_rank
from idiom_spark.schemas.ngrams import MAX_FULL_TABLE, MEASURES, NEED_FULL_TABLE, NGRAMS, PAIRS, SINGLES

FORMULAS = {
    "pmi": association.pmi,
    "npmi": association.npmi,
    "lmi": association.lmi,
    "stc": association.pmi,
    "sii": association.sii,
    "t_score": association.t_score,
    "dice": association.dice,
    "chi_squared": association.chi_squared,
    "log_likelihood": association.log_likelihood,
}


def scored(ngrams: pa.RecordBatch) -> pa.RecordBatch:
    """NGRAMS, from COUNTED rows that all have the same length."""
    size = ngrams["n"][0].as_py()

    def margins(names: Sequence[str]) -> tuple[Array, ...]:
        return tuple(ngrams[name].to_numpy().astype(float) for name in names)

    observed, total = margins(["frequency", "total"])
    counts = Counts(
        observed, margins(list(SINGLES)[:size]), total, margins(list(PAIRS) if size == MAX_FULL_TABLE else [])
    )
    names = [name for name in FORMULAS if size <= MAX_FULL_TABLE or name not in NEED_FULL_TABLE]
    return NGRAMS.taken(ngrams, **{name: FORMULAS[name](counts) for name in names})


def rankings(ngrams: DataFrame, settings: Ngrams) -> DataFrame:
    """One list for each length, as their scores cannot be compared."""
    if not settings.patterns:
        ngrams = ngrams.where(F.col("tags").isNull() | F.col("tags").rlike(PHRASE))
    direction = MEASURES[settings.by].direction if settings.by in MEASURES else 1
    tagged = F.concat(F.lit("Mostly tagged "), "tags", F.lit("."))
    columns = {"pattern": F.concat(F.col("n").cast("string"), F.lit("-gram")), "score": direction * F.col(settings.by)}
    ranked = with_rank(ngrams.withColumns(columns))
    return ranked.withColumn("note", F.concat_ws(" ", F.lit(f"Ranked by {settings.by}."), tagged))
