"""The corpus as tables: parses with their occurrences, aligned pairs, and the links between them."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame

from idiom_spark.candidates.occurrences import find_occurrences
from idiom_spark.candidates.patterns import patterns_of, wanted_built_in
from idiom_spark.config import BROAD_PATTERNS, Config, Pattern, Reading
from idiom_spark.corpus import checks, conll
from idiom_spark.corpus.alignments import alignment_parts, read_pairs
from idiom_spark.corpus.blocks import Block, read_blocks
from idiom_spark.corpus.pairs import brings_reverse_links
from idiom_spark.corpus.parts import Corpus, Part
from idiom_spark.corpus.repeats import only_repeats, repeats, without_repeats
from idiom_spark.corpus.sentences import PARSES_LAYOUT, check_parses, owned_sentences, problem_rows, sentence_rows
from idiom_spark.dictionary.finder import EntryFinder
from idiom_spark.pipelines.entry_finder import entry_parts, published_finder
from idiom_spark.pipelines.expressions import Expressions, build_expressions
from idiom_spark.pipelines.linking import Links, build_links, check_join
from idiom_spark.schemas import PAIRS, REPEATS, SENTENCES, SET_ASIDE
from idiom_spark.schemas.table import Table
from idiom_spark.store.cache import Cache, Stored, together
from idiom_spark.store.keys import key_of
from idiom_spark.text.languages import load_language


@dataclass(frozen=True)
class Parts:
    corpus: Corpus
    parses: list[Part]
    alignments: list[Part]
    vectors: list[Part]
    entries: list[Part] = field(default_factory=list)
    originals: list[Part] = field(default_factory=list)
    finder: EntryFinder | None = None  # for entries that are not published yet

    @property
    def all(self) -> list[Part]:
        return self.parses + self.alignments + self.vectors + self.entries + self.originals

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
    sentences: Stored
    pairs: Stored
    repeats: Stored
    expressions: Expressions
    links: Links
    set_aside: Stored
    summary: dict[str, Any]

    @property
    def different_sentences(self) -> Stored:
        key = key_of(self.sentences.key, self.repeats.key)
        return Stored(SENTENCES, key, lambda: without_repeats(self.sentences.frame, self.repeats.frame))


def find_parts(corpus: Corpus, config: Config) -> Parts:
    pretrained = config.vectors.pretrained if config.vectors.enabled else None
    vectors = corpus.parts({"vectors": [pretrained]}, None) if pretrained else []
    parses = corpus.parts({"parses": config.parses}, None)
    written = [each.originals for each in config.alignments if each.originals]
    originals = [part for paths in written for part in corpus.parts({"originals": paths}, None)]
    return Parts(corpus, parses, alignment_parts(corpus, config), vectors, entry_parts(corpus, config), originals)


def ingest(cache: Cache, parts: Parts, config: Config) -> Ingested:
    alignments = [list(group) for _, group in groupby(parts.alignments, lambda part: part.settings)]
    pairs, sentences = together(lambda: _pairs(cache, parts), lambda: _sentences(cache, parts, config))
    with cache.concurrently():
        repeated = cache.build(REPEATS, repeats, sentences, pairs)
        malformed = cache.build(SET_ASIDE, checks.set_aside, sentences, pairs, names=parts.names)
        counts = cache.remember("reading_counts", checks.reading_counts, sentences, pairs)
        _check(sentences, pairs, counts, parts, alignments, config)
    repeat_counts = cache.remember("repeat_counts", checks.repeat_counts, repeated)
    repeated = repeated if repeat_counts else cache.empty(REPEATS)
    copies = None
    if checks.total(repeat_counts, parts.parses, "count"):
        copies = Stored(SENTENCES, key_of(repeated.key), lambda: only_repeats(sentences.frame, repeated.frame))
    joining = check_join(cache, sentences, pairs, repeated, alignments, parts.parses, config)
    with cache.concurrently():
        found = build_expressions(cache, sentences, repeated, copies, bool(parts.entries or parts.finder), config)
    links = build_links(cache, found.sentences, pairs, repeated, repeat_counts, joining, config)
    languages = {}
    for language in dict.fromkeys(alignment.language for alignment in config.alignments):
        own = [part for part in parts.alignments if part.settings.language == language]
        languages[language] = {name: checks.total(joining.counts, own, name) for name in ("pairs", "joined")}
        languages[language]["set_aside"] = checks.total(counts, own, "malformed")
    summary = {
        "sentences": checks.total(counts, parts.parses, "sound"),
        "sentences_set_aside": checks.total(counts, parts.parses, "malformed"),
        "languages": languages,
        "warnings": [*checks.empty_files(counts, parts.parses + parts.alignments), *joining.warnings],
    }
    return Ingested(found.sentences, pairs, repeated, found, links, malformed, summary)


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
        wanted = set(ids)
        return [part for part in parts if part.id in wanted]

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
    broad_patterns: list[str],
    split_compounds: bool,
    wordings: bool,
    finder: EntryFinder | None = None,
) -> Iterator[pa.RecordBatch]:
    """Candidates are found while the trees are in memory, so that no tree is ever stored."""
    parsed = conll.parse_block(block, load_language(language), reading)
    check_parses(block, parsed, language)
    yield problem_rows(block, parsed, SENTENCES)
    if owned := owned_sentences(block, parsed):
        found = find_occurrences(
            parsed.trees, owned, patterns, broad_patterns, load_language(language), split_compounds, wordings, finder
        )
        nodes = found.nodes.records() if found.nodes else None
        yield sentence_rows(block, parsed, found.words, found.verb, nodes, found.occurrences)


def parse_handler(config: Config) -> partial[Iterator[pa.RecordBatch]]:
    """The reader of parses, with just the settings that bear on reading: they are part of the cache's key."""
    return partial(
        parse_and_match,
        language=config.language,
        reading=Reading(encoding=config.reading.encoding, labels=config.reading.labels),
        patterns=patterns_of(config),
        broad_patterns=[name for name in wanted_built_in(config) if name in BROAD_PATTERNS],
        split_compounds=config.candidates.split_compounds,
        wordings=config.candidates.wordings,
    )


def _sentences(cache: Cache, parts: Parts, config: Config) -> Stored:
    handle = parse_handler(config)
    finder = parts.finder or published_finder(cache.spark, parts.entries, config.language)
    read = partial(
        read_blocks, cache.spark, layout=PARSES_LAYOUT, handle=partial(handle, finder=finder), table=SENTENCES
    )
    return stored_by_parts(cache, SENTENCES, parts.corpus, parts.parses, read, [handle.keywords, finder and finder.key])


def _pairs(cache: Cache, parts: Parts) -> Stored:
    return stored_by_parts(cache, PAIRS, parts.corpus, parts.alignments, partial(read_pairs, cache.spark), None)


def _check(
    sentences: Stored, pairs: Stored, counts: checks.Counts, parts: Parts, alignments: list[list[Part]], config: Config
) -> None:
    for group in alignments:
        for _, in_one_direction in groupby(group, brings_reverse_links):
            checks.check_reading(pairs.frame, counts, same := list(in_one_direction), config.reading)
            checks.check_links(counts, same)
    checks.check_reading(sentences.frame, counts, parts.parses, config.reading)
