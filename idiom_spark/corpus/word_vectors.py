"""Pretrained word vectors in the text format of word2vec, fastText and GloVe."""

import codecs
import unicodedata
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from idiom_spark.corpus.blocks import Block, Layout, read_blocks
from idiom_spark.corpus.parts import Part
from idiom_spark.errors import InputError
from idiom_spark.schemas import BINARY, LONG, STRING
from idiom_spark.schemas.packed import lemma_of
from idiom_spark.schemas.table import Table
from idiom_spark.store.files import escape

ROLE = "vectors"
MIN_DIMENSIONS, MAX_DIMENSIONS = 2, 2048
LAYOUT = Layout(lines=4096)
_FORMAT = "Each line must be a word and its numbers, separated by spaces. Export a binary model (.bin) as text."

_VECTOR = (BINARY, "float32, little-endian")
_LINES = Table("vector_lines", 1, line=(LONG, "from 1"), spelling=(STRING, "the file's word"), vector=_VECTOR)
WORD_VECTORS = Table("word_vectors", 1, name=(STRING, "a word of the corpus"), vector=_VECTOR)


def word_vectors(words: DataFrame, part: Part) -> DataFrame:
    """The file's vector for each `name` that has one: of the same spelling, or else the first in any case."""
    spark = words.sparkSession
    handle = partial(parse_block, dimensions=dimensions_of(part.name, _first_line(spark, part)))
    lines = read_blocks(spark, [part], LAYOUT, handle, _LINES).withColumn("folded", _folded(F.col("spelling")))
    lemma = lemma_of(F.col("name"))
    found = words.select("name", _folded(lemma).alias("folded")).join(lines, "folded", "inner")
    return found.groupBy("name").agg(F.min_by("vector", F.struct(F.col("spelling") != lemma, "line")).alias("vector"))


def _folded(text: Column) -> Column:
    return F.replace(F.translate(F.lower(text), " ", "_"), F.lit("ß"), F.lit("ss"))


def _first_line(spark: SparkSession, part: Part) -> bytes:
    text = spark.read.options(lineSep="\n", recursiveFileLookup=True).text(escape(part.inputs[ROLE].file.uri))
    opening = text.where(F.col("_metadata.file_block_start") == 0).select(F.col("value").cast("binary")).first()
    return bytes(opening[0]) if opening else b""


def _fields(line: bytes) -> list[bytes]:
    # As bytes, since a word may hold a no-break space.
    return line.removeprefix(codecs.BOM_UTF8).split()


def _is_header(fields: list[bytes]) -> bool:
    return len(fields) == 2 and all(field.isdigit() and len(field) < 20 for field in fields)


def dimensions_of(name: str, first_line: bytes) -> int:
    """The length of a file's vectors. word2vec and fastText state it in line 1, and GloVe begins with a vector."""
    fields = _fields(first_line)
    dimensions = int(fields[1]) if _is_header(fields) else max(len(fields) - 1, 0)
    if not MIN_DIMENSIONS <= dimensions <= MAX_DIMENSIONS:
        raise InputError(
            f"{name}, line 1: found {dimensions:,} dimensions, but vectors need {MIN_DIMENSIONS} to "
            f"{MAX_DIMENSIONS:,}. {_FORMAT}"
        )
    return dimensions


def parse_block(block: Block, dimensions: int) -> Iterator[pa.RecordBatch]:
    rows = list(read_vectors(block.part.name, block.data[ROLE].split(b"\n"), block.first, dimensions))
    numbers, spellings, vectors = zip(*rows, strict=True) if rows else ((), (), ())
    packed = [vector.tobytes() for vector in vectors]
    yield _LINES.batch(len(rows), line=list(numbers), spelling=list(spellings), vector=packed)


def read_vectors(
    name: str, lines: Iterable[bytes], first: int, dimensions: int
) -> Iterator[tuple[int, str, np.ndarray]]:
    """The number, word and vector of each line that has a usable vector. `first` is the first line's number."""
    for number, line in enumerate(lines, first):
        fields = _fields(line)
        if not fields or (number == 1 and _is_header(fields)):
            continue
        try:
            spelling, vector = _parse(fields, dimensions)
        except ValueError as error:
            raise InputError(f"{name}, line {number}: {error}. {_FORMAT}") from None
        # Some files pad with a vector of zeros, which points nowhere.
        if spelling and vector.any():
            yield number, spelling, vector


def _parse(fields: list[bytes], dimensions: int) -> tuple[str, np.ndarray]:
    # GloVe has a few words with spaces, such as `. . .`.
    word, values = fields[:-dimensions], fields[-dimensions:]
    if not word or (len(word) > 1 and _is_number(word[-1])):
        raise ValueError(f"found {len(fields) - 1:,} values after the word, but line 1 says {dimensions:,}")
    try:
        with np.errstate(over="ignore"):
            vector = np.array(values, float).astype("<f4")
    except ValueError:
        vector = np.array([np.nan])
    if not np.isfinite(vector).all():
        culprit = next(value for value in values if not _is_number(value))
        raise ValueError(f"{culprit[:30].decode(errors='replace')!r} is not a finite number")
    try:
        return unicodedata.normalize("NFC", b" ".join(word).decode()), vector
    except UnicodeDecodeError as error:
        # word2vec cuts a long word after so many bytes, even inside a character. No text has what is left.
        if error.reason == "unexpected end of data":
            return "", vector
        raise ValueError("the word is not UTF-8") from None


def _is_number(field: bytes) -> bool:
    try:
        return abs(float(field)) <= float(np.finfo(np.float32).max)
    except ValueError:
        return False
