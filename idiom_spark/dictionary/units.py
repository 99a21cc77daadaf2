"""Sentences as the finder sees them, parsed or not: units, and what each can be read as."""

import re
from abc import ABC, abstractmethod
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.dictionary.lexicon import REMEMBERED_WORDS, Lexicon, base_of, folded
from idiom_spark.dictionary.slots import EXACT, GOVERNING, NEGATION, POSSESSIVE, parts_of
from idiom_spark.execution.arrays import Array, Coded, distinct, matches, offsets_of, rows_of
from idiom_spark.text.citations import is_form_of
from idiom_spark.text.lemmas import lemma_of

Readings = list[tuple[Array, Coded]]  # units, and a key for each


class Units(ABC):
    """A token is one unit, but a contraction or a fused phrase is two."""

    word_class: Array  # of each token
    particle: Array  # for each verb, the separated particle that a parser has given it, or -1

    def __init__(self, forms: Coded, offsets: Array, lexicon: Lexicon) -> None:
        self.forms, self.lexicon = forms, lexicon
        self.unit_of = offsets_of(forms.numbers(lambda form: len(parts_of(form, lexicon))))
        self.token, self.size = rows_of(self.unit_of), int(self.unit_of[-1])
        self.sentence, self.sentence_starts = rows_of(offsets)[self.token], self.unit_of[offsets]
        self.single, self.double = (np.flatnonzero(np.diff(self.unit_of) == size) for size in (1, 2))
        self.reflexives = lexicon.language.reflexives + lexicon.reflexives + lexicon.other_reflexives

    @property
    @abstractmethod
    def determiners(self) -> tuple[Array, Array]:
        """Each noun's determiner or -1, and its kind as `candidates.wording` names them."""

    @abstractmethod
    def _readings(self) -> Readings: ...

    def readings(self, keys: pa.Array) -> Array:
        """Sorted codes for each unit that can be read as one of `keys`: the key's index times `size`, plus the unit."""
        codes = []
        for units, values in self._readings():
            index = pc.index_in(values.dictionary, keys).fill_null(-1).to_numpy().astype(np.int64)[values.codes]
            codes.append((index * self.size + units)[index >= 0])
        return distinct(np.concatenate(codes))

    @cached_property
    def folded_forms(self) -> Coded:
        return self.forms.map(lambda form: folded(form, self.lexicon))

    @cached_property
    def is_article(self) -> Array:
        """For each token, and last for -1."""
        return np.append(self.folded_forms.isin(self.lexicon.language.articles), False)

    @cached_property
    def is_comma(self) -> Array:
        return self.forms.isin({",", ":", "–", "—", "-"})

    @cached_property
    def is_genitive(self) -> Array:
        return self.folded_forms.isin({self.lexicon.language.possessive_ending})

    def counts_before(self, pattern: str) -> Array:
        """For each unit, how many of the tokens before it match."""
        return offsets_of(self.forms.matches(pattern))[self.token]

    def _written(self, single_forms: Coded, lemmas: Readings) -> Readings:
        """The readings that follow from the words' letters, and from these lemmas."""
        lexicon, first, double = self.lexicon, self.unit_of[self.double], self.forms[self.double]
        written = [
            (self.unit_of[self.single], single_forms),
            (first, double.map(lambda form: parts_of(form, lexicon)[0])),
            (first + 1, double.map(lambda form: parts_of(form, lexicon)[1])),
        ]
        # `darauf` is `auf NA`.
        adverbs = single_forms.map(lambda form: GOVERNING + (re.match(lexicon.pronominal_adverb, form) or ["", ""])[1])
        return [
            *((units, each.map(lambda form: EXACT + folded(form, lexicon))) for units, each in written),
            *((units, each.map(lambda word: folded(word, lexicon))) for units, each in written + lemmas),
            *((units, each.map(lambda word: base_of(word, lexicon))) for units, each in written + lemmas),
            (self.unit_of[self.single], adverbs),
            self._all_as(NEGATION, self.folded_forms.isin(lexicon.negations)),
            self._all_as(POSSESSIVE, self.folded_forms.numbers(self._is_possessive, bool) | self.is_genitive),
        ]

    def _possible_lemmas(self, tokens: Array) -> tuple[Array, Coded]:
        forms = self.forms[tokens].compact()
        lemmas = [possible_lemmas(form, self.lexicon) for form in forms.values]
        item, place = matches(forms.codes, np.repeat(np.arange(len(lemmas)), list(map(len, lemmas))))
        return self.unit_of[tokens[item]], Coded.listing(list(chain.from_iterable(lemmas)))[place]

    def _is_possessive(self, form: str) -> bool:
        language = self.lexicon.language
        return form == language.cited_possessive or is_form_of(form, language.possessives, language)

    def _all_as(self, key: str, is_wanted: Array) -> tuple[Array, Coded]:
        units = self.unit_of[:-1][is_wanted]
        return units, Coded.listing([key])[units * 0]


@lru_cache(REMEMBERED_WORDS)
def possible_lemmas(form: str, lexicon: Lexicon) -> list[str]:
    """Whatever the word may be a form of."""
    language = lexicon.language
    word = language.modernise(form)
    found = {word, lemma := lemma_of(word, language.code), lemma_of(lemma, language.code), base_of(word, lexicon)}
    for old, new in language.other_lemmas:
        found |= {lemma_of(re.sub(old, new, each), language.code) for each in found if re.search(old, each)}
    return sorted({each.lower() for each in found})
