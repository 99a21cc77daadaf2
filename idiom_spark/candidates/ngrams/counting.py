"""Counting n-grams and their margins. Words travel as 64-bit hashes, and get their letters back at the end."""

from collections.abc import Iterator
from functools import reduce
from itertools import combinations
from operator import and_

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.candidates.ngrams.config import Ngrams
from idiom_spark.candidates.ngrams.patterns import UNTAGGED, fits
from idiom_spark.candidates.ngrams.tokens import Types, chunks, row_numbers
from idiom_spark.candidates.words import speller
from idiom_spark.execution.arrays import Array, Coded, hashes
from idiom_spark.execution.batches import Batches
from idiom_spark.schemas.ngrams import MARGINS, SENTENCE_PLACE, TOKEN_NGRAMS, TOKEN_SLOTS, WORD_SLOTS, margins_of
from idiom_spark.schemas.packed import SEPARATOR
from idiom_spark.text.tokens import IS_WORD


def token_ngrams(tokens: DataFrame, repeats: DataFrame, settings: Ngrams, language: str) -> DataFrame:
    """How often each sequence of token types occurs. The sequences of one token also say what each type is."""

    def kernel(sentences: Batches) -> Iterator[pa.RecordBatch]:
        for rows, types, room in chunks(sentences):
            is_evidence = np.repeat(rows["is_repeat"].is_null().to_numpy(False), room[np.roll(room == 0, 1)] + 1)
            type_ids, words = hashes(types.dictionary), _words(types.dictionary, settings, language)
            ids = type_ids, hashes(words)
            named = {"t1": type_ids, "n": 1, "gaps": 0, "token": types.dictionary, "word": words}
            yield TOKEN_NGRAMS.batch(len(words), **named, **TOKEN_NGRAMS.null_but(*named))
            for size in settings.sizes:
                for rest in combinations(range(1, size + settings.gaps), size - 1):
                    if len(starts := np.flatnonzero(room >= rest[-1])):
                        yield _counted(types, ids, starts, (0, *rest), is_evidence[starts])

    marked = tokens.join(repeats.withColumn("is_repeat", F.lit(True)), SENTENCE_PLACE, "left")
    counts = TOKEN_NGRAMS.from_batches(marked.where(F.col("problem").isNull()).select("tokens", "is_repeat"), kernel)
    longest = max(settings.sizes)
    keys = "n", *TOKEN_SLOTS[:longest], *WORD_SLOTS[:longest], "gaps", "token", "word"
    sums = counts.groupBy(*keys).agg(*_sums())
    return sums.withColumns(dict.fromkeys(TOKEN_SLOTS[longest:] + WORD_SLOTS[longest:], F.lit(None)))


def _sums() -> list[Column]:
    return [F.sum(name).alias(name) for name in ("frequency", "evidence")]


def _words(types: pa.Array, settings: Ngrams, language: str) -> pa.Array:
    """What each token type counts as."""
    fields = Types.of(types)
    words = fields.lemma
    if settings.count == "forms":
        words = fields.form.apply(lambda forms: speller(language).form(forms, pa.repeat(UNTAGGED, len(forms))))
    # A space inside a word must not look like one between words.
    return words.apply(lambda texts: pc.replace_substring(texts, " ", "\u00a0")).strings()


def _counted(
    types: Coded, ids: tuple[Array, Array], starts: Array, shape: tuple[int, ...], is_evidence: Array
) -> pa.RecordBatch:
    """The n-grams whose tokens stand at the distances of `shape` from the starts.

    `ids` has the hash of each token type, and that of its word.
    """
    numbered = pc.dictionary_encode(pa.array(row_numbers(types.codes[starts + distance] for distance in shape)))
    ngram, size = numbered.indices.to_numpy(), len(numbered.dictionary)
    start = np.empty(size, np.int64)
    start[ngram] = starts
    codes = [types.codes[start + distance] for distance in shape]
    slots = dict.fromkeys(TOKEN_SLOTS + WORD_SLOTS)
    for names, hashed in zip((TOKEN_SLOTS, WORD_SLOTS), ids, strict=True):
        slots |= {name: hashed[each] for name, each in zip(names, codes, strict=False)}
    return TOKEN_NGRAMS.batch(
        size,
        n=len(shape),
        **slots,
        gaps=sum(1 << place for place in range(1, len(shape)) if shape[place] > shape[place - 1] + 1),
        token=None,
        word=None,
        frequency=np.bincount(ngram, minlength=size),
        evidence=np.bincount(ngram[is_evidence], minlength=size),
    )


def frequencies(token_ngrams: DataFrame, longest: int) -> DataFrame:
    """Every n-gram of words, however rare, since the margins count them all."""
    keys = "n", *WORD_SLOTS[:longest]
    sums = token_ngrams.where(F.col("n") > 1).repartition(*keys).groupBy(*keys).agg(*_sums())
    return sums.withColumns(dict.fromkeys(WORD_SLOTS[longest:], F.lit(None)))


def _with_tokens(rows: DataFrame, token_ngrams: DataFrame, longest: int) -> DataFrame:
    """Add the `token` and the `word` in each slot."""
    types = token_ngrams.where(F.col("n") == 1)
    for place, token_id in enumerate(TOKEN_SLOTS[:longest]):
        named = F.col("token").alias(f"token_{place}"), F.col("word").alias(f"word_{place}")
        rows = rows.join(F.broadcast(types.select(F.col("t1").alias(token_id), *named)), token_id, "left")
    return rows


def ngram_id() -> Column:
    return F.xxhash64(*WORD_SLOTS).alias("id")


def margins(frequencies: DataFrame, settings: Ngrams) -> DataFrame:
    """For each frequent n-gram, the counts of all n-grams that share some of its words."""
    names = [name for name in MARGINS if any(name in margins_of(size) for size in settings.sizes)]

    def key(name: str) -> Column:
        sizes = [size for size in settings.sizes if name in margins_of(size)]
        return F.when(F.col("n").isin(sizes), F.xxhash64("n", F.lit(name), *(WORD_SLOTS[at] for at in MARGINS[name])))

    keys = F.posexplode(F.array(*map(key, names))).alias("margin", "key")
    totals = frequencies.select("evidence", keys).dropna().groupBy("key").agg(F.sum("evidence").alias("count"))
    wanted = frequencies.where(F.col("frequency") >= settings.min_frequency).select(ngram_id(), keys)
    counts = (F.max(F.when(F.col("margin") == place, F.col("count"))).alias(name) for place, name in enumerate(names))
    unknown = dict.fromkeys(MARGINS.keys() - set(names), F.lit(None))
    return wanted.join(totals, "key", "inner").groupBy("id").agg(*counts).withColumns(unknown)


def wordings(token_ngrams: DataFrame, frequencies: DataFrame, settings: Ngrams) -> DataFrame:
    """The lemmas, commonest wording and commonest tags of each frequent n-gram of words that fits a pattern."""
    longest, evidence = max(settings.sizes), F.col("evidence")
    words, tokens = ([f"{name}_{place}" for place in range(longest)] for name in ("word", "token"))
    frequent = frequencies.where(F.col("frequency") >= settings.min_frequency).select(ngram_id())
    tags = F.concat_ws(
        "-", *(F.substring_index(F.substring_index(token, SEPARATOR, 2), SEPARATOR, -1) for token in tokens)
    )
    has_only_words = reduce(and_, (F.col(word).isNull() | F.col(word).rlike(IS_WORD) for word in words))
    ways = token_ngrams.select(ngram_id(), "gaps", evidence, *TOKEN_SLOTS[:longest])
    rows = (
        _with_tokens(ways.join(frequent.hint("shuffle_hash"), "id", "left_semi"), token_ngrams, longest)
        .select(
            "id",
            "gaps",
            evidence,
            tags.alias("tags"),
            F.concat_ws(" ", *words).alias("lemmas"),
            *tokens,
            has_only_words.alias("is_words"),
        )
        .withColumn("tagged", F.sum(evidence).over(Window.partitionBy("id", "tags")))
    )
    same = Window.partitionBy("id")
    commonest = (
        rows.withColumn("tags", F.first("tags").over(same.orderBy(F.desc("tagged"), "tags")))
        .withColumn("place", F.row_number().over(same.orderBy(evidence.desc(), *tokens, "gaps")))
        .where(F.col("place") == 1)
    )
    kept = commonest.where(F.col("is_words") & fits(F.replace("tags", F.lit("-")), settings.patterns))
    return kept.select(
        "id",
        "lemmas",
        F.when(~F.col("tags").startswith(UNTAGGED), F.col("tags")).alias("tags"),
        _expression(list(map(F.col, tokens)), F.col("gaps")).alias("expression"),
    )


def _expression(tokens: list[Column], gaps: Column) -> Column:
    """As written, unless the n-gram has a gap or holds only a part of a contraction. Then word by word."""
    written = [F.substring_index(token, SEPARATOR, -1) for token in tokens]
    forms = [F.substring_index(F.substring_index(token, SEPARATOR, -2), SEPARATOR, 1) for token in tokens]
    marked = (
        F.concat(F.when(F.getbit(gaps, F.lit(at)) == 1, "… ").otherwise(""), form) for at, form in enumerate(forms)
    )
    last, last_form = F.coalesce(*reversed(written)), F.coalesce(*reversed(forms))
    is_whole = (F.rtrim(written[0]) != "") & ((F.rtrim(last) == last_form) | (last == " ")) & (gaps == 0)
    return F.when(is_whole, F.rtrim(F.concat_ws("", *written))).otherwise(F.concat_ws(" ", *marked))
