"""The error rate of the word links that `prepare` makes."""

import argparse
import gzip
import os
import re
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with europarl-de/ and gold/")
    parser.add_argument("--aligner", default="eflomal")
    parser.add_argument("--shards", type=int, nargs="+", default=[1, 4])
    parser.add_argument("--sample-one-in", type=int, default=1, metavar="N", help="learn priors from every Nth pair")
    links(parser.parse_args())


if __name__ == "__main__":
    main()
