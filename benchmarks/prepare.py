"""Measure `prepare`: the error rate of its word links, and its parsing speed beside one process of spaCy."""

import argparse
import gzip
import os
import re
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

import numpy as np

from idiom_spark.prepare.aligners import learn_priors, models_of, pharaoh_lines
from idiom_spark.prepare.config import Aligning
from idiom_spark.sources.pairs import Links
from idiom_spark.sources.symmetrise import symmetrise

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
    start, step = cpu_seconds(), arguments.sample_one_in
    priors = {
        model: learn_priors(arguments.aligner, sources[::step], targets[::step], model)
        for model in models_of(settings.stems)
    }
    print(f"priors from {len(sources[::step]):,} pairs in {cpu_seconds() - start:.0f} CPU s", flush=True)
    for shards in arguments.shards:
        start, size = cpu_seconds(), len(sources) // shards
        forward, reverse = pharaoh_lines(arguments.aligner, sources[-size:], targets[-size:], priors)
        rates = error_rates(forward[-len(gold) :], reverse[-len(gold) :], gold)
        print(f"1 of {shards} shards, {size:,} pairs in {cpu_seconds() - start:.0f} CPU s: {rates}", flush=True)


ONE_PROCESS = """import spacy, sys, time
nlp, texts = spacy.load(sys.argv[1]), open(sys.argv[2], encoding="utf-8").read().splitlines()
start = time.monotonic()
print(sum(map(len, nlp.pipe(texts))), f"tokens, nlp.pipe alone {time.monotonic() - start:.1f} s")
"""


def parsing(arguments: argparse.Namespace) -> None:
    parts = sorted(arguments.data.glob("europarl-de/de/*.conllu.gz"))
    texts = (
        line.removeprefix("# text = ") for part in parts for line in lines_of(part) if line.startswith("# text = ")
    )
    with tempfile.TemporaryDirectory() as scratch:
        text, config = Path(scratch, "text.de"), Path(scratch, "config.toml")
        text.write_text("".join(f"{line}\n" for line in islice(texts, arguments.sentences)), encoding="utf-8")
        config.write_text(f'language = "de"\nparser = "{arguments.model}"\n[[texts]]\nsource = "text.de"\n')
        for name, command in (
            ("one process", ["-c", ONE_PROCESS, arguments.model, text]),
            ("prepare", ["-m", "idiom_spark", "prepare", config, "--out", Path(scratch, "out")]),
        ):
            start = time.monotonic()
            subprocess.run([sys.executable, *command], check=True)
            print(f"{name}: {time.monotonic() - start:.1f} s in all", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with europarl-de/ and gold/")
    commands = parser.add_subparsers(required=True)
    aligning, timing = commands.add_parser("links"), commands.add_parser("parsing")
    aligning.add_argument("--aligner", default="eflomal")
    aligning.add_argument("--shards", type=int, nargs="+", default=[1, 4])
    aligning.add_argument("--sample-one-in", type=int, default=1, metavar="N", help="learn priors from every Nth pair")
    aligning.set_defaults(run=links)
    timing.add_argument("--model", default="de_core_news_md")
    timing.add_argument("--sentences", type=int, default=40_000)
    timing.set_defaults(run=parsing)
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
