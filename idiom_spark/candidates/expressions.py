"""The expressions that are left once their uses are merged, each with its headword and its margins."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.candidates.merging import SEED_BONUS
from idiom_spark.candidates.sequences import ALL_WORDS
from idiom_spark.candidates.types import EXPRESSION, PRECEDENCE, head_of
from idiom_spark.config import SEQUENCE
from idiom_spark.config.signals import DOUBTS
from idiom_spark.schemas import DESCRIPTION
from idiom_spark.schemas.expressions import MARGINS, USE_COUNTS
from idiom_spark.schemas.packed import SEPARATOR, lemma_of, words_of

# What is left of a piece outside the longer expression is mostly the parser's mistakes, unless it is this share.
MIN_SHARE_LEFT = 0.15
MIN_INFLECTIONS = 3


def use_counts(uses: DataFrame) -> DataFrame:
    """How often each key has each wording."""
    keys = [name for name in USE_COUNTS.columns if name not in ("frequency", "count")]
    counts = uses.where("count.id is not null").select("count.*").repartition("id")
    return counts.groupBy(keys).agg(F.sum("frequency").alias("frequency"), F.sum("count").alias("count"))


def expressions(
    use_counts: DataFrame,
    profiles: DataFrame,
    seeds: DataFrame,
    grown: DataFrame,
    sequences: DataFrame,
    least: int,
    merge: bool,
) -> DataFrame:
    """A longer expression has the margins of its seed, and a sequence those of its two parts."""
    counted = _counted(use_counts)
    evidence = F.col("evidence")
    rows = counted.where(F.col("frequency") >= least).join(
        profiles.withColumnRenamed("words", "usual_words"), "id", "inner"
    )
    if merge:
        rows = rows.where(evidence >= MIN_SHARE_LEFT * F.col("before_merging"))
    else:
        rows = _cited_as_grown(rows.join(grown.join(seeds, "id", "left_anti"), "id", "left_anti"), grown, profiles)

    described = ["id", *EXPRESSION, "words", "head", "precedence", *MARGINS]
    longer = grown.where("is_first").join(seeds, "id", "left_anti").select(described)
    all_words = sequences.where(F.col("id") == ALL_WORDS).agg(F.max("evidence").alias("all_words"))
    words, own_words = F.split("usual_words", SEPARATOR), words_of(F.get("keys", 0))
    of_sequence = {
        "pattern": F.lit(SEQUENCE),
        "lemmas": F.array_join(F.transform(own_words, lemma_of), " "),
        "precedence": F.lit(PRECEDENCE.index(SEQUENCE)),
        "words": words,
        "head": head_of(words),
        "dependent_total": F.col("left").cast("long"),
        "head_total": F.col("right").cast("long"),
        "pattern_total": F.col("all_words"),
    }
    rows = (
        rows.join(seeds.select(described).unionByName(longer), "id", "left")
        .crossJoin(F.broadcast(all_words))
        .withColumns({name: F.coalesce(name, value) for name, value in of_sequence.items()})
        .withColumn("words", F.when(F.size("words") == F.size(own_words), F.col("words")).otherwise(own_words))
        .withColumn(
            "head", F.when(F.array_contains("words", F.col("head")), F.col("head")).otherwise(head_of(F.col("words")))
        )
        .withColumn("exclusivity", evidence / F.greatest("rarest_word", evidence))
        .withColumn("claimed_share", 1 - evidence / F.greatest("before_merging", evidence))
    )
    return _among_same_words(_once(rows)) if merge else rows


def _counted(use_counts: DataFrame) -> DataFrame:
    """`call on` and `call` with `on` have the same lemmas, but not the same slots. The commoner reading counts."""
    by_size = use_counts.groupBy("id", F.size(words_of(F.col("key"))).alias("size")).agg(
        F.sort_array(F.collect_set("key")).alias("keys"),
        F.sum("frequency").alias("frequency"),
        F.sum("count").alias("evidence"),
    )
    place = F.row_number().over(Window.partitionBy("id").orderBy(F.desc("frequency"), "size"))
    return by_size.withColumn("place", place).where("place = 1").drop("place", "size")


def _cited_as_grown(rows: DataFrame, grown: DataFrame, profiles: DataFrame) -> DataFrame:
    """Seeds that keep their own lemmas and uses, but are printed whole: `grünes Licht geben`."""
    whole = (
        grown.where("level = 0")
        .join(profiles, "id", "inner")
        .select(F.col("seed").alias("id"), F.col("expression").alias("whole"))
    )
    return rows.join(whole, "id", "left").withColumn("expression", F.coalesce("whole", "expression"))


def _once(rows: DataFrame) -> DataFrame:
    """Of several with one headword, the commonest stays. So does any that the user asked for."""
    standing = F.col("evidence") * F.when(F.col("pattern") == SEQUENCE, 1).otherwise(SEED_BONUS)
    same = Window.partitionBy(F.xxhash64(F.lower("expression"), F.col("precedence") < 0)).orderBy(
        standing.desc(), F.col("precedence"), "lemmas"
    )
    return rows.withColumn("place", F.row_number().over(same)).where((F.col("place") == 1) | (F.col("precedence") < 0))


def _among_same_words(rows: DataFrame) -> DataFrame:
    """Rows with the same lemmas are a parser's other reading of an object, or the inflections of one noun phrase."""
    same, pattern = Window.partitionBy(F.xxhash64(F.sort_array("words"))), F.col("pattern")
    as_object = F.max(F.when(pattern == "NP-V", F.col("evidence"))).over(same)
    is_misread = pattern.isin("S-V", "Obl-V") & (F.col("precedence") >= 0) & (F.col("evidence") <= as_object)
    is_nominal = (pattern == SEQUENCE) & (F.col("nominal_share") > 0.5)
    inflects = is_nominal & (F.count_if(is_nominal).over(same) >= MIN_INFLECTIONS)
    columns = {"is_misread": is_misread, "declined_share": F.when(inflects, 1.0).otherwise(F.col("declined_share"))}
    return rows.withColumns(columns).where(~F.col("is_misread").eqNullSafe(True))


def plain_expressions(seeds: DataFrame) -> DataFrame:
    """The expressions where wordings were not read: each is cited as its lemmas."""
    known = {"expression": F.col("lemmas"), **dict.fromkeys(DOUBTS, F.lit(0.0))}
    return seeds.withColumns(dict.fromkeys(DESCRIPTION, F.lit(None)) | known)
