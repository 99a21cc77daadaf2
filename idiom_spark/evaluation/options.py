"""Command-line options that `evaluate`, `export` and `agree` share."""

import argparse
from collections.abc import Callable

from idiom_spark.evaluation.selection import Selection


def whole_number(least: int, most: int = 10**9) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"expected a whole number from {least} to {most:,}, found `{text}`")
        return int(text)

    return parse


def listed(parse: Callable[[str], object]) -> Callable[[str], list[object]]:
    """Parse a list with commas, so that `--k 10,50` and `--k 10 --k 50` are the same."""
    return lambda text: [parse(part.strip()) for part in text.split(",")]


def add_selection(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--pattern", type=listed(str), action="extend", metavar="NAME,...", help="only these patterns (default: all)"
    )
    parser.add_argument(
        "--min-frequency", type=whole_number(0), default=1, metavar="N", help="only candidates seen N times or more"
    )


def selection(arguments: argparse.Namespace) -> Selection:
    return Selection(arguments.pattern or (), arguments.min_frequency)


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoding", default="utf-8", help="of CSV and TSV files, such as cp1252 (default: utf-8)")
