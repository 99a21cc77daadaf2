"""Which main words of each use translate the expression.

Links alone are too sparse and too noisy. So the uses are sorted into a tree: first by the best supported word, and then
by further words, as long as the uses that made the same choices have them too. Each leaf is one translation.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from idiom_spark.translations.grammar import Role
from idiom_spark.translations.headwords import Headword
from idiom_spark.translations.lexicon import VERB
from idiom_spark.translations.uses import FREE, HELPERS, OWN, TAKEN, Use

MAX_WORDS, MAX_SINGLE_WORDS = 5, 3  # of a translation, and of one that rests on a single use
MAX_SINGLE_USES = 25  # an expression with more uses has no translation that rests on one
REACH, LINKED_REACH = 4, 10  # how far apart the words of a translation may be, without links and with them
MIN_SURPRISE = 4.0  # in nats, for an unlinked word to recur more often than by chance
# Of the uses so far: for a word that completes a fragment, for any other, and for one that links do not support.
MIN_COMPLETING_SHARE, MIN_SHARE, MIN_UNLINKED_SHARE = 0.04, 0.4, 0.65
MIN_BOND = 0.35  # of all uses of a word, for it to be only a piece without its partner
LIGHT_FACTOR = 0.2


@dataclass(slots=True)
class Choice:
    """A use, and the tokens that are chosen in it so far."""

    use: Use
    weights: dict[int, float]
    tokens: list[int] = field(default_factory=list)

    def has_verb(self) -> bool:
        """Whether a full verb is linked to the expression."""
        use = self.use
        return any(use.words[at].is_content and use.verbness(at) >= 0.7 for at in use.own)

    def loose(self) -> list[int]:
        """The content words that are linked to the expression and to nothing else, but are not chosen."""
        words = self.use.words
        own = (at for at in sorted(self.use.own) if self.weights.get(at) == OWN and at not in self.tokens)
        return [at for at in own if words[at].is_content]


@dataclass(frozen=True)
class Core:
    choices: list[Choice]  # each has the same words, in the same order
    peers: int  # the uses that have its first word

    @property
    def keys(self) -> list[str]:
        first = self.choices[0]
        return [first.use.words[at].key for at in first.tokens]


Found = list[tuple[Choice, int]]  # the uses that have some word, each with its token


def find_cores(uses: Sequence[Use], headword: Headword, wanted: int) -> Iterator[Core]:
    """Single uses make cores only until `wanted` words have been found that recur."""
    choices = [Choice(use, use.weights()) for use in uses]
    anchors = _anchors(choices, headword)
    strength = {key: _strength(found) for key, found in anchors.items()}
    recurring = 0
    while strength:
        key = max(strength, key=lambda key: (strength[key], key))
        found = [(choice, at) for choice, at in anchors[key] if not choice.tokens]
        if len(found) < len(anchors[key]):  # others have taken some of its uses, so it must queue again
            anchors[key], strength[key] = found, _strength(found)
            continue
        del strength[key]
        if len(found) == 1 and (len(uses) > MAX_SINGLE_USES or recurring >= wanted):
            continue
        if found:
            recurring += len(found) > 1
            for leaf in _grow(_choose(found), headword):
                yield Core(leaf, len(found))


def _anchors(choices: list[Choice], headword: Headword) -> dict[str, Found]:
    """The words that a translation can start from: those that are linked to the expression, or recur with it."""
    seen: dict[str, Found] = defaultdict(list)
    for choice in choices:
        words, weights = choice.use.words, choice.weights
        for key, at in {words[at].key: at for at in sorted(weights, key=weights.__getitem__)}.items():
            seen[key].append((choice, at))
    length, anchors = sum(len(choice.use.words) for choice in choices), {}
    for key, found in seen.items():
        first, at = found[0]
        if len(found) == 1 and first.weights[at] < OWN:
            continue
        support, word = [choice.weights[at] for choice, at in found], first.use.words[at]
        if max(support) < TAKEN or word.role in HELPERS or (headword.is_verbal and not word.is_content):
            continue
        open_uses = sum(weight >= TAKEN for weight in support)
        expected = length * word.rate
        recurs = open_uses > 1 and open_uses * (math.log(open_uses / expected) - 1) >= MIN_SURPRISE
        is_linked = OWN in support
        least = TAKEN if recurs and fmean(support) >= TAKEN else FREE if recurs and is_linked else OWN
        if kept := [each for each, weight in zip(found, support, strict=True) if weight >= least]:
            anchors[key] = kept
    return anchors


def _strength(found: Found) -> float:
    if not found:
        return 0.0
    use, at = found[0][0].use, found[0][1]
    word = use.words[at]
    is_light = (word.verb in use.grammar.light_verbs and word.verbness >= VERB) or not word.is_content
    # Of equally supported words, the rarer says more.
    return sum(choice.weights[at] for choice, at in found) * (LIGHT_FACTOR if is_light else 1) - word.rate


def _choose(found: Found) -> list[Choice]:
    for choice, at in found:
        choice.tokens.append(at)
    return [choice for choice, _ in found]


def verbness(choices: Sequence[Choice]) -> list[float]:
    """For each chosen word, how likely it is a verb in these uses."""
    places = range(len(choices[0].tokens))
    return [sum(choice.use.verbness(choice.tokens[place]) for choice in choices) / len(choices) for place in places]


def _grow(choices: list[Choice], headword: Headword) -> Iterator[list[Choice]]:
    """Split the uses by the further words that they share."""
    size, total = len(choices[0].tokens), len(choices)
    options = _neighbours(choices, headword) if size < (MAX_WORDS if total > 1 else MAX_SINGLE_WORDS) else {}
    while choices and options:
        node = _Node(choices, total, headword)
        scores = {key: score for key, found in options.items() if (score := node.score(found))}
        if not scores:
            break
        yield from _grow(_choose(options.pop(max(scores, key=lambda key: (scores[key], key)))), headword)
        choices = [choice for choice in choices if len(choice.tokens) == size]
        options = {
            key: left
            for key, found in options.items()
            if (left := [each for each in found if len(each[0].tokens) == size])
        }
    if choices:
        yield choices


def _neighbours(choices: list[Choice], headword: Headword) -> dict[str, Found]:
    """The words that stand near the chosen ones, each with its nearest token in each use."""
    options: dict[str, Found] = defaultdict(list)
    for choice in choices:
        use, chosen, near = choice.use, choice.tokens, dict[str, tuple[int, int]]()
        first, last, clause = min(chosen), max(chosen), use.clause
        verb_last = use.grammar.language.verb_last and headword.is_verbal
        for at in choice.weights:
            distance = max(first - at, at - last, 1)
            if at in chosen or (distance > LINKED_REACH and not verb_last):
                continue
            word, is_in_clause = use.words[at], clause[first] <= clause[at] <= clause[last]
            is_far_verb = (
                headword.is_verbal
                and word.verbness >= VERB
                and (verb_last or (at < first and word.verb in use.grammar.light_verbs))
            )
            if word.role in HELPERS and (choice.has_verb() or (not verb_last and not _leads_to(use, at, first))):
                continue
            if is_in_clause and (distance <= REACH or is_far_verb or (at in use.own and headword.is_verbal)):
                near[word.key] = min(near.get(word.key, (distance, at)), (distance, at))
        for key, (_, at) in near.items():
            options[key].append((choice, at))
    return options


def _leads_to(use: Use, helper: int, token: int) -> bool:
    """Whether no noun or verb stands between a form of `be` or `have` and its complement."""
    between = (word for word in use.words[helper + 1 : token] if word.is_content)
    return helper < token and all(word.word_class != "noun" and word.verbness < VERB for word in between)


class _Node:
    """Uses that have made the same choices. `total` counts those too that have since gone on to a further word."""

    def __init__(self, choices: list[Choice], total: int, headword: Headword) -> None:
        self.total, self.headword, first = total, headword, choices[0]
        self.keys = [first.use.words[at].key for at in first.tokens]
        self.size, chances = len(first.tokens), verbness(choices)
        self.verb = chances.index(max(chances)) if max(chances) >= VERB else None
        self.is_light = self.verb is not None and (
            (word := first.use.words[first.tokens[self.verb]]).verb in first.use.grammar.light_verbs
            or not word.is_content
        )
        # Where most uses have further linked words, what is chosen so far is only a piece.
        self.is_piece = 2 * sum(bool(choice.loose()) for choice in choices) > len(choices)

    def score(self, found: Found) -> float:
        """How much speaks for a further word; 0 if it is no part of the translation."""
        count, (first, at) = len(found), found[0]
        if count == 1 and first.weights[at] < TAKEN:
            return 0.0
        support = sum(choice.weights[at] for choice, at in found)
        word, weight = first.use.words[at], support / count
        is_verb = sum(choice.use.verbness(at) for choice, at in found) >= VERB * count
        bond = max(first.use.lexicon.bond(key, word.key) for key in self.keys)
        support *= 1 + (bond > 0)
        is_bound = bond >= MIN_BOND and weight >= TAKEN and word.is_content and count >= MIN_SHARE / 2 * self.total
        if not self.headword.is_verbal:
            return support * (
                is_bound or self._is_part(found, weight, bond, completes=self.size < self.headword.size, reach=2)
            )
        if word.role in (Role.PARTICLE, Role.PREPOSITION):
            return support * self._is_particle(found, bond)
        if is_verb and self.verb is None:
            return self._as_verb(found, weight, bond) * (2 * support if word.is_content else 0.5 * support)
        if not word.is_content:
            return 0.0
        if is_verb:  # `put an end`, where `end` seemed the verb, and `make ends meet`
            is_light = word.verb in first.use.grammar.light_verbs
            follows = sum(at > min(choice.tokens) for choice, at in found)
            leads = is_light and not self.is_light and (first.use.grammar.language.verb_last or 2 * follows < count)
            share = MIN_COMPLETING_SHARE if leads and self._has_article(found) else MIN_SHARE
            return support * ((count > 1 or (leads and bond > 0)) and weight >= FREE and count >= share * self.total)
        return support * (
            is_bound or self._is_part(found, weight, bond, completes=self.size == 1 and self.verb is not None, reach=3)
        )

    def _has_article(self, found: Found) -> bool:
        return 2 * sum(choice.use.verbness(choice.tokens[0]) < VERB for choice, _ in found) > len(found)

    def _is_part(self, found: Found, weight: float, bond: float, completes: bool, reach: int) -> bool:
        count, (first, at) = len(found), found[0]
        if bond and completes and weight >= FREE and (count > 1 or at in first.use.own or self.is_light):
            return count >= MIN_COMPLETING_SHARE * self.total
        if count == 1:
            is_near = min(abs(at - other) for other in first.tokens) <= reach
            return weight == OWN and is_near and self.is_piece and (completes or self.total == 1)
        linked = sum(at in choice.use.own for choice, at in found) / count
        if weight >= FREE and linked >= 0.5:
            return count >= (MIN_COMPLETING_SHARE if completes else MIN_SHARE) * self.total
        if weight >= 0.5 and completes and (self.is_light or not self.headword.is_verbal):
            return count >= MIN_SHARE / 2 * self.total
        return weight >= TAKEN and count >= MIN_UNLINKED_SHARE * self.total and (count > 2 or weight >= FREE)

    def _is_particle(self, found: Found, bond: float) -> bool:
        """It follows the verb closely. Uses in which it does not are taken out of `found`."""
        if self.verb is None:
            return False
        found[:] = [
            (choice, at)
            for choice, at in found
            if choice.tokens[self.verb] < at <= max(choice.tokens) + REACH
            and not any(
                choice.use.verbness(other) >= 0.7 and choice.use.words[other - 1].role is not Role.ARTICLE
                for other in range(choice.tokens[self.verb] + 1, at)
            )
        ]
        if len(found) == 1:
            choice, at = found[0]
            is_next = at == max(choice.tokens) + 1
            return (
                (is_next or bond > 0 or at in choice.use.own)
                if self.size == 1
                else is_next and bond > 0 and self.total <= 2
            )
        return bool(found) and (self.size == 1 or len(found) >= MIN_SHARE * self.total)

    def _as_verb(self, found: Found, weight: float, bond: float) -> bool:
        """Light verbs and copulas often go unlinked, or are linked to some other verb of the sentence."""
        first, at = found[0]
        use, word = first.use, first.use.words[at]
        is_light = word.verb in use.grammar.light_verbs or not word.is_content
        if len(found) > 1:
            return weight >= (0.2 if is_light or bond or len(found) >= MIN_SHARE * self.total else 0.5)
        precedes = 0 < min(first.tokens) - at <= 3 or (use.grammar.language.verb_last and is_light)
        return weight == OWN or bond > 0 or (precedes and weight >= FREE)
