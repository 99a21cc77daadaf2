"""`idiom-spark fit OUT --gold FILE --to weights.toml`"""

import argparse
import json
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from idiom_spark.errors import ConfigError, IdiomSparkError
from idiom_spark.evaluation import options
from idiom_spark.evaluation.fitting import MIN_PER_CLASS, SETTINGS, Settings, fit
from idiom_spark.evaluation.gold import read_gold
from idiom_spark.evaluation.terminal import HEADLINES
from idiom_spark.store.published import open_release

VERDICTS = {
    "better": "The fitted weights are better than the default.",
    "not clearly better": "The fitted weights are not clearly better than the default: the gain may be chance.",
    "no better": "The fitted weights are no better than the default. Keep the default.",
}
NEEDS = {"score": "idioms or svc and as many others", "figurativeness": "idioms and as many svc"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", metavar="OUT", help="the folder that `rank` wrote to")
    parser.add_argument("--gold", required=True, metavar="FILE", help="labelled or graded expressions: TSV, CSV, xlsx")
    parser.add_argument("--to", required=True, type=Path, metavar="FILE", help="the preset to write: weights.toml")
    parser.add_argument("--force", action="store_true", help="overwrite an existing preset")
    parser.add_argument("--json", action="store_true", help="print the figures and the weights as JSON")
    parser.add_argument(
        "--unlisted-wrong", action="store_true", help="count candidates that the gold lacks as wrong, in its patterns"
    )
    options.add_selection(parser)
    parser.add_argument("--seed", type=options.whole_number(0), default=Settings.seed, help="for folds and intervals")
    options.add_encoding(parser)


def run(arguments: argparse.Namespace) -> None:
    path: Path = arguments.to
    if path.suffix.lower() != ".toml":
        raise ConfigError(f"{path}: a preset is a TOML file. End its name in .toml.")
    if path.exists() and not arguments.force:
        raise ConfigError(f"{path} exists. Choose another name, or add --force.")
    settings = Settings(options.selection(arguments), arguments.unlisted_wrong, arguments.seed)
    result = fit(open_release(arguments.out), read_gold(arguments.gold, arguments.encoding), settings)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w" if arguments.force else "x", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in _preset(result))
    except OSError as error:
        raise IdiomSparkError(f"{path} cannot be written: {error.strerror}. Choose another place.") from error
    if arguments.json:
        print(json.dumps({**result, "preset": str(path)}, indent=2, allow_nan=False))
    else:
        print("\n".join(_summary(result)))
        print(f"\nWrote {path}. To use it: idiom-spark rank CONFIG --out OUT --preset {shlex.quote(str(path))}")


def _summary(result: dict[str, Any]) -> Iterator[str]:
    yield f"Matched {result['gold']['matched']:,} of {result['gold']['entries']:,} gold expressions."
    by_score = {each["score"]: each for each in result["results"]}
    for score in SETTINGS:
        yield ""
        if not (each := by_score.get(score)):
            yield f"{score}: not fitted. It needs {MIN_PER_CLASS} {NEEDS[score]}."
            continue
        yield f"{score}: {each['rows']:,} candidates of {', '.join(each['patterns'])}"
        yield (
            f"  {HEADLINES[each['target'], each['metric']]}: default {each['default']:.3f}, "
            f"fitted {each['fitted']:.3f} (cross-validated), "
            f"gain {each['gain']:+.3f} [{each['low']:+.3f}, {each['high']:+.3f}]"
        )
        yield f"  {VERDICTS[each['verdict']]}"


def _preset(result: dict[str, Any]) -> Iterator[str]:
    yield "# Written by `idiom-spark fit`, for `idiom-spark rank --preset`."
    yield from (f"# {line}".rstrip() for line in _summary(result))
    ranking = result["ranking"]
    yield "\n[ranking]"
    yield from (f"{name} = {ranking[name]}" for _, name in SETTINGS.values() if name in ranking)
    for table in (name for name, _ in SETTINGS.values() if name in ranking):
        yield f"\n[ranking.{table}]"
        yield from (f"{name} = {weight}" for name, weight in sorted(ranking[table].items(), key=lambda w: -abs(w[1])))
