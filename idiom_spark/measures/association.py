"""How strongly an expression's two parts attract each other, and which expressions become candidates."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, product
from operator import add, mul

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.config import Candidates
from idiom_spark.languages import load_language
from idiom_spark.measures.deverbal import with_deverbal_noun
from idiom_spark.measures.sums import entropy_term, exact_sum
from idiom_spark.packed import class_of, lemma_of
from idiom_spark.signals import SIGNALS

# `Abscheu bringen` only occurs with `zum Ausdruck`, and `zum Ausdruck bringen` is this many times as frequent.
BORROWED_FROM = 3
MIN_USES_OF_PART = 3


@dataclass(frozen=True)
class Counts:
    """A contingency table by its margins, as doubles: their products overflow 64-bit integers."""

    observed: Column
    singles: tuple[Column, ...]  # how often each part stands in its place
    total: Column
    pairs: tuple[Column, ...] = ()  # of three parts: the first and second, the first and third, the second and third

    @classmethod
    def of(cls, *columns: str, pairs: Sequence[str] = ()) -> "Counts":
        """`columns` name the observed count, each part's margin, and the total."""
        observed, *singles, total = (F.col(name).cast("double") for name in columns)
        return cls(observed, tuple(singles), total, tuple(F.col(name).cast("double") for name in pairs))

    @property
    def expected(self) -> Column:
        return self._independent(self.singles)

    def _independent(self, margins: Sequence[Column]) -> Column:
        return reduce(lambda count, margin: count * margin / self.total, margins)

    def cells(self) -> list[tuple[Column, Column]]:
        """Each cell's observed and expected count, for two or three parts."""
        size = len(self.singles)
        subsets = [set(subset) for length in range(size + 1) for subset in combinations(range(size), length)]
        margins = list(zip(subsets, [self.total, *self.singles, *self.pairs, self.observed], strict=True))
        cells = []
        for has in product((True, False), repeat=size):
            present = {place for place in range(size) if has[place]}
            # By inclusion and exclusion
            terms = [
                -margin if len(subset - present) % 2 else margin for subset, margin in margins if subset >= present
            ]
            sides = [
                single if is_there else self.total - single for single, is_there in zip(self.singles, has, strict=True)
            ]
            cells.append((reduce(add, terms), self._independent(sides)))
        return cells


def log_likelihood(counts: Counts) -> Column:
    """G² (Dunning 1993), negative where the pair is rarer than expected."""
    terms = [
        F.when(observed > 0, observed * F.log(observed / expected)).otherwise(0.0)
        for observed, expected in counts.cells()
    ]
    return F.signum(counts.observed - counts.expected) * F.abs(2 * sum(terms, F.lit(0.0)))


def chi_squared(counts: Counts) -> Column:
    terms = [
        F.when(expected > 0, (observed - expected) ** 2 / expected).otherwise(0.0)
        for observed, expected in counts.cells()
    ]
    return sum(terms, F.lit(0.0))


def pmi(counts: Counts) -> Column:
    """Pointwise mutual information in bits (Church and Hanks 1990). Of more parts, specific total correlation."""
    return F.log2(counts.observed / counts.expected)


def npmi(counts: Counts) -> Column:
    """PMI as a share of what parts reach that only occur together (Bouma 2009)."""
    highest = (len(counts.singles) - 1) * F.log2(counts.total / counts.observed)
    return F.when(highest > 0, pmi(counts) / highest).otherwise(1.0)


def lmi(counts: Counts) -> Column:
    return counts.observed * pmi(counts)


def sii(counts: Counts) -> Column:
    """Specific interaction information in bits (Van de Cruys 2011). Of two parts, it is PMI."""
    if len(counts.singles) == 2:
        return pmi(counts)
    return F.log2(counts.total * reduce(mul, counts.pairs) / (counts.observed * reduce(mul, counts.singles)))


def t_score(counts: Counts) -> Column:
    return (counts.observed - counts.expected) / F.sqrt(counts.observed)


def dice(counts: Counts) -> Column:
    return len(counts.singles) * counts.observed / reduce(add, counts.singles)


def log_dice(counts: Counts) -> Column:
    """Rychlý (2008)."""
    return 14 + F.log2(dice(counts))


def salience(counts: Counts) -> Column:
    """Kilgarriff and Tugwell (2001)."""
    return pmi(counts) * F.log(counts.observed)


FORMULAS = (log_likelihood, chi_squared, pmi, t_score, dice, log_dice, salience)


def candidates(types: DataFrame, vocabulary: DataFrame, settings: Candidates, language: str) -> DataFrame:
    """The expressions that pass the settings. Margins count all expressions of the pattern, whatever the settings."""
    types = _without_false_compounds(types, vocabulary) if settings.split_compounds else types
    totals = types.groupBy("pattern").agg(F.sum("frequency").alias("total"))
    heads = types.groupBy("pattern", "head").agg(
        F.sum("frequency").alias("head_frequency"), F.count("*").alias("head_partners")
    )
    # One number sorts far faster than two strings.
    same_dependent = Window.partitionBy(F.xxhash64("pattern", "dependent"))
    share = F.col("frequency") / F.col("dependent_frequency")
    partners = types.select(F.col("id").alias("partner_id"), F.col("frequency").alias("partner_frequency"))
    is_borrowed = F.col("partner_frequency") >= BORROWED_FROM * F.col("frequency")
    kept = (
        types.withColumn("dependent_frequency", F.sum("frequency").over(same_dependent))
        .withColumn("head_dependence", exact_sum(entropy_term(share), same_dependent))
        .where((F.col("frequency") >= settings.min_frequency) & _has_wanted_verb(settings, language))
        .join(heads, ["pattern", "head"], "inner")
        .join(F.broadcast(totals), "pattern", "inner")
        .join(partners, "partner_id", "left")
        .withColumn("borrowed_share", F.when(is_borrowed, F.col("partner_share")).otherwise(0.0))
    )
    counts = Counts.of("frequency", "dependent_frequency", "head_frequency", "total")
    scored = with_deverbal_noun(kept, vocabulary).withColumns(
        {formula.__name__: formula(counts) for formula in FORMULAS}
    )
    # Villada Moirón and Tiedemann (2006) choose their candidates by these three together.
    ranks = [
        F.rank().over(Window.partitionBy("pattern").orderBy(best_first(name)))
        for name in ("log_likelihood", "salience", "head_dependence")
    ]
    scored = scored.withColumn("initial_rank", sum(ranks, F.lit(0)) / len(ranks))
    if settings.top is None:
        return scored
    place = F.row_number().over(Window.partitionBy("pattern").orderBy(best_first(settings.top_by), "lemmas"))
    return scored.withColumn("place", place).where(F.col("place") <= settings.top)


def _without_false_compounds(types: DataFrame, vocabulary: DataFrame) -> DataFrame:
    """The dictionary also splits `Verbraucher` into `Verb` and `Raucher`. True parts of compounds occur alone too."""
    is_split = F.col("is_one_word") & F.forall("words", lambda word: class_of(word) == "N")
    alone = vocabulary.where(F.col("count") >= MIN_USES_OF_PART).select(F.col("repaired").alias("word"))
    parts = types.where(is_split).select("id", F.explode("words").alias("word"))
    return types.join(parts.join(alone, "word", "left_anti"), "id", "left_anti")


def variants(types: DataFrame, candidates: DataFrame) -> DataFrame:
    return types.join(candidates.select("id"), "id", "left_semi").select("pattern", "lemmas", F.inline("variants"))


def best_first(measure: str) -> Column:
    is_low_good = measure in SIGNALS and SIGNALS[measure].direction < 0
    return F.asc_nulls_last(measure) if is_low_good else F.desc_nulls_last(measure)


def _has_wanted_verb(settings: Candidates, language: str) -> Column:
    if not settings.verbs:
        return F.lit(True)
    wanted = [load_language(language).fold(verb) for verb in settings.verbs]
    verbs = F.filter("words", lambda word: class_of(word) == "V")
    return F.forall(verbs, lambda verb: F.replace(lemma_of(verb), F.lit("ß"), F.lit("ss")).isin(wanted))
