"""`idiom-spark fit OUT --gold FILE --to weights.toml`"""

import json
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from idiom_spark.cli import options
from idiom_spark.cli.gold import gold_of, reviews_option
from idiom_spark.cli.targets import check_target
from idiom_spark.errors import ConfigError, IdiomSparkError
from idiom_spark.evaluation.fitting import MIN_PER_CLASS, SETTINGS, Settings, fit
from idiom_spark.evaluation.selection import Selection
from idiom_spark.evaluation.terminal import HEADLINES
from idiom_spark.store.published import open_release
from idiom_spark.store.writing import whole_file

VERDICTS = {
    "better": "The fitted weights are better than the default.",
    "not clearly better": "The fitted weights are not clearly better than the default: the gain may be chance.",
    "no better": "The fitted weights are no better than the default. Keep the default.",
}
NEEDS = {"score": "idioms or svc and as many others", "figurativeness": "idioms and as many svc"}


@click.command()
@click.argument("out")
@click.option("--gold", metavar="FILE", help="labelled or graded expressions: TSV, CSV, xlsx")
@reviews_option
@click.option("--to", "path", required=True, type=Path, metavar="FILE", help="the preset to write: weights.toml")
@options.force("the preset")
@options.as_json("the figures and the weights")
@options.unlisted_wrong
@options.patterns
@options.min_frequency
@click.option("--seed", type=click.IntRange(0), default=Settings.seed, metavar="N", help="for folds and intervals")
@options.encoding
def command(
    out: str,
    gold: str | None,
    reviews: bool,
    path: Path,
    force: bool,
    as_json: bool,
    unlisted_wrong: bool,
    pattern: list[str],
    min_frequency: int,
    seed: int,
    encoding: str,
) -> None:
    """Fit the ranking's weights to labelled expressions. OUT is the folder that `rank` wrote to."""
    check_target(path, gold)
    if path.suffix.lower() != ".toml":
        raise ConfigError(f"{path}: a preset is a TOML file. End its name in .toml.")
    if path.exists() and not force:
        raise ConfigError(f"{path} exists. Choose another name, or add --force.")
    settings = Settings(Selection(pattern, min_frequency), unlisted_wrong, seed)
    release = open_release(out)
    result = fit(release, gold_of(release, gold, reviews, encoding), settings)
    try:
        with whole_file(path) as draft:
            draft.write_text("".join(f"{line}\n" for line in _preset(result)), encoding="utf-8")
    except OSError as error:
        raise IdiomSparkError(f"{path} cannot be written: {error.strerror}. Choose another place.") from error
    if as_json:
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
