"""`prepare CONFIG --out OUT`"""

import argparse
import io
import json
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

from rich import progress as bars
from rich.console import Console

from idiom_spark.cli import rank
from idiom_spark.cli.options import add_config_arguments, add_job_arguments, spark_job
from idiom_spark.cli.summary import for_scheduler, last_line, print_warnings
from idiom_spark.config.loading import load_config
from idiom_spark.pipelines.job import Outcome
from idiom_spark.pipelines.prepare import CORPUS, prepare
from idiom_spark.pipelines.prepare_config import prepare_mistakes
from idiom_spark.prepare import opus
from idiom_spark.prepare.config import PrepareConfig
from idiom_spark.store.files import Files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser)
    add_job_arguments(parser)
    parser.add_argument("--rank", action="store_true", help="go on to rank the corpus and write its report")


def run(arguments: argparse.Namespace) -> None:
    folder = arguments.config.parent
    check = partial(prepare_mistakes, folder=folder)
    config = load_config(PrepareConfig, arguments.config, arguments.preset, arguments.set, check)
    _download(config)
    with spark_job("prepare", arguments) as (spark, progress):
        with progress.live():
            outcome = prepare(spark, config, folder, arguments.out, progress)
        print_warnings(outcome, progress)
        summary = for_scheduler(outcome, progress)
        if not arguments.json:
            _print_summary(outcome, arguments)
        if arguments.rank:
            with Files(spark).on_disk(f"{outcome.release}/{CORPUS}") as corpus:
                summary["rank"] = _rank(corpus, arguments)
        if arguments.json:
            print(json.dumps(summary))


def _download(config: PrepareConfig) -> None:
    """Before Spark starts, so that no executor waits for it."""
    columns = bars.TextColumn("{task.description}"), bars.BarColumn(), bars.DownloadColumn(), bars.TimeRemainingColumn()
    for text in config.texts:
        if text.opus and text.language:
            name = opus.archive_name(text.opus, (config.language, text.language))
            with bars.Progress(*columns, console=Console(stderr=True)) as bar:
                opus.download(config.opus_url, name, partial(_show, bar, bar.add_task(name, visible=False)))


def _show(bar: bars.Progress, task: bars.TaskID, done: int, total: int | None) -> None:
    bar.update(task, completed=done, total=total, visible=True)


def _rank(corpus: Path, arguments: argparse.Namespace) -> Any:
    """Run `rank` in the same session. Its JSON joins ours."""
    own = argparse.Namespace(**vars(arguments) | {"config": corpus, "preset": [], "set": []})
    if not arguments.json:
        return rank.run(own)
    with redirect_stdout(io.StringIO()) as printed:
        rank.run(own)
    return json.loads(printed.getvalue())


def _print_summary(outcome: Outcome, arguments: argparse.Namespace) -> None:
    counts = outcome.manifest["counts"]

    def now(count: int, what: str) -> str:
        return f" ({count:,} {what} now)" if outcome.is_new else ""

    print(f"\n{counts['sentences']:,} sentences, by {counts['parser']}{now(counts['newly_parsed'], 'parsed')}")
    for language, each in counts["languages"].items():
        dropped = ", ".join(f"{count:,} {reason}" for reason, count in each["dropped"].items())
        print(
            f"{language}: {each['pairs']:,} pairs, by {counts['aligner']}{now(each['newly_aligned'], 'aligned')}"
            + (f"; the table dropped lists {dropped}" if dropped else "")
        )
    print(f"{last_line(outcome)}/{CORPUS}", flush=True)
    if not arguments.rank:
        print("To rank it, run the same command with --rank.")
