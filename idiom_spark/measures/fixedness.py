"""How an expression is worded: its syntactic variants, how fixed it is, and its citation form."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.languages import load_language
from idiom_spark.measures.sums import entropy_term, exact_sum
from idiom_spark.packed import COMPANION_PLACE, DETERMINERS, SEPARATOR, VERB_PLACE, Variant, class_of, lemma_of

EXPRESSION = ["pattern", "lemmas"]
# A word outside the pattern is cited if the expression hardly occurs without it: `grünes Licht geben`.
OBLIGATORY_SHARE, OBLIGATORY_COUNT = 0.7, 3
# Fazly, Cook and Stevenson (2009) call a variant canonical if its count is a standard deviation above the mean of
# all possible variants: six determiners, and singular or plural, modified or not, active or passive.
POSSIBLE_VARIANTS = len(DETERMINERS) * 8


def _has(bit: int) -> Column:
    return F.col("variant").bitwiseAND(bit) > 0


def _of_candidates(rows: DataFrame, candidates: DataFrame) -> DataFrame:
    verbs = F.filter(F.concat(F.array("head"), "words"), lambda word: class_of(word) == "V")
    verb = F.ifnull(lemma_of(F.get(verbs, 0)), F.lit(""))
    return rows.join(
        candidates.select(*EXPRESSION, "frequency", verb.alias("verb"), F.explode("keys").alias("key")), "key", "inner"
    )


def _printed(citation: Column, verb: Column, companion: Column | None = None) -> Column:
    filled = F.replace(
        F.replace(citation, F.lit(VERB_PLACE), verb),
        F.lit(COMPANION_PLACE),
        companion if companion is not None else F.lit(""),
    )
    return F.trim(F.regexp_replace(filled, " +", " "))


def variants(usages: DataFrame, candidates: DataFrame) -> DataFrame:
    syntax = F.col("variant").bitwiseAND(Variant.SYNTAX).alias("variant")
    usual = usages.groupBy(F.substring_index("key", SEPARATOR, 1).alias("pattern"), syntax).agg(
        F.sum("count").alias("count")
    )
    usual = usual.select(
        "pattern", "variant", (F.col("count") / F.sum("count").over(Window.partitionBy("pattern"))).alias("usual_share")
    )

    wordings = (
        _of_candidates(usages, candidates)
        .repartition(*EXPRESSION)
        .groupBy(*EXPRESSION, "frequency", "verb", syntax, F.coalesce("phrase", "citation").alias("wording"))
        .agg(F.sum("count").alias("count"))
    )
    commonest = F.min(F.struct(-F.col("count"), "wording"))["wording"]
    counts = wordings.groupBy(*EXPRESSION, "frequency", "verb", "variant").agg(
        F.sum("count").alias("count"), commonest.alias("wording")
    )
    share = F.col("count") / F.col("frequency")
    mean = 1 / POSSIBLE_VARIANTS
    deviation = F.sqrt(exact_sum(share**2, Window.partitionBy(*EXPRESSION)) * mean - mean**2)
    return counts.join(F.broadcast(usual), ["pattern", "variant"], "inner").withColumns(
        {
            "determiner": F.get(F.array(*map(F.lit, DETERMINERS)), F.col("variant").bitwiseAND(Variant.DETERMINER)),
            "plural": _has(Variant.PLURAL),
            "modified": _has(Variant.MODIFIED),
            "passive": _has(Variant.PASSIVE),
            "share": share,
            "canonical": share > mean + deviation,
            "form": _printed(F.col("wording"), F.col("verb")),
        }
    )


def _fixedness(variants: DataFrame) -> DataFrame:
    share = F.col("share")
    canonical = F.sort_array(F.collect_list(F.when(F.col("canonical"), F.struct(-share, "form"))))
    return variants.groupBy(*EXPRESSION).agg(
        exact_sum(share * F.log(share / F.col("usual_share"))).alias("syntactic_fixedness"),
        exact_sum(entropy_term(share)).alias("variant_entropy"),
        exact_sum(F.when(F.col("determiner") == "definite", share).otherwise(0.0)).alias("definite_share"),
        F.array_join(F.array_distinct(canonical["form"]), " | ").alias("canonical_forms"),
    )


def _repetition(sentences: DataFrame, candidates: DataFrame) -> DataFrame:
    """The first use of a sentence opening is no repetition."""
    keys = candidates.select(*EXPRESSION, "frequency", F.explode("keys").alias("key"))
    openings = sentences.select("opening", F.explode("occurrences.key").alias("key"))
    counts = openings.groupBy(F.xxhash64("key").alias("hash"), "opening").count().where(F.col("count") > 1)
    named = (
        counts.groupBy("hash")
        .agg(F.max("count").alias("count"))
        .join(keys.withColumn("hash", F.xxhash64("key")), "hash", "inner")
    )
    return named.groupBy(*EXPRESSION).agg((F.sum(F.col("count") - 1) / F.max("frequency")).alias("repetition"))


def _votes(usages: DataFrame, candidates: DataFrame) -> DataFrame:
    """Each expression's commonest citation, phrase and companion, and what its nouns and verbs have around them."""
    count = F.col("count")
    ballots = F.array(
        *(
            F.struct(F.lit(name).alias("aspect"), F.col(name).alias("value"))
            for name in ("citation", "phrase", "companion")
        )
    )
    tallies = (
        _of_candidates(usages, candidates)
        .repartition(*EXPRESSION)
        .select(*EXPRESSION, "frequency", "verb", "variant", "count", F.inline(ballots))
        .where(F.col("value").isNotNull())
        .groupBy(*EXPRESSION, "frequency", "verb", "aspect", "value")
        .agg(
            F.sum(count).alias("count"),
            F.sum(count * (~_has(Variant.UNCITABLE)).cast("int")).alias("citable"),
            F.sum(count * (_has(Variant.MODIFIED).cast("int") + _has(Variant.ATTRIBUTE).cast("int"))).alias(
                "modifiers"
            ),
            F.sum(count * _has(Variant.REFLEXIVE).cast("int")).alias("reflexive"),
        )
    )

    def winner(aspect: str, *order: Column) -> Column:
        return F.min(F.when(F.col("aspect") == aspect, F.struct(*order, "value", "count"))).alias(aspect)

    def per_occurrence(column: str) -> Column:
        return F.sum(F.when(F.col("aspect") == "citation", F.col(column))) / F.col("frequency")

    return tallies.groupBy(*EXPRESSION, "frequency", "verb").agg(
        winner("citation", -F.col("citable"), -count),
        winner("phrase", -count),
        winner("companion", -count),
        per_occurrence("modifiers").alias("modifiability"),
        per_occurrence("reflexive").alias("reflexive_share"),
    )


def _is_obligatory(count: Column) -> Column:
    return (count >= OBLIGATORY_COUNT) & (count >= OBLIGATORY_SHARE * F.col("frequency"))


def profiles(
    usages: DataFrame, sentences: DataFrame, candidates: DataFrame, variants: DataFrame, language: str
) -> DataFrame:
    # `Abscheu bringen` only occurs with `zum Ausdruck`, but `zum Ausdruck bringen` has many other objects.
    pattern, verb = F.substring_index("key", SEPARATOR, 1), F.regexp_extract("key", "\t([^\t]*)/V(\t|$)", 1)
    elsewhere = usages.where(F.col("companion").isNotNull()).groupBy(
        pattern.alias("pattern"), verb.alias("verb"), F.col("companion").alias("partner")
    )
    votes = _votes(usages, candidates).withColumn("partner", F.col("companion.value"))
    votes = votes.join(elsewhere.agg(F.sum("count").alias("partner_count")), ["pattern", "verb", "partner"], "left")
    is_borrowed = F.col("partner_count") >= 3 * F.col("frequency")

    grammar = load_language(language)
    citation = F.when(_is_obligatory(F.col("phrase.count")), F.col("phrase.value")).otherwise(F.col("citation.value"))
    companion = F.when(_is_obligatory(F.col("companion.count")), F.col("partner")).otherwise("")
    reflexive = F.when(
        _is_obligatory(F.col("reflexive_share") * F.col("frequency")), grammar.cited_reflexive
    ).otherwise("")
    if grammar.verb_last:
        expression = _printed(F.concat_ws(" ", reflexive, citation), F.col("verb"), companion)
    else:
        expression = _printed(citation, F.concat_ws(" ", "verb", reflexive), companion)
    return (
        votes.join(_fixedness(variants), EXPRESSION, "inner")
        .join(_repetition(sentences, candidates), EXPRESSION, "left")
        .withColumns(
            {
                "expression": expression,
                "repetition": F.ifnull("repetition", F.lit(0.0)),
                "borrowed_share": F.when(is_borrowed, F.col("companion.count") / F.col("frequency")).otherwise(0.0),
            }
        )
    )
