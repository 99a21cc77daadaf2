"""Which expressions become candidates, and their association measures. Margins count all expressions of a pattern."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.config import Candidates
from idiom_spark.config.signals import SIGNALS
from idiom_spark.execution.ranks import with_row_number, with_tied_ranks
from idiom_spark.measures import association
from idiom_spark.measures.association import Counts
from idiom_spark.measures.deverbal import deverbal_nouns
from idiom_spark.measures.information import entropy
from idiom_spark.schemas.packed import class_of, lemma_of
from idiom_spark.text.languages import load_language

FORMULAS = (
    association.log_likelihood,
    association.chi_squared,
    association.pmi,
    association.t_score,
    association.dice,
    association.log_dice,
    association.salience,
)
MIN_USES_OF_PART = 3
# Villada Moirón and Tiedemann (2006) choose their candidates by these three together.
INITIAL_MEASURES = ("log_likelihood", "salience", "head_dependence")


def best_first(measure: str) -> Column:
    """A value that is lowest for the most idiomatic expression."""
    return F.col(measure) if measure in SIGNALS and SIGNALS[measure].direction < 0 else -F.col(measure)


def associations(types: DataFrame, vocabulary: DataFrame, settings: Candidates, language: str) -> DataFrame:
    """The expressions that are frequent enough and have a wanted verb, with how strongly their parts attract."""
    types = _without_false_compounds(types, vocabulary) if settings.split_compounds else types
    chosen = with_margins(types).where(F.col("frequency") >= settings.min_frequency)
    if settings.verbs:
        chosen = chosen.where(_has_only_verbs([load_language(language).fold(verb) for verb in settings.verbs]))
    observed, dependent, head, total = (
        F.col(name).cast("double") for name in ("evidence", "dependent_total", "head_total", "pattern_total")
    )
    counts = Counts(observed, (dependent, head), total)
    return chosen.withColumns({formula.__name__: formula(counts) for formula in FORMULAS})


def with_margins(types: DataFrame) -> DataFrame:
    """Add how often the pattern, the head and the dependent part occur, and how freely each part combines."""
    same_head, same_dependent = (Window.partitionBy(f"{part}_id") for part in ("head", "dependent"))
    totals = types.groupBy("pattern").agg(F.sum("evidence").alias("pattern_total"))
    return (
        types.withColumns({f"{part}_id": F.xxhash64("pattern", part) for part in ("head", "dependent")})
        .withColumn("dependent_total", F.sum("evidence").over(same_dependent))
        .withColumn("head_dependence", entropy(F.col("evidence") / F.col("dependent_total"), same_dependent))
        .withColumns({"head_total": F.sum("evidence").over(same_head), "head_partners": F.count("*").over(same_head)})
        .join(F.broadcast(totals), "pattern", "inner")
    )


def candidates(associations: DataFrame, vocabulary: DataFrame, top: int | None, top_by: str) -> DataFrame:
    """The `top` expressions of each pattern, or all, with their initial rank and whether their noun is deverbal."""
    rows = associations.join(initial_ranks(associations), "id", "inner")
    rows = rows.join(deverbal_nouns(associations, vocabulary), "id", "left")
    if top is None:
        return rows
    return with_row_number(rows, "place", ["pattern"], best_first(top_by), "lemmas").where(F.col("place") <= top)


def initial_ranks(associations: DataFrame) -> DataFrame:
    """Each expression's mean rank in its pattern by INITIAL_MEASURES."""
    values = F.posexplode(F.array(*map(best_first, INITIAL_MEASURES))).alias("measure", "value")
    ranks = with_tied_ranks(associations.select("id", "pattern", values), ["pattern", "measure"], "value")
    return ranks.groupBy("id").agg(F.avg("first_rank").alias("initial_rank"))


def _without_false_compounds(types: DataFrame, vocabulary: DataFrame) -> DataFrame:
    """The dictionary also splits `Verbraucher` into `Verb` and `Raucher`. True parts of compounds occur alone too."""
    is_split = F.col("is_one_word") & F.forall("words", lambda word: class_of(word) == "N")
    parts = types.where(is_split).select("id", F.explode("words").alias("repaired"))
    alone = vocabulary.where(F.col("count") >= MIN_USES_OF_PART)
    return types.join(parts.join(alone, "repaired", "left_anti"), "id", "left_anti")


def _has_only_verbs(verbs: list[str]) -> Column:
    return F.forall(
        "words", lambda word: (class_of(word) != "V") | F.replace(lemma_of(word), F.lit("ß"), F.lit("ss")).isin(verbs)
    )
