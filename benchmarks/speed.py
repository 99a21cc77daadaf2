"""The figures of docs/performance.md: python -m benchmarks.speed WORK [--years FOLDER] [--copies CONFIG]

The bundled example is always timed, through each interface. With `--years`, so are one year and all years of
English-French Europarl, from raw text. With `--copies`, so is `rank` on a corpus that grow.py made.
WORK keeps the results.
"""

import argparse
import re
import shutil
import sys
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import copies
from benchmarks.prepare import lines_of
from benchmarks.timing import ROOT, measure

GROUPS = ("example", "year", "years", "added", "copies")
COMMAND = sys.executable, "-m", "idiom_spark"
EXAMPLE, YEAR, MODEL = ROOT / "conf/example.toml", "ep-04", "en_core_web_sm"
TEXTS = f'language = "en"\nparser = "{MODEL}"\ntexts = [{{ language = "fr", source = "*.en", target = "*.fr" }}]\n'
FROM_PYTHON = """import sys
from pyspark.sql import SparkSession
from idiom_spark import api
api.rank(SparkSession.builder.config("spark.driver.memory", "3g").getOrCreate(), *sys.argv[1:])
"""
ENTRIES, ANNOTATED_LINES = 30, 2000
TREE = itemgetter(1, 3, 4, 5, 6)


def earlier_rank(name: str, checkout: Path | None, config: Path, out: Path) -> None:
    """`rank` of another release, in this environment. 0.1.0 lacks the setting `originals`."""
    if checkout:
        own = out.with_name(f"{out.name}-corpus")
        shutil.copytree(config.parent.resolve(), own, copy_function=lambda file, link: Path(link).symlink_to(file))
        (own / "earlier.toml").write_text(re.sub(r"(?ms)^originals = \[.*?\]\n", "", config.read_text()))
        # Spark's workers import from the working folder first.
        command = "env", "-C", checkout, "./submit.sh", "rank", own / "earlier.toml", "--out", out
        measure(f"{name}: earlier rank", *command, PYSPARK_DRIVER_PYTHON=sys.executable, PYTHONPATH=checkout)


def other_jobs(name: str, config: Path, text: Path, out: Path, *command: object) -> None:
    """All that builds on the ranking in OUT, or on its corpus."""
    ranked = pd.read_parquet(out / "rank/latest/rankings", columns=["expression", "idiom_score"])
    best, entries, sample = (
        ranked.nlargest(ENTRIES, "idiom_score")["expression"],
        out / "idioms.txt",
        out / "sample.txt",
    )
    entries.write_text("\n".join(best) + "\n")
    sample.write_text("\n".join(lines_of(text)[:ANNOTATED_LINES]) + "\n")
    jobs = {
        "rank, unchanged": ("rank", config),
        "dictionary": ("dictionary", entries, "--corpus", config),
        "ngrams": ("ngrams", config),
        "classify": ("classify", config, "--expressions", entries),
        "annotate": ("annotate", sample, "--expressions", out),
        "merge": ("merge",),
    }
    readers = {
        "show": ("show", out, best.iloc[0]),
        "export": ("export", out, "--to", out / "idioms.xlsx"),
        "report": ("report", out, "--to", out / "idioms.html"),
    }
    for job, arguments in ({job: (*own, "--out", out) for job, own in jobs.items()} | readers).items():
        measure(f"{name}: {job}", *command, *arguments)


def example(work: Path, earlier: Path | None) -> None:
    script = sys.executable, "-c", FROM_PYTHON, EXAMPLE, work / "python"
    measure("example, Python: rank", *script, PYSPARK_PYTHON=sys.executable)
    for name, command in ("submit.sh", [ROOT / "submit.sh"]), ("command", COMMAND):
        measure(f"example, {name}: rank", *command, "rank", EXAMPLE, "--out", work / name)
        other_jobs(f"example, {name}", EXAMPLE, EXAMPLE.parent / "example/de-en/text.de", work / name, *command)
    earlier_rank("example", earlier, EXAMPLE, work / "earlier")


def add_years(files: list[Path], work: Path) -> Path:
    """Link them into the corpus, and give its config."""
    (folder := work / "text").mkdir(parents=True, exist_ok=True)
    for file in files:
        (folder / file.name).symlink_to(file)
    (folder / "text.toml").write_text(TEXTS)
    return folder / "text.toml"


def prepare_and_rank(name: str, files: list[Path], work: Path) -> Path:
    """Gives the prepared corpus's config."""
    out, prepared = work / "out", work / "out/prepare/latest/corpus.toml"
    measure(f"{name}: prepare", ROOT / "submit.sh", "prepare", add_years(files, work), "--out", out)
    measure(f"{name}: rank", ROOT / "submit.sh", "rank", prepared, "--out", out)
    return prepared


def trees(files: list[Path]) -> list[list[list[str]]]:
    """Each sentence's forms, tags, features and heads."""
    lines = [line for file in files for line in lines_of(file) if not line.startswith("# ")]
    sentences = (list(own) for is_word, own in groupby(lines, bool) if is_word)
    return [[[cell or "_" for cell in TREE(line.split("\t"))] for line in own] for own in sentences]


def year(folder: Path, work: Path, earlier: Path | None, by_hand: Path | None) -> None:
    sides = [folder / f"{YEAR}.{code}" for code in ("en", "fr")]
    prepared = prepare_and_rank("year", sides, work)
    other_jobs("year", prepared, sides[0], work / "out", *COMMAND)
    earlier_rank("year", earlier, prepared, work / "earlier")
    if by_hand:
        measure("year: by hand", sys.executable, by_hand, MODEL, *sides, "fr", work / "hand")
        parsed = sorted(prepared.parent.glob("parses/*")), [work / "hand/parses.conllu"]
        alike = [first == second for first, second in zip(*map(trees, parsed), strict=False)]
        print(f"{np.mean(alike):.1%} of {len(alike):,} lines have the same tokens, tags and heads")


def years(folder: Path, work: Path, earlier: Path | None) -> None:
    prepared = prepare_and_rank("all years", sorted(folder.glob("ep-*")), work)
    earlier_rank("all years", earlier, prepared, work / "earlier")


def added(folder: Path, work: Path) -> None:
    files = sorted(folder.glob("ep-*"))
    prepare_and_rank("other years", [file for file in files if file.stem != YEAR], work)
    prepare_and_rank("one year added", [file for file in files if file.stem == YEAR], work)


def main() -> None:
    def path(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", type=path)
    parser.add_argument("--years", type=path, help="a folder with ep-YY.en and ep-YY.fr, a sentence a line")
    parser.add_argument("--copies", type=path)
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=GROUPS)
    parser.add_argument("--earlier", type=path, help="a checkout of the release to compare with")
    parser.add_argument("--by-hand", type=path, help="a script that takes MODEL SOURCE TARGET LANGUAGE OUT")
    parser.add_argument("--baseline", type=path, default=ROOT / "benchmarks/baseline.py", help="one that takes CONFIG")
    given = parser.parse_args()
    if "example" in given.only:
        example(given.work / "example", given.earlier)
    if "year" in given.only and given.years:
        year(given.years, given.work / "year", given.earlier, given.by_hand)
    if "years" in given.only and given.years:
        years(given.years, given.work / "years", given.earlier)
    if "added" in given.only and given.years:
        added(given.years, given.work / "added")
    if "copies" in given.only and given.copies:
        copies.scenarios(given.copies, given.work / "copies", given.baseline)


if __name__ == "__main__":
    main()
