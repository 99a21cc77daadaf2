"""`idiom-spark show OUT EXPRESSION`"""

import argparse
import json

from idiom_spark.results import open_results
from idiom_spark.workbench.terminal import print_entry, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", metavar="OUT", help="the folder that `rank` wrote to, or OUT/JOB for another job")
    parser.add_argument("words", nargs="+", metavar="EXPRESSION", help="in any case, word order or inflection")
    parser.add_argument("--pattern", metavar="NAME", help="where several patterns have the expression")
    parser.add_argument("--json", action="store_true", help="print the entry as JSON")


def run(arguments: argparse.Namespace) -> None:
    results, text = open_results(arguments.out), " ".join(arguments.words)
    entry = results.entry(text, arguments.pattern).to_dict()
    others = [
        row
        for row in results.find(text).to_dict("records")
        if (row["pattern"], row["lemmas"]) != (entry["pattern"], entry["lemmas"])
    ]
    if arguments.json:
        print(json.dumps(entry | {"other_matches": others}, indent=2))
        return
    print_entry(entry)
    if others:
        listed = ", ".join(f'"{other["lemmas"]}" --pattern {other["pattern"]}' for other in others)
        print(f"\nAlso matches: {printable(listed)}")
