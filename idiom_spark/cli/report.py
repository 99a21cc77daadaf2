"""`idiom-spark report OUT --to FILE`"""

from pathlib import Path

import click

from idiom_spark.cli import options
from idiom_spark.cli.gold import gold_of, reviews_option
from idiom_spark.cli.targets import check_target, release_around
from idiom_spark.errors import ConfigError
from idiom_spark.store.published import open_release
from idiom_spark.workbench.page import write_report


@click.command()
@click.argument("out")
@click.option("--to", "path", required=True, type=Path, metavar="FILE", help="ends in .html; replaced if it exists")
@click.option("--gold", metavar="FILE", help="labelled expressions, for precision-recall curves")
@reviews_option
@options.encoding
def command(out: str, path: Path, gold: str | None, reviews: bool, encoding: str) -> None:
    """Write a ranking as a web page. OUT is the folder that `rank` wrote to, or OUT/JOB for another job."""
    release = open_release(out)
    if path.suffix.lower() not in (".html", ".htm"):
        raise ConfigError(f"{path}: the report is a web page. End its name in .html.")
    if release_around(path):
        raise ConfigError(f"{path} is inside a release, which is never changed. Choose a place outside it.")
    check_target(path, gold)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_report(release, path, gold_of(release, gold, reviews, encoding) if gold or reviews else None)
    print(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB). Open it in a browser.")
