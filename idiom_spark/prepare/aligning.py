"""Word alignment on Spark: priors from a sample of each language, and then shards that share them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

import pyarrow as pa
import pyarrow.compute as pc
from pyspark import Broadcast
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.execution.batches import Batches
from idiom_spark.execution.frames import small_table
from idiom_spark.prepare.aligners import ALIGNERS, pharaoh_lines
from idiom_spark.prepare.chunks import Chunk, in_chunks
from idiom_spark.prepare.config import Aligning
from idiom_spark.prepare.runs import Bitext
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


def _tasks(batches: Batches, *order: str) -> Iterator[tuple[int, pa.Table]]:
    if read := list(batches):
        rows = pa.Table.from_batches(read).sort_by([(column, "ascending") for column in order])
        yield from ((task, rows.filter(pc.field("task") == task)) for task in pc.unique(rows["task"]).to_pylist())


def _bitext(rows: pa.Table) -> Bitext:
    return Bitext.of(rows["source"].combine_chunks(), rows["target"].combine_chunks())


def priors(pairs: DataFrame, chunks: Mapping[str, Mapping[str, Chunk]], settings: Aligning) -> DataFrame:
    """All models of each language in `chunks`, side by side."""
    aligner, digest = ALIGNERS[settings.aligner], F.xxhash64("source", "target")
    models = list(product(chunks, range(aligner.models(settings.stems))))

    def learn(batches: Batches) -> Iterator[pa.RecordBatch]:
        for task, rows in _tasks(batches, "digest"):
            language, number = models[task]
            learned = aligner.learn(_bitext(rows), settings.stems, number)
            yield PRIORS.batch(1, language=language, number=number, model=learned)

    named = in_chunks(pairs, {name: chunk for own in chunks.values() for name, chunk in own.items()})
    distinct = named.select(F.substring_index("file", ".", 1).alias("file"), "source", "target").distinct()
    sizes = distinct.groupBy("file").agg(F.count("*").alias("size"))
    sample = distinct.join(F.broadcast(sizes), "file", "inner").where(F.pmod(digest, F.col("size")) < settings.sample)
    by_model = _a_task_each(sample, [[language] for language, _ in models])
    return by_model.select("task", "source", "target", digest.alias("digest")).transform(PRIORS.from_batches, learn)


def link_files(
    pairs: DataFrame,
    shards: Sequence[Mapping[str, Chunk]],
    learned: Broadcast[list[bytes]],
    settings: Aligning,
) -> DataFrame:
    """For each chunk of the shards: both sides' tokens, the translations as written, and the links both ways."""

    def align(batches: Batches) -> Iterator[pa.RecordBatch]:
        for _, rows in _tasks(batches, "file", "position"):
            links = pharaoh_lines(settings.aligner, _bitext(rows), settings.stems, learned.value)
            columns = rows["source"], rows["target"], rows["original"], *links
            for file in pc.unique(rows["file"]).to_pylist():
                own = pc.equal(rows["file"], file)
                texts = ["\n".join(pc.filter(column, own).to_pylist()) for column in columns]
                yield LINK_FILES.batch(len(texts), file=[f"{file}.{ending}" for ending in ENDINGS.values()], text=texts)

    named = in_chunks(pairs, {name: chunk for shard in shards for name, chunk in shard.items()})
    by_shard = _a_task_each(named, list(map(list, shards))).drop("part", "chunk", "key")
    return by_shard.transform(LINK_FILES.from_batches, align)
