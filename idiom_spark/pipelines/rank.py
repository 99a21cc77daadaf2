"""The type-based pipeline: from a parsed, aligned corpus to a published ranking."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from pyspark.sql import DataFrame, SparkSession

from idiom_spark import schemas as tables
from idiom_spark.candidates.patterns import patterns_of
from idiom_spark.candidates.repairs import repairs, vocabulary
from idiom_spark.candidates.types import types, usual_variants
from idiom_spark.config import VERBAL_ENTRY, Config
from idiom_spark.corpus.exchange import start_workers
from idiom_spark.corpus.tallies import link_tallies, sentence_tallies
from idiom_spark.measures.changes import changes, release_counts
from idiom_spark.measures.collections import alignment_collections, link_lexicon
from idiom_spark.measures.margins import candidates, variants
from idiom_spark.measures.ranking import measurements, rankings, standard_signals
from idiom_spark.measures.translation import alignment_scores, language_links
from idiom_spark.pipelines.ingest import Ingested, Parts, find_parts, ingest
from idiom_spark.pipelines.job import Outcome, Run, release_key, running
from idiom_spark.pipelines.rank_config import measures_of
from idiom_spark.pipelines.translations import build_dictionary, describe_targets
from idiom_spark.pipelines.vectors import build_vector_scores
from idiom_spark.store.cache import Announce, Cache, Stored, together
from idiom_spark.store.files import escape
from idiom_spark.store.published import Release
from idiom_spark.workbench.page import write_report

JOB = "rank"
REPORT = "report.html"


def rank(spark: SparkSession, config: Config, folder: Path, out: str, announce: Announce = nullcontext) -> Outcome:
    """Publish a release under `out`, unless the latest is of the same input and settings. Paths start at `folder`."""
    with running(spark, JOB, out, announce) as run:
        parts = find_parts(run.corpus(folder), config)
        key = release_key(config, parts.all)
        return run.unchanged(key) or together(lambda: _rank(run, key, parts, config), lambda: start_workers(spark))[0]


def _rank(run: Run, key: str, parts: Parts, config: Config) -> Outcome:
    cache = run.cache
    corpus = ingest(cache, parts, config)
    ranked, *details = build_ranking(cache, corpus, parts, config)

    def compare() -> tuple[Stored, dict[str, Any]]:
        before = cache.empty(tables.RANKINGS)
        if run.latest:
            rows = cache.spark.read.parquet(escape(f"{run.latest}/rankings"))
            before = Stored(tables.RANKINGS, run.previous["key"], rows)
        changed = cache.build(tables.CHANGES, changes, ranked, before)
        return changed, corpus.summary | cache.remember("counts", release_counts, ranked, changed)

    entries, compared = together(lambda: _build_entries(cache, corpus, parts, config), compare)
    changed, counts = compared
    published = [ranked, *details, *entries, changed, corpus.set_aside]
    write_files = add_report if config.dictionary.enabled else None
    return run.publish(key, config, parts.all, published, counts, write_files, measures=measures_of(config))


def add_report(release: Release) -> None:
    write_report(release, release.folder / REPORT)


def build_tables(cache: Cache, corpus: Ingested, parts: Parts, config: Config) -> list[Stored]:
    """The tables to publish, with the rankings first."""
    return build_ranking(cache, corpus, parts, config) + _build_entries(cache, corpus, parts, config)


def _build_entries(cache: Cache, corpus: Ingested, parts: Parts, config: Config) -> list[Stored]:
    if not config.dictionary.enabled:
        return []
    built = (cache.stored[table.name] for table in (tables.CANDIDATES, tables.LINK_LEXICON, tables.RANKINGS))
    kept, lexicon, ranked = built
    return build_dictionary(cache, corpus, kept, lexicon, ranked, parts.text_names, config)


def build_ranking(cache: Cache, corpus: Ingested, parts: Parts, config: Config) -> list[Stored]:
    """The same without translations and examples."""
    build, remember, language, patterns = cache.build, cache.remember, config.language, patterns_of(config)

    def sized(stage: Callable[..., DataFrame]) -> Callable[..., DataFrame]:
        return partial(stage, buckets=corpus.buckets)

    def expressions() -> tuple[Stored, Stored, Stored]:
        least = config.candidates.min_frequency
        settings = {"repairs": repaired, "usual": usual, "patterns": patterns, "language": language}
        found = build(tables.TYPES, sized(types), worded, min_frequency=least, **settings)
        kept = build(tables.CANDIDATES, sized(candidates), found, words, settings=config.candidates, language=language)
        linked = build(tables.ALIGNMENT_COLLECTIONS, sized(alignment_collections), aligned, kept, repairs=repaired)
        return found, kept, linked

    def translations() -> tuple[Stored, dict[str, int]]:
        lexicon = build(tables.LINK_LEXICON, sized(link_lexicon), aligned, repairs=repaired)
        if config.dictionary.enabled:
            describe_targets(cache, lexicon, corpus.buckets)
        return lexicon, remember("language_links", language_links, lexicon)

    def spellings() -> tuple[Stored, Stored, str]:
        worded = cache.build_by_batches(tables.SENTENCE_TALLIES, sized(sentence_tallies), corpus.sentences)
        words = build(tables.VOCABULARY, sized(vocabulary), worded, language=language)
        return worded, words, remember("repairs", repairs, words)

    (worded, words, repaired), (aligned, usual) = together(
        spellings,
        lambda: (
            cache.build_by_batches(tables.LINK_TALLIES, sized(link_tallies), corpus.links),
            remember("usual_variants", usual_variants, corpus.sentences) if config.candidates.wordings else None,
        ),
    )
    (found, kept, collections), (lexicon, totals) = together(expressions, translations)
    defaults = config.translation.default_translations
    translated, varied = together(
        lambda: build(
            tables.ALIGNMENT_SCORES,
            sized(alignment_scores),
            collections,
            lexicon,
            totals=totals,
            default_translations=defaults,
        ),
        lambda: build(tables.VARIANTS, variants, kept),
    )
    distributed = build_vector_scores(cache, corpus, words, found, kept, parts.vectors, config)

    measured = build(tables.MEASUREMENTS, measurements, kept, translated, distributed)
    support_patterns = [VERBAL_ENTRY, *(each.name for each in patterns if {"verb", "noun"} <= set(each.classes))]
    ranked, signals = together(
        lambda: build(tables.RANKINGS, rankings, measured, settings=config.ranking, support_patterns=support_patterns),
        lambda: build(tables.STANDARD_SIGNALS, standard_signals, measured),
    )
    return [ranked, signals, translated, varied, lexicon, collections]
