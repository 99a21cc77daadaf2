"""Measure `prepare`: the error rate of its word links, and its speed beside spaCy and eflomal run by hand."""

import argparse
import gzip
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import numpy as np
import pyarrow as pa

from idiom_spark.corpus.pairs import Links
from idiom_spark.corpus.symmetrise import symmetrise
from idiom_spark.prepare.aligners import ALIGNERS, pharaoh_lines
from idiom_spark.prepare.config import Aligning
from idiom_spark.prepare.runs import Bitext

# Settings were chosen on this many of the gold pairs, so the rest are reported apart.
DEVELOPMENT = 150
TREE = itemgetter(1, 3, 4, 5, 6)


def lines_of(path: Path) -> list[str]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return data.decode().split("\n")[:-1]


def error_rates(forward: list[str], reverse: list[str], gold: list[str]) -> str:
    """Och and Ney's (2003) alignment error rate after grow-diag-final-and. The gold counts from 1."""

    def cells(lines: list[str], sign: str = "-", first: int = 0) -> set[tuple[int, int, int]]:
        found = ((pair, link) for pair, line in enumerate(lines) for link in re.findall(rf"(\d+){sign}(\d+)", line))
        return {(pair, int(i) - first, int(j) - first) for pair, (i, j) in found}

    both = symmetrise(
        *(Links(*np.array(sorted(cells(lines))).T) for lines in (forward, reverse)), "grow-diag-final-and"
    )
    links = set(zip(both.pair.tolist(), both.source.tolist(), both.target.tolist(), strict=True))
    rates = []
    for name, pairs in (
        ("all", range(len(gold))),
        ("development", range(DEVELOPMENT)),
        ("rest", range(DEVELOPMENT, len(gold))),
    ):
        found, sure, possible = (
            {link for link in each if link[0] in pairs} for each in (links, cells(gold, "-", 1), cells(gold, "[-p]", 1))
        )
        rates.append(f"{name} {1 - (len(found & sure) + len(found & possible)) / (len(found) + len(sure)):.3f}")
    return ", ".join(rates)


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def links(arguments: argparse.Namespace) -> None:
    """The gold pairs stand at the end of the text, so only the last shard is aligned."""
    os.environ["OMP_NUM_THREADS"] = "1"
    data, settings = arguments.data, Aligning()
    gold = lines_of(data / "gold/rwth.links")
    sources, targets = (
        lines_of(data / f"europarl-de/de-en/text.{code}.gz") + lines_of(data / f"gold/rwth.{code}")
        for code in ("de", "en")
    )

    def bitext(pairs: slice) -> Bitext:
        return Bitext.of(*(pa.array([" ".join(line.split()) for line in side[pairs]]) for side in (sources, targets)))

    start, step = cpu_seconds(), arguments.sample_one_in
    aligner, sample = ALIGNERS[arguments.aligner], bitext(slice(None, None, step))
    priors = [aligner.learn(sample, settings.stems, model) for model in range(aligner.models(settings.stems))]
    print(f"priors from {len(sample):,} pairs in {cpu_seconds() - start:.0f} CPU s", flush=True)
    for shards in arguments.shards:
        start, size = cpu_seconds(), len(sources) // shards
        found = pharaoh_lines(arguments.aligner, bitext(slice(-size, None)), settings.stems, priors)
        forward, reverse = (lines[-len(gold) :].to_pylist() for lines in found)
        rates = f"{error_rates(forward, reverse, gold)}; forward alone: {error_rates(forward, forward, gold)}"
        print(f"1 of {shards} shards, {size:,} pairs in {cpu_seconds() - start:.0f} CPU s: {rates}", flush=True)


def family_seconds(ancestor: int) -> dict[int, float]:
    """The CPU time of a process and of each below it, on Linux."""
    stats = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            stats[int(path.parent.name)] = path.read_text().rpartition(")")[2].split()
    family = [ancestor] if ancestor in stats else []
    for parent in family:
        family += [child for child, fields in stats.items() if int(fields[1]) == parent]
    return {member: sum(map(int, stats[member][11:13])) / os.sysconf("SC_CLK_TCK") for member in family}


def timed(name: str, *command: object) -> float:
    """Run Python. Nobody waits for Spark's workers, so their CPU time is read while they live."""
    start, used = time.monotonic(), {}
    with subprocess.Popen([sys.executable, *map(str, command)]) as process:
        while process.poll() is None:
            used |= family_seconds(process.pid)
            time.sleep(0.2)
    if process.returncode:
        sys.exit(f"{name} failed")
    seconds = time.monotonic() - start
    print(f"{name}: {seconds:.0f} s, {sum(used.values()):.0f} CPU s", flush=True)
    return seconds


def trees(files: list[Path]) -> list[list[list[str]]]:
    """Each sentence's forms, tags, features and heads."""
    lines = [line for file in files for line in lines_of(file) if not line.startswith("# ")]
    sentences = (list(own) for is_word, own in groupby(lines, bool) if is_word)
    return [[[cell or "_" for cell in TREE(line.split("\t"))] for line in own] for own in sentences]


def whole(arguments: argparse.Namespace) -> None:
    """The files' endings are their languages. The pairs after `--pairs` then come as a further file."""
    sides = arguments.source, arguments.target
    own, other = (side.suffix[1:] for side in sides)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def add(name: str, pairs: slice) -> None:
            for side in sides:
                (folder / f"{name}{side.suffix}").write_text("".join(f"{line}\n" for line in lines_of(side)[pairs]))

        settings = f'language = "{own}"\nparser = "{arguments.model}"\n'
        texts = f'texts = [{{ language = "{other}", source = "*.{own}", target = "*.{other}" }}]'
        (folder / "text.toml").write_text(settings + texts)
        prepare = "-m", "idiom_spark", "prepare", folder / "text.toml", "--out", folder / "out"
        add("a", slice(arguments.pairs))
        ours = timed("prepare", *prepare)
        if arguments.by_hand:
            files = folder / f"a.{own}", folder / f"a.{other}"
            theirs = timed("by hand", arguments.by_hand, arguments.model, *files, other, folder / "hand")
            print(f"prepare is {theirs / ours:.2f} times as fast")
            parsed = sorted(folder.glob("out/prepare/latest/parses/*")), [folder / "hand/parses.conllu"]
            alike = [first == second for first, second in zip(*map(trees, parsed), strict=False)]
            print(f"{np.mean(alike):.1%} of {len(alike):,} lines have the same tokens, tags and heads")
        if arguments.added:
            add("b", slice(arguments.pairs, arguments.pairs + arguments.added))
            print(f"the addition takes {timed('added', *prepare) / ours:.0%} of the first run")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    aligning, timing = commands.add_parser("links"), commands.add_parser("whole")
    aligning.add_argument("data", type=Path, help="the folder with europarl-de/ and gold/")
    aligning.add_argument("--aligner", default="eflomal")
    aligning.add_argument("--shards", type=int, nargs="+", default=[1, 4])
    aligning.add_argument("--sample-one-in", type=int, default=1, metavar="N", help="learn priors from every Nth pair")
    aligning.set_defaults(run=links)
    timing.add_argument("model", help="spaCy's model for the source")
    timing.add_argument("source", type=Path, help="a file of lines, such as ep-04.en")
    timing.add_argument("target", type=Path)
    timing.add_argument("--pairs", type=int, default=10**9, help="take only the first")
    timing.add_argument("--added", type=int, default=0, help="then add so many of the pairs after those")
    timing.add_argument("--by-hand", type=Path, help="a script that takes MODEL SOURCE TARGET LANGUAGE OUT")
    timing.set_defaults(run=whole)
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
