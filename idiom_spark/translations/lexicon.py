"""The words of a target language, as the search for translations looks them up."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.execution.arrays import Array, hashes
from idiom_spark.execution.broadcasts import Lookup
from idiom_spark.translations.grammar import Role, load_grammar
from idiom_spark.translations.words import plain

_WORD = re.compile(r"(\w+)")
Row = Mapping[str, Any]
VERB = 0.4  # the verbness from which a word counts as a verb
NGRAM_BASE = np.uint64(0x9E3779B97F4A7C15)  # a row's id has its words' ids as digits
FEW_NGRAMS = 20_000
NOUN_ID, REFLEXIVE_ID = np.uint64(1), np.uint64(2)  # after a word's id: any noun that follows it, and its reflexive
COUNT_RECORD = np.dtype([("id", "<i8"), ("value", "<f4")])


def extended(ngrams: Array, more: Array | np.uint64, size: Array | int = 1) -> Array:
    """The ids of n-grams that are followed by others of this size."""
    return ngrams * NGRAM_BASE ** np.asarray(size, np.uint64) + more


class Word(NamedTuple):
    """The fields are those of TARGET_WORDS, and what follows from them."""

    text: str  # as written
    form: str
    lemma: str
    spelling: str
    cited: str  # `one's` for `my`
    key: str  # what all inflections share
    role: Role
    verb: str
    verbness: float
    word_class: str
    rate: float
    sources: Sequence[str]
    is_content: bool
    is_preposition: bool
    is_participle: bool
    is_gerund: bool
    is_negator: bool


class Lexicon(dict[str, Word]):
    """Each token's word, in whatever case it is written. A verb that has a separated particle is `auf gibt`."""

    def __init__(self, language: str, rows: Iterable[Row]) -> None:
        """The rows are those of TARGET_WORDS."""
        self.grammar = load_grammar(language)
        self._rows = {row["form"]: row for row in rows}
        self.verbs = {row["verb"] for row in self._rows.values() if row["verbness"] >= VERB}
        records = np.frombuffer(b"".join(row.get("counts") or b"" for row in self._rows.values()), COUNT_RECORD)
        self.is_small = len(records) < FEW_NGRAMS  # then a phrase that the text lacks may still be common
        self._counts = Lookup(pa.table({name: records[name] for name in ("id", "value")}))

    def counts(self, ids: Array) -> Array:
        """What `collocations` found for these ids, or 0."""
        return self._counts.column("value", np.float32(0))[self._counts.rows(ids.view(np.int64))]

    def has(self, form: str) -> bool:
        """Whether the corpus has it."""
        return form in self._rows

    def likeliest(self, options: Sequence[str], following: Word) -> str:
        """The one that the text has most often before this word, if it has any."""
        ids = hashes(pa.array([*options, following.cited])).view(np.uint64)
        counts = self.counts(extended(ids[:-1], ids[-1]))
        return options[int(counts.argmax())] if counts.any() else ""

    def __missing__(self, token: str) -> Word:
        particle, _, verb = token.rpartition(" ")
        self[token] = self._with_particle(self[verb], self[particle].form) if particle else self._word(token)
        return self[token]

    def _word(self, token: str) -> Word:
        form, grammar = plain(self.grammar.language.lower(token)), self.grammar
        row = self._rows.get(form, {})
        lemma, verb, word_class = row.get("lemma", form), row.get("verb", ""), row.get("word_class", "")
        role, verbness = grammar.role(form, word_class), row.get("verbness", 0.0)
        if role is Role.CONTENT and verbness >= VERB and grammar.roles.get(verb) is Role.OTHER:  # a modal's rarer form
            role = Role.OTHER
        if role is Role.COPULA:  # Spanish has two
            verb, verbness = verb if verb in grammar.language.copulas else grammar.copula, 1.0
        elif role is Role.AUXILIARY:
            verb, verbness = verb if verb in grammar.roles else lemma, 1.0
        elif role is not Role.CONTENT:
            lemma, verb, verbness = grammar.bare.get(form, form), "", 0.0
        elif verb and grammar.language.capital_nouns and token.istitle():
            lemma, verb, verbness, word_class = form if lemma == verb else lemma, "", 0.0, "noun"
        is_inflected = bool(verb) and form != verb
        return Word(
            text=token.replace("’", "'")[: len(form)],
            form=form,
            lemma=lemma,
            spelling=row.get("spelling", form),
            cited="." if role is Role.PUNCTUATION else grammar.folds.get(form, form),
            key=verb if verbness >= VERB or verb == lemma else lemma,
            role=role,
            verb=verb,
            verbness=verbness,
            word_class=word_class,
            rate=row.get("rate", 1e-6),
            sources=row.get("sources", ()),
            is_content=role is Role.CONTENT,
            is_preposition=role is not Role.CONTENT and Role.PREPOSITION in (role, grammar.roles.get(lemma)),
            is_participle=is_inflected and bool(grammar.participle.search(form)),
            is_gerund=is_inflected and bool(grammar.gerund.search(form)),
            is_negator=form in grammar.negators if grammar.negators else word_class == "negator",
        )

    def _with_particle(self, word: Word, particle: str) -> Word:
        joined, verbness = particle + word.verb, max(word.verbness, 2 * VERB)
        return word._replace(
            verb=joined, key=joined, role=Role.CONTENT, is_content=True, verbness=verbness, sources=self[joined].sources
        )

    def with_capitals(self, text: str, phrase: str) -> str:
        """A sentence that was lowercased for the aligner, with the capitals that are certain. `phrase` has its own."""
        if not text.islower():
            return text
        pieces = _WORD.split(text)
        pieces[1::2] = [self[word].spelling for word in pieces[1::2]]
        pieces[1] = pieces[1][0].upper() + pieces[1][1:]
        spelled, start = "".join(pieces), text.find(phrase.lower())
        if start >= 0 and not phrase.islower():
            spelled = spelled[:start] + phrase + spelled[start + len(phrase) :]
        return spelled if spelled.lower() == text else text


@lru_cache(8)
def lexicon_of(target_words: Lookup, language: str) -> Lexicon:
    """A worker keeps it from task to task."""
    return Lexicon(language, target_words.table.filter(pc.field("language") == language).to_pylist())
