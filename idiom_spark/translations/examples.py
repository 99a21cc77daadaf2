"""The Spark stage that fetches the shortlisted sentences of the best-ranked expressions, and chooses among them."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame

from idiom_spark.corpus.exchange import MIN_BUCKETS, gather, pieces, scatter
from idiom_spark.translations.coverage import among
from idiom_spark.translations.gdex import example_rows
from idiom_spark.translations.tables import CHOSEN_EXAMPLES, SHORTLIST
from idiom_spark.translations.texts import WANTED, first_of_each, pair_ids, scatter_sources, scatter_targets

ROWS_PER_BUCKET = 30_000


def examples(
    shortlist: DataFrame,
    sentences: DataFrame,
    pairs: DataFrame,
    covered: pa.RecordBatch | None,
    most: int,
    language: str,
    names: dict[int, str],
) -> DataFrame:
    """CHOSEN_EXAMPLES of the covered expressions, or of all in the shortlist."""
    listed = SHORTLIST.only("expression", "parse_id", "part", "line").collect(shortlist)
    wanted_ids = (listed if covered is None else covered).select(["expression"])
    listed = among(listed, wanted_ids)
    aligned, buckets = listed.drop_null(), max(MIN_BUCKETS, len(listed) // ROWS_PER_BUCKET)

    def cut(rows: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        rows = among(rows, wanted_ids)
        return pieces("listed", rows, rows["expression"].to_numpy(), buckets)

    def choose(
        listed: pa.RecordBatch, sources: pa.RecordBatch, targets: pa.RecordBatch | None = None
    ) -> Iterator[pa.RecordBatch]:
        columns = {name: listed[name] for name in listed.schema.names}
        columns |= {
            "target_part": listed["part"],
            "target_line": listed["line"],
            "target": pa.nulls(len(listed), pa.string()),
        }
        if targets is not None:
            columns["target"] = targets["target"].take(pc.index_in(pa.array(pair_ids(listed)), targets["id"]))
        sources = first_of_each(sources)
        sources = sources.take(pc.index_in(listed["parse_id"], sources["id"]))
        columns |= {name: sources[name] for name in ("part", "line", "text", "tokens")}
        yield example_rows(pa.record_batch(columns), language, most, names)

    parses = WANTED.batch(len(listed), expression=listed["expression"], id=listed["parse_id"])
    sides = [
        scatter(shortlist, cut, list(SHORTLIST.columns)),
        scatter_sources(sentences, parses, buckets),
    ]
    if len(aligned):
        wanted = WANTED.batch(len(aligned), expression=aligned["expression"], id=pair_ids(aligned))
        sides.append(scatter_targets(pairs, wanted, ["target"], buckets))
    return gather(sides, choose, CHOSEN_EXAMPLES, buckets)
