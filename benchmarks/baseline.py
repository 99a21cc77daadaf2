"""python benchmarks/baseline.py CONFIG: log-likelihood, entropy and pda in one process, with plain dictionaries.

The yardstick for speed. It takes clean files with TIGER labels, and only pairs that are tokenised like their parse.
"""

import gzip
import math
import re
import sys
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

Expression = tuple[str, ...]
Found = list[tuple[Expression, list[int]]]


def read(folder: Path, patterns: str | list[str]) -> Iterator[str]:
    for pattern in [patterns] if isinstance(patterns, str) else patterns:
        for path in sorted(folder.glob(pattern)):
            with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
                yield from lines


def find(words: list[list[str]]) -> Found:
    heads = [int(word[6]) - 1 for word in words]
    below = {heads[at]: at for at, word in enumerate(words) if word[7] == "oc" and word[4][0] == "V"}
    found = []
    for at, word in enumerate(words):
        if word[4] != "NN" or heads[at] < 0:
            continue
        in_phrase = word[7] == "nk" and words[heads[at]][4].startswith("APPR")
        slots = [heads[at], at] if in_phrase else [at]
        verb = heads[slots[0]]
        if (in_phrase or word[7] == "oa") and verb >= 0 and words[verb][4][0] == "V":
            while words[verb][4][1] != "V" and verb in below:
                verb = below[verb]
            found.append((tuple(words[slot][2] for slot in (*slots, verb)), [*slots, verb]))
    return found


def pairs(folder: Path, alignment: dict[str, str]) -> Iterator[tuple[str, list[tuple[int, str]]]]:
    """Each source sentence, with the source position and the target word of each link."""
    if "giza" in alignment:
        lines = read(folder, alignment["giza"])
        for _, plain, braced in zip(lines, lines, lines, strict=True):
            target, source = plain.split(), re.findall(r"(\S+) \(\{([\d ]*)\}\)", braced)[1:]
            links = [(at, target[int(to) - 1]) for at, (_, listed) in enumerate(source) for to in listed.split()]
            yield " ".join(word for word, _ in source), links
        return
    for text, plain, listed in zip(
        *(read(folder, alignment[role]) for role in ("source", "target", "links")), strict=True
    ):
        target, ends = plain.split(), (link.split("-") for link in listed.split())
        yield text.strip(), [(int(at), target[int(to)]) for at, to in ends]


def g_squared(both: int, first: int, second: int, total: int) -> float:
    def sum_of(*counts: int) -> float:
        return sum(count * math.log(count) for count in counts if count)

    cells = sum_of(both, first - both, second - both, total - first - second + both)
    return 2 * (cells - sum_of(first, total - first, second, total - second) + sum_of(total))


def main(path: Path) -> None:
    config = tomllib.loads(path.read_text(encoding="utf-8"))
    parses: dict[str, tuple[list[str], Found]] = {}
    counts = Counter[Expression]()
    for is_word, lines in groupby(read(path.parent, config["parses"]), lambda line: line[0].isdigit()):
        if is_word:
            words = [line.split("\t") for line in lines]
            found = find(words)
            parses[" ".join(word[1] for word in words).lower()] = [sys.intern(word[2]) for word in words], found
            counts.update(expression for expression, _ in found)
    firsts, seconds, totals = Counter[Expression](), Counter[tuple[int, str]](), Counter[int]()
    for expression, count in counts.items():
        firsts[expression[:-1]] += count
        seconds[len(expression), expression[-1]] += count
        totals[len(expression)] += count

    for alignment in config["alignments"]:
        lexicon: dict[str, Counter[str]] = defaultdict(Counter)
        inside: dict[Expression, dict[int, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        for text, links in pairs(path.parent, alignment):
            if text not in parses:
                continue
            lemmas, found = parses[text]
            targets = defaultdict(list)
            for at, target in links:
                lexicon[lemmas[at]][target] += 1
                targets[at].append(target)
            for expression, slots in found:
                if counts[expression] >= config["candidates"]["min_frequency"]:
                    for slot, at in enumerate(slots):
                        if at in targets:
                            inside[expression][slot].update(targets[at])
        usual = {lemma: [target for target, _ in linked.most_common(4)] for lemma, linked in lexicon.items()}
        for expression, words_links in inside.items():
            size, count = len(expression), counts[expression]
            entropies = [
                sum(n / own.total() * math.log(own.total() / n) for n in own.values()) for own in words_links.values()
            ]
            default = sum(own[target] for slot, own in words_links.items() for target in usual[expression[slot]])
            association = g_squared(count, firsts[expression[:-1]], seconds[size, expression[-1]], totals[size])
            pda = default / sum(own.total() for own in words_links.values())
            print(
                " ".join(expression),
                alignment["language"],
                count,
                association,
                sum(entropies) / len(entropies),
                pda,
                sep="\t",
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
