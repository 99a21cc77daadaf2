"""How far each slash reaches. The two sides of a slash are built alike, and either fits the words around them.

Every pair of reaches has a cost, and a reading is the cheapest choice for all slashes of an entry together.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from idiom_spark.dictionary.lexicon import PLACEHOLDER, Kinds, Lexicon, base_of, folded, kinds_of
from idiom_spark.dictionary.shorthand import COMMA, ELLIPSIS, OWNER, SLASH, Choice, Group, Item

MAX_REACH = 8
READINGS = 3
# Costs. A slash without spaces mostly stands between two single words.
PER_WORD, PER_WORD_IF_WIDE = 0.3, 0.2
SAME_WORD, BRACKETED, SAME_PHRASE, UNLIKE = -1.0, -1.0, 0.9, 2.0
MISFIT, OTHER_NUMBER, REPEATED, CROSSING = 3.0, 2.2, 1.0, 1.0
# A reading is doubtful if another costs less than this much more, or if its sides are not alike.
MARGIN = 0.5

_STARTS = [
    {"Det", "Attr", "N", "Pron", "NA"},
    {"Adj", "Adv", "Ptk", "Part"},
    {"Adj", "Adv", "Prep"},
    {"V", "Fin", "Part"},
]
_ENDS = [{"N", "Pron", "NA", "Det"}, {"Adj", "Adv", "Ptk", "Part"}, {"V", "Fin", "Part"}, {"Det", "Attr"}]
_CANNOT_FOLLOW = {
    "Det": {"Det", "Prep", "V", "Pron", "NA", "Conj", "Part", "Adj", "Adv", "Ptk", "End"},
    "Attr": {"Det", "Prep", "V", "Fin", "Pron", "NA", "Part", "Adj", "Adv", "Ptk", "End"},
    "Prep": {"Prep", "V", "Fin", "Part", "Conj", "End"},
}

Reach = tuple[int, int]  # items to the left and to the right of a slash


@dataclass(frozen=True)
class Reading:
    cost: float
    reaches: tuple[Reach, ...]
    is_parallel: bool


def readings(segments: Sequence[Sequence[Item]], slashes: Sequence[str], lexicon: Lexicon) -> list[Reading]:
    """The best few readings of segments that slashes separate. A middle segment is one side of both, or is divided."""
    best = [Reading(0.0, (), True)]
    for index, slash in enumerate(slashes):
        left, right = segments[index], segments[index + 1]
        is_last = index + 1 == len(slashes)
        by_reach: dict[int, list[Reading]] = {}
        for (before, after), cost, is_parallel in _options(left, right, slash, not index, is_last, lexicon):
            for so_far in best:
                taken = so_far.reaches[-1][1] if index else 0
                if taken + before <= len(left) or taken == before == len(left):
                    reading = Reading(
                        so_far.cost + cost, (*so_far.reaches, (before, after)), so_far.is_parallel and is_parallel
                    )
                    by_reach.setdefault(after, []).append(reading)
        best = [reading for group in by_reach.values() for reading in sorted(group, key=_order)[:READINGS]]
    return sorted(best, key=_order)[:READINGS]


def _order(reading: Reading) -> tuple[float, tuple[Reach, ...]]:
    return round(reading.cost, 6), reading.reaches


def _options(
    left: Sequence[Item], right: Sequence[Item], slash: str, is_first: bool, is_last: bool, lexicon: Lexicon
) -> Iterator[tuple[Reach, float, bool]]:
    firsts, lasts = ([_word(item, end) for item in (*left, *right)] for end in (0, -1))
    middle, per_word = len(left), PER_WORD if slash == SLASH else PER_WORD_IF_WIDE
    repeated = _repeated(firsts[:middle], firsts[middle:], lexicon)

    def crossing(items: Sequence[Item]) -> float:
        return per_word * (len(items) - 1) + CROSSING * (items.count(COMMA) + items.count(ELLIPSIS))

    # What lies beyond a whole middle segment is another alternative, and no context.
    starts, ends = {}, {}
    for before in _reaches(left[::-1]):
        start = middle - before
        context = lasts[start - 1] if start else "" if is_first else None
        starts[before] = _likeness(firsts[start], firsts[middle], True, lexicon), crossing(left[start:])
        if context:
            fit = _misfit(context, firsts[middle], lexicon) + _disagreement(
                context, firsts[start], firsts[middle], lexicon
            )
            starts[before] = starts[before][0], starts[before][1] + fit
    for after in _reaches(right):
        end = middle + after
        context = firsts[end] if after < len(right) else "" if is_last else None
        fit = 0.0 if context is None else _misfit(lasts[middle - 1], context, lexicon)
        if context and "N" in _kinds(context, lexicon) and _last_kinds(lasts[end - 1], lexicon)[0] in ("Det", "Attr"):
            fit += MISFIT * {"Det", "Attr", "Prep"}.isdisjoint(_kinds(lasts[middle - 1], lexicon))
        if after == 1 and isinstance(right[0], Group):  # `das / (etw.) ist …`
            fit += BRACKETED
        ends[after] = _likeness(lasts[middle - 1], lasts[end - 1], False, lexicon), crossing(right[:after]) + fit
    for (before, (opening, left_cost)), (after, (closing, right_cost)) in product(starts.items(), ends.items()):
        if min(before, after) == 1:  # one word is not parallel to itself
            opening, closing = max(opening, 0), max(closing, 0)
        twice = sum((far > before) + (near >= after) for far, near in repeated) / 2
        cost = opening + closing + left_cost + right_cost + REPEATED * twice
        yield (before, after), cost, max(opening, closing) < UNLIKE


def _reaches(outwards: Sequence[Item]) -> list[int]:
    if isinstance(outwards[0], Group) and not outwards[0].is_optional:
        return [1]
    return sorted({*range(1, min(len(outwards), MAX_REACH) + 1), len(outwards)})


def _word(item: Item, end: int) -> str:
    """An item's first or last word."""
    while isinstance(item, Group):
        item = item.items[end] if item.items else ELLIPSIS
    return (item.frames[0] or (ELLIPSIS,))[end] if isinstance(item, Choice) else item


def _repeated(left: list[str], right: list[str], lexicon: Lexicon) -> list[Reach]:
    """For each word on both sides, its distances from the slash. A variant should have it once."""
    shared = set(left) & set(right) - {PLACEHOLDER, ELLIPSIS, COMMA}
    return [
        (left[::-1].index(word) + 1, right.index(word))
        for word in shared
        if folded(word, lexicon) not in lexicon.language.articles
    ]


def _kinds(word: str, lexicon: Lexicon) -> Kinds:
    if word in ("", COMMA, ELLIPSIS, OWNER):
        return {"": ("End",), OWNER: ("Det",)}.get(word, (word,))
    kinds = kinds_of(word, lexicon)
    if lexicon.language.capital_nouns and kinds[:1] == ("N",):
        return kinds if word.lower() in lexicon.language.closed_words else ("N",)
    return kinds[:1] if kinds[-1:] == ("N",) and kinds[0] in ("Det", "Pron") else kinds or ("?",)


def _last_kinds(word: str, lexicon: Lexicon) -> Kinds:
    """The kinds of word that this one is to its right neighbour: `im` (in dem) ends like an article."""
    return ("Det",) if word.lower() in lexicon.language.contractions else _kinds(word, lexicon)


@lru_cache(2**16)
def _likeness(first: str, second: str, at_start: bool, lexicon: Lexicon) -> float:
    if first.lower() == second.lower() and first != PLACEHOLDER and first.lower() not in lexicon.language.articles:
        return SAME_WORD
    ones, others = (
        {*_kinds(word, lexicon), *(() if at_start else _last_kinds(word, lexicon))} for word in (first, second)
    )
    if ones & others:
        return 0.0
    if any(ones & kinds and others & kinds for kinds in (_STARTS if at_start else _ENDS)):
        return SAME_PHRASE
    stops_short = not at_start and others <= _CANNOT_FOLLOW.keys()
    return UNLIKE + CROSSING * stops_short


@lru_cache(2**16)
def _misfit(first: str, second: str, lexicon: Lexicon) -> float:
    following = _kinds(second, lexicon)
    ones = _last_kinds(first, lexicon)
    ones = ones[:1] if ones[0] == "Attr" else ones
    return MISFIT * all(kind in _CANNOT_FOLLOW.get(one, ()) for one in ones for kind in following)


def _disagreement(context: str, first: str, second: str, lexicon: Lexicon) -> float:
    """The cost of one article serving a singular and a plural, as in `ein Lager aufschlagen / Zelte aufbauen`."""
    singular = lexicon.language.indefinite_articles + lexicon.language.possessives
    if context not in singular or not _kinds(first, lexicon) == _kinds(second, lexicon) == ("N",):
        return 0.0
    inflected = [base_of(word, lexicon) != folded(word, lexicon) for word in (first, second)]
    return OTHER_NUMBER * (inflected == [False, True] and not second.endswith("n"))  # `Korken`, `Kunden`
