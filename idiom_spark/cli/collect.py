"""`idiom-spark collect TEXT... --expressions FILE --to SHEET`"""

import argparse
from pathlib import Path

from idiom_spark.classify.reading import collect
from idiom_spark.classify.sheets import write_sheet
from idiom_spark.cli import use_options
from idiom_spark.errors import ConfigError
from idiom_spark.store.sheet_writer import check_destination


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("texts", nargs="+", type=Path, metavar="TEXT", help="a text file, or a folder of .txt files")
    use_options.add_expressions(parser)
    parser.add_argument("--to", required=True, type=Path, metavar="SHEET", help="ends in .xlsx, .csv or .tsv")
    parser.add_argument("--force", action="store_true", help="replace SHEET if it exists")
    use_options.add_reading(parser)


def run(arguments: argparse.Namespace) -> None:
    check_destination(arguments.to, arguments.force)
    if not (expressions := use_options.expressions(arguments)):
        raise ConfigError("say what to look for, with --expression TEXT or --expressions FILE.")
    language, uses = collect(arguments.texts, expressions, arguments.language, arguments.encoding)
    write_sheet(sorted(uses, key=lambda use: use.expression), arguments.to, arguments.force)
    found = {use.expression for use in uses}
    print(f"Wrote {arguments.to}: {len(uses):,} uses of {len(found):,} expressions. Language: {language}.")
    if missing := [expression for expression in expressions if expression not in found]:
        print(f"Not found: {'; '.join(missing[:10])}" + f" and {len(missing) - 10:,} more" * (len(missing) > 10))
    print("Fill the column `label` with idiomatic, literal, both or undecidable (or i, l, b, u).")
