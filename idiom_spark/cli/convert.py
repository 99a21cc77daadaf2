"""`idiom-spark convert USES --to PLACE [--format folders|sval]`"""

import argparse
from pathlib import Path

from idiom_spark.classify.folders import check_empty, write_folders
from idiom_spark.classify.lexis import lexis_of
from idiom_spark.classify.published import published_uses
from idiom_spark.classify.reading import language_of, read_uses, with_marks
from idiom_spark.classify.sheets import write_sheet
from idiom_spark.classify.sval import write_sval
from idiom_spark.classify.uses import Use
from idiom_spark.cli import use_options
from idiom_spark.errors import ConfigError, InputError
from idiom_spark.store.published import MANIFEST, open_release
from idiom_spark.store.sheet_reader import MAX_ROWS
from idiom_spark.store.sheet_writer import check_destination


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("uses", type=Path, metavar="USES", help="a table, labelled folders, or the OUT of `classify`")
    parser.add_argument("--to", required=True, type=Path, metavar="PLACE", help="a sheet, or a new folder")
    parser.add_argument("--format", choices=["sheet", "folders", "sval"], default="sheet", help="(default: sheet)")
    parser.add_argument("--force", action="store_true", help="replace the sheet if it exists")
    use_options.add_expressions(parser)
    use_options.add_reading(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.format == "sheet":
        check_destination(arguments.to, arguments.force)
    else:
        check_empty(arguments.to)
    language, uses = _read(arguments, use_options.expressions(arguments))
    if not uses:
        raise InputError(f"{arguments.uses} has no use of the expressions. Spell them as it does.")
    if arguments.format == "folders":
        written, reason = write_folders(uses, arguments.to), "are labelled neither idiomatic nor literal"
    elif arguments.format == "sval":
        written, reason = write_sval(uses, arguments.to, language), "do not have their expression"
    elif len(uses) > MAX_ROWS:
        raise ConfigError(f"{len(uses):,} uses are over a sheet's limit of {MAX_ROWS:,}. Choose with --expressions.")
    else:
        write_sheet(uses, arguments.to, arguments.force)
        written, reason = len(uses), ""
    left_out = f" Left out {len(uses) - written:,} that {reason}." if written < len(uses) else ""
    print(f"Wrote {written:,} uses to {arguments.to}.{left_out}")


def _read(arguments: argparse.Namespace, expressions: tuple[str, ...]) -> tuple[str, list[Use]]:
    path = arguments.uses
    if any((path / inner / MANIFEST).is_file() for inner in ("classify/latest", "latest", "")):
        release = open_release(path, "classify")
        return release.language, published_uses(release, expressions)
    uses = read_uses(path, arguments.encoding)
    language = arguments.language or language_of(uses)
    return language, with_marks(
        [use for use in uses if not expressions or use.expression in expressions], lexis_of(language)
    )
