"""Word alignment on Spark: priors from a sample of each language, and then shards that share them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

import pyarrow as pa
from pyspark import Broadcast
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.execution.batches import Batches
from idiom_spark.execution.frames import small_table
from idiom_spark.prepare.aligners import learn_priors, models_of, pharaoh_lines
from idiom_spark.prepare.chunks import Chunk, in_chunks
from idiom_spark.prepare.config import Aligning
from idiom_spark.prepare.tables import LINK_FILES, PRIORS

SHARD = 25_000
# Each role in `rank`'s config, with the ending of its file.
ENDINGS = {"source": "src", "target": "trg", "originals": "org", "links": "fwd", "reverse_links": "rev"}


def shards_of(chunks: Mapping[str, Chunk]) -> list[dict[str, Chunk]]:
    """Neighbouring chunks, in groups of about equal size that do not depend on the cluster."""
    total = sum(chunk.size for chunk in chunks.values())
    count, before = -(-total // SHARD), 0
    shards: list[dict[str, Chunk]] = [{} for _ in range(count)]
    for name, chunk in chunks.items():
        shards[(before + chunk.size // 2) * count // total][name] = chunk
        before += chunk.size
    return [shard for shard in shards if shard]


def _a_task_each(rows: DataFrame, groups: Sequence[Sequence[str]]) -> DataFrame:
    """A partition for each group of files, numbered in `task`. Plain hashing would leave some cores idle."""
    spark, count = rows.sparkSession, len(groups)
    keys = spark.range(0, 40 * count, 1, 1).groupBy(F.pmod(F.hash("id"), F.lit(count)).alias("task"))
    listed = [{"file": file, "task": task} for task, files in enumerate(groups) for file in files]
    tasks = small_table(spark, listed, "file string, task int").join(
        keys.agg(F.min("id").alias("key")), "task", "inner"
    )
    return rows.join(F.broadcast(tasks), "file", "inner").repartition(count, "key")


def _tasks(batches: Batches, *order: str) -> Iterator[tuple[int, list[dict[str, Any]]]]:
    rows = sorted((row for batch in batches for row in batch.to_pylist()), key=itemgetter("task", *order))
    return ((task, list(own)) for task, own in groupby(rows, itemgetter("task")))


def _sides(rows: list[dict[str, Any]]) -> tuple[list[str], list[str]]:
    return [row["source"] for row in rows], [row["target"] for row in rows]


def priors(pairs: DataFrame, chunks: Mapping[str, Mapping[str, Chunk]], settings: Aligning) -> DataFrame:
    """All models of each language in `chunks`, side by side."""
    models = [(language, model) for language in chunks for model in models_of(settings.stems)]
    digest = F.xxhash64("source", "target")

    def learn(batches: Batches) -> Iterator[pa.RecordBatch]:
        for task, rows in _tasks(batches, "digest"):
            language, (reverse, letters) = models[task]
            learned = learn_priors(settings.aligner, *_sides(rows), (reverse, letters))
            yield PRIORS.batch(1, language=language, reverse=reverse, letters=letters, model=learned)

    named = in_chunks(pairs, {name: chunk for own in chunks.values() for name, chunk in own.items()})
    distinct = named.select(F.substring_index("file", ".", 1).alias("file"), "source", "target").distinct()
    sizes = distinct.groupBy("file").agg(F.count("*").alias("size"))
    sample = distinct.join(F.broadcast(sizes), "file", "inner").where(F.pmod(digest, F.col("size")) < settings.sample)
    by_model = _a_task_each(sample, [[language] for language, _ in models])
    return by_model.select("task", "source", "target", digest.alias("digest")).transform(PRIORS.from_batches, learn)


def link_files(
    pairs: DataFrame,
    shards: Sequence[Mapping[str, Chunk]],
    learned: Broadcast[dict[tuple[bool, int], bytes]],
    settings: Aligning,
) -> DataFrame:
    """For each chunk of the shards: both sides' tokens, the translations as written, and the links both ways."""

    def align(batches: Batches) -> Iterator[pa.RecordBatch]:
        for _, rows in _tasks(batches, "file", "position"):
            links = pharaoh_lines(settings.aligner, *_sides(rows), learned.value)
            lines = zip(map(itemgetter("file", "source", "target", "original"), rows), *links, strict=True)
            for file, own in groupby(((*pair, *both) for pair, *both in lines), itemgetter(0)):
                texts = ["\n".join(column) for column in zip(*own, strict=True)][1:]
                yield LINK_FILES.batch(len(texts), file=[f"{file}.{ending}" for ending in ENDINGS.values()], text=texts)

    named = in_chunks(pairs, {name: chunk for shard in shards for name, chunk in shard.items()})
    by_shard = _a_task_each(named, list(map(list, shards))).drop("part", "chunk", "key")
    return by_shard.transform(LINK_FILES.from_batches, align)
