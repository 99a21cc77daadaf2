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
from idiom_spark.prepare.tables import OUT_OF_STEP

FEW_MALFORMED, FEW_UNPARSED, MANY_DROPPED = 3, 0.01, 0.2
# Published corpora have stretches on which their sentence aligner failed. Up to these shares of a file, those are only
# dropped: all such lines, and the ones whose translations stand nearby, which is also what a user's lost line leaves.
FEW_OUT_OF_STEP, FEW_SHIFTED = 0.05, 0.01

Counts = list[dict[str, Any]]


def segment_counts(segments: DataFrame) -> Counts:
    """How many segments, sentences and pairs there are of each part, chunk and reason for dropping."""
    counted = segments.groupBy("part", "chunk", "dropped", "offset").agg(
        F.count("*").alias("segments"),
        F.count("sentence").alias("sentences"),
        F.count("target").alias("pairs"),
        F.min("line").alias("line"),
        F.max("line").alias("last"),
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


def check_parts(
    counts: Counts, origins: Mapping[int, Origin], max_malformed: float, drop_out_of_step: bool = False
) -> Iterator[str]:
    """Refuse a part whose dropped segments point to a mistake, and give warnings about the others."""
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
        if slipped := [row for row in rows if row["dropped"] == OUT_OF_STEP]:
            yield _out_of_step(slipped, origin, outcomes.total(), drop_out_of_step)
        unparsed = sum(row["segments"] - row["sentences"] for row in rows if row["dropped"] == "long")
        if unparsed > FEW_UNPARSED * sum(row["segments"] for row in rows):
            yield (
                f"{origin.name}: {unparsed:,} sentences have over {MAX_TOKENS} tokens, and are not parsed. "
                'If a line holds a whole paragraph, set `format = "documents"`'
            )
        if not rows:
            yield f"{origin.name} has no text"
        elif unmatched > max(MANY_DROPPED * outcomes.total(), FEW_MALFORMED):
            share = f"{unmatched:,} of {outcomes.total():,} segments"
            yield f"{origin.name}: {share} have no fitting `{origin.language}` translation"


def _out_of_step(rows: Counts, origin: Origin, total: int, drop: bool) -> str:
    """The warning, unless many lines have slipped in a file that the user can mend, or too many fit nothing."""
    count = sum(row["segments"] for row in rows)
    shifted = [row for row in rows if row["offset"] and not origin.is_downloaded]
    shifted = shifted if sum(row["segments"] for row in shifted) > FEW_SHIFTED * total else []
    first = (shifted or rows)[0]
    last = max(row["last"] for row in rows if not shifted or row["offset"] == first["offset"])
    found = (
        f"{origin.name}, from about line {first['line']} to line {last}: {count:,} lines are out of step with their "
        f"`{origin.language}` translations"
    )
    if drop or not (shifted or count > FEW_OUT_OF_STEP * total):
        return f"{found}, and are not aligned"
    offset = first["offset"]
    place = f", which stand {abs(offset)} further {'down' if offset > 0 else 'up'}" if offset else ""
    raise InputError(
        f'{found}{place}. Look for a missing or split line there, set `format = "documents"` to align the sentences '
        "anew, or set `filter.drop_out_of_step = true` to leave those pairs out."
    )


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
    """The segments that are not aligned. `files` has each part's language, and its two files' names."""
    parts = small_table(segments.sparkSession, files, "part long, language string, first string, second string")
    return (
        segments.where(F.col("dropped").isNotNull())
        .join(F.broadcast(parts), "part", "inner")
        .withColumns({"file": F.nvl2("name", "first", "second"), "reason": F.col("dropped")})
        .orderBy("language", "file", "line", "position", "target")
    )
