"""`merge [FOLDER...] --out OUT`"""

import argparse
from collections.abc import Iterator
from typing import Any

from rich.console import RenderableType

from idiom_spark.cli.listing import checked, run_listing, table_of
from idiom_spark.cli.options import add_job_arguments
from idiom_spark.pipelines.merge import JOB, NGRAM_SHARE, MergeSettings, merge


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folders", nargs="*", metavar="FOLDER", help="where the jobs wrote their results (default: OUT)"
    )
    parser.add_argument(
        "--ngram-share",
        type=float,
        default=NGRAM_SHARE,
        metavar="SHARE",
        help="how much of the top of each n-gram ranking to take (default: %(default)s)",
    )
    add_job_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    folders = arguments.folders or [arguments.out]
    settings = checked(MergeSettings, [], folders=folders, ngram_share=arguments.ngram_share)
    run_listing(JOB, arguments, lambda spark, announce: merge(spark, settings, arguments.out, announce), _describe)


def _describe(counts: dict[str, Any]) -> Iterator[RenderableType]:
    sources = counts["sources"]
    rows = [
        [job, each["entries"], each["found_before"], *(each["shared"].get(other, "") for other in sources)]
        for job, each in sources.items()
    ]
    yield table_of(["source", "entries", "found above", *(f"in {job}" for job in sources)], rows)
    yield f"\nUnion: {counts['union'] - counts['names']:,} without names, {counts['union']:,} with them"
