"""From an entry in shorthand to its elementary entries, the variants."""

from collections.abc import Collection, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import groupby, pairwise, product
from math import prod

from idiom_spark.dictionary.lexicon import PLACEHOLDER, Lexicon, folded, kinds_of
from idiom_spark.dictionary.scopes import MARGIN, Reading, readings
from idiom_spark.dictionary.shorthand import (
    COMMA,
    ELLIPSIS,
    OWNER,
    SLASH,
    STOP,
    WIDE_SLASH,
    Choice,
    Group,
    Item,
    RefusedError,
    parse,
)

MAX_VARIANTS = 256
MAX_SLASHES = 40

# A variant's words, with its commas, and with an ELLIPSIS where something was left out.
Frame = tuple[str, ...]


@dataclass(frozen=True)
class Expansion:
    frames: list[Frame]
    is_doubtful: bool = False
    refusal: str | None = None
    # The word pairs on which close readings differ. Those that a corpus has can settle the doubt.
    questions: frozenset[str] = frozenset()


def words_of(frame: Sequence[str]) -> list[str]:
    return [word for word in frame if word not in (COMMA, ELLIPSIS)]


def is_one_word(frame: Sequence[str]) -> bool:
    return sum(word not in (PLACEHOLDER, COMMA, ELLIPSIS) for word in frame) < 2


def expand(entry: str, lexicon: Lexicon, attested: Set[str] = frozenset()) -> Expansion:
    """The entry's variants. `attested` are the word pairs among its `questions` that occur in a corpus."""
    expander = _Expander(lexicon, attested)
    try:
        found = expander.whole(parse(entry, lexicon))
    except RefusedError as error:
        return Expansion([], refusal=str(error))
    frames = {tuple(words_of(frame)): frame for frame in (_elementary(each, lexicon) for each in reversed(found))}
    different = [frame for words, frame in reversed(frames.items()) if set(words) - {PLACEHOLDER}]
    refusal = None if different else "no words"
    return Expansion(different, expander.is_doubtful, refusal, frozenset(expander.questions))


class _Expander:
    def __init__(self, lexicon: Lexicon, attested: Set[str]) -> None:
        self.lexicon, self.attested, self.is_doubtful = lexicon, attested, False
        self.questions: set[str] = set()

    def whole(self, items: Sequence[Item]) -> list[Frame]:
        """The variants of these items. A semicolon separates whole alternatives."""
        parts = [list(part) for is_stop, part in groupby(items, lambda item: item == STOP) if not is_stop]
        return _joined([[frame for part in parts for frame in self._sequence(self._without_slashes(part))]])

    def _without_slashes(self, items: list[Item]) -> list[Item]:
        segments, slashes = _segments(items)
        if not slashes:
            return segments[0]
        if len(slashes) > MAX_SLASHES:
            raise RefusedError(f"more than {MAX_SLASHES} slashes")
        if len(set(slashes)) > 1:  # a slash without spaces binds more tightly
            segments, slashes = _segments(items, (WIDE_SLASH,))
            segments = [self._without_slashes(segment) or [ELLIPSIS] for segment in segments]
        best, *others = readings(segments, slashes, self.lexicon)
        chosen = self._read(segments, best)
        close = [self._read(segments, other) for other in others if other.cost < best.cost + MARGIN]
        rivals = [chosen, *(each for each in close if self._variants(each) != self._variants(chosen))]
        if len(rivals) == 1:
            self.is_doubtful |= not best.is_parallel and not _is_bracketed(segments)
            return chosen
        return self._attested(rivals)

    def _attested(self, rivals: list[list[Item]]) -> list[Item]:
        """The reading that the corpus favours, or else the first."""
        pairs = [_pairs(self._sequence(each), self.lexicon) for each in rivals]
        own = [each - set.intersection(*pairs) for each in pairs]
        self.questions.update(*own)
        # That a corpus lacks a pair says little, and a slash that reaches far joins common words. So a rival must be
        # attested in full and share more of the context, and it stays doubtful.
        attested = [number for number, each in enumerate(own) if each and each <= self.attested]
        words = [sum(map(len, self._variants(each))) for each in rivals]
        self.is_doubtful |= attested != [0]
        return rivals[attested[0] if len(attested) == 1 and words[attested[0]] > words[0] else 0]

    def _variants(self, items: list[Item]) -> set[Frame]:
        return {tuple(words_of(_elementary(frame, self.lexicon))) for frame in self._sequence(items)}

    def _read(self, segments: list[list[Item]], reading: Reading) -> list[Item]:
        items: list[Item] = []
        sides: list[Frame] = []
        taken = 0
        for left, right, (before, after) in zip(segments, segments[1:], reading.reaches, strict=False):
            if taken + before <= len(left):
                items += [*_choice(sides), *left[taken:-before]]
                sides = self._alternative(left[-before:])
            sides, taken = sides + self._alternative(right[:after]), after
        return [*items, *_choice(sides), *segments[-1][taken:]]

    def _alternative(self, items: list[Item]) -> list[Frame]:
        """The variants of one side of a slash. Parentheses around it mark the rarer choice, and `(etw.)` any other."""
        if len(items) == 1 and isinstance(group := items[0], Group) and group.is_optional:
            return [] if group.items == (PLACEHOLDER,) else self.whole(group.items)
        return self._sequence(items)

    def _sequence(self, items: Sequence[Item]) -> list[Frame]:
        if all(isinstance(item, str) for item in items):
            return [tuple(map(str, items))]
        return _joined([self._item(item) for item in items])

    def _item(self, item: Item) -> list[Frame]:
        if isinstance(item, Choice):
            return list(item.frames)
        if not isinstance(item, Group):
            return [(item,)]
        if not item.is_optional:
            return self.whole(item.items) or [()]
        is_list = not any(each in self.lexicon.subordinators for each in item.items) and item.items[:1] != (COMMA,)
        return [(), *self.whole([WIDE_SLASH if each == COMMA and is_list else each for each in item.items])]


def _choice(frames: list[Frame]) -> list[Item]:
    return [Choice(tuple(frames))] if frames else []


def _segments(
    items: list[Item], separators: Collection[str] = (SLASH, WIDE_SLASH)
) -> tuple[list[list[Item]], list[str]]:
    """The items between the slashes, and the slashes. `/ …` only says that there are more choices, and is none."""
    segments: list[list[Item]] = [[]]
    slashes: list[str] = []
    for item, following in zip(items, [*items[1:], None], strict=True):
        if item not in separators:
            segments[-1].append(item)
        elif segments[-1] and following not in (ELLIPSIS, Group((ELLIPSIS,), True), None):
            segments.append([])
            slashes.append(str(item))
    return (segments, slashes) if segments[-1] or not slashes else (segments[:-1], slashes[:-1])


def _is_bracketed(segments: list[list[Item]]) -> bool:
    sides = [side for left, right in pairwise(segments) for side in (left[-1], right[0])]
    return all(isinstance(side, Group) and not side.is_optional for side in sides)


def _joined(choices: list[list[Frame]]) -> list[Frame]:
    different = [list(dict.fromkeys(each)) for each in choices]
    if prod(map(len, different)) > MAX_VARIANTS:
        raise RefusedError(f"more than {MAX_VARIANTS} variants")
    return [sum(chosen, ()) for chosen in product(*different)]


def _pairs(frames: list[Frame], lexicon: Lexicon) -> set[str]:
    neighbours = {pair for frame in frames for pair in pairwise(frame)}
    unspoken = {PLACEHOLDER, OWNER, ELLIPSIS, COMMA}
    return {" ".join(folded(word, lexicon) for word in pair) for pair in neighbours if unspoken.isdisjoint(pair)}


def _elementary(frame: Frame, lexicon: Lexicon) -> Frame:
    """The variant without an open clause, and without placeholders that no preposition or conjunction governs."""
    kept: list[str] = []
    frame = _without_open_clause(frame, lexicon)
    for index, word in enumerate(frame):
        if word in (PLACEHOLDER, OWNER):
            following = frame[index + 1] if index + 1 < len(frame) else ""
            word = PLACEHOLDER if _is_governed(word, kept, following, lexicon) else ELLIPSIS
        if word not in (COMMA, ELLIPSIS) or (kept and kept[-1] != word):
            kept.append(word)
    while kept and kept[-1] in (COMMA, ELLIPSIS):
        kept.pop()
    return tuple(kept)


def _is_governed(placeholder: str, before: list[str], following: str, lexicon: Lexicon) -> bool:
    if placeholder == OWNER and following and {"N", "Attr"} & set(kinds_of(following, lexicon)[:1]):
        return False
    if following in lexicon.postpositions:
        return True
    previous = kinds_of(before[-1], lexicon) if before and before[-1] not in (COMMA, ELLIPSIS) else ()
    if previous[:1] == ("Conj",):  # `als NA`, `zwischen NA und NA`; but after a comma it is a clause's subject
        return before[-2:-1] != [COMMA] and (before[-1] in lexicon.subordinators or before[-2:-1] == [PLACEHOLDER])
    return "Prep" in previous[: 2 if len(before) == 1 else 1]


def _without_open_clause(frame: Frame, lexicon: Lexicon) -> Frame:
    """Cut off a clause that has no words of its own, as in `einbilden, dass …`, but not `wissen, wo es brennt`."""
    return next((frame[:start] for start in _open_clauses(frame, lexicon) if words_of(frame[:start])), frame)


def _open_clauses(frame: Frame, lexicon: Lexicon) -> Iterator[int]:
    for index, word in enumerate(frame[1:], start=1):
        after_comma, rest = frame[index - 1] == COMMA, frame[index + 1 :]
        if (after_comma or rest[:1] == (ELLIPSIS,)) and lexicon.language.modernise(word) in lexicon.subordinators:
            is_open = not set(rest) - {ELLIPSIS, PLACEHOLDER, COMMA} or ELLIPSIS in rest
            if is_open and (after_comma or not lexicon.language.verb_last):
                yield index
