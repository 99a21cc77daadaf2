"""`idiom-spark evaluate OUT --gold FILE`"""

import argparse
import json
from pathlib import Path
from typing import Any

from idiom_spark.errors import ConfigError, InputError
from idiom_spark.evaluation import options
from idiom_spark.evaluation.gold import GRADE_COLUMNS, read_gold
from idiom_spark.evaluation.scoring import Settings, evaluate
from idiom_spark.evaluation.terminal import print_evaluation, print_labelling
from idiom_spark.store.published import open_release

MAX_RESAMPLES = 20_000
SIGNS = {"idiomatic": 1, "literal": -1}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", metavar="OUT", help="the folder that `rank` wrote to, or OUT/JOB for another job")
    parser.add_argument(
        "--gold", required=True, metavar="FILE", help="judged expressions, or labelled uses: TSV, CSV, xlsx"
    )
    parser.add_argument("--json", action="store_true", help="print every figure as JSON")
    parser.add_argument(
        "--unlisted-wrong", action="store_true", help="count candidates that the gold lacks as wrong, in its patterns"
    )
    options.add_selection(parser)
    parser.add_argument(
        "--measures",
        type=options.listed(str),
        action="extend",
        metavar="NAME,...",
        help="only these and the baseline (default: all)",
    )
    parser.add_argument(
        "--k",
        type=options.listed(options.whole_number(1)),
        action="extend",
        metavar="K,...",
        help=f"where to measure precision (default: {','.join(map(str, Settings.k))})",
    )
    parser.add_argument(
        "--resamples",
        type=options.whole_number(0, MAX_RESAMPLES),
        default=Settings.resamples,
        metavar="N",
        help="for the bootstrap; 0 gives no intervals (default: %(default)s)",
    )
    parser.add_argument("--seed", type=options.whole_number(0), default=Settings.seed, help="for the bootstrap")
    parser.add_argument(
        "--grade-column", metavar="NAME", help=f"of graded gold (default: {' or '.join(GRADE_COLUMNS)})"
    )
    parser.add_argument("--high", choices=SIGNS, help="what a high number in --grade-column means")
    options.add_encoding(parser)


def run(arguments: argparse.Namespace) -> None:
    result, show = _of_labels(arguments), print_labelling
    if result is None:
        result, show = _of_ranking(arguments), print_evaluation
    if arguments.json:
        print(json.dumps(result, indent=2, allow_nan=False))
    else:
        show(result)


def _of_labels(arguments: argparse.Namespace) -> dict[str, Any] | None:
    """If `classify --input` wrote to OUT. Where it holds a ranking too, the gold says which is meant."""
    out = Path(arguments.out)
    if not any((out / inner / "token_labels").is_dir() for inner in ("classify/latest", "latest", "")):
        return None
    from idiom_spark.classify.reading import read_uses  # slow to load
    from idiom_spark.classify.scoring import evaluate_labels

    try:
        gold = read_uses(Path(arguments.gold), arguments.encoding)
    except InputError:
        if any(out.glob("*/latest/rankings")):
            return None
        raise
    release = open_release(out, "classify")
    return {"release": str(release.folder), **evaluate_labels(release.table("token_labels"), gold, arguments.gold)}


def _of_ranking(arguments: argparse.Namespace) -> dict[str, Any]:
    release = open_release(arguments.out)
    gold = read_gold(arguments.gold, arguments.encoding, _grade_columns(arguments.grade_column, arguments.high))
    if arguments.grade_column and gold.entries["grade"].isna().all():
        raise ConfigError(f"{gold.path} has no numbers in a column `{arguments.grade_column}`. Check --grade-column.")
    settings = Settings(
        selection=options.selection(arguments),
        measures=arguments.measures or (),
        unlisted_wrong=arguments.unlisted_wrong,
        k=sorted(set(arguments.k or Settings.k)),
        resamples=arguments.resamples,
        seed=arguments.seed,
    )
    return evaluate(release, gold, settings)


def _grade_columns(name: str | None, high: str | None) -> dict[str, int]:
    if name and high:
        return {name: SIGNS[high]}
    if name in GRADE_COLUMNS:
        return {name: GRADE_COLUMNS[name]}
    if name or high:
        raise ConfigError("give --grade-column NAME together with --high idiomatic or --high literal.")
    return GRADE_COLUMNS
