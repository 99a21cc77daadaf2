"""Whether an expression's noun names an action, as the noun of a support-verb construction does."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from idiom_spark.candidates.types import first_of_class
from idiom_spark.schemas.packed import class_of, lemma_of
from idiom_spark.text.languages import load_language

MIN_STEM = 4
MAX_VERB_ENDING, MAX_NOUN_ENDING = 2, 4
MIN_VERB_USES = 3
# Derivation often adds or removes an umlaut or an accent: `Ausdruck`, `ausdrücken`.
_ACCENTED, _PLAIN = "äöüáéíóúàèê", "aouaeiouaee"


def deverbal_nouns(expressions: DataFrame, vocabulary: DataFrame) -> DataFrame:
    """For each expression that has a noun: 1 if the first shares its stem with a verb of the corpus, and else 0."""
    verbs = vocabulary.select(F.col("repaired").alias("word"), "count")
    verbs = verbs.where((class_of(F.col("word")) == "V") & (F.col("count") >= MIN_VERB_USES))
    verb_stems = _with_stems(verbs, MAX_VERB_ENDING).select("stem", F.lit(1.0).alias("is_verb")).distinct()
    nouns = expressions.select("id", first_of_class("words", "N").alias("word")).dropna()
    stems = _with_stems(nouns, MAX_NOUN_ENDING).join(verb_stems, "stem", "left")
    return stems.groupBy("id").agg(F.coalesce(F.max("is_verb"), F.lit(0.0)).alias("deverbal_noun"))


def abstract_ending(word: Column, language: str) -> Column:
    """1 if the word ends as the language's abstract nouns do, and else 0."""
    return word.rlike(load_language(language).abstract_ending).cast("double")


def _with_stems(words: DataFrame, longest_ending: int) -> DataFrame:
    """A row for each ending that the word might have. The stem is null where too little would be left."""
    plain = words.withColumn("plain", F.translate(F.lower(lemma_of(F.col("word"))), _ACCENTED, _PLAIN))
    cut = plain.withColumn("size", F.explode(F.sequence(F.length("plain") - longest_ending, F.length("plain"))))
    return cut.withColumn("stem", F.when(F.col("size") >= MIN_STEM, F.left("plain", "size")))
