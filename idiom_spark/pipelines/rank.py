"""The type-based pipeline: from a parsed, aligned corpus to a published ranking."""

from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from pyspark.sql import SparkSession

from idiom_spark import schemas
from idiom_spark.config import Config
from idiom_spark.corpus.links import link_counts, renderings
from idiom_spark.measures.changes import changes, release_counts
from idiom_spark.measures.collections import alignment_collections, link_lexicon
from idiom_spark.measures.fixedness import fixedness, variants
from idiom_spark.measures.idiomaticity import cues, idiom_signals
from idiom_spark.measures.margins import associations, candidates
from idiom_spark.measures.ranking import measurements, rankings, scored, signal_ranks, standard_signals
from idiom_spark.measures.translation import alignment_scores, word_scores
from idiom_spark.pipelines.ingest import Ingested, Parts, find_parts, ingest
from idiom_spark.pipelines.job import Outcome, Run, release_key, running
from idiom_spark.pipelines.rank_config import measures_of
from idiom_spark.pipelines.translations import Ranking, build_translations, build_translator
from idiom_spark.pipelines.vectors import build_vector_scores
from idiom_spark.store.cache import Announce, Cache, Stored, together
from idiom_spark.store.files import escape
from idiom_spark.store.published import Release
from idiom_spark.workbench.page import write_report

JOB = "rank"
REPORT = "report.html"


@dataclass(frozen=True)
class Ranked:
    """The ranking, the tables that explain it, and those that later stages build on."""

    rankings: Stored
    signals: Stored
    idiom_signals: Stored
    alignment_scores: Stored
    variants: Stored
    lexicon: Stored
    collections: Stored
    candidates: Stored
    repairs: Stored

    @property
    def published(self) -> list[Stored]:
        return [
            self.rankings,
            self.signals,
            self.idiom_signals,
            self.alignment_scores,
            self.variants,
            self.lexicon,
            self.collections,
        ]


def rank(spark: SparkSession, config: Config, folder: Path, out: str, announce: Announce = nullcontext) -> Outcome:
    """Publish a release under `out`, unless the latest is of the same input and settings. Paths start at `folder`."""
    with running(spark, JOB, out, announce) as run:
        parts = find_parts(run.corpus(folder), config)
        key = release_key(config, parts.all)
        return run.unchanged(key) or _rank(run, key, parts, config)


def _rank(run: Run, key: str, parts: Parts, config: Config) -> Outcome:
    cache = run.cache
    corpus, before = ingest(cache, parts, config), cache.empty(schemas.RANKINGS)
    if run.latest:
        before = Stored(
            schemas.RANKINGS, run.previous["key"], cache.spark.read.parquet(escape(f"{run.latest}/rankings"))
        )
    with cache.concurrently():
        ranked = build_ranking(cache, corpus, parts, config)
        changed = cache.build(schemas.CHANGES, changes, ranked.rankings, before)
        entries, counts = together(
            lambda: _build_entries(cache, corpus, ranked, parts, config),
            lambda: corpus.summary | cache.remember("counts", release_counts, ranked.rankings, changed),
        )
    published = [*ranked.published, *entries, changed, corpus.set_aside]
    write_files = add_report if config.dictionary.enabled else None
    return run.publish(key, config, parts.all, published, counts, write_files, measures=measures_of(config))


def add_report(release: Release) -> None:
    write_report(release, release.folder / REPORT)


def build_tables(cache: Cache, corpus: Ingested, parts: Parts, config: Config) -> tuple[Ranked, list[Stored]]:
    """The ranking, and the translations and examples of its best expressions."""
    with cache.concurrently():
        ranked = build_ranking(cache, corpus, parts, config)
        return ranked, _build_entries(cache, corpus, ranked, parts, config)


def _build_entries(cache: Cache, corpus: Ingested, ranked: Ranked, parts: Parts, config: Config) -> list[Stored]:
    if not config.dictionary.enabled:
        return []
    translator = build_translator(cache, corpus, ranked.lexicon, parts, config)
    return build_translations(cache, translator, Ranking(ranked.candidates, ranked.alignment_scores, ranked.rankings))


def build_ranking(cache: Cache, corpus: Ingested, parts: Parts, config: Config) -> Ranked:
    """Rank the corpus's candidates, and give the tables that explain the ranking."""
    build, view, language, chosen, ranking = cache.build, cache.view, config.language, config.candidates, config.ranking
    found = corpus.expressions
    words, repaired = found.vocabulary, found.repairs
    associated = view(schemas.ASSOCIATIONS, associations, found.expressions, verbs=chosen.verbs, language=language)
    kept = build(
        schemas.CANDIDATES, candidates, associated, words, top=chosen.top, top_by=chosen.top_by, language=language
    )

    varied, fixed = cache.empty(schemas.VARIANTS), cache.empty(schemas.FIXEDNESS_SCORES)
    if chosen.wordings:
        varied = build(schemas.VARIANTS, variants, found.wordings, found.use_counts, kept)
        fixed = view(schemas.FIXEDNESS_SCORES, fixedness, varied, found.use_counts)

    counted = view(schemas.LINK_COUNTS, link_counts, corpus.links.all, corpus.links.of_repeats)
    rendered = view(schemas.RENDERINGS, renderings, corpus.links.all, corpus.links.of_repeats)
    lexicon = build(schemas.LINK_LEXICON, link_lexicon, counted, repaired)
    collections = build(schemas.ALIGNMENT_COLLECTIONS, alignment_collections, rendered, kept)
    defaults = config.translation.default_translations
    by_word = build(schemas.WORD_SCORES, word_scores, collections, lexicon, default_translations=defaults)
    targets = sorted({alignment.language for alignment in config.alignments})
    translated = build(schemas.ALIGNMENT_SCORES, alignment_scores, by_word, collections, kept, languages=targets)

    distributed = build_vector_scores(cache, corpus, words, found.types, kept, parts.vectors, config)
    measured = build(schemas.MEASUREMENTS, measurements, kept, found.expressions, fixed, translated, distributed)
    ranks = build(schemas.SIGNAL_RANKS, signal_ranks, measured, translated)
    signals = build(schemas.STANDARD_SIGNALS, standard_signals, ranks)
    weights = {"weights": ranking.weights, "figurative_weights": ranking.figurative_weights}
    scores = build(schemas.SCORED, scored, measured, ranks, signals, **weights)
    cued = build(schemas.CUE_VALUES, cues, scores, min_figurativeness=ranking.min_figurativeness, language=language)
    terms = build(schemas.IDIOM_SIGNALS, idiom_signals, cued, weights=ranking.idiom_weights)
    ranked = build(schemas.RANKINGS, rankings, scores, terms, settings=ranking)
    return Ranked(ranked, signals, terms, translated, varied, lexicon, collections, kept, repaired)
