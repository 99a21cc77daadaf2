"""What stands around each noun and verb: the syntactic variant of an occurrence."""

from functools import cached_property

import numpy as np

from idiom_spark.candidates.relations import Edges, Relations
from idiom_spark.config import Pattern
from idiom_spark.execution.arrays import Array, first_by, marked
from idiom_spark.schemas.packed import DETERMINERS, Variant
from idiom_spark.text.languages.schemes import DETERMINER, PRONOUN

NONE, DEFINITE, INDEFINITE, POSSESSIVE, NEGATIVE, OTHER_DETERMINER = range(len(DETERMINERS))


class Wording:
    """Arrays are indexed like those of Relations."""

    def __init__(self, relations: Relations) -> None:
        self.relations, self.trees, self.words = relations, relations.trees, relations.words
        self.language, self.size = relations.language, relations.size + 1

    @cached_property
    def determiner(self) -> Array:
        relations = self.relations
        is_determiner = np.isin(relations.word_class, (DETERMINER, PRONOUN)) & relations.has("determiner")
        return first_by(*relations.modifiers(is_determiner), self.size)

    @cached_property
    def contracted(self) -> Array:
        """Prepositions that hold an article, in one word (`zum`) or in one token of two words."""
        whole = self.words.form.isin(self.language.contractions)[: self.size - 1]
        followed = np.roll(self.trees.surface.isin({""}) & (self.trees.word_class == DETERMINER), -1)
        return np.append(whole | followed, False)

    @cached_property
    def kind_of_determiner(self) -> Array:
        """What kind each word would be as a determiner."""
        relations, language = self.relations, self.language
        kinds = {
            POSSESSIVE: relations.is_a("possessive") | relations.lemma_in(language.possessives),
            NEGATIVE: relations.is_a("negative") | relations.lemma_in(language.negative_determiners),
            DEFINITE: relations.is_a("definite") | relations.lemma_in(language.definite_articles),
            INDEFINITE: relations.is_a("indefinite") | relations.lemma_in(language.indefinite_articles),
        }
        return np.select(list(kinds.values()), list(kinds), OTHER_DETERMINER)

    @cached_property
    def determiner_kind(self) -> Array:
        """The kind of each noun's determiner."""
        relations = self.relations
        kind = np.where(self.determiner >= 0, self.kind_of_determiner[self.determiner], NONE)
        nouns, prepositions = (self.words.position[ends] for ends in relations.prepositions)
        kind[nouns[self.contracted[prepositions]]] = DEFINITE
        return kind

    @cached_property
    def modifiers(self) -> Edges:
        """Adjectives, and the first nouns of compounds that are written apart."""
        edges = zip(self.relations.adjectives, self.relations.compounds, strict=True)
        nouns, modifiers = (np.concatenate(ends) for ends in edges)
        is_token = nouns < self.size - 1
        return nouns[is_token], modifiers[is_token]

    @cached_property
    def noun_bits(self) -> Array:
        relations, words = self.relations, self.words
        # Without features, a form that is not the lemma is the best sign of a plural.
        plural = relations.is_a("plural").copy()
        unmarked = np.flatnonzero(relations.is_noun & ~plural & ~relations.is_a("singular"))
        same = words.form[unmarked].combine(words.word[unmarked], lambda form, word: form if form == word[:-2] else "")
        plural[unmarked] = same.isin({""})
        attribute = marked(relations.head[relations.has("attribute")], self.size)
        return np.append((self.determiner_kind + Variant.PLURAL * plural + Variant.ATTRIBUTE * attribute)[:-1], 0)

    @cached_property
    def _verb_bits(self) -> Array:
        return np.append(Variant.PASSIVE * self.relations.is_passive[:-1], 0)

    @cached_property
    def in_other_case(self) -> Array:
        return np.append(
            self.trees.features.numbers(lambda text: "Case=" in text and "Case=Nom" not in text, bool), False
        )

    def syntax(self, noun: Array, verb: Array, own_modifiers: Array | int) -> Array:
        """The bits that need no pattern. `own_modifiers` are words of the expression, and so no variation."""
        is_modified = np.bincount(self.modifiers[0], minlength=self.size)[noun] > own_modifiers
        return self.noun_bits[noun] | self._verb_bits[verb] | Variant.MODIFIED * is_modified

    def variants(self, pattern: Pattern, noun: Array, verb: Array) -> Array:
        """The Variant of each occurrence, given its noun and its verb, either of which may be -1."""
        is_open = ~np.isin(noun, self.words.position[self.words.compound_parts[0]])
        own = sum(("adjective" in word.relation) + ("compound" in word.relation) * is_open for word in pattern.words)
        variant = self.syntax(noun, verb, own)
        uncitable = variant & Variant.DETERMINER == OTHER_DETERMINER
        if "verb" in pattern.classes and "preposition" not in pattern.classes:
            # A passive's subject and the noun before a relative clause are not in the object's case.
            uncitable |= (noun >= 0) & ((variant & Variant.PASSIVE > 0) | (self.relations.verb[noun] != verb))
        return variant | Variant.UNCITABLE * uncitable
