"""Lemmas that are errors, such as `Herzen` beside `Herz`, and what they should be."""

import re
from collections.abc import Iterable, Iterator

import pyarrow as pa
import simplemma
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.languages import Language, load_language
from idiom_spark.packed import SEPARATOR, class_of, is_inner, words_of
from idiom_spark.tables import BOOLEAN, LONG, STRING, Table

MIN_REPAIR_SHARE = 2 / 3

_READINGS = Table(
    "readings",
    1,
    word=(STRING, "the parser's word"),
    form=(STRING, "a form that got it, with the word's class"),
    count=(LONG, "how often"),
    reading=(STRING, "the word, or the dictionary's where the parser's is none"),
    is_known=(BOOLEAN, "whether the reading is a real word, by the dictionary or by being the form"),
)


def vocabulary(usages: DataFrame, language: str) -> DataFrame:
    """Each word of any expression, repaired.

    A form belongs to the lemma that it most often got, and real words outvote made-up ones. A lemma is an error if
    most of its tokens have forms that belong to one other lemma.
    """
    slots = usages.select("inner", "count", "forms", F.posexplode(words_of(F.col("key"))).alias("slot", "word"))
    form = F.concat(F.split_part("forms", F.lit(SEPARATOR), F.col("slot") + 1), F.lit("/"), class_of(F.col("word")))
    counts = (
        slots.where(~is_inner(F.col("slot"))).groupBy("word", form.alias("form")).agg(F.sum("count").alias("count"))
    )
    readings = counts.mapInArrow(lambda batches: _look_up(batches, load_language(language)), _READINGS.schema)

    same_form = Window.partitionBy(F.replace(F.lower("form"), F.lit("ß"), F.lit("ss")))
    winner = F.first("reading").over(same_form.orderBy(F.desc("is_known"), F.desc("count"), "reading"))
    votes = readings.withColumn("winner", winner).groupBy("word", "winner").agg(F.sum("count").alias("count"))
    words = votes.groupBy("word").agg(F.sum("count").alias("count"), F.max(F.struct("count", "winner")).alias("most"))
    is_error = F.col("most.count") > MIN_REPAIR_SHARE * F.col("count")
    repaired = words.withColumn("repaired", F.when(is_error, F.col("most.winner")).otherwise(F.col("word")))
    return repaired.select("word", "repaired", F.sum("count").over(Window.partitionBy("repaired")).alias("count"))


def _look_up(batches: Iterable[pa.RecordBatch], language: Language) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        columns = batch.to_pydict()
        found = [_reading(word, form, language) for word, form in zip(columns["word"], columns["form"], strict=True)]
        yield _READINGS.batch(
            len(batch), **columns, reading=[word for word, _ in found], is_known=[known for _, known in found]
        )


def _reading(word: str, form: str, language: Language) -> tuple[str, bool]:
    lemma, form, word_class = word[:-2], form[:-2], word[-2:]
    if not language.lemma_check or word_class not in ("/N", "/V", "/A") or not form:
        return word, False
    if word_class != "/A" and _is_lemma(lemma, word_class, language):
        return word, True
    if not simplemma.is_known(form, lang=language.code):
        return word, lemma == form
    proposed = simplemma.lemmatize(form, lang=language.code)
    if word_class == "/A":
        # The dictionary takes a participle back to its verb.
        stem = re.sub(language.lemma_check["adjective_ending"], "", form)
        is_verb = proposed != stem and proposed.endswith(language.lemma_check["infinitive_ending"])
        return (stem if is_verb else proposed.lower()) + word_class, True
    if proposed[:1].isupper() == lemma[:1].isupper() and _is_lemma(proposed, word_class, language):
        return proposed + word_class, True
    return word, lemma == form


def _is_lemma(text: str, word_class: str, language: Language) -> bool:
    if not simplemma.is_known(text, lang=language.code):
        return False
    base = simplemma.lemmatize(text, lang=language.code)
    if word_class == "/N":
        # The dictionary ignores a capital, so it knows `Palm` if it knows the verb form `palm`.
        # It takes an infinitive that is used as a noun for a plural: `zum Tragen kommen`.
        return base == text or (base[:1].isupper() and _is_lemma(text.lower(), "/V", language))
    # `gelangen` is a form of `gelingen`, but only a verb of its own has a present participle.
    has_participle = simplemma.is_known(text + language.lemma_check["present_participle_ending"], lang=language.code)
    return text.endswith(language.lemma_check["infinitive_ending"]) and (base == text or has_participle)
