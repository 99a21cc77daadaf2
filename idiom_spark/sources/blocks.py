"""Text files as blocks of numbered lines, handed to a function on the executors.

Block k holds the same lines of a part however Spark splits its files. A part of small files travels as bytes and is cut
where it is read, which is much the faster way. Larger files are read in splits, and their lines are regrouped.
"""

import bz2
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import count, groupby
from operator import itemgetter
from typing import Any
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from isal import igzip, igzip_lib
from pyspark import StorageLevel
from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F

from idiom_spark.errors import InputError
from idiom_spark.session import small_table
from idiom_spark.sources.parts import Input, Part
from idiom_spark.store.files import escape
from idiom_spark.table import Table

MAX_WHOLE_BYTES = 32 * 2**20
MAX_LINE_BYTES = 2**20
READ_BYTES = 8 * 2**20
NEWLINE = ord("\n")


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
    limit = min(MAX_WHOLE_BYTES, spark._jsparkSession.sessionState().conf().filesMaxPartitionBytes())
    small = [part for part in parts if _largest(part) <= limit]
    large = [part for part in parts if _largest(part) > limit]
    frames = [read(spark, some, layout, handle, table) for read, some in ((_whole, small), (_split, large)) if some]
    return reduce(DataFrame.unionByName, frames)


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
    files = {role: _Lines(each, contents.get(role, b"")) for role, each in part.inputs.items()}
    for number in count():
        owned, seen = _extent(number, layout)
        data = {role: lines.take(seen) for role, lines in files.items()}
        if all(lines.count < owned.start for lines in files.values()):
            return
        yield Block(part, seen.start, owned, data)


def _extent(number: int, layout: Layout) -> tuple[range, range]:
    start, stop = number * layout.lines + 1, (number + 1) * layout.lines + 1
    return range(start, stop), range(max(start - layout.margin, 1), stop + layout.margin)


def _line_ends(data: bytes) -> Any:
    return np.flatnonzero(np.frombuffer(data, np.uint8) == NEWLINE) + 1


def _refuse_long_line(name: str, line: int) -> InputError:
    return InputError(
        f"{name}, line {line}: the line is longer than {MAX_LINE_BYTES >> 20} MB. "
        "Lines must end in LF or CRLF; a CR alone ends none."
    )


class _Lines:
    """A window that moves forward over a file's lines, which are decompressed as they are needed."""

    def __init__(self, source: Input, content: bytes) -> None:
        opener: Any = {"gz": igzip.open, "bz2": bz2.open}.get(source.name.rpartition(".")[2], lambda stream: stream)
        self.name, self.stream = source.name, opener(io.BytesIO(content))
        self.first, self.data, self.bounds = 1, b"", np.zeros(1, np.int64)

    @property
    def count(self) -> int:
        return self.first + len(self.bounds) - 2

    def take(self, lines: range) -> bytes:
        dropped = min(lines.start - self.first, len(self.bounds) - 1)
        pieces = [self.data[self.bounds[dropped] :]]
        self.first, self.bounds = self.first + dropped, self.bounds[dropped:] - self.bounds[dropped]
        while self.count < lines.stop - 1 and (piece := self._read()):
            pieces.append(piece)
            self.bounds = np.concatenate([self.bounds, _line_ends(piece) + self.bounds[-1]])
            if (too_long := np.diff(self.bounds) > MAX_LINE_BYTES).any():
                raise _refuse_long_line(self.name, self.first + int(too_long.argmax()))
        self.data = b"".join(pieces)
        return self.data[: self.bounds[min(len(lines), len(self.bounds) - 1)]]

    def _read(self) -> bytes:
        try:
            piece = self.stream.read(READ_BYTES) + self.stream.readline(MAX_LINE_BYTES + 1)
        except (OSError, EOFError, igzip_lib.IsalError) as error:  # type: ignore[misc]  # its stub is wrong
            raise InputError(
                f"{self.name}, after line {self.count}: the compressed file is damaged ({error})."
            ) from None
        return piece if not piece or piece.endswith(b"\n") else piece + b"\n"


_PIECE = Table(
    "pieces",
    1,
    file=(pa.int64(), "hash of the path"),
    split=(pa.int64(), "the split's first byte"),
    start=(pa.int64(), "lines of the split before this piece"),
    lines=(pa.int64(), "lines in this piece"),
    size=(pa.int64(), "their bytes"),
    data=(pa.binary(), "the lines, compressed"),
)


def _split(spark: SparkSession, parts: Sequence[Part], layout: Layout, handle: Handler, table: Table) -> DataFrame:
    by_id = {part.id: part for part in parts}

    def join_and_handle(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for (part_id, number), rows in groupby(_rows(batches), itemgetter("part", "block")):
            if block := _assemble(by_id[part_id], number, list(rows), layout):
                yield from handle(block)

    text = spark.read.options(lineSep="\n", recursiveFileLookup=True).text(_paths(parts))
    file = F.xxhash64(F.replace("_metadata.file_path", F.lit(":///"), F.lit(":/"))).alias("file")
    lines = text.select(file, "_metadata.file_block_start", F.col("value").cast("binary"))
    # Kept, so that numbering the pieces and using them read the files once, and in the same splits.
    pieces = lines.transform(_PIECE.from_batches, lambda batches: _pieces(batches, max(layout.lines // 8, 1)))
    pieces = pieces.persist(StorageLevel.DISK_ONLY)
    earlier = Window.partitionBy("file").orderBy("split").rowsBetween(Window.unboundedPreceding, -1)
    splits = pieces.groupBy("file", "split").agg(F.sum("lines").alias("lines"))
    splits = splits.select("file", "split", F.coalesce(F.sum("lines").over(earlier), F.lit(0)).alias("before"))
    # Spark reports a path percent-encoded, and in `inputFiles` with an empty authority.
    encoded = {unquote(path): path for path in (path.replace(":///", ":/", 1) for path in text.inputFiles())}
    places = [place | {"path": encoded[place["path"]]} for place in _places(parts)]
    roles = small_table(spark, places, "path string, part long, role string").withColumn("file", F.xxhash64("path"))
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


def _pieces(batches: Iterable[pa.RecordBatch], most_lines: int) -> Iterator[pa.RecordBatch]:
    seen: dict[tuple[int, int], int] = {}
    for batch in batches:
        files, splits = batch[0].to_numpy(), batch[1].to_numpy()
        changes = np.flatnonzero((np.diff(files) != 0) | (np.diff(splits) != 0)) + 1
        starts = sorted({*range(0, len(batch), most_lines), *changes.tolist()})
        for start, stop in zip(starts, [*starts[1:], len(batch)], strict=True):
            place = int(files[start]), int(splits[start])
            lines = pa.ListArray.from_arrays([0, stop - start], batch[2][start:stop].cast(pa.binary()))
            data = pc.binary_join(lines, b"\n")[0].as_py() + b"\n"
            before = seen.get(place, 0)
            seen[place] = before + stop - start
            packed = pa.compress(data, "lz4", asbytes=True)
            yield _PIECE.batch(
                1, file=place[0], split=place[1], start=before, lines=stop - start, size=len(data), data=packed
            )


def _assemble(part: Part, number: int, pieces: list[dict[str, Any]], layout: Layout) -> Block | None:
    owned, seen = _extent(number, layout)
    data, last = dict.fromkeys(part.inputs, b""), 0
    for role, source in part.inputs.items():
        if own := [piece for piece in pieces if piece["role"] == role]:
            text = b"".join(pa.decompress(piece["data"], piece["size"], "lz4", asbytes=True) for piece in own)
            bounds = np.concatenate([[0], _line_ends(text)])[seen.start - own[0]["first"] :][: len(seen) + 1]
            if (too_long := np.diff(bounds) > MAX_LINE_BYTES).any():
                raise _refuse_long_line(source.name, seen.start + int(too_long.argmax()))
            data[role], last = text[bounds[0] : bounds[-1]], max(last, seen.start + len(bounds) - 2)
    return Block(part, seen.start, owned, data) if last >= owned.start else None
