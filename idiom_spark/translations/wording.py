"""From the content words of a translation to a phrase: its order, inflections, articles and prepositions."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.execution.arrays import Array, best, marked, offsets_by, pack, places
from idiom_spark.translations.cores import Cores
from idiom_spark.translations.grammar import Role
from idiom_spark.translations.passages import NONE, VERB, Passages, numbered, sequence_numbers, shared, sums

MAX_MODIFIERS = 2
MIN_VARIANT_SHARE = 0.2  # for other prepositions to make another translation: `take account`, `take into account`
MIN_PARTICLE_SHARE = 0.5
MIN_GOVERNED_SHARE = 0.7
MIN_GOVERNED_USES = 2
CLEAR_VOTE = 5  # for a passage that shows the whole phrase in citation order


@dataclass(frozen=True)
class Worded:
    phrase: Array  # by passage: the number of its phrase
    texts: pa.Array  # by phrase
    is_typical: Array  # by passage: it is worded just like its phrase
    shown: Array  # by token: it is a word of the phrase


@dataclass(frozen=True)
class _Dependents:
    """The core words other than the verb, each with the tokens of its preposition and article, or -1."""

    token: Array
    preposition: Array
    article: Array
    unclear: Array


def word_cores(passages: Passages, cores: Cores) -> Worded:
    words, size = _dependents(passages, cores), len(cores.kind)
    row = passages.row[words.token]
    slot = places(row, words.token)
    preposition, article = (np.where(at < 0, NONE, passages.form[at]) for at in (words.preposition, words.article))
    votes = passages.weight * np.where(marked(row[words.unclear], size), 1, CLEAR_VOTE)

    bare = np.where(words.preposition < 0, NONE, passages.bare[words.preposition])
    variant = sequence_numbers(cores.kind, row, slot, numbered(passages.lemma[words.token], bare))
    phrase = _phrases(cores.kind, variant, votes, passages.weight)
    wording = sequence_numbers(variant, row, slot, numbered(passages.form[words.token], preposition, article))
    model = best(phrase, -shared(variant, votes), variant, -shared(wording, votes), wording)

    heads = np.flatnonzero(cores.head)
    particles, particle = _followers(passages, cores, phrase, words, Role.PARTICLE)
    governed, government = _followers(passages, cores, phrase, words, Role.PREPOSITION)
    verb_place = 3 * int(slot.max(initial=0)) + 3 if passages.grammar.verb_last else -2
    is_model, every = marked(model, size), np.arange(len(model))
    cited, cited_heads = is_model[row], heads[is_model[passages.row[heads]]]
    pieces = [
        (phrase[passages.row[cited_heads]], verb_place, passages.lemma[cited_heads]),
        (every, verb_place + 1, particle),
        (phrase[row[cited]], 3 * slot[cited], preposition[cited]),
        (phrase[row[cited]], 3 * slot[cited] + 1, article[cited]),
        (phrase[row[cited]], 3 * slot[cited] + 2, passages.form[words.token[cited]]),
        (every, np.iinfo(np.int32).max, government),
    ]

    # Of a passage's function words, those that the phrase has too are shown.
    model_row, shown = model[phrase[row]], cores.chosen | marked(np.append(particles, governed), len(passages.row))
    model_word = np.minimum(offsets_by(row, size)[model_row] + slot, len(row) - 1)
    for at, form in ((words.preposition, preposition), (words.article, article)):
        shown[at[(at >= 0) & (form == form[model_word])]] = True
    is_typical = (wording == wording[model][phrase]) & (votes > passages.weight)
    return Worded(phrase, _texts(passages, pieces, len(model)), is_typical, shown)


def _dependents(passages: Passages, cores: Cores) -> _Dependents:
    token, role = np.flatnonzero(cores.chosen & ~cores.head), passages.role
    row = passages.row[token]
    verb = np.full(len(cores.kind), -1)
    verb[passages.row[cores.head]] = np.flatnonzero(cores.head)
    # What precedes a phrase without a verb belongs to the sentence.
    opens = (verb[row] < 0) & (np.diff(row, prepend=-1) != 0)

    is_modifier = (role == Role.CONTENT) & ~cores.chosen & (passages.verbness < VERB) & ~passages.is_noun
    is_modifier |= role == Role.APOSTROPHE
    at = token - 1
    for _ in range(MAX_MODIFIERS):
        at = at - is_modifier[at]
    article, has_determiner = np.where((role[at] == Role.ARTICLE) & ~opens, at, -1), role[at] == Role.DETERMINER
    at = at - ((role[at] == Role.ARTICLE) | has_determiner)
    is_inverted = (verb[row] > token) & (not passages.grammar.verb_last)
    joins = (
        (role[at] == Role.OTHER) & (at == token - 1) & cores.chosen[at - 1] & (verb[row] < 0)
    )  # `first and foremost`
    preposition = np.where(((role[at] == Role.PREPOSITION) | joins) & ~opens & ~is_inverted, at, -1)
    return _Dependents(token, preposition, article, ~opens & (has_determiner | (role[at] == Role.UNSEEN) | is_inverted))


def _phrases(kind: Array, variant: Array, votes: Array, weight: Array) -> Array:
    """Frequent variants of a core are phrases of their own, and the others count towards its first."""
    support = shared(variant, votes)
    clear_uses = shared(variant, weight * (votes > weight))
    is_own = (clear_uses > 1) & (support >= MIN_VARIANT_SHARE * shared(kind, votes))
    first = variant[best(kind, -support, variant)]
    return np.unique(np.where(is_own, variant, first[kind]), return_inverse=True)[1]


def _followers(passages: Passages, cores: Cores, phrase: Array, words: _Dependents, role: Role) -> tuple[Array, Array]:
    """The particle or preposition that mostly follows each phrase: its tokens, and its code by phrase."""
    follows = np.roll(cores.chosen, 1)
    if role == Role.PARTICLE:  # it may come after the object
        is_object = (np.roll(passages.role, 2) == Role.ARTICLE) & (np.roll(passages.role, 1) == Role.CONTENT)
        follows |= np.roll(cores.head, 3) & is_object
    follows &= (passages.role == role) & passages.verbal[passages.row]
    follows[words.preposition[words.preposition >= 0]] = False
    tokens = np.flatnonzero(follows & ~np.roll(cores.head, -1))
    tokens = tokens[best(numbered(passages.row[tokens], passages.bare[tokens]))]
    row, form = passages.row[tokens], passages.bare[tokens]
    # Passages vote once each, as a repeated sentence says nothing new about what may follow.
    support = shared(numbered(phrase[row], form), np.ones(len(row)))
    share, uses = (MIN_PARTICLE_SHARE, 1) if role == Role.PARTICLE else (MIN_GOVERNED_SHARE, MIN_GOVERNED_USES)
    is_lone_verb = np.bincount(passages.row[cores.chosen], minlength=len(phrase))[row] == 1
    usual = (support >= uses) & (
        support >= np.where(is_lone_verb, MIN_PARTICLE_SHARE, share) * sums(phrase, np.ones(len(phrase)))[phrase[row]]
    )
    first = best(phrase[row], -support, form)
    first = first[usual[first]]
    codes = np.full(phrase.max() + 1, NONE)
    codes[phrase[row[first]]] = form[first]
    return tokens[form == codes[phrase[row]]], codes


def _texts(passages: Passages, pieces: list, size: int) -> pa.Array:
    """`pieces` are columns of phrases, places in them, and words."""
    columns = zip(*(np.broadcast_arrays(*piece) for piece in pieces), strict=True)
    phrase, place, code = (np.concatenate(column) for column in columns)
    order = np.lexsort((place, phrase))
    order = order[code[order] != NONE]
    texts = pack(pa.array(passages.strings).take(code[order]), offsets_by(phrase[order], size), " ")
    for old, new in passages.grammar.rewrites.items():
        texts = pc.replace_substring_regex(texts, old, new)
    return texts
