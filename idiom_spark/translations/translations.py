"""The stages that find translations and shortlist their examples."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.candidates.types import by_key
from idiom_spark.config import MAX_PATTERN_WORDS
from idiom_spark.corpus.links import with_occurrences
from idiom_spark.corpus.repeats import without_repeats
from idiom_spark.schemas.packed import POSITION_BITS, SEPARATOR, position_of, words_of
from idiom_spark.translations.confidence import SURE
from idiom_spark.translations.entries import Translation, translate
from idiom_spark.translations.grammar import load_grammar
from idiom_spark.translations.headwords import Headword
from idiom_spark.translations.lexicon import Lexicon, Lexicons
from idiom_spark.translations.marks import target_marks
from idiom_spark.translations.shortlist import CHOICES_PER_EXAMPLE, shortlist
from idiom_spark.translations.tables import TRANSLATED_USES
from idiom_spark.translations.texts import pair_texts
from idiom_spark.translations.uses import Pair

_ABOUT = ("headword", "own_words", "pattern", "kind", "language")
_USE = ("expression", "parse_id", "positions", "size", "pair", "words", "target", "written", "links")
_FOUND = ("rank", "translation", "count", "confidence", "sure", "target_marks", "target", "flaw")


def covered_uses(pairs: DataFrame, covered: DataFrame) -> DataFrame:
    """Each use of a covered expression in each aligned pair."""
    keys = by_key(
        covered, "expression", "headword", "pattern", "kind", F.array_join("words", SEPARATOR).alias("own_words")
    )
    return with_occurrences(pairs, keys.withColumn("size", F.size(words_of(F.col("key")))))


def translated_uses(uses: DataFrame, lexicons: Lexicons, source_language: str, examples: int) -> DataFrame:
    """Each use with its translation. A few of each expression are shortlisted to choose examples from."""

    def kernel(rows: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        columns = [rows[name].to_pylist() for name in ("words", "positions", "size", "target", "links")]
        pairs, found = list(map(_pair, *columns, pair_texts(rows).to_pylist())), list[tuple[Any, ...]]()
        for _, group in groupby(zip(rows["expression"].to_pylist(), rows["language"].to_pylist(), strict=True)):
            start, stop = len(found), len(found) + sum(1 for _ in group)
            text, words, pattern, kind, language = (rows[name][start].as_py() for name in _ABOUT)
            headword = Headword(text, words.split(SEPARATOR), pattern, kind, load_grammar(source_language))
            found += use_rows(pairs[start:stop], headword, lexicons[language], examples)
        yield TRANSLATED_USES.taken(rows, **dict(zip(_FOUND, map(list, zip(*found, strict=True)), strict=True)))

    # The first uses are read closely: any, but more likely the short ones, which make better examples.
    luck = F.xxhash64("words", "target", "positions")
    rows = uses.select(*_ABOUT, *_USE, (F.pmod(luck, F.lit(2**20)) * F.sqrt(F.length("target"))).alias("order"))
    return TRANSLATED_USES.from_groups(
        rows, "expression", kernel, ["language", "order", "target", "parse_id", "positions", "pair"]
    )


def _pair(words: str, positions: int, size: int, target: str, links: bytes, text: str) -> Pair:
    own = [positions >> slot * POSITION_BITS & 2**POSITION_BITS - 1 for slot in range(size)]
    return Pair(words, own, target, text, memoryview(links).cast("H"))


def use_rows(pairs: list[Pair], headword: Headword, lexicon: Lexicon, examples: int) -> Iterator[tuple[Any, ...]]:
    """The columns `_FOUND` for each use of one expression in one language."""
    translations, rendered = translate(pairs, headword, lexicon)
    flaws = dict(shortlist(translations, rendered, examples))
    described: dict[Translation, tuple[Any, ...]] = {
        each: (rank, each.text, each.count, (confidence := round(each.confidence, 3)), confidence >= SURE)
        for rank, each in enumerate(translations, start=1)
    }
    for number, (pair, each) in enumerate(zip(pairs, rendered, strict=True)):
        rank, text, *rest = described[each.translation] if each.translation else (None,) * 5
        yield (
            rank,
            text,
            *rest,
            target_marks(pair.text, each.tokens, each.shown),
            lexicon.with_capitals(pair.text, text or "") if number in flaws else None,
            flaws.get(number),
        )
        if each.translation:
            described[each.translation] = (rank, text, None, None, None)


def source_shortlist(sentences: DataFrame, repeats: DataFrame, covered: DataFrame, examples: int) -> DataFrame:
    """The shortlist of a corpus without alignments."""
    occurrences = without_repeats(sentences, repeats).select("parse_id", F.inline("occurrences"))
    found = occurrences.join(F.broadcast(by_key(covered, "expression")), "key", "inner")
    different = found.select("expression", "size", "parse_id", "positions").distinct()
    # How far into its sentence an expression reaches, in steps of 8 words, is the only hint of length at hand.
    reach = F.shiftright(F.greatest(*(position_of(F.col("positions"), slot) for slot in range(MAX_PATTERN_WORDS))), 3)
    place = F.row_number().over(Window.partitionBy("expression").orderBy(reach, "parse_id", "positions"))
    return untranslated(
        different.withColumn("place", place).where(F.col("place") <= CHOICES_PER_EXAMPLE * (examples + 1))
    )


def untranslated(occurrences: DataFrame) -> DataFrame:
    """Occurrences as rows of a shortlist that has only the source's side."""
    source = "expression", "size", "positions", "parse_id"
    return TRANSLATED_USES.conform(
        occurrences.select(*source, *(F.lit(None).alias(name) for name in TRANSLATED_USES.null_but(*source)))
    )
