from types import SimpleNamespace

import pytest

from idiom_spark.cli.progress import Progress, seconds_left
from idiom_spark.store.additions import waves


@pytest.mark.parametrize(
    ("share", "later", "last_wave", "left"), [(0.25, 0, 0, 30), (0.25, 2, 0, 110), (0, 2, 50, 140), (0, 2, 0, 0)]
)
def test_the_time_left_counts_the_later_waves(share, later, last_wave, left):
    assert seconds_left(10, share, later, last_wave) == left


def test_waves_are_numbered_and_timed_as_one_step(capsys):
    cache = SimpleNamespace(announce=(progress := Progress()))
    for _ in waves(cache, 2):
        with cache.announce("link_files"):
            pass
    assert [line[:14] for line in capsys.readouterr().err.splitlines()] == ["link files 1/2", "link files 2/2"]
    assert (list(progress.seconds), cache.announce) == (["link_files"], progress)
