"""An entry's text as a tree of words, slashes and brackets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from idiom_spark.dictionary.lexicon import PLACEHOLDER, Lexicon
from idiom_spark.lexicons.ding import NOUN_MARKS, VERB_MARKS
from idiom_spark.text.tokens import any_of

MAX_ENTRY_LENGTH = 600
MAX_DEPTH = 5
# Items that are no words. None of them can be the text of a word.
ELLIPSIS, COMMA, SLASH, WIDE_SLASH, STOP, OWNER = "…", ",", "/", " / ", ";", "(owner)"
CLOSERS = {"(": ")", "[": "]", "{": "}"}

_MARK = "|".join(sorted(NOUN_MARKS | VERB_MARKS | {"adj", "adv", "prp", "conj", "pron", "interj", "num"}))
_ANNOTATION = re.compile(rf"\{{(?:(?:{_MARK})(?:[,;][^{{}}]*)?|\+[^{{}}]*)\}}|<[^<>]*>|(?<=\s)(?:\[[^\[\]]*\]\s*)+$")
_PART_OF_WORD = re.compile(r"(?<![\w-])\(([\w-]+)\)([^\W\d_]+)|([^\W\d_]+)[(\[](-?[^\W\d_]{1,12})[)\]]([^\W\d_]*)")
_TRUNCATED = re.compile(r"(?<![\w-])((?:\w+- ?/ ?)+)([^\W\d_]+)")
_ENDING = re.compile(r"([^\W\d_]+)/-([^\W\d_]+)")


class RefusedError(Exception):
    """An entry cannot be expanded. The message is the reason."""


@dataclass(frozen=True)
class Group:
    """Items in parentheses, which may be left out, or in braces, which are one side of a slash."""

    items: tuple["Item", ...]
    is_optional: bool


@dataclass(frozen=True)
class Choice:
    """Alternatives whose reach is settled, such as the two forms of `(aus)reifen`."""

    frames: tuple[tuple[str, ...], ...]


Item = str | Group | Choice


def parse(entry: str, lexicon: Lexicon) -> tuple[Item, ...]:
    if len(entry) > MAX_ENTRY_LENGTH:
        raise RefusedError(f"longer than {MAX_ENTRY_LENGTH} characters")
    stack: list[tuple[str, int, list[Item]]] = [("", 0, [])]
    text = _spell_out(_ANNOTATION.sub(" ", entry.replace("’", "'")), lexicon)
    last = text.rstrip(' "“”»«').rpartition(" ")[2]
    is_sentence = (
        text[:1].isupper() and last.endswith((".", "!", "?")) and last not in ("...", *lexicon.language.placeholders)
    )
    for found in _tokens(lexicon, is_sentence or _is_function_words(text, lexicon)).finditer(text):
        if found[0] in CLOSERS:
            if len(stack) > MAX_DEPTH:
                raise RefusedError(f"more than {MAX_DEPTH} brackets inside each other")
            stack.append((found[0], found.end(), []))
        elif found[0] in CLOSERS.values():
            opener, start, items = stack.pop()
            if CLOSERS.get(opener) != found[0]:
                raise RefusedError(f"`{found[0]}` closes no bracket")
            if opener == "{" or not _is_remark(text[start : found.start()].strip(), items, stack[-1][2], lexicon):
                stack[-1][2].append(Group(tuple(items), is_optional=opener != "{"))
        else:
            stack[-1][2].append(_item(found, lexicon))
    if len(stack) > 1:
        raise RefusedError(f"`{stack[-1][0]}` is not closed")
    return tuple(stack[0][2])


def _is_function_words(text: str, lexicon: Lexicon) -> bool:
    """Whether the entry has no verb, noun or preposition that could take an object: `or something`, `so etwas`."""
    tags = (lexicon.language.closed_words.get(word.lower(), ("N",)) for word in text.split())
    return all(own[0] in ("Adv", "Conj", "Pron") for own in tags) and len(text.split()) == 2


@cache
def _tokens(lexicon: Lexicon, is_literal: bool) -> re.Pattern[str]:
    """The pattern for an entry's items. In a literal entry, `something` and its like are no placeholders."""
    language = lexicon.language
    placeholders = language.placeholders + ([] if is_literal else language.spelled_placeholders)
    letter = r"""[^\s/(){}\[\],;:!?.…"„“”«»‚‘–—]"""
    return re.compile(
        rf"(?P<ellipsis>…|\.\s?\.\s?\.|{any_of(lexicon.ellipses + lexicon.clause_placeholders)})"
        rf"|(?P<owner>{any_of(language.possessive_placeholders)})|(?P<placeholder>{any_of(placeholders)})"
        rf"|(?P<word>(?:{letter}|(?<=\d)[/,.:](?=\d)|(?<=\w)\.(?=\w))+)"
        r"|(?P<stop>;|[.!?]\s+/\s+)|(?P<slash>\s*/\s*)|(?P<comma>[,:–—])|[(){}\[\]]"
    )


def _item(found: re.Match[str], lexicon: Lexicon) -> Item:
    if word := found["word"]:
        if "\0" in word:
            return Choice(tuple((each,) for each in word.split("\0")))
        if "|" in word or "+" in word:
            return _from_treebank(lexicon.same.get(word, word), lexicon)
        return word if any(map(str.isalnum, word)) or word == "&" else COMMA
    if found["slash"]:
        return SLASH if found[0] == SLASH else WIDE_SLASH
    items = {"ellipsis": ELLIPSIS, "owner": OWNER, "placeholder": PLACEHOLDER, "stop": STOP, "comma": COMMA}
    return items[found.lastgroup or ""]


def _from_treebank(lemma: str, lexicon: Lexicon) -> Item:
    """The item for a lemma such as `fallen|fällen` or `zu+der`. The bar of `auf|geben` only marks the particle."""
    first, _, second = lemma.partition("+")
    if second and {first, second} <= lexicon.language.closed_words.keys():
        return Choice(((first, second),))
    if not any(map(str.isalnum, lemma)):
        return COMMA
    whole = lemma.replace("|", "")
    return whole if lexicon.knows(whole) else Choice(tuple((each,) for each in lemma.split("|") if each))


def _is_remark(text: str, items: list[Item], before: list[Item], lexicon: Lexicon) -> bool:
    """Whether brackets hold a remark, and no words of the entry: `(ugs.)`, `(+Dat.)`, `etw. (Schwieriges)`."""
    if any(re.search(pattern, text) for pattern in lexicon.remarks):
        return True
    if PLACEHOLDER in items or OWNER in items:
        return False
    is_label = bool(re.fullmatch(r"(\w+\.[\s,]*)+", text)) and ELLIPSIS not in items
    return is_label or (before[-1:] == [PLACEHOLDER] and text.istitle() and text.endswith(("es", "em")))


def _spell_out(text: str, lexicon: Lexicon) -> str:
    """Shorthand inside a word becomes the word's forms, separated by NUL."""

    def optional(found: re.Match[str]) -> str:
        if found[1]:
            whole = found[1].removesuffix("-") + found[2].lower()
            whole = (
                found[1] + found[2]
                if found[1].endswith("-") and found[2].istitle() and not lexicon.knows(whole)
                else whole
            )
            return f"{found[2]}\0{whole}"
        return f"{found[3]}{found[5]}\0{found[3]}{found[4].lstrip('-')}{found[5]}"

    def truncated(found: re.Match[str]) -> str:
        starts = re.findall(r"\w+", found[1])
        return "\0".join([*(next(_completions(start, found[2], lexicon), f"{start}-") for start in starts), found[2]])

    def ending(found: re.Match[str]) -> str:
        whole = (found[1][:cut] + found[2] for cut in range(len(found[1]), 1, -1))
        return f"{found[1]}\0{next(filter(lexicon.knows, whole), found[1] + found[2])}"

    text = _PART_OF_WORD.sub(optional, text.replace("\0", "")) if "(" in text or "[" in text else text.replace("\0", "")
    return _ENDING.sub(ending, _TRUNCATED.sub(truncated, text)) if "/" in text and "-" in text else text


def _completions(start: str, whole: str, lexicon: Lexicon) -> Iterator[str]:
    """What `ein-` is short for in `ein-/ausschalten`: a known word first, or else one with a known end."""
    ends = [whole[cut:] for cut in range(2, len(whole) - 2)]
    yield from (start + end for end in ends if lexicon.knows(start + end))
    yield from (start + end for end in ends if lexicon.knows(end.capitalize()))
