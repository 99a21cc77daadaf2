"""`dictionary FILE --language de --out OUT [--corpus CONFIG]`"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click
from rich.console import RenderableType

from idiom_spark.cli import options
from idiom_spark.cli.options import ConfigFile, Job, checked
from idiom_spark.cli.runner import TOP, Result, run_job, table_of
from idiom_spark.config import Config
from idiom_spark.corpus.parts import path_mistakes
from idiom_spark.dictionary.reader import COLUMNS, FORMATS, Source
from idiom_spark.errors import ConfigError
from idiom_spark.pipelines.dictionary import JOB, Request, dictionary
from idiom_spark.pipelines.rank_config import config_mistakes
from idiom_spark.text.codes import same_language


@click.command()
@click.argument("file")
@click.option("--language", metavar="CODE", help="of the entries, such as de (default: the corpus's)")
@click.option("--format", type=click.Choice(list(FORMATS)), help="default: by the file's name and its first line")
@click.option("--column", metavar="NAME", help=f"of a spreadsheet (default: {' or '.join(COLUMNS)})")
@options.encoding
@click.option("--tagged", metavar="FILE", help="a table of `variant` and `tags` to train the tagger on")
@click.option("--corpus", type=Path, metavar="CONFIG", help="find the entries in this corpus, and compare")
@click.option("--rank-entries", is_flag=True, help="rank the corpus again with a short list's entries among its rows")
@options.overrides
@options.job
def command(job: Job, **given: Any) -> None:
    """Read an idiom dictionary, and find its entries in a corpus.

    FILE has one entry a line, or is a spreadsheet, in Ding's format, or the folder of a ranking.
    """
    request = _request(**given)
    run_job(JOB, job, lambda spark, announce: dictionary(spark, request, job.out, announce), _describe)


def _request(
    file: str,
    language: str | None,
    tagged: str | None,
    corpus: Path | None,
    overrides: Sequence[str],
    rank_entries: bool,
    **reading: Any,
) -> Request:
    config, folder = None, Path()
    if corpus:
        folder = corpus.parent
        config = ConfigFile(corpus, (), overrides).load(Config, config_mistakes)
        config = config.model_copy(update={"candidates": config.candidates.model_copy(update={"entries": None})})
    language = language or (config.language if config else None)
    if not language:
        raise ConfigError("--language: name the language of the entries, such as de.")
    paths = {"FILE": [file], "--tagged": [tagged] if tagged else []}
    mistakes = [mistake for name, given in paths.items() for mistake in path_mistakes(Path.cwd(), name, given)]
    if overrides and not config:
        mistakes.append("--set: changes a setting of the corpus, so it needs --corpus")
    if rank_entries and not config:
        mistakes.append("--rank-entries: needs --corpus")
    if config and not same_language(config.language, language):
        mistakes.append(f"--language: is `{language}`, but the corpus is in `{config.language}`")
    if reading["column"] and reading["format"] not in (None, "table"):
        mistakes.append(f"--column: only a table has columns, and --format is `{reading['format']}`")
    return Request(file, checked(Source, mistakes, language=language, **reading), tagged, config, folder, rank_entries)


def _describe(result: Result) -> Iterator[RenderableType]:
    counts = result.counts
    total = max(counts["entries"], 1)
    yield "{entries:,} entries with {variants:,} variants; a slash is doubtful in {doubtful:,}".format(**counts)
    if counts["tagger"] == "trained":
        yield "Tagger: trained on {tagged_entries:,} entries and {phrases:,} phrases of the corpus".format(**counts)
    shares = counts["classes"] | {f"none: {reason}": count for reason, count in counts["reasons"].items()}
    yield table_of(
        ["class", "entries", "share"], [[name, count, f"{count / total:.1%}"] for name, count in shares.items()]
    )
    if counts["marked_verbs"]["entries"]:
        yield "Of the {entries:,} entries that are marked as verbs, {classed:,} have a class".format(
            **counts["marked_verbs"]
        )
    if "found" in counts:
        yield (
            "\nIn {sentences:,} sentences, {found:,} entries occur, {occurrences:,} times in all, and {never_found:,} "
            "never (entry_usage)\n{unlisted:,} high-ranked expressions are not in the dictionary (unlisted)".format(
                **counts
            )
        )
        if counts.get("ranking"):
            yield f"The scores are those of {counts['ranking']}. --rank-entries ranks the entries themselves."
        first = result.table("unlisted").head(TOP)
        rows = [[row.expression, row.kind, row.frequency, f"{row.idiom_score:.2f}"] for row in first.itertuples()]
        yield table_of(["expression", "kind", "frequency", "idiom_score"], rows) if rows else ""
