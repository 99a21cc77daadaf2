"""Lemmas and word classes for target tokens. Nobody tagged them, so classes come across the links."""

import html
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.text.languages import load_language
from idiom_spark.text.lemmas import has_dictionary, lemma_of
from idiom_spark.translations.grammar import Grammar, load_grammar
from idiom_spark.translations.tables import TARGET_WORDS

# A fixed number for each language, so that every task can hold them. Rarer tokens are their own lemmas.
MAX_FORMS = 30_000
# `account` mostly translates a verb, but unlike a true verb it is hardly ever inflected as one.
MIN_INFLECTED_SHARE = 0.25
_CLASSES = ("verb", "determiner", "preposition", "pronoun", "noun")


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
    """The most often linked tokens of each language, described."""
    count = F.col("count")
    by_class = (F.sum(F.when(F.col("word_class") == name, count).otherwise(0)).alias(name) for name in _CLASSES)
    forms = (
        lexicon.where(F.col("translation").isNotNull())
        .groupBy("language", "translation")
        .agg(F.sum(count).alias("count"), *by_class)
    )
    ranked = forms.withColumn(
        "place", F.row_number().over(Window.partitionBy("language").orderBy(count.desc(), "translation"))
    )
    kept = ranked.where(F.col("place") <= MAX_FORMS).withColumn("language_id", F.xxhash64("language"))
    return TARGET_WORDS.from_groups(kept, "language_id", _described, ["place"])


def _described(forms: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
    for language in pc.unique(forms["language"]).to_pylist():
        counts = forms.filter(pc.equal(forms["language"], language)).select(["translation", "count", *_CLASSES])
        words = describe(language, zip(*(column.to_pylist() for column in counts.columns), strict=True))
        listed = sorted(words)
        columns = ([list(column)] for column in zip(*(words[form] for form in listed), strict=True))
        described = dict(zip(("lemmas", "classes", "verbness", "rates"), columns, strict=True))
        yield TARGET_WORDS.batch(1, language=language, forms=[listed], **described)


def describe(language: str, counts: Iterable[tuple[Any, ...]]) -> Words:
    """`counts` has each token, its links, and its links to each of `_CLASSES`."""
    merged: dict[str, list[int]] = {}
    for token, *numbers in counts:
        form = plain(token)
        merged[form] = [a + b for a, b in zip(merged[form], numbers, strict=True)] if form in merged else numbers
    grammar, totals = load_grammar(language), {form: numbers[0] for form, numbers in merged.items()}
    found = _lemmas(totals, load_language(language).code, grammar)
    lemmas = found or {form: form for form in merged}
    # It takes some participles only halfway, as `révélées` to `révélé`.
    verbal = {form for form, (total, verbs, *_) in merged.items() if 3 * verbs > total}
    lemmas = {
        form: lemmas[lemma] if lemma in verbal and grammar.is_infinitive(lemmas[lemma]) else lemma
        for form, lemma in lemmas.items()
    }
    forms = Counter(lemmas.values())
    by_shape = {form: _verbness_by_shape(form, lemma, forms[lemma], grammar) for form, lemma in lemmas.items()}
    verbs = {form: max(numbers[1], math.ceil(by_shape[form] * numbers[0])) for form, numbers in merged.items()}
    uses, verb_uses, commonest = Counter[str](), Counter[str](), Counter[str]()
    for form, lemma in lemmas.items():
        uses[lemma] += totals[form]
        verb_uses[lemma] += verbs[form]
        commonest[lemma] = max(commonest[lemma], verbs[form])

    words, links = {}, uses.total()
    for form, lemma in lemmas.items():
        total, *by_class = merged[form]
        verbness, most = verbs[form] / total, max(by_class)
        if found and verbs[form] == commonest[lemma] and not by_shape[form]:
            verbness *= min(1, (verb_uses[lemma] - verbs[form] + 1) / uses[lemma] / MIN_INFLECTED_SHARE)
        linked_class = _CLASSES[by_class.index(most)] if 2 * most > total else ""
        # Even 1% lets the context make a verb of it.
        percent = max(round(100 * verbness), min(verb_uses[lemma], 1))
        words[form] = Word(lemma, linked_class, percent, 1 + 1_000_000 * uses[lemma] // links)
    return words


def _verbness_by_shape(form: str, lemma: str, forms: int, grammar: Grammar) -> float:
    if grammar.is_participle(form, lemma):
        return 1
    is_conjugated = grammar.is_infinitive(lemma) and (forms > 2 or not form.startswith(lemma))
    return 0.5 if is_conjugated or grammar.is_gerund(form, lemma) else 0


def _lemmas(counts: dict[str, int], code: str, grammar: Grammar) -> dict[str, str]:
    """simplemma's lemmas, checked against the corpus; none if it lacks the language."""
    if not has_dictionary(code):
        return {}
    lemmas = {form: form for form in counts}
    inflected = Counter[str]()
    for form in filter(str.isalpha, counts):
        lemma = lemma_of(form, code).lower().replace("_", "")
        # It has obsolete spellings, as `thinke` for `thinking`.
        if grammar.is_gerund(form, lemma) and lemma not in counts and lemma[:-1] in counts:
            lemma = lemma[:-1]
        lemmas[form] = lemma
        inflected[lemma] += counts[form] * (lemma != form)
    # It takes Dutch `spelen` for the plural of `spel`, though `speelt` and `gespeeld` lead to it.
    return {form: form if inflected[form] and grammar.is_infinitive(form) else lemma for form, lemma in lemmas.items()}
