"""Time `rank` beside a one-process script, on a corpus that grow.py made. Its last copy is held back, to be added."""

import gzip
import os
import re
import shutil
import sys
from pathlib import Path

from benchmarks.timing import ROOT, measure
from idiom_spark.config.signals import SCORE_WEIGHTS

DOUBLED = ", ".join(f"{name}={weight * (2 if name == 'surprisal' else 1)}" for name, weight in SCORE_WEIGHTS.items())
# Each starts from a copy of what `defaults` left.
SETTINGS = {
    "one-weight": f"ranking.weights={{{DOUBLED}}}",
    "all-weights": "ranking.weights={surprisal=0.5, log_likelihood=0.5}",
    "pda": "translation.default_translations=2",
}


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


def scenarios(grown: Path, work: Path, baseline: Path) -> None:
    origin, corpus, defaults = grown.parent, work / "corpus", work / "defaults"
    files = sorted(origin.glob("*/copy-*"))
    newest = max(file.name.partition(".")[0] for file in files)
    link_files([file for file in files if not file.name.startswith(newest)], origin, corpus)
    config = Path(shutil.copy(grown, corpus))

    def rank(name: str, *more: str | Path, config: Path = config, again: bool = False) -> None:
        if again:
            shutil.copytree(defaults, work / name, symlinks=True, copy_function=os.link)
        measure(f"copies: {name}", ROOT / "submit.sh", "rank", config, "--out", work / name, *more)

    measure("copies: baseline", sys.executable, baseline, config)
    rank("lean", "--preset", ROOT / "conf" / "lean.toml")
    measure("copies: ngrams", ROOT / "submit.sh", "ngrams", config, "--out", work / "ngrams")
    rank("single-files", config=join_files(config, work / "joined"))
    rank("defaults")
    for folder in sorted(defaults.glob("cache/*")):
        if (size := sum(file.stat().st_size for file in folder.rglob("*.parquet"))) > 1e7:
            print(f"  {folder.name:<24}{size / 1e6:8.0f} MB")
    rank("unchanged", again=True)
    for name, setting in SETTINGS.items():
        rank(name, "--set", setting, again=True)
    link_files([file for file in files if file.name.startswith(newest)], origin, corpus)
    rank("added", again=True)
