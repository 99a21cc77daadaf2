"""Which words of a target language belong together, anywhere in its text: `let` and `down`, `leave` and `lurch`.

A rare expression has too few uses to show where its translation ends. The rest of the corpus knows.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.execution.arrays import Coded, unpack
from idiom_spark.measures.association import Counts, log_likelihood
from idiom_spark.translations.grammar import Role
from idiom_spark.translations.lexicon import Lexicon
from idiom_spark.translations.tables import TARGET_WORDS
from idiom_spark.translations.words import Links, describe, linked_forms, links_of

SAMPLE = 120_000  # sentences of each language, so that one task can count them
WINDOW = 4
MIN_COUNT, MIN_LOG_LIKELIHOOD = 2, 15


def target_words(lexicon: DataFrame, pairs: DataFrame, sizes: Mapping[str, int], source_language: str) -> DataFrame:
    """The TARGET_WORDS. `sizes` has the number of each language's pairs."""

    def kernel(rows: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        for language in pc.unique(rows["language"]).to_pylist():
            own = rows.filter(pc.equal(rows["language"], language))
            words = described(
                links_of(own.filter(own["place"].is_valid())), pc.unique(own["target"].drop_null()), language
            )
            yield pa.RecordBatch.from_pylist(words, TARGET_WORDS.arrow)

    size = F.coalesce(*(F.when(F.col("language") == language, max(size, 1)) for language, size in sizes.items()))
    sample = pairs.where(F.pmod(F.xxhash64("target"), size) < SAMPLE).select("language", "target")
    rows = linked_forms(lexicon, source_language).unionByName(sample, allowMissingColumns=True)
    return TARGET_WORDS.from_groups(rows.withColumn("id", F.xxhash64("language")), "id", kernel, ["place"])


def described(links: Mapping[str, Links], targets: pa.Array, language: str) -> list[dict[str, Any]]:
    """The rows of one language, from its tokens' links and some of its sentences."""
    words = list(describe(language, links))
    lexicon, partners = Lexicon(language, words), defaultdict[str, dict[str, float]](dict)
    for word, partner, share in _collocations(targets, lexicon) if len(targets) else ():
        partners[word][partner] = share
    for row in words:
        own = partners.pop(lexicon[row["form"]].key, {})
        row.update(language=language, partners=list(own), shares=list(own.values()))
    return words


def _collocations(targets: pa.Array, lexicon: Lexicon) -> Iterator[tuple[str, str, float]]:
    """The pairs of main words that stand near each other in a clause, more often than by chance."""
    tokens = Coded.of(unpack(pc.binary_join_element_wise(targets, ".", " "), " ")[0])
    words = [lexicon[token] for token in tokens.values]
    is_main = np.array([word.role in (Role.CONTENT, Role.PARTICLE, Role.AUXILIARY) for word in words])[tokens.codes]
    clause = np.cumsum(np.array([word.role is Role.PUNCTUATION for word in words])[tokens.codes])
    keys = Coded.of(pa.array([word.key for word in words])).alphabetical()[tokens.codes]
    size, near = len(keys.dictionary), []
    for distance in range(1, WINDOW + 1):
        at = np.flatnonzero(is_main[:-distance] & is_main[distance:] & (clause[:-distance] == clause[distance:]))
        both = keys.codes[at].astype(np.int64), keys.codes[at + distance].astype(np.int64)
        near.append(np.minimum(*both) * size + np.maximum(*both))
    codes, count = np.unique(np.concatenate(near), return_counts=True)
    first, second = np.divmod(codes, size)
    margin = np.bincount(first, count, size) + np.bincount(second, count, size)
    first, second, count = (each[count >= MIN_COUNT] for each in (first, second, count))
    strength = log_likelihood(Counts(count.astype(float), (margin[first], margin[second]), np.array(margin.sum())))
    first, second, count = (each[strength >= MIN_LOG_LIKELIHOOD] for each in (first, second, count))
    word, partner, count = np.append(first, second), np.append(second, first), np.tile(count, 2)
    share = np.minimum(count / np.bincount(keys.codes, minlength=size)[word], 1)
    return zip(*(keys.dictionary.take(each).to_pylist() for each in (word, partner)), share.tolist(), strict=True)
