"""Text files as blocks of numbered lines, handed to a function on the executors.

Block k holds the same lines of a part however Spark splits its files. A part of small files travels as bytes and is cut
where it is read, which is much the faster way. Larger files are read in splits, and their lines are regrouped.
"""

import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, cast

import numpy as np
import pyarrow as pa
from pyspark import StorageLevel
from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F

from idiom_spark.corpus.bundles import Handler, read_bundled
from idiom_spark.corpus.digests import whole_files
from idiom_spark.corpus.lines import (
    MAX_LINE_BYTES,
    Block,
    Layout,
    Lines,
    head_of,
    line_ends,
    refuse_long_line,
)
from idiom_spark.corpus.parts import Part
from idiom_spark.corpus.splits import heads_of, read_pieces, unpacked
from idiom_spark.execution.batches import Batches
from idiom_spark.execution.frames import small_table, union
from idiom_spark.schemas.table import Table
from idiom_spark.store.files import local_path

MAX_WHOLE_BYTES = 32 * 2**20
TASK_BYTES = range(2**20, 2**24)


def read_blocks(spark: SparkSession, parts: Sequence[Part], layout: Layout, handle: Handler, table: Table) -> DataFrame:
    """The rows of `table` that `handle` makes of the parts' blocks."""
    limit = _split_bytes(spark)
    readers: dict[Callable[..., DataFrame], list[Part]] = {}
    for part in parts:
        is_local = all(local_path(each.file.uri) for each in part.inputs.values())
        read = _split if _largest(part) > limit else _from_disk if is_local else _whole
        readers.setdefault(read, []).append(part)
    return union(read(spark, some, layout, handle, table) for read, some in readers.items())


def _split_bytes(spark: SparkSession) -> int:
    number, unit = re.findall(r"(\d+)([kmgt]?)", str(spark.conf.get("spark.sql.files.maxPartitionBytes")).lower())[0]
    return min(MAX_WHOLE_BYTES, int(number) * 1024 ** " kmgt".index(unit or " "))


def _largest(part: Part) -> int:
    return max(each.file.size for each in part.inputs.values())


def _places(parts: Sequence[Part]) -> list[dict[str, Any]]:
    return [
        {"path": each.file.uri, "part": part.id, "role": role} for part in parts for role, each in part.inputs.items()
    ]


def _size(part: Part) -> int:
    return sum(each.file.size for each in part.inputs.values())


def _tasks(spark: SparkSession, parts: Sequence[Part]) -> int:
    """Whole waves of the cluster's cores, unless the input is too small for one."""
    size, cores = sum(map(_size, parts)), spark.sparkContext.defaultParallelism
    return min(cores * (size // (cores * TASK_BYTES.stop) + 1), size // TASK_BYTES.start + 1)


def _rows(batches: Iterable[pa.RecordBatch]) -> Iterator[dict[str, Any]]:
    return (batch.slice(row, 1).to_pylist()[0] for batch in batches for row in range(len(batch)))


def _from_disk(spark: SparkSession, parts: Sequence[Part], layout: Layout, handle: Handler, table: Table) -> DataFrame:
    """Each task opens its share of the files itself, so that their bytes need not pass through the JVM."""
    tasks, ends = min(_tasks(spark, parts), len(parts)), np.cumsum([_size(part) + 1 for part in parts])
    task_of = (ends - np.diff(ends, prepend=0) / 2) * tasks // ends[-1]

    def blocks_of(part: Part) -> Iterator[Block]:
        paths = {role: cast(Path, local_path(each.file.uri)) for role, each in part.inputs.items()}
        return cut(part, {role: path.read_bytes() for role, path in paths.items()}, layout)

    def kernel(numbers: Batches) -> Batches:
        own = np.flatnonzero(np.isin(task_of, [task for batch in numbers for task in batch[0].to_pylist()]))
        return read_bundled((block for index in own.tolist() for block in blocks_of(parts[index])), layout, handle)

    return table.from_batches(spark.range(0, tasks, 1, tasks), kernel)


def _whole(spark: SparkSession, parts: Sequence[Part], layout: Layout, handle: Handler, table: Table) -> DataFrame:
    by_id = {part.id: part for part in parts}

    def cut_and_handle(batches: Batches) -> Batches:
        contents = (
            (by_id[part_id], {row["role"]: row["content"] for row in rows})
            for part_id, rows in groupby(_rows(batches), itemgetter("part"))
        )
        return read_bundled((block for part, own in contents for block in cut(part, own, layout)), layout, handle)

    files = whole_files(spark, [each.file for part in parts for each in part.inputs.values()])
    places = F.broadcast(small_table(spark, _places(parts), "path string, part long, role string"))
    contents = files.join(places, "path", "inner").select("part", "role", "content")
    if any(len(part.inputs) > 1 for part in parts):
        contents = contents.repartition(_tasks(spark, parts), "part").sortWithinPartitions("part")
    return contents.transform(table.from_batches, cut_and_handle)


def cut(part: Part, contents: dict[str, bytes], layout: Layout) -> Iterator[Block]:
    """The blocks of a part whose files are in memory, perhaps compressed. Spark gives no row for an empty file."""
    files = {role: Lines(each.name, io.BytesIO(contents.get(role, b""))) for role, each in part.inputs.items()}
    head: dict[str, bytes] = {}
    for number in count():
        owned, seen = _extent(number, layout)
        data = {role: lines.take(seen) for role, lines in files.items()}
        if all(lines.count < owned.start for lines in files.values()):
            return
        head = head or {role: head_of(lines) for role, lines in data.items()}
        yield Block(part, seen.start, owned, data, head)


def _extent(number: int, layout: Layout) -> tuple[range, range]:
    start, stop = number * layout.lines + 1, (number + 1) * layout.lines + 1
    return range(start, stop), range(max(start - layout.margin, 1), stop + layout.margin)


def _split(spark: SparkSession, parts: Sequence[Part], layout: Layout, handle: Handler, table: Table) -> DataFrame:
    by_id = {part.id: part for part in parts}

    def join_and_handle(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for (part_id, number), rows in groupby(_rows(batches), itemgetter("part", "block")):
            if block := _assemble(by_id[part_id], number, list(rows), layout):
                own = {role: heads[numbers[each.file.uri]] for role, each in block.part.inputs.items()}
                yield from handle(replace(block, head=own))

    inputs = list({each.file.uri: each for part in parts for each in part.inputs.values()}.values())
    # Kept, so that numbering the pieces and using them read the files once, and in the same splits.
    pieces = read_pieces(spark, inputs, max(layout.lines // 8, 1), _split_bytes(spark)).persist(StorageLevel.DISK_ONLY)
    openings = pieces.where((F.col("split") == 0) & (F.col("start") == 0))
    heads = defaultdict(bytes, {row.file: bytes(row.data) for row in heads_of(openings).collect()})
    earlier = Window.partitionBy("file").orderBy("split").rowsBetween(Window.unboundedPreceding, -1)
    splits = pieces.groupBy("file", "split").agg(F.sum("lines").alias("lines"))
    splits = splits.select("file", "split", F.coalesce(F.sum("lines").over(earlier), F.lit(0)).alias("before"))
    numbers = {each.file.uri: number for number, each in enumerate(inputs)}
    places = [place | {"file": numbers[place["path"]]} for place in _places(parts)]
    roles = small_table(spark, places, "file long, part long, role string")
    first = F.col("before") + F.col("start")
    blocks = F.sequence(
        F.floor(F.greatest(first - layout.margin, F.lit(0)) / layout.lines),
        F.floor((first + F.col("lines") - 1 + layout.margin) / layout.lines),
    )
    return (
        pieces.join(F.broadcast(splits), ["file", "split"], "inner")
        .join(F.broadcast(roles), "file", "inner")
        .select("part", "role", (first + 1).alias("first"), "size", "data", F.explode(blocks).alias("block"))
        .repartition(_tasks(spark, parts), "part", "block")
        .sortWithinPartitions("part", "block", "first")
        .transform(table.from_batches, join_and_handle)
    )


def _assemble(part: Part, number: int, pieces: list[dict[str, Any]], layout: Layout) -> Block | None:
    owned, seen = _extent(number, layout)
    data, last = dict.fromkeys(part.inputs, b""), 0
    for role, source in part.inputs.items():
        if own := [piece for piece in pieces if piece["role"] == role]:
            text = b"".join(map(unpacked, own))
            bounds = np.concatenate([[0], line_ends(text)])[seen.start - own[0]["first"] :][: len(seen) + 1]
            if (too_long := np.diff(bounds) > MAX_LINE_BYTES).any():
                raise refuse_long_line(source.name, seen.start + int(too_long.argmax()))
            data[role], last = text[bounds[0] : bounds[-1]], max(last, seen.start + len(bounds) - 2)
    return Block(part, seen.start, owned, data) if last >= owned.start else None
