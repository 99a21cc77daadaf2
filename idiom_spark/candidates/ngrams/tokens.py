"""Parses or plain text as streams of tokens: integer codes into a dictionary of token types."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.candidates.ngrams.patterns import UNTAGGED
from idiom_spark.candidates.words import speller
from idiom_spark.config import Reading
from idiom_spark.corpus import conll
from idiom_spark.corpus.blocks import Block, Layout
from idiom_spark.corpus.lemmatiser import lemma_of_form
from idiom_spark.corpus.sentences import owned_sentences
from idiom_spark.corpus.text import lines_of, unescape
from idiom_spark.errors import InputError
from idiom_spark.execution.arrays import Array, Coded, Groups, expand, flatten, offsets_of
from idiom_spark.execution.cells import Batches, cells_of, concatenated, to_cell
from idiom_spark.schemas.ngrams import TOKENS
from idiom_spark.schemas.packed import SEPARATOR
from idiom_spark.text.languages import load_language
from idiom_spark.text.languages.schemes import NAME, NOUN

TEXT_LAYOUT = Layout(lines=10_000)
CHUNK_TOKENS = 2_000_000
MAX_ROOM = 127
IS_WORD = r"[\pL\pN]"

_LETTERS = r"[\pL\pM\pN\x{200c}\x{200d}]+"
# A number such as 1,000.5, a word with its inner hyphens and apostrophes, or any one other character
_TOKEN = rf"\pN+(?:[.,]\pN+)+|{_LETTERS}(?:[-'’]{_LETTERS})*|\S"
_INVISIBLE = r"[\x00-\x08\x{ad}\x{200b}\x{200e}\x{200f}\x{202a}-\x{202e}\x{2060}]"
_ENDS_SENTENCE = tuple(".!?؟۔।。！？")
_CONLL_LINE = r"^\d+(\t[^\t]*){7,}$"


class Types(NamedTuple):
    """The fields of token types. Codes are in alphabetical order, so that ties fall the same way in any batch."""

    lemma: Coded
    tag: Coded
    form: Coded
    written: Coded  # as in the text, with the space after it: `zum ` for the `zu` of a contraction, ` ` for its `dem`

    @classmethod
    def of(cls, packed: pa.Array) -> Self:
        fields = pc.split_pattern(packed, SEPARATOR)
        return cls(*(Coded.of(pc.list_element(fields, place)).alphabetical() for place in range(len(cls._fields))))


def read_parses(block: Block, language: str, reading: Reading) -> Iterator[pa.RecordBatch]:
    parsed = conll.parse_block(block, load_language(language), reading)
    problems = [problem for start, problem in parsed.problems.items() if start in block.owned]
    lines, causes = [line for line, _ in problems], [cause for _, cause in problems]
    yield TOKENS.batch(len(problems), part=block.part.id, problem_line=lines, problem=causes)
    if not (owned := owned_sentences(block, parsed)):
        return
    trees = parsed.trees
    offsets = trees.offsets[owned.start : owned.stop + 1]
    own = np.arange(offsets[0], offsets[-1])
    form, surface, lemma = trees.form[own], trees.surface[own], trees.lemma[own]
    letter = np.where(trees.word_class == NAME, NOUN, trees.word_class).view(np.uint8)[own]
    is_word = form.matches(IS_WORD)
    glued = ~trees.space_after[own] & is_word & np.append(is_word[1:], False)
    numbered = pc.dictionary_encode(pa.array(row_numbers([surface.codes, form.codes, lemma.codes, letter, glued])))
    types = Groups(numbered.indices.to_numpy(), len(numbered.dictionary))
    first = types.first()
    tag = Coded.listing([chr(code) for code in range(128)])[letter[first]]
    word = (
        lemma[first].apply_with(tag, speller(language).word).apply(lambda words: pc.utf8_slice_codeunits(words, 0, -2))
    )
    written = pc.binary_join_element_wise(surface[first].strings(), pc.if_else(glued[first], "", " "), "")
    yield _row(block, types.of, np.diff(offsets), word.strings(), tag.strings(), form[first].strings(), written)


def row_numbers(columns: Iterable[Array]) -> Array:
    """One number for each row of these columns of codes. The numbers sort as the rows do."""
    numbers: Any = np.int64(0)
    for column in columns:
        if (int(numbers.max()) + 1) * (base := int(column.max()) + 1) >= 2**63:
            numbers = Groups.by(numbers).of
        numbers = numbers * base + column.astype(np.int64)
    return numbers


def read_text(block: Block, language: str, reading: Reading) -> Iterator[pa.RecordBatch]:
    """A line holds one sentence or more, tokenised or not."""
    lines = lines_of(block, "text", reading.encoding)
    if (line := pc.index(pc.match_substring_regex(lines, _CONLL_LINE), True).as_py()) >= 0:
        raise InputError(
            f"{block.part.name}, line {block.first + line}: this is a line of a parse, not of plain text. "
            "Name the file under `parses`."
        )
    strings, line_offsets = flatten(pc.utf8_split_whitespace(lines))
    # What stands between two spaces is cut into tokens once, however often it recurs.
    spans = Coded.of(strings).map(unescape, only=r"&#?\w+;|^@.@$|^-...-$")
    spaced = pc.replace_substring_regex(pc.replace_substring_regex(spans.dictionary, _INVISIBLE, ""), _TOKEN, r"\0 ")
    pieces, bounds = flatten(pc.split_pattern(spaced, " "))
    span, piece = expand(bounds[spans.codes], bounds[spans.codes + 1] - 1)  # the last piece is empty
    if not len(piece):
        return
    form = Coded.of(pieces)[piece].compact()
    is_last = form.isin(_ENDS_SENTENCE) | (np.diff(np.searchsorted(line_offsets, span, "right"), append=-1) != 0)
    lemmas = pa.array([_plain_lemma(text, language) for text in form.values], pa.string())
    written = pc.binary_join_element_wise(form.dictionary, " ", "")
    lengths = np.diff(np.flatnonzero(is_last), prepend=-1)
    yield _row(block, form.codes, lengths, lemmas, UNTAGGED, form.dictionary, written)


@lru_cache(maxsize=2**18)
def _plain_lemma(form: str, code: str) -> str:
    """Spelt as a parse's lemma would be. Without tags, a lemma's capital is all that marks a noun."""
    lemma = lemma_of_form(unicodedata.normalize("NFC", form), code)
    return speller(code).form.function(lemma, NOUN.decode() if lemma[:1].isupper() else UNTAGGED)


def _row(block: Block, codes: Array, lengths: Array, *fields: pa.Array | str) -> pa.RecordBatch:
    """`fields` are those of `Types`, and `lengths` those of the sentences."""
    types = Coded.of(pc.binary_join_element_wise(*fields, SEPARATOR))[codes]
    room = np.repeat(offsets_of(lengths)[1:] - 1, lengths) - np.arange(len(codes))
    tokens = pa.record_batch({"type": as_dictionary(types), "room": np.minimum(room, MAX_ROOM).astype(np.int8)})
    return TOKENS.batch(
        1,
        part=block.part.id,
        sentences=len(lengths),
        words=len(codes),
        tokens=[to_cell(tokens)],
    )


def as_dictionary(strings: Coded) -> pa.Array:
    return pa.DictionaryArray.from_arrays(strings.codes.astype(np.int32), strings.dictionary, safe=False)


def as_coded(strings: pa.Array) -> Coded:
    return Coded(strings.indices.to_numpy(), strings.dictionary)


def chunks(cells: Batches) -> Iterator[tuple[Coded, Array]]:
    """The types and the room of many blocks' tokens at once. The larger a chunk, the more of its n-grams repeat."""
    held: list[pa.RecordBatch] = []
    for tokens in cells_of(cells):
        held.append(tokens)
        if sum(map(len, held)) >= CHUNK_TOKENS:
            yield _chunk(held)
            held = []
    if held:
        yield _chunk(held)


def _chunk(blocks: list[pa.RecordBatch]) -> tuple[Coded, Array]:
    tokens = concatenated(blocks)
    return as_coded(tokens["type"]), tokens["room"].to_numpy()


def token_counts(tokens: DataFrame) -> dict[str, dict[str, int]]:
    """For each part, what `sources.checks` wants to know of it, and its words."""
    counts = tokens.groupBy("part").agg(
        F.sum("sentences").alias("sound"),
        F.sum("words").alias("words"),
        F.count("problem").alias("malformed"),
        F.min("problem_line").alias("line"),
    )
    return {str(row["part"]): row.asDict() for row in counts.collect()}
