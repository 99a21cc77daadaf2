"""`idiom-spark evaluate OUT --gold FILE`"""

import json
from pathlib import Path
from typing import Any

import click

from idiom_spark.cli import options
from idiom_spark.cli.gold import gold_of, reviews_option
from idiom_spark.errors import ConfigError, InputError
from idiom_spark.evaluation.gold import GRADE_COLUMNS
from idiom_spark.evaluation.scoring import Settings, evaluate
from idiom_spark.evaluation.selection import Selection
from idiom_spark.evaluation.terminal import print_evaluation, print_labelling
from idiom_spark.store.published import open_release

MAX_RESAMPLES = 20_000
SIGNS = {"idiomatic": 1, "literal": -1}


@click.command()
@click.argument("out")
@click.option("--gold", metavar="FILE", help="judged expressions, or labelled uses: TSV, CSV, xlsx")
@reviews_option
@options.as_json("every figure")
@options.unlisted_wrong
@options.patterns
@options.min_frequency
@options.comma_separated("--measures", metavar="NAME,...", help="only these and the baseline (default: all)")
@options.comma_separated(
    "--k",
    click.IntRange(1, 10**9),
    metavar="K,...",
    help=f"where to measure precision (default: {','.join(map(str, Settings.k))})",
)
@click.option(
    "--resamples",
    type=click.IntRange(0, MAX_RESAMPLES),
    default=Settings.resamples,
    metavar="N",
    help=f"for the bootstrap; 0 gives no intervals (default: {Settings.resamples})",
)
@click.option("--seed", type=click.IntRange(0), default=Settings.seed, metavar="N", help="for the bootstrap")
@click.option("--grade-column", metavar="NAME", help=f"of graded gold (default: {' or '.join(GRADE_COLUMNS)})")
@click.option("--high", type=click.Choice(list(SIGNS)), help="what a high number in --grade-column means")
@options.encoding
def command(
    out: str,
    gold: str | None,
    reviews: bool,
    as_json: bool,
    encoding: str,
    pattern: list[str],
    min_frequency: int,
    k: list[int],
    grade_column: str | None,
    high: str | None,
    **given: Any,
) -> None:
    """Score a ranking against labelled expressions, or the labels of `classify` against labelled uses.

    OUT is the folder that `rank` wrote to, or OUT/JOB for another job.
    """
    result, show = _of_labels(Path(out), gold, encoding) if gold and not reviews else None, print_labelling
    if result is None:
        settings = Settings(selection=Selection(pattern, min_frequency), k=sorted(set(k or Settings.k)), **given)
        result, show = _of_ranking(out, gold, reviews, encoding, grade_column, high, settings), print_evaluation
    if as_json:
        print(json.dumps(result, indent=2, allow_nan=False))
    else:
        show(result)


def _of_labels(out: Path, path: str, encoding: str) -> dict[str, Any] | None:
    """The scores of what `classify --input` wrote to OUT, if it did. Where it holds a ranking too, the gold decides."""
    if not any((out / inner / "token_labels").is_dir() for inner in ("classify/latest", "latest", "")):
        return None
    from idiom_spark.classify.reading import read_uses  # slow to load
    from idiom_spark.classify.scoring import evaluate_labels

    try:
        gold = read_uses(Path(path), encoding)
    except InputError:
        if any(out.glob("*/latest/rankings")):
            return None
        raise
    release = open_release(out, "classify")
    return {"release": str(release.folder), **evaluate_labels(release.table("token_labels"), gold, path)}


def _of_ranking(
    out: str,
    path: str | None,
    reviews: bool,
    encoding: str,
    grade_column: str | None,
    high: str | None,
    settings: Settings,
) -> dict[str, Any]:
    release = open_release(out)
    gold = gold_of(release, path, reviews, encoding, _grade_columns(grade_column, high))
    if grade_column and gold.entries["grade"].isna().all():
        raise ConfigError(f"{gold.path} has no numbers in a column `{grade_column}`. Check --grade-column.")
    return evaluate(release, gold, settings)


def _grade_columns(name: str | None, high: str | None) -> dict[str, int]:
    if name and high:
        return {name: SIGNS[high]}
    if name in GRADE_COLUMNS:
        return {name: GRADE_COLUMNS[name]}
    if name or high:
        raise ConfigError("give --grade-column NAME together with --high idiomatic or --high literal.")
    return GRADE_COLUMNS
