"""`classify CONFIG --out OUT` and `classify --input FILE --out OUT`"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from idiom_spark.classify.encoder import DEFAULT_ENCODER
from idiom_spark.classify.methods import TRAINED, UNLABELLED
from idiom_spark.cli import options, use_options
from idiom_spark.cli.options import Command, ConfigFile, Job, SeveralValues
from idiom_spark.cli.runner import Result, run_job
from idiom_spark.errors import ConfigError
from idiom_spark.pipelines.classify import JOB, ClassifyConfig, classify
from idiom_spark.pipelines.label import label
from idiom_spark.pipelines.label_inputs import MODEL, Request, read_inputs
from idiom_spark.pipelines.rank_config import config_mistakes
from idiom_spark.store.files import Files


def _probability(text: str) -> float:
    try:
        if 0 < (value := float(text.replace(",", "."))) < 1:
            return value
    except ValueError:
        pass
    raise click.BadParameter(f"expected a number between 0 and 1, found `{text}`")


@click.command(cls=Command)
@click.argument("path", type=Path, required=False, metavar="[CONFIG]")
@options.presets
@options.overrides
@options.job
@use_options.wanted
@click.option(
    "--input",
    "uses",
    metavar="FILE",
    help="your own sentences: a table of uses, labelled folders, or text with --expression",
)
@click.option("--train", cls=SeveralValues, multiple=True, metavar="FILE...", help="labelled uses")
@click.option("--model", metavar="PATH", help=f"the {MODEL} of an earlier --train, or that run's OUT")
@click.option(
    "--method",
    type=click.Choice([*TRAINED, *UNLABELLED], case_sensitive=False),
    metavar="NAME",
    help=f"with --train: {', '.join(TRAINED)}; without: {', '.join(UNLABELLED)} (default: the first of these)",
)
@click.option("--encoder", metavar="NAME", help=f"a Hugging Face name or a folder (default: {DEFAULT_ENCODER})")
@click.option("--vectors", metavar="FILE", help="word vectors as text (default: learned from the texts)")
@click.option("--threshold", type=_probability, metavar="P", help="idiomatic from here on (default: 0.5)")
def command(
    path: Path | None,
    presets: Sequence[Path],
    overrides: Sequence[str],
    job: Job,
    wanted: use_options.Wanted,
    uses: str | None,
    **own: Any,
) -> None:
    """Label single uses as literal or idiomatic: those in the corpus that CONFIG names, or those of --input."""
    if not path and (presets or overrides):
        raise ConfigError("--set and --preset change a corpus's CONFIG, and none is named.")
    config = ConfigFile(path, presets, overrides).load(ClassifyConfig, config_mistakes) if path else None
    folder, expressions = path.parent if path else Path(), wanted.expressions()
    own["language"] = wanted.language
    given = {name: value for name, value in own.items() if value}
    if uses:
        _label(
            Request(input=uses, expressions=expressions, encoding=wanted.encoding, corpus=config, **given), folder, job
        )
    elif config is None:
        raise ConfigError("name a corpus's CONFIG, or your own sentences with --input FILE.")
    elif stray := [name for name, value in given.items() if (name, value) != ("method", "clusters")]:
        raise ConfigError(f"--{stray[0]} is for your own sentences. Name them with --input FILE.")
    else:
        run_job(
            JOB,
            job,
            lambda spark, announce: classify(spark, config, folder, job.out, expressions, announce),
            _corpus_summary,
        )


def _label(request: Request, folder: Path, job: Job) -> None:
    inputs = None if request.has_uris else read_inputs(request)  # before the JVM starts, where possible
    run_job(
        JOB,
        job,
        lambda spark, announce: label(spark, inputs or read_inputs(request, Files(spark)), job.out, folder, announce),
        lambda result: _label_summary(result.outcome.manifest),
    )


def _corpus_summary(result: Result) -> list[str]:
    counts = result.counts
    expressions, occurrences = counts["expressions"], counts["occurrences"]
    return [
        f"{sum(expressions.values()):,} expressions: {expressions['two_readings']:,} with two readings, "
        f"{expressions['one_reading']:,} with one, {expressions['too_few_aligned']:,} too rarely aligned to tell",
        f"{sum(occurrences.values()):,} occurrences: {occurrences['idiomatic']:,} idiomatic, "
        f"{occurrences['literal']:,} literal. report.html shows them.",
    ]


def _label_summary(manifest: dict[str, Any]) -> list[str]:
    counts, name = manifest["counts"], manifest["settings"]["encoder"]
    uses = counts["uses"]
    lines = [
        f"Method: {counts['method']}{f' on {name}' if name else ''}. Language: {counts['language']}.",
        f"{uses['idiomatic'] + uses['literal']:,} uses: {uses['idiomatic']:,} idiomatic, {uses['literal']:,} literal",
    ]
    if counts["training_uses"]:
        lines.append(
            f"Trained on {counts['training_uses']:,} uses, and kept as {MODEL}. "
            f"Uses of expressions that it has not seen: {counts['unseen_uses']:,}"
        )
    return lines
