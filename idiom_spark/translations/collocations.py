"""Which words of a target language belong together, anywhere in its text: `let` and `down`, `leave` and `lurch`.

A rare expression has too few uses to show where its translation ends. The rest of the corpus knows.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.execution.arrays import Array, mixed
from idiom_spark.measures.association import Counts, log_likelihood
from idiom_spark.translations.grammar import Role
from idiom_spark.translations.lexicon import COUNT_RECORD, NOUN_ID, Lexicon, extended
from idiom_spark.translations.tables import TARGET_WORDS
from idiom_spark.translations.tokens import Tokens, followed
from idiom_spark.translations.voice import reflexive_shares
from idiom_spark.translations.words import Links, describe, linked_forms, links_of

SAMPLE = 120_000  # sentences of each language, so that one task can count them
WINDOW, LONGEST = 4, 5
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
    words = [row | {"language": language} for row in describe(language, links)]
    if len(targets) and words:
        pairs = pa.record_batch({"target": targets, "written": pa.nulls(len(targets), pa.string())})
        tokens = Tokens(pairs, Lexicon(language, words))
        found = *_ngrams(tokens), _collocations(tokens), reflexive_shares(tokens)
        ids, values = map(np.concatenate, zip(*found, strict=True))
        words[0]["counts"] = np.rec.fromarrays([ids.view(np.int64), values], COUNT_RECORD).tobytes()
        spellings = _spellings(tokens)
        for row in words:
            row["spelling"] = spellings.get(row["form"], row["spelling"])
    return words


def _spellings(tokens: Tokens) -> dict[str, str]:
    """Each form's commonest, where capitals are the word's own."""
    counts = np.bincount(tokens.text.codes[tokens.has_own_case], minlength=len(tokens.words)).tolist()
    return {
        form: text
        for count, text, form in sorted((n, word.text, word.form) for n, word in zip(counts, tokens.words, strict=True))
        if count
    }


def _ngrams(tokens: Tokens) -> Iterator[tuple[Array, Array]]:
    """The rows of words that recur, with their counts. Any punctuation is a full stop, and ends them."""
    words, is_word = tokens.ids("cited"), ~tokens.are(Role.PUNCTUATION)
    end = np.flatnonzero(is_word)
    ids = words[end]
    described, count = np.unique(words[tokens.is_content & followed(tokens.is_noun)], return_counts=True)
    yield extended(described, NOUN_ID), count
    for _ in range(LONGEST):
        of, different = pd.factorize(ids)
        count = np.bincount(of)
        yield different[count >= MIN_COUNT], count[count >= MIN_COUNT]
        goes_on = (count[of] >= MIN_COUNT) & is_word[end]
        end = end[goes_on] + 1
        ids = extended(ids[goes_on], words[end])


def _collocations(tokens: Tokens) -> tuple[Array, Array]:
    """Each verb with each word that stands near it more often than by chance, and their share of the rarer's uses."""
    is_main, clause = tokens.are(Role.CONTENT | Role.PARTICLE | Role.AUXILIARY), tokens.clause
    keys, different = pd.factorize(tokens.key)
    size, near, is_verb = len(different), [], tokens.each("verb")
    for distance in range(1, WINDOW + 1):
        at = np.flatnonzero(is_main[:-distance] & is_main[distance:] & (clause[:-distance] == clause[distance:]))
        for one, other in (at, at + distance), (at + distance, at):
            near.append((keys[one] * size + keys[other])[is_verb[one]])
    codes, count = np.unique(np.concatenate(near), return_counts=True)
    verb, word = np.divmod(codes, size)
    margins = np.bincount(verb, count, size), np.bincount(word, count, size)
    total, (verb, word, count) = count.sum(), (each[count >= MIN_COUNT] for each in (verb, word, count))
    strength = log_likelihood(Counts(count.astype(float), (margins[0][verb], margins[1][word]), np.array(float(total))))
    verb, word, count = (each[strength >= MIN_LOG_LIKELIHOOD] for each in (verb, word, count))
    rarer = np.minimum(*(np.bincount(keys)[each] for each in (verb, word)))
    return mixed(different[verb], different[word]).view(np.uint64), np.minimum(count / rarer, 1)
