"""From segments to the files that they belong in. A file's name holds a hash of its input, so it lasts with that."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.execution.frames import small_table
from idiom_spark.prepare.tables import DOCUMENT, PARAGRAPH

SENTENCES_PER_TASK, FEW_SENTENCES = 50_000, 500_000


@dataclass(frozen=True)
class Origin:
    """What the layout needs to know of a part."""

    name: str
    language: str | None
    age: int  # lower for parts that came earlier
    is_running_text: bool
    is_downloaded: bool = False


@dataclass(frozen=True)
class Chunk:
    part: int
    number: int
    size: int


def share_sentences(origins: Mapping[int, Origin]) -> bool:
    """Whether one part can take a sentence from another."""
    return len({each.language for each in origins.values()}) > 1 and not all(
        e.is_running_text for e in origins.values()
    )


def written_sentences(segments: DataFrame, origins: Mapping[int, Origin]) -> DataFrame:
    """The sentences of the CoNLL-U files, with what each opens.

    Each language's lines repeat those of the others, and must not multiply their frequency. So a sentence stands
    only in the parts of the language that brought it first. Running text stays whole.
    """
    rows = segments.where(F.col("name").isNotNull())
    is_written = F.col("sentence").isNotNull()
    if share_sentences(origins):
        described = [vars(each) | {"part": part, "language": each.language or ""} for part, each in origins.items()]
        parts = small_table(
            rows.sparkSession, described, "part long, language string, age int, is_running_text boolean"
        )
        rows = rows.join(F.broadcast(parts), "part", "inner")
        owners = rows.where(is_written).groupBy("sentence").agg(F.min_by("language", "age").alias("owner"))
        rows = rows.join(owners, "sentence", "left")
        is_written = is_written & (F.col("is_running_text") | (F.col("language") == F.col("owner")))

    # A written sentence also opens what the sentences left out before it did, and at least a paragraph.
    earlier = Window.partitionBy("part", "chunk").orderBy("position").rowsBetween(Window.unboundedPreceding, -1)
    run = Window.partitionBy("part", "chunk", "run")
    opens = F.max(F.when(is_written, F.col("opens")).otherwise(F.greatest("opens", F.lit(PARAGRAPH)))).over(run)
    return (
        rows.withColumn("run", F.count(F.when(is_written, 1)).over(earlier))
        .withColumn("opens", opens)
        .where(is_written)
        .select("part", "chunk", "position", "name", "opens", "sentence")
    )


def kept_pairs(segments: DataFrame) -> DataFrame:
    kept = segments.where(F.col("target").isNotNull() & F.col("dropped").isNull())
    original = F.concat_ws("\t", "target_name", "original").alias("original")
    return kept.select("part", "chunk", "position", "source", "target", original)


def fingerprints(rows: DataFrame) -> list[list[int]]:
    """Each chunk's part, number, size and hash."""
    content = F.xxhash64(*(name for name in rows.columns if name not in ("part", "chunk")))
    return sorted(map(list, rows.groupBy("part", "chunk").agg(F.count("*"), F.bit_xor(content)).collect()))


def named_chunks(found: list[list[int]], origins: Mapping[int, Origin], by_language: bool) -> dict[str, Chunk]:
    """In the order of `origins`. A source file that serves several languages gives the same names, and counts once."""
    order, named = {part: index for index, part in enumerate(origins)}, {}
    for part, number, size, digest in sorted(found, key=lambda row: (order[row[0]], row[1])):
        origin = origins[part]
        letters = unicodedata.normalize("NFKD", origin.name).encode("ascii", "ignore").decode()
        stem = "-".join(re.findall(r"[A-Za-z0-9]+", re.sub(r"(\.txt)?(\.gz|\.bz2)?$", "", letters)))[-60:].strip("-")
        name = f"{stem or 'text'}.{number:04}.{digest % 2**48:012x}"
        named[f"{origin.language}.{name}" if by_language else name] = Chunk(part, number, size)
    return named


def in_chunks(rows: DataFrame, chunks: Mapping[str, Chunk]) -> DataFrame:
    """The rows of these chunks, each with its `file`."""
    listed = [{"file": name, "part": chunk.part, "chunk": chunk.number} for name, chunk in chunks.items()]
    files = small_table(rows.sparkSession, listed, "file string, part long, chunk int")
    return rows.join(F.broadcast(files), ["part", "chunk"], "inner")


def conllu_files(written: DataFrame, parses: DataFrame, chunks: Mapping[str, Chunk]) -> DataFrame:
    def comment(key: str, value: Column) -> Column:
        return F.concat(F.lit(f"# {key} = "), value)

    sentence = F.concat_ws(
        "\n",
        F.when(F.col("opens") == DOCUMENT, comment("newdoc id", F.col("name"))),
        F.when(F.col("opens") >= PARAGRAPH, F.lit("# newpar")),
        comment("sent_id", F.col("name")),
        comment("text", F.col("sentence")),
        "words",
        F.lit(""),
    )
    size = sum(chunk.size for chunk in chunks.values())
    tasks = max(written.sparkSession.sparkContext.defaultParallelism, size // SENTENCES_PER_TASK)
    if size <= FEW_SENTENCES:  # so that the parses of a large corpus are not shuffled for a small addition
        wanted = F.broadcast(in_chunks(written, chunks).select(F.xxhash64("sentence").alias("wanted")))
        parses = parses.join(wanted, F.xxhash64("sentence") == F.col("wanted"), "left_semi")
    # Overlapping runs may each have stored a parse of a sentence.
    one_each = parses.groupBy("sentence").agg(F.min("words").alias("words"))
    in_order = F.sort_array(F.collect_list(F.struct("position", sentence.alias("text"))))
    return (
        in_chunks(written, chunks)
        .join(one_each, "sentence", "inner")
        .repartition(tasks, "file")
        .groupBy("file")
        .agg(F.array_join(in_order["text"], "\n").alias("text"))
        .withColumn("file", F.concat("file", F.lit(".conllu")))
    )
