"""The sentences of both sides as readers see them: each with an id, its running text, and the place to cite."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.corpus.join import sound
from idiom_spark.corpus.links import aligned_pairs
from idiom_spark.corpus.repeats import PLACE, without_repeats
from idiom_spark.execution.batches import Batches, in_chunks
from idiom_spark.execution.frames import small_table
from idiom_spark.schemas.packed import SEPARATOR, SPACE_IN_NAME
from idiom_spark.translations.marks import pair_texts
from idiom_spark.translations.tables import TEXTS

LINE_BITS = 32
# How `prepare` names its files of parses, and in their `sent_id`s the raw file and line.
PREPARED_PARSES, PREPARED_NAME = r"\.\d{4,}\.[0-9a-f]{12}\.conllu\b", r"^(.+):(\d{1,12})(\.\d+)?$"


@dataclass(frozen=True)
class Citing:
    """Gives parses and pairs their id in TEXTS, and the `file` and `cited_line` that a reader can look up."""

    language: str
    names: Mapping[int, str]  # each part's file
    originals: Callable[[], DataFrame] | None = None  # the ORIGINALS, if the corpus has any
    originals_key: str = ""

    @property
    def key(self) -> Any:
        return self.language, list(self.names.items()), self.originals_key

    def parses(self, sentences: DataFrame) -> DataFrame:
        rows = self._numbered(sound(sentences), "sentence").withColumn("language", F.lit(self.language))
        is_prepared = F.col("file").rlike(PREPARED_PARSES) & F.col("name").rlike(PREPARED_NAME)
        file, line = (F.regexp_extract("name", PREPARED_NAME, group) for group in (1, 2))
        return rows.withColumns(
            {
                "file": F.when(is_prepared, F.translate(file, SPACE_IN_NAME, " ")).otherwise(F.col("file")),
                "cited_line": F.when(is_prepared, line.cast("long")).otherwise(F.col("line")),
            }
        )

    def pairs(self, links: DataFrame, repeats: DataFrame) -> DataFrame:
        """The different aligned pairs. `written` is the target before it was tokenised, where that is known."""
        pairs = self._numbered(without_repeats(aligned_pairs(links), repeats), "pair")
        if self.originals is None:
            return pairs.withColumn("written", F.lit(None).cast("string"))
        own = {"file": "own_file", "cited_line": "own_line"}
        pairs = pairs.join(self.originals().withColumnsRenamed(own | {"pair_part": "part"}), PLACE, "left")
        # Files that have got out of step must not give a pair another's text.
        unspaced = [F.replace(name, F.lit(" "), F.lit("")) for name in ("written", "target")]
        letters = [F.lower(F.regexp_replace(name, r"[^\p{L}]", "")) for name in ("written", "target")]
        fits = (unspaced[0] == unspaced[1]) | (letters[0] == letters[1])  # the first spares most pairs the second
        cited = {name: F.when(fits, F.col(other)).otherwise(F.col(name)) for name, other in own.items()}
        return pairs.withColumns(cited | {"written": F.when(fits, F.col("written"))}).drop(*own.values())

    def _numbered(self, rows: DataFrame, name: str) -> DataFrame:
        files = [
            {"part": part, "file": file, "first": at << LINE_BITS} for at, (part, file) in enumerate(self.names.items())
        ]
        rows = rows.join(
            F.broadcast(small_table(rows.sparkSession, files, "part long, file string, first long")), "part", "inner"
        )
        return rows.withColumns({name: F.col("first") + F.col("line"), "cited_line": F.col("line")}).drop("first")


def texts(parses: DataFrame, pairs: DataFrame) -> DataFrame:
    """Every parsed sentence, and the target of every different pair."""

    def kernel(batches: Batches) -> Iterator[pa.RecordBatch]:
        return (TEXTS.taken(rows, text=pair_texts(rows)) for rows in in_chunks(batches))

    place = "language", "file", F.col("cited_line").alias("line")
    text = F.rtrim(F.replace("text", F.lit(SEPARATOR), F.lit("")))
    # A pair that spans two parses has two rows.
    targets = pairs.where(~F.col("goes_on")).select(F.col("pair").alias("id"), *place, "target", "written")
    sources = parses.select(F.col("sentence").alias("id"), *place, text.alias("text"))
    return sources.unionByName(TEXTS.from_batches(targets, kernel)).sortWithinPartitions("id")
