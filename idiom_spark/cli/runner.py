"""Running a Spark job from the command line: its session, its progress, and its summary as text or JSON."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import pandas as pd
from pyspark.sql import SparkSession
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from idiom_spark.cli import interrupts
from idiom_spark.cli.options import Job
from idiom_spark.cli.progress import Progress
from idiom_spark.execution.session import plain_errors, start_spark
from idiom_spark.pipelines.job import Outcome
from idiom_spark.store.cache import Announce
from idiom_spark.store.files import Files, LocalFiles, local_path
from idiom_spark.text.display import printable

TOP = 10
MAX_WARNINGS = 10


@dataclass(frozen=True)
class Result:
    """A finished job's release, for its summary."""

    outcome: Outcome
    files: Files
    seconds: dict[str, float]

    @property
    def counts(self) -> dict[str, Any]:
        return self.outcome.manifest["counts"]

    def table(self, name: str, **options: Any) -> pd.DataFrame:
        """A published table. The options are those of `pandas.read_parquet`."""
        with self.files.on_disk(f"{self.outcome.release}/{name}") as folder:
            return pd.read_parquet(folder, **options)

    def for_scheduler(self) -> dict[str, Any]:
        """What `--json` prints."""
        release = place_of(self.outcome.release)
        return {"release": release, "is_new": self.outcome.is_new, **self.counts, "seconds": self.seconds}


Pipeline = Callable[[SparkSession, Announce], Outcome]
Describe = Callable[[Result], Iterable[RenderableType]]


@contextmanager
def spark_session(name: str, job: Job) -> Iterator[tuple[Files, Progress]]:
    """Start Spark. Its failures in the block become messages."""
    progress = Progress()
    with plain_errors():
        with progress("Spark"):
            files = Files(start_spark(name, dict(job.conf)))
        progress.context = files.spark.sparkContext
        interrupts.cancellers[:] = [progress.context.cancelAllJobs]
        yield files, progress


def run_job(
    name: str, job: Job, pipeline: Pipeline, describe: Describe, main_file: str = "", quiet: bool = False
) -> Result:
    """Run the pipeline, and print its warnings and then what `describe` makes of the result, or else JSON.

    The last line names the release, or its `main_file`. A caller that prints the JSON itself asks for `quiet`.
    """
    with spark_session(name, job) as (files, progress):
        with progress.shown():
            result = Result(pipeline(files.spark, progress), files, progress.seconds)
        _print_result(result, job, describe, main_file, progress, quiet)
    return result


def run_here(job: Job, pipeline: Callable[[Announce], Outcome], describe: Describe, main_file: str = "") -> None:
    """`run_job` for a pipeline that needs no Spark."""
    progress = Progress()
    with progress.shown():
        result = Result(pipeline(progress), LocalFiles(), progress.seconds)
    _print_result(result, job, describe, main_file, progress)


def _print_result(
    result: Result, job: Job, describe: Describe, main_file: str, progress: Progress, quiet: bool = False
) -> None:
    warnings = result.counts.get("warnings", [])
    more = len(warnings) - MAX_WARNINGS
    for warning in warnings[:MAX_WARNINGS] + [f"the release's manifest lists {more:,} more"] * (more > 0):
        progress.console.print(f"warning: {warning}", style="yellow", soft_wrap=True)
    if not job.as_json:
        console = Console(highlight=False, markup=False, emoji=False)
        for paragraph in ("", *describe(result), _last_line(result.outcome, main_file)):
            console.print(paragraph, soft_wrap=not isinstance(paragraph, Table))
    elif not quiet:
        print(json.dumps(result.for_scheduler()))


def _last_line(outcome: Outcome, main_file: str) -> str:
    """Where the release is, by the name `latest` if that leads to it."""
    local, place = local_path(outcome.release), place_of(outcome.release)
    if local and (latest := local.parents[1] / "latest").resolve() == local.resolve():
        place = str(latest)
    return f"\n{'Published' if outcome.is_new else 'Nothing changed since'} {place}/{main_file}".rstrip("/")


def place_of(uri: str) -> str:
    """A URI for people to read: a local one as a plain path."""
    return str(local_path(uri) or uri)


def top_of_rankings(result: Result) -> Iterator[RenderableType]:
    """A table of each pattern's best expressions."""
    columns = ["pattern", "rank", "expression", "frequency", "score"]
    top = result.table("rankings", columns=columns, filters=[("rank", "<=", TOP)]).sort_values("rank")
    for pattern, rows in top.groupby("pattern"):
        cells = [[row.rank, row.expression, row.frequency, f"{row.score:,.2f}"] for row in rows.itertuples()]
        yield Text(f"\n{pattern}", "bold")
        yield table_of(columns[1:], cells, left=[1])


def table_of(headers: Sequence[str], rows: Iterable[Sequence[str | int]], left: Sequence[int] = (0,)) -> Table:
    """A table for the terminal. The columns with a number in `left` are aligned on the left."""
    table = Table(box=None)
    for place, header in enumerate(headers):
        table.add_column(Text(header), justify="left" if place in left else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell) if isinstance(cell, str) else f"{cell:,}") for cell in row))
    return table


def set_aside(count: int) -> str:
    """The end of a summary's line about input that had `count` malformed sentences."""
    return f"; {count:,} malformed, listed in the table set_aside" if count else ""
