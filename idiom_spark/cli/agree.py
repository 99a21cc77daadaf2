"""`idiom-spark agree SHEET SHEET... [--to GOLD]`"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import pandas as pd

from idiom_spark.cli import options
from idiom_spark.cli.targets import check_target
from idiom_spark.errors import ConfigError
from idiom_spark.evaluation.agreement import agreement
from idiom_spark.evaluation.terminal import print_agreement
from idiom_spark.evaluation.votes import majority_gold, read_votes
from idiom_spark.store.sheet_writer import check_destination, write_table


@click.command()
@click.argument("sheets", nargs=-1, required=True, type=Path, metavar="SHEET...")
@click.option("--to", type=Path, metavar="GOLD", help="write the majority's labels here, for `evaluate`")
@click.option("--tie-breaker", metavar="NAME", help="whose label settles a tie: anna for anna.xlsx")
@options.force("GOLD")
@options.as_json("every figure")
@options.encoding
def command(
    sheets: Sequence[Path], to: Path | None, tie_breaker: str | None, force: bool, as_json: bool, encoding: str
) -> None:
    """Compare labelled sheets and build gold from them. There is one SHEET for each person: xlsx, CSV or TSV."""
    if to:
        if to.resolve() in [sheet.resolve() for sheet in sheets]:
            raise ConfigError(f"{to} is one of the sheets. Write the gold to another file.")
        check_target(to, *sheets)
        check_destination(to, force)
    elif tie_breaker:
        raise ConfigError("--tie-breaker only matters for writing the gold. Add --to FILE.")
    votes = read_votes(sheets, encoding)
    labelled = {person: int(count) for person, count in votes.count().items()}
    gold = _write_gold(votes, sheets, to, tie_breaker, force) if to else None
    records = agreement(votes)
    if as_json:
        result = {"expressions": len(votes), "labelled": labelled, "results": records, "gold": gold}
        print(json.dumps(result, indent=2, allow_nan=False))
        return
    print(f"{len(votes):,} expressions. Labelled by {_listing(labelled, '{name}: {count:,}')}.\n")
    print_agreement(records)
    if gold:
        print(f"\nWrote {gold['file']}: {_listing(gold['decided'], '{count:,} {name}')}.")
        if "undecided" in gold["decided"]:
            print("Undecided rows are ties that the tie-breaker did not label. `evaluate` skips them until filled in.")


def _write_gold(
    votes: pd.DataFrame, sheets: Sequence[Path], to: Path, tie_breaker: str | None, force: bool
) -> dict[str, Any]:
    if tie_breaker and tie_breaker not in votes.columns:  # the sheet's file name is as good as the person's
        people = dict(zip(sheets, votes.columns, strict=True))
        tie_breaker = people.get(Path(tie_breaker), tie_breaker)
    gold = majority_gold(votes, tie_breaker)
    ties = gold.loc[gold["decided"] == "undecided", "expression"]
    if len(ties) and not tie_breaker:
        raise ConfigError(
            f"the votes are tied for {len(ties):,} of the expressions, such as `{ties.iloc[0]}`. "
            f"Say who decides with --tie-breaker, one of: {', '.join(votes.columns)}."
        )
    write_table(gold, to, force)
    decided = {how: int(count) for how, count in gold["decided"].value_counts().items()}
    return {"file": str(to), "tie_breaker": tie_breaker, "decided": decided}


def _listing(counts: dict[Any, int], form: str) -> str:
    return ", ".join(form.format(name=name, count=count) for name, count in counts.items())
