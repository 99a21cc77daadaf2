"""What the user sees while a job runs, on standard error: a line for each stage, and on a terminal a bar."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from pyspark import SparkContext
from rich import progress as bars
from rich.console import Console, RenderableType


class Progress(bars.Progress):
    """Calling it with a stage's name gives the context manager that announces and times that stage."""

    def __init__(self) -> None:
        self.context: SparkContext | None = None
        self.seconds: dict[str, float] = {}
        super().__init__(
            bars.TextColumn("{task.description:<24}"),
            bars.TimeElapsedColumn(),
            bars.BarColumn(),
            bars.TaskProgressColumn("{task.completed} of {task.total} tasks"),
            console=Console(stderr=True, highlight=False, markup=False),
            transient=True,
            refresh_per_second=2,
            redirect_stdout=False,
        )

    def shown(self) -> AbstractContextManager[object]:
        """On a terminal, keep the stages that are under way below the finished ones."""
        return self if self.console.is_terminal else nullcontext()

    def get_renderables(self) -> Iterable[RenderableType]:
        """Spark counts its tasks by its own stages, so the first of ours shows them all."""
        if self.context and (shown := self.tasks):
            tracker = self.context.statusTracker()
            stages = [stage for stage in map(tracker.getStageInfo, tracker.getActiveStageIds()) if stage]
            shown[0].completed = sum(stage.numCompletedTasks for stage in stages)
            shown[0].total = sum(stage.numTasks for stage in stages) or None
        return super().get_renderables()

    @contextmanager
    def __call__(self, stage: str) -> Iterator[None]:
        if self.context:
            self.context.setJobDescription(stage)
        name, start = stage.replace("_", " "), time.monotonic()
        task = self.add_task(name, total=None)
        try:
            yield
        finally:
            self.remove_task(task)
        seconds = time.monotonic() - start
        self.seconds[stage] = round(self.seconds.get(stage, 0) + seconds, 1)
        self.console.print(f"{name:<24}{seconds:6.1f} s", style="dim")


@contextmanager
def download_bar(name: str) -> Iterator[Callable[[int, int | None], None]]:
    """A function that shows the bytes done and their total. The bar appears with its first call."""
    columns = bars.TextColumn("{task.description}"), bars.BarColumn(), bars.DownloadColumn(), bars.TimeRemainingColumn()
    with bars.Progress(*columns, console=Console(stderr=True)) as bar:
        task = bar.add_task(name, visible=False)
        yield lambda done, total: bar.update(task, completed=done, total=total, visible=True)
