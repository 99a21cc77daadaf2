"""CoNLL-U, CoNLL-X and cupt: a block of lines to trees."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.config import Reading
from idiom_spark.corpus.blocks import Block, Layout
from idiom_spark.corpus.lemmas import complete_lemmas
from idiom_spark.corpus.lines import NEWLINE
from idiom_spark.corpus.text import strings_between, utf8
from idiom_spark.corpus.trees import Trees
from idiom_spark.errors import InputError
from idiom_spark.execution.arrays import Array, Coded, expand, first_by, offsets_by
from idiom_spark.schemas.packed import MAX_SENTENCE_WORDS
from idiom_spark.text.languages import Language
from idiom_spark.text.languages.schemes import CLASS_OF_TAG, OTHER, Scheme, load_schemes

# The margin holds the last sentence that a block owns and the next one, which a line may span.
LAYOUT = Layout(lines=300_000, margin=3 * MAX_SENTENCE_WORDS)
MIN_KNOWN_LABELS = 0.7

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, _, MISC = range(10)
_ID = re.compile(r"(\d{1,6})(?:([-.])(\d{1,6}))?", re.ASCII)
_BLANK, _COMMENT, _WORD, _RANGE, _EMPTY_NODE, _JUNK = range(6)


@dataclass(frozen=True)
class Parsed:
    """A block's sentences. Those of its margins are here too, as their neighbours' aliases need them."""

    trees: Trees
    lines: Array  # where each tree starts
    names: pa.Array  # each tree's `sent_id`
    opens: Array  # whether a comment starts a document (2) or a paragraph (1) here
    has_next: Array  # whether the next tree is also the file's next sentence
    problems: dict[int, tuple[int, str]]  # by a sentence's first line: the faulty line and the cause


class _Cells:
    """The tab-separated cells of all lines. Each cell keeps its separator until its column is asked for."""

    def __init__(self, data: bytes) -> None:
        octets = np.frombuffer(data, np.uint8)
        ends = np.flatnonzero(octets <= NEWLINE)
        separators = octets[ends]
        if (is_control := separators < ord("\t")).any():
            ends, separators = ends[~is_control], separators[~is_control]
        self.cells = strings_between(data, np.concatenate([[0], ends + 1]))
        self.starts = np.concatenate([[0], np.flatnonzero(separators == NEWLINE) + 1])

    @cached_property
    def counts(self) -> Array:
        return np.diff(self.starts)

    def raw(self, column: int, lines: Array) -> pa.Array:
        """A line that has fewer cells gives its last."""
        return self.cells.take(self.starts[lines] + np.minimum(column, self.counts[lines] - 1))

    def column(self, column: int, lines: Array) -> Coded:
        encoded = pc.dictionary_encode(self.raw(column, lines))
        return Coded(encoded.indices.to_numpy(), pc.ascii_trim_whitespace(encoded.dictionary).cast(pa.string()))


def _read_id(cell: str) -> tuple[int, int, int]:
    """A line's kind, and the first and last word that its id covers."""
    if not cell:
        return _BLANK, 0, 0
    if not (found := _ID.fullmatch(cell)):
        return _JUNK, 0, 0
    kind = {None: _WORD, "-": _RANGE, ".": _EMPTY_NODE}[found[2]]
    return kind, int(found[1]), int(found[3] if kind == _RANGE else found[1])


def _read_head(cell: str) -> int:
    return int(cell) if cell.isascii() and cell.isdigit() and len(cell) < 7 else -1


def parse_block(block: Block, language: Language, settings: Reading) -> Parsed:
    cells = _Cells(utf8(block, "parses", settings.encoding))
    ids = cells.column(ID, np.arange(len(cells.counts)))
    # Comments all differ, and are the same to `_read_id`.
    read = np.full((3, len(ids.dictionary)), [[_COMMENT], [0], [0]], np.int32)
    others = np.flatnonzero(~pc.starts_with(ids.dictionary, "#").to_numpy(zero_copy_only=False))
    read[:, others] = np.array([_read_id(cell) for cell in ids.dictionary.take(others).to_pylist()]).reshape(-1, 3).T
    kind, first, last = (numbers[ids.codes] for numbers in read)
    _require_usual_columns(block, ids)

    # A sentence also starts at word 1, as concatenated files may lack the blank line between them.
    in_sentence = kind >= _WORD
    previous = np.roll(kind, 1)
    previous[:1] = _BLANK
    opens_early = (previous == _RANGE) | ((previous == _EMPTY_NODE) & (np.roll(first, 1) == 0))
    starts = in_sentence & ((previous < _WORD) | ((first == 1) & (kind != _EMPTY_NODE) & ~opens_early))
    first_lines, sentence = np.flatnonzero(starts), np.cumsum(starts) - 1

    words = np.flatnonzero(kind == _WORD)
    offsets = offsets_by(sentence[words], len(first_lines))
    heads = cells.column(HEAD, words)
    base, size = offsets[sentence[words]], np.diff(offsets)[sentence[words]]
    head = heads.numbers(_read_head)
    lost_head = (head < 0) | (head > size)
    narrow = in_sentence & (cells.counts <= np.where(kind == _RANGE, FORM, DEPREL))
    glued = (kind == _WORD) & (cells.counts > 2 * DEPREL + 1)
    faults = [
        (np.flatnonzero(narrow | glued), lambda line: _describe_columns(cells, line)),
        (np.flatnonzero(kind == _JUNK), lambda line: f"{ids.at(line)[:40]!r} is no word id"),
        (words[size > MAX_SENTENCE_WORDS], lambda _: f"the sentence has more than {MAX_SENTENCE_WORDS} words"),
        (
            words[first[words] != np.arange(len(words)) - base + 1],
            lambda line: f"word id {first[line]} is out of sequence",
        ),
        (
            words[lost_head],
            lambda line: (
                f"the head {heads.at(int(np.searchsorted(words, line)))[:40]!r} (column 7) is no word of the sentence"
            ),
        ),
        (words[_in_cycle(np.where(lost_head | (head == 0), -1, base + head - 1))], lambda _: "the heads form a cycle"),
        (first_lines[np.diff(offsets) == 0], lambda _: "the sentence has no words"),
        (_broken_ranges(kind, first, last), lambda line: f"the words of {ids.at(line)} do not follow it"),
    ]
    sound, problems = np.ones(len(first_lines), bool), {}
    for lines, describe in faults:
        faulty = first_by(sentence[lines], lines, len(first_lines))
        for index in np.flatnonzero(sound & (faulty >= 0)).tolist():
            problems[block.first + int(first_lines[index])] = block.first + int(faulty[index]), describe(faulty[index])
        sound &= faulty < 0

    kept = sound[sentence[words]]
    ranges = np.flatnonzero(kind == _RANGE)
    ranges = ranges[sound[sentence[ranges]]]
    offsets = offsets_by((np.cumsum(sound) - 1)[sentence[words[kept]]], int(sound.sum()))
    head = np.where(head[kept] == 0, -1, np.repeat(offsets[:-1], np.diff(offsets)) + head[kept] - 1)
    return Parsed(
        trees=_trees(block, cells, words[kept], ranges, (last - first + 1)[ranges], offsets, head, language, settings),
        lines=block.first + first_lines[sound],
        names=_names(ids, kind, sentence, len(first_lines)).filter(sound),
        opens=_openings(ids, kind, sentence, len(first_lines))[sound],
        has_next=np.append(sound[1:], False)[: len(sound)][sound],
        problems=problems,
    )


def _require_usual_columns(block: Block, ids: Coded) -> None:
    for index in np.flatnonzero(ids.matches("^# global.columns")).tolist():
        if tuple(ids.at(index).partition("=")[2].split()[:8]) != COLUMNS[:8]:
            line = block.first + index
            raise InputError(f"{block.part.name}, line {line}: the columns must start with {' '.join(COLUMNS[:8])}.")


def _describe_columns(cells: _Cells, line: int) -> str:
    if cells.counts[line] == 1 and len(cells.raw(ID, np.array([line]))[0].as_py().split()) > DEPREL:
        return "found no tabs, but CoNLL separates its 10 columns by tabs and not by spaces"
    return f"found {cells.counts[line]} tab-separated columns where CoNLL has 10"


def _in_cycle(head: Array) -> Array:
    above = np.append(head, -1)
    for _ in range(MAX_SENTENCE_WORDS.bit_length()):
        above = above[above]
    return above[:-1] >= 0


def _broken_ranges(kind: Array, first: Array, last: Array) -> Array:
    ranges, words = np.flatnonzero(kind == _RANGE), np.flatnonzero(kind == _WORD)
    numbers, following = np.append(first[words], -1), np.searchsorted(words, ranges)
    final = np.clip(following + last[ranges] - first[ranges], 0, len(words))
    return ranges[(numbers[following] != first[ranges]) | (numbers[final] != last[ranges]) | (final < following)]


def _names(ids: Coded, kind: Array, sentence: Array, size: int) -> pa.Array:
    comments = np.flatnonzero((kind == _COMMENT) & ids.matches(r"^#\s*(source_)?sent_id"))
    found = pc.extract_regex(ids[comments].strings(), r"^#\s*(?:source_)?sent_id\s*=\s*(?:\S+ )*(?P<id>\S+)$")
    named = np.flatnonzero(found.is_valid().to_numpy(zero_copy_only=False))
    index = first_by(sentence[comments[named]] + 1, named, size + 1)[:size]
    return found.field("id").take(pa.array(index, mask=index < 0))


def _openings(ids: Coded, kind: Array, sentence: Array, size: int) -> Array:
    comments, opens = np.flatnonzero(kind == _COMMENT), np.zeros(size + 1, np.int8)
    for level, word in enumerate(("newpar", "newdoc"), start=1):
        opens[sentence[comments[ids.matches(rf"^#\s*{word}\b")[comments]]] + 1] = level
    return opens[:size]


def _trees(
    block: Block,
    cells: _Cells,
    words: Array,
    ranges: Array,
    range_sizes: Array,
    offsets: Array,
    head: Array,
    language: Language,
    settings: Reading,
) -> Trees:
    form, lemma, coarse, fine, features = (cells.column(column, words) for column in range(FORM, FEATS + 1))
    label = cells.column(DEPREL, words).map(str.lower)
    scheme = _recognise(label, block, settings)
    coarse, fine = coarse.map(str.upper), fine.map(str.upper)
    untagged = np.flatnonzero(fine.isin({"_"}))
    tag = fine.replaced(untagged, coarse[untagged])
    preferred, other = (
        tags.numbers(lambda tag: CLASS_OF_TAG.get(tag, b""), "S1")
        for tags in ((tag, coarse) if scheme.fine_tags_first else (coarse, tag))
    )
    word_class = np.where(preferred != b"", preferred, np.where(other != b"", other, OTHER))

    def spaced(lines: Array) -> Array:
        return ~cells.column(MISC, lines).matches("SpaceAfter=No")

    opening = np.searchsorted(words, ranges)
    _, going_on = expand(opening + 1, opening + range_sizes)
    surface = form.replaced(opening, cells.column(FORM, ranges)).replaced(going_on, Coded.listing([""])[going_on * 0])
    space_after = spaced(words)
    space_after[going_on - 1] = False
    space_after[opening + range_sizes - 1] = spaced(ranges)
    lemma = complete_lemmas(lemma, form, word_class, language, block.part.name)
    return Trees(offsets, head, form, surface, space_after, lemma, tag, word_class, features, label, scheme)


def _recognise(label: Coded, block: Block, settings: Reading) -> Scheme:
    schemes = load_schemes()
    if settings.labels != "auto":
        return schemes[settings.labels]
    counts = list(zip(label.values, np.bincount(label.codes, minlength=len(label.values)).tolist(), strict=True))
    known = {name: sum(count for value, count in counts if scheme.knows(value)) for name, scheme in schemes.items()}
    best = max(known, key=known.__getitem__)
    if known[best] < MIN_KNOWN_LABELS * len(label.codes):
        unknown = [value for value, _ in sorted(counts, key=lambda pair: -pair[1]) if not schemes[best].knows(value)]
        raise InputError(
            f"{block.part.name}, from line {block.first}: the dependency labels ({', '.join(unknown[:5])}, …) are not "
            "those of TIGER, Universal Dependencies or ClearNLP. Parse the text with a parser that writes one of these."
        )
    return schemes[best]
