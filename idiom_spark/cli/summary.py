"""What every job says when it ends."""

from typing import Any

from idiom_spark.cli.options import place_of
from idiom_spark.cli.progress import Progress
from idiom_spark.pipelines.job import Outcome
from idiom_spark.store.files import local_path

MAX_WARNINGS = 10


def print_warnings(outcome: Outcome, progress: Progress) -> None:
    warnings = outcome.manifest["counts"].get("warnings", [])
    more = len(warnings) - MAX_WARNINGS
    for warning in warnings[:MAX_WARNINGS] + [f"the release's manifest lists {more:,} more"] * (more > 0):
        progress.console.print(f"warning: {warning}", style="yellow", soft_wrap=True)


def for_scheduler(outcome: Outcome, progress: Progress) -> dict[str, Any]:
    """What `--json` prints."""
    counts = outcome.manifest["counts"]
    return {"release": place_of(outcome.release), "is_new": outcome.is_new, **counts, "seconds": progress.seconds}


def last_line(outcome: Outcome) -> str:
    """Where the release is, by the name `latest` if that leads to it."""
    local, place = local_path(outcome.release), place_of(outcome.release)
    if local and (latest := local.parents[1] / "latest").resolve() == local.resolve():
        place = str(latest)
    return f"\n{'Published' if outcome.is_new else 'Nothing changed since'} {place}"
