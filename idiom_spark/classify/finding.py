"""Finding a named expression in unmarked text, in any inflection."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from idiom_spark.classify.lexis import Lexis
from idiom_spark.classify.uses import SENTENCE_END, Span
from idiom_spark.text.tokens import WORD

MAX_GAP = 3  # other words between two that keep their order
MAX_VERB_DISTANCE = 40
MIN_STEM, MAX_AFFIX = 3, 4

Places = dict[str, list[int]]  # for each cited word, where a sentence has it


@dataclass(frozen=True)
class Match:
    expression: str
    marks: tuple[Span, ...]
    cost: float  # low where the words stand close together and as cited


@dataclass(frozen=True)
class _Wanted:
    expression: str
    phrase: list[str]  # the words that keep their order
    verb: str | None
    may_have_comma: bool
    gap: int  # the most other words between two of the phrase


class Finder:
    """Finds expressions in text. `lenient` also goes by stems and allows any order, for a text that surely has one."""

    def __init__(self, expressions: Iterable[str], lexis: Lexis, lenient: bool = False) -> None:
        self.lexis, self.lenient = lexis, lenient
        self.by_word: dict[str, list[_Wanted]] = defaultdict(list)
        self.cited_as: dict[str, set[str]] = defaultdict(set)
        self.particles: dict[str, list[str]] = defaultdict(list)
        for expression in expressions:
            self._add(expression)
        self._cited = lru_cache(2**18)(self._cited_words)

    def _add(self, expression: str) -> None:
        written, place = self.lexis.cited(expression)
        words = [self.lexis.fold(word) for word in written]
        # Words as common as those of `and so on` are the expression only where they stand in a row.
        is_closed = [word in self.lexis.language.closed_words for word in words]
        is_frozen = place is None and all(is_closed)
        # A phrase that is made mostly of them, as `so far so good`, is written with a comma or without.
        may_have_comma = "," in expression or (place is None and len(words) > 3 and sum(is_closed) >= len(words) - 1)
        gap = 0 if is_frozen and len(words) == len(WORD.findall(expression)) else MAX_GAP
        for word, folded in zip(written, words, strict=True):
            for reading in (folded, self.lexis.lemma(word)):
                self.cited_as[reading].add(folded)
        verb = None if place is None else words.pop(place)
        if verb and self.lexis.language.particle_prefix and verb not in self.particles:
            for cut in range(2, len(verb) - 2):  # any beginning may be a particle; the text tells which is
                self.particles[verb].append(verb[:cut])
                for piece in (verb[:cut], verb[cut:]):
                    self.cited_as[piece].add(piece)
        if words:
            self.by_word[max(words, key=len)].append(_Wanted(expression, words, verb, may_have_comma, gap))

    def _cited_words(self, word: str) -> tuple[str, ...]:
        found = {cited for reading in self.lexis.readings(word) for cited in self.cited_as.get(reading, ())}
        if self.lenient:
            folded = self.lexis.fold(word)
            found |= {
                cited for reading in self.cited_as if _same_stem(reading, folded) for cited in self.cited_as[reading]
            }
        return tuple(sorted(found))

    def find(self, text: str) -> Iterator[Match]:
        """Every use, sentence by sentence."""
        ends = [] if self.lenient else [found.end() for found in SENTENCE_END.finditer(text)]
        for start, end in pairwise([0, *ends, len(text)]):
            words = WORD.findall(text, start, end)
            places: Places = defaultdict(list)
            for place, cited in enumerate(map(self._cited, words)):
                for word in cited:
                    places[word].append(place)
            if wanted := [each for word in places for each in self.by_word.get(word, ())]:
                spans = [found.span() for found in WORD.finditer(text, start, end)]
                for each in wanted:
                    for chosen in self._uses(each, places, spans, text):
                        yield Match(each.expression, tuple(spans[n] for n in chosen), self._cost(each, chosen, words))

    def _uses(self, wanted: _Wanted, places: Places, spans: list[Span], text: str) -> Iterator[list[int]]:
        used: set[int] = set()
        for last in places.get(wanted.phrase[-1], ()):
            phrase = self._phrase(wanted, last, places)
            if phrase is None or used.intersection(phrase):
                continue
            between = text[spans[phrase[0]][1] : spans[last][0]]
            if not self.lenient and any(mark in between for mark in (";:" if wanted.may_have_comma else ",;:")):
                continue
            verb = self._verb(wanted.verb, phrase, places) if wanted.verb else []
            if verb is not None:
                used.update(phrase)
                yield sorted({*phrase, *verb})

    def _phrase(self, wanted: _Wanted, last: int, places: Places) -> list[int] | None:
        """The places of the phrase's words, sought backwards from its last. Two may share a token, as in `infrage`."""
        words, chosen = wanted.phrase, [last]
        for word, following in zip(words[-2::-1], words[:0:-1], strict=True):
            reach = MAX_VERB_DISTANCE if self.lenient else wanted.gap + 1
            near = [n for n in _around(places, word, chosen[-1], reach) if n != chosen[-1] or word != following]
            near = [n for n in near if self.lenient or n <= chosen[-1]]
            if not near:
                return None
            chosen.append(min(near, key=lambda n: (n > chosen[-1], abs(n - chosen[-1]))))
        return sorted(chosen)

    def _verb(self, verb: str, phrase: list[int], places: Places) -> list[int] | None:
        def free(word: str) -> list[int]:
            return [n for n in _around(places, word, phrase[-1], MAX_VERB_DISTANCE) if n not in phrase]

        options = [[place] for place in free(verb)]
        for particle in self.particles.get(verb, ()):
            options += [
                [a, b] for a in free(verb.removeprefix(particle)) for b in free(particle) if b > max(a, *phrase)
            ]
        return min(options, key=lambda own: max(*own, *phrase) - min(*own, *phrase), default=None)

    def _cost(self, wanted: _Wanted, chosen: list[int], words: list[str]) -> float:
        as_cited = set(map(self.lexis.fold, WORD.findall(wanted.expression)))
        return chosen[-1] - chosen[0] + sum(self.lexis.fold(words[place]) not in as_cited for place in chosen) / 2


def _around(places: Places, word: str, centre: int, reach: int) -> list[int]:
    own = places.get(word, [])
    return own[bisect_left(own, centre - reach) : bisect_left(own, centre + reach + 1)]


def _same_stem(cited: str, word: str) -> bool:
    """Whether the words share a stem, which may differ in a letter (`beglichen`) or follow a prefix (`погладить`)."""
    if len(cited) > 2 * MIN_STEM and Levenshtein.distance(cited, word, score_cutoff=1) <= 1:
        return True
    stem = cited[: max(MIN_STEM, len(cited) - 3)]
    start = word.find(stem, 0, len(stem) + (MAX_AFFIX if len(stem) > MIN_STEM else 0))
    return len(cited) > MIN_STEM and start >= 0 and len(word) - start <= len(cited) + MAX_AFFIX


@lru_cache(maxsize=2**12)
def _finder(expression: str, lexis: Lexis, lenient: bool) -> Finder:
    return Finder([expression], lexis, lenient)


def locate(expression: str, text: str, lexis: Lexis) -> tuple[Span, ...]:
    """The one use that a text was chosen for: the tightest, and of several the one nearest to the middle."""
    for lenient in (False, True):
        if found := list(_finder(expression, lexis, lenient).find(text)):
            return min(found, key=lambda match: (match.cost, abs(2 * match.marks[0][0] - len(text)))).marks
    return ()
