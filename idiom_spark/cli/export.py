"""`idiom-spark export OUT --to SHEET`"""

from pathlib import Path

import click

from idiom_spark.cli import options
from idiom_spark.cli.targets import check_target
from idiom_spark.evaluation.selection import Selection
from idiom_spark.store.published import open_release
from idiom_spark.store.sheet_writer import check_destination, write_table
from idiom_spark.workbench.sheets import labelling_sheet


@click.command()
@click.argument("out")
@click.option("--to", required=True, type=Path, metavar="SHEET", help="ends in .xlsx, .csv or .tsv")
@click.option("--top", type=click.IntRange(1), metavar="N", help="only the first N of each pattern")
@options.patterns
@options.min_frequency
@click.option("--blind", is_flag=True, help="shuffle the rows and leave out rank, score and kind")
@options.force("SHEET")
def command(
    out: str, to: Path, top: int | None, pattern: list[str], min_frequency: int, blind: bool, force: bool
) -> None:
    """Write a ranking as a sheet to label. OUT is the folder that `rank` wrote to, or OUT/JOB for another job."""
    check_target(to)
    check_destination(to, force)
    sheet = labelling_sheet(open_release(out), Selection(pattern, min_frequency), top, blind)
    write_table(sheet, to, force)
    counts = ", ".join(f"{count:,} {name}" for name, count in sheet.groupby("pattern").size().items())
    print(f"Wrote {to}: {counts}.\nFill the column `label` with idiom, svc or other (or i, s, o).")
