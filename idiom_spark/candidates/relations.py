"""The relations between words, the same whatever the label scheme and however the clause is built.

`Rolle` is the object of `spielen` also when an auxiliary stands between them, in the passive, as the antecedent
of a relative pronoun, and as a second conjunct.
"""

from functools import cache, cached_property

import numpy as np

from idiom_spark.candidates.words import Words
from idiom_spark.corpus.trees import Trees
from idiom_spark.execution.arrays import Array, Coded, first_by, marked, matches
from idiom_spark.text.casing import lower_strings
from idiom_spark.text.languages import Language
from idiom_spark.text.languages.schemes import ADJECTIVE, DETERMINER, NAME, NOUN, OTHER, PREPOSITION, PRONOUN, VERB

Edges = tuple[Array, Array]  # heads and dependents

RELATIONS = (
    "subject",
    "object",
    "indirect_object",
    "oblique",
    "preposition",
    "particle",
    "adjective",
    "compound",
    "genitive",
    "adverb",
)
MAX_VERB_CHAIN = 5
MAX_SHARING_DISTANCE = 3


def _together(*edges: Edges) -> Edges:
    return np.concatenate([heads for heads, _ in edges]), np.concatenate([dependents for _, dependents in edges])


class Relations:
    """Arrays of tokens end in one entry for "no token", so that -1 can be looked up like any index."""

    def __init__(self, trees: Trees, words: Words, language: Language) -> None:
        self.trees, self.words, self.language, self.size = trees, words, language, len(trees)
        self.has = cache(lambda role: np.append(trees.has(role), False))
        self.is_a = cache(lambda quality: np.append(trees.is_a(quality), False))
        self.tokens = np.append(np.arange(self.size), -1)
        self.head = np.append(trees.head, -1)
        self.word_class = np.append(words.word_class[: self.size], OTHER)
        self.is_verb, self.is_noun = self.word_class == VERB, np.isin(self.word_class, (NOUN, NAME))

    def edges(self, relation: str) -> Edges:
        """The edges of one of RELATIONS, or else of a label as the file has it."""
        if relation in RELATIONS:
            return getattr(self, f"{relation}s")
        dependents = np.flatnonzero(self.trees.label.isin({relation.lower()}) & (self.trees.head >= 0))
        return self.head[dependents], dependents

    @cached_property
    def _lowercase_lemma(self) -> Coded:
        return self.trees.lemma.apply(lambda lemmas: lower_strings(lemmas, self.language))

    def lemma_in(self, lemmas: list[str]) -> Array:
        return np.append(self._lowercase_lemma.isin(lemmas), False)

    def child(self, wanted: Array) -> Array:
        """Each token's first dependent among the wanted."""
        children = np.flatnonzero(wanted & (self.head >= 0))
        return first_by(self.head[children], children, self.size + 1)

    @cached_property
    def previous_conjunct(self) -> Array:
        """The conjunct before each later one. Every other token stands for itself."""
        previous = np.where(self.has("coordinator")[self.head], self.head[self.head], self.head)
        alike = (self.word_class == self.word_class[previous]) | (self.is_noun & self.is_noun[previous])
        return np.where(self.has("conjunct") & alike & (previous >= 0), previous, self.tokens)

    @cached_property
    def first_conjunct(self) -> Array:
        first = self.previous_conjunct
        while not np.array_equal(further := first[first], first):
            first = further
        return first

    @cached_property
    def governor(self) -> Array:
        """The head, which later conjuncts share with the first."""
        return self.head[self.first_conjunct]

    def plays(self, role: str) -> Array:
        return self.has(role)[self.first_conjunct] & (self.governor >= 0)

    @cached_property
    def _chains(self) -> tuple[Array, Array]:
        """Below each auxiliary its main verb, and whether the way there leads through a passive."""
        main, passive = self.tokens, np.zeros(self.size + 1, bool)
        if not self.trees.scheme.auxiliaries_are_heads:
            return main, passive
        participle, is_copula = self.is_a("participle"), self.lemma_in(self.language.copulas)
        stative = self.has("predicative") & participle & is_copula[self.head]
        below = self.child(self.is_verb & ((self.has("verb_complement") & ~self.is_a("finite")) | stative))
        below = np.where(self.is_a("auxiliary"), below, -1)
        with_zu = self.is_a("marked_infinitive") | (self.child(self.has("infinitive_marker")) >= 0)
        makes_passive = (
            self.lemma_in(self.language.passive_auxiliaries) & participle[below] & ~self.is_a("auxiliary")[below]
        )
        makes_passive |= is_copula & (stative[below] | with_zu[below])
        for _ in range(MAX_VERB_CHAIN):
            passive, main = passive | makes_passive[main], np.where(below[main] >= 0, below[main], main)
        return main, passive

    @property
    def main_verb(self) -> Array:
        """The verb below an auxiliary that is its head. Every other token stands for itself."""
        return self._chains[0]

    @cached_property
    def verb(self) -> Array:
        """The main verb that each token depends on, or -1."""
        return np.where(self.is_verb[self.governor], self.main_verb[self.governor], -1)

    @cached_property
    def _relatives(self) -> tuple[Array, Array]:
        """The first relative word of each relative clause, and the clause's top."""
        pronoun = np.append(self.words.form.isin(self.language.relative_pronouns)[: self.size], False)
        words = np.flatnonzero(self.is_a("relative") | (pronoun & ~self.is_noun[self.head]))
        clause, is_clause = self.head[words], self.plays("relative_clause")
        for _ in range(MAX_VERB_CHAIN):
            clause = np.where(is_clause[clause], clause, self.head[clause])
        found = (
            is_clause[clause] & (words < clause) & (words > self.governor[clause]) & self.is_noun[self.governor[clause]]
        )
        first = first_by(clause[found], words[found], self.size + 1)
        return first[first >= 0], np.flatnonzero(first >= 0)

    @cached_property
    def referent(self) -> Array:
        """The noun that a relative pronoun stands for. Every other token stands for itself."""
        words, clauses = self._relatives
        referent = self.tokens.copy()
        is_pronoun = np.isin(self.word_class[words], (PRONOUN, DETERMINER))
        referent[words[is_pronoun]] = self.governor[clauses[is_pronoun]]
        return referent

    def _arguments(self, wanted: Array) -> Edges:
        dependents = np.flatnonzero(wanted & (self.verb >= 0))
        return self.verb[dependents], self.referent[dependents]

    @cached_property
    def is_passive_subject(self) -> Array:
        return self.plays("passive_subject") | (self.plays("subject") & self._chains[1][self.governor])

    @cached_property
    def subjects(self) -> Edges:
        return self._arguments(self.plays("subject") & ~self.is_passive_subject)

    @cached_property
    def indirect_objects(self) -> Edges:
        return self._arguments(self.plays("indirect_object"))

    @cached_property
    def _passive_objects(self) -> Edges:
        """Passive subjects, and nouns before a participle: `the measures taken`."""
        bare = self.child(self.plays("object") | self.plays("subject") | self.plays("passive_subject")) < 0
        clauses = np.flatnonzero(self.plays("participle_clause") & self.is_a("past_participle") & bare)
        return _together(self._arguments(self.is_passive_subject), (clauses, self.governor[clauses]))

    @cached_property
    def is_passive(self) -> Array:
        return marked(self._passive_objects[0], self.size + 1)

    @cached_property
    def objects(self) -> Edges:
        # Some treebanks call a light verb's noun a part of the verb.
        is_part = self.plays("nominal_part") & (self.word_class == NOUN) & ~marked(self.phrases[2], self.size + 1)
        own = _together(self._arguments(self.plays("object") | is_part), self._passive_objects, self._bare_relatives())
        return _together(own, self._shared(own))

    def _bare_relatives(self) -> Edges:
        """`the role we play`: a relative clause that has a subject and lacks anything else the noun could be."""
        stranded = (self.word_class == PREPOSITION) & self.has("prepositional_phrase")
        stranded &= self.child(np.ones(self.size + 1, bool)) < 0
        filled = self.child(self.has("object") | self.has("verb_complement") | stranded) >= 0
        filled |= marked(self._relatives[1], self.size + 1) | self.lemma_in(self.language.copulas)
        gapped = self.has("relative_clause") & self.is_verb & (self.child(self.has("subject")) >= 0) & ~filled
        clauses = np.flatnonzero(gapped & self.language.bare_relatives)
        return clauses, self.head[clauses]

    def _shared(self, objects: Edges) -> Edges:
        """`Maßnahmen planen und ergreifen`: verbs with only a conjunction between them share an object."""
        later = np.flatnonzero(self.is_verb & (self.previous_conjunct != self.tokens))
        earlier = self.previous_conjunct[later]
        words_before = np.cumsum(self.word_class != OTHER)
        close = (later - earlier <= MAX_SHARING_DISTANCE) & (words_before[later] - words_before[earlier] == 1)
        givers, takers = np.append(earlier[close], later[close]), np.append(later[close], earlier[close])
        lacking = ~marked(objects[0], self.size + 1)[takers] & ~self.is_a("auxiliary")[takers]
        pair, edge = matches(givers[lacking], objects[0])
        return takers[lacking][pair], objects[1][edge]

    @cached_property
    def phrases(self) -> tuple[Array, Array, Array]:
        """The governor, preposition and noun of each prepositional phrase."""
        is_preposition = self.word_class == PREPOSITION
        if self.trees.scheme.prepositions_are_heads:
            nominal = self.is_noun | (self.referent != self.tokens)
            nouns = np.flatnonzero(nominal & self.plays("prepositional_object") & is_preposition[self.governor])
            # In `im Bereich Umwelt`, a flat noun phrase, only the first noun is the object.
            nouns = nouns[self.child(marked(nouns, self.size + 1))[self.governor[nouns]] == self.first_conjunct[nouns]]
            prepositions = tops = self.governor[nouns]
            is_phrase = self.plays("prepositional_phrase")
        else:
            case = self.child(self.has("case") & is_preposition)
            case = np.where(case >= 0, case, case[self.first_conjunct])
            # Dutch hangs the noun of `in de steek` on its preposition.
            fixed = np.flatnonzero(self.has("fixed") & self.is_noun & is_preposition[self.head])
            fixed = fixed[self.is_verb[self.head[self.head[fixed]]]]
            case[fixed] = self.head[fixed]
            nouns = np.flatnonzero(case >= 0)
            prepositions = case[nouns]
            tops = np.where(np.isin(nouns, fixed), prepositions, nouns)
            is_phrase = self.plays("prepositional_phrase") | (self.plays("nominal_part") & (self.verb >= 0))
            is_phrase[self.head[fixed]] = True
        governors = np.where(self.verb[tops] >= 0, self.verb[tops], self.governor[tops])
        # Universal Dependencies make the noun the head of `in der Lage sein`.
        copula = self.child(self.has("copula") & self.is_verb)[tops]
        governors = np.where(copula >= 0, copula, np.where(is_phrase[tops], governors, -1))
        found = governors >= 0
        return governors[found], prepositions[found], nouns[found]

    def _phrase_nouns(self) -> Array:
        return self.referent[self.phrases[2]]

    @cached_property
    def obliques(self) -> Edges:
        fused = self.verb[self.words.fused], self.words.fused_parts[1]
        return _together((self.phrases[0], self._phrase_nouns()), fused)

    @cached_property
    def prepositions(self) -> Edges:
        return _together((self._phrase_nouns(), self.phrases[1]), self.words.fused_parts[::-1])

    @cached_property
    def preposition_governor(self) -> Array:
        """For each preposition among the words, what its phrase depends on. An antecedent can be in two phrases."""
        governor = np.full(len(self.words.position), -1)
        governor[self.phrases[1]], governor[self.words.fused_parts[0]] = self.phrases[0], self.verb[self.words.fused]
        return governor

    @cached_property
    def particles(self) -> Edges:
        return self.head[self.words.particles], self.words.particles

    @cached_property
    def phrase_noun(self) -> Array:
        """The noun that a determiner or adjective goes with. TIGER hangs both on the preposition."""
        noun_below = self.child(self.is_noun & self.has("prepositional_object"))
        is_flat = (self.word_class[self.governor] == PREPOSITION) & self.trees.scheme.auxiliaries_are_heads
        return np.where(is_flat, noun_below[self.governor], np.where(self.is_noun[self.governor], self.governor, -1))

    def modifiers(self, wanted: Array) -> Edges:
        dependents = np.flatnonzero(wanted & (self.phrase_noun >= 0))
        return self.phrase_noun[dependents], dependents

    @cached_property
    def adjectives(self) -> Edges:
        return self.modifiers(self.plays("adjective") & (self.word_class == ADJECTIVE))

    @cached_property
    def compounds(self) -> Edges:
        return _together(self.modifiers(self.plays("compound") & self.is_noun), self.words.compound_parts[::-1])

    @cached_property
    def genitives(self) -> Edges:
        return self.modifiers(self.plays("genitive") & self.is_noun & ~marked(self.phrases[2], self.size + 1))

    @cached_property
    def adverbs(self) -> Edges:
        return self._arguments(self.plays("adverb") | self.plays("predicative"))
