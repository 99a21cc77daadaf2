"""A sentence's words as a few values. Spark pays for each value that it moves, and hardly for its length."""

from itertools import repeat

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash
from pyspark.sql import Column
from pyspark.sql import functions as F

from idiom_spark.execution.arrays import Array, expand

# A word is its lemma, a slash and the letter of its class: `Herz/N`. An expression's key is its pattern and its words
# in citation order. Tabs separate packed values, as no token can hold one.
SEPARATOR = "\t"
SPARK_SEED = 42
SPACE_IN_NAME = "␣"  # where a `sent_id`, which may have no spaces, names a file


def lemma_of(word: Column) -> Column:
    return word.substr(F.lit(1), F.length(word) - 2)


def class_of(word: Column) -> Column:
    return F.substring(word, -1, 1)


def lemmas_of(words: pa.Array) -> pa.Array:
    """`lemma_of` for a kernel."""
    return pc.binary_slice(words.cast(pa.binary()), 0, -2).cast(pa.string())


def key_ids(keys: pa.Array, after: str | None = None) -> pa.Array:
    """In a kernel, the numbers that Spark's `xxhash64` gives for the keys, or for the text `after` and each key."""
    seed = SPARK_SEED if after is None else xxhash.xxh64_intdigest(after.encode(), SPARK_SEED)
    numbers = map(xxhash.xxh64_intdigest, keys.cast(pa.binary()).to_pylist(), repeat(seed))
    return pa.array(np.fromiter(numbers, np.uint64, len(keys)).view(np.int64))


def words_of(key: Column) -> Column:
    return F.slice(F.split(key, SEPARATOR), 2, MAX_SENTENCE_WORDS)


def pattern_of(key: Column) -> Column:
    return F.substring_index(key, SEPARATOR, 1)


def position_of(positions: Column, slot: int) -> Column:
    """The token of an occurrence's word, from 0."""
    return F.shiftright(positions, slot * POSITION_BITS) % 2**POSITION_BITS


MAX_SENTENCE_WORDS = 1000
POSITION_BITS = 10
TOKEN_RECORD = np.dtype(
    [
        ("width", "<u2"),  # letters of the word
        ("surface_width", "<i2"),  # letters of the token as written; -1 where a contraction goes on
        ("verb", "<i2"),  # from a separated particle to its verb, else 0
    ]
)
NODE_RECORD = np.dtype(
    [
        ("parent", "<i2"),  # from the word to the content word that it depends on or belongs to, else 0
        ("role", "u1"),  # a `candidates.nodes.Role`
        ("flags", "<u2"),  # the bits of `candidates.nodes.Flag`
    ]
)
WIDTH_RECORD = np.dtype("<u2")
LINK_RECORD = np.dtype([("source", "<u2"), ("target", "<u2")])

DETERMINERS = ("none", "definite", "indefinite", "possessive", "negative", "other")
POSSIBLE_VARIANTS = len(DETERMINERS) * 8  # singular or plural, modified or not, active or passive


class Variant:
    """The bits of an occurrence's syntactic variant. The lowest three index DETERMINERS."""

    DETERMINER = 7
    PLURAL = 8
    MODIFIED = 16
    PASSIVE = 32
    SYNTAX = 63  # all of the above: what fixedness is measured on
    ATTRIBUTE = 64
    UNCITABLE = 128  # in another case or order than the citation form's, or with a determiner such as `this`


OCCURRENCE = pa.struct(
    [
        ("key", pa.string()),
        ("key_id", pa.int64()),  # see `key_ids`
        ("size", pa.int8()),  # its words
        ("positions", pa.int64()),  # POSITION_BITS for each word, the first word's lowest
        ("inner", pa.int8()),  # a bit for each word that is only a part of its token's lemma, as `Bock` of `Sündenbock`
        ("forms", pa.string()),  # packed: the words as inflected; null for a dictionary's entry
        ("variant", pa.int16()),  # the bits of Variant
        ("citation", pa.string()),  # a dictionary's entry as printed; null for other patterns
    ]
)
ALIAS = pa.struct([("id", pa.int64()), ("view", pa.int8()), ("next_id", pa.int64()), ("letters", pa.int32())])


class View:
    """How an aligner's tokens lie over a parse."""

    SURFACE, WORDS, COUNTED = 0, 1, 2


def words_at(positions: Array, sizes: Array) -> tuple[Array, Array]:
    """Every word of some occurrences: its occurrence, and its position in the sentence."""
    occurrence, slot = expand(np.zeros(len(sizes), np.int64), sizes.astype(np.int64))
    return occurrence, positions[occurrence] >> (slot * POSITION_BITS) & (2**POSITION_BITS - 1)
