"""Running a job from the command line, and printing its summary."""

import argparse
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import pandas as pd
from pydantic import ValidationError
from pyspark.sql import SparkSession
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from idiom_spark.cli.options import spark_job
from idiom_spark.cli.summary import for_scheduler, last_line, print_warnings
from idiom_spark.config.loading import Model
from idiom_spark.errors import ConfigError
from idiom_spark.pipelines.job import Outcome
from idiom_spark.store.cache import Announce
from idiom_spark.store.files import Files
from idiom_spark.workbench.terminal import printable

TOP = 10

ReadTable = Callable[..., pd.DataFrame]  # takes a table's name, and the options of `pandas.read_parquet`


def checked(model: type[Model], mistakes: Sequence[str], /, **arguments: Any) -> Model:
    """The settings of these arguments. What is wrong with them is reported together with the other `mistakes`."""
    try:
        settings = model(**arguments)
    except ValidationError as error:
        for each in error.errors():
            option = str(each["loc"][0]).replace("_", "-")
            mistakes = [*mistakes, f"--{option}: {each['msg'].removeprefix('Value error, ')}"]
    if mistakes:
        raise ConfigError("\n".join(mistakes))
    return settings


def run_job(
    job: str,
    arguments: argparse.Namespace,
    pipeline: Callable[[SparkSession, Announce], Outcome],
    describe: Callable[[dict[str, Any], ReadTable], Iterable[RenderableType]],
) -> None:
    """Run the pipeline, and print what `describe` makes of its counts and its published tables."""
    with spark_job(job, arguments) as (spark, progress):
        with progress.live():
            outcome = pipeline(spark, progress)
        print_warnings(outcome, progress)
        if arguments.json:
            print(json.dumps(for_scheduler(outcome, progress)))
            return

        def table(name: str, **options: Any) -> pd.DataFrame:
            with Files(spark).on_disk(f"{outcome.release}/{name}") as folder:
                return pd.read_parquet(folder, **options)

        console = Console(highlight=False, markup=False)
        for paragraph in ("", *describe(outcome.manifest["counts"], table), last_line(outcome)):
            console.print(paragraph, soft_wrap=isinstance(paragraph, str))


def run_listing(
    job: str,
    arguments: argparse.Namespace,
    pipeline: Callable[[SparkSession, Announce], Outcome],
    describe: Callable[[dict[str, Any]], Iterable[RenderableType]],
) -> None:
    """`run_job` for a job that ranks: the top of each pattern follows what `describe` makes of the counts."""

    def with_top(counts: dict[str, Any], table: ReadTable) -> Iterator[RenderableType]:
        yield from describe(counts)
        columns = ["pattern", "rank", "expression", "frequency", "score"]
        top = table("rankings", columns=columns, filters=[("rank", "<=", TOP)]).sort_values("rank")
        for pattern, rows in top.groupby("pattern"):
            cells = [[row.rank, row.expression, row.frequency, f"{row.score:,.2f}"] for row in rows.itertuples()]
            yield Text(f"\n{pattern}", "bold")
            yield table_of(columns[1:], cells, left=1)

    run_job(job, arguments, pipeline, with_top)


def table_of(headers: Sequence[str], rows: Iterable[Sequence[str | int]], left: int = 0) -> Table:
    """All columns but `left` are aligned on the right."""
    table = Table(box=None)
    for place, header in enumerate(headers):
        table.add_column(Text(header), justify="left" if place == left else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell) if isinstance(cell, str) else f"{cell:,}") for cell in row))
    return table
