"""The type-based pipeline: from a parsed, aligned corpus to a published ranking."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from idiom_spark import __version__, tables
from idiom_spark.candidates.patterns import patterns_of
from idiom_spark.candidates.repairs import vocabulary
from idiom_spark.candidates.types import types, usages
from idiom_spark.config import BUILT_IN_PATTERNS, Config
from idiom_spark.measures.association import candidates
from idiom_spark.measures.collections import alignment_collections, link_lexicon, renderings
from idiom_spark.measures.fixedness import variants
from idiom_spark.measures.profiles import profiles
from idiom_spark.measures.ranking import measurements, rankings, standard_signals
from idiom_spark.measures.translation import alignment_scores
from idiom_spark.pipelines.dictionary import build_dictionary
from idiom_spark.pipelines.ingest import Ingested, Parts, find_parts, ingest
from idiom_spark.pipelines.vectors import build_vector_scores
from idiom_spark.report.page import write_report
from idiom_spark.signals import SCORES, SIGNALS, TRANSLATION, VECTORS
from idiom_spark.sources.alignments import link_roles
from idiom_spark.sources.parts import Corpus, path_mistakes
from idiom_spark.store.cache import Announce, Cache, Stored, code_digest, key_of, unique_name
from idiom_spark.store.files import Files, local_path
from idiom_spark.store.published import Release
from idiom_spark.store.releases import Releases

JOB = "rank"
RELEASE_FORMAT = 1
REPORT = "report.html"
PATH_SETTINGS = ("source", "target", "text", "links", "reverse_links", "giza", "reverse_giza")


@dataclass(frozen=True)
class Outcome:
    release: str
    manifest: dict[str, Any]
    is_new: bool


def config_mistakes(config: Config, folder: Path) -> Iterator[str]:
    """What is wrong between the settings, or with the files that they name."""
    yield from path_mistakes(folder, "parses", config.parses)
    for number, alignment in enumerate(config.alignments, start=1):
        for role in PATH_SETTINGS:
            yield from path_mistakes(folder, f"alignments[{number}].{role}", getattr(alignment, role))
        direction = config.direction_of(alignment)
        for role in link_roles(alignment, direction):
            if not getattr(alignment, role):
                has = "source-to-target" if role.startswith("reverse") else "target-to-source"
                yield (
                    f"alignments[{number}]: the direction {direction} needs `{role}`. Add it, "
                    f"or use the links that there are: --set alignments.{alignment.language}.direction={has}"
                )
    if config.vectors.pretrained:
        yield from path_mistakes(folder, "vectors.pretrained", [config.vectors.pretrained])
        if not config.vectors.enabled:
            yield "vectors.pretrained: has no effect without `vectors.enabled = true`"
    for name in sorted({*config.ranking.weights, *config.ranking.figurative_weights} & VECTORS.keys()):
        if not config.vectors.enabled:
            yield f"ranking: a weight for {name} needs `vectors.enabled = true`"
    names = [*BUILT_IN_PATTERNS, *(pattern.name for pattern in config.patterns)]
    for name in sorted({name for name in names if names.count(name) > 1}):
        yield f"patterns: there already is a pattern named {name}"
    for name in config.candidates.patterns or ():
        if name not in names:
            yield f"candidates.patterns: {name!r} is not one of {', '.join(names)}"
    if config.ranking.by not in measures_of(config):
        yield f"ranking.by: {config.ranking.by} needs {'`vectors.enabled`' if config.ranking.by in VECTORS else 'alignments'}"


def measures_of(config: Config) -> dict[str, int]:
    """The measures that this config gives values to, each with its direction."""
    absent = {*(() if config.alignments else TRANSLATION), *(() if config.vectors.enabled else VECTORS)}
    directions = {name: measure.direction for name, measure in (SCORES | SIGNALS).items() if name not in absent}
    return directions | {"frequency": 1}


def rank(spark: SparkSession, config: Config, folder: Path, out: str, announce: Announce = nullcontext) -> Outcome:
    """Publish a release under `out`, unless the latest is of the same input and settings. Paths start at `folder`."""
    name, cache = unique_name(), Cache(spark, out, announce)
    releases = Releases(cache.files, out, JOB)
    parts = find_parts(Corpus(cache.files, folder), config)
    key = release_key(config, parts)
    if (latest := releases.latest()) and (manifest := releases.manifest(latest))["key"] == key:
        releases.point_to_latest()
        return Outcome(latest, manifest, is_new=False)

    corpus = ingest(cache, parts, config)
    published = [*build_tables(cache, corpus, parts, config), corpus.set_aside]
    manifest = {
        "job": JOB,
        "format": RELEASE_FORMAT,
        "key": key,
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": {"idiom-spark": __version__, "spark": spark.version, "simplemma": version("simplemma")},
        "inputs": [
            {"file": each.name, "bytes": each.file.size, "digest": each.digest}
            for part in parts.all
            for each in part.inputs.values()
        ],
        "settings": config.model_dump(mode="json", by_alias=True),
        "measures": measures_of(config),
        "tables": {stored.table.name: stored.table.version for stored in published},
        "counts": corpus.summary | {"candidates": cache.remember("candidate_counts", _by_pattern, published[0])},
        "cache": sorted(used.removeprefix(f"{cache.out}/") for used in cache.used),
    }
    add_files = partial(_add_report, cache.files, manifest) if config.dictionary.enabled else lambda _: None
    with announce("release"):
        return Outcome(releases.publish(name, published, manifest, add_files), manifest, is_new=True)


def release_key(config: Config, parts: Parts) -> str:
    return key_of(code_digest(), config, [part.id for part in parts.all])


def _add_report(files: Files, manifest: dict[str, Any], release: str) -> None:
    with files.on_disk(release) as folder:
        write_report(Release(folder, manifest), folder / REPORT)
        if not local_path(release):
            files.copy(f"file:{folder / REPORT}", f"{release}/{REPORT}")


def build_tables(cache: Cache, corpus: Ingested, parts: Parts, config: Config) -> list[Stored]:
    """The tables to publish, with the rankings first."""
    build, language, patterns = cache.build, config.language, patterns_of(config)
    used = build(tables.USAGES, usages, corpus.sentences)
    words = build(tables.VOCABULARY, vocabulary, used, language=language)
    found = build(tables.TYPES, types, used, words, patterns=patterns)
    kept = build(tables.CANDIDATES, candidates, found, words, settings=config.candidates, language=language)

    varied = build(tables.VARIANTS, variants, used, kept)
    profiled = build(tables.PROFILES, profiles, used, corpus.sentences, kept, varied, language=language)

    lexicon = build(tables.LINK_LEXICON, link_lexicon, corpus.links, words)
    rendered = build(tables.RENDERINGS, renderings, corpus.links, kept)
    collections = build(tables.ALIGNMENT_COLLECTIONS, alignment_collections, rendered)
    translated = build(
        tables.ALIGNMENT_SCORES,
        alignment_scores,
        collections,
        lexicon,
        rendered,
        default_translations=config.translation.default_translations,
    )
    distributed = build_vector_scores(cache, corpus, words, found, kept, parts.vectors, config)

    measured = build(tables.MEASUREMENTS, measurements, kept, profiled, translated, distributed)
    signals = build(tables.STANDARD_SIGNALS, standard_signals, measured, translated)
    support_patterns = [pattern.name for pattern in patterns if {"verb", "noun"} <= set(pattern.classes)]
    ranked = build(
        tables.RANKINGS, rankings, measured, signals, settings=config.ranking, support_patterns=support_patterns
    )
    published = [ranked, signals, translated, varied, lexicon, collections]
    if config.dictionary.enabled:
        published += build_dictionary(cache, corpus, kept, lexicon, ranked, parts.text_names, config)
    return published


def _by_pattern(ranked: DataFrame) -> dict[str, int]:
    return {pattern: count for pattern, count in sorted(ranked.groupBy("pattern").agg(F.count("*")).collect())}
