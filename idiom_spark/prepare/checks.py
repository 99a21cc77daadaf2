"""What was read and dropped, and whether that points to a mistake in the input."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.errors import InputError
from idiom_spark.execution.frames import small_table
from idiom_spark.prepare.chunks import Origin
from idiom_spark.prepare.config import MAX_TOKENS

FEW_MALFORMED, FEW_UNPARSED, MANY_DROPPED = 3, 0.01, 0.2
# The lengths of translations correlate strongly, unless they hardly vary, as in a file that is sorted by length.
FEWEST_PAIRS, LEAST_SPREAD, LEAST_CORRELATION = 200, 0.25, 0.3

Counts = list[dict[str, Any]]


def segment_counts(segments: DataFrame) -> Counts:
    """By part, chunk and reason for dropping."""
    source, target = (F.log1p(F.length(side)) for side in ("source", "target"))
    spreads = F.stddev_pop(source), F.stddev_pop(target)
    correlation = F.covar_pop(source, target) / spreads[0] / spreads[1]
    counted = segments.groupBy("part", "chunk", "dropped").agg(
        F.count("*").alias("segments"),
        F.count("sentence").alias("sentences"),
        F.count("target").alias("pairs"),
        F.min("line").alias("line"),
        F.when(F.least(*spreads) > LEAST_SPREAD, correlation).alias("correlation"),
    )
    return [row.asDict() for row in counted.orderBy("line").collect()]


def _by_part(counts: Counts) -> dict[int, Counts]:
    found: dict[int, Counts] = {}
    for row in counts:
        found.setdefault(row["part"], []).append(row)
    return found


def _outcomes(rows: Counts) -> Counter[str]:
    outcomes: Counter[str] = Counter()
    for row in rows:
        outcomes[row["dropped"] or "kept"] += row["segments" if row["dropped"] else "pairs"]
    return +outcomes


def check_parts(counts: Counts, origins: Mapping[int, Origin], max_malformed: float) -> Iterator[str]:
    """Raise errors and give warnings."""
    by_part = _by_part(counts)
    for part, origin in origins.items():
        rows = by_part.get(part, [])
        outcomes = _outcomes(rows)
        if outcomes["malformed"] > max(FEW_MALFORMED, max_malformed * outcomes.total()):
            line = next(row["line"] for row in rows if row["dropped"] == "malformed")
            raise InputError(
                f"{origin.name}, line {line}: the line has other columns than the file's first lines. "
                f"So do {outcomes['malformed'] - 1:,} others. Mend them, or raise `reading.max_malformed` to drop them."
            )
        unmatched = outcomes["ratio"] + outcomes["unaligned"]
        unlike = [row for row in rows if not row["dropped"] and row["pairs"] >= FEWEST_PAIRS and row["correlation"]]
        unparsed = sum(row["segments"] - row["sentences"] for row in rows if row["dropped"] == "long")
        if unparsed > FEW_UNPARSED * sum(row["segments"] for row in rows):
            yield (
                f"{origin.name}: {unparsed:,} sentences have over {MAX_TOKENS} tokens, and are not parsed. "
                'If a line holds a whole paragraph, set `format = "documents"`'
            )
        if not rows:
            yield f"{origin.name} has no text"
        elif unlike := [row for row in unlike if row["correlation"] < LEAST_CORRELATION]:
            yield (
                f"{origin.name}, from line {unlike[0]['line']}: long sentences do not have long `{origin.language}` "
                'translations, so the lines may be out of step. `format = "documents"` aligns them anew'
            )
        elif unmatched > max(MANY_DROPPED * outcomes.total(), FEW_MALFORMED):
            share = f"{unmatched:,} of {outcomes.total():,} segments"
            yield f"{origin.name}: {share} have no fitting `{origin.language}` translation"


def language_counts(counts: Counts, origins: Mapping[int, Origin]) -> dict[str, dict[str, Any]]:
    if not any(row["sentences"] for row in counts):
        raise InputError(f"{next(iter(origins.values())).name}: there is no sentence to parse in the texts.")
    languages = {}
    for language in dict.fromkeys(origin.language for origin in origins.values() if origin.language):
        outcomes = _outcomes([row for row in counts if origins[row["part"]].language == language])
        kept, dropped = outcomes.pop("kept", 0), dict(sorted(outcomes.items()))
        if not kept:
            name = next(origin.name for origin in origins.values() if origin.language == language)
            reasons = ", ".join(f"{count:,} {reason}" for reason, count in dropped.items()) or "no text"
            raise InputError(
                f"{name}: no pair with `{language}` is left ({reasons}). "
                'If a line holds a whole paragraph, set `format = "documents"`.'
            )
        languages[language] = {"pairs": kept, "dropped": dropped}
    return languages


def dropped(segments: DataFrame, files: list[dict[str, Any]]) -> DataFrame:
    """`files` has each part's language, and the names of its source's and target's files."""
    parts = small_table(segments.sparkSession, files, "part long, language string, first string, second string")
    return (
        segments.where(F.col("dropped").isNotNull())
        .join(F.broadcast(parts), "part", "inner")
        .withColumns({"file": F.nvl2("name", "first", "second"), "reason": F.col("dropped")})
        .orderBy("language", "file", "line", "position", "target")
    )
