"""`annotate FILE... --expressions SOURCE --language de --out OUT`"""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import click
from rich.console import RenderableType

from idiom_spark.annotate.annotator import Options
from idiom_spark.classify.encoder import DEFAULT_ENCODER
from idiom_spark.classify.torch_encoder import has_gpu
from idiom_spark.cli import options
from idiom_spark.cli.options import Job, checked
from idiom_spark.cli.runner import Result, run_here, run_job, table_of
from idiom_spark.config.loading import load_config
from idiom_spark.corpus.parts import Corpus, is_uri, path_mistakes, unpacked_bytes
from idiom_spark.execution.session import SUBMITTED
from idiom_spark.pipelines.annotate import JOB, PAGE, Request, annotate, summary_of
from idiom_spark.prepare.models import SIZES
from idiom_spark.store.files import LocalFiles

MAX_LOCAL_BYTES = 8 * 2**20  # below this, Spark's start and its workers' models cost more than they save


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--expressions", required=True, metavar="SOURCE", help="a list, a sheet, a cupt file or a release")
@click.option("--language", metavar="CODE", help="such as de (default: the release's, or guessed)")
@click.option("--encoding", metavar="NAME", help="of the files, such as cp1252 (default: utf-8)")
@options.overrides
@options.job
def command(
    files: Sequence[str],
    expressions: str,
    language: str | None,
    encoding: str | None,
    overrides: Sequence[str],
    job: Job,
) -> None:
    """Find the uses of expressions in a text, and say which are idiomatic and what they mean.

    Each FILE is plain text, CoNLL-U or cupt, or a folder of such files.
    """
    settings = load_config(Options, None, (), [*overrides, *([f"reading.encoding={encoding}"] if encoding else [])])
    mistakes = list(path_mistakes(Path(), "FILE", files))
    request = checked(Request, mistakes, files=files, expressions=expressions, language=language, **dict(settings))
    if _needs_spark(request, job):
        run_job(JOB, job, lambda spark, announce: annotate(spark, request, job.out, announce), _describe, PAGE)
    else:
        with _without_torch(request):
            run_here(job, lambda announce: annotate(None, request, job.out, announce), _describe, PAGE)


@contextmanager
def _without_torch(request: Request) -> Iterator[None]:
    """spaCy imports PyTorch wherever it is installed. That takes seconds, and the default models do not use it."""
    has_usual_parser = request.parser is None or request.parser.endswith(SIZES)
    is_idle = has_usual_parser and request.encoder == DEFAULT_ENCODER and not has_gpu() and "torch" not in sys.modules
    if is_idle:
        sys.modules["torch"] = cast(Any, None)
    try:
        yield
    finally:
        if is_idle:
            del sys.modules["torch"]


def _needs_spark(request: Request, job: Job) -> bool:
    if SUBMITTED in os.environ or job.conf or any(map(is_uri, [*request.files, request.expressions, job.out])):
        return True
    return unpacked_bytes(Corpus(LocalFiles(), Path.cwd()).files_of(request.files)) > MAX_LOCAL_BYTES


def _describe(result: Result) -> Iterator[RenderableType]:
    counts = result.counts
    parser = (
        f"Parser: {counts['parser']}." if counts["parser"] else "No parser: words were matched by where they stand."
    )
    yield f"Language: {counts['language']}. {parser if counts['plain_text'] else ''}"
    yield summary_of(counts)
    if counts["commonest"]:
        yield table_of(["expression", "uses"], counts["commonest"].items())
