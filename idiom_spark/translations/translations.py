"""The stages that find translations and shortlist their examples."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.candidates.types import by_key
from idiom_spark.config import MAX_PATTERN_WORDS
from idiom_spark.corpus.links import with_occurrences
from idiom_spark.corpus.repeats import without_repeats
from idiom_spark.execution.arrays import Coded, Groups, offsets_by, places
from idiom_spark.execution.broadcasts import Lookup
from idiom_spark.schemas.packed import POSITION_BITS, SEPARATOR, position_of, words_of
from idiom_spark.translations.confidence import SURE
from idiom_spark.translations.counting import use_ids
from idiom_spark.translations.coverage import IDIOMATIC
from idiom_spark.translations.entries import find_translations
from idiom_spark.translations.grammar import Grammar, load_grammar
from idiom_spark.translations.headwords import Headword
from idiom_spark.translations.lexicon import Lexicon, lexicon_of
from idiom_spark.translations.marks import pair_texts, target_marks
from idiom_spark.translations.shortlist import CHOICES_PER_EXAMPLE, shortlist
from idiom_spark.translations.tables import TRANSLATED_USES
from idiom_spark.translations.uses import Pair, Use

_ABOUT = ("headword", "own_words", "pattern", "kind", "language")
_USE = ("expression", "parse_id", "positions", "size", "pair", "words", "target", "written", "links", "sample")
_FOUND = ("rank", "translation", "count", "confidence", "sure", "patterns", "target_marks", "target", "flaw")
# How many uses are read closely in each language: of an idiom, and of another expression for each doubling of its uses.
FULL_SAMPLE, SAMPLE_PER_DOUBLING = 30, 2
LONG_TARGET = 150  # characters


def _luck() -> Column:
    """From 0 to 1. A short target is more likely to be read, as it has better links and makes a better example."""
    shortness = F.least(F.octet_length("target") / LONG_TARGET, F.lit(1))
    return F.pmod(F.xxhash64("target", "own_words"), F.lit(2**30)) / 2**30 * shortness


def sampled_uses(pairs: DataFrame, covered: DataFrame) -> DataFrame:
    """Enough uses of each covered expression in each language to take its sample from. No others are shuffled."""
    about = "expression", "headword", "pattern", "kind", F.array_join("words", SEPARATOR).alias("own_words")
    by_count = F.least(F.ceil(SAMPLE_PER_DOUBLING * F.log2(F.col("aligned") + 1)), F.lit(FULL_SAMPLE))
    keys = by_key(covered.select(*about, "keys", F.inline("aligned")), "*").select(
        *("key", "expression", *_ABOUT[:-1], "aligned"),
        F.col("language").alias("counted_in"),
        F.size(words_of(F.col("key"))).alias("size"),
        F.when(F.col("kind").isin(*IDIOMATIC), FULL_SAMPLE).otherwise(by_count).alias("sample"),
    )
    is_lucky = _luck() * F.col("aligned") < 1.5 * F.col("sample")
    return with_occurrences(pairs, keys).where((F.col("language") == F.col("counted_in")) & is_lucky)


def translated_uses(uses: DataFrame, words: Callable[[], Lookup], source_language: str, examples: int) -> DataFrame:
    """The `sample` of each expression's uses, with their translations. A few are shortlisted as examples."""

    def kernel(rows: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        yield read_sample(rows, partial(lexicon_of, words()), load_grammar(source_language), examples)

    place = F.col("file").alias("target_file"), F.col("cited_line").alias("target_line")
    rows = uses.select(*_ABOUT, *_USE, *place, _luck().alias("luck"))
    order = ["language", "luck", "target", "parse_id", "positions", "pair"]
    return TRANSLATED_USES.from_groups(rows, "expression", kernel, order, rows_at_once=10_000)


def read_sample(
    rows: pa.RecordBatch, lexicons: Callable[[str], Lexicon], grammar: Grammar, examples: int
) -> pa.RecordBatch:
    """A target that stands beside several sources is one piece of evidence, so only its first row is read."""
    groups = Groups.runs(rows["expression"].to_numpy(), Coded.of(rows["language"]).codes)
    different = Groups.runs(groups.of, Coded.of(rows["target"]).codes).first()
    read = different[places(groups.of[different]) < rows["sample"].to_numpy()[different]]
    rows, offsets = rows.take(read), offsets_by(groups.of[read], groups.size)
    columns = [rows[name].to_pylist() for name in ("words", "positions", "size", "target", "links")]
    pairs, found = list(map(_pair, *columns, pair_texts(rows).to_pylist())), list[tuple[Any, ...]]()
    about = (rows[name].take(offsets[:-1]).to_pylist() for name in _ABOUT)
    for (start, stop), text, words, pattern, kind, language in zip(pairwise(offsets.tolist()), *about, strict=True):
        headword = Headword(text, words.split(SEPARATOR), pattern, kind, grammar)
        found += _use_rows(pairs[start:stop], headword, lexicons(language), examples)
    learned = dict(zip(_FOUND, map(list, zip(*found, strict=True)), strict=True))
    return TRANSLATED_USES.taken(rows, use=use_ids(rows["expression"].to_numpy(), rows), **learned)


def _pair(words: str, positions: int, size: int, target: str, links: bytes, text: str) -> Pair:
    own = [positions >> slot * POSITION_BITS & 2**POSITION_BITS - 1 for slot in range(size)]
    return Pair(words, own, target, text, memoryview(links).cast("H").tolist())


def _use_rows(pairs: list[Pair], headword: Headword, lexicon: Lexicon, examples: int) -> Iterator[tuple[Any, ...]]:
    """The columns `_FOUND` for each use of one expression in one language."""
    uses = [Use(pair, headword, lexicon) for pair in pairs]
    translations = find_translations(uses, headword)
    flaws, found = dict(shortlist(translations, uses, examples)), dict[Use, tuple[Any, ...]]()
    for rank, each in enumerate(translations, start=1):
        confidence = round(each.confidence, 3)
        whole = each.count, confidence, confidence >= SURE, each.patterns()
        for number, reading in enumerate(each.readings):
            found[reading.use] = reading.shown, rank, each.text, *((None,) * 4 if number else whole)
    for pair, use in zip(pairs, uses, strict=True):
        shown, rank, text, *rest = found.get(use) or (use.own, *(None,) * 6)
        target = lexicon.with_capitals(pair.text, text or "") if use in flaws else None
        yield rank, text, *rest, target_marks(pair.text, use.tokens, shown), target, flaws.get(use)


def source_shortlist(sentences: DataFrame, repeats: DataFrame, covered: DataFrame, examples: int) -> DataFrame:
    """The shortlist of a corpus without alignments."""
    occurrences = without_repeats(sentences, repeats).select("parse_id", F.inline("occurrences"))
    found = occurrences.join(F.broadcast(by_key(covered, "expression")), "key", "inner")
    different = found.select("expression", "size", "parse_id", "positions").distinct()
    # How far into its sentence an expression reaches, in steps of 8 words, is the only hint of length at hand.
    reach = F.shiftright(F.greatest(*(position_of(F.col("positions"), slot) for slot in range(MAX_PATTERN_WORDS))), 3)
    place = F.row_number().over(Window.partitionBy("expression").orderBy(reach, "parse_id", "positions"))
    return untranslated(
        different.withColumn("place", place).where(F.col("place") <= CHOICES_PER_EXAMPLE * 3 * examples)
    )


def untranslated(occurrences: DataFrame) -> DataFrame:
    """Occurrences as rows of a shortlist that has only the source's side."""
    source = "expression", "size", "positions", "parse_id"
    return TRANSLATED_USES.conform(
        occurrences.select(*source, *(F.lit(None).alias(name) for name in TRANSLATED_USES.null_but(*source)))
    )
