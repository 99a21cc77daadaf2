"""`rank CONFIG --out OUT`"""

import argparse
import json
from functools import partial
from typing import Any

import pandas as pd
from rich.console import Console
from rich.table import Table
from rich.text import Text

from idiom_spark.cli.options import add_config_arguments, add_job_arguments, spark_job
from idiom_spark.cli.summary import for_scheduler, last_line, print_warnings
from idiom_spark.config import Config
from idiom_spark.config.loading import load_config
from idiom_spark.pipelines.job import Outcome
from idiom_spark.pipelines.rank import rank
from idiom_spark.pipelines.rank_config import config_mistakes
from idiom_spark.store.files import Files

TOP = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser)
    add_job_arguments(parser)


def config_of(arguments: argparse.Namespace) -> Config:
    check = partial(config_mistakes, folder=arguments.config.parent)
    return load_config(Config, arguments.config, arguments.preset, arguments.set, check)


def run(arguments: argparse.Namespace) -> None:
    config = config_of(arguments)
    with spark_job("rank", arguments) as (spark, progress):
        with progress.live():
            outcome = rank(spark, config, arguments.config.parent, arguments.out, progress)
        print_warnings(outcome, progress)
        if arguments.json:
            print(json.dumps(for_scheduler(outcome, progress)))
            return
        with Files(spark).on_disk(f"{outcome.release}/rankings") as rankings:
            columns = list(dict.fromkeys(["pattern", "rank", "expression", "kind", "frequency", config.ranking.by]))
            _print_summary(outcome, pd.read_parquet(rankings, columns=columns, filters=[("rank", "<=", TOP)]), config)


def _print_summary(outcome: Outcome, top: pd.DataFrame, config: Config) -> None:
    console, counts = Console(highlight=False, markup=False, soft_wrap=True), outcome.manifest["counts"]
    console.print(f"\n{counts['sentences']:,} parsed sentences{_set_aside(counts['sentences_set_aside'])}")
    for language, each in counts["languages"].items():
        share = int(10_000 * each["joined"] / each["pairs"]) / 100
        console.print(
            f"{language}: {each['joined']:,} of {each['pairs']:,} pairs found their parse ({share:.2f}%)"
            + _set_aside(each["set_aside"])
        )
    for pattern in sorted(counts["candidates"], key=lambda name: (not name.endswith("P-V"), name)):
        console.print(f"\n{pattern}, {counts['candidates'][pattern]:,} candidates", style="bold")
        console.print(_table(top[top["pattern"] == pattern].to_dict("records"), config.ranking.by), soft_wrap=False)
    if top.empty:
        least = config.candidates.min_frequency
        console.print(f"\nNo expression passes the settings under [candidates], such as min_frequency = {least}.")
    if outcome.is_new and outcome.manifest["previous"]:
        changed = ", ".join(f"{count:,} {kind}" for kind, count in counts["changes"].items())
        console.print(f"\nSince the last release: {changed}; see the table changes.")
    console.print(last_line(outcome))


def _set_aside(count: int) -> str:
    return f"; {count:,} malformed, listed in the table set_aside" if count else ""


def _table(rows: list[dict[str, Any]], measure: str) -> Table:
    table = Table(box=None)
    for name in ("rank", "expression", "kind", "frequency", measure):
        table.add_column(name, justify="left" if name in ("expression", "kind") else "right")
    for row in rows:
        table.add_row(
            str(row["rank"]), Text(row["expression"]), row["kind"], f"{row['frequency']:,}", f"{row[measure]:.2f}"
        )
    return table
