"""Lemmas and word classes for target tokens. Nobody tagged them, so classes come across the links."""

import html
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import pyarrow as pa
import simplemma
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.dictionary.grammar import load_grammar
from idiom_spark.dictionary.tables import TARGET_WORDS
from idiom_spark.languages import load_language

# A fixed number for each language, so that every task can hold them. Rarer tokens are their own lemmas.
MAX_FORMS = 30_000
# `account` mostly translates a verb, but unlike a true verb it is hardly ever inflected as one.
MIN_INFLECTED_SHARE = 0.25
_CLASSES = ("verb", "determiner", "preposition", "pronoun")


class Word(NamedTuple):
    lemma: str
    linked_class: str = ""
    verbness: int = 0
    rate: int = 1


Words = dict[str, Word]


def plain(token: str) -> str:
    """Without capitals, the escapes of Moses, and a full stop that the tokeniser left on."""
    token = html.unescape(token).lower().replace("’", "'")
    return token[:-1] if token.endswith(".") and len(token) > 3 and token[:-1].isalpha() else token


def target_words(lexicon: DataFrame) -> DataFrame:
    by_class = [
        F.sum(F.when(F.col("word_class") == name, F.col("count")).otherwise(0)).alias(name) for name in _CLASSES
    ]
    linked = lexicon.where(F.col("translation").isNotNull()).repartition("language")
    forms = linked.groupBy("language", "translation").agg(F.sum("count").alias("count"), *by_class)
    place = F.row_number().over(Window.partitionBy("language").orderBy(F.desc("count"), "translation"))
    frequent = forms.withColumn("place", place).where(F.col("place") <= MAX_FORMS)
    gathered = frequent.groupBy("language").agg(F.collect_list(F.struct("translation", "count", *_CLASSES)))
    return gathered.mapInArrow(_described, TARGET_WORDS.schema)


def collect_words(target_words: DataFrame) -> dict[str, Words]:
    return {
        language: dict(zip(forms, map(Word, *columns), strict=True))
        for language, forms, *columns in target_words.collect()
    }


def _described(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        for language, counts in zip(batch[0].to_pylist(), batch[1], strict=True):
            words = describe(language, zip(*(column.to_pylist() for column in counts.values.flatten()), strict=True))
            forms = sorted(words)
            columns = ([list(column)] for column in zip(*(words[form] for form in forms), strict=True))
            described = dict(zip(("lemmas", "classes", "verbness", "rates"), columns, strict=True))
            yield TARGET_WORDS.batch(1, language=language, forms=[forms], **described)


def describe(language: str, counts: Iterable[tuple[str, int, int, int, int, int]]) -> Words:
    """`counts` has each token, its links, and its links to each of `_CLASSES`."""
    merged: dict[str, list[int]] = {}
    for token, *numbers in counts:
        form = plain(token)
        merged[form] = [a + b for a, b in zip(merged[form], numbers, strict=True)] if form in merged else numbers
    lemmatise, grammar = _lemmatiser(language), load_grammar(language)
    lemmas = {form: lemmatise(form) for form in merged}
    uses, verb_uses, commonest = Counter[str](), Counter[str](), Counter[str]()
    for form, lemma in lemmas.items():
        total, verbs, *_ = merged[form]
        if grammar.is_participle(form, lemma):
            verbs = merged[form][1] = total
        elif grammar.is_gerund(form, lemma):
            verbs = merged[form][1] = max(verbs, (total + 1) // 2)
        uses[lemma] += total
        verb_uses[lemma] += verbs
        commonest[lemma] = max(commonest[lemma], verbs)

    words, links = {}, uses.total()
    for form, lemma in lemmas.items():
        total, *by_class = merged[form]
        verbs, most = by_class[0], max(by_class)
        verbness = verbs / total
        is_inflected = grammar.is_participle(form, lemma) or grammar.is_gerund(form, lemma)
        if lemmatise is not str and verbs == commonest[lemma] and not is_inflected:
            verbness *= min(1, (verb_uses[lemma] - verbs + 1) / uses[lemma] / MIN_INFLECTED_SHARE)
        linked_class = _CLASSES[by_class.index(most)] if 2 * most > total else ""
        # Even 1% lets the context make a verb of it.
        percent = max(round(100 * verbness), min(verb_uses[lemma], 1))
        words[form] = Word(lemma, linked_class, percent, 1 + 1_000_000 * uses[lemma] // links)
    return words


def _lemmatiser(language: str) -> Callable[[str], str]:
    code = load_language(language).code
    try:
        simplemma.is_known("a", lang=code)
    except ValueError:
        return str
    return lambda form: simplemma.lemmatize(form, lang=code).lower() if form.isalpha() else form
