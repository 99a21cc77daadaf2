"""Variants as what to look for: the words that must be there, and how they must stand to each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.dictionary.expansion import is_one_word
from idiom_spark.dictionary.lexicon import (
    PLACEHOLDER,
    REMEMBERED_WORDS,
    Lexicon,
    base_of,
    folded,
    is_infinitive,
    kinds_of,
)
from idiom_spark.dictionary.shorthand import COMMA, ELLIPSIS
from idiom_spark.execution.arrays import Array, Coded, expand, offsets_of

# A longer variant is a quotation, and is looked for word by word as it stands.
MAX_FREE_WORDS = 8
# Keys that are no word's base: before a form that must be as written, before the preposition of `auf NA`, and `sich`.
EXACT, GOVERNING, REFLEXIVE = "=", ">", "+self"
CONTENT = ("N", "Adj", "Adv", "V")


class Role(IntEnum):
    OTHER, NOUN, VERB, ARTICLE = range(4)


class Article(IntEnum):
    NONE, DEFINITE, INDEFINITE, POSSESSIVE = range(4)


class Slot(NamedTuple):
    key: str
    role: int = Role.OTHER
    preposition: int = -1  # the slot that must govern this noun
    article: int = Article.NONE  # what the entry has before this noun
    after_gap: bool = False


@dataclass(frozen=True)
class Queries:
    """All queries as flat arrays, which are cheap to send to every task. A variant may give several."""

    entry: Coded
    variant: pa.Array
    is_free: Array  # its words may stand anywhere in a clause; otherwise they stand in a row
    is_verbal: Array
    offsets: Array  # of the slots
    key: Coded
    role: Array
    preposition: Array
    article: Array
    after_gap: Array

    def __len__(self) -> int:
        return len(self.is_free)

    def of_entries(self, entries: Sequence[str]) -> "Queries":
        kept = np.flatnonzero(self.entry.isin(entries))
        _, slots = expand(self.offsets[kept], self.offsets[kept + 1])
        return Queries(
            self.entry[kept].compact(),
            self.variant.take(kept),
            self.is_free[kept],
            self.is_verbal[kept],
            offsets_of(np.diff(self.offsets)[kept]),
            self.key[slots].compact(),
            *(each[slots] for each in (self.role, self.preposition, self.article, self.after_gap)),
        )


def queries_of(entries: pa.RecordBatch, lexicon: Lexicon) -> Queries:
    """The queries for rows of ENTRIES. One word is looked for only if its entry has no longer variant."""
    entries = entries.filter(pc.is_valid(entries["tags"])).sort_by([("entry", "ascending"), ("variant", "ascending")])
    names, frames = entries["entry"].to_pylist(), [frame.split(" ") for frame in entries["frame"].to_pylist()]
    longer = {name for name, frame in zip(names, frames, strict=True) if not is_one_word(frame)}
    rows, kinds, sizes, slots = [], [], [], []
    for row, (name, frame, tags) in enumerate(zip(names, frames, entries["tags"].to_pylist(), strict=True)):
        if name not in longer or not is_one_word(frame):
            for is_free, own in _queries(list(_tagged(frame, tags.split(), lexicon)), lexicon):
                rows.append(row)
                kinds.append((is_free, "V" in tags))
                sizes.append(len(own))
                slots += own
    keys, *numbers = zip(*slots, strict=True) if slots else [()] * len(Slot._fields)
    taken = np.array(rows, np.int64)
    return Queries(
        Coded.of(entries["entry"].take(taken)),
        entries["variant"].take(taken),
        *np.array(kinds, bool).reshape(-1, 2).T,  # type: ignore[call-arg]
        offsets_of(np.array(sizes, np.int64)),
        Coded.of(pa.array(keys, pa.string())),
        *(np.array(each, np.int8) for each in numbers),
    )


@lru_cache(REMEMBERED_WORDS)
def parts_of(word: str, lexicon: Lexicon) -> tuple[str, ...]:
    """The words inside a token: `zum` is `zu dem`, and `zugrunde` is `zu Grunde`, in entries and text alike."""
    language, lower = lexicon.language, word.lower()
    if lower in language.contractions:
        return tuple(language.contractions[lower].split())
    if lower in language.fused_phrases:
        preposition, noun = language.fused_phrases[lower].split()
        return preposition, lower.removeprefix(preposition).capitalize() if lower.startswith(preposition) else noun
    return (word,)


def _tagged(frame: list[str], tags: list[str], lexicon: Lexicon) -> Iterator[tuple[str, str]]:
    remaining = iter(tags)
    for word in frame:
        tag = word if word in (COMMA, ELLIPSIS) else next(remaining)
        parts = parts_of(word, lexicon)
        if len(parts) == 1:
            yield word, tag
        else:
            yield from ((parts[0], "Prep"), (parts[1], "N" if parts[1].istitle() else "Det"))


def _queries(words: list[tuple[str, str]], lexicon: Lexicon) -> Iterator[tuple[bool, list[Slot]]]:
    if [tag for _, tag in words[:2]] == ["Ptk", "V"] and not lexicon.language.verb_last:
        words = words[1:]  # the `to` of `to give in`
    if any(tag == "V" for _, tag in words):
        spoken = [each for each in words if each[1] not in (COMMA, ELLIPSIS)]
        if len(slots := _free_slots(spoken, lexicon)) <= MAX_FREE_WORDS:
            yield True, slots
            if joined := _joined(spoken, lexicon):
                yield True, _free_slots(joined, lexicon)
            return
    yield False, _slots_in_a_row(words, lexicon)


def _free_slots(words: list[tuple[str, str]], lexicon: Lexicon) -> list[Slot]:
    """The slots of a verbal entry. Articles have none, nor has `mit NA` if a noun or adjective marks the entry."""
    tags = [tag for _, tag in words]
    has_more_than_verbs = bool({"N", "Adj", "Adv"} & set(tags))
    slots: list[Slot] = []
    preposition, article = -1, Article.NONE
    for index, (word, tag) in enumerate(words):
        following = tags[index + 1 : index + 2]
        if tag == PLACEHOLDER or (following == [PLACEHOLDER] and tag in ("Prep", "Conj") and has_more_than_verbs):
            preposition = -1
        elif following == [PLACEHOLDER] and tag == "Prep":
            slots.append(Slot(GOVERNING + folded(word, lexicon)))
        elif tag == "Det" and _opens_noun_phrase(tags[index + 1 :]) and (kind := _article(word, lexicon)):
            article = kind
        elif tag == "N":
            slots.append(Slot(base_of(_as_noun(word, lexicon), lexicon), Role.NOUN, preposition, article))
            preposition, article = -1, Article.NONE
        else:
            key = _free_key(word, tag, _opens_noun_phrase(tags[index + 1 :]), lexicon)
            slots.append(Slot(key, Role.VERB if tag == "V" else Role.OTHER))
            preposition = len(slots) - 1 if tag == "Prep" else preposition if tag in ("Det", "Adj", "Adv") else -1
    return slots


def _free_key(word: str, tag: str, is_before_noun: bool, lexicon: Lexicon) -> str:
    key = folded(word, lexicon)
    if key in lexicon.language.reflexives:
        return REFLEXIVE
    if tag == "V":
        return key if kinds_of(word, lexicon)[:1] == ("Part",) else base_of(word.lower(), lexicon)
    return base_of(word.lower(), lexicon) if tag in ("Adj", "Det") and is_before_noun else key


def _as_noun(word: str, lexicon: Lexicon) -> str:
    return word[:1].upper() + word[1:] if lexicon.language.capital_nouns else word


def _opens_noun_phrase(tags: list[str]) -> bool:
    return next((tag for tag in tags if tag not in ("Adj", "Adv")), "") == "N"


@lru_cache(2**10)
def _article(word: str, lexicon: Lexicon) -> Article:
    language, key = lexicon.language, folded(word, lexicon)
    if key in language.articles:
        return Article.DEFINITE if key in language.definite_articles else Article.INDEFINITE
    is_possessive = key.startswith((*language.possessives, language.cited_possessive or " "))
    return Article.POSSESSIVE if is_possessive else Article.NONE


def _joined(words: list[tuple[str, str]], lexicon: Lexicon) -> list[tuple[str, str]] | None:
    """The entry with its verb and particle as one word, if that exists: `klar machen`, `nehmen teil`."""
    if not lexicon.language.particle_prefix or len(words) < 2:
        return None
    (other, tag), (verb, verb_tag) = words[-2:] if words[-1][1] == "V" or len(words) > 2 else words[::-1]
    whole = other.lower() + verb
    is_free_word = tag in ("Adj", "Adv", "V") or (tag in ("Prep", "N") and len(words) == 2)
    return [*words[:-2], (whole, "V")] if verb_tag == "V" and is_free_word and is_infinitive(whole, lexicon) else None


def _slots_in_a_row(words: list[tuple[str, str]], lexicon: Lexicon) -> list[Slot]:
    """The slots of an entry without a verb. A noun phrase may be inflected, and all else is frozen: `in der Regel`."""
    tags = [tag for _, tag in words]
    is_noun_phrase = _opens_noun_phrase(tags[tags[0] == "Det" :]) and "V" not in tags
    if (
        is_noun_phrase
        and tags[0] == "Det"
        and _article(words[0][0], lexicon)
        and sum(tag in CONTENT for tag in tags) > 1
    ):
        words = words[1:]
    slots: list[Slot] = []
    after_gap, is_inflected = False, is_noun_phrase or len(words) == 1
    for word, tag in words:
        if tag in (PLACEHOLDER, ELLIPSIS):
            after_gap = bool(slots)
            continue
        is_article = tag == "Det" and _article(word, lexicon)
        role = Role.NOUN if tag == "N" else Role.ARTICLE if is_article or tag == COMMA else Role.OTHER
        spelled = _as_noun(word, lexicon) if tag == "N" else word.lower()
        key = base_of(spelled, lexicon) if is_inflected else EXACT + folded(word, lexicon)
        slots.append(Slot(key, role, after_gap=after_gap))
        after_gap, is_inflected = False, is_inflected and tag != "N"
    return slots
