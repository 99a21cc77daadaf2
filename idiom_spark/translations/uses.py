"""One use of an expression in one aligned pair: the target's words, and how much speaks for each as its translation."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from idiom_spark.schemas.packed import SEPARATOR
from idiom_spark.translations.grammar import Role
from idiom_spark.translations.headwords import Headword
from idiom_spark.translations.lexicon import VERB, Lexicon, Word

# The weight of a token that is linked to the expression, to nothing that has a meaning of its own, or to another word.
OWN, FREE, TAKEN = 1.0, 0.6, 0.35
# The factor where another source word of the sentence usually has this translation, whatever the links say.
EXPLAINED = {OWN: 0.5, FREE: 0.2, TAKEN: 0.1}
CUE_FACTOR = 4  # how much likelier a word is a verb after `to`, a modal or a subject
LIKELY_VERB, SURE_VERB = 0.6, 0.8
PARTICLE_REACH, WINDOW = 4, 5
NOUN_OPENERS = (Role.ARTICLE, Role.DETERMINER)
HELPERS = (Role.COPULA, Role.AUXILIARY)
_IS_PUNCTUATION = attrgetter("is_punctuation")
_SENTENCE_OPENERS = frozenset('".!?:„“«¿¡')
# What tokenisers cut apart, though it is one word: `red - handed`, `Europe ' s`, `l ' eau`.
_CUT_WORD = re.compile(r"\w+( - \w+)+|['’] s\b|(?<!\S)(\w|\w*qu|aujourd) ['’](?= )")


class Pair(NamedTuple):
    source: str  # packed words
    positions: Sequence[int]  # of the expression's words
    target: str  # tokens, separated by spaces
    text: str  # the target as running text
    links: Sequence[int]  # in turn a word's position and a token's


class Use:
    """The target's tokens end in a full stop of our own, so that both neighbours of each token exist."""

    def __init__(self, pair: Pair, headword: Headword, lexicon: Lexicon) -> None:
        self.headword, self.lexicon, self.grammar = headword, lexicon, lexicon.grammar
        self.source = pair.source.split(SEPARATOR)
        self.positions = headword.positions(self.source, pair.positions)
        self.tokens = f"{pair.target} .".split(" ")
        self.links = list(zip(pair.links[::2], pair.links[1::2], strict=True))
        self.pieces: dict[int, list[str]] = {}  # of the tokens that were mended
        if " - " in pair.target or " ' " in pair.target or " ’ " in pair.target:
            self._mend_tokens(pair)
        self.own = {token for word, token in self.links if word in self.positions}
        self.words = list(map(lexicon.__getitem__, self.tokens))
        self.particle_of: dict[int, int] = {}  # of a verb that is cited as one word with it
        if self.grammar.language.verb_last:
            self._settle_classes()
        if self.grammar.language.particle_prefix:
            self._join_particles()

    @cached_property
    def taken_by(self) -> dict[int, str]:
        """For the tokens that are linked to other source words: the letter of such a word's class."""
        source, ignored = self.source, self.headword.grammar.helpers
        links = ((source[word], token) for word, token in self.links if word not in self.positions)
        return {token: word[-1] for word, token in links if word not in ignored}

    @cached_property
    def clause(self) -> list[int]:
        """By token: how many punctuation marks precede it."""
        return list(accumulate(map(_IS_PUNCTUATION, self.words)))

    def in_clause(self, at: int, tokens: Iterable[int]) -> list[int]:
        """Those of the tokens that exist, and that no punctuation parts from the one `at`."""
        clause = self.clause
        return [other for other in tokens if 0 <= other < len(clause) - 1 and clause[other] == clause[at]]

    def plain_keys(self, at: int) -> list[str]:
        """The keys that a word's tokens have by themselves."""
        particle = [self.tokens[self.particle_of[at]]] if at in self.particle_of else []
        return [self.lexicon[token].key for token in (*self.pieces.get(at, self.tokens[at : at + 1]), *particle)]

    def weights(self) -> dict[int, float]:
        """The tokens that can be a main word of the translation, and how much speaks for each."""
        source, positions, headword = self.source, self.positions, self.headword
        others = set(source).difference(headword.grammar.helpers, (source[at] for at in positions))
        # Aligners give the leftovers to an expression's prepositions and articles.
        main = {at for at in positions if source[at][-1] not in "PD" or not headword.has_noun}
        own, taken_by, found = {token for word, token in self.links if word in main}, self.taken_by, {}
        # Links miss verbs far more than other words, so only those are sought in the whole sentence.
        is_located = own and not headword.is_verbal
        start, stop = (max(min(own) - WINDOW, 0), max(own) + WINDOW + 1) if is_located else (0, -1)
        for at, word in enumerate(self.words[start:stop], start):
            if word.is_content or ((headword.is_verbal or at in self.own) and self._is_main_word(at)):
                weight = OWN if at in own else TAKEN if taken_by.get(at, "X") in "NEVAR" else FREE
                is_explained = word.is_content and not word.sources.isdisjoint(others)
                if is_explained or (weight < OWN and word.verbness >= VERB and self._governs_infinitive(at)):
                    weight *= EXPLAINED[weight]
                found[at] = weight
        return found

    def _is_main_word(self, at: int) -> bool:
        word = self.words[at]
        if self.headword.is_verbal:
            return not self._helps(at) if word.role in HELPERS else self.is_particle(at)
        if word.role in HELPERS:
            return self.headword.has_verb and at in self.own and not self._helps(at)
        is_adverb = word.role in (Role.PARTICLE, Role.OTHER) and word.form not in self.grammar.verb_cues
        is_quantifier = word.role is Role.DETERMINER and not self.headword.has_noun
        return at in self.own and (is_adverb or is_quantifier) and word.form[0].isalnum()

    def _governs_infinitive(self, at: int) -> bool:
        """As in `going to leave`."""
        is_marked = self.words[at + 1].form == self.grammar.language.infinitive_marker
        return is_marked and not self.grammar.language.verb_last and self.verbness(at + 2) >= LIKELY_VERB

    def _helps(self, at: int) -> bool:
        """Whether this form of `be` or `have` only inflects another verb."""
        words = self.words
        if self.grammar.language.verb_last:
            clause = (words[other] for other in self.in_clause(at, range(at - 3, at + 15)) if other != at)
            return any(word.is_participle and word.is_content and word.verbness >= VERB for word in clause)
        after = at + 1
        while words[after].role in (Role.OTHER, Role.PRONOUN) or (
            words[after].word_class == "adverb" and after == at + 1
        ):
            after += 1
        word = words[min(after + (words[after].form == self.grammar.language.infinitive_marker), len(words) - 1)]
        if word.form == word.verb and word.is_content:  # `do not know` and `have to go`, but `have fun`
            return word.verbness >= (VERB if after > at + 1 or word is not words[after] else SURE_VERB)
        return self._is_inflected(word) or word.verbness >= VERB

    def _is_inflected(self, word: Word) -> bool:
        """A participle or a gerund, and not an adjective that looks like one."""
        has_ending = word.is_participle or bool(word.verb and self.grammar.gerund.search(word.form))
        return has_ending and (word.verbness >= VERB or word.word_class not in ("adjective", "noun"))

    def is_particle(self, at: int) -> bool:
        """A particle, or a preposition that has no object: `come about`."""
        word = self.words[at]
        if word.role is not Role.PREPOSITION or self.grammar.language.particle_prefix:
            return word.role is Role.PARTICLE
        is_stranded = self.words[at + 1].role in (Role.PUNCTUATION, Role.CONJUNCTION, Role.PREPOSITION)
        return is_stranded and word.form in self.grammar.separable

    def verbness(self, at: int) -> float:
        """How likely the token is a verb, given its neighbours."""
        word, grammar = self.words[at], self.grammar
        if not word.verb or not word.is_content:
            return word.verbness
        earlier, before, after = self.words[at - 2], self.words[at - 1], self.words[at + 1]
        if before.role in NOUN_OPENERS:  # some articles are pronouns too, as French `les` and Dutch `het`
            return word.verbness * (1 if grammar.infinitive and word.verbness >= SURE_VERB else 0.2)
        follows_preposition = before.role is Role.PREPOSITION
        is_object = before.form in grammar.persons and earlier.is_content and earlier.verbness >= VERB
        is_goal = follows_preposition and earlier.verb in grammar.light_verbs
        if before.form in grammar.verb_cues and not is_object and not is_goal:
            return min(1, CUE_FACTOR * word.verbness + 0.3 * (word.word_class != "noun" or not follows_preposition))
        if follows_preposition:  # as in `come to light`
            is_verb_form = grammar.is_infinitive(word.form) or grammar.gerund.search(word.form)
            return max(word.verbness, VERB * (word.word_class != "noun")) if is_verb_form else 0.2 * word.verbness
        if before.role in HELPERS and self._is_inflected(word):
            return max(word.verbness, SURE_VERB)
        if before.word_class == "adjective" and earlier.role in NOUN_OPENERS and not grammar.infinitive:
            return 0.3 * word.verbness
        if (
            after.role is Role.PREPOSITION
            and word.verbness < LIKELY_VERB
            and word.form == word.lemma
            and not grammar.infinitive
        ):
            return word.verbness / 2
        has_object = after.role is Role.ARTICLE and not grammar.language.verb_last
        return max(word.verbness, LIKELY_VERB * (after.role is Role.PARTICLE or has_object))

    def written(self, at: int) -> str:
        """The token with the capitals that it has inside a sentence."""
        word = self.words[at]
        if self.words[at - 1].form in _SENTENCE_OPENERS or self.is_lowercased:
            return word.spelling
        return self.tokens[at].replace("’", "'")[: len(word.form)]

    @cached_property
    def is_lowercased(self) -> bool:
        return "".join(self.tokens).islower()

    @cached_property
    def source_clause(self) -> set[str]:
        """The lemmas between the punctuation marks around the expression, without its own."""
        source, start, stop = self.source, min(self.positions), max(self.positions)
        while start > 0 and source[start - 1][0].isalnum():
            start -= 1
        while stop < len(source) and source[stop][0].isalnum():
            stop += 1
        return {source[at][:-2].lower() for at in range(start, stop) if at not in self.positions}

    def _mend_tokens(self, pair: Pair) -> None:
        continues = [False] * len(self.tokens)
        for found in _CUT_WORD.finditer(pair.target):
            if found[0].replace(" ", "") in pair.text:
                first, more = pair.target.count(" ", 0, found.start()), found[0].count(" ")
                continues[first + 1 : first + 1 + more] = [True] * more
        number = list(accumulate((not each for each in continues), initial=-1))[1:]
        tokens = [""] * (number[-1] + 1)
        for at, token in zip(number, self.tokens, strict=True):
            if tokens[at]:
                self.pieces.setdefault(at, [tokens[at]]).append(token)
            tokens[at] += token
        self.tokens, self.links = tokens, [(word, number[token]) for word, token in self.links]

    def _settle_classes(self) -> None:
        """German tells its nouns by their capital, and Dutch `zijn` before a noun is a possessive."""
        words, grammar = self.words, self.grammar
        for at, word in enumerate(words):
            if word.role is Role.COPULA and word.form in grammar.possessives and words[at + 1].word_class == "noun":
                words[at] = replace(word, role=Role.ARTICLE, verb="", verbness=0.0)
            elif word.is_participle and word.is_content and self._ends_clause(at):
                words[at] = replace(word, verbness=max(word.verbness, LIKELY_VERB))
            elif word.verb and grammar.language.capital_nouns and self.written(at).istitle():
                noun = word.form if word.lemma == word.verb else word.lemma
                words[at] = Word(
                    word.form, noun, word.spelling, Role.CONTENT, noun, "", 0, "noun", word.rate, word.sources
                )

    def _ends_clause(self, at: int) -> bool:
        after = self.words[at + 1].role
        return self.tokens[at].islower() and (after is Role.PUNCTUATION or after in HELPERS)

    def _join_particles(self) -> None:
        """`gibt ... auf` and `op te geven` are forms of `aufgeben` and `opgeven`."""
        words = self.words
        for at in [at for at, word in enumerate(words) if word.form in self.grammar.separable]:
            after = words[at + 1]
            if after.role in (*NOUN_OPENERS, Role.PRONOUN) or (after.is_content and after.verbness < VERB):
                continue
            near = self.in_clause(at, (*range(at + 1, at + PARTICLE_REACH), *range(at - 1, -1, -1)))
            verbs = [
                other
                for other in near
                if words[at].form + words[other].verb in self.lexicon.verbs and words[other].verb
            ]
            if not verbs and after.role is Role.PUNCTUATION:  # here it can be nothing else
                verbs = [
                    other
                    for other in near
                    if words[other].is_content and words[other].verbness >= VERB and not words[other].is_participle
                ]
            for other in verbs[:1]:
                words[other], words[at] = self.lexicon.with_particle(words[other], words[at].form), self.lexicon["-"]
                self.particle_of[other] = at
                self.links += [(word, other) for word, token in self.links if token == at]
                self.own |= {other} if at in self.own else set()
