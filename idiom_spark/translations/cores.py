"""Which content words of a passage translate the expression.

Links alone are too sparse and too noisy. So each passage starts from the word that is most often linked to the
expression, and takes on further words as long as the passages that made the same choices have them too.
"""

from dataclasses import dataclass

import numpy as np

from idiom_spark.execution.arrays import Array, best, marked, places
from idiom_spark.translations.grammar import Role
from idiom_spark.translations.passages import (
    LIGHT,
    PHRASAL,
    SURE_VERB,
    VERB,
    Passages,
    numbered,
    sequence_numbers,
    shared,
    sums,
)

MIN_LINK_RATE = 0.3  # of a word's uses near the expression; modifiers are linked more rarely
MIN_UNEXPLAINED, MIN_UNEXPLAINED_VERB = 0.5, 0.1
MIN_SURPRISE = 4.0  # in nats
MIN_SURPRISE_VERB = 10.0  # from here on, a verb counts even if stray links tie it to other words
REACH = 4  # how far apart the words of a translation may be, unless links say otherwise
MIN_SHARES = (0.05, 0.3)  # of the passages so far, for a second word and for further ones
MIN_UNLINKED_SHARE = 0.6
MIN_UNLINKED_PASSAGES = 3
MAX_TAKEN = 0.8  # a word that is linked elsewhere this often is a neighbour, not a part
MIN_TAKEN_PASSAGES = 6  # unless it is a verb's steady companion, or stands right beside the others
MIN_COPULA_SHARE = 0.6  # from here on, a participle is cited with its copula: `be based`
VERB_REACH = 3


@dataclass(frozen=True)
class Cores:
    chosen: Array  # by token
    head: Array  # by token: the verb of a verbal expression's translation
    evidence: Array  # by token
    kind: Array  # by passage: equal for the same expression and the same lemmas


def find_cores(passages: Passages) -> Cores:
    content = np.flatnonzero(passages.role == Role.CONTENT)
    # Of a repeated word, the linked one speaks for the passage.
    content = np.sort(
        content[best(numbered(passages.row[content], passages.lemma[content]), ~passages.linked[content])]
    )
    evidence = _evidence(passages, content)
    trusted = evidence > 0
    chosen = np.zeros(len(passages.row), bool)
    anchors = np.flatnonzero(trusted)
    strength = np.where(passages.verbness == LIGHT, 0, 2 * evidence + (passages.verbness == PHRASAL))
    _choose(passages, chosen, anchors, strength[anchors])
    kind = _kinds(passages, chosen)
    growing = marked(passages.row[chosen], len(kind))
    for size in range(1, int(passages.size.max()) + 1):
        growing &= passages.size >= size
        options = content[growing[passages.row[content]] & ~chosen[content]]
        options = options[passages.linked[options] | (_distance(passages, chosen)[options] <= REACH)]
        growing = marked(_grow(passages, chosen, kind, options, trusted, size), len(kind))
        kind = _kinds(passages, chosen)

    _add_repeats(passages, chosen)
    kind = _kinds(passages, chosen)
    head = _heads(passages, chosen, kind)
    head[_add_verbs(passages, chosen, kind, head)] = True
    alone = (np.bincount(passages.row[chosen], minlength=len(kind)) == 1)[passages.row]
    copulas = _add_copulas(passages, chosen, _kinds(passages, chosen), head & alone)
    head &= ~marked(passages.row[copulas], len(kind))[passages.row]
    head[copulas] = True
    is_phrasal = alone & (passages.verbness == PHRASAL)  # `come about` is not `come`
    verb = sums(passages.row[head], (2 * passages.lemma + is_phrasal)[head], len(kind))
    return Cores(chosen, head, evidence, numbered(_kinds(passages, chosen), verb))


def _evidence(passages: Passages, content: Array) -> Array:
    """By token: how much speaks for its lemma as a translation of the expression, whether or not it is linked here."""
    row, linked, free = passages.row[content], passages.linked[content], passages.free[content]
    word, weight = numbered(passages.group[row], passages.lemma[content]), passages.weight[row]
    links, loose, uses = (shared(word, weight * flags) for flags in (linked, free, 1))
    is_linked = (links >= MIN_LINK_RATE * uses) & (linked | (links > 1))
    # A word that turns up more often than by chance may just be the topic. If so, other source words explain it.
    sentences = shared(word, linked | free | passages.taken[content])
    expected = sums(passages.group, np.diff(passages.offsets))[passages.group[row]] * passages.rate[content] / 1e6
    surprise = sentences * (np.log(np.maximum(sentences, 1) / expected) - 1)
    is_verb = shared(word, weight * passages.verbness[content]) >= VERB * uses
    is_unexplained = links + loose >= np.where(is_verb, MIN_UNEXPLAINED_VERB, MIN_UNEXPLAINED) * uses
    recurs = (sentences > 1) & ((surprise >= MIN_SURPRISE) & is_unexplained | is_verb & (surprise >= MIN_SURPRISE_VERB))
    evidence = np.zeros(len(passages.row), np.int64)
    evidence[content] = np.where(is_linked | recurs, links + loose + uses, 0)
    return evidence


def _support(passages: Passages, kind: Array, tokens: Array) -> tuple[Array, Array]:
    """The occurrences and the different passages of each token's kind that have its lemma."""
    row = passages.row[tokens]
    word = numbered(kind[row], passages.lemma[tokens])
    return shared(word, passages.weight[row]), np.bincount(word)[word]


def _choose(passages: Passages, chosen: Array, tokens: Array, support: Array) -> Array:
    """Add each passage's best supported token."""
    winners = tokens[best(passages.row[tokens], -support, passages.lemma[tokens])]
    chosen[winners] = True
    return winners


def _kinds(passages: Passages, chosen: Array) -> Array:
    row, lemma = passages.row[chosen], passages.lemma[chosen]
    return sequence_numbers(passages.group, row, places(row, lemma), lemma)


def _grow(passages: Passages, chosen: Array, kind: Array, options: Array, trusted: Array, size: int) -> Array:
    """Add one word where there is evidence for it, and return those passages."""
    row = passages.row[options]
    support, variety = _support(passages, kind, options)
    peers, different = shared(kind, passages.weight)[row], np.bincount(kind)[kind][row]
    distance = _distance(passages, chosen)[options]
    is_verb = (passages.verbness >= VERB) & passages.verbal[passages.row]
    is_second_verb = is_verb[options] & marked(passages.row[chosen & is_verb], len(kind))[row]
    is_only_witness = (different == 1) & (size == 1) & (distance <= VERB_REACH) & passages.linked[options]
    by_links = trusted[options] & (
        (variety > 1) & (support >= MIN_SHARES[size > 1] * peers) | is_only_witness & ~is_second_verb
    )
    by_company = (variety >= MIN_UNLINKED_PASSAGES) & (variety >= MIN_UNLINKED_SHARE * different)
    taken = shared(numbered(kind[row], passages.lemma[options]), passages.taken[options])
    is_full_verb = is_verb & (passages.verbness < LIGHT)
    has_verb = marked(passages.row[chosen & is_full_verb], len(kind))[row]
    adjoins = (distance == 1) & ~(chosen & is_verb)[options + 1]  # but not as a subject does
    is_part = (taken < MAX_TAKEN * variety) | (variety >= MIN_TAKEN_PASSAGES) & has_verb | adjoins
    is_rival = has_verb & is_full_verb[options] & ~(passages.linked[options] & adjoins)
    accepted = (by_links | by_company & is_part) & ~is_rival
    return passages.row[_choose(passages, chosen, options[accepted], support[accepted])]


def _distance(passages: Passages, chosen: Array, ahead_only: bool = False) -> Array:
    """From each token to the nearest chosen one; large where unseen text lies between."""
    place = np.arange(len(chosen)) + 100 * np.cumsum(passages.role == Role.UNSEEN)
    ahead = np.minimum.accumulate(np.where(chosen, place, place[-1] + 100)[::-1])[::-1] - place
    return ahead if ahead_only else np.minimum(ahead, place - np.maximum.accumulate(np.where(chosen, place, -100)))


def _add_repeats(passages: Passages, chosen: Array) -> None:
    """As in `call a spade a spade` and `step by step`."""
    is_joined = np.isin(np.roll(passages.role, -1), (Role.ARTICLE, Role.PREPOSITION))
    first = is_joined & (passages.form == np.roll(passages.form, -2)) & (chosen | np.roll(chosen, -2))
    chosen |= first | np.roll(first, 2)


def _heads(passages: Passages, chosen: Array, kind: Array) -> Array:
    """The most verb-like word of each core, if it is a verb, by the vote of all passages with that core."""
    tokens = np.flatnonzero(chosen & passages.verbal[passages.row])
    row = passages.row[tokens]
    word, weight = numbered(kind[row], passages.lemma[tokens]), passages.weight[row]
    verbness = shared(word, weight * passages.verbness[tokens]) // shared(word, weight)
    # The passage itself can overrule the vote: `put an end`, `ended`.
    own = passages.verbness[tokens]
    is_sure = (own >= SURE_VERB) | passages.cued[tokens]
    verbness = np.where(own == 0, 0, np.maximum(verbness, VERB * is_sure))
    first = best(row, -verbness, passages.lemma[tokens])
    return marked(tokens[first[verbness[first] >= VERB]], len(chosen))


def _add_verbs(passages: Passages, chosen: Array, kind: Array, head: Array) -> Array:
    """Light verbs and copulas often go unlinked. Give verbless cores the verb that they tend to stand with."""
    role, verbness, size = passages.role, passages.verbness, len(kind)
    wanting = passages.verbal & marked(passages.row[chosen], size) & ~marked(passages.row[head], size)
    is_helper = (role == Role.COPULA) | (role == Role.AUXILIARY)
    helps = np.roll((verbness >= VERB) & ~chosen | is_helper, -1)
    is_light = verbness == LIGHT
    reach = np.where(is_light, REACH, VERB_REACH)
    before = _distance(passages, chosen, ahead_only=not passages.grammar.verb_last) <= reach
    near = before | is_light & (passages.linked | (_distance(passages, chosen) <= VERB_REACH))
    options = np.flatnonzero(wanting[passages.row] & ~chosen & near & ((verbness >= VERB) | is_helper & ~helps))
    options = options[best(numbered(passages.row[options], passages.lemma[options]), -options)]
    support, _ = _support(passages, kind, options)
    accepted = (support > 1) | before[options] & ~is_helper[options]
    # Where a passage has both, the copula is only the other verb's helper.
    preference = np.where(is_helper[options], support, support + passages.weight.sum())
    return _choose(passages, chosen, options[accepted], preference[accepted])


def _add_copulas(passages: Passages, chosen: Array, kind: Array, lone_verb: Array) -> Array:
    participle = lone_verb & passages.participle
    copulas = np.flatnonzero((passages.role == Role.COPULA) & (np.roll(participle, -1) | np.roll(participle, -2)))
    copulas = copulas[passages.role[copulas + 1] != Role.UNSEEN]
    copulas = copulas[best(passages.row[copulas], -copulas)]
    row = passages.row[copulas]
    support = shared(kind[row], passages.weight[row])
    usual = (support >= MIN_UNLINKED_PASSAGES) & (support >= MIN_COPULA_SHARE * sums(kind, passages.weight)[kind[row]])
    chosen[copulas[usual]] = True
    return copulas[usual]
