"""NLTK's collocation finders on a corpus's parses, doing what `ngrams` does by default. Time both with `time`."""

import argparse
import gzip
import time
import tomllib
from collections.abc import Iterator
from pathlib import Path

from nltk.collocations import BigramCollocationFinder, TrigramCollocationFinder
from nltk.metrics import BigramAssocMeasures, TrigramAssocMeasures

MIN_FREQUENCY = 5
MEASURES = ("pmi", "student_t", "chi_sq", "likelihood_ratio")


def sentences(files: list[Path]) -> Iterator[list[str]]:
    lemmas: list[str] = []
    for file in files:
        with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8") as lines:
            for line in lines:
                cells = line.split("\t", 3)
                if cells[0].isdigit():
                    lemmas.append(cells[2])
                elif lemmas and line.isspace():
                    yield lemmas
                    lemmas = []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", type=Path)
    config = parser.parse_args().config
    patterns = tomllib.loads(config.read_text(encoding="utf-8"))["parses"]
    started, known = time.process_time(), {}
    files = sorted(file for pattern in patterns for file in config.parent.glob(pattern))
    corpus = [[known.setdefault(lemma, lemma) for lemma in sentence] for sentence in sentences(files)]
    print(f"read {sum(map(len, corpus)):,} tokens: {time.process_time() - started:.0f} CPU seconds", flush=True)
    for finder, measures in (
        (BigramCollocationFinder, BigramAssocMeasures),
        (TrigramCollocationFinder, TrigramAssocMeasures),
    ):
        found = finder.from_documents(corpus)
        found.apply_freq_filter(MIN_FREQUENCY)
        found.apply_word_filter(lambda word: not any(map(str.isalnum, word)))
        print(f"{finder.__name__} counted: {time.process_time() - started:.0f} CPU seconds so far", flush=True)
        for name in MEASURES:
            scored = len(found.score_ngrams(getattr(measures, name)))
        print(
            f"{finder.__name__} scored {scored:,}: {time.process_time() - started:.0f} CPU seconds so far", flush=True
        )


if __name__ == "__main__":
    main()
