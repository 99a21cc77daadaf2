"""The command line: arguments in, exit code out."""

import argparse
import importlib
import io
import os
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path

from idiom_spark import __version__
from idiom_spark.errors import IdiomSparkError

# Each is a module in `commands` with `add_arguments` and `run`. Only the one asked for is imported.
COMMANDS = {
    "rank": "rank a corpus's expressions by idiomaticity",
    "prepare": "parse and align raw text",
    "classify": "label single uses as literal or idiomatic",
    "collect": "gather the uses of expressions from texts, as a sheet to label",
    "convert": "write uses as a sheet, as labelled folders or for SenseClusters",
    "ngrams": "rank a corpus's n-grams by association",
    "titles": "find expressions among Wikipedia's titles",
    "attest": "keep those translations of a word list that a corpus attests",
    "merge": "merge the jobs' results into one lexicon",
    "dictionary": "read an idiom dictionary, and find its entries in a corpus",
    "show": "print an expression's entry",
    "report": "write a ranking as a web page",
    "status": "say whether the latest ranking is stale, and why",
    "latest": "print the folder of the latest release",
    "prune": "delete old releases and the cached tables that only they used",
    "evaluate": "score a ranking against labelled expressions",
    "export": "write a ranking as a sheet to label",
    "agree": "compare labelled sheets and build gold from them",
    "fit": "fit the ranking's weights to labelled expressions",
}


def submitted(job: str) -> int:
    """`main` under spark-submit, which would mix standard error into standard output. submit.sh keeps them apart."""
    if (pipe := os.environ.get("IDIOM_SPARK_STDERR")) and Path(pipe).is_fifo():
        os.dup2(os.open(pipe, os.O_WRONLY), sys.stderr.fileno())
    return main([job, *sys.argv[1:]])


def main(argv: Sequence[str] | None = None) -> int:
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # the locale may lack the corpus's letters
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="idiom-spark", description="Find idioms in parallel corpora.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:
            module = importlib.import_module(f"idiom_spark.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    arguments = parser.parse_args(words)
    try:
        arguments.run(arguments)
    except IdiomSparkError as error:
        print(f"error: {error}", file=sys.stderr)
        return error.exit_code
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        print(f"error: {error}", file=sys.stderr)
        return IdiomSparkError.exit_code
    except KeyboardInterrupt:
        return 130
    return 0
