"""Dependency parses in CoNLL-U and its relatives: a block of lines to trees."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.config import Reading
from idiom_spark.corpus.blocks import Block, Layout
from idiom_spark.corpus.conll_columns import (
    COLUMNS,
    DECLARATION,
    DEPREL,
    DEPS,
    FEATS,
    FORM,
    HEAD,
    ID,
    LEMMA,
    MISC,
    UPOS,
    USE_PREPARE,
    XPOS,
    Cells,
    Columns,
    columns_of,
    in_usual_columns,
)
from idiom_spark.corpus.conll_spaces import without_space_tokens
from idiom_spark.corpus.lemmas import complete_lemmas
from idiom_spark.corpus.text import opening, utf8, without_controls
from idiom_spark.corpus.trees import Trees
from idiom_spark.errors import InputError
from idiom_spark.execution.arrays import Array, Coded, expand, first_by, offsets_by
from idiom_spark.schemas.packed import MAX_SENTENCE_WORDS
from idiom_spark.text.languages import Language
from idiom_spark.text.languages.schemes import CLASS_OF_TAG, OTHER, Scheme, load_schemes

__all__ = ["COLUMNS", "LAYOUT", "Parsed", "parse_block", "usual_lines"]

# The margin holds the last sentence that a block owns and the next one, which a line may span.
LAYOUT = Layout(lines=300_000, margin=3 * MAX_SENTENCE_WORDS)
MIN_KNOWN_LABELS, MIN_KNOWN_TAGS, FEW_WORDS = 0.7, 0.3, 20

_UNFILLED = {"", "_"}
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
    conllu: bytes  # the block's lines, as `usual_lines` gives them


class _Lines:
    """A block's lines in CoNLL-U's columns, with each line's kind and the first and last word that its id covers."""

    def __init__(self, cells: Cells, widths: Array) -> None:
        self.cells, self.widths = cells, widths  # `widths` counts each line's cells in the file
        self.ids = ids = cells.column(ID, np.arange(len(cells.counts)))
        # Comments all differ, and are the same to `_read_id`.
        read = np.full((3, len(ids.dictionary)), [[_COMMENT], [0], [0]], np.int32)
        others = np.flatnonzero(~pc.starts_with(ids.dictionary, "#").to_numpy(zero_copy_only=False))
        read[:, others] = np.array(list(map(_read_id, ids.dictionary.take(others).to_pylist()))).reshape(-1, 3).T
        self.kind, self.first, self.last = (numbers[ids.codes] for numbers in read)
        self.words = np.flatnonzero(self.kind == _WORD)
        self.form = cells.column(FORM, self.words).apply(without_controls)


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


def _read_lines(block: Block, encoding: str) -> tuple[_Lines, Columns]:
    cells = Cells(utf8(block, "parses", encoding))
    columns = columns_of(opening(block, "parses", encoding), block.part.name)
    lines = _Lines(cells if columns.is_usual else in_usual_columns(cells, columns), cells.counts)
    _require_same_columns(block, lines.ids, columns)
    forms = lines.form.dictionary
    if pc.any(pc.or_(pc.utf8_is_space(forms), pc.equal(forms, ""))).as_py():
        cells = Cells(without_space_tokens(lines.cells.data.decode()).encode())
        lines, columns = _Lines(cells, cells.counts), columns if columns.is_usual else Columns()
    return lines, columns


def usual_lines(parsed: Parsed) -> pa.Array:
    """The block's lines, one for each of the file's, with the words in CoNLL-U's column order and as numbered here."""
    return pc.ascii_trim_whitespace(Cells(parsed.conllu).lines())


def parse_block(block: Block, language: Language, settings: Reading) -> Parsed:
    """The block's sound sentences as trees, and the line and cause of each malformed one."""
    read, columns = _read_lines(block, settings.encoding)
    cells, ids, kind, first, last, words = read.cells, read.ids, read.kind, read.first, read.last, read.words

    # A sentence also starts at word 1, as concatenated files may lack the blank line between them.
    in_sentence = kind >= _WORD
    previous = np.roll(kind, 1)
    previous[:1] = _BLANK
    opens_early = (previous == _RANGE) | ((previous == _EMPTY_NODE) & (np.roll(first, 1) == 0))
    starts = in_sentence & ((previous < _WORD) | ((first == 1) & (kind != _EMPTY_NODE) & ~opens_early))
    first_lines, sentence = np.flatnonzero(starts), np.cumsum(starts) - 1

    offsets = offsets_by(sentence[words], len(first_lines))
    heads, label = cells.column(HEAD, words), cells.column(DEPREL, words).map(str.lower)
    coarse, fine = (cells.column(column, words).map(str.upper) for column in (UPOS, XPOS))
    base, size = offsets[sentence[words]], np.diff(offsets)[sentence[words]]
    head = heads.numbers(_read_head)
    own_heads = np.flatnonzero(head == first[words])
    head[own_heads[label[own_heads].isin({"root"})]] = 0  # in spaCy a root is its own head
    lost_head = (head < 0) | (head > size)
    misfit = np.where(kind == _RANGE, read.widths <= FORM, in_sentence & columns.misfits(read.widths))
    unparsed, untagged = label.isin(_UNFILLED), coarse.isin(_UNFILLED) & fine.isin(_UNFILLED)
    _require_tags_and_labels(block, words[~misfit[words]], untagged[~misfit[words]], unparsed[~misfit[words]])

    def wholly(lacking: Array) -> Array:
        """The first lines of the sentences in which every word lacks something."""
        return first_lines[np.bincount(sentence[words[lacking]], minlength=len(first_lines)) == np.diff(offsets)]

    faults = [
        (np.flatnonzero(misfit), lambda line: _describe_columns(read, columns, line)),
        (np.flatnonzero(kind == _JUNK), lambda line: f"{ids.at(line)[:40]!r} is no word id"),
        (first_lines[np.diff(offsets) == 0], lambda _: "the sentence has no words"),
        (wholly(unparsed), lambda _: "the sentence is not parsed: its words have no dependency labels"),
        (wholly(untagged), lambda _: "the sentence has no part-of-speech tags"),
        (words[size > MAX_SENTENCE_WORDS], lambda _: f"the sentence has more than {MAX_SENTENCE_WORDS} words"),
        (
            words[first[words] != np.arange(len(words)) - base + 1],
            lambda line: f"word id {first[line]} is out of sequence: ids count from 1 in each sentence",
        ),
        (
            words[lost_head],
            lambda line: (
                f"the head {heads.at(int(np.searchsorted(words, line)))[:40]!r} "
                f"(column {columns.names.index('HEAD') + 1}) is no word of the sentence"
            ),
        ),
        (words[_in_cycle(np.where(lost_head | (head == 0), -1, base + head - 1))], lambda _: "the heads form a cycle"),
        (_broken_ranges(kind, first, last), lambda line: f"the words of {ids.at(line)} do not follow it"),
    ]
    sound, problems = np.ones(len(first_lines), bool), {}
    for lines, describe in faults:
        faulty = first_by(sentence[lines], lines, len(first_lines))
        for index in np.flatnonzero(sound & (faulty >= 0)).tolist():
            problems[block.first + int(first_lines[index])] = block.first + int(faulty[index]), describe(faulty[index])
        sound &= faulty < 0

    kept = np.flatnonzero(sound[sentence[words]])
    ranges = np.flatnonzero(kind == _RANGE)
    offsets = offsets_by((np.cumsum(sound) - 1)[sentence[words[kept]]], int(sound.sum()))
    head = np.where(head[kept] == 0, -1, np.repeat(offsets[:-1], np.diff(offsets)) + head[kept] - 1)
    words, form, label = words[kept], read.form[kept], label[kept]
    scheme = _recognise(label, block, settings)
    tag, word_class = _word_classes(coarse[kept], fine[kept], scheme, block)
    surface, space_after = _as_written(read, words, form, ranges[sound[sentence[ranges]]])
    lemma = cells.column(LEMMA, words).apply(without_controls)
    lemma = complete_lemmas(lemma, form, word_class, language, block.part.name)
    features = cells.column(FEATS, words)
    return Parsed(
        trees=Trees(offsets, head, form, surface, space_after, lemma, tag, word_class, features, label, scheme),
        lines=block.first + first_lines[sound],
        names=_names(ids, kind, sentence, len(first_lines)).filter(sound),
        opens=_openings(ids, kind, sentence, len(first_lines))[sound],
        has_next=np.append(sound[1:], False)[: len(sound)][sound],
        problems=problems,
        conllu=cells.data,
    )


def _require_same_columns(block: Block, ids: Coded, columns: Columns) -> None:
    """Files that were concatenated each bring their declaration."""
    for index in np.flatnonzero(ids.matches(DECLARATION)).tolist():
        if Columns.declared(ids.at(index)).positions[:DEPS] != columns.positions[:DEPS]:
            raise InputError(
                f"{block.part.name}, line {block.first + index}: `global.columns` names other columns than the file "
                "began with. Split the file at this line."
            )


def _require_tags_and_labels(block: Block, words: Array, untagged: Array, unparsed: Array) -> None:
    if len(words) and (untagged.all() or unparsed.all()):
        found = {
            (True, True): "the text is split into words, but neither tagged nor parsed",
            (False, True): "the text is tagged but not parsed: no word has a dependency label (DEPREL)",
            (True, False): "the parses have no tags: no word has a part of speech (UPOS or XPOS)",
        }[bool(untagged.all()), bool(unparsed.all())]
        advice = USE_PREPARE if unparsed.all() else "Parse again with the tagger on, or let `prepare` parse the text."
        raise InputError(f"{block.part.name}, line {block.first + words[0]}: {found}. {advice}")


def _describe_columns(lines: _Lines, columns: Columns, line: int) -> str:
    if lines.widths[line] == 1 and len(lines.ids.at(line).split()) > DEPREL:
        return "found no tabs, but CoNLL separates its columns by tabs and not by spaces"
    return f"found {lines.widths[line]} tab-separated columns where {columns.format} has {len(columns.names)}"


def _in_cycle(head: Array) -> Array:
    """Which words never reach a root. Each round doubles the distance climbed."""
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


def _word_classes(coarse: Coded, fine: Coded, scheme: Scheme, block: Block) -> tuple[Coded, Array]:
    """Each word's finest tag, and the word class that its two tags stand for."""
    unfilled = np.flatnonzero(fine.isin(_UNFILLED))
    tag = fine.replaced(unfilled, coarse[unfilled])
    preferred, other = (
        tags.numbers(lambda tag: CLASS_OF_TAG.get(tag, b""), "S1")
        for tags in ((tag, coarse) if scheme.fine_tags_first else (coarse, tag))
    )
    word_class = np.where(preferred != b"", preferred, other)
    unknown = word_class == b""
    if len(unknown) >= FEW_WORDS and unknown.mean() > 1 - MIN_KNOWN_TAGS:
        raise InputError(
            f"{block.part.name}, from line {block.first}: the tags ({_commonest(tag[unknown])}, …) are not Universal, "
            "STTS or Penn tags. Parse the text with a parser that writes one of these, or with `prepare`."
        )
    word_class[unknown] = OTHER
    return tag, word_class


def _as_written(lines: _Lines, words: Array, form: Coded, ranges: Array) -> tuple[Coded, Array]:
    """Each word's token in the text, and whether a space follows. A contraction stands with its first word."""

    def spaced(chosen: Array) -> Array:
        return ~lines.cells.column(MISC, chosen).matches("SpaceAfter=No")

    starts = np.searchsorted(words, ranges)
    stops = starts + lines.last[ranges] - lines.first[ranges] + 1
    _, going_on = expand(starts + 1, stops)
    surface = form.replaced(starts, lines.cells.column(FORM, ranges).apply(without_controls))
    space_after = spaced(words)
    space_after[going_on - 1] = False
    space_after[stops - 1] = spaced(ranges)
    return surface.replaced(going_on, Coded.listing([""])[going_on * 0]), space_after


def _commonest(values: Coded) -> str:
    return ", ".join(value for value, _ in Counter(values.strings().to_pylist()).most_common(5))


def _recognise(label: Coded, block: Block, settings: Reading) -> Scheme:
    """The scheme of dependency labels that the settings name, or else the one that knows most of these."""
    schemes = load_schemes()
    if settings.labels != "auto":
        return schemes[settings.labels]
    counts = list(zip(label.values, np.bincount(label.codes, minlength=len(label.values)).tolist(), strict=True))
    known = {name: sum(count for value, count in counts if scheme.knows(value)) for name, scheme in schemes.items()}
    best = max(known, key=known.__getitem__)
    if known[best] < MIN_KNOWN_LABELS * len(label.codes):
        unknown = label[~label.numbers(schemes[best].knows, bool)]
        raise InputError(
            f"{block.part.name}, from line {block.first}: the dependency labels ({_commonest(unknown)}, …) are not "
            "those of TIGER, Universal Dependencies or ClearNLP. Parse the text with a parser that writes one of these."
        )
    return schemes[best]
