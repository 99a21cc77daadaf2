"""Pharaoh links (`0-0 1-2`) with their two texts."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.corpus.blocks import Block
from idiom_spark.corpus.lookalikes import refuse_lookalike
from idiom_spark.corpus.pairs import Aligned, Hint, Line, Links, Tokens, pair_rows, range_problems
from idiom_spark.corpus.text import CONTROLS, holds, lines_of, tokens_without_controls
from idiom_spark.errors import InputError
from idiom_spark.execution.arrays import Array, first_by, rows_of

EXPLAINED_BY_END_TOKEN = 0.95  # of the pairs with a link outside their sentences

# `ipj` and `i?j` are the possible links of gold files, and SimAlign may add a score.
_LINK = re.compile(r"(\d{1,6})[-pPsS?](\d{1,6})(?:[-:/][\d.eE+-]+)?", re.ASCII)
_LINKS = rf"{_LINK.pattern}(?:\s+{_LINK.pattern})*"
# fast_align adds a score with `-s`, and the texts too with `-f`. Marian, OpenNMT and symal put text before the links.
_FIELD_SEPARATOR = r"(?:^|\s)(?:\|\|\||\{##\})(?:\s|$)"
# Python's `split`, and so eflomal, SimAlign and awesome-align, also splits at these. fast_align does not.
_WIDE_SPACES = r"\x0b\x0c\x{85}\x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{1c}-\x{1f}"


def read_pharaoh(block: Block) -> Iterator[pa.RecordBatch]:
    """The rows of the block's sentence pairs, and of those that are malformed."""
    settings: Aligned = block.part.settings
    files = {role: lines_of(block, role, settings.encoding) for role in block.data}
    link_roles: list[str] = [role for role in ("links", "reverse_links") if role in files]
    for role in link_roles:
        refuse_lookalike(block, role)
    files = _of_equal_length(block, files)
    lines = block.first + np.arange(len(files[link_roles[0]]))
    _take_fields(files, link_roles, block)
    names = _take_ids(files, link_roles, block)
    problems: dict[int, tuple[str, int]] = {}
    links = [_links(files[role], settings.first_index, problems, _where(block, role)) for role in link_roles]
    texts = _sides(files["text"], problems) if "text" in files else (files["source"], files["target"])
    source, target = _tokenise(texts, links[0])
    for number, role in enumerate(link_roles):
        links[number], outside = _inside(links[number], source.sizes, target.sizes, settings.first_index)
        for pair, (cause, hints) in outside.items():
            problems.setdefault(pair, (cause + _where(block, role), hints))
    yield from pair_rows(
        block, lines, pc.coalesce(names, pa.array(lines).cast(pa.string())), source, target, links, problems
    )


def _where(block: Block, role: str) -> str:
    name = block.part.inputs[role].name
    return "" if name == block.part.name else f" (in {name})"


def _of_equal_length(block: Block, files: dict[str, pa.Array]) -> dict[str, pa.Array]:
    """The files' lines, cut to the length of the shortest. Only blank lines may be cut off."""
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


def _take_fields(files: dict[str, pa.Array], link_roles: list[str], block: Block) -> None:
    """Of a line of several fields, keep the links as links. If it is also named as a text, keep what precedes them."""
    for role in link_roles:
        if b"|" not in block.data[role] and b"{" not in block.data[role]:
            continue
        rows = [re.split(_FIELD_SEPARATOR, line) for line in files[role].to_pylist()]
        cut = [(fields, _links_field(fields)) for fields in rows]
        for text in ("text", "target"):
            if text in files and files[text].equals(files[role]):
                files[text] = pa.array([" ||| ".join(fields[:at]).strip() for fields, at in cut], pa.string())
        files[role] = pa.array([fields[at].strip() for fields, at in cut], pa.string())


def _links_field(fields: list[str]) -> int:
    """The last field that holds links, or else the last empty one, as a pair may have none."""
    return max(
        range(len(fields)), key=lambda at: (bool(re.fullmatch(_LINKS, fields[at].strip())), not fields[at].strip(), at)
    )


def _take_ids(files: dict[str, pa.Array], link_roles: list[str], block: Block) -> pa.Array:
    """Remove SimAlign's or fairseq's `id<TAB>` from the links and from the texts that have it, and give the ids."""
    first = files[link_roles[0]]
    if b"\t" not in block.data[link_roles[0]]:
        return pa.nulls(len(first), pa.string())
    # A line of an id alone has lost its tab with the trailing spaces.
    found = pc.extract_regex(pc.binary_join_element_wise(first, "\t", ""), r"^(?P<id>\S+)\t")
    names = pc.struct_field(found, "id")
    names = pc.if_else(pc.match_substring_regex(names, f"^{_LINK.pattern}$"), None, names)
    is_fairseq = pc.all(pc.match_substring_regex(names, r"^A-\d+$")).as_py()
    for role, lines in files.items():
        if is_fairseq:  # it labels each kind of line with a letter of its own, and gives a translation's score
            lines = pc.replace_substring_regex(lines, r"^[STHD](-\d+)(\t-?[\d.]+(e-\d+)?)?\t", "A\\1\t")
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
    """Split lines of `source ||| target`. A line of another shape is noted in `problems`."""
    separator = r"(?:^|\s)\|\|\|(?:\s|$)"
    unclear = pc.and_(pc.not_equal(pc.count_substring_regex(lines, separator), 1), pc.not_equal(lines, ""))
    for index in np.flatnonzero(unclear.to_numpy(zero_copy_only=False)).tolist():
        problems[index] = "the text's line must have one ` ||| ` between source and target", 0
    found = pc.extract_regex(lines, f"(?s)^(?P<source>.*?){separator}(?P<target>.*)")
    source, target = (pc.ascii_trim_whitespace(pc.struct_field(found, side).fill_null("")) for side in (0, 1))
    return source, target


def _tokenise(texts: tuple[pa.Array, pa.Array], links: Links) -> tuple[Tokens, Line]:
    """Split as the aligner did. eflomal splits at a no-break space and fast_align does not, so the links decide."""
    if not any(holds(text, _WIDE_SPACES + CONTROLS) for text in texts):
        return Tokens.of(texts[0]), Line.of(texts[1])
    narrow = _split(*(pc.replace_substring_regex(text, r"[\x0b\x0c]", "\x1f") for text in texts))
    wide = _split(*(pc.replace_substring_regex(text, f"[{_WIDE_SPACES}]", " ") for text in texts))
    votes = 0
    sides = (links.source, narrow[0].sizes, wide[0].sizes), (links.target, narrow[1].sizes, wide[1].sizes)
    for positions, narrow_sizes, wide_sizes in sides:
        reach = _reach(links.pair, positions, len(narrow_sizes))
        differs = narrow_sizes != wide_sizes
        if 2 * np.sum(~differs & (reach > narrow_sizes)) > np.sum(~differs):  # end-of-sentence tokens have links
            reach -= 1
        # Links usually reach the last token, and never go beyond it.
        votes += 4 * np.sum(differs & (reach > narrow_sizes) & (reach <= wide_sizes))
        votes -= np.sum(differs & (reach == narrow_sizes))
    return wide if votes >= 0 else narrow


def _split(source: pa.Array, target: pa.Array) -> tuple[Tokens, Line]:
    target = tokens_without_controls(pc.replace_substring(pc.ascii_trim_whitespace(target), "\r", " "))
    return Tokens.of(pc.ascii_trim_whitespace(source)), Line.of(target)


def _reach(pair: Array, positions: Array, pairs: int) -> Array:
    """For each pair, how many tokens a sentence needs to hold these positions."""
    reach = np.zeros(pairs, np.int32)
    np.maximum.at(reach, pair, positions + 1)
    return reach


def _inside(
    links: Links, source_sizes: Array, target_sizes: Array, first_index: int
) -> tuple[Links, dict[int, tuple[str, int]]]:
    """The links without those to an end-of-sentence token, and the pairs that have other links outside the text.

    Translation models (Marian, OpenNMT) also align that token, which stands one past the last of the text.
    """
    problems = range_problems(links, source_sizes, target_sizes, first_index)
    if not problems:
        return links, problems
    at_end = (links.source == source_sizes[links.pair]) | (links.target == target_sizes[links.pair])
    inner = Links(links.pair[~at_end], links.source[~at_end], links.target[~at_end])
    remaining = range_problems(inner, source_sizes, target_sizes, first_index)
    mended = [pair for pair in problems if pair not in remaining]
    # Links that count from 1, are swapped or belong to other lines also end there, but not only there.
    counts_from_zero = links.source.min() <= 0 and links.target.min() <= 0
    is_swapped = all(hints & Hint.SWAPPED for _, hints in problems.values())
    if not counts_from_zero or is_swapped or len(mended) < EXPLAINED_BY_END_TOKEN * len(problems):
        return links, problems
    if 2 * len(mended) > len(np.unique(links.pair)):
        return inner, remaining
    cause = ". It is one past the last token: if the aligner links an end-of-sentence token, remove those links"
    return links, problems | {pair: (problems[pair][0] + cause, 0) for pair in mended}
