"""Whether an expression's noun names an action, as the noun of a support-verb construction does."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from idiom_spark.packed import class_of, lemma_of

MIN_STEM = 4
MAX_VERB_ENDING, MAX_NOUN_ENDING = 2, 4
MIN_VERB_USES = 3


def _stems(word: Column, longest_ending: int) -> Column:
    """Derivation often adds or removes an umlaut or an accent: `Ausdruck`, `ausdrücken`."""
    plain = F.translate(F.lower(lemma_of(word)), "äöüáéíóúàèê", "aouaeiouaee")
    stems = [plain.substr(F.lit(1), F.length(plain) - ending) for ending in range(longest_ending + 1)]
    return F.explode(F.array(*stems)).alias("stem")


def with_deverbal_noun(expressions: DataFrame, vocabulary: DataFrame) -> DataFrame:
    words = vocabulary.select(F.col("repaired").alias("word"), "count")
    verbs = words.where((class_of(F.col("word")) == "V") & (F.col("count") >= MIN_VERB_USES))
    verb_stems = verbs.select(_stems(F.col("word"), MAX_VERB_ENDING)).where(F.length("stem") >= MIN_STEM)
    nouns = words.where(class_of(F.col("word")) == "N").select(
        F.col("word").alias("noun"), _stems(F.col("word"), MAX_NOUN_ENDING)
    )
    deverbal = nouns.join(verb_stems, "stem", "left_semi").groupBy("noun").agg(F.lit(1.0).alias("deverbal_noun"))
    noun = F.get(F.filter("words", lambda word: class_of(word) == "N"), 0)
    joined = expressions.withColumn("noun", noun).join(deverbal, "noun", "left")
    return joined.withColumn("deverbal_noun", F.coalesce("deverbal_noun", F.when(F.col("noun").isNotNull(), 0.0)))
