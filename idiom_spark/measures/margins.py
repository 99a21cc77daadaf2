"""Which expressions become candidates, and their association measures. Margins count all expressions of a pattern."""

from collections.abc import Sequence

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.candidates.types import first_of_class, precedence
from idiom_spark.config import BROAD_PATTERNS, Candidates
from idiom_spark.config.signals import SIGNALS
from idiom_spark.execution.ranks import with_row_number, with_tied_ranks
from idiom_spark.measures import association
from idiom_spark.measures.association import Counts
from idiom_spark.measures.deverbal import abstract_ending, deverbal_nouns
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
MIN_SEPARATED_USES = 2
MIN_PMI_OF_PAIR = 0.0
# Villada Moirón and Tiedemann (2006) choose their candidates by these three together.
INITIAL_MEASURES = ("log_likelihood", "salience", "head_dependence")


def best_first(measure: str) -> Column:
    """A value that is lowest for the most idiomatic expression."""
    return F.col(measure) if measure in SIGNALS and SIGNALS[measure].direction < 0 else -F.col(measure)


def seeds(
    types: DataFrame, vocabulary: DataFrame, settings: Candidates, language: str, own_patterns: Sequence[str]
) -> DataFrame:
    """The types that are frequent enough and have a wanted verb, with their margins."""
    types = _without_false_compounds(types, vocabulary) if settings.split_compounds else types
    is_frequent = F.col("frequency") >= settings.min_frequency
    if settings.wordings and settings.grow and load_language(language).particle_prefix:
        # A particle verb's uses as one word are yet to be counted.
        is_frequent |= (F.col("pattern") == "V-Prt") & (F.col("evidence") >= MIN_SEPARATED_USES)
    is_chance = F.col("pattern").isin(list(set(BROAD_PATTERNS) - set(own_patterns))) & (
        association.pmi(_counts()) < MIN_PMI_OF_PAIR
    )
    wanted = types.where(is_frequent & _has_only_verbs(settings.verbs, language))
    rows = wanted.hint("shuffle_hash").join(margins(types), "id", "inner").join(_totals(types), "pattern", "inner")
    return rows.where(~is_chance).withColumn("precedence", precedence(own_patterns))


def associations(expressions: DataFrame, verbs: Sequence[str], language: str) -> DataFrame:
    """How strongly the parts of each expression attract."""
    chosen = expressions.where(_has_only_verbs(verbs, language))
    return chosen.withColumns({formula.__name__: formula(_counts()) for formula in FORMULAS})


def _counts() -> Counts[Column]:
    """The margins are those of the pattern's matches, which an expression's uses can outnumber."""
    observed = F.col("evidence").cast("double")
    dependent, head = (F.greatest(F.col(name), observed) for name in ("dependent_total", "head_total"))
    return Counts(observed, (dependent, head), F.greatest("pattern_total", dependent + head - observed))


def margins(types: DataFrame) -> DataFrame:
    """How often each type's head and dependent part occur in its pattern, and how freely each combines."""
    same_head, same_dependent = (Window.partitionBy(part) for part in ("head", "dependent"))
    return (
        types.select("id", "evidence", *(F.xxhash64("pattern", part).alias(part) for part in ("head", "dependent")))
        .withColumn("dependent_total", F.sum("evidence").over(same_dependent))
        .withColumn("head_dependence", entropy(F.col("evidence") / F.col("dependent_total"), same_dependent))
        .withColumns({"head_total": F.sum("evidence").over(same_head), "head_partners": F.count("*").over(same_head)})
        .drop("evidence", "head", "dependent")
    )


def _totals(types: DataFrame) -> DataFrame:
    return F.broadcast(types.groupBy("pattern").agg(F.sum("evidence").alias("pattern_total")))


def candidates(
    associations: DataFrame, vocabulary: DataFrame, top: int | None, top_by: str, language: str
) -> DataFrame:
    """The `top` expressions of each pattern, or all, with their initial rank and what their noun is like."""
    rows = associations.join(initial_ranks(associations), "id", "inner")
    rows = rows.join(deverbal_nouns(associations, vocabulary), "id", "left")
    noun = lemma_of(first_of_class("words", "N"))
    rows = rows.withColumns({"noun_length": F.length(noun), "abstract_noun": abstract_ending(noun, language)})
    if top is None:
        return rows
    return with_row_number(rows, "place", ["pattern"], best_first(top_by), "lemmas").where(F.col("place") <= top)


def initial_ranks(associations: DataFrame) -> DataFrame:
    """Each expression's mean rank in its pattern by INITIAL_MEASURES."""
    values = F.posexplode(F.array(*map(best_first, INITIAL_MEASURES))).alias("measure", "value")
    ranks = with_tied_ranks(associations.select("id", "pattern", values).dropna(), ["pattern", "measure"], "value")
    return ranks.groupBy("id").agg(F.avg("first_rank").alias("initial_rank"))


def _without_false_compounds(types: DataFrame, vocabulary: DataFrame) -> DataFrame:
    """The dictionary also splits `Verbraucher` into `Verb` and `Raucher`. True parts of compounds occur alone too."""
    is_split = F.col("is_one_word") & F.forall("words", lambda word: class_of(word) == "N")
    parts = types.where(is_split).select("id", F.explode("words").alias("repaired"))
    alone = vocabulary.where(F.col("count") >= MIN_USES_OF_PART)
    return types.join(parts.join(alone, "repaired", "left_anti"), "id", "left_anti")


def _has_only_verbs(verbs: Sequence[str], language: str) -> Column:
    if not verbs:
        return F.lit(True)
    folded = [load_language(language).fold(verb) for verb in verbs]
    return F.forall(
        "words", lambda word: (class_of(word) != "V") | F.replace(lemma_of(word), F.lit("ß"), F.lit("ss")).isin(folded)
    )
