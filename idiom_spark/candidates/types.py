"""From occurrences to expressions: what each is made of, and how often it occurs."""

from collections.abc import Sequence

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.candidates.repairs import with_repaired
from idiom_spark.config import BROAD_PATTERNS, BUILT_IN_PATTERNS, MAX_PATTERN_WORDS, Pattern
from idiom_spark.schemas import WORDINGS
from idiom_spark.schemas.packed import SEPARATOR, lemma_of, pattern_of, words_of

EXPRESSION = ["pattern", "lemmas"]
# Where several patterns have the same words, the first names the expression.
PRECEDENCE = list(dict.fromkeys(["PP-V", *BUILT_IN_PATTERNS]))
LONGEST_PAIR = 4


def precedence(own_patterns: Sequence[str]) -> Column:
    """The pattern's place in PRECEDENCE, or -1 for one that the user asked for."""
    places = F.lit(["" if name in own_patterns else name for name in PRECEDENCE])
    return (F.call_function("array_position", places, F.col("pattern")) - 1).cast("byte")


def expression_id() -> Column:
    """What stages join on, as Spark is much quicker on one integer than on two strings."""
    return F.xxhash64(*EXPRESSION)


def by_key(expressions: DataFrame, *columns: str | Column) -> DataFrame:
    """A row for each `key` of each expression, to join with occurrences."""
    return expressions.select(F.explode("keys").alias("key"), *columns)


def first_of_class(words: Column | str, letter: str) -> Column:
    """The first of the words that has this class, or null."""
    packed, ending = F.concat(F.array_join(words, SEPARATOR), F.lit(SEPARATOR)), f"/{letter}{SEPARATOR}"
    lemma = F.substring_index(F.substring_index(packed, ending, 1), SEPARATOR, -1)
    return F.when(packed.contains(ending), F.concat(lemma, F.lit(f"/{letter}")))


def head_of(words: Column) -> Column:
    """The head of an expression of no fixed shape: a verb, or else a noun."""
    return F.coalesce(first_of_class(words, "V"), first_of_class(words, "N"), F.get(words, 0))


def wordings(sentences: DataFrame) -> DataFrame:
    """How often each key occurs in each wording."""
    keys = [name for name in WORDINGS.columns if name not in ("frequency", "count")]
    counts = sentences.select(F.inline("occurrences")).groupBy(keys).count()
    return counts.withColumn("frequency", F.col("count"))


def types(
    wordings: DataFrame, repairs: DataFrame, patterns: Sequence[Pattern], wanted: Sequence[str], has_entries: bool
) -> DataFrame:
    """Every expression, however rare, since the margins count them all. Keys that repair alike are one expression."""
    keys = wordings.groupBy("key").agg(
        F.sum("frequency").alias("frequency"),
        F.sum("count").alias("evidence"),
        F.bool_and(F.col("inner") != 0).alias("is_one_word"),
    )
    sizes = [len(pattern.words) for pattern in patterns] + [LONGEST_PAIR for name in wanted if name in BROAD_PATTERNS]
    longest = MAX_PATTERN_WORDS if has_entries else max(sizes, default=2)
    slots = [f"word_{slot}" for slot in range(longest)]
    keys = keys.withColumn("words", words_of(F.col("key")))
    keys = keys.withColumns({name: F.get("words", slot) for slot, name in enumerate(slots)}).drop("words")
    for name in slots:
        keys = with_repaired(keys, repairs, name)
    lemmas = F.concat_ws(" ", *(lemma_of(F.col(name)) for name in slots))
    named = keys.withColumns({"pattern": pattern_of(F.col("key")), "lemmas": lemmas}).withColumn("id", expression_id())
    # A window, since Spark aggregates strings and lists several times as slowly.
    in_order = Window.partitionBy("id").orderBy("key")
    same = in_order.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing)
    expressions = named.select(
        "id",
        *EXPRESSION,
        F.row_number().over(in_order).alias("place"),
        F.collect_list("key").over(same).alias("keys"),
        F.split(F.concat_ws(SEPARATOR, *slots), SEPARATOR).alias("words"),
        F.sum("frequency").over(same).alias("frequency"),
        F.sum("evidence").over(same).alias("evidence"),
        F.bool_and("is_one_word").over(same).alias("is_one_word"),
    )
    root, words = F.col("root"), F.col("words")
    others = F.concat(F.slice(words, 1, root), F.slice(words, root + 2, longest))
    return (
        expressions.where((F.col("place") == 1) & (F.col("evidence") > 0))
        .withColumn("root", _root(patterns))
        .withColumns({"head": F.get(words, root), "dependent": F.array_join(others, SEPARATOR)})
    )


def _root(patterns: Sequence[Pattern]) -> Column:
    """The slot of the head."""
    roots = (F.when(F.col("pattern") == pattern.name, pattern.root) for pattern in patterns)
    return F.coalesce(*roots, slot_of(head_of(F.col("words"))))


def slot_of(word: Column) -> Column:
    """Where the word stands among `words`, from 0."""
    # By name, since Spark 3.5's Python function looks only for a constant.
    return (F.call_function("array_position", F.col("words"), word) - 1).cast("int")
