"""`idiom-spark export OUT --to FILE`"""

from collections import Counter
from pathlib import Path

import click
import numpy as np
import pandas as pd

from idiom_spark.cli import options
from idiom_spark.cli.targets import check_target
from idiom_spark.errors import ConfigError
from idiom_spark.store.published import open_release
from idiom_spark.store.sheet_reader import MAX_ROWS
from idiom_spark.store.sheet_writer import SEPARATORS, check_destination, write_table
from idiom_spark.store.writing import whole_file
from idiom_spark.workbench.catalogue import REVIEW_FILTERS, Catalogue, Filters
from idiom_spark.workbench.formats import FORMATS, format_of
from idiom_spark.workbench.formats.articles import Dictionary, dictionary_of
from idiom_spark.workbench.legend import KINDS
from idiom_spark.workbench.sheets import labelling_sheet

ENDINGS = [".xlsx", *SEPARATORS, *FORMATS]


@click.command()
@click.argument("out")
@click.option("--to", required=True, type=Path, metavar="FILE", help=f"ends in {', '.join(ENDINGS)}")
@click.option("--accepted", is_flag=True, help="only accepted entries: short for --review accepted")
@click.option("--review", type=click.Choice(REVIEW_FILTERS), help="only these entries (default: all but the rejected)")
@options.comma_separated("--kind", click.Choice([*KINDS]), metavar="KIND,...", help=f"only these of {', '.join(KINDS)}")
@options.patterns
@options.min_frequency
@click.option("--limit", type=click.IntRange(1, MAX_ROWS), metavar="N", help="only the first N of the list")
@click.option("--top", type=click.IntRange(1), metavar="N", help="only the first N of each pattern")
@click.option("--blind", is_flag=True, help="shuffle a sheet's rows, and leave out ranks, scores, kinds and reviews")
@options.force("FILE")
def command(
    out: str,
    to: Path,
    accepted: bool,
    review: str | None,
    kind: list[str],
    pattern: list[str],
    min_frequency: int,
    limit: int | None,
    top: int | None,
    blind: bool,
    force: bool,
) -> None:
    """Write the entries, the best first, as a sheet to label or as a dictionary in TBX, LIFT, TEI Lex-0 or for Anki.

    OUT is the folder that `rank` wrote to, or OUT/JOB for another job.
    """
    if accepted and review not in (None, "accepted"):
        raise ConfigError(f"--accepted contradicts --review {review}. Give one of them.")
    _check(to, blind, force)
    catalogue = Catalogue(open_release(out))
    numbers = catalogue.select(Filters(pattern, kind, min_frequency, "accepted" if accepted else review))
    if not len(numbers):
        hint = "Review some with `idiom-spark serve`" if accepted or review else "Lower --min-frequency"
        raise ConfigError(f"no candidate is left to export. {hint}, or choose another --kind or --pattern.")
    if top:
        patterns = pd.Series(catalogue.pattern_codes[numbers])
        numbers = numbers[patterns.groupby(patterns).cumcount().to_numpy() < top]
    if not limit and len(numbers) > MAX_ROWS:  # nothing could read a longer sheet back
        print(
            f"Taking the best {MAX_ROWS:,} of {len(numbers):,} entries. Choose others with --kind, --pattern or --top."
        )
    numbers = numbers[: limit or MAX_ROWS]
    if format_of(to):
        _write_dictionary(catalogue, numbers, to)
        return
    sheet = labelling_sheet(catalogue, numbers, blind)
    write_table(sheet, to, force, [*KINDS])
    counts = ", ".join(f"{count:,} {name}" for name, count in sheet.groupby("pattern").size().items())
    print(f"Wrote {to}: {counts}.\nFill the column `label` with idiom, svc, name, term or other (or i, s, n, t, o).")


def _check(to: Path, blind: bool, force: bool) -> None:
    check_target(to)
    if not to.name.lower().endswith(tuple(ENDINGS)):
        raise ConfigError(f"{to}: the name says which format to write. End it in {', '.join(ENDINGS)}.")
    if not format_of(to):
        check_destination(to, force)
    elif blind:
        raise ConfigError("--blind is for sheets. Leave it out, or end the name in .xlsx, .csv or .tsv.")
    elif to.exists() and not force:
        raise ConfigError(f"{to} exists. Choose another name, or add --force.")


def _write_dictionary(catalogue: Catalogue, numbers: np.ndarray, to: Path) -> None:
    whole = dictionary_of(catalogue, numbers)
    # Only a ranking's best part has translations and examples, and a bare headword from the rest is no entry.
    articles = [each for each in whole.articles if each.translations or each.examples or each.review]
    if not any(each.translations or each.examples for each in articles):
        articles = whole.articles
    with whole_file(to) as draft:
        draft.write_bytes(format_of(to)(Dictionary(whole.language, articles)))  # type: ignore[misc]
    states = Counter(each.review or "not reviewed" for each in articles)
    print(
        f"Wrote {to}: {len(articles):,} entries ({', '.join(f'{n:,} {state}' for state, n in states.most_common())})."
    )
    if whole.languages and (bare := sum(not each.translations for each in articles)):
        print(f"{bare:,} of them have no translation that is sure, or that a reviewer has chosen.")
    if left_out := len(whole.articles) - len(articles):
        print(f"Left out {left_out:,} that have no translation, example or review.")
