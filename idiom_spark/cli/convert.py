"""`idiom-spark convert USES --to PLACE [--format folders|sval]`"""

from pathlib import Path

import click

from idiom_spark.classify.folders import check_empty, write_folders
from idiom_spark.classify.lexis import lexis_of
from idiom_spark.classify.published import published_uses
from idiom_spark.classify.reading import language_of, read_uses, with_marks
from idiom_spark.classify.sheets import write_sheet
from idiom_spark.classify.sval import write_sval
from idiom_spark.classify.uses import Use
from idiom_spark.cli import options, use_options
from idiom_spark.cli.targets import check_target
from idiom_spark.errors import ConfigError, InputError
from idiom_spark.store.published import MANIFEST, open_release
from idiom_spark.store.sheet_reader import MAX_ROWS
from idiom_spark.store.sheet_writer import check_destination


@click.command()
@click.argument("source", type=Path, metavar="USES")
@click.option("--to", required=True, type=Path, metavar="PLACE", help="a sheet, or a new folder")
@click.option(
    "--format", "form", type=click.Choice(["sheet", "folders", "sval"]), default="sheet", help="(default: sheet)"
)
@options.force("the sheet")
@use_options.wanted
def command(source: Path, to: Path, form: str, force: bool, wanted: use_options.Wanted) -> None:
    """Write uses as a sheet, as labelled folders or for SenseClusters.

    USES is a table, labelled folders, or the OUT of `classify`.
    """
    check_target(to, source, wanted.listed)
    if form == "sheet":
        check_destination(to, force)
    else:
        check_empty(to)
    language, uses = _read(source, wanted)
    if not uses:
        raise InputError(f"{source} has no use of the expressions. Spell them as it does.")
    if form == "folders":
        written, reason = write_folders(uses, to), "are labelled neither idiomatic nor literal"
    elif form == "sval":
        written, reason = write_sval(uses, to, language), "do not have their expression"
    elif len(uses) > MAX_ROWS:
        raise ConfigError(f"{len(uses):,} uses are over a sheet's limit of {MAX_ROWS:,}. Choose with --expressions.")
    else:
        write_sheet(uses, to, force)
        written, reason = len(uses), ""
    left_out = f" Left out {len(uses) - written:,} that {reason}." if written < len(uses) else ""
    print(f"Wrote {written:,} uses to {to}.{left_out}")


def _read(path: Path, wanted: use_options.Wanted) -> tuple[str, list[Use]]:
    expressions = wanted.expressions()
    if any((path / inner).exists() for inner in ("classify/latest", f"latest/{MANIFEST}", MANIFEST)):
        release = open_release(path, "classify")
        return release.language, published_uses(release, expressions)
    uses = read_uses(path, wanted.encoding)
    language = wanted.language or language_of(uses)
    return language, with_marks(
        [use for use in uses if not expressions or use.expression in expressions], lexis_of(language)
    )
