"""`idiom-spark export OUT --to SHEET`"""

import argparse
from pathlib import Path

from idiom_spark.evaluation import options
from idiom_spark.store.published import open_release
from idiom_spark.store.sheet_writer import check_destination, write_table
from idiom_spark.workbench.sheets import labelling_sheet


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", metavar="OUT", help="the folder that `rank` wrote to, or OUT/JOB for another job")
    parser.add_argument("--to", required=True, type=Path, metavar="SHEET", help="ends in .xlsx, .csv or .tsv")
    parser.add_argument("--top", type=options.whole_number(1), metavar="N", help="only the first N of each pattern")
    options.add_selection(parser)
    parser.add_argument("--blind", action="store_true", help="shuffle the rows and leave out rank, score and kind")
    parser.add_argument("--force", action="store_true", help="replace SHEET if it exists")


def run(arguments: argparse.Namespace) -> None:
    check_destination(arguments.to, arguments.force)
    sheet = labelling_sheet(open_release(arguments.out), options.selection(arguments), arguments.top, arguments.blind)
    write_table(sheet, arguments.to, arguments.force)
    counts = ", ".join(f"{count:,} {pattern}" for pattern, count in sheet.groupby("pattern").size().items())
    print(f"Wrote {arguments.to}: {counts}.\nFill the column `label` with idiom, svc or other (or i, s, o).")
