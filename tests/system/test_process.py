"""Signals and locales, through both entry points."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from tests.support import EXAMPLE, ROOT

pytestmark = pytest.mark.slow
ENTRIES = {"idiom-spark": [sys.executable, "-m", "idiom_spark"], "submit.sh": [ROOT / "submit.sh"]}
ENVIRONMENT = {"PYSPARK_DRIVER_PYTHON": sys.executable}


def processes(session):
    listed = subprocess.run(["ps", "-o", "stat=,comm=", "-s", str(session)], capture_output=True, text=True).stdout
    return [line.split()[1] for line in listed.splitlines() if not line.startswith("Z")]


def wait_until(condition, seconds):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("entry", ENTRIES)
@pytest.mark.parametrize("moment", ["starting", "working"])
def test_ctrl_c_ends_everything_without_a_stack_trace(entry, moment, tmp_path):
    command = [*ENTRIES[entry], "rank", EXAMPLE, "--out", tmp_path]
    process = subprocess.Popen(
        command,
        env=os.environ | ENVIRONMENT,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell's background jobs ignore the signal, and so would the command, unlike one that a user types.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until(
        lambda: "java" in processes(process.pid) if moment == "starting" else any(tmp_path.glob("cache/*/*/*")), 120
    )
    os.killpg(process.pid, signal.SIGINT)
    errors = process.communicate(timeout=30)[1]
    assert process.returncode == 130
    assert [line for line in errors.splitlines() if line and not line.endswith(" s")] == []
    wait_until(lambda: not processes(process.pid), 10)
    assert not (tmp_path / "rank/latest").exists()


@pytest.mark.parametrize("entry", ENTRIES)
def test_names_beyond_ascii_and_colons_in_the_posix_locale(entry, tmp_path):
    folder = tmp_path / "kö:rpus"
    folder.mkdir()
    for name in ("a.txt", "bücher.txt"):
        shutil.copy(EXAMPLE.parent / "example/de-en/text.en", folder / name)
    (folder / "c.toml").write_text('language = "en"\ntext = "*.txt"\n')
    command = [*ENTRIES[entry], "ngrams", "kö:rpus/c.toml", "--out", "früh-06:30", "--json"]
    done = subprocess.run(
        command, env=os.environ | ENVIRONMENT | {"LC_ALL": "POSIX"}, cwd=tmp_path, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["sentences"] == 2 * len((folder / "a.txt").read_text().splitlines())
    assert (tmp_path / "früh-06:30/ngrams/latest/rankings").is_dir()
