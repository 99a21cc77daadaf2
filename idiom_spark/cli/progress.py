"""What the user sees while a job runs, on standard error: a line for each stage, and how far a long one has come."""

import re
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from py4j.protocol import Py4JError
from pyspark import SparkContext
from rich import progress as bars
from rich.console import Console, RenderableType

LOG_SECONDS = 30
TELLING_SECONDS = 5  # a Spark stage that has run for less says nothing about the time left

_WAVE = re.compile(r"(.*?)(?: (\d+)/(\d+))?")


class Progress(bars.Progress):
    """Calling it with a stage's name gives the context manager that announces and times that stage."""

    def __init__(self) -> None:
        self.context: SparkContext | None = None
        self.seconds: dict[str, float] = {}
        self._first_seen: dict[int, float] = {}
        self._last_wave = 0.0
        super().__init__(
            bars.TextColumn("{task.description:<24}"),
            bars.TimeElapsedColumn(),
            bars.BarColumn(),
            bars.TextColumn("{task.fields[state]}"),
            console=Console(stderr=True, highlight=False, markup=False),
            transient=True,
            refresh_per_second=2,
            redirect_stdout=False,
        )

    def shown(self) -> AbstractContextManager[object]:
        """On a terminal, keep the stages that are under way below the finished ones. A log gets a line now and then."""
        return self if self.console.is_terminal else self._logging()

    @contextmanager
    def _logging(self) -> Iterator[None]:
        ended = threading.Event()

        def log() -> None:
            due = LOG_SECONDS
            while not ended.wait(1):
                stage, due = self._measured(), due - 1
                if stage and due <= 0 and (stage.elapsed or 0) >= LOG_SECONDS / 2:
                    self.console.print(f"{stage.description:<24}{stage.fields['state'] or 'under way'}", style="dim")
                    due = LOG_SECONDS

        threading.Thread(target=log, daemon=True).start()
        try:
            yield
        finally:
            ended.set()

    def get_renderables(self) -> Iterable[RenderableType]:
        self._measured()
        return super().get_renderables()

    def _measured(self) -> bars.Task | None:
        """The first stage under way. Spark counts its tasks by its own stages, so that one shows them all."""
        if not (self.context and (shown := self.tasks)):
            return None
        stages, first, now = [], shown[0], time.monotonic()
        with suppress(Py4JError):  # the job reports a lost JVM itself
            tracker = self.context.statusTracker()
            stages = [stage for stage in map(tracker.getStageInfo, tracker.getActiveStageIds()) if stage]
        first.completed = sum(stage.numCompletedTasks for stage in stages)
        first.total = sum(stage.numTasks for stage in stages) or None
        state = [f"{first.completed} of {first.total} tasks"] if first.total else []
        if first.total and len(shown) == 1:
            age = now - min(self._first_seen.setdefault(stage.stageId, now) for stage in stages)
            share = first.completed / first.total if age >= TELLING_SECONDS else 0
            if left := seconds_left(age, share, first.fields["later"], self._last_wave):
                state.append(f"about {left / 60:.0f} min left" if left >= 90 else f"about {left:.0f} s left")
        first.fields["state"] = ", ".join(state)
        return first

    @contextmanager
    def __call__(self, stage: str) -> Iterator[None]:
        """A name such as `parses 2/7` is that of a wave, and the time left is that of all the step's waves."""
        if self.context:
            self.context.setJobDescription(stage)
        step, wave, waves = _WAVE.fullmatch(stage).groups("1")  # type: ignore[union-attr]
        name, start, later = stage.replace("_", " "), time.monotonic(), int(waves) - int(wave)
        task = self.add_task(name, total=None, state="", later=later)
        try:
            yield
        finally:
            self.remove_task(task)
        seconds = time.monotonic() - start
        self._last_wave = seconds if later else 0
        self.seconds[step] = round(self.seconds.get(step, 0) + seconds, 1)
        self.console.print(f"{name:<24}{seconds:6.1f} s", style="dim")


def seconds_left(elapsed: float, share: float, later_waves: int, last_wave: float) -> float:
    """The rest of this wave, of which `share` is done, and the later ones. 0 if nothing is known yet."""
    whole = elapsed / share if share else last_wave
    return max(whole - elapsed, 0) + later_waves * (last_wave or whole)


@contextmanager
def download_bar(name: str) -> Iterator[Callable[[int, int | None], None]]:
    """A function that shows the bytes done and their total. The bar appears with its first call."""
    columns = bars.TextColumn("{task.description}"), bars.BarColumn(), bars.DownloadColumn(), bars.TimeRemainingColumn()
    with bars.Progress(*columns, console=Console(stderr=True)) as bar:
        task = bar.add_task(name, visible=False)
        yield lambda done, total: bar.update(task, completed=done, total=total, visible=True)
