"""The format of the Ding dictionary: `Lager {n}; Zeltlager {n} | ein Lager aufschlagen :: camp | to pitch camp`.

Bars divide both sides of a line into the same subentries, and semicolons divide a subentry into synonyms.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from idiom_spark.errors import InputError

SIDES = "::"
NOUN_MARKS = frozenset({"m", "f", "n", "pl"})
VERB_MARKS = frozenset({"v", "vt", "vi", "vr"})
MAX_LINE_LENGTH = 100_000

_PARENTHESES = r"\((?:[^()]|\([^()]*\))*\)"
_SYNONYM = re.compile(rf"(?:{_PARENTHESES}|\{{[^{{}}]*\}}|\[[^\[\]]*\]|<[^<>]*>|(?<!\S)/[^\s/][^/]*/(?![^\s;])|[^;])+")
_PIECE = re.compile(
    rf"(?P<note>{_PARENTHESES})|\{{(?P<mark>[^{{}}]*)\}}|\[(?P<label>[^\[\]]*)\]"
    r"|(?P<spelling><[^<>]*>|(?<!\S)/[^\s/][^/]*(?<!\s)/(?![^\s(]))|[^\s(\[{<]+|\s+|."
)
_HAS_ANNOTATION = re.compile(r"[(\[{</]")


@dataclass(frozen=True)
class Term:
    """One synonym. `text` keeps its shorthand: slashes, placeholders, and parentheses before its last word."""

    text: str
    marks: tuple[str, ...] = ()  # {f}, {vt}, {adj}; on the English side, a verb's irregular forms
    labels: tuple[str, ...] = ()  # [ugs.], [med.]
    notes: tuple[str, ...] = ()  # the parentheses after the last word, which explain it

    @property
    def is_noun(self) -> bool:
        return not NOUN_MARKS.isdisjoint(self.marks)

    @property
    def is_verb(self) -> bool:
        return not VERB_MARKS.isdisjoint(self.marks)

    @property
    def bare(self) -> str:
        """The text without its optional parts."""
        return " ".join(re.sub(_PARENTHESES, "", self.text).split())


@dataclass(frozen=True)
class Subentry:
    """Synonyms and their translations. A side is taken apart only when it is asked for."""

    line: int
    place: int  # 0 for a line's headwords; their inflected forms, compounds and examples follow
    left_text: str
    right_text: str

    @cached_property
    def left(self) -> list[Term]:
        """The synonyms before the `::`, which in Debian's `de-en` are German."""
        return terms_of(self.left_text)

    @cached_property
    def right(self) -> list[Term]:
        return terms_of(self.right_text)


def read_ding(lines: Iterable[str], name: str, first_line: int = 1) -> Iterator[Subentry]:
    """The subentries of a file's lines. `name` is for messages."""
    for number, line in enumerate(lines, start=first_line):
        line = line.removeprefix("\ufeff").strip()
        if not line or line.startswith("#"):
            continue
        if len(line) > MAX_LINE_LENGTH:
            raise InputError(f"{name}, line {number}: the line has over {MAX_LINE_LENGTH:,} characters. Divide it.")
        if line.count(SIDES) != 1:
            raise InputError(
                f"{name}, line {number}: found {line[:60]!r}, but a line in Ding's format has one `{SIDES}` between "
                "its two languages. Correct the line, or start it with #."
            )
        left, right = (side.split("|") for side in line.split(SIDES))
        if len(left) != len(right):
            raise InputError(
                f"{name}, line {number}: found {len(left) - 1} `|` before the `{SIDES}` and {len(right) - 1} after it. "
                "Give each subentry its translation."
            )
        for place, sides in enumerate(zip(left, right, strict=True)):
            yield Subentry(number, place, *(side.strip() for side in sides))


def terms_of(side: str) -> list[Term]:
    """One side's synonyms. A mark like `{vt}` also holds for the unmarked ones before it; a gender does not."""
    terms = [term for synonym in _SYNONYM.findall(side) if (term := _term(synonym.strip())).text]
    for index in reversed(range(len(terms) - 1)):
        following = terms[index + 1]
        if following.marks and not following.is_noun and not terms[index].marks:
            terms[index] = replace(terms[index], marks=following.marks)
    return terms


def _term(synonym: str) -> Term:
    if not _HAS_ANNOTATION.search(synonym):
        return Term(" ".join(synonym.split()))
    text, pending = "", ""
    marks, labels, notes = [], [], []
    for piece in _PIECE.finditer(synonym):
        if piece["mark"] is not None:
            marks += re.split(r"\s*[,;]\s*", piece["mark"].strip())
        elif piece["label"] is not None:
            labels.append(piece["label"])
        elif piece["note"] and (pending or not text):  # unlike the ending in `könnte(n)`
            pending += piece["note"]
            notes.append(piece["note"][1:-1])
        elif piece[0].isspace() or piece["spelling"]:
            pending += " "
        else:
            text, pending, notes = text + pending + piece[0], "", []
    return Term(" ".join(text.split()), tuple(marks), tuple(labels), tuple(notes))
