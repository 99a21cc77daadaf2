"""Which uses count: one that lies inside a longer expression is that expression's, and the same words count once."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from idiom_spark.candidates.nodes import Flag, Role
from idiom_spark.candidates.sentences import Sentences, any_of, entries_of, last_of
from idiom_spark.execution.arrays import Array, distinct, expand, first_by, offsets_by

# A longer expression claims the uses of a shorter one if it has this share of them.
CLAIMING_SHARE = 0.6
# Of a seed and a sequence with the same words, the sequence wins only if parsers mostly miss the seed.
SEED_BONUS = 2
MIN_RIVAL_SHARE = 0.4


@dataclass(frozen=True)
class Uses:
    """Uses of candidates of any shape."""

    members: Array
    id: Array  # of the expression
    evidence: Array  # its uses in the corpus, before merging
    precedence: Array  # its pattern's; the lowest is negative, for one that the user asked for
    is_sequence: Array
    is_phrase: Array

    def __getitem__(self, index: Array) -> "Uses":
        return Uses(*(getattr(self, field.name)[index] for field in fields(self)))

    @classmethod
    def concatenate(cls, *uses: "Uses") -> Self:
        return cls(*(np.concatenate([getattr(each, field.name) for each in uses]) for field in fields(cls)))


class Overlaps:
    """Pairs of uses that share a word. A use's words are the bits of a number, by their place in the sentence."""

    def __init__(self, text: Sentences, uses: Uses) -> None:
        self.text, self.uses, members = text, uses, uses.members
        tokens = np.arange(text.size + 1)
        self._bit = np.uint64(1) << (tokens - text.offsets[text.sentence] & 63).astype(np.uint64)
        # Articles vary, and a particle goes with its verb whether a pattern names it or not.
        self._bit[text.plays(Role.ARTICLE, Role.POSSESSIVE) | (tokens == text.size)] = 0
        self._bit[text.is_infinitive_marker & text.language.verb_last] = 0
        particles = np.flatnonzero(text.role == Role.PARTICLE)
        self._bit[text.parent[particles]] |= self._bit[particles]
        self.words = self.bits(np.ones(text.size + 1, bool))

        # Only uses that have a use's most telling word are compared with it.
        weight = text.lemma.lengths() + 100 * text.is_content + 100 * (text.is_content & ~text.is_verb)
        weight = np.where(text.has(Flag.PRONOUN), 50, weight) * (self._bit != 0)
        self.anchor = members[np.arange(len(members)), weight[members].argmax(axis=1)]
        use, token = entries_of(members)
        offsets = offsets_by(token, text.size)
        self.first, place = expand(offsets[self.anchor], offsets[self.anchor + 1])
        self.second = use[np.argsort(token, kind="stable")][place]
        # What the user asked for stands apart: it neither changes another candidate nor yields to one.
        others = (self.first != self.second) & (uses.precedence[self.first] >= 0) & (uses.precedence[self.second] >= 0)
        self.first, self.second = self.first[others], self.second[others]

    def bits(self, wanted: Array) -> Array:
        """Each use's words among the wanted tokens."""
        return np.bitwise_or.reduce(np.where(wanted, self._bit, np.uint64(0))[self.uses.members], axis=1)

    def kept(self) -> Array:
        """Which uses neither repeat another nor are a piece of one."""
        inside = self.words[self.first] & ~self.words[self.second] == 0
        short, long = self.first[inside], self.second[inside]
        uses, extra = self.uses, self.words[long] & ~self.words[short]
        standing = np.where(uses.is_sequence, uses.evidence, SEED_BONUS * uses.evidence).astype(np.float64)
        order = np.lexsort((np.arange(len(standing)), uses.id, -standing, uses.precedence))
        place = np.argsort(order)
        is_mixed = uses.is_sequence[short] != uses.is_sequence[long]
        is_beaten = np.where(
            is_mixed & (standing[short] != standing[long]),
            standing[long] > standing[short],
            place[long] < place[short],
        )
        loose, trailing = self._loose()
        is_own = (extra & loose[long] == 0) & (uses.is_sequence[short] | (extra & trailing[long] == 0))
        is_common = uses.evidence[long] >= CLAIMING_SHARE * uses.evidence[short]
        is_piece = is_common & ((is_own & uses.is_phrase[long]) | ~uses.is_phrase[short])
        is_one_token = (uses.members[:, 1] == uses.members[:, 0]) & (uses.members[:, 2] < 0)
        kept = np.ones(len(standing), bool)
        kept[short[np.where(extra == 0, is_beaten, is_piece & ~is_one_token[short])]] = False
        # `geht mir auf die Nerven` is only one of the ways to say `auf die Nerven gehen`.
        has_both = any_of(self.text.is_verb[uses.members]) & any_of(self.text.is_noun[uses.members])
        is_wording = (extra != 0) & (extra & ~loose[long] == 0) & uses.is_sequence[long] & ~is_common
        kept[long[is_wording & (has_both & ~uses.is_sequence)[short]]] = False
        return kept

    def _loose(self) -> tuple[Array, Array]:
        """The words of each sequence that come with many expressions without being theirs, and its last marker."""
        text, members, is_sequence = self.text, self.uses.members, self.uses.is_sequence
        is_loose = text.plays(Role.AUXILIARY, Role.NEGATION, Role.REFLEXIVE) | text.has(Flag.PRONOUN)
        is_loose |= text.plays(Role.MARKER) & text.is_verb[text.parent]
        is_loose |= text.plays(Role.SUBJECT) & text.has(Flag.PERSON)
        is_copula = text.has(Flag.COPULA) & (not text.language.cites_copula)
        first, last = members[:, 0], last_of(members)
        ties_in = text.plays(Role.COORDINATOR) | text.is_attribute_marker
        opening = np.where(ties_in[first], self._bit[first], np.uint64(0))
        trailing = np.where(text.role[last] == Role.MARKER, self._bit[last], np.uint64(0))
        return (self.bits(is_loose) | opening) * is_sequence | self.bits(is_copula), trailing * is_sequence

    def rivals(self, kept: Array, wanted: Array) -> tuple[Array, Array]:
        """Each wanted use beside each kept one that shares more than a verb with it, and is not much rarer."""
        first, second, evidence = self.first, self.second, self.uses.evidence
        both = kept[first] & kept[second] & (wanted[first] | wanted[second])
        first, second = first[both], second[both]
        shared = self.words[first] & self.words[second]
        anchor = self.anchor[first]
        counts = (shared & shared - np.uint64(1) != 0) | (self.text.is_content & ~self.text.is_verb)[anchor]
        use, rival = np.append(first[counts], second[counts]), np.append(second[counts], first[counts])
        fits = wanted[use] & (evidence[rival] >= MIN_RIVAL_SHARE * evidence[use])
        fits &= self.uses.id[use] != self.uses.id[rival]
        return np.divmod(distinct(use[fits] * len(kept) + rival[fits]), max(len(kept), 1))


def hosts(text: Sentences, uses: Uses, may_host: Array, times: float) -> Array:
    """For each use, the commonest expression on its verb, if that is so many times as frequent. Otherwise 0."""
    verb = text.verb(uses.members)
    order = np.lexsort((uses.id, -uses.evidence))
    order = order[may_host[order] & (verb[order] >= 0)]
    host = first_by(verb[order], order, text.size + 1)[verb]
    return np.where((host >= 0) & (uses.evidence[host] >= times * uses.evidence), uses.id[host], 0)
