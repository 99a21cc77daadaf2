"""Text files as blocks of numbered lines, handed to a function on the executors.

Block k holds the same lines of a part however Spark splits its files. A part of small files travels as bytes and is cut
where it is read, which is much the faster way. Larger files are read in splits, and their lines are regrouped.
"""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import count, groupby
from operator import itemgetter
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark import StorageLevel
from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F

from idiom_spark.corpus.lines import MAX_LINE_BYTES, Lines, line_ends, refuse_long_line
from idiom_spark.corpus.parts import Part
from idiom_spark.corpus.splits import read_pieces
from idiom_spark.execution.frames import small_table
from idiom_spark.schemas.table import Table
from idiom_spark.store.files import escape

MAX_WHOLE_BYTES = 32 * 2**20


@dataclass(frozen=True)
class Layout:
    """A block owns `lines` lines, and also sees `margin` lines on each side, for records that span lines."""

    lines: int
    margin: int = 0


@dataclass(frozen=True)
class Block:
    part: Part
    first: int  # the number of the first line in `data`, from 1
    owned: range
    data: dict[str, bytes]  # by role; each line ends in a newline, and a file that ended earlier gives nothing


Handler = Callable[[Block], Iterable[pa.RecordBatch]]


def read_blocks(spark: SparkSession, parts: Sequence[Part], layout: Layout, handle: Handler, table: Table) -> DataFrame:
    limit = _split_bytes(spark)
    small = [part for part in parts if _largest(part) <= limit]
    large = [part for part in parts if _largest(part) > limit]
    frames = [read(spark, some, layout, handle, table) for read, some in ((_whole, small), (_split, large)) if some]
    return reduce(DataFrame.unionByName, frames)


def _split_bytes(spark: SparkSession) -> int:
    return min(MAX_WHOLE_BYTES, spark._jsparkSession.sessionState().conf().filesMaxPartitionBytes())


def _largest(part: Part) -> int:
    return max(each.file.size for each in part.inputs.values())


def _places(parts: Sequence[Part]) -> list[dict[str, Any]]:
    return [
        {"path": each.file.uri, "part": part.id, "role": role} for part in parts for role, each in part.inputs.items()
    ]


def _paths(parts: Sequence[Part]) -> list[str]:
    return sorted({escape(place["path"]) for place in _places(parts)})


def _tasks(spark: SparkSession, parts: Sequence[Part]) -> int:
    size = sum(each.file.size for part in parts for each in part.inputs.values())
    return max(2 * spark.sparkContext.defaultParallelism, size // MAX_WHOLE_BYTES)


def _rows(batches: Iterable[pa.RecordBatch]) -> Iterator[dict[str, Any]]:
    return (batch.slice(row, 1).to_pylist()[0] for batch in batches for row in range(len(batch)))


def _whole(spark: SparkSession, parts: Sequence[Part], layout: Layout, handle: Handler, table: Table) -> DataFrame:
    by_id = {part.id: part for part in parts}

    def cut_and_handle(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for part_id, rows in groupby(_rows(batches), itemgetter("part")):
            for block in cut(by_id[part_id], {row["role"]: row["content"] for row in rows}, layout):
                yield from handle(block)

    files = spark.read.format("binaryFile").option("recursiveFileLookup", True).load(_paths(parts))
    places = F.broadcast(small_table(spark, _places(parts), "path string, part long, role string"))
    contents = files.join(places, "path", "inner").select("part", "role", "content")
    if any(len(part.inputs) > 1 for part in parts):
        contents = contents.repartition(_tasks(spark, parts), "part").sortWithinPartitions("part")
    return contents.transform(table.from_batches, cut_and_handle)


def cut(part: Part, contents: dict[str, bytes], layout: Layout) -> Iterator[Block]:
    """The blocks of a part whose files are in memory, perhaps compressed. Spark gives no row for an empty file."""
    files = {role: Lines(each.name, io.BytesIO(contents.get(role, b""))) for role, each in part.inputs.items()}
    for number in count():
        owned, seen = _extent(number, layout)
        data = {role: lines.take(seen) for role, lines in files.items()}
        if all(lines.count < owned.start for lines in files.values()):
            return
        yield Block(part, seen.start, owned, data)


def _extent(number: int, layout: Layout) -> tuple[range, range]:
    start, stop = number * layout.lines + 1, (number + 1) * layout.lines + 1
    return range(start, stop), range(max(start - layout.margin, 1), stop + layout.margin)


def _split(spark: SparkSession, parts: Sequence[Part], layout: Layout, handle: Handler, table: Table) -> DataFrame:
    by_id = {part.id: part for part in parts}

    def join_and_handle(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for (part_id, number), rows in groupby(_rows(batches), itemgetter("part", "block")):
            if block := _assemble(by_id[part_id], number, list(rows), layout):
                yield from handle(block)

    inputs = list({each.file.uri: each for part in parts for each in part.inputs.values()}.values())
    # Kept, so that numbering the pieces and using them read the files once, and in the same splits.
    pieces = read_pieces(spark, inputs, max(layout.lines // 8, 1), _split_bytes(spark)).persist(StorageLevel.DISK_ONLY)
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
            text = b"".join(pa.decompress(piece["data"], piece["size"], "lz4", asbytes=True) for piece in own)
            bounds = np.concatenate([[0], line_ends(text)])[seen.start - own[0]["first"] :][: len(seen) + 1]
            if (too_long := np.diff(bounds) > MAX_LINE_BYTES).any():
                raise refuse_long_line(source.name, seen.start + int(too_long.argmax()))
            data[role], last = text[bounds[0] : bounds[-1]], max(last, seen.start + len(bounds) - 2)
    return Block(part, seen.start, owned, data) if last >= owned.start else None
