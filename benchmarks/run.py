"""Time `rank` beside a one-process script, on a corpus whose files are named `copy-NNN.*`, as grow.py names them."""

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
            sizes = subprocess.run(["ps", "-o", "rss=", "-s", str(process.pid)], capture_output=True).stdout
            peak = max(peak, sum(map(int, sizes.split())))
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
    parser.add_argument("--only", nargs="+", choices=SCENARIOS, default=SCENARIOS)
    parser.add_argument("--baseline", type=Path, default=ROOT / "benchmarks" / "baseline.py")
    arguments = parser.parse_args()
    config, wanted = arguments.config, set(arguments.only)
    with tempfile.TemporaryDirectory() as scratch:

        def rank(name: str, corpus: Path, out: str, *more: str | Path) -> None:
            measure(name, [ROOT / "submit.sh", "rank", corpus, "--out", Path(scratch, out), *more])

        if "baseline" in wanted:
            measure("baseline", [sys.executable, arguments.baseline, config])
        if "lean" in wanted:
            rank("lean", config, "lean", "--preset", ROOT / "conf" / "lean.toml")
        if "defaults" in wanted:
            rank("defaults", config, "defaults")
            for folder in sorted(Path(scratch, "defaults", "cache").iterdir()):
                if (size := sum(file.stat().st_size for file in folder.rglob("*.parquet"))) > 1e6:
                    print(f"  {folder.name:<24}{size / 1e6:8.0f} MB")
        last = config, "defaults"
        if "added" in wanted:
            origin, growing = config.parent, Path(scratch, "corpus")
            files = sorted(origin.glob("*/copy-*"))
            newest = max(file.name.partition(".")[0] for file in files)
            link_files([file for file in files if not file.name.startswith(newest)], origin, growing)
            last = Path(shutil.copy(config, growing)), "growing"
            rank("all but 1", *last)
            link_files([file for file in files if file.name.startswith(newest)], origin, growing)
            rank("added", *last)
        if "unchanged" in wanted:
            rank("unchanged", *last)
        if "rescored" in wanted:
            rank("rescored", *last, "--set", "ranking.weights={surprisal=0.5, log_likelihood=0.5}")


if __name__ == "__main__":
    main()
