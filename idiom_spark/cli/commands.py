"""The list of commands, and how their failures become messages and exit codes."""

import importlib
import io
import os
import sys
import warnings

import click

from idiom_spark import __version__
from idiom_spark.errors import IdiomSparkError, InputError

# Each is the `command` of a module in this package. Only the one asked for is imported.
COMMANDS = {
    "rank": "rank a corpus's expressions by idiomaticity",
    "prepare": "parse and align raw text",
    "annotate": "mark the idioms in a text, with their translations",
    "classify": "label single uses as literal or idiomatic",
    "collect": "gather the uses of expressions from texts, as a sheet to label",
    "convert": "write uses as a sheet, as labelled folders or for SenseClusters",
    "ngrams": "rank a corpus's n-grams by association",
    "titles": "find expressions among Wikipedia's titles",
    "attest": "keep those translations of a word list that a corpus attests",
    "merge": "merge the jobs' results into one lexicon",
    "dictionary": "read an idiom dictionary, and find its entries in a corpus",
    "serve": "start the workbench, to search and review a ranking in a browser",
    "review": "say how far the review has got, or read in a labelled sheet",
    "show": "print an expression's entry",
    "report": "write a ranking as a web page",
    "status": "say whether the latest ranking is stale, and why",
    "latest": "print the folder of the latest release",
    "prune": "delete old releases and the cached tables that only they used",
    "evaluate": "score a ranking against labelled expressions",
    "export": "write the entries as a sheet to label, or as TBX, LIFT, TEI or for Anki",
    "agree": "compare labelled sheets and build gold from them",
    "fit": "fit the ranking's weights to labelled expressions",
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return importlib.import_module(f"idiom_spark.cli.{cmd_name}").command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(cls=LazyGroup, no_args_is_help=False, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="%(version)s")
def group() -> None:
    """Find idioms in parallel corpora."""


def run_command(words: list[str]) -> int:
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # the locale may lack the corpus's letters
    try:
        with group.make_context("idiom-spark", words, max_content_width=120) as context:
            group.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as end:
        return end.exit_code
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except IdiomSparkError as error:
        return _fail(error)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        return _fail(IdiomSparkError(f"{error.filename}: {error.strerror}." if error.filename else error))
    except UnicodeEncodeError as error:
        if error.reason != "surrogates not allowed":  # which is how Python holds a name's undecodable bytes
            raise
        name = error.object[max(error.start - 60, 0) : error.end + 20].strip()
        return _fail(InputError(f"a file's name or an argument is not UTF-8: {name!a}. Rename the file."))
    return 0


def _fail(error: IdiomSparkError) -> int:
    print(f"error: {error}", file=sys.stderr)
    return error.exit_code
