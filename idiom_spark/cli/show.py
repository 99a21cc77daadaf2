"""`idiom-spark show OUT EXPRESSION`"""

import json
from collections.abc import Sequence

import click

from idiom_spark.cli import options
from idiom_spark.results import open_results
from idiom_spark.text.display import printable
from idiom_spark.workbench.terminal import print_entry


@click.command()
@click.argument("out")
@click.argument("words", nargs=-1, required=True, metavar="EXPRESSION")
@click.option("--pattern", metavar="NAME", help="where several patterns have the expression")
@options.as_json("the entry")
def command(out: str, words: Sequence[str], pattern: str | None, as_json: bool) -> None:
    """Print the entry of an EXPRESSION, given in any case, word order or inflection.

    OUT is the folder that `rank` wrote to, or OUT/JOB for another job.
    """
    results, text = open_results(out), " ".join(words)
    entry = results.entry(text, pattern).to_dict()
    others = [
        row
        for row in results.find(text).to_dict("records")
        if (row["pattern"], row["lemmas"]) != (entry["pattern"], entry["lemmas"])
    ]
    if as_json:
        print(json.dumps(entry | {"other_matches": others}, indent=2))
        return
    print_entry(entry)
    if others:
        listed = ", ".join(f'"{other["lemmas"]}" --pattern {other["pattern"]}' for other in others)
        print(f"\nAlso matches: {printable(listed)}")
