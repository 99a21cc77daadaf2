"""The CoNLL-U files. Parses are stored by their sentence, so that none is made twice."""

import math

from pyspark import StorageLevel
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.execution.shipping import Shipped, ship
from idiom_spark.prepare import chunks, parsing
from idiom_spark.prepare.chunks import Origin
from idiom_spark.prepare.models import Model
from idiom_spark.prepare.tables import CONLLU_FILES, PARSES
from idiom_spark.store.additions import MAX_WAVES, Additions, by_batches, waves
from idiom_spark.store.cache import Cache, Stored

WAVE_SENTENCES_PER_CORE = 50_000
TASK_SENTENCES = range(200, 5000)


def parse_files(
    cache: Cache, segments: Stored, origins: dict[int, Origin], model: Model, settings: tuple[str, str]
) -> tuple[dict[str, str], dict[str, int]]:
    """Each CoNLL-U file's name and URI, and how many sentences there are and were parsed now."""

    def fingerprints(rows: DataFrame, **_: object) -> list[list[int]]:
        return chunks.fingerprints(chunks.written_sentences(rows, origins))

    if are_shared := chunks.share_sentences(origins):
        ages = sorted((part, origin.age) for part, origin in origins.items())
        found = cache.remember("sentence_chunks", fingerprints, segments, ages=ages)
    else:
        found = by_batches(cache, "sentence_chunks", fingerprints, segments)
    named = chunks.named_chunks(found, origins, by_language=False)
    wanted = [f"{name}.conllu" for name in named]
    parses, files = Additions(cache, PARSES, settings), Additions(cache, CONLLU_FILES, settings)
    stored, parsed = files.files(wanted), 0
    if missing := {name: chunk for name, chunk in named.items() if f"{name}.conllu" not in stored}:
        new = segments.of_parts({chunk.part for chunk in missing.values()})
        parsed = _parse(parses, chunks.in_chunks(new, missing), model, settings[1])
        written = chunks.written_sentences(segments.frame if are_shared else new, origins)
        files.add_files(chunks.conllu_files(written, parses.rows(), missing))
        stored = files.files(wanted)
    cache.used.update(parses.folders())
    counts = {"sentences": sum(chunk.size for chunk in named.values()), "newly_parsed": parsed}
    return {name: stored[name] for name in wanted}, counts


def _parse(parses: Additions, segments: DataFrame, model: Model, language: str) -> int:
    """Store a parse of each sentence that has none yet, and say how many those were."""
    cache, known = parses.cache, parses.rows().select("sentence")
    new = segments.select("sentence").dropna().distinct().join(known, "sentence", "left_anti")
    new, context = new.persist(StorageLevel.DISK_ONLY), cache.spark.sparkContext
    try:
        with cache.announce("new_sentences"):
            count, cores = new.count(), context.defaultParallelism
        rounds = min(math.ceil(count / (cores * WAVE_SENTENCES_PER_CORE)), MAX_WAVES)
        # An installed package needs no shipping, and goes by its name.
        shipped = ship(cache.spark, model.folder) if model.folder and rounds else Shipped(model.name)
        for wave in waves(cache, rounds):
            size, cores = count / rounds, context.defaultParallelism
            tasks = min(math.ceil(size / TASK_SENTENCES.stop / cores) * cores, math.ceil(size / TASK_SENTENCES.start))
            own = new.where(F.pmod(F.xxhash64("sentence"), F.lit(rounds)) == wave).repartition(tasks)
            parses.add(parsing.parses(own, shipped, language))
    finally:
        new.unpersist()
    return count
