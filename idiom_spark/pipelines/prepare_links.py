"""The aligned texts and their links. A chunk keeps its links for as long as its pairs stay the same."""

import math
from collections.abc import Mapping
from operator import attrgetter
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.prepare import aligning, chunks
from idiom_spark.prepare.chunks import Chunk, Origin
from idiom_spark.prepare.config import Aligning
from idiom_spark.prepare.tables import LINK_FILES, PRIORS
from idiom_spark.store.additions import MAX_WAVES, Additions, by_batches, waves
from idiom_spark.store.cache import Cache, Stored

WAVE_SHARDS_PER_CORE = 10
# Priors are learned anew once a new sample would be this many times larger than what is left of theirs.
OUTGROWN = 4


def link_files(
    cache: Cache, segments: Stored, origins: dict[int, Origin], settings: Aligning
) -> tuple[dict[str, dict[str, dict[str, str]]], dict[str, int]]:
    """The names and URIs of each language's files by their role, and how many of its pairs were aligned now."""
    found = by_batches(cache, "pair_chunks", lambda rows: chunks.fingerprints(chunks.kept_pairs(rows)), segments)
    named: dict[str, dict[str, Chunk]] = {}
    for name, chunk in chunks.named_chunks(found, origins, by_language=True).items():
        named.setdefault(origins[chunk.part].language or "", {})[name] = chunk
    wanted = [f"{name}.{ending}" for own in named.values() for name in own for ending in aligning.ENDINGS.values()]
    linked, priors = Additions(cache, LINK_FILES, settings), Additions(cache, PRIORS, settings)
    stored = linked.files(wanted)
    missing = {
        language: {name: chunk for name, chunk in own.items() if f"{name}.fwd" not in stored}
        for language, own in named.items()
    }
    batches = priors.folders()
    saved = {language: saved_priors(batches, language, own, settings) for language, own in named.items()}
    if unlearned := {language: own for language, own in named.items() if missing[language] and not saved[language]}:
        learned_from = {
            language: {name: each.size for name, each in own.items()} for language, own in unlearned.items()
        }
        folder = priors.add(
            aligning.priors(chunks.kept_pairs(segments.frame), unlearned, settings), chunks=learned_from
        )
        saved |= dict.fromkeys(unlearned, folder)
    cache.used.update(filter(None, saved.values()))
    for language, own in missing.items():
        if own and (folder := saved[language] or ""):
            _align(linked, segments, own, cache.read(PRIORS, [folder]).where(F.col("language") == language), settings)
    stored = linked.files(wanted)
    files = {
        language: {
            role: {f"{name}.{ending}": stored[f"{name}.{ending}"] for name in own}
            for role, ending in aligning.ENDINGS.items()
        }
        for language, own in named.items()
    }
    return files, {language: sum(chunk.size for chunk in own.values()) for language, own in missing.items()}


def saved_priors(batches: dict[str, Any], language: str, now: Mapping[str, Chunk], settings: Aligning) -> str | None:
    """The folder of the newest priors that were learned from enough of today's corpus."""
    possible = min(sum(chunk.size for chunk in now.values()), settings.sample)
    for folder, manifest in reversed(batches.items()):
        if then := manifest["chunks"].get(language):
            sampled = min(settings.sample / sum(then.values()), 1)
            if OUTGROWN * sampled * sum(size for name, size in then.items() if name in now) >= possible:
                return folder
    return None


def _align(
    linked: Additions, segments: Stored, missing: dict[str, Chunk], priors: DataFrame, settings: Aligning
) -> None:
    context, shards = linked.cache.spark.sparkContext, aligning.shards_of(missing)
    learned = context.broadcast([bytes(row.model) for row in sorted(priors.collect(), key=attrgetter("number"))])
    size = max(math.ceil(len(shards) / MAX_WAVES), WAVE_SHARDS_PER_CORE * context.defaultParallelism)
    for number in waves(linked.cache, math.ceil(len(shards) / size)):
        wave = shards[number * size : (number + 1) * size]
        pairs = chunks.kept_pairs(segments.of_parts({chunk.part for shard in wave for chunk in shard.values()}))
        linked.add_files(aligning.link_files(pairs, wave, learned, settings))
    learned.destroy()
