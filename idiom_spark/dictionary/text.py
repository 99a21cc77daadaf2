"""A batch of trees as the finder sees it: what each word can be read as, and which words belong together."""

from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from idiom_spark.candidates.relations import Edges
from idiom_spark.candidates.wording import Wording
from idiom_spark.dictionary.lexicon import Lexicon, base_of, folded
from idiom_spark.dictionary.slots import GOVERNING, REFLEXIVE, parts_of
from idiom_spark.dictionary.units import Readings, Units
from idiom_spark.execution.arrays import Array, Coded, distinct, first_by, marked
from idiom_spark.schemas.packed import lemmas_of
from idiom_spark.text.languages.schemes import ADJECTIVE, ADVERB, DETERMINER, OTHER, PREPOSITION, PRONOUN, VERB


class Text(Units):
    """Parsed sentences."""

    def __init__(self, wording: Wording, lexicon: Lexicon) -> None:
        self.wording, self.relations, self.trees = wording, wording.relations, wording.trees
        super().__init__(self.trees.form, self.trees.offsets, lexicon)
        particles = wording.words.particles
        self.particle = first_by(self.trees.head[particles], particles, len(self.trees))
        self.word_class = self.trees.word_class

    @property
    def determiners(self) -> tuple[Array, Array]:
        return self.wording.determiner, self.wording.determiner_kind

    def _readings(self) -> Readings:
        lexicon, words, forms, single = self.lexicon, self.wording.words, self.trees.form, self.single
        whole = np.flatnonzero(self.particle >= 0)
        lemmas = [
            (self.unit_of[single], words.word[single].apply(lemmas_of)),
            (self.unit_of[whole], words.whole_word[whole].apply(lemmas_of)),
            (self.unit_of[whole], words.whole_form[whole]),
            self._possible_lemmas(single[self.word_class[single] == VERB]),  # lemmatisers miss rare forms
        ]
        # `mich` is `sich` where the subject says so, which taggers often miss.
        is_reflexive = self.relations.is_a("reflexive")[:-1] | (
            (self.trees.word_class == PRONOUN) & forms.apply(pc.utf8_lower).isin(self.reflexives)
        )
        prepositions = np.flatnonzero(self.trees.word_class == PREPOSITION)
        governing = forms[prepositions].map(lambda form: GOVERNING + folded(parts_of(form, lexicon)[0], lexicon))
        return [
            *self._written(words.form[single], lemmas),
            (self.unit_of[prepositions], governing),
            self._all_as(REFLEXIVE, is_reflexive),
        ]

    def is_whole_verb(self, units: Array, keys: Coded) -> Array:
        """Whether each key names its unit's verb with the separated particle."""
        words, lexicon, token = self.wording.words, self.lexicon, self.token[units]
        readings = (words.whole_word[token].apply(lemmas_of), words.whole_form[token])
        same = [each.combine(keys, lambda word, key: "=" * (base_of(word, lexicon) == key)) for each in readings]
        return same[0].isin({"="}) | same[1].isin({"="})

    def pairs(self, *edges: Edges) -> Array:
        """Sorted codes of pairs of units, for pairs of tokens. The two units of one token are a pair too."""
        first, second = (np.concatenate(ends) for ends in zip(*edges, strict=True))
        is_edge, double = (first >= 0) & (second >= 0) & (first != second), self.unit_of[self.double]
        first, second = (np.append(self.unit_of[ends[is_edge]], double + at) for at, ends in enumerate((first, second)))
        return distinct(np.minimum(first, second) * self.size + np.maximum(first, second))

    def are_among(self, pairs: Array, first: Array, second: Array) -> Array:
        codes = np.minimum(first, second) * self.size + np.maximum(first, second)
        return np.searchsorted(pairs, codes, "right") > np.searchsorted(pairs, codes)

    @cached_property
    def preposition_before(self) -> Array:
        """For each token, the preposition before it, with at most determiners and adjectives between them."""
        word_class, tokens = self.trees.word_class, np.arange(len(self.trees))
        is_passed = np.isin(word_class, (DETERMINER, ADJECTIVE, ADVERB))
        is_passed[self.wording.words.fused] = False
        before = np.roll(np.maximum.accumulate(np.where(is_passed, 0, tokens)), 1)
        is_same_sentence = (before < tokens) & (self.trees.sentence[before] == self.trees.sentence)
        return np.append(np.where((word_class[before] == PREPOSITION) & is_same_sentence, before, -1), -1)

    @cached_property
    def _prepositions(self) -> list[Edges]:
        relations = self.relations
        _, prepositions, nouns = relations.phrases
        nouns_after = np.flatnonzero(relations.is_noun)
        return [
            (prepositions, nouns),
            (prepositions, relations.referent[nouns]),
            (self.preposition_before[nouns_after], nouns_after),
        ]

    @cached_property
    def governed(self) -> Array:
        """Prepositions and their nouns."""
        return self.pairs(*self._prepositions)

    @cached_property
    def linked(self) -> Array:
        """Words that can be neighbours in an expression, the same in every label scheme."""
        relations, tokens = self.relations, self.relations.tokens
        head, word_class, is_verb = relations.head, relations.word_class, relations.is_verb
        # A noun reaches its verb only through its preposition, so `Frage stellen` is not in `in Frage stellen`.
        case = relations.child(relations.has("case") & (word_class == PREPOSITION))
        case = np.where(case >= 0, case, case[relations.first_conjunct])
        top = np.where(case >= 0, case, tokens)
        above = np.where(relations.verb >= 0, relations.verb, relations.governor)
        above = np.where(relations.has("copula"), top[head], above)
        is_clause_on_noun = is_verb & relations.is_noun[above] & ~relations.has("copula")
        # The noun of `les mesures prises` is its verb's object, and that of `the power to take measures` is not.
        has_object = marked(relations.objects[0][relations.objects[1] != above[relations.objects[0]]], len(tokens))
        is_gapped = relations.plays("relative_clause") | relations.plays("participle_clause")
        is_gapped &= ~has_object & ~np.append(self.trees.has_feature("verbform", "inf"), False) & (case < 0)
        is_clause_on_noun &= np.where(tokens > above, ~is_gapped, relations.has("genitive"))
        is_counted = relations.is_noun & (word_class[head] == OTHER) & (head == tokens - 1)  # `dwa strzały`
        # Schemes disagree on what `nicht`, `zu` and `und` hang on, so these also reach their head's head.
        is_minor = (word_class == OTHER) & np.append(self.wording.words.has_letters[: len(self.trees)], False)
        under_copula = relations.lemma_in(self.wording.language.copulas)[head] & ~relations.is_a("participle")[above]
        by_head = (is_verb & is_verb[head] & ~relations.has("conjunct")) | relations.has("coordinator")[head]
        return self.pairs(
            (top, np.where(is_clause_on_noun, -1, above)),
            (tokens, np.where(by_head | under_copula, head, -1)),
            (tokens, np.where(is_minor, head[head], -1)),
            (tokens, np.where(relations.is_noun | is_verb, -1, relations.phrase_noun)),
            (tokens, np.where(is_counted & (case < 0), above[head], -1)),
            self._before_verbs(top),
            relations.objects,
            relations.subjects,
            *self._prepositions,
        )

    def _before_verbs(self, top: Array) -> Edges:
        """Each phrase right before a verb, with that verb. In a verb-last language it is the verb's, however parsed."""
        relations, sentence = self.relations, np.append(self.trees.sentence, -1)
        verbs = np.flatnonzero(relations.is_verb & ~relations.is_a("auxiliary") & self.wording.language.verb_last)
        before = verbs - 1
        before -= self.trees.form.isin({self.lexicon.infinitive_marker})[before] & (before >= 0)
        phrase = np.where(relations.is_noun, self.preposition_before, -1)[before]
        is_own = (sentence[before] == sentence[verbs]) & ~relations.is_verb[before]
        return np.where(phrase >= 0, phrase, top[before])[is_own], verbs[is_own]

    @cached_property
    def near(self) -> Array:
        """Nouns, and the verb whose phrase they can be if the parser hung it on another noun: before or after them."""
        relations, tokens = self.relations, self.relations.tokens[:-1]
        is_bound = relations.is_verb[:-1] | ~self.wording.words.has_letters[tokens]
        is_bound &= ~self.trees.form.matches(r"^\d")
        before = np.maximum.accumulate(np.where(is_bound, tokens, 0))
        after = np.minimum.accumulate(np.where(is_bound, tokens, len(tokens) - 1)[::-1])[::-1]
        nouns = np.flatnonzero(relations.is_noun)
        # A verb at the end of the clause owns its phrases, and one near the start only those that nothing follows.
        ends_clause = (after[nouns] == nouns + 1) & ~relations.is_verb[after[nouns]]
        comes_last = self.wording.language.verb_last & ~relations.is_a("auxiliary")[np.append(after, -1)[nouns]]
        verbs = np.where(
            ends_clause, before[nouns], np.where(comes_last | (after[nouns] == nouns + 1), after[nouns], -1)
        )
        is_own = relations.is_verb[verbs] & (self.trees.sentence[verbs] == self.trees.sentence[nouns])
        return self.pairs((nouns[is_own], verbs[is_own]))

    @cached_property
    def participle(self) -> Array:
        """For each auxiliary, the participle that it goes with, or -1."""
        relations = self.relations
        main = relations.main_verb
        if not self.trees.scheme.auxiliaries_are_heads:
            main = np.where(np.append(self.trees.label.matches("^aux"), False), relations.head, main)
        is_participle = relations.is_a("participle") | relations.is_a("past_participle")
        return np.where((main != relations.tokens) & is_participle[main], main, -1)

    @cached_property
    def complement(self) -> Array:
        """For each verb, a word that makes another verb of it, or -1: its own noun, or `clear` in `make it clear`."""
        relations = self.relations
        is_predicate = relations.has("verb_complement") & (relations.head == relations.tokens - 2)
        is_predicate &= (relations.word_class[relations.tokens - 1] == PRONOUN) & ~relations.is_verb
        is_host = np.append(self.trees.label.isin({"compound", "compound:lvc"}), False)
        is_host &= relations.head == relations.tokens + 1
        return np.where(relations.is_verb, relations.child(is_host | is_predicate), -1)

    @cached_property
    def has_noun(self) -> Array:
        """Which tokens are prepositions that govern a noun or a pronoun."""
        relations = self.relations
        is_case = relations.has("case") | (relations.child(relations.has("prepositional_object")) >= 0)
        return is_case & (relations.word_class == PREPOSITION)

    @cached_property
    def agents(self) -> Array:
        """Subjects of verbs that have a noun as their object: `Kinder bekommen Geld` is not `Kinder bekommen`."""
        (verbs, subjects), (transitive, objects) = self.relations.subjects, self.relations.objects
        has_object = np.isin(verbs, transitive[self.relations.is_noun[objects]]) & self.relations.is_noun[subjects]
        return np.setdiff1d(self.pairs((verbs[has_object], subjects[has_object])), self.pairs(self.relations.objects))
