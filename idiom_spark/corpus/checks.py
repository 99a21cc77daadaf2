"""A wrong input gives plausible numbers, so these checks stand between reading and ranking."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from idiom_spark.config import Reading
from idiom_spark.corpus.pairs import Hint, sentence_ids
from idiom_spark.corpus.parts import Part
from idiom_spark.errors import InputError
from idiom_spark.execution.frames import union, with_file

# One bad file must not hide among many good ones.
MAX_MALFORMED_IN_FILE, FEW_SENTENCES = 0.2, 10
GOOD_COVERAGE = 0.9
EXPLAINS = 0.9
SAMPLED_TARGETS = 200

_ADVICE = {
    Hint.COUNTS_FROM_ONE: "would fit if the links counted from 1. Set `first_index = 1`",
    Hint.COUNTS_FROM_ZERO: "would fit if the links counted from 0. Remove `first_index = 1`",
    Hint.SWAPPED: "would fit with the sides exchanged. Swap `source` and `target`, or write the links source first",
}

Counts = dict[str, dict[str, Any]]


def by_part(counts: DataFrame) -> Counts:
    return {str(row["part"]): row.asDict() for row in counts.collect()}


def malformed_counts() -> list[Column]:
    """The aggregates for each part that `check_reading` needs."""
    is_malformed = F.col("problem").isNotNull()
    return [
        F.count_if(~is_malformed).alias("sound"),
        F.count_if(is_malformed).alias("malformed"),
        F.min(F.when(is_malformed, F.col("line"))).alias("line"),
    ]


def reading_counts(sentences: DataFrame, pairs: DataFrame) -> Counts:
    """For each part: its sound and its malformed rows, and for pairs what would show a mistake in their links."""
    rows = pairs.select("part", "line", "problem", "hints", "lowest_index").unionByName(
        sentences.select("part", "line", "problem"), allowMissingColumns=True
    )
    hints = [F.count_if(F.col("hints").bitwiseAND(hint) > 0).alias(f"hint_{hint}") for hint in _ADVICE]
    links = F.min("lowest_index").alias("lowest_index"), F.count("lowest_index").alias("linked")
    return by_part(rows.groupBy("part").agg(*malformed_counts(), *hints, *links))


def repeat_counts(repeats: DataFrame) -> Counts:
    return by_part(repeats.groupBy("part").count())


def set_aside(*tables: DataFrame, names: dict[int, str]) -> DataFrame:
    """The malformed rows of the tables, with their files."""
    return with_file(union(rows.select("part", "line", "problem").dropna() for rows in tables), names)


def total(counts: Counts, parts: Sequence[Part], name: str) -> int:
    return sum(counts.get(str(part.id), {}).get(name) or 0 for part in parts)


def check_reading(rows: DataFrame, counts: Counts, parts: Sequence[Part], settings: Reading) -> None:
    """Refuse the parses, or one alignment, if too much of it is malformed or nothing is there."""

    def share(some: Sequence[Part]) -> float:
        malformed = total(counts, some, "malformed")
        return malformed / max(malformed + total(counts, some, "sound"), 1)

    in_file = max(MAX_MALFORMED_IN_FILE, settings.max_malformed)
    bad_files = [
        [part] for part in parts if total(counts, [part], "malformed") >= FEW_SENTENCES and share([part]) > in_file
    ]
    for bad in [*bad_files, *([parts] if share(parts) > settings.max_malformed else [])]:
        worst = max(bad, key=lambda part: total(counts, [part], "malformed"))
        line, malformed = counts[str(worst.id)]["line"], total(counts, bad, "malformed")
        found = rows.where((F.col("part") == worst.id) & (F.col("line") == line)).select("problem").dropna().collect()
        hints = [hint for hint in _ADVICE if total(counts, bad, f"hint_{hint}") >= EXPLAINS * malformed]
        advice = (
            f"They {_ADVICE[max(hints, key=lambda hint: total(counts, bad, f'hint_{hint}'))]}."
            if hints
            else "Mend the file"
            + (", and see that its texts and links belong together" if len(worst.inputs) > 1 else "")
            + ". To set such sentences aside, raise `reading.max_malformed`."
        )
        raise InputError(
            f"{worst.name}, line {line}: {found[0]['problem']}.\n"
            f"{malformed:,} of the sentences ({share(bad):.1%}) are malformed. {advice}"
        )
    if not total(counts, parts, "sound"):
        raise InputError(f"{parts[0].name}: there are no sentences in it.")


def empty_files(counts: Counts, parts: Sequence[Part]) -> Iterator[str]:
    """A failed export leaves one."""
    if empty := [part.name for part in parts if str(part.id) not in counts]:
        yield f"{empty[0]} holds no sentences" + (
            f", and neither do {len(empty) - 1:,} more files." if empty[1:] else "."
        )


def check_links(counts: Counts, parts: Sequence[Part]) -> None:
    """Links that count from 1 stay inside their sentences if the last tokens have none."""
    if not total(counts, parts, "linked"):
        raise InputError(f"{parts[0].name}: there are no links in it.")
    for part in parts:
        suspect = len(part.inputs) > 1 and part.settings.first_index == 0
        if suspect and total(counts, [part], "linked") >= FEW_SENTENCES and total(counts, [part], "lowest_index") > 0:
            raise InputError(
                f"{part.name}, line 1 to the end: no link has position 0, so the links count from 1. "
                "Set `first_index = 1`."
            )


def reverse_counts(pairs: DataFrame) -> Counts:
    lacking = F.when(F.col("lacks_reverse"), F.col("line"))
    counts = F.count("*").alias("pairs"), F.count(lacking).alias("lacking"), F.min(lacking).alias("line")
    return by_part(pairs.groupBy("part").agg(*counts))


def check_reverse(counts: Counts, parts: Sequence[Part]) -> Iterator[str]:
    """Two GIZA++ directions must hold the same pairs. A few that do not are left out, with a warning."""
    if lacking := total(counts, parts, "lacking"):
        worst = max(parts, key=lambda part: total(counts, [part], "lacking"))
        found = (
            f"{worst.name}, line {counts[str(worst.id)]['line']}: the `reverse_giza` files lack this pair, "
            f"and {lacking - 1:,} more."
        )
        if lacking > (1 - GOOD_COVERAGE) * total(counts, parts, "pairs"):
            raise InputError(
                f"{found}\nThey must hold the same pairs under the same numbers, with the other language in the braces."
            )
        yield f"{found} These pairs are left out."


@dataclass(frozen=True)
class Coverage:
    """How one alignment's pairs fared in the join."""

    parts: Sequence[Part]
    counts: Counts

    def share(self, parts: Sequence[Part]) -> float:
        return total(self.counts, parts, "joined") / max(total(self.counts, parts, "pairs"), 1)

    def _first_lost(self, part: Part) -> str:
        text = part.inputs.get("source") or part.inputs.get("text") or next(iter(part.inputs.values()))
        return f"{text.name}, line {self.counts[str(part.id)]['first_lost']}"

    def _poor_parts(self, below: float) -> list[Part]:
        return [part for part in self.parts if total(self.counts, [part], "pairs") and self.share([part]) < below]

    def check(self, sentences: DataFrame, pairs: DataFrame, settings: Reading) -> None:
        aligned = self.parts[0].settings
        # A slip in the order or the ids shows only in the token counts, which also agree by chance.
        least = settings.min_coverage if aligned.join == "letters" else max(settings.min_coverage, GOOD_COVERAGE)
        if self.share(self.parts) >= least and total(self.counts, self.parts, "joined"):
            return
        raise InputError(
            f"{self._first_lost(min(self._poor_parts(1), key=lambda part: self.share([part])))}: no parse has this "
            f"sentence. Only {self.share(self.parts):.1%} of the `{aligned.language}` pairs found one.\n"
            + self._advice(sentences, pairs.where(F.col("alignment") == aligned.id))
        )

    def _advice(self, sentences: DataFrame, pairs: DataFrame) -> str:
        if (join := self.parts[0].settings.join) != "letters":
            return f'With `join = "{join}"`, a pair needs a parse in the same place that has as many tokens.'
        targets = [row.target for row in pairs.select("target").dropna().limit(SAMPLED_TARGETS).collect()]
        parsed = sentences.where(F.col("sentence_id").isin(ids := sentence_ids(targets))).select("sentence_id")
        if parsed.distinct().count() > self.share(self.parts) * 2 * len(set(ids)):
            fix = {
                "giza": "The parsed language must be in the braces; name this file under `reverse_giza`",
                "reverse_giza": "The parsed language is in the braces; name this file under `giza`",
            }.get(next(iter(self.parts[0].inputs)), "Swap `source` and `target`, and write the links source first")
            return f"The other side's sentences do match the parses. {fix}."
        return (
            "The alignments seem to be of another corpus. If they were made on lemmas or subwords, set "
            '`join = "order"` or `"ids"`. If only a small part was parsed, lower `reading.min_coverage`.'
        )

    def warnings(self) -> Iterator[str]:
        if poor := self._poor_parts(GOOD_COVERAGE):
            others = f", and {len(poor) - 1} more files fare as badly" if len(poor) > 1 else ""
            yield (
                f"{self._first_lost(poor[0])}: no parse has this sentence. "
                f"Only {self.share(poor[:1]):.1%} of the file's pairs found one{others}."
            )
