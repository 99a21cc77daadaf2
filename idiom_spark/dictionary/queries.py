"""The variants of entries, and all their queries as flat arrays."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.dictionary.expansion import Frame, is_one_word, words_of
from idiom_spark.dictionary.expansion import expand as expand_shorthand
from idiom_spark.dictionary.lexicon import (
    Lexicon,
)
from idiom_spark.dictionary.rules import tags_by_rules
from idiom_spark.dictionary.slots import (
    MAX_FREE_WORDS,
    Role,
    Slot,
    Variant,
    slots_of,
)
from idiom_spark.execution.arrays import Array, Coded, best, expand, offsets_of, rows_of
from idiom_spark.text.tokens import any_of, tokens

MAX_CUTS = 3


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
    gap: Array

    def __len__(self) -> int:
        return len(self.is_free)

    def has_role(self, *roles: Role) -> Array:
        """Which queries have a word in one of these roles."""
        return np.bincount(rows_of(self.offsets), np.isin(self.role, roles), len(self)) > 0

    def anchors(self) -> pa.Array:
        """Keys of which every match has one: each query's longest that is no verb's, as that changes least."""
        is_verb = np.isin(self.role, (Role.VERB, Role.LIKELY_VERB))
        is_class = self.key.matches(r"^\+")
        return pc.unique(self.key[best(rows_of(self.offsets), is_class, is_verb, -self.key.lengths())].strings())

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
            *(each[slots] for each in (self.role, self.preposition, self.article, self.gap)),
        )


def variants_of(entry: str, lexicon: Lexicon) -> Iterator[Variant]:
    """The entry's variants, tagged by the rules where the language has any."""
    language, text = lexicon.language, entry
    if lexicon.fixed_order:  # `someone's` asks for an owner, as `one's` does
        text = re.sub(any_of(language.possessive_placeholders), language.cited_possessive, text.replace("’", "'"))
    frames = expand_shorthand(text, lexicon).frames
    if all(len(words_of(frame)) == 1 for frame in frames) and re.search(any_of(language.spelled_placeholders), text):
        frames = [tuple(tokens(text))]  # `something like` is not the word `like`
    if not language.spaces:
        frames = [each for frame in frames for each in _segmentations(frame)]
    for frame in frames:
        words = words_of(frame)
        yield Variant(entry, " ".join(words), frame, tags_by_rules(words, lexicon) if lexicon.closed else ())


def _segmentations(frame: Frame) -> list[Frame]:
    """The ways in which a parser may cut an entry that is written without spaces, and its single characters."""
    text = "".join(words_of(frame))
    most = 0 if len(frame) > 1 else MAX_CUTS if len(text) <= MAX_FREE_WORDS else MAX_CUTS - 1
    cuts = (each for count in range(most + 1) for each in combinations(range(1, min(len(text), 16)), count))
    pieces = (tuple(text[start:stop] for start, stop in pairwise([0, *each, len(text)])) for each in cuts)
    return list(dict.fromkeys([frame, *pieces, tuple(text)]))


def stored_variants(entries: pa.RecordBatch) -> Iterator[Variant]:
    """The variants in rows of ENTRIES."""
    columns = (entries[name].to_pylist() for name in ("entry", "variant", "frame", "tags"))
    for entry, text, frame, tags in zip(*columns, strict=True):
        if frame:
            yield Variant(entry, text, tuple(frame.split(" ")), (tags or "").split())


def queries_of(variants: Iterable[Variant], lexicon: Lexicon) -> Queries:
    """The queries for these variants. One word is looked for only if its entry has no longer variant."""
    variants = sorted(variants, key=lambda each: (each.entry, each.text))
    longer = {each.entry for each in variants if not is_one_word(each.frame) and lexicon.language.spaces}
    asked, kinds, sizes, slots = [], [], [], []
    for variant in variants:
        if variant.entry not in longer or not is_one_word(variant.frame):
            for is_free, own in slots_of(variant, lexicon):
                if own:
                    asked.append(variant)
                    kinds.append((is_free, "V" in variant.tags or (is_free and not variant.is_lemmas)))
                    sizes.append(len(own))
                    slots += own
    keys, *numbers = zip(*slots, strict=True) if slots else [()] * len(Slot._fields)
    return Queries(
        Coded.of(pa.array([each.entry for each in asked], pa.string())),
        pa.array([each.text for each in asked], pa.string()),
        *np.array(kinds, bool).reshape(-1, 2).T,  # type: ignore[call-arg]
        offsets_of(np.array(sizes, np.int64)),
        Coded.of(pa.array(keys, pa.string())),
        *(np.array(each, np.int8) for each in numbers),
    )
