"""Sentences that no parser has seen. A word's lemmas come from a dictionary, and its class from the word lists."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np
import pyarrow as pa
from rapidfuzz.distance import Levenshtein

from idiom_spark.candidates import wording
from idiom_spark.dictionary.lexicon import REMEMBERED_WORDS, Lexicon, folded
from idiom_spark.dictionary.slots import EXACT, GOVERNING, REFLEXIVE, parts_of
from idiom_spark.dictionary.units import Readings, Units
from idiom_spark.execution.arrays import Array, Coded, distinct, offsets_of
from idiom_spark.text.citations import is_form_of
from idiom_spark.text.languages.schemes import DETERMINER, NOUN, OTHER, PREPOSITION, PRONOUN

OPEN = b"?"  # the class of a word that no list has
MAX_MODIFIERS = 2  # words between a noun and its determiner or preposition
MIN_STEM, MAX_AFFIX = 3, 4
_CLASSES = {"Det": DETERMINER, "Prep": PREPOSITION, "Pron": PRONOUN, "Conj": OTHER}


class PlainText(Units):
    """`lenient` also goes by stems and allows any order, for a text that is known to have the expression."""

    def __init__(self, sentences: Sequence[Sequence[str]], lexicon: Lexicon, lenient: bool = False) -> None:
        offsets = offsets_of(np.array(list(map(len, sentences)), np.int64))
        super().__init__(Coded.of(pa.array(chain.from_iterable(sentences), pa.string())), offsets, lexicon)
        self.lenient, self.particle = lenient, np.full(offsets[-1], -1)
        self.is_first = np.isin(np.arange(offsets[-1]), offsets)
        self.word_class = self.forms.numbers(lambda form: _class_of(form, lexicon), "S1")
        self.word_class[self.is_first & (self.word_class == NOUN)] = OPEN

    def _readings(self) -> Readings:
        lexicon = self.lexicon
        # A capital inside a sentence is a noun's, where nouns have one.
        lemmas = self._possible_lemmas(self.single[self.word_class[self.single] != NOUN])
        governing = self.forms.map(lambda form: GOVERNING + folded(parts_of(form, lexicon)[0], lexicon))
        return [
            *self._written(self.forms[self.single], [lemmas]),
            (self.unit_of[:-1], governing),
            self._all_as(REFLEXIVE, self.folded_forms.isin(self.reflexives)),
        ]

    def readings(self, keys: pa.Array) -> Array:
        codes = [super().readings(keys)]
        for index, key in enumerate(keys.to_pylist() if self.lenient else ()):
            similar = [form for form in self.folded_forms.values if _same_stem(key.removeprefix(EXACT), form)]
            codes.append(index * self.size + self.unit_of[:-1][self.folded_forms.isin(similar)])
        return distinct(np.concatenate(codes))

    def _nearest_before(self, is_passed: Array, most: int) -> Array:
        """For each token, the nearest one before it in its sentence that is not passed over, or -1."""
        tokens = np.arange(len(is_passed))
        before = np.roll(np.maximum.accumulate(np.where(is_passed & ~self.is_first, 0, tokens)), 1)
        return np.where(~self.is_first & (tokens - before <= most + 1), before, -1)

    @cached_property
    def determiners(self) -> tuple[Array, Array]:
        before = self._nearest_before(self.word_class == OPEN, MAX_MODIFIERS)
        kind = np.append(self.folded_forms.numbers(lambda form: _determiner_kind(form, self.lexicon)), wording.NONE)
        is_own_token = np.append(np.diff(self.unit_of) == 1, False)
        return np.where((kind[before] != wording.NONE) & is_own_token[before], before, -1), kind[before]

    @cached_property
    def preposition(self) -> Array:
        """For each token, the preposition that would govern it if it were a noun, or -1."""
        before = self._nearest_before(self.word_class == OPEN, MAX_MODIFIERS)
        before = np.where(
            (before > 0) & (self.word_class[before] == DETERMINER) & ~self.is_first[before], before - 1, before
        )
        opens_clause = self.folded_forms.isin(self.lexicon.subordinators)  # `um eine Frage zu stellen`
        return np.where((self.word_class[before] == PREPOSITION) & ~opens_clause[before], before, -1)


@lru_cache(REMEMBERED_WORDS)
def _class_of(form: str, lexicon: Lexicon) -> bytes:
    key, language = folded(form, lexicon), lexicon.language
    if not any(map(str.isalnum, form)):
        return OTHER
    if key in language.articles:
        return DETERMINER
    closed = _CLASSES.get(language.closed_words.get(language.modernise(form), [""])[0])
    return closed or (NOUN if language.capital_nouns and form.istitle() else OPEN)


def _determiner_kind(form: str, lexicon: Lexicon) -> int:
    language = lexicon.language
    article = language.contractions.get(form, form).split(" ")[-1]
    if article in language.articles:
        return wording.DEFINITE if article in language.definite_articles else wording.INDEFINITE
    if is_form_of(form, language.possessives, language):
        return wording.POSSESSIVE
    if is_form_of(form, language.negative_determiners, language):
        return wording.NEGATIVE
    return wording.OTHER_DETERMINER if _class_of(form, lexicon) == DETERMINER else wording.NONE


def _same_stem(cited: str, word: str) -> bool:
    """Whether the words share a stem, which may differ in a letter (`beglichen`) or follow a prefix (`погладить`)."""
    if len(cited) > 2 * MIN_STEM and Levenshtein.distance(cited, word, score_cutoff=1) <= 1:
        return True
    stem = cited[: max(MIN_STEM, len(cited) - 3)]
    start = word.find(stem, 0, len(stem) + (MAX_AFFIX if len(stem) > MIN_STEM else 0))
    return len(cited) > MIN_STEM and start >= 0 and len(word) - start <= len(cited) + MAX_AFFIX
