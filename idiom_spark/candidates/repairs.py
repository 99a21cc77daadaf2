"""Lemmas that are errors, such as `Herzen` beside `Herz`, and what they should be."""

import re
from collections.abc import Iterator

import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.execution.batches import Batches
from idiom_spark.schemas import BOOLEAN, LONG, STRING, packed
from idiom_spark.schemas.packed import SEPARATOR, class_of, words_of
from idiom_spark.schemas.table import Table
from idiom_spark.text.casing import folded_column
from idiom_spark.text.languages import Language, load_language
from idiom_spark.text.lemmas import is_infinitive, is_known, lemma_of

MIN_REPAIR_SHARE = 2 / 3
MAX_REPAIRS = 200_000

_READINGS = Table(
    "readings",
    1,
    word=(STRING, "as the parser lemmatised it"),
    form=(STRING, "one of its inflected forms"),
    count=(LONG, "its uses in this form"),
    reading=(STRING, "the word, or the dictionary's where the parser's is none"),
    is_known=(BOOLEAN, "the reading is a real word"),
)


def vocabulary(wordings: DataFrame, language: str) -> DataFrame:
    """Each word of any expression, repaired.

    A form belongs to the lemma that it most often got, and real words outvote made-up ones. A lemma is an error if
    most of its tokens have forms that belong to one other lemma. Of `œuvre` and `oeuvre`, the commoner wins.
    """

    def look_up(batches: Batches) -> Iterator[pa.RecordBatch]:
        for rows in batches:
            pairs = zip(rows[0].to_pylist(), rows[1].to_pylist(), strict=True)
            found = [_reading(word, form, load_language(language)) for word, form in pairs]
            yield _READINGS.taken(rows, reading=[word for word, _ in found], is_known=[flag for _, flag in found])

    known, forms = load_language(language), _forms(wordings)
    readings = _READINGS.from_batches(forms, look_up)
    readings = _attested(readings, forms, known) if known.lemma_check or known.mends_lemmas else readings
    same_form = Window.partitionBy(F.xxhash64(folded_column(F.col("form"), known), class_of(F.col("word")))).orderBy(
        F.desc("is_known"), F.desc("count"), "reading"
    )
    votes = readings.withColumn("winner", F.first("reading").over(same_form))
    by_winner = votes.groupBy("word", "winner").agg(F.sum("count").alias("votes"))
    tallied = by_winner.withColumn("uses", F.sum("votes").over(Window.partitionBy("word")))
    has_won = F.col("votes") > MIN_REPAIR_SHARE * F.col("uses")
    words = tallied.groupBy("word", "uses").agg(
        F.coalesce(F.max(F.when(has_won, F.col("winner"))), "word").alias("repaired")
    )
    if known.same_letters:
        same_word = Window.partitionBy(folded_column(F.col("repaired"), known)).orderBy(F.desc("uses"), "repaired")
        words = words.withColumn("repaired", F.first("repaired").over(same_word))
    return words.withColumn("count", F.sum("uses").over(Window.partitionBy("repaired")))


def _attested(readings: DataFrame, forms: DataFrame, language: Language) -> DataFrame:
    """The parser's word in place of each reading that is neither a form in the corpus nor a lemma of the parser."""
    spellings = F.array(folded_column(F.col("form"), language), folded_column(packed.lemma_of(F.col("word")), language))
    seen = forms.select(F.explode(spellings).alias("seen")).distinct()
    is_seen = F.col("seen").isNotNull()
    return readings.join(
        seen, folded_column(packed.lemma_of(F.col("reading")), language) == seen["seen"], "left"
    ).withColumns(
        {"reading": F.when(is_seen, F.col("reading")).otherwise(F.col("word")), "is_known": F.col("is_known") & is_seen}
    )


def _forms(wordings: DataFrame) -> DataFrame:
    """How often each word has each form, where it is a token of its own."""
    words = wordings.select("*", words_of(F.col("key")).alias("words")).select(
        "words", "inner", "count", F.posexplode(F.split("forms", SEPARATOR)).alias("slot", "form")
    )
    whole = words.where(F.getbit("inner", "slot") == 0)
    counts = whole.groupBy(F.get("words", "slot").alias("word"), "form").agg(F.sum("count").alias("count"))
    return counts.where(F.col("count") > 0)


def repairs(vocabulary: DataFrame) -> DataFrame:
    """The right word for each wrong one. Every task holds them, so on a huge corpus the rarest words go without."""
    wrong = vocabulary.where(F.col("word") != F.col("repaired"))
    return wrong.orderBy(F.desc("count"), "word").limit(MAX_REPAIRS)


def with_repaired(rows: DataFrame, repairs: DataFrame, column: str) -> DataFrame:
    """The rows with the word in `column` repaired."""
    known = F.broadcast(repairs.withColumnRenamed("word", column))
    return rows.join(known, column, "left").withColumn(column, F.coalesce("repaired", column)).drop("repaired")


def _reading(word: str, form: str, language: Language) -> tuple[str, bool]:
    """The word, or the dictionary's where the parser's is none, and whether that is a real word."""
    lemma, word_class = word[:-2], word[-2:]
    if language.mends_lemmas and word_class == "/V" and form:
        infinitive = _infinitive(lemma, form, language)
        return (infinitive or lemma) + word_class, bool(infinitive)
    if language.mends_lemmas and word_class in ("/N", "/A"):
        if is_known(lemma, language.code):
            return word, True
        return (lemma_of(form, language.code) + word_class, True) if is_known(form, language.code) else (word, False)
    if not language.lemma_check or word_class not in ("/N", "/V", "/A") or not form:
        return word, False
    if word_class != "/A" and _is_lemma(lemma, word_class, language):
        return word, True
    if not is_known(form, language.code):
        return word, lemma == form
    proposed = lemma_of(form, language.code)
    if word_class == "/A":
        # The dictionary takes a participle back to its verb.
        stem = re.sub(language.lemma_check["adjective_ending"], "", form)
        is_verb = proposed != stem and proposed.endswith(language.lemma_check["infinitive_ending"])
        return (stem if is_verb else proposed.lower()) + word_class, True
    if proposed[:1].isupper() == lemma[:1].isupper() and _is_lemma(proposed, word_class, language):
        return proposed + word_class, True
    return word, lemma == form


def _infinitive(lemma: str, form: str, language: Language) -> str | None:
    """A verb that looks like a noun is its own lemma to parser and dictionary alike: `porte`, for `porter`."""
    guesses = [re.sub(ending, new, lemma) for ending, new in language.infinitives.items() if re.search(ending, lemma)]
    is_plausible = re.fullmatch(language.cited_verb, lemma) and is_known(lemma, language.code)
    for verb in (*guesses, lemma) if is_plausible else (lemma, lemma_of(form, language.code), *guesses):
        # `voeren` is the lemma of `voer`, though by itself it is taken for a form of `varen`.
        bases = lemma_of(verb, language.code), lemma_of(form, language.code) if verb != form else ""
        is_lemma = is_known(verb, language.code) and verb in bases
        if is_lemma and re.fullmatch(language.cited_verb or ".+", verb):
            return verb
    return None


def _is_lemma(text: str, word_class: str, language: Language) -> bool:
    if not is_known(text, language.code):
        return False
    base = lemma_of(text, language.code)
    if word_class == "/N":
        # The dictionary ignores a capital, so it knows `Palm` if it knows the verb form `palm`.
        # It takes an infinitive that is used as a noun for a plural: `zum Tragen kommen`.
        return base == text or (base[:1].isupper() and _is_lemma(text.lower(), "/V", language))
    # `herumzureden` looks like a verb of its own, since it has a participle.
    is_marked = base != text and base == text.replace(language.infinitive_marker, "", 1)
    is_verb = text.endswith(language.lemma_check["infinitive_ending"]) and base == text
    return is_verb or (is_infinitive(text, language.code) and not is_marked)
