"""Lemmas and word classes for target tokens. Nobody tagged them, so classes come across the links."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.text.languages.schemes import WORD_CLASSES
from idiom_spark.text.lemmas import has_dictionary, is_infinitive, is_known, lemma_of
from idiom_spark.translations.grammar import Grammar, load_grammar

# A fixed number for each language, so that every task can hold them. Rarer tokens are their own lemmas.
MAX_FORMS = 40_000
# A source word explains a token that has this share of its links, or that owes it this share of its own.
MIN_SHARE_OF_SOURCE, MIN_SHARE_OF_TOKEN = 0.04, 0.1
# `account` mostly translates a verb, but unlike a true verb it is hardly ever inflected as one.
MIN_INFLECTED_SHARE = 0.25
MIN_VERB_SHARE = 0.2
MAX_ABBREVIATION = 3
CONTENT_CLASSES = ("noun", "name", "verb", "adjective", "adverb")
CLASSES = (*WORD_CLASSES, "negator")


@dataclass
class Links:
    """What a token is linked to in the whole corpus."""

    classes: Counter[str] = field(default_factory=Counter)
    sources: set[str] = field(default_factory=set)  # the words that it usually translates, as `Herz/N`

    @property
    def word_class(self) -> str:
        name, count = max(sorted(self.classes.items()), key=lambda item: item[1])
        return name if 2 * count > self.classes.total() else ""


def plain(token: str) -> str:
    """Without capitals, and without a full stop that the tokeniser left on."""
    token = token.lower().replace("’", "'")
    return token[:-1] if token.endswith(".") and len(token) > 3 and token[:-1].isalpha() else token


def linked_forms(lexicon: DataFrame, source_language: str) -> DataFrame:
    """The most often linked tokens of each language, with what they are linked to."""
    count, word_class = F.col("count"), F.col("word_class")
    kind = F.when(F.col("lemma").isin(sorted(load_grammar(source_language).negators)), "negator").otherwise(word_class)
    letter = F.coalesce(*(F.when(word_class == name, code.decode()) for name, code in WORD_CLASSES.items()))
    is_usual = (count >= MIN_SHARE_OF_SOURCE * F.col("word_links")) | (
        count >= MIN_SHARE_OF_TOKEN * F.col("translation_links")
    )
    source = F.when(is_usual & (count > 1) & word_class.isin(*CONTENT_CLASSES), F.concat_ws("/", "lemma", letter))
    forms = (
        lexicon.where(F.col("translation").isNotNull())
        .groupBy("language", "translation")
        .agg(
            F.sum(count).alias("count"),
            F.collect_list(source).alias("sources"),
            *(F.sum(F.when(kind == name, count).otherwise(0)).alias(name) for name in CLASSES),
        )
    )
    ranked = forms.withColumn(
        "place", F.row_number().over(Window.partitionBy("language").orderBy(count.desc(), "translation"))
    )
    return ranked.where(F.col("place") <= MAX_FORMS)


def links_of(forms: pa.RecordBatch) -> dict[str, Links]:
    """From the `linked_forms` of one language."""
    links: dict[str, Links] = defaultdict(Links)
    columns = (forms[name].to_pylist() for name in ("translation", "sources", *CLASSES))
    for form, sources, *counts in zip(*columns, strict=True):
        own = links[plain(form)]
        own.sources.update(sources)
        for name, count in compress(zip(CLASSES, counts, strict=True), counts):
            own.classes[name] += count
    return dict(links)


def describe(language: str, links: Mapping[str, Links]) -> Iterator[dict[str, Any]]:
    """The rows of TARGET_WORDS for the tokens of one language."""
    grammar, totals = load_grammar(language), {form: own.classes.total() for form, own in links.items()}
    written = {form: lemma_of(form, language).replace("_", "") if form.isalpha() else form for form in links}
    lemmas = {form: lemma.lower() for form, lemma in written.items()}
    verbs = _verbs(lemmas, links, grammar)
    verbness = _verbness(verbs, links, grammar)
    uses, everything = Counter[str](), sum(totals.values())
    for form, lemma in lemmas.items():
        uses[lemma] += totals[form]
    for form, own in links.items():
        yield {
            "form": form,
            "lemma": lemmas[form],
            "verb": verbs.get(form, ""),
            "verbness": verbness.get(form, 0.0),
            "word_class": own.word_class,
            "rate": uses[lemmas[form]] / everything,
            "sources": sorted(own.sources),
            "spelling": _spelling(form, written[form], own, grammar),
        }


def _spelling(form: str, lemma: str, links: Links, grammar: Grammar) -> str:
    """The capitals that a lowercased text has lost, as far as they do not depend on the sentence."""
    if form in grammar.roles and not grammar.capitalised.fullmatch(form):
        return form
    is_name = links.word_class == "name" and (not is_known(form, grammar.language.code) or f"{form}/E" in links.sources)
    is_short_name = len(form) <= MAX_ABBREVIATION and (is_name or f"{form}/E" in links.sources)
    if (is_short_name or f"{form.upper()}/N" in links.sources) and not is_known(form, grammar.language.code):
        return form.upper()
    return form.title() if is_name or lemma.istitle() or grammar.capitalised.fullmatch(form) else form


def _verbs(lemmas: Mapping[str, str], links: Mapping[str, Links], grammar: Grammar) -> dict[str, str]:
    """The infinitive of each form that can be a verb. simplemma has only one lemma for a form, and some are wrong."""
    code = grammar.language.code
    if not grammar.copula:
        return {form: lemma for form, lemma in lemmas.items() if links[form].classes["verb"]}

    def is_base(word: str) -> bool:
        """German participles end like infinitives, and so do Finnish nouns in some cases."""
        if grammar.language.lemma_check:
            return grammar.is_infinitive(word) and is_infinitive(word, code)
        return grammar.is_infinitive(word) and not (grammar.has_cases and lemmas.get(word, word) != word)

    strength = Counter[str]()
    for form, lemma in lemmas.items():
        strength[form if is_base(form) and not is_base(lemma) else lemma] += links[form].classes["verb"]

    def options(form: str) -> Iterable[str]:
        stems = [form, lemmas[form], grammar.enclitic.sub("", form)]
        stems += [re.sub(old, new, form) for old, new in grammar.verb_endings if re.search(old, form)]
        return stems + [lemmas.get(stem, stem) for stem in stems]

    verbs = {}
    for form, lemma in lemmas.items():
        if form in grammar.irregular:
            verbs[form] = grammar.irregular[form]
        elif is_base(form) and strength[form] and (lemma == form or not (is_base(lemma) or grammar.has_cases)):
            verbs[form] = form
        elif grammar.infinitive:
            known = [each for each in options(form) if is_base(each) and (each == lemma or strength[each])]
            verbs[form] = max(known, key=lambda each: (each != form, strength[each], each), default="")
        elif lemma in links and lemma != form:
            verbs[form] = lemma
        else:  # it has obsolete spellings, as `fixe` for `fixed`
            stems = [each for each in options(form) if each != form and each in links and each not in grammar.roles]
            verbs[form] = max(stems, key=lambda each: (strength[each], each), default=lemma)
    inflected = {verb for form, verb in verbs.items() if _is_inflected(form, verb, grammar)}
    return {
        form: verb
        for form, verb in verbs.items()
        if verb in inflected
        or form in grammar.irregular
        or (links[form].word_class == "verb" and grammar.is_infinitive(verb))
        or (not grammar.infinitive and has_dictionary(code) and is_known(verb.removesuffix("e") + "ing", code))
    }


def _is_inflected(form: str, verb: str, grammar: Grammar) -> bool:
    by_ending = grammar.infinitive or grammar.participle.search(form) or grammar.gerund.search(form)
    return bool(verb and form != verb and (by_ending or form in grammar.irregular))


def _verbness(verbs: Mapping[str, str], links: Mapping[str, Links], grammar: Grammar) -> dict[str, float]:
    """How likely each form is a verb, whatever its context."""
    uses, inflected, total = Counter[str](), Counter[str](), Counter[str]()
    for form, verb in verbs.items():
        total[verb] += links[form].classes.total()
        uses[verb] += links[form].classes["verb"]
        inflected[verb] += links[form].classes["verb"] * _is_inflected(form, verb, grammar)
    found = {}
    for form, verb in verbs.items():
        classes = links[form].classes
        share = (classes["verb"] + 0.2) / (classes.total() + 0.5)
        if verb in grammar.light_verbs:
            share = max(share, 0.5 * (classes["noun"] < 0.6 * classes.total()))
        elif grammar.infinitive:  # where the ending tells, a verb that translates nouns is still a verb
            is_conjugated = lemma_of(form, grammar.language.code).replace("_", "") == verb and (
                form != verb or inflected[verb] > 2
            )
            share = max(share, 0.5 * (is_conjugated and uses[verb] >= MIN_VERB_SHARE * total[verb]))
        elif _is_inflected(form, verb, grammar):
            share = max(share, 0.8 if grammar.participle.search(form) else 0.0)
        elif grammar.copula and form not in grammar.irregular:
            share *= min(1, (inflected[verb] + 1) / (uses[verb] + 1) / MIN_INFLECTED_SHARE)
        found[form] = share
    return found
