"""What the user sees while a job runs: a line for each stage, on standard error."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from pyspark.sql import SparkSession
from rich.console import Console
from rich.live import Live
from rich.text import Text


class Progress:
    def __init__(self) -> None:
        self.console = Console(stderr=True, highlight=False, markup=False)
        self.seconds: dict[str, float] = {}
        self._spark: SparkSession | None = None

    def watch(self, spark: SparkSession) -> None:
        self._spark = spark

    def _tasks(self) -> str:
        if not self._spark:
            return ""
        tracker = self._spark.sparkContext.statusTracker()
        stages = [stage for stage in map(tracker.getStageInfo, tracker.getActiveStageIds()) if stage]
        done, total = sum(stage.numCompletedTasks for stage in stages), sum(stage.numTasks for stage in stages)
        return f"  {done} of {total} tasks" if total else ""

    @contextmanager
    def __call__(self, stage: str) -> Iterator[None]:
        start = time.monotonic()

        def line() -> str:
            return f"{stage.replace('_', ' '):<24}{time.monotonic() - start:6.1f} s"

        if self._spark:
            self._spark.sparkContext.setJobDescription(stage)
        if self.console.is_terminal:
            with Live(console=self.console, get_renderable=lambda: Text(line() + self._tasks()), transient=True):
                yield
        else:
            yield
        self.seconds[stage] = round(self.seconds.get(stage, 0) + time.monotonic() - start, 1)
        self.console.print(line(), style="dim")
