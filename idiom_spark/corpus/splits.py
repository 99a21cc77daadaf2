"""Large files as pieces of whole lines, read in splits."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, pairwise, takewhile
from pathlib import Path
from typing import Any, BinaryIO, cast
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from idiom_spark.corpus.lines import MAX_LINE_BYTES, Lines, head_of, is_compressed, line_ends
from idiom_spark.corpus.parts import Input
from idiom_spark.execution.frames import small_table
from idiom_spark.schemas.table import Table
from idiom_spark.store.files import escape, local_path

PIECE = Table(
    "pieces",
    1,
    file=(pa.int64(), "the file's place among the inputs"),
    split=(pa.int64(), "the split's first byte"),
    start=(pa.int64(), "lines of the split before this piece"),
    lines=(pa.int64(), "lines in this piece"),
    size=(pa.int64(), "their bytes"),
    data=(pa.binary(), "the lines, compressed"),
)


def read_pieces(spark: SparkSession, inputs: Sequence[Input], most_lines: int, split_bytes: int) -> DataFrame:
    """Spark's reader makes a row of each line, which is slow. But it alone reaches remote files and splits bzip2."""
    if all(local_path(each.file.uri) and not each.name.endswith(".bz2") for each in inputs):
        return _from_disk(spark, inputs, most_lines, split_bytes)
    return _through_hadoop(spark, inputs, most_lines)


def _piece(file: int, split: int, start: int, lines: int, data: bytes) -> pa.RecordBatch:
    packed = pa.compress(data, "lz4", asbytes=True)
    return PIECE.batch(1, file=file, split=split, start=start, lines=lines, size=len(data), data=[packed])


def unpacked(piece: Mapping[str, Any]) -> bytes:
    return pa.decompress(piece["data"], piece["size"], "lz4", asbytes=True)


def heads_of(pieces: DataFrame) -> DataFrame:
    """The `file` of each piece, and as `data` its first lines, uncompressed."""
    heads = PIECE.only("file", "data")

    def kernel(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        return (heads.taken(rows, data=[head_of(unpacked(row)) for row in rows.to_pylist()]) for rows in batches)

    return heads.from_batches(pieces, kernel)


def _from_disk(spark: SparkSession, inputs: Sequence[Input], most_lines: int, split_bytes: int) -> DataFrame:
    splits = [
        (file, start)
        for file, each in enumerate(inputs)
        for start in ([0] if is_compressed(each.name) else range(0, each.file.size, split_bytes))
    ]

    def read(file: int, start: int) -> Iterator[pa.RecordBatch]:
        name = inputs[file].name
        with cast(Path, local_path(inputs[file].file.uri)).open("rb") as stream:
            pieces = (
                _decompressed(Lines(name, stream), most_lines)
                if is_compressed(name)
                else _cut(_split_of(stream, start, split_bytes), most_lines)
            )
            for number, data in enumerate(pieces):
                yield _piece(file, start, number * most_lines, data.count(b"\n"), data)

    def read_all(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        return (piece for batch in batches for number in batch[0].to_pylist() for piece in read(*splits[number]))

    return PIECE.from_batches(spark.range(0, len(splits), 1, len(splits)), read_all)


def _decompressed(lines: Lines, most_lines: int) -> Iterator[bytes]:
    return takewhile(bool, (lines.take(range(first, first + most_lines)) for first in count(1, most_lines)))


def _split_of(stream: BinaryIO, start: int, size: int) -> bytes:
    """The lines that start in these bytes. Of one that is too long, enough to refuse it."""
    stream.seek(max(start - 1, 0))
    data = stream.read(size + bool(start))
    if not data.endswith(b"\n"):
        data += stream.readline(MAX_LINE_BYTES + 1).removesuffix(b"\n") + b"\n"
    return data.partition(b"\n")[2] if start else data


def _cut(data: bytes, most_lines: int) -> Iterator[bytes]:
    bounds = sorted({0, *line_ends(data)[most_lines - 1 :: most_lines].tolist(), len(data)})
    return (data[start:stop] for start, stop in pairwise(bounds))


def _through_hadoop(spark: SparkSession, inputs: Sequence[Input], most_lines: int) -> DataFrame:
    paths = sorted({escape(each.file.uri) for each in inputs})
    text = spark.read.options(lineSep="\n", recursiveFileLookup=True).text(paths)
    # Spark reports a path percent-encoded, and in `inputFiles` with an empty authority.
    encoded = {unquote(path): path for path in (path.replace(":///", ":/", 1) for path in text.inputFiles())}
    files = [{"path": encoded[each.file.uri], "file": file} for file, each in enumerate(inputs)]
    path = F.replace("_metadata.file_path", F.lit(":///"), F.lit(":/")).alias("path")
    lines = text.select(path, F.col("_metadata.file_block_start").alias("split"), F.col("value").cast("binary"))
    numbered = lines.join(F.broadcast(small_table(spark, files, "path string, file long")), "path", "inner")
    return PIECE.from_batches(numbered.select("file", "split", "value"), lambda batches: _gathered(batches, most_lines))


def _gathered(batches: Iterable[pa.RecordBatch], most_lines: int) -> Iterator[pa.RecordBatch]:
    seen: dict[tuple[int, int], int] = {}
    for batch in batches:
        files, splits = batch[0].to_numpy(), batch[1].to_numpy()
        changes = np.flatnonzero((np.diff(files) != 0) | (np.diff(splits) != 0)) + 1
        starts = sorted({*range(0, len(batch), most_lines), *changes.tolist()})
        for start, stop in zip(starts, [*starts[1:], len(batch)], strict=True):
            place = int(files[start]), int(splits[start])
            lines = pa.ListArray.from_arrays([0, stop - start], batch[2][start:stop].cast(pa.binary()))
            before = seen.get(place, 0)
            seen[place] = before + stop - start
            yield _piece(*place, before, stop - start, pc.binary_join(lines, b"\n")[0].as_py() + b"\n")
