"""Time `rank` beside a one-process script, on a corpus that grow.py made. Its last copy is held back, to be added."""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SCENARIOS = ("baseline", "lean", "defaults", "unchanged", "rescored", "added")


def measure(name: str, command: list[str | Path]) -> None:
    """Print the wall time, and the peak of the resident memory of all the command's processes together."""
    start, peak = time.monotonic(), 0
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log, start_new_session=True)
        while True:
            listing = subprocess.run(["ps", "-o", "vsz=,rss=", "-s", str(process.pid)], capture_output=True).stdout
            # A process that the JVM is just starting shares all its memory, and must not count it again.
            resident = dict(line.split() for line in listing.splitlines())
            peak = max(peak, sum(map(int, resident.values())))
            try:
                process.wait(1)
                break
            except subprocess.TimeoutExpired:
                continue
        log.seek(0)
        stages = " ".join(log.read().split())
    if process.returncode:
        sys.exit(f"{name} failed: {stages}")
    print(f"{name:<10}{time.monotonic() - start:7.0f} s{peak * 1024 / 1e9:6.1f} GB  {stages}", flush=True)


def link_files(files: list[Path], origin: Path, folder: Path) -> None:
    for file in files:
        link = folder / file.relative_to(origin)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", type=lambda text: Path(text).resolve())
    parser.add_argument(
        "--only", nargs="+", choices=SCENARIOS, default=SCENARIOS, help="the last three build on `defaults`"
    )
    parser.add_argument("--baseline", type=Path, default=ROOT / "benchmarks" / "baseline.py")
    arguments = parser.parse_args()
    origin, wanted = arguments.config.parent, set(arguments.only)
    files = sorted(origin.glob("*/copy-*"))
    newest = max(file.name.partition(".")[0] for file in files)
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(scratch, "corpus")
        link_files([file for file in files if not file.name.startswith(newest)], origin, corpus)
        config = shutil.copy(arguments.config, corpus)

        def rank(name: str, out: str, *more: str | Path) -> None:
            if name in wanted:
                measure(name, [ROOT / "submit.sh", "rank", config, "--out", Path(scratch, out), *more])

        if "baseline" in wanted:
            measure("baseline", [sys.executable, arguments.baseline, config])
        rank("lean", "lean", "--preset", ROOT / "conf" / "lean.toml")
        rank("defaults", "out")
        for folder in sorted(Path(scratch).glob("out/cache/*")):
            if (size := sum(file.stat().st_size for file in folder.rglob("*.parquet"))) > 1e6:
                print(f"  {folder.name:<24}{size / 1e6:8.0f} MB")
        rank("unchanged", "out")
        rank("rescored", "out", "--set", "ranking.weights={surprisal=0.5, log_likelihood=0.5}")
        link_files([file for file in files if file.name.startswith(newest)], origin, corpus)
        rank("added", "out")


if __name__ == "__main__":
    main()
