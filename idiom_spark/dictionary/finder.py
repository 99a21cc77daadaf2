"""Find all queries in a batch of sentences at once.

A query starts at each use of its rarest word, and takes in its other words from the same sentence, the rarer first.
So the work grows with the near misses, and not with entries times sentences.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from idiom_spark.candidates import wording
from idiom_spark.candidates.occurrences import Listed
from idiom_spark.config import MAX_PATTERN_WORDS
from idiom_spark.dictionary import checks
from idiom_spark.dictionary.lexicon import load_lexicon
from idiom_spark.dictionary.queries import Queries
from idiom_spark.dictionary.slots import Article, Role
from idiom_spark.dictionary.text import Text
from idiom_spark.dictionary.units import Units
from idiom_spark.execution.arrays import Array, Groups, best, distinct, expand, offsets_by, offsets_of, places, rows_of
from idiom_spark.execution.arrays import matches as join
from idiom_spark.text.languages.schemes import DETERMINER, NAME, NOUN, OTHER, PRONOUN, VERB

MAX_GAP = 6  # words in the place of a placeholder, in an entry without a verb
OWNER_WORDS = 3  # before the `'s` of `at the old man's expense`
# These bound the work on a sentence that repeats an entry's words over and over.
NEAREST, MAX_TRIES = 8, 64
STARTS_AT_ONCE = 200_000


@dataclass(frozen=True)
class Matches:
    """Each occurrence's query, and the units in its slots."""

    query: Array
    units: Array
    offsets: Array

    def take(self, kept: Array) -> "Matches":
        _, index = expand(self.offsets[kept], self.offsets[kept + 1])
        return Matches(self.query[kept], self.units[index], offsets_of(np.diff(self.offsets)[kept]))


def find(queries: Queries, text: Units, wanted: range) -> Matches:
    """One occurrence for each entry and place: that of its longest variant."""
    readings = text.readings(queries.key.dictionary)
    starts = offsets_by(readings // max(text.size, 1), len(queries.key.dictionary))
    uses, sizes = np.diff(starts)[queries.key.codes], np.diff(queries.offsets)
    rarest = np.minimum.reduceat(uses, queries.offsets[:-1]) if len(queries) else uses
    found = []
    for size in np.unique(sizes[rarest > 0]).tolist():
        possible = np.flatnonzero((sizes == size) & (rarest > 0))
        for some in np.split(possible, np.flatnonzero(np.diff(np.cumsum(rarest[possible]) // STARTS_AT_ONCE)) + 1):
            slots = queries.offsets[some, None] + np.arange(size)
            row, units = _combinations(queries, text, readings, slots, np.argsort(uses[slots], axis=1, kind="stable"))
            sentence = text.sentence[units[:, 0]]
            kept = (sentence >= wanted.start) & (sentence < wanted.stop)
            row, units = row[kept], units[kept]
            fits = _fits(queries, text, some[row], slots[row], units)
            found.append((some[row[fits]], units[fits]))
    query = np.concatenate([sizes[:0], *(query for query, _ in found)])
    units = np.concatenate([sizes[:0], *(units.ravel() for _, units in found)])
    return _one_for_each_place(Matches(query, units, offsets_of(sizes[query])), queries)


def _combinations(queries: Queries, text: Units, readings: Array, slots: Array, order: Array) -> tuple[Array, Array]:
    """Every way to fill a query's slots from one sentence: rows of `slots`, and a unit of the text for each slot."""
    keys = queries.key.codes[slots].astype(np.int64) * text.size
    is_free = queries.is_free[np.searchsorted(queries.offsets, slots[:, 0])]
    slack = np.array([0, MAX_GAP, 1, OWNER_WORDS])[queries.gap[slots]].sum(axis=1)
    first = keys[np.arange(len(keys)), order[:, 0]]
    row, index = expand(np.searchsorted(readings, first), np.searchsorted(readings, first + text.size))
    units, start = (readings[index] - first[row])[:, None], np.arange(len(row))
    for step in range(1, slots.shape[1]):
        anchor, key = units[:, 0], keys[row, order[row, step]]
        low, high = (text.sentence_starts[text.sentence[anchor] + end] for end in (0, 1))
        expected = np.where(is_free[row], anchor, anchor + order[row, step] - order[row, 0])
        low = np.where(is_free[row], low, np.maximum(low, expected - slack[row]))
        high = np.where(is_free[row], high, np.minimum(high, expected + slack[row] + 1))
        lowest, middle, highest = (np.searchsorted(readings, key + each) for each in (low, expected, high))
        tried, index = expand(np.maximum(lowest, middle - NEAREST), np.minimum(highest, middle + NEAREST))
        unit = readings[index] - key[tried]
        is_new = (units[tried] != unit[:, None]).all(axis=1)
        tried = tried[is_new]
        row, start, units = row[tried], start[tried], np.column_stack([units[tried], unit[is_new]])
        if len(start) and np.bincount(start).max() > MAX_TRIES:
            kept = places(start, np.ptp(units, axis=1)) < MAX_TRIES
            row, start, units = row[kept], start[kept], units[kept]
    return row, np.take_along_axis(units, np.argsort(order[row], axis=1), axis=1)


def _fits(queries: Queries, text: Units, query: Array, slots: Array, units: Array) -> Array:
    role, word_class = queries.role[slots], text.word_class[text.token[units]]
    is_wrong = (role == Role.NOUN) & (word_class == VERB) | (role == Role.VERB) & np.isin(word_class, (NOUN, NAME))
    steps, later = np.diff(units, axis=1), text.token[units[:, 1:]]
    gaps: list[Any] = [0, MAX_GAP, text.is_comma[later - 1], OWNER_WORDS * text.is_genitive[later]]
    in_a_row = ((steps >= 1) & (steps <= 1 + np.choose(queries.gap[slots[:, 1:]], gaps))).all(axis=1)
    fits = (~is_wrong.any(axis=1) | (units.shape[1] == 1)) & (queries.is_free[query] | in_a_row)
    free = np.flatnonzero(fits & queries.is_free[query])
    for check in checks.of(text):
        passes = check(queries, text, slots[free], units[free])
        fits[free[~passes]], free = False, free[passes]
    return fits


def _slots(matches: Matches, queries: Queries) -> Array:
    return expand(queries.offsets[matches.query], queries.offsets[matches.query + 1])[1]


def _one_for_each_place(matches: Matches, queries: Queries) -> Matches:
    if not len(matches.query):
        return matches
    owner, role, starts = rows_of(matches.offsets), queries.role[_slots(matches, queries)], matches.offsets[:-1]
    is_verb = np.isin(role, (Role.VERB, Role.LIKELY_VERB))
    head = matches.units[best(owner, ~is_verb, role != Role.NOUN, np.where(role == Role.NOUN, 0, -matches.units))]
    span = np.maximum.reduceat(matches.units, starts) - np.minimum.reduceat(matches.units, starts)
    place = Groups.by(head, queries.entry.codes[matches.query])
    kept = best(place.of, -np.diff(matches.offsets), span, matches.query, np.add.reduceat(matches.units, starts))
    # Two verbs near one noun make one use, and not two.
    anchor = matches.units[best(owner, is_verb, role != Role.NOUN, -queries.key.lengths()[_slots(matches, queries)])]
    place = Groups.by(anchor[kept], queries.entry.codes[matches.query[kept]])
    kept = np.sort(kept[best(place.of, -np.diff(matches.offsets)[kept], span[kept])])
    return matches.take(kept)


def all_tokens(matches: Matches, queries: Queries, text: Units) -> tuple[Array, Array]:
    """Each occurrence's tokens in order, with its particles and the articles that the entry has, and their offsets."""
    owner, token = rows_of(matches.offsets), text.token[matches.units]
    article = queries.article[_slots(matches, queries)]
    determiner, kind = (each[token] for each in text.determiners)
    kinds = np.array([-1, wording.DEFINITE, wording.INDEFINITE, wording.POSSESSIVE, -1, -1])
    is_cited = (kind == kinds[article]) | (article == Article.ANY) & text.is_article[determiner]
    # In `la belle vie` the article is the noun's, but the entry has it before the adjective.
    before = np.where((article != Article.NONE) & (determiner < 0) & text.is_article[token - 1], token - 1, -1)
    before = np.where(article == Article.UNSAID, -1, before)
    particle = np.where(queries.is_free[matches.query][owner], text.particle[token], -1)
    size = max(len(text.forms.codes), 1)
    marked = token, np.where(is_cited, determiner, before), particle
    owners, tokens = np.divmod(distinct(np.concatenate([(owner * size + each)[each >= 0] for each in marked])), size)
    return tokens, offsets_by(owners, len(matches.query))


def outermost(tokens: Array, offsets: Array) -> Array:
    """The occurrences whose tokens are not all in another. Of equal ones, the first."""
    owner, size = rows_of(offsets), np.diff(offsets)
    item, other = join(tokens, tokens)
    pairs, shared = np.unique(owner[item] * len(size) + owner[other], return_counts=True)
    inner, outer = np.divmod(pairs, max(len(size), 1))
    is_inside = (shared == size[inner]) & ((size[outer] > size[inner]) | (outer < inner))
    return np.setdiff1d(np.arange(len(size)), inner[is_inside])


def as_listed(matches: Matches, queries: Queries, text: Text) -> Listed:
    """The matches as candidates for the measures: without articles, and cut to the words that say most."""
    words, owner, token = text.wording.words, rows_of(matches.offsets), text.token[matches.units]
    is_second = matches.units != text.unit_of[token]
    index, fused = token.copy(), np.flatnonzero(np.isin(token, words.fused))
    index[fused] = np.array(words.fused_parts)[is_second[fused].astype(int), np.searchsorted(words.fused, token[fused])]
    role = queries.role[_slots(matches, queries)]
    is_spare = (role == Role.ARTICLE) | (is_second & (index == token))
    is_minor = np.isin(words.word_class[index], (DETERMINER, PRONOUN, OTHER))
    place = places(owner, is_spare, role == Role.OTHER, is_minor)
    kept = (place < MAX_PATTERN_WORDS) & (~is_spare | (place == 0) | ((place == 1) & ~is_second))
    offsets = offsets_by(owner[kept], len(matches.query))
    return Listed(index[kept], offsets, queries.is_verbal[matches.query], queries.variant.take(matches.query))


@dataclass(frozen=True)
class EntryFinder:
    """Finds a dictionary's entries for `find_occurrences`. `key` stands for the queries in the cache."""

    queries: Queries
    key: str

    def __call__(self, worded: wording.Wording, wanted: range) -> Listed:
        text = Text(worded, load_lexicon(worded.language.code))
        listed = as_listed(find(self.queries, text, wanted), self.queries, text)
        kept = np.flatnonzero(np.diff(listed.offsets) > 1)
        _, index = expand(listed.offsets[kept], listed.offsets[kept + 1])
        offsets = offsets_of(np.diff(listed.offsets)[kept])
        return Listed(listed.words[index], offsets, listed.is_verbal[kept], listed.citation.take(kept))
