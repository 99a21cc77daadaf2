"""`classify CONFIG --out OUT` and `classify --input FILE --out OUT`"""

import argparse
import json
from functools import partial
from pathlib import Path
from typing import Any

from idiom_spark.classify.encoder import DEFAULT_ENCODER, is_installed
from idiom_spark.classify.methods import TRAINED, UNLABELLED
from idiom_spark.cli import use_options
from idiom_spark.cli.options import add_config_arguments, add_job_arguments, spark_job
from idiom_spark.cli.progress import Progress
from idiom_spark.cli.summary import for_scheduler, last_line, print_warnings
from idiom_spark.config.loading import load_config
from idiom_spark.errors import ConfigError
from idiom_spark.pipelines.classify import ClassifyConfig, classify
from idiom_spark.pipelines.job import Outcome
from idiom_spark.pipelines.label import label
from idiom_spark.pipelines.label_inputs import MODEL, Request, read_inputs
from idiom_spark.pipelines.rank_config import config_mistakes
from idiom_spark.store.files import Files

OWN_SENTENCES = ("train", "model", "method", "encoder", "vectors", "language", "threshold")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser, optional=True)
    add_job_arguments(parser)
    use_options.add_expressions(parser)
    own = parser.add_argument_group("your own sentences")
    own.add_argument("--input", metavar="FILE", help="a table of uses, labelled folders, or text with --expression")
    own.add_argument("--train", action="extend", nargs="+", default=[], metavar="FILE", help="labelled uses")
    own.add_argument("--model", metavar="PATH", help=f"the {MODEL} of an earlier --train, or that run's OUT")
    own.add_argument(
        "--method",
        type=str.lower,
        choices=[*TRAINED, *UNLABELLED],
        metavar="NAME",
        help=f"with --train: {', '.join(TRAINED)}; without: {', '.join(UNLABELLED)} (default: the best that can run)",
    )
    own.add_argument("--encoder", metavar="NAME", help=f"a Hugging Face name or a folder (default: {DEFAULT_ENCODER})")
    own.add_argument("--vectors", metavar="FILE", help="word vectors as text (default: learned from the texts)")
    own.add_argument("--threshold", type=_probability, metavar="P", help="idiomatic from here on (default: 0.5)")
    use_options.add_reading(own)


def _probability(text: str) -> float:
    try:
        if 0 < (value := float(text.replace(",", "."))) < 1:
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a number between 0 and 1, found `{text}`")


def run(arguments: argparse.Namespace) -> None:
    config, expressions = _config_of(arguments), use_options.expressions(arguments)
    given = {name: value for name in OWN_SENTENCES if (value := getattr(arguments, name))}
    if arguments.input:
        request = Request(
            input=arguments.input, expressions=expressions, encoding=arguments.encoding, corpus=config, **given
        )
        _label(request, arguments)
    elif config is None:
        raise ConfigError("name a corpus's CONFIG, or your own sentences with --input FILE.")
    elif given.keys() - {"method"} or arguments.method not in (None, "clusters"):
        raise ConfigError(f"--{next(iter(given))} is for your own sentences. Name them with --input FILE.")
    else:
        with spark_job("classify", arguments) as (spark, progress), progress.live():
            outcome = classify(spark, config, arguments.config.parent, arguments.out, expressions, progress)
        _report(outcome, progress, arguments.json, _corpus_summary(outcome.manifest["counts"]))


def _config_of(arguments: argparse.Namespace) -> ClassifyConfig | None:
    if arguments.config is None:
        if arguments.set or arguments.preset:
            raise ConfigError("--set and --preset change a corpus's CONFIG, and none is named.")
        return None
    check = partial(config_mistakes, folder=arguments.config.parent)
    return load_config(ClassifyConfig, arguments.config, arguments.preset, arguments.set, check)


def _label(request: Request, arguments: argparse.Namespace) -> None:
    inputs = None if request.has_uris else read_inputs(request)  # before the JVM starts, where possible
    folder = arguments.config.parent if arguments.config else Path()
    with spark_job("classify", arguments) as (spark, progress), progress.live():
        outcome = label(spark, inputs or read_inputs(request, Files(spark)), arguments.out, folder, progress)
    _report(outcome, progress, arguments.json, _label_summary(outcome.manifest, request))


def _report(outcome: Outcome, progress: Progress, as_json: bool, summary: list[str]) -> None:
    print_warnings(outcome, progress)
    if as_json:
        print(json.dumps(for_scheduler(outcome, progress)))
    else:
        print("", *summary, last_line(outcome), sep="\n")


def _corpus_summary(counts: dict[str, Any]) -> list[str]:
    expressions, occurrences = counts["expressions"], counts["occurrences"]
    return [
        f"{sum(expressions.values()):,} expressions: {expressions['two_readings']:,} with two readings, "
        f"{expressions['one_reading']:,} with one, {expressions['too_few_aligned']:,} too rarely aligned to tell",
        f"{sum(occurrences.values()):,} occurrences: {occurrences['idiomatic']:,} idiomatic, "
        f"{occurrences['literal']:,} literal. report.html shows them.",
    ]


def _label_summary(manifest: dict[str, Any], request: Request) -> list[str]:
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
    if not (request.method or request.model or is_installed()):
        lines.append('An encoder would label far better. Install one with `pip install ".[encoder]"`.')
    return lines
