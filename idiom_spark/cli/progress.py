"""What the user sees while a job runs: a line for each stage, on standard error."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from pyspark.sql import SparkSession
from rich.console import Console
from rich.live import Live
from rich.text import Text


class Progress:
    def __init__(self) -> None:
        self.console = Console(stderr=True, highlight=False, markup=False)
        self.seconds: dict[str, float] = {}
        self._started: dict[str, float] = {}
        self._spark: SparkSession | None = None

    def watch(self, spark: SparkSession) -> None:
        self._spark = spark

    def _under_way(self) -> Text:
        stages = []
        if self._spark:
            tracker = self._spark.sparkContext.statusTracker()
            stages = [stage for stage in map(tracker.getStageInfo, tracker.getActiveStageIds()) if stage]
        done, total = sum(stage.numCompletedTasks for stage in stages), sum(stage.numTasks for stage in stages)
        lines = [_line(stage, start) for stage, start in self._started.copy().items()]
        return Text("\n".join([*lines, f"{done} of {total} tasks" if total else ""]))

    def live(self) -> AbstractContextManager[object]:
        """On a terminal, keep the stages that are under way below the finished ones."""
        if not self.console.is_terminal:
            return nullcontext()
        return Live(
            console=self.console,
            get_renderable=self._under_way,
            transient=True,
            refresh_per_second=2,
            redirect_stdout=False,
        )

    @contextmanager
    def __call__(self, stage: str) -> Iterator[None]:
        if self._spark:
            self._spark.sparkContext.setJobDescription(stage)
        self._started[stage] = start = time.monotonic()
        try:
            yield
        finally:
            del self._started[stage]
        self.seconds[stage] = round(self.seconds.get(stage, 0) + time.monotonic() - start, 1)
        self.console.print(_line(stage, start), style="dim")


def _line(stage: str, start: float) -> str:
    return f"{stage.replace('_', ' '):<24}{time.monotonic() - start:6.1f} s"
