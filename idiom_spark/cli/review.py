"""`idiom-spark review OUT --sheet FILE`"""

from pathlib import Path

import click

from idiom_spark.cli import options
from idiom_spark.store.published import open_release
from idiom_spark.store.sheet_reader import Row
from idiom_spark.text.display import printable
from idiom_spark.workbench.catalogue import Catalogue
from idiom_spark.workbench.progress import progress_of
from idiom_spark.workbench.sheets import import_sheet

SHOWN_ROWS = 5


@click.command()
@click.argument("out")
@click.option("--sheet", type=Path, metavar="FILE", help="labelled expressions to read in: TSV, CSV, xlsx")
@click.option("--force", is_flag=True, help="let the sheet overrule earlier reviews")
@options.encoding
def command(out: str, sheet: Path | None, force: bool, encoding: str) -> None:
    """Say how far the review has got, after reading in a labelled sheet if one is given.

    OUT is the folder that `rank` wrote to, or OUT/JOB for another job.
    """
    catalogue = Catalogue(open_release(out))
    if sheet:
        saved, unranked, disputed = import_sheet(catalogue, sheet, encoding, force)
        print(f"Saved the reviews of {saved:,} expressions in {catalogue.file.path}.")
        _list(unranked, "Saved, though not in the ranking")
        _list(disputed, "Not saved, as they contradict earlier reviews (--force overrules those)")
    counts = progress_of(catalogue)
    print(f"{counts['accepted']:,} accepted, {counts['rejected']:,} rejected, {counts['unreviewed']:,} not reviewed.")
    if counts["idioms"]:
        print(f"Reviewed {counts['idioms_reviewed']:,} of the {counts['idioms']:,} that the ranking calls idioms.")
    if counts["new"] or counts["left"]:
        print(f"{counts['new']:,} are new since the last review, and {counts['left']:,} reviewed ones are not ranked.")


def _list(rows: list[Row], title: str) -> None:
    if rows:
        print(f"{title}: {len(rows):,}")
    for row in rows[:SHOWN_ROWS]:
        print(printable(f"  {row.place}: {row.cells.get('expression') or row.cells.get('lemmas')}"))
