"""`idiom-spark report OUT --to FILE`"""

import argparse
from pathlib import Path

from idiom_spark.errors import ConfigError
from idiom_spark.evaluation import options
from idiom_spark.evaluation.gold import read_gold
from idiom_spark.store.published import MANIFEST, open_release
from idiom_spark.workbench.page import write_report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", metavar="OUT", help="the folder that `rank` wrote to, or OUT/JOB for another job")
    parser.add_argument("--to", required=True, type=Path, metavar="FILE", help="ends in .html; replaced if it exists")
    parser.add_argument("--gold", metavar="FILE", help="labelled expressions, for precision-recall curves")
    options.add_encoding(parser)


def run(arguments: argparse.Namespace) -> None:
    release, path = open_release(arguments.out), arguments.to
    if path.suffix.lower() not in (".html", ".htm"):
        raise ConfigError(f"{path}: the report is a web page. End its name in .html.")
    if any((folder / MANIFEST).is_file() for folder in path.resolve().parents):
        raise ConfigError(f"{path} is inside a release, which is never changed. Choose a place outside it.")
    gold = read_gold(arguments.gold, arguments.encoding) if arguments.gold else None
    path.parent.mkdir(parents=True, exist_ok=True)
    write_report(release, path, gold)
    print(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB). Open it in a browser.")
