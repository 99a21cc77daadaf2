"""`idiom-spark collect TEXT... --expressions FILE --to SHEET`"""

from collections.abc import Sequence
from pathlib import Path

import click

from idiom_spark.classify.reading import collect
from idiom_spark.classify.sheets import write_sheet
from idiom_spark.cli import options, use_options
from idiom_spark.cli.targets import check_target
from idiom_spark.errors import ConfigError
from idiom_spark.store.sheet_writer import check_destination


@click.command()
@click.argument("texts", nargs=-1, required=True, type=Path, metavar="TEXT...")
@click.option("--to", required=True, type=Path, metavar="SHEET", help="ends in .xlsx, .csv or .tsv")
@options.force("SHEET")
@use_options.wanted
def command(texts: Sequence[Path], to: Path, force: bool, wanted: use_options.Wanted) -> None:
    """Gather the uses of expressions, as a sheet to label. Each TEXT is a text file, or a folder of .txt files."""
    check_target(to, *texts, wanted.listed)
    check_destination(to, force)
    if not (expressions := wanted.expressions()):
        raise ConfigError("say what to look for, with --expression TEXT or --expressions FILE.")
    language, uses = collect(texts, expressions, wanted.language, wanted.encoding)
    write_sheet(sorted(uses, key=lambda use: use.expression), to, force)
    found = {use.expression for use in uses}
    print(f"Wrote {to}: {len(uses):,} uses of {len(found):,} expressions. Language: {language}.")
    if missing := [expression for expression in expressions if expression not in found]:
        print(f"Not found: {'; '.join(missing[:10])}" + f" and {len(missing) - 10:,} more" * (len(missing) > 10))
    print("Fill the column `label` with idiomatic, literal, both or undecidable (or i, l, b, u).")
