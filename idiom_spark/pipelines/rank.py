"""The type-based pipeline: from a parsed, aligned corpus to a published ranking."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pyspark.sql import DataFrame, SparkSession

from idiom_spark import __version__, tables
from idiom_spark.candidates.patterns import patterns_of
from idiom_spark.candidates.repairs import repairs, vocabulary
from idiom_spark.candidates.types import types, usual_variants
from idiom_spark.config import Config
from idiom_spark.measures.association import candidates, variants
from idiom_spark.measures.changes import KINDS, changes
from idiom_spark.measures.collections import alignment_collections, link_lexicon
from idiom_spark.measures.ranking import measurements, rankings, standard_signals
from idiom_spark.measures.translation import alignment_scores, language_links
from idiom_spark.pipelines.dictionary import build_dictionary, describe_targets
from idiom_spark.pipelines.ingest import Ingested, Parts, find_parts, ingest
from idiom_spark.pipelines.rank_config import measures_of
from idiom_spark.pipelines.vectors import build_vector_scores
from idiom_spark.report.page import write_report
from idiom_spark.sources.parts import Corpus
from idiom_spark.store.cache import Announce, Cache, Stored, code_digest, key_of, together, unique_name
from idiom_spark.store.files import Files, escape, local_path
from idiom_spark.store.leases import lease
from idiom_spark.store.published import Release
from idiom_spark.store.releases import Releases

JOB = "rank"
RELEASE_FORMAT = 1
REPORT = "report.html"


@dataclass(frozen=True)
class Outcome:
    release: str
    manifest: dict[str, Any]
    is_new: bool


def rank(spark: SparkSession, config: Config, folder: Path, out: str, announce: Announce = nullcontext) -> Outcome:
    """Publish a release under `out`, unless the latest is of the same input and settings. Paths start at `folder`."""
    cache = Cache(spark, out, announce)
    with lease(cache.files, out):
        return _rank(cache, config, folder)


def _rank(cache: Cache, config: Config, folder: Path) -> Outcome:
    name, releases = unique_name(), Releases(cache.files, cache.out, JOB)
    latest = releases.latest()
    previous = releases.manifest(latest) if latest else {"key": None, "inputs": []}
    parts = find_parts(Corpus(cache.files, folder, previous["inputs"]), config)
    key = release_key(config, parts)
    if latest and previous["key"] == key:
        releases.point_to_latest()
        return Outcome(latest, previous, is_new=False)

    corpus = ingest(cache, parts, config)
    ranked, *details = build_tables(cache, corpus, parts, config)
    before = cache.empty(tables.RANKINGS)
    if latest:
        before = Stored(tables.RANKINGS, previous["key"], cache.spark.read.parquet(escape(f"{latest}/rankings")))
    changed = cache.build(tables.CHANGES, changes, ranked, before)
    published = [ranked, *details, changed, corpus.set_aside]
    manifest = {
        "job": JOB,
        "format": RELEASE_FORMAT,
        "key": key,
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "previous": latest and latest.rpartition("/")[2],
        "versions": {
            "idiom-spark": __version__,
            "code": code_digest(),
            "spark": cache.spark.version,
            "simplemma": version("simplemma"),
        },
        "inputs": inputs_of(parts),
        "settings": config.model_dump(mode="json", by_alias=True),
        "measures": measures_of(config),
        "tables": {stored.table.name: stored.table.version for stored in published},
        "counts": corpus.summary | cache.remember("counts", _counts, ranked, changed),
        "cache": sorted(used.removeprefix(f"{cache.out}/") for used in cache.used),
    }
    add_files = partial(_add_report, cache.files, manifest) if config.dictionary.enabled else lambda _: None
    with cache.announce("release"):
        return Outcome(releases.publish(name, published, manifest, add_files), manifest, is_new=True)


def inputs_of(parts: Parts) -> list[dict[str, Any]]:
    return [
        {"file": each.name, "bytes": each.file.size, "modified": each.file.modified, "digest": each.digest}
        for part in parts.all
        for each in part.inputs.values()
    ]


def release_key(config: Config, parts: Parts) -> str:
    return key_of(code_digest(), config, [part.id for part in parts.all])


def _add_report(files: Files, manifest: dict[str, Any], release: str) -> None:
    with files.on_disk(release) as folder:
        write_report(Release(folder, manifest), folder / REPORT)
        if not local_path(release):
            files.copy(f"file:{folder / REPORT}", f"{release}/{REPORT}")


def build_tables(cache: Cache, corpus: Ingested, parts: Parts, config: Config) -> list[Stored]:
    """The tables to publish, with the rankings first."""
    build, remember, language, patterns = cache.build, cache.remember, config.language, patterns_of(config)

    def sized(stage: Callable[..., DataFrame]) -> Callable[..., DataFrame]:
        return partial(stage, buckets=corpus.buckets)

    def expressions() -> tuple[Stored, Stored, Stored]:
        least = config.candidates.min_frequency
        settings = {"repairs": repaired, "usual": usual, "patterns": patterns, "language": language}
        found = build(tables.TYPES, sized(types), corpus.sentences, min_frequency=least, **settings)
        kept = build(tables.CANDIDATES, candidates, found, words, settings=config.candidates, language=language)
        linked = build(tables.ALIGNMENT_COLLECTIONS, sized(alignment_collections), corpus.links, kept, repairs=repaired)
        return found, kept, linked

    def translations() -> tuple[Stored, dict[str, int]]:
        lexicon = build(tables.LINK_LEXICON, sized(link_lexicon), corpus.links, repairs=repaired)
        if config.dictionary.enabled:
            describe_targets(cache, lexicon)
        return lexicon, remember("language_links", language_links, lexicon)

    words, usual = together(
        lambda: build(tables.VOCABULARY, sized(vocabulary), corpus.sentences, language=language),
        lambda: remember("usual_variants", usual_variants, corpus.sentences),
    )
    repaired = remember("repairs", repairs, words)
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
        lambda: build(tables.VARIANTS, variants, found, kept),
    )
    distributed = build_vector_scores(cache, corpus, words, found, kept, parts.vectors, config)

    measured = build(tables.MEASUREMENTS, measurements, kept, translated, distributed)
    support_patterns = [pattern.name for pattern in patterns if {"verb", "noun"} <= set(pattern.classes)]
    ranked, signals = together(
        lambda: build(tables.RANKINGS, rankings, measured, settings=config.ranking, support_patterns=support_patterns),
        lambda: build(tables.STANDARD_SIGNALS, standard_signals, measured),
    )
    published = [ranked, signals, translated, varied, lexicon, collections]
    if config.dictionary.enabled:
        published += build_dictionary(cache, corpus, kept, lexicon, ranked, parts.text_names, config)
    return published


def _counts(ranked: DataFrame, changed: DataFrame) -> dict[str, dict[str, int]]:
    by_pattern, by_change = (
        dict(sorted(map(tuple, rows.groupBy(name).count().collect())))
        for rows, name in ((ranked, "pattern"), (changed, "change"))
    )
    return {"candidates": by_pattern, "changes": {kind: by_change.get(kind, 0) for kind in KINDS}}
