"""`idiom-spark agree SHEET SHEET... [--to GOLD]`"""

import argparse
import json
from pathlib import Path
from typing import Any

import pandas as pd

from idiom_spark.errors import ConfigError
from idiom_spark.evaluation import options
from idiom_spark.evaluation.agreement import agreement
from idiom_spark.evaluation.terminal import print_agreement
from idiom_spark.evaluation.votes import majority_gold, read_votes
from idiom_spark.store.sheet_writer import check_destination, write_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sheets", nargs="+", type=Path, metavar="SHEET", help="one per person: xlsx, CSV or TSV")
    parser.add_argument("--to", type=Path, metavar="GOLD", help="write the majority's labels here, for `evaluate`")
    parser.add_argument("--tie-breaker", metavar="NAME", help="whose label settles a tie: anna for anna.xlsx")
    parser.add_argument("--force", action="store_true", help="replace GOLD if it exists")
    parser.add_argument("--json", action="store_true", help="print every figure as JSON")
    options.add_encoding(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.to:
        if arguments.to.resolve() in [sheet.resolve() for sheet in arguments.sheets]:
            raise ConfigError(f"{arguments.to} is one of the sheets. Write the gold to another file.")
        check_destination(arguments.to, arguments.force)
    elif arguments.tie_breaker:
        raise ConfigError("--tie-breaker only matters for writing the gold. Add --to FILE.")
    votes = read_votes(arguments.sheets, arguments.encoding)
    labelled = {person: int(count) for person, count in votes.count().items()}
    gold = _write_gold(votes, arguments) if arguments.to else None
    records = agreement(votes)
    if arguments.json:
        result = {"expressions": len(votes), "labelled": labelled, "results": records, "gold": gold}
        print(json.dumps(result, indent=2, allow_nan=False))
        return
    print(f"{len(votes):,} expressions. Labelled by {_listing(labelled, '{name}: {count:,}')}.\n")
    print_agreement(records)
    if gold:
        print(f"\nWrote {gold['file']}: {_listing(gold['decided'], '{count:,} {name}')}.")
        if "undecided" in gold["decided"]:
            print("Undecided rows are ties that the tie-breaker did not label. `evaluate` skips them until filled in.")


def _write_gold(votes: pd.DataFrame, arguments: argparse.Namespace) -> dict[str, Any]:
    tie_breaker = arguments.tie_breaker
    if tie_breaker and tie_breaker not in votes.columns:  # the sheet's file name is as good as the person's
        people = dict(zip(arguments.sheets, votes.columns, strict=True))
        tie_breaker = people.get(Path(tie_breaker), tie_breaker)
    gold = majority_gold(votes, tie_breaker)
    ties = gold.loc[gold["decided"] == "undecided", "expression"]
    if len(ties) and not tie_breaker:
        raise ConfigError(
            f"the votes are tied for {len(ties):,} of the expressions, such as `{ties.iloc[0]}`. "
            f"Say who decides with --tie-breaker, one of: {', '.join(votes.columns)}."
        )
    write_table(gold, arguments.to, arguments.force)
    decided = {how: int(count) for how, count in gold["decided"].value_counts().items()}
    return {"file": str(arguments.to), "tie_breaker": tie_breaker, "decided": decided}


def _listing(counts: dict[Any, int], form: str) -> str:
    return ", ".join(form.format(name=name, count=count) for name, count in counts.items())
