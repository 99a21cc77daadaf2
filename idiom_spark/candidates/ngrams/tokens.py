"""Parses or plain text as sentences of tokens, each with its lemma, tag, form and spelling."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.candidates.ngrams.patterns import UNTAGGED
from idiom_spark.candidates.words import speller
from idiom_spark.config import Reading
from idiom_spark.corpus import checks, conll
from idiom_spark.corpus.blocks import Block, Layout
from idiom_spark.corpus.sampling import check_language
from idiom_spark.corpus.sentences import check_parses, owned_sentences, problem_rows
from idiom_spark.corpus.text import lines_of, without_controls
from idiom_spark.errors import InputError
from idiom_spark.execution.arrays import Array, Coded, Groups, expand, flatten, hashes, offsets_of, pack, places, unpack
from idiom_spark.execution.batches import Batches, in_chunks
from idiom_spark.schemas.ngrams import SENTENCE_PLACE, TOKENS
from idiom_spark.schemas.packed import SEPARATOR
from idiom_spark.text.languages import load_language
from idiom_spark.text.languages.schemes import NAME, NOUN
from idiom_spark.text.lemmas import lemma_of_form
from idiom_spark.text.markup import MAY_HAVE_MARKUP, without_markup
from idiom_spark.text.tokens import IS_WORD, SENTENCE_ENDS, spaced_tokens

TEXT_LAYOUT = Layout(lines=10_000, kind=lambda _: "text")
CHUNK_BYTES = 96 * 2**20
_CONLL_LINE = r"^\d+(\t[^\t]*){7,}$"


class Types(NamedTuple):
    """The fields of token types."""

    lemma: Coded
    tag: Coded
    form: Coded
    written: Coded  # as in the text, with the space after it: `zum ` for the `zu` of a contraction, ` ` for its `dem`

    @classmethod
    def of(cls, packed: pa.Array) -> Self:
        fields = pc.split_pattern(packed, SEPARATOR)
        return cls(*(Coded.of(pc.list_element(fields, place)) for place in range(len(cls._fields))))


def read_parses(block: Block, language: str, reading: Reading) -> Iterator[pa.RecordBatch]:
    parsed = conll.parse_block(block, load_language(language), reading)
    check_parses(block, parsed, language)
    yield problem_rows(block, parsed, TOKENS)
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
    tag = Coded.of_letters(letter[first])
    word = (
        lemma[first].apply_with(tag, speller(language).word).apply(lambda words: pc.utf8_slice_codeunits(words, 0, -2))
    )
    written = pc.binary_join_element_wise(surface[first].strings(), pc.if_else(glued[first], "", " "), "")
    starts = parsed.lines[owned.start : owned.stop]
    yield _rows(
        block, starts, types.of, np.diff(offsets), word.strings(), tag.strings(), form[first].strings(), written
    )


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
    lines = Coded(np.arange(len(lines)), lines).map(without_markup, only=MAY_HAVE_MARKUP).dictionary
    check_language(block, "text", lines, language)
    strings, line_offsets = flatten(pc.utf8_split_whitespace(lines))
    # What stands between two spaces is cut into tokens once, however often it recurs.
    spans = Coded.of(strings)
    pieces, bounds = flatten(pc.split_pattern(spaced_tokens(without_controls(spans.dictionary)), " "))
    span, piece = expand(bounds[spans.codes], bounds[spans.codes + 1] - 1)  # the last piece is empty
    if not len(piece):
        return
    form = Coded.of(pieces)[piece].compact()
    line_of = block.first - 1 + np.searchsorted(line_offsets, span, "right")
    is_last = form.isin(SENTENCE_ENDS) | (np.diff(line_of, append=-1) != 0)
    lemmas = pa.array([_plain_lemma(text, language) for text in form.values], pa.string())
    written = pc.binary_join_element_wise(form.dictionary, " ", "")
    lengths = np.diff(np.flatnonzero(is_last), prepend=-1)
    yield _rows(block, line_of[is_last], form.codes, lengths, lemmas, UNTAGGED, form.dictionary, written)


@lru_cache(maxsize=2**18)
def _plain_lemma(form: str, code: str) -> str:
    """Spelt as a parse's lemma would be. Without tags, a lemma's capital is all that marks a noun."""
    lemma = lemma_of_form(unicodedata.normalize("NFC", form), code)
    return speller(code).form.function(lemma, NOUN.decode() if lemma[:1].isupper() else UNTAGGED)


def _rows(block: Block, lines: Array, codes: Array, lengths: Array, *fields: pa.Array | str) -> pa.RecordBatch:
    """`fields` are those of `Types`, `codes` has each token's type, and `lines` and `lengths` are the sentences'."""
    tokens = pack(pc.binary_join_element_wise(*fields, SEPARATOR).take(codes), offsets_of(lengths), "\n")
    return TOKENS.batch(
        len(lengths),
        part=block.part.id,
        line=lines,
        problem=None,
        sentence=places(lines),
        sentence_id=hashes(tokens),
        words=lengths,
        tokens=tokens,
    )


def chunks(sentences: Batches) -> Iterator[tuple[pa.RecordBatch, Coded, Array]]:
    """Many rows of TOKENS at once, with each token's type and the number of tokens after it in its sentence."""
    for rows in in_chunks(sentences, CHUNK_BYTES):
        tokens, offsets = unpack(rows["tokens"], "\n")
        yield rows, Coded.of(tokens), np.repeat(offsets[1:] - 1, np.diff(offsets)) - np.arange(len(tokens))


def repeated_tokens(tokens: DataFrame) -> DataFrame:
    """The places of all copies of a sentence but its first."""
    copy = F.row_number().over(Window.partitionBy("sentence_id").orderBy(*SENTENCE_PLACE))
    return (
        tokens.where(F.col("problem").isNull()).withColumn("copy", copy).where(F.col("copy") > 1).select(SENTENCE_PLACE)
    )


def token_counts(tokens: DataFrame) -> checks.Counts:
    """For each part, what `check_reading` wants to know of it, and its words."""
    return checks.by_part(tokens.groupBy("part").agg(*checks.malformed_counts(), F.sum("words").alias("words")))
