"""Whether words of one sentence belong together as an entry's do: by the parse, or without one by where they stand.

Each check gets a row of slots and a row of units for each possible match, and says which matches pass.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from idiom_spark.candidates import wording
from idiom_spark.dictionary.plain_text import PlainText
from idiom_spark.dictionary.queries import Queries
from idiom_spark.dictionary.slots import GOVERNING, NEGATION, REFLEXIVE, Article, Role
from idiom_spark.dictionary.text import Text
from idiom_spark.dictionary.units import Units
from idiom_spark.execution.arrays import Array
from idiom_spark.text.languages.schemes import DETERMINER, NOUN, OTHER, PREPOSITION, PRONOUN, VERB

# Without a parse: the most other words between two of a phrase, and between it and a verb that keeps near it.
PHRASE_GAP, VERB_GAP = 3, 4
CLAUSE_WORDS, LENIENT_WORDS = 25, 40

Check = Callable[[Queries, Any, Array, Array], Array]


def of(text: Units) -> list[Check]:
    if not isinstance(text, PlainText):
        return [_keeps_fixed_order, _is_connected, _has_a_verb, _has_its_phrases, _has_its_articles, _has_whole_verbs]
    if text.lenient:
        return [_is_near]
    return [
        _keeps_fixed_order,
        _keeps_its_order,
        _is_one_clause,
        _follows_its_prepositions,
        _has_its_articles,
        _ends_in_its_particle,
    ]


def _among_own(tokens: Array, units: Array, text: Units) -> Array:
    return np.any(tokens[:, :, None] == text.token[units][:, None, :], axis=2)


def _has_its_articles(queries: Queries, text: Units, slots: Array, units: Array) -> Array:
    """Whether each noun after a preposition has the entry's article: not `in dieser Frage`."""
    article = queries.article[slots]
    determiner, kind = (each[text.token[units]] for each in text.determiners)
    has_article = np.select(
        [article == Article.DEFINITE, article == Article.POSSESSIVE, np.isin(article, (Article.NONE, Article.UNSAID))],
        [
            kind == wording.DEFINITE,
            kind == wording.POSSESSIVE,
            (kind != wording.OTHER_DETERMINER) | _among_own(determiner, units, text),
        ],
        True,
    )
    is_owned = article == Article.POSSESSIVE
    # `the minister's leg` has no possessive, and is `someone's leg` all the same.
    has_owner = text.counts_before("^['’]s?$")
    has_owner = has_owner[units] > has_owner[np.maximum(units - PHRASE_GAP, 0)]
    is_free = (queries.preposition[slots] < 0) & ~(is_owned & text.lexicon.fixed_order)
    return (is_free | has_article | is_owned & has_owner).all(axis=1)


def _keeps_fixed_order(queries: Queries, text: Units, slots: Array, units: Array) -> Array:
    """Whether the words stand as cited, but for an object before its verb or after a particle: not `to take`."""
    if not text.lexicon.fixed_order:
        return np.ones(len(units), bool)
    role = queries.role[slots]
    after_verb = np.cumsum(role == Role.VERB, axis=1) > 0
    before_noun = np.cumsum((role == Role.NOUN)[:, ::-1], axis=1)[:, ::-1] > 0
    in_object = after_verb & before_noun & (role != Role.VERB) & (role != Role.PARTICLE)
    # A preposition's noun follows it, as another check sees to.
    for column in range(slots.shape[1]):
        in_object[:, column] &= ~(queries.preposition[slots] == column).any(axis=1)
    moves = in_object | queries.key[slots.ravel()].isin({NEGATION}).reshape(slots.shape)
    fixed = np.where(moves, -1, units)
    return (moves | (fixed == np.maximum.accumulate(fixed, axis=1))).all(axis=1)


def _is_connected(queries: Queries, text: Text, slots: Array, units: Array) -> Array:
    size = units.shape[1]
    is_linked = np.zeros((len(units), size, size), bool)
    for first, second in zip(*np.triu_indices(size, 1), strict=True):
        linked = text.are_among(text.linked, units[:, first], units[:, second])
        has_phrase = (queries.preposition[slots[:, [first, second]]] >= 0).any(axis=1)
        linked |= has_phrase & text.are_among(text.near, units[:, first], units[:, second])
        linked |= (queries.role[slots[:, first]] == Role.PREFIX) & (second == size - 1)
        is_linked[:, first, second] = is_linked[:, second, first] = linked
    reached = np.broadcast_to(np.arange(size) == 0, units.shape)
    for _ in range(size - 1):
        reached = reached | (reached[:, :, None] & is_linked).any(axis=1)
    is_agent = text.are_among(text.agents, units[:, 0], units[:, -1]) & (size == 2)
    if text.lexicon.fixed_order:  # `men are` is not `be a man`
        is_object = (queries.role[slots[:, 0]] == Role.VERB) & (queries.role[slots[:, -1]] == Role.NOUN)
        is_agent |= is_object & text.are_among(text.pairs(text.relations.subjects), units[:, 0], units[:, -1])
    # Parsers often go wrong on an idiom, and seldom do its words stand in a row by chance.
    in_a_row = (np.diff(units, axis=1) == 1).all(axis=1) & (text.preposition_before[text.token[units[:, 0]]] < 0)
    return (reached.all(axis=1) | in_a_row) & ~is_agent


def _has_a_verb(queries: Queries, text: Text, slots: Array, units: Array) -> Array:
    """Only a verb frees the words of an untagged entry from their row."""
    is_tagged = (queries.role[slots] < Role.UNKNOWN).all(axis=1)
    return is_tagged | (text.word_class[text.token[units]] == VERB).any(axis=1)


def _has_its_phrases(queries: Queries, text: Text, slots: Array, units: Array) -> Array:
    """Whether each match's nouns follow their prepositions, and no particle has a noun: `put it on the table`."""
    preposition = queries.preposition[slots]
    is_preposition = (queries.role[slots] == Role.PARTICLE) & text.has_noun[text.token[units]]
    is_preposition &= (np.diff(units, axis=1, prepend=0) != 1) & (units.shape[1] == 2)
    governs = text.are_among(text.governed, np.take_along_axis(units, np.maximum(preposition, 0), axis=1), units)
    return (((preposition < 0) | governs) & ~is_preposition).all(axis=1)


def _has_whole_verbs(queries: Queries, text: Text, slots: Array, units: Array) -> Array:
    """Whether each match's verbs are whole: `trägt … bei` is no `tragen`, and `hat … verloren` is no `haben`."""
    participle = text.participle[text.token[units]]
    is_auxiliary = (participle >= 0) & ~_among_own(participle, units, text)
    particle = text.particle[text.token[units]]
    is_left_over = (particle >= 0) & ~_among_own(particle, units, text)
    is_left_over[is_left_over] = ~text.is_whole_verb(units[is_left_over], queries.key[slots[is_left_over]])
    # A particle has a slot of its own only where the parser missed it.
    is_apart = (queries.role[slots] == Role.PREFIX).any(axis=1)
    is_whole = ~is_apart | (particle < 0).all(axis=1) & _ends_in_its_particle(queries, text, slots, units)
    complement = text.complement[text.token[units]]
    is_other_verb = (complement >= 0) & ~_among_own(complement, units, text) & (units.shape[1] == 2)
    is_other_verb &= (text.word_class[text.token[units]] != VERB).any(axis=1, keepdims=True)
    is_other_verb &= ~queries.key[slots.ravel()].isin({REFLEXIVE}).reshape(slots.shape).any(axis=1, keepdims=True)
    return is_whole & ~(is_left_over | is_auxiliary | is_other_verb).any(axis=1)


def _ends_in_its_particle(queries: Queries, text: Units, slots: Array, units: Array) -> Array:
    """Whether a separated particle comes last, and is no preposition with a noun after it."""
    following = np.append(text.word_class, OTHER)[text.token[units] + 1]
    is_last = units + 1 == text.sentence_starts[text.sentence[units] + 1]
    ends = (units == units.max(axis=1, keepdims=True)) & (is_last | np.isin(following, (OTHER, PREPOSITION)))
    commas = text.counts_before("^[,;:]$")
    ends &= ((commas[units] - commas[units[:, -1:]]) % 2 == 0) & (text.word_class[text.token[units]] != NOUN)
    return ((queries.role[slots] != Role.PREFIX) | ends).all(axis=1)


def _is_near(queries: Queries, text: PlainText, slots: Array, units: Array) -> Array:
    return np.ptp(units, axis=1) <= LENIENT_WORDS


def _moves(queries: Queries, slots: Array) -> Array:
    """Which words may leave the entry's phrase: verbs, and what goes with them."""
    keys = queries.key[slots.ravel()]
    is_loose = (keys.isin({REFLEXIVE, NEGATION}) | keys.matches(f"^{GOVERNING}")).reshape(slots.shape)
    return is_loose | np.isin(queries.role[slots], (Role.VERB, Role.LIKELY_VERB, Role.PREFIX))


def _keeps_its_order(queries: Queries, text: PlainText, slots: Array, units: Array) -> Array:
    """Whether the phrase stands together and in order, with neither a noun nor punctuation in its gaps."""
    stays, breaks = ~_moves(queries, slots), text.counts_before(r"^[,;:()–—]$")
    previous = np.roll(np.maximum.accumulate(np.where(stays, units, -1), axis=1), 1, axis=1)
    previous[:, 0] = -1
    gap = PHRASE_GAP * text.lexicon.language.spaces  # without spaces the units are characters, and make up words
    is_close = (units > previous) & (units - previous <= gap + 1) & (breaks[units] == breaks[previous])
    return (~stays | (previous < 0) | is_close).all(axis=1)


def _is_one_clause(queries: Queries, text: PlainText, slots: Array, units: Array) -> Array:
    """Whether the verb is near enough, and in the phrase's clause or in a relative clause on it."""
    language, first, last = text.lexicon.language, units.min(axis=1), units.max(axis=1)
    moves = _moves(queries, slots)
    commas, stops = text.counts_before("^,$"), text.counts_before("^[;:]$")
    commas, stops = commas[last] - commas[first], stops[last] - stops[first]
    end = np.where(moves, first[:, None], units).max(axis=1)  # of the phrase
    after = np.minimum(text.token[end] + 1 + (commas > 0), len(text.word_class) - 1)
    is_relative = text.folded_forms.isin(language.relative_pronouns)[after] & (last > end) & (commas <= 1)
    has_phrase = (queries.preposition[slots] >= 0).any(axis=1)
    gap = last - first + 1 - units.shape[1]
    if language.verb_last:
        return (stops == 0) & (gap <= CLAUSE_WORDS) & ((commas % 2 == 0) | is_relative & ~has_phrase)
    # Where word order is fixed, a verb after its phrase is a passive or a relative clause's.
    is_turned = (last > end) & (queries.role[slots[:, 0]] == Role.VERB) & (units[:, 0] > end)
    has_object = np.isin(np.append(text.word_class, OTHER)[text.token[last] + 1], (DETERMINER, PRONOUN))
    is_wrong = is_turned & (has_object | ~(queries.role[slots] == Role.NOUN).any(axis=1))
    return (stops + commas == 0) & (gap <= VERB_GAP + has_phrase) & ~is_wrong


def _follows_its_prepositions(queries: Queries, text: PlainText, slots: Array, units: Array) -> Array:
    """Whether each noun has the entry's preposition, or none if that has none: `Frage` is not `in Frage`."""
    cited, tokens = queries.preposition[slots], text.token[units]
    own = np.take_along_axis(tokens, np.maximum(cited, 0), axis=1)
    found, is_noun = text.preposition[tokens], queries.role[slots] == Role.NOUN
    is_other = (found >= 0) & ~_among_own(found, units, text) & text.lexicon.language.capital_nouns
    is_other |= (found == tokens - 1) & (found >= 0) & ~_among_own(found, units, text)
    nouns = np.cumsum(text.word_class == NOUN)
    is_parted = (nouns[tokens - 1] > nouns[own]) & (tokens > own + 1) | (found > own)
    return ~(is_noun & np.where(cited >= 0, is_parted, is_other)).any(axis=1)
