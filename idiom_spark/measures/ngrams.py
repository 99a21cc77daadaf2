"""The association measures of counted n-grams, and their ranking."""

from collections.abc import Sequence

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.candidates.ngrams.config import Ngrams
from idiom_spark.candidates.ngrams.counting import margins, ngram_id, wordings
from idiom_spark.candidates.ngrams.patterns import PHRASE
from idiom_spark.measures import association
from idiom_spark.measures.association import Counts
from idiom_spark.measures.information import entropy
from idiom_spark.measures.listing import with_rank
from idiom_spark.schemas.ngrams import MAX_FULL_TABLE, MEASURES, NEED_FULL_TABLE, PAIRS, SINGLES, WORD_SLOTS

FORMULAS = {
    "pmi": association.pmi,
    "npmi": association.npmi,
    "lmi": association.lmi,
    "sii": association.sii,
    "t_score": association.t_score,
    "dice": association.dice,
    "chi_squared": association.chi_squared,
    "log_likelihood": association.log_likelihood,
}


def ngrams(token_ngrams: DataFrame, frequencies: DataFrame, settings: Ngrams) -> DataFrame:
    """The frequent n-grams, with their wording, their margins and their measures."""
    counted = with_permutation_entropy(frequencies).where(F.col("frequency") >= settings.min_frequency)
    rows = (
        counted.select(ngram_id(), "n", "frequency", "evidence", "permutation_entropy")
        .join(margins(frequencies, settings), "id", "inner")
        .join(wordings(token_ngrams, frequencies, settings), "id", "inner")
    )
    return with_association(rows, settings.sizes)


def with_permutation_entropy(frequencies: DataFrame) -> DataFrame:
    """Add the entropy of the orders that each n-gram's words occur in (Zhang et al. 2006)."""
    same_words = Window.partitionBy("words")
    rows = frequencies.withColumn("words", F.xxhash64(F.sort_array(F.array(*WORD_SLOTS))))
    rows = rows.withColumn("share", F.col("evidence") / F.sum("evidence").over(same_words))
    return rows.withColumn("permutation_entropy", entropy(F.col("share"), same_words))


def with_association(ngrams: DataFrame, sizes: Sequence[int]) -> DataFrame:
    """Add the association measures of n-grams of these lengths, from their margins."""

    def counts_of(size: int) -> Counts[Column]:
        observed, total, *singles = (
            F.col(name).cast("double") for name in ("evidence", "total", *list(SINGLES)[:size])
        )
        pairs = tuple(F.col(name).cast("double") for name in PAIRS if size == MAX_FULL_TABLE)
        return Counts(observed, tuple(singles), total, pairs)

    counts = {size: counts_of(size) for size in sizes}

    def measure(name: str) -> Column:
        known = (size for size in sizes if size <= MAX_FULL_TABLE or name not in NEED_FULL_TABLE)
        return F.coalesce(*(F.when(F.col("n") == size, FORMULAS[name](counts[size])) for size in known), F.lit(None))

    return ngrams.withColumns({name: measure(name) for name in FORMULAS}).withColumn("stc", F.col("pmi"))


def rankings(ngrams: DataFrame, settings: Ngrams) -> DataFrame:
    """One list for each length, as their scores cannot be compared."""
    if not settings.patterns:
        ngrams = ngrams.where(F.col("tags").isNull() | F.col("tags").rlike(PHRASE))
    direction = MEASURES[settings.by].direction if settings.by in MEASURES else 1
    tagged = F.concat(F.lit("Mostly tagged "), "tags", F.lit("."))
    columns = {"pattern": F.concat(F.col("n").cast("string"), F.lit("-gram")), "score": direction * F.col(settings.by)}
    ranked = with_rank(ngrams.withColumns(columns))
    return ranked.withColumn("note", F.concat_ws(" ", F.lit(f"Ranked by {settings.by}."), tagged))
