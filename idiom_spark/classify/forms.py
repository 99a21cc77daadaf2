"""The syntactic form of a use, as far as its letters show it."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from idiom_spark.classify.lexis import Lexis
from idiom_spark.classify.uses import Use
from idiom_spark.execution.arrays import Array
from idiom_spark.schemas.packed import POSSIBLE_VARIANTS
from idiom_spark.text.keys import expression_key

MIN_RECURRING = 4  # letters


def phrase_places(use: Use, lexis: Lexis) -> list[int]:
    """Which of the marks are not the verb's."""
    cited, verb = lexis.cited(use.expression)
    phrase = {
        form for place, word in enumerate(cited) if place != verb for form in (lexis.fold(word), lexis.lemma(word))
    }
    return [place for place, word in enumerate(use.marked_words) if phrase & lexis.readings(word)] or [0]


def variant(use: Use, lexis: Lexis) -> str:
    """The wording without the verb, with determiners kept and `*` for other words: `auf dem * tisch`."""
    places, gaps, marked = phrase_places(use, lexis), use.gaps(), use.marked_words
    words = []
    for place in range(places[0], places[-1] + 1):
        others = gaps[place] if place > places[0] else gaps[place][-1:] if len(places) == 1 else []
        words += [*(lexis.fold(word) if lexis.is_optional(word) else "*" for word in others), lexis.fold(marked[place])]
    return " ".join(word for word, _ in groupby(words))


def recurs(use: Use, lexis: Lexis) -> bool:
    """Whether the expression's noun is also in the words around it, as that of a literal use often is."""
    noun = lexis.lemma(use.marked_words[phrase_places(use, lexis)[-1]])
    return len(noun) >= MIN_RECURRING and any(noun in lexis.fold(word) for word in use.window().context())


def variant_shares(uses: Sequence[Use], lexis: Lexis) -> tuple[Array, Array]:
    """Each use's variant's share among its expression's uses, and whether it is canonical (Cook et al. 2007)."""
    variants = [(expression_key(use.expression, lexis.language.code), variant(use, lexis)) for use in uses]
    counts, totals, squares = Counter(variants), Counter(key for key, _ in variants), dict[str, float]()
    for (key, _), count in counts.items():
        squares[key] = squares.get(key, 0) + (count / totals[key]) ** 2
    share, mean = np.array([counts[each] / totals[each[0]] for each in variants]), 1 / POSSIBLE_VARIANTS
    spread = np.sqrt(np.maximum(np.array([squares[key] for key, _ in variants]) * mean - mean**2, 0))
    return share, share > mean + spread
