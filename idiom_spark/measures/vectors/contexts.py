"""How often each word and each candidate stands near each of the corpus's most frequent content words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from scipy import sparse

from idiom_spark.config import MAX_PATTERN_WORDS
from idiom_spark.execution.arrays import Array, Coded, expand, flatten, offsets_of, places, rows_of, unpack
from idiom_spark.execution.batches import in_chunks
from idiom_spark.measures.vectors.cells import CONTEXT_COUNTS, incidence, named_rows, summed
from idiom_spark.schemas.packed import SEPARATOR, class_of, words_at
from idiom_spark.text.languages.schemes import ADJECTIVE, ADVERB, NAME, NOUN, VERB

CONTENT_CLASSES = [letter.decode() for letter in (NOUN, NAME, VERB, ADJECTIVE, ADVERB)]
# Mitchell and Lapata (2008) take this many contexts, and this many words on each side.
CONTEXTS = 2000
WINDOW = 5
CHUNK_BYTES = 16 * 2**20
MAX_SPELLINGS = 20  # of one context word, before repair
# An expression's row holds its own contexts, then those of each of its words.
EXPRESSION_WIDTH = (1 + MAX_PATTERN_WORDS) * CONTEXTS


def is_content(word: Column) -> Column:
    return class_of(word).isin(CONTENT_CLASSES)


def expression_name() -> Column:
    return F.concat_ws(SEPARATOR, "pattern", "lemmas")


def is_expression(name: Column) -> Column:
    return name.contains(SEPARATOR)


def context_words(sentences: DataFrame, vocabulary: DataFrame) -> list[list[str]]:
    """The most frequent content words, each followed by the parser's words that repair to it."""
    tokens = sentences.select(F.explode(F.split("words", SEPARATOR)).alias("word"))
    counts = tokens.groupBy("word").count().where(is_content(F.col("word")))
    spellings = F.sort_array(F.collect_list(F.struct("count", "word")), asc=False)
    words = (
        counts.join(vocabulary.select("word", "repaired"), "word", "left")
        .groupBy(F.coalesce("repaired", "word").alias("name"))
        .agg(F.sum("count").alias("total"), F.slice(spellings["word"], 1, MAX_SPELLINGS).alias("spellings"))
    )
    return [[row.name, *row.spellings] for row in words.orderBy(F.desc("total"), "name").limit(CONTEXTS).collect()]


def context_counts(
    sentences: DataFrame, vocabulary: DataFrame, candidates: DataFrame, contexts: Sequence[Sequence[str]]
) -> DataFrame:
    """How often each word and each candidate stands near each context."""
    columns = {spelling: column for column, (_, *spellings) in enumerate(contexts) for spelling in spellings}

    def count(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in in_chunks(batches, CHUNK_BYTES):
            yield from count_batch(batch, columns)

    used = sentences.select("words", "occurrences.key", "occurrences.positions", "occurrences.inner").dropna()
    renames = candidates.select(F.explode("keys").alias("name"), expression_name().alias("proper")).unionByName(
        vocabulary.select(F.col("word").alias("name"), F.col("repaired").alias("proper"))
    )
    counted = used.transform(CONTEXT_COUNTS.from_batches, count).join(renames, "name", "left")
    wanted = counted.where(F.col("proper").isNotNull() | ~is_expression(F.col("name")))
    return summed(wanted.withColumn("name", F.coalesce("proper", "name")))


def count_batch(sentences: pa.RecordBatch, columns: Mapping[str, int]) -> Iterator[pa.RecordBatch]:
    """The rows of a batch's words and then of its keys, both as the parser wrote them."""
    strings, offsets = unpack(sentences["words"], SEPARATOR)
    words = Coded.of(strings)
    size = len(words.codes)
    has_content = words.numbers(lambda word: word[-1:] in CONTENT_CLASSES, bool)
    column = words.numbers(lambda word: columns.get(word, -1))
    known, content = np.flatnonzero(column >= 0), np.flatnonzero(has_content)
    as_context = incidence(known, column[known], (size, CONTEXTS))
    near = _windows(has_content, offsets)
    around = near @ as_context
    yield named_rows(words.values, incidence(words.codes[content], content, (len(words.values), size)) @ around)

    keys, key, slot, token, is_inner = _members(sentences, offsets)
    shape = len(keys), size
    own = incidence(key, token, shape)
    # A token counts once, even if it is near several of the expression's words.
    reached = (own @ near).sign()
    blocks = [(reached - reached.multiply(own)) @ as_context]
    for each in range(MAX_PATTERN_WORDS):
        # A part of a token was not counted as a word, so there is nothing to take back.
        counted = (slot == each) & ~is_inner & has_content[token]
        blocks.append(incidence(key[counted], token[counted], shape) @ around)
    yield named_rows(keys, sparse.csr_array(sparse.hstack(blocks, format="csr")))


def _windows(has_content: Array, offsets: Array) -> sparse.csr_array:
    """For each token, the nearest content tokens on both sides in its sentence."""
    content, before = np.flatnonzero(has_content), offsets_of(has_content)
    sentence = rows_of(offsets)
    starts = np.maximum(before[:-1] - WINDOW, before[offsets[sentence]])
    stops = np.minimum(before[1:] + WINDOW, before[offsets[sentence + 1]])
    token, index = expand(starts, stops)
    is_other = token != content[index]
    return incidence(token[is_other], content[index[is_other]], (len(has_content), len(has_content)))


def _members(sentences: pa.RecordBatch, offsets: Array) -> tuple[list[str], Array, Array, Array, Array]:
    """The keys, and for each word of each occurrence its key, its slot, its token and whether it is inner."""
    strings, by_sentence = flatten(sentences["key"])
    keys = Coded.of(strings)
    positions, inner = (sentences[name].flatten().to_numpy() for name in ("positions", "inner"))
    lengths = keys.numbers(lambda key: key.count(SEPARATOR))
    occurrence, within = words_at(positions, lengths)
    slot = places(occurrence)
    token = offsets[rows_of(by_sentence)[occurrence]] + within
    return keys.values, keys.codes[occurrence], slot, token, (inner[occurrence] >> slot) & 1 == 1
