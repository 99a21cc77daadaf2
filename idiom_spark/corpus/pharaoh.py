"""Pharaoh links (`0-0 1-2`) with their two texts."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.corpus.blocks import Block
from idiom_spark.corpus.pairs import Aligned, Line, Links, Tokens, pair_rows, range_problems
from idiom_spark.corpus.text import lines_of
from idiom_spark.errors import InputError
from idiom_spark.execution.arrays import first_by, rows_of

# `ipj` and `i?j` are the possible links of gold files, and SimAlign may add a score.
_LINK = re.compile(r"(\d{1,6})[-pPsS?](\d{1,6})(?:[-:/][\d.eE+-]+)?", re.ASCII)
_WIDE_SPACE = r"[\x{85}\x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{1c}-\x{1f}]"


def read_pharaoh(block: Block) -> Iterator[pa.RecordBatch]:
    settings: Aligned = block.part.settings
    files = _of_equal_length(block, {role: lines_of(block, role, settings.encoding) for role in block.data})
    link_roles: list[str] = [role for role in ("links", "reverse_links") if role in files]
    lines = block.first + np.arange(len(files[link_roles[0]]))
    names = _take_ids(files, link_roles, block)
    problems: dict[int, tuple[str, int]] = {}
    links = [_links(files[role], settings.first_index, problems, _where(block, role)) for role in link_roles]
    texts = _sides(files["text"], problems) if "text" in files else (files["source"], files["target"])
    source, target = _tokenise(texts, links[0])
    for role, each in zip(link_roles, links, strict=True):
        for pair, (cause, hints) in range_problems(each, source.sizes, target.sizes, settings.first_index).items():
            problems.setdefault(pair, (cause + _where(block, role), hints))
    yield from pair_rows(
        block, lines, pc.coalesce(names, pa.array(lines).cast(pa.string())), source, target, links, problems
    )


def _where(block: Block, role: str) -> str:
    name = block.part.inputs[role].name
    return "" if name == block.part.name else f" (in {name})"


def _of_equal_length(block: Block, files: dict[str, pa.Array]) -> dict[str, pa.Array]:
    """Only blank lines may follow the end of the shortest file."""
    shortest = min(files, key=lambda role: len(files[role]))
    size = len(files[shortest])
    for role, lines in files.items():
        if (extra := pc.index(pc.not_equal(lines[size:], ""), True).as_py()) >= 0:
            raise InputError(
                f"{block.part.inputs[role].name}, line {block.first + size + extra}: the file goes on, but "
                f"{block.part.inputs[shortest].name} has no such line. Texts and links must have equally many lines; "
                "look for a line that was dropped or added, or for files of different corpora."
            )
    return {role: lines[:size] for role, lines in files.items()}


def _take_ids(files: dict[str, pa.Array], link_roles: list[str], block: Block) -> pa.Array:
    """Remove SimAlign's `id<TAB>` from the links, and from the texts that have it too."""
    first = files[link_roles[0]]
    if b"\t" not in block.data[link_roles[0]]:
        return pa.nulls(len(first), pa.string())
    # A line of an id alone has lost its tab with the trailing spaces.
    found = pc.extract_regex(pc.binary_join_element_wise(first, "\t", ""), r"^(?P<id>\S+)\t")
    names = pc.struct_field(found, "id")
    names = pc.if_else(pc.match_substring_regex(names, f"^{_LINK.pattern}$"), None, names)
    for role, lines in files.items():
        cells = pc.extract_regex(pc.binary_join_element_wise(lines, "\t", ""), r"(?s)^(?P<id>[^\t]*)\t(?P<rest>.*)")
        has_id = pc.equal(cells.field("id"), names).fill_null(False)
        files[role] = pc.if_else(has_id, pc.ascii_trim_whitespace(cells.field("rest")), lines)
    return names


def _links(lines: pa.Array, first_index: int, problems: dict[int, tuple[str, int]], where: str) -> Links:
    cells = Tokens.of(lines)
    found = [_LINK.fullmatch(cell) for cell in cells.tokens.values]
    numbers = np.array([(int(link[1]), int(link[2])) if link else (-1, -1) for link in found], np.int32).reshape(-1, 2)
    pair, source, target = rows_of(cells.offsets), numbers[cells.tokens.codes, 0], numbers[cells.tokens.codes, 1]
    junk = np.flatnonzero(source < 0)
    example = first_by(pair[junk], junk, len(lines))
    for index in np.flatnonzero(example >= 0).tolist():
        problems[index] = f"{cells.tokens.at(example[index])[:40]!r} is no link such as 0-1{where}", 0
    return Links(pair, source - first_index, target - first_index)


def _sides(lines: pa.Array, problems: dict[int, tuple[str, int]]) -> tuple[pa.Array, pa.Array]:
    separator = r"(?:^|\s)\|\|\|(?:\s|$)"
    unclear = pc.and_(pc.not_equal(pc.count_substring_regex(lines, separator), 1), pc.not_equal(lines, ""))
    for index in np.flatnonzero(unclear.to_numpy(zero_copy_only=False)).tolist():
        problems[index] = "the text's line must have one ` ||| ` between source and target", 0
    found = pc.extract_regex(lines, f"(?s)^(?P<source>.*?){separator}(?P<target>.*)")
    source, target = (pc.ascii_trim_whitespace(pc.struct_field(found, side).fill_null("")) for side in (0, 1))
    return source, target


def _tokenise(texts: tuple[pa.Array, pa.Array], links: Links) -> tuple[Tokens, Line]:
    """Split as the aligner did. eflomal splits at a no-break space and fast_align does not, so the links decide."""
    narrow = Tokens.of(texts[0]), Line.of(texts[1])
    if not any(
        pc.any(pc.match_substring_regex(text, _WIDE_SPACE)).as_py() for text in (narrow[0].tokens.dictionary, texts[1])
    ):
        return narrow
    source, target = (pc.ascii_trim_whitespace(pc.replace_substring_regex(text, _WIDE_SPACE, " ")) for text in texts)
    wide = Tokens.of(source), Line.of(target)
    votes = 0
    sides = (links.source, narrow[0].sizes, wide[0].sizes), (links.target, narrow[1].sizes, wide[1].sizes)
    for positions, narrow_sizes, wide_sizes in sides:
        reach = np.zeros(len(narrow_sizes), np.int32)
        np.maximum.at(reach, links.pair, positions + 1)
        differs = narrow_sizes != wide_sizes
        # Links usually reach the last token, and never go beyond it.
        votes += 4 * np.sum(differs & (reach > narrow_sizes) & (reach <= wide_sizes))
        votes -= np.sum(differs & (reach == narrow_sizes))
    return wide if votes >= 0 else narrow
