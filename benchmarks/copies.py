"""Time `rank` beside a one-process script, on a corpus that grow.py made. Its last copy is held back, to be added."""

import argparse
import gzip
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from idiom_spark.config.signals import SCORE_WEIGHTS

ROOT = Path(__file__).resolve().parent.parent
DOUBLED = ", ".join(f"{name}={weight * (2 if name == 'surprisal' else 1)}" for name, weight in SCORE_WEIGHTS.items())
# Each starts from a copy of what `defaults` left.
SETTINGS = {
    "one-weight": f"ranking.weights={{{DOUBLED}}}",
    "all-weights": "ranking.weights={surprisal=0.5, log_likelihood=0.5}",
    "pda": "translation.default_translations=2",
}
SCENARIOS = ("baseline", "lean", "single-files", "defaults", "unchanged", *SETTINGS, "added")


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
    print(f"{name:<13}{time.monotonic() - start:7.0f} s{peak * 1024 / 1e9:6.1f} GB  {stages}", flush=True)


def link_files(files: list[Path], origin: Path, folder: Path) -> None:
    for file in files:
        link = folder / file.relative_to(origin)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(file)


def join_files(config: Path, folder: Path) -> Path:
    """The same corpus with one uncompressed file for each setting."""

    def joined(pattern: re.Match[str]) -> str:
        name = re.sub(r"\W+", "-", pattern[1].removesuffix(".gz"))
        with (folder / name).open("wb") as whole:
            for file in sorted(config.parent.glob(pattern[1])):
                with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as piece:
                    shutil.copyfileobj(piece, whole)
        return f'"{name}"'

    folder.mkdir()
    (folder / config.name).write_text(re.sub(r'"([^"\n]*\*[^"\n]*)"', joined, config.read_text()))
    return folder / config.name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", type=lambda text: Path(text).resolve())
    parser.add_argument(
        "--only", nargs="+", choices=SCENARIOS, default=SCENARIOS, help="those after `defaults` build on it"
    )
    parser.add_argument("--baseline", type=Path, default=ROOT / "benchmarks" / "baseline.py")
    arguments = parser.parse_args()
    origin, wanted = arguments.config.parent, set(arguments.only)
    files = sorted(origin.glob("*/copy-*"))
    newest = max(file.name.partition(".")[0] for file in files)
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(scratch, "corpus")
        link_files([file for file in files if not file.name.startswith(newest)], origin, corpus)
        config, defaults = Path(shutil.copy(arguments.config, corpus)), Path(scratch, "defaults")

        def rank(name: str, *more: str | Path, config: Path = config, again: bool = False) -> None:
            if name in wanted:
                out = Path(scratch, name)
                if again:
                    shutil.copytree(defaults, out, symlinks=True, copy_function=os.link)
                measure(name, [ROOT / "submit.sh", "rank", config, "--out", out, *more])

        if "baseline" in wanted:
            measure("baseline", [sys.executable, arguments.baseline, config])
        rank("lean", "--preset", ROOT / "conf" / "lean.toml")
        if "single-files" in wanted:
            rank("single-files", config=join_files(config, Path(scratch, "joined")))
        rank("defaults")
        for folder in sorted(defaults.glob("cache/*")):
            if (size := sum(file.stat().st_size for file in folder.rglob("*.parquet"))) > 1e7:
                print(f"  {folder.name:<24}{size / 1e6:8.0f} MB")
        rank("unchanged", again=True)
        for name, setting in SETTINGS.items():
            rank(name, "--set", setting, again=True)
        link_files([file for file in files if file.name.startswith(newest)], origin, corpus)
        rank("added", again=True)


if __name__ == "__main__":
    main()
