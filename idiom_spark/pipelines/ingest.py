"""The corpus as tables: parses with their occurrences, aligned pairs, and the links between them."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.candidates.occurrences import find_occurrences
from idiom_spark.candidates.patterns import patterns_of
from idiom_spark.config import Config, Pattern, Reading
from idiom_spark.corpus import checks, conll
from idiom_spark.corpus.alignments import alignment_parts, read_pairs
from idiom_spark.corpus.blocks import Block, read_blocks
from idiom_spark.corpus.exchange import bucket_count, few_tasks
from idiom_spark.corpus.pairs import brings_reverse_links
from idiom_spark.corpus.parts import Corpus, Part
from idiom_spark.corpus.sentences import owned_sentences, problem_rows, sentence_rows
from idiom_spark.dictionary.finder import EntryFinder
from idiom_spark.execution.frames import small_table
from idiom_spark.pipelines.entry_finder import entry_parts, published_finder
from idiom_spark.pipelines.linking import build_links
from idiom_spark.schemas import PAIR_BLOCKS, SENTENCE_BLOCKS, SET_ASIDE
from idiom_spark.schemas.table import Table
from idiom_spark.store.cache import Cache, Stored, together
from idiom_spark.text.languages import load_language


@dataclass(frozen=True)
class Parts:
    corpus: Corpus
    parses: list[Part]
    alignments: list[Part]
    vectors: list[Part]
    entries: list[Part] = field(default_factory=list)
    finder: EntryFinder | None = None  # for entries that are not published yet

    @property
    def all(self) -> list[Part]:
        return self.parses + self.alignments + self.vectors + self.entries

    @property
    def names(self) -> dict[int, str]:
        return {part.id: part.name for part in self.all}

    @property
    def text_names(self) -> dict[int, str]:
        """Where a part's sentences can be read: for an alignment, those of the other language."""
        texts = {part.id: part.inputs.get("target") or part.inputs.get("text") for part in self.alignments}
        return self.names | {part: text.name for part, text in texts.items() if text}


@dataclass(frozen=True)
class Ingested:
    sentences: Stored  # in blocks, like the next two
    pairs: Stored
    links: Stored
    set_aside: Stored
    summary: dict[str, Any]

    @property
    def buckets(self) -> int:
        return bucket_count(self.summary["sentences"])


def find_parts(corpus: Corpus, config: Config) -> Parts:
    pretrained = config.vectors.pretrained if config.vectors.enabled else None
    vectors = corpus.parts({"vectors": [pretrained]}, None) if pretrained else []
    parses = corpus.parts({"parses": config.parses}, None)
    return Parts(corpus, parses, alignment_parts(corpus, config), vectors, entry_parts(corpus, config))


def ingest(cache: Cache, parts: Parts, config: Config) -> Ingested:
    alignments = [list(group) for _, group in groupby(parts.alignments, lambda part: part.settings)]
    (pairs, pair_counts), (sentences, sentence_counts) = together(
        lambda: _pairs(cache, parts, alignments, config), lambda: _sentences(cache, parts, config)
    )
    linked, malformed = together(
        lambda: build_links(cache, sentences, pairs, parts.parses, alignments, sentence_counts | pair_counts, config),
        lambda: cache.build(SET_ASIDE, set_aside, sentences, pairs, names=parts.names),
    )
    links, join_counts, warnings = linked
    languages = {}
    for language in dict.fromkeys(alignment.language for alignment in config.alignments):
        own = [part for part in parts.alignments if part.settings.language == language]
        languages[language] = {name: checks.total(join_counts, own, name) for name in ("pairs", "joined")}
        languages[language]["set_aside"] = checks.total(pair_counts, own, "malformed")
    summary = {
        "sentences": checks.total(sentence_counts, parts.parses, "sound"),
        "sentences_set_aside": checks.total(sentence_counts, parts.parses, "malformed"),
        "languages": languages,
        "warnings": [*checks.empty_files(sentence_counts | pair_counts, parts.parses + parts.alignments), *warnings],
    }
    return Ingested(sentences, pairs, links, malformed, summary)


def stored_by_parts(
    cache: Cache,
    table: Table,
    corpus: Corpus,
    parts: Sequence[Part],
    read: Callable[[list[Part]], DataFrame],
    settings: Any,
) -> Stored:
    """The rows that `read` makes of the parts. It gets only those that no earlier run read."""

    def among(ids: Collection[int]) -> list[Part]:
        return [part for part in parts if part.id in ids]

    return cache.build_by_parts(
        table,
        lambda ids: read(among(ids)),
        [part.id for part in parts],
        settings,
        confirm=lambda ids: corpus.confirm_unchanged(among(ids)),
        separable="part" in table.columns,
    )


def parse_and_match(
    block: Block,
    language: str,
    reading: Reading,
    patterns: list[Pattern],
    split_compounds: bool,
    wordings: bool,
    finder: EntryFinder | None = None,
) -> Iterator[pa.RecordBatch]:
    """Candidates are found while the trees are in memory, so that no tree is ever stored."""
    parsed = conll.parse_block(block, load_language(language), reading)
    yield problem_rows(block, parsed)
    if owned := owned_sentences(block, parsed):
        found = find_occurrences(
            parsed.trees, owned, patterns, load_language(language), split_compounds, wordings, finder
        )
        rows = sentence_rows(block, parsed, found.words, found.verb, found.occurrences)
        yield SENTENCE_BLOCKS.block(rows, part=block.part.id, **found.tallies)


def parse_handler(config: Config) -> partial[Iterator[pa.RecordBatch]]:
    """It gets only the settings that bear on reading, as they are part of the cache's key."""
    return partial(
        parse_and_match,
        language=config.language,
        reading=Reading(encoding=config.reading.encoding, labels=config.reading.labels),
        patterns=patterns_of(config),
        split_compounds=config.candidates.split_compounds,
        wordings=config.candidates.wordings,
    )


def _sentences(cache: Cache, parts: Parts, config: Config) -> tuple[Stored, checks.Counts]:
    handle = parse_handler(config)
    finder = parts.finder or published_finder(cache.spark, parts.entries, config.language)
    read = partial(
        read_blocks, cache.spark, layout=conll.LAYOUT, handle=partial(handle, finder=finder), table=SENTENCE_BLOCKS
    )
    sentences = stored_by_parts(
        cache, SENTENCE_BLOCKS, parts.corpus, parts.parses, read, [handle.keywords, finder and finder.key]
    )
    counts = cache.remember("sentence_counts", checks.reading_counts, sentences)
    checks.check_reading(sentences.frame, counts, parts.parses, config.reading)
    return sentences, counts


def _pairs(cache: Cache, parts: Parts, alignments: list[list[Part]], config: Config) -> tuple[Stored, checks.Counts]:
    pairs = stored_by_parts(cache, PAIR_BLOCKS, parts.corpus, parts.alignments, partial(read_pairs, cache.spark), None)
    counts = cache.remember("pair_counts", checks.reading_counts, pairs) if alignments else {}
    for group in alignments:
        for _, in_one_direction in groupby(group, brings_reverse_links):
            checks.check_reading(pairs.frame, counts, same := list(in_one_direction), config.reading)
            checks.check_links(counts, same)
    return pairs, counts


def set_aside(sentences: DataFrame, pairs: DataFrame, names: dict[int, str]) -> DataFrame:
    files = [{"part": part, "file": name} for part, name in names.items()]
    columns = "part", F.col("problem_line").alias("line"), "problem"
    problems = few_tasks(sentences.select(*columns).unionByName(pairs.select(*columns)).dropna())
    named = problems.join(small_table(sentences.sparkSession, files, "part long, file string"), "part", "inner")
    return named.repartition(1).sortWithinPartitions("file", "line")
