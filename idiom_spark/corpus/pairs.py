"""What the alignment formats share: aligned pairs in memory, and their rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.config import Direction, Settings
from idiom_spark.corpus.blocks import Block
from idiom_spark.corpus.parts import Part
from idiom_spark.corpus.sampling import check_language
from idiom_spark.corpus.text import CUT_TOKENS, PREFIX_LETTERS, letters_of, prefix_ids_of, unescape
from idiom_spark.execution.arrays import (
    Array,
    Coded,
    distinct,
    first_by,
    flatten,
    hashes,
    mixed,
    occurrences_in,
    offsets_by,
    offsets_of,
    pack,
    pack_records,
)
from idiom_spark.schemas import PAIRS
from idiom_spark.schemas.packed import LINK_RECORD, WIDTH_RECORD
from idiom_spark.store.keys import id_of

MAX_PAIR_TOKENS = 5000


class Hint:
    """Bits for the mistakes that would put a pair's links inside its sentences."""

    SWAPPED, COUNTS_FROM_ONE, COUNTS_FROM_ZERO = 1, 2, 4


class Aligned(Settings):
    """How one entry of `alignments` is read and joined."""

    language: str
    encoding: str
    first_index: int
    direction: Direction
    join: Literal["letters", "ids", "order"]
    entry: int  # tells entries with the same settings apart

    @property
    def id(self) -> int:
        return id_of(self)


@dataclass(frozen=True)
class Tokens:
    tokens: Coded
    offsets: Array

    @classmethod
    def of(cls, lines: pa.Array) -> Self:
        """Split at ASCII whitespace. The lines have none at their ends."""
        empty = pc.equal(lines, "")
        tokens, offsets = flatten(pc.ascii_split_whitespace(pc.if_else(empty, None, lines)))
        return cls(Coded.of(tokens), offsets)

    @property
    def sizes(self) -> Array:
        return np.diff(self.offsets)

    def joined(self) -> pa.Array:
        return pack(self.tokens.strings(), self.offsets, " ")


@dataclass(frozen=True)
class Line:
    """Lines with one space between their tokens. Targets are only counted here, which is cheaper than splitting."""

    text: pa.Array

    @classmethod
    def of(cls, lines: pa.Array) -> Self:
        odd = pc.match_substring_regex(lines, r"[&@\x00-\x1f]|  |-[LRlr][RSCrsc][Bb]-")
        split = Tokens.of(lines.filter(odd))
        return cls(pc.replace_with_mask(lines, odd, pack(split.tokens.map(_readable).strings(), split.offsets, " ")))

    @cached_property
    def sizes(self) -> Array:
        return occurrences_in(self.text, " ") + (pc.binary_length(self.text).to_numpy() > 0)


@dataclass(frozen=True)
class Links:
    pair: Array
    source: Array
    target: Array

    def packed(self, sound: Array) -> pa.Array:
        """In order and without repeats, as files may list a link twice."""
        kept = sound[self.pair]
        codes = distinct(
            self.pair[kept].astype(np.int64) << 32 | self.source[kept].astype(np.int64) << 16 | self.target[kept]
        )
        records = np.empty(len(codes), LINK_RECORD)
        records["source"], records["target"] = codes >> 16 & 0xFFFF, codes & 0xFFFF
        return pack_records(records, offsets_by(codes >> 32, len(sound)))


def brings_reverse_links(part: Part) -> bool:
    """Whether the part only adds the other direction's links to pairs that another part holds."""
    return "reverse_giza" in part.inputs and part.settings.direction != "target-to-source"


def pair_rows(
    block: Block,
    lines: Array,
    names: pa.Array,
    source: Tokens,
    target: Line,
    links: list[Links],
    problems: dict[int, tuple[str, int]],
    cut_by_giza: bool = False,
) -> Iterator[pa.RecordBatch]:
    """The pairs that the block owns. `problems` gives a cause and hints by a pair's index."""
    settings: Aligned = block.part.settings
    for index in np.flatnonzero(np.maximum(source.sizes, target.sizes) > MAX_PAIR_TOKENS).tolist():
        problems[index] = f"a sentence has more than {MAX_PAIR_TOKENS} tokens", 0
    if settings.join == "order":  # the sentence has a parse, so it must keep its place
        for index in np.flatnonzero((source.sizes > 0) & (target.sizes == 0)).tolist():
            problems.setdefault(index, ("the target is empty", 0))
    owned = (lines >= block.owned.start) & (lines < block.owned.stop)
    faulty = [index for index in sorted(problems) if owned[index]]
    shared = {"part": block.part.id, "alignment": settings.id, "reverse": brings_reverse_links(block.part)}
    faults = {
        "line": lines[faulty],
        "problem": [problems[index][0] for index in faulty],
        "hints": [problems[index][1] for index in faulty],
    }
    yield PAIRS.batch(len(faulty), **shared, **faults, **PAIRS.null_but(*shared, *faults))

    sound = owned & (source.sizes > 0) & (target.sizes > 0)
    sound[faulty] = False
    check_language(
        block,
        next(role for role in ("target", "text", *block.data) if role in block.data),
        target.text,
        settings.language,
    )
    source_letters = letters_of(source.tokens)
    text = pack(source_letters.strings(), source.offsets, "")
    ids = hashes(text)
    if cut_by_giza:
        cut = np.isin(source.sizes, CUT_TOKENS) & (pc.utf8_length(text).to_numpy() >= PREFIX_LETTERS)
        ids[cut] = prefix_ids_of(text.filter(cut))
    widths = np.minimum(source_letters.lengths(), np.iinfo(WIDTH_RECORD).max).astype(WIDTH_RECORD)
    packed = [each.packed(sound) for each in links]
    lowest = np.full(len(lines), MAX_PAIR_TOKENS, np.int32)
    np.minimum.at(lowest, links[0].pair, np.minimum(links[0].source, links[0].target).clip(0).astype(np.int32))
    rows = PAIRS.batch(
        len(lines),
        **shared,
        line=lines,
        problem=None,
        hints=None,
        name=names,
        sentence_id=ids if settings.join == "letters" else None,
        pair_id=mixed(ids, hashes(target.text) ^ id_of(settings.language)),
        links_id=mixed(*map(hashes, packed)),
        lowest_index=pa.array(lowest, mask=lowest == MAX_PAIR_TOKENS),
        widths=pack_records(widths, source.offsets),
        target=target.text,
        links=packed[0],
        reverse_links=packed[1] if len(packed) > 1 else None,
    )
    yield rows if sound.all() else rows.filter(sound)


def _readable(token: str) -> str:
    """An escape may stand for one of our separators."""
    return re.sub(r"[\x00-\x20]", "\u00a0", unescape(token)) or token


def sentence_ids(lines: Sequence[str]) -> list[int]:
    """The ids that tokenised lines would have as sources."""
    split = Tokens.of(pa.array(lines, pa.string()))
    return hashes(pack(letters_of(split.tokens).strings(), split.offsets, "")).tolist()


def range_problems(
    links: Links, source_sizes: Array, target_sizes: Array, first_index: int
) -> dict[int, tuple[str, int]]:
    """The pairs with a link outside their sentences, and which mistakes would explain it."""

    def outside(source: Array, target: Array) -> Array:
        sizes = source_sizes[links.pair], target_sizes[links.pair]
        return (source < 0) | (source >= sizes[0]) | (target < 0) | (target >= sizes[1])

    wrong = np.flatnonzero(outside(links.source, links.target))
    if not len(wrong):
        return {}
    shift, shifted = (1, Hint.COUNTS_FROM_ZERO) if first_index else (-1, Hint.COUNTS_FROM_ONE)
    hints = np.full(len(source_sizes), Hint.SWAPPED | shifted)
    hints[links.pair[outside(links.target, links.source)]] &= ~Hint.SWAPPED
    hints[links.pair[outside(links.source + shift, links.target + shift)]] &= ~shifted
    example = first_by(links.pair[wrong], wrong, len(source_sizes))
    return {
        pair: (
            f"link {links.source[example[pair]] + first_index}-{links.target[example[pair]] + first_index} is outside "
            f"the pair, whose source has {source_sizes[pair]} tokens and whose target has {target_sizes[pair]}",
            int(hints[pair]),
        )
        for pair in np.flatnonzero(example >= 0).tolist()
    }


def selected(tokens: Coded, index: Array, rows: Array, size: int) -> Tokens:
    return Tokens(tokens[index], offsets_of(np.bincount(rows, minlength=size)))
