import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from tests.support import EXAMPLE, assert_same_tables, table

pytestmark = pytest.mark.slow
LEAN_TABLES = ("rankings", "alignment_scores", "link_lexicon", "alignment_collections")


def wait_for(out, pattern, process, count=1):
    while len(list(out.glob(pattern))) < count:
        assert process.poll() is None, f"the run ended before it made {pattern}"
        time.sleep(0.002)


def start(command):
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True)


@pytest.fixture
def out(reference, tmp_path):
    """An output folder that holds the reference release."""
    return Path(shutil.copytree(Path(reference).parents[2], tmp_path / "out", symlinks=True))


def test_killed_runs_leave_the_last_release_whole_and_the_next_run_reuses_their_work(command, rank, reference, out):
    shutil.rmtree(out / "cache")
    again = ["--set", "reading.max_malformed=0.5"]
    moments = [
        ("cache/sentences/*/*/_temporary", 1),
        ("cache/candidates/*/*/_SUCCESS", 1),
        ("rank/releases/*/rankings", 2),
    ]
    for pattern, count in moments:
        process = start(command(EXAMPLE, out, *again))
        wait_for(out, pattern, process, count)
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
        assert_same_tables(out / "rank/latest", reference, LEAN_TABLES)
    summary = rank(EXAMPLE, out, *again)
    assert set(summary["seconds"]) <= {"Spark", "release"}
    assert_same_tables(out / "rank/latest", reference, LEAN_TABLES)
    assert (out / "rank/latest").resolve() == Path(summary["release"]) != out / "rank/releases" / Path(reference).name

    subprocess.run([*command(EXAMPLE, out)[:3], "prune", out, "--keep", "1"], check=True)
    assert all((attempt / "_manifest.json").exists() for attempt in out.glob("cache/*/*/*"))
    assert not list(out.glob("runs/*"))


def test_overlapping_runs_both_publish_and_prune_waits_for_them(command, reference, out):
    first = start(command(EXAMPLE, out, "--set", "candidates.min_frequency=5"))
    wait_for(out, "cache/candidates/*/*", first, 2)
    os.killpg(first.pid, signal.SIGSTOP)
    try:
        prune = subprocess.Popen([*command(EXAMPLE, out)[:3], "prune", out], stderr=subprocess.PIPE, text=True)
        second = start(command(EXAMPLE, out, "--set", "candidates.min_frequency=5", "--set", "ranking.by=pda"))
        wait_for(out, "cache/candidates/*/*", second, 3)
        assert "a run is writing" in prune.communicate()[1]
        assert prune.returncode == 4
    finally:
        os.killpg(first.pid, signal.SIGCONT)
    releases = [json.loads(process.communicate()[0])["release"] for process in (first, second)]
    assert_same_tables(*releases, names=["alignment_scores", "signals"])
    assert (out / "rank/latest").resolve() == Path(releases[1])


def test_a_full_disk(command, rank, reference, tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", disk], capture_output=True).returncode:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("mounting a small disk needs root")
    try:
        out = Path(shutil.copytree(Path(reference).parents[2], disk / "out", symlinks=True))
        (disk / "ballast").write_bytes(bytes(shutil.disk_usage(disk).free - 16_384))
        done = subprocess.run(command(EXAMPLE, out, "--set", "ranking.by=pda"), capture_output=True, text=True)
        assert done.returncode == 1
        assert "No space left on device" in done.stderr
        assert "Traceback" not in done.stderr
        assert_same_tables(out / "rank/latest", reference, LEAN_TABLES)
        (disk / "ballast").unlink()
        assert rank(EXAMPLE, out, "--set", "ranking.by=pda")["is_new"]
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_an_input_that_changes_while_it_is_read(command, rank, reference, out, tmp_path):
    folder = shutil.copytree(EXAMPLE.parent, tmp_path / "conf")
    parses, config = folder / "example/de.conllu", folder / EXAMPLE.name
    original = parses.read_text()
    parses.write_text(original.replace("Herz", "Harz"))
    process = start(command(config, out))
    wait_for(out, "cache/sentences/*/*", process, 2)
    parses.write_text(original)
    assert "de.conllu changed while it was read" in process.communicate()[1]
    assert process.returncode == 3
    assert len(list(out.glob("cache/sentences/*/*"))) == 1
    assert not rank(config, out)["is_new"]
    assert "an Herz legen" in set(table(out / "rank/latest", "rankings")["lemmas"])
