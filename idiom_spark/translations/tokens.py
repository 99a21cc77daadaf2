"""The targets of many pairs as one row of words, with what their neighbours say about each."""

from collections.abc import Callable, Collection, Hashable
from functools import cached_property
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.execution.arrays import (
    Array,
    Coded,
    Groups,
    best,
    expand,
    first_by,
    hashes,
    marked,
    offsets_by,
    pack,
    rows_of,
    unpack,
    unpack_records,
)
from idiom_spark.schemas.packed import LINK_RECORD
from idiom_spark.translations.grammar import Role
from idiom_spark.translations.lexicon import VERB, Lexicon, Word
from idiom_spark.translations.marks import CONTRACTED, ELIDED, pair_texts, token_marks

CUE_FACTOR = 4  # how much likelier a word is a verb after `to`, a modal or a subject
LIKELY_VERB, SURE_VERB = 0.6, 0.8
PARTICLE_REACH, CLAUSE_REACH = 3, 20
NOUN_OPENERS = Role.ARTICLE | Role.DETERMINER
HELPERS = Role.COPULA | Role.AUXILIARY
_FORM = attrgetter("form")
_SENTENCE_OPENERS = '".!?:„“«¿¡'


def next_of(flags: Array) -> Array:
    """For each place the first flagged one from there on, or the last of all."""
    places = np.append(np.flatnonzero(flags), len(flags) - 1)
    return np.repeat(places, np.diff(places, prepend=-1))


def last_of(flags: Array) -> Array:
    """For each place the last flagged one up to there, or -1."""
    places = np.flatnonzero(flags)
    return np.repeat(np.append(-1, places), np.diff(places, prepend=0, append=len(flags)))


def highest(groups: Groups, values: Array) -> Array:
    """The first item that has each group's highest value, or -1. Unlike `best`, it sorts nothing."""
    most = np.full(groups.size, -np.inf)
    np.maximum.at(most, groups.of, values.astype(float))
    winners = np.flatnonzero(values == most[groups.of])
    return first_by(groups.of[winners], winners, groups.size)


def numbered(ids: Array) -> Groups:
    """In the order of their first items."""
    of, different = pd.factorize(ids)
    return Groups(of, len(different))


def preceded(values: Array) -> Array:
    """Each token's left neighbour's value."""
    return np.roll(values, 1)


def followed(values: Array) -> Array:
    return np.roll(values, -1)


class Tokens:
    """Each target ends in a full stop of our own, so that both neighbours of a word exist, and -1 is no word."""

    def __init__(self, pairs: pa.RecordBatch, lexicon: Lexicon) -> None:
        self.pairs, self.lexicon, self.grammar = pairs, lexicon, lexicon.grammar
        strings, self._first = unpack(pc.binary_join_element_wise(pairs["target"], ".", " "), " ")
        self._written, self._number = _mended(strings, rows_of(self._first), pairs["written"])
        self.offsets = np.append(self._number[self._first[:-1]], self._number[-1] + 1)
        self.sentence, text = rows_of(self.offsets), self._written
        is_lowercased = pc.utf8_is_lower(pairs["target"]).to_numpy(zero_copy_only=False)
        self.has_own_case = ~is_lowercased[self.sentence] & ~preceded(text.isin(_SENTENCE_OPENERS))
        others = np.flatnonzero(~self.has_own_case)
        self._read(text.replaced(others, text[others].map(lambda token: lexicon[token].spelling)))
        self.clause = np.cumsum(self.are(Role.PUNCTUATION))
        self.particle = np.full(len(self.sentence), -1)  # of a verb that is cited as one word with it
        if self.grammar.language.particle_prefix:
            self._join_particles()
        if self.grammar.contracted_copula:  # `it 's`, unlike `Tom 's`
            at = np.flatnonzero(self.among({self.grammar.language.possessive_ending}) & ~preceded(self.is_content))
            self._read(self.text.replaced(at, Coded(np.zeros_like(at), pa.array([self.grammar.contracted_copula]))))

    def _read(self, text: Coded) -> None:
        self.text = text.compact()
        self.words = list(map(self.lexicon.__getitem__, self.text.values))
        self._known: dict[Hashable, Array] = {}
        self.role = self.each("role", np.int16)
        self.is_content = self.are(Role.CONTENT)

    def _remembered(self, key: Hashable, by_word: Callable[[], Array]) -> Array:
        if key not in self._known:
            self._known[key] = by_word()[self.text.codes]
        return self._known[key]

    def each(self, field: str | Callable[[Word], Any], kind: Any = bool) -> Array:
        """A field or a function of each token's word."""
        value = attrgetter(field) if isinstance(field, str) else field
        return self._remembered((field, kind), lambda: np.fromiter(map(value, self.words), kind))

    def strings(self, field: str) -> Coded:
        return Coded(self.text.codes, pa.array(list(map(attrgetter(field), self.words)), pa.string()))

    def ids(self, field: str) -> Array:
        return self._remembered(field, lambda: hashes(self.strings(field).dictionary).view(np.uint64))

    def word(self, at: int) -> Word:
        return self.words[self.text.codes[at]]

    def are(self, roles: int) -> Array:
        return self.role & int(roles) > 0

    def among(self, forms: Collection[str]) -> Array:
        wanted = frozenset(forms)
        return self._remembered(wanted, lambda: np.fromiter(map(wanted.__contains__, map(_FORM, self.words)), bool))

    def in_clause_with(self, flags: Array) -> Array:
        return marked(self.clause[flags], self.clause[-1] + 1)[self.clause]

    def links(self) -> tuple[Array, Array, Array]:
        """Each link's pair, the position of its source word there, and its token."""
        links, offsets = unpack_records(self.pairs["links"], LINK_RECORD)
        pair = rows_of(offsets)
        return pair, links["source"], self._number[self._first[pair] + links["target"]]

    def marks(self, owner: Array, token: Array, size: int) -> pa.Array:
        """For `size` sets of tokens, their places in the running texts."""
        split = np.flatnonzero(self.particle[token] >= 0)
        owner, token = np.append(owner, owner[split]), np.append(token, self.particle[token[split]])
        texts = pc.binary_join_element_wise(pair_texts(self.pairs), ".", " ")
        return token_marks(texts, self._written, self.offsets, owner, token, size)

    @cached_property
    def key(self) -> Array:
        return self.ids("key")

    def of_class(self, *names: str) -> Array:
        """The content words that mostly translate words of these classes."""
        return (
            self._remembered(names, lambda: np.fromiter((word.word_class in names for word in self.words), bool))
            & self.is_content
        )

    @cached_property
    def is_noun(self) -> Array:
        return self.of_class("noun", "name") & ~self.is_verb

    @cached_property
    def is_modifier(self) -> Array:
        return self.of_class("adjective", "adverb")

    @cached_property
    def is_object(self) -> Array:
        """It can open a noun phrase that is no reflexive and no clause, as `that it` is."""
        is_opener = self.are(NOUN_OPENERS | Role.PRONOUN)
        is_clause = self.are(Role.DETERMINER) & followed(is_opener)
        return self.is_noun | is_opener & ~is_clause & ~self.among(
            self.grammar.reflexives - self.grammar.persons | self.grammar.negators
        )

    @cached_property
    def is_copula(self) -> Array:
        """After a reflexive it makes a perfect: `s'est avéré`."""
        return self.are(Role.COPULA) & ~preceded(self.among(self.grammar.language.reflexives))

    @cached_property
    def is_negator(self) -> Array:
        """French `pas` is none in `un pas` and `un grand pas`."""
        has_article = preceded(self.are(Role.ARTICLE))
        return self.each("is_negator") & ~has_article & ~preceded(has_article & self.is_modifier)

    @cached_property
    def is_verb(self) -> Array:
        return self.is_content & (self.verbness >= VERB)

    @cached_property
    def is_particle(self) -> Array:
        """It can be that of a verb which is cited in two words."""
        return self.are(Role.PARTICLE) | self.among(
            () if self.grammar.language.particle_prefix else self.grammar.separable
        )

    @cached_property
    def is_light(self) -> Array:
        return self.each(lambda word: word.verb in self.grammar.light_verbs)

    @cached_property
    def verbness(self) -> Array:
        """How likely each token is a verb, given its neighbours."""
        grammar, found = self.grammar, self.each("verbness", np.float32).copy()
        at = np.flatnonzero(self.each("verb") & self.is_content)
        own, is_noun, has_endings = found[at], self.of_class("noun", "name")[at], grammar.infinitive is not None
        before, after = self.role[at - 1], self.role[at + 1]
        is_participle, is_gerund = self.each("is_participle")[at], self.each("is_gerund")[at]
        is_infinitive = self.each(lambda word: word.form == word.verb)[at]
        is_governed = before == Role.PREPOSITION
        is_object = self.among(grammar.persons)[at - 1] & self.is_content[at - 2] & (found[at - 2] >= VERB)
        is_cued = (
            self.among(grammar.verb_cues)[at - 1]
            & ~is_object
            & ~(is_governed & (self.is_light[at - 2] | ~is_infinitive))
        )
        is_inflected = (is_participle | is_gerund) & ((own >= VERB) | ~(is_noun | self.is_modifier[at]))
        ends_clause = grammar.language.verb_last & (after & (Role.PUNCTUATION | HELPERS) > 0)
        has_object = (after == Role.PARTICLE) | (after == Role.ARTICLE) & (not grammar.language.verb_last)
        is_described = self.is_modifier[at - 1] & self.are(NOUN_OPENERS)[at - 2]
        is_perfect = (before == Role.AUXILIARY) & is_participle & has_endings
        cases = [
            # Some articles are pronouns too, as French `les` and Dutch `het`.
            (before & NOUN_OPENERS > 0, np.where(has_endings & (own >= SURE_VERB), own, 0.2 * own)),
            (is_cued, np.minimum(1, CUE_FACTOR * own + 0.3 * ~(is_noun & is_governed))),
            (is_governed & (is_gerund | is_infinitive & has_endings), np.maximum(own, VERB * ~is_noun)),
            (is_governed, 0.2 * own),  # `come to light`
            (is_perfect | (before & HELPERS > 0) & is_inflected, np.maximum(own, SURE_VERB)),
            (is_described & (not has_endings), 0.3 * own),
            ((after == Role.PREPOSITION) & (own < LIKELY_VERB) & is_infinitive & (not has_endings), own / 2),
            (has_object | ends_clause & is_participle, np.maximum(own, LIKELY_VERB)),
        ]
        found[at] = np.select([case for case, _ in cases], [value for _, value in cases], own)
        return found

    def _join_particles(self) -> None:
        """`gibt ... auf` and `op te geven` are forms of `aufgeben` and `opgeven`."""
        is_verb, is_separable = self.each("verbness", np.float32) >= VERB, self.among(self.grammar.separable)
        has_object = followed(self.are(NOUN_OPENERS | Role.PRONOUN) | self.is_content & ~is_verb)
        is_pair = self.are(Role.CONJUNCTION) & preceded(is_separable) & followed(is_separable)  # `ab und zu`
        at = np.flatnonzero(is_separable & ~has_object & ~preceded(is_pair) & ~followed(is_pair))
        verbs = np.flatnonzero(self.each("verb"))
        option, verb = expand(*(np.searchsorted(verbs, at + reach) for reach in (-CLAUSE_REACH, PARTICLE_REACH + 1)))
        particle, verb = at[option], verbs[verb]
        is_known = (
            self.strings("form")[particle].combine(self.strings("verb")[verb], str.__add__).isin(self.lexicon.verbs)
        )
        is_finite = is_verb[verb] & self.is_content[verb] & ~self.each("is_participle")[verb]
        is_last = self.are(Role.PUNCTUATION)[particle + 1]  # there it can be nothing else
        fits = np.flatnonzero((self.clause[particle] == self.clause[verb]) & (is_known | is_last & is_finite))
        distance = verb[fits] - particle[fits]
        won = fits[best(particle[fits], ~is_known[fits], distance < 0, abs(distance))]
        particle, verb = particle[won], verb[won]
        self.particle[verb] = particle
        moved = np.arange(len(self.role))
        moved[particle] = verb
        self._number = moved[self._number]
        self._read(self.text.replaced(verb, self.text[particle].combine(self.text[verb], "{} {}".format)))


def _mended(strings: pa.Array, sentence: Array, written: pa.Array) -> tuple[Coded, Array]:
    """Without the cuts in `red - handed`, `Europe ' s` and `l ' eau`; and the new number of each token."""
    tokens = Coded.of(strings)
    is_word, is_apostrophe = tokens.matches(r"^[\pL\pN]"), tokens.isin("'’")
    has_dash = pc.match_substring(written, " - ").fill_null(True).to_numpy(zero_copy_only=False)
    is_hyphen = tokens.isin("-") & ~has_dash[sentence] & preceded(is_word) & followed(is_word)
    is_ending = tokens.isin(CONTRACTED) & preceded(is_apostrophe)
    goes_on = is_hyphen | preceded(is_hyphen) | is_ending
    goes_on |= is_apostrophe & preceded(tokens.matches(ELIDED)) & ~followed(is_ending)
    number, pieces = np.cumsum(~goes_on) - 1, np.flatnonzero(goes_on | followed(goes_on))
    whole, of = np.unique(number[pieces], return_inverse=True)
    return tokens[~goes_on].replaced(
        whole, Coded.of(pack(strings.take(pieces), offsets_by(of, len(whole)), ""))
    ), number
