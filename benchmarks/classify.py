"""The figures of docs/classify.md: python -m benchmarks.classify DATA [METHOD...]

KONVENS is trained on its training set and scored on dev. The Russian corpus is cross-validated in five folds, and
scored on five idioms. A last line times an expression with 100,000 occurrences.
"""

import argparse
import json
import pickle
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pyarrow as pa

from idiom_spark.classify import encoder, labelling
from idiom_spark.classify.lexis import lexis_of
from idiom_spark.classify.methods import TRAINED, UNLABELLED, WITH_CORPUS
from idiom_spark.classify.occurrences import Clustering, cluster_expressions
from idiom_spark.classify.reading import read_uses, with_marks
from idiom_spark.classify.scoring import evaluate_labels
from idiom_spark.classify.tables import CONTEXTS
from idiom_spark.classify.uses import Use

RUSSIAN = ("с блеском", "на высоте", "через голову", "против течения", "на свою голову")
FOLDS = 5


def read(language: str, *paths: Path) -> list[Use]:
    return [
        use for use in with_marks([use for path in paths for use in read_uses(path)], lexis_of(language)) if use.marks
    ]


@contextmanager
def remember_vectors(file: Path | None) -> Iterator[None]:
    """In the block each use is encoded once, and with a `file` once in all runs."""
    known, encode = pickle.loads(file.read_bytes()) if file and file.exists() else {}, encoder.encode

    def remembered(name: str, uses: list[Use]) -> np.ndarray:
        keys = [(name, use.window(encoder.WINDOW).tagged()) for use in uses]
        new = {key: use for key, use in zip(keys, uses, strict=True) if key not in known}
        known.update(zip(new, encode(name, list(new.values())), strict=True) if new else ())
        return np.array([known[key] for key in keys])

    with patch.object(encoder, "encode", remembered):
        yield
    if file:
        file.write_bytes(pickle.dumps(known))


def scored(uses: list[Use], probabilities: np.ndarray, seen: set[str]) -> dict:
    trained = [int(use.expression in seen) for use in uses]
    return evaluate_labels(
        labelling.label_table(uses, probabilities, [""] * len(uses), trained, 0.5).to_pandas(), uses, ""
    )


def konvens(method: str, train: list[Use], dev: list[Use]) -> dict[str, float]:
    if method in TRAINED:
        probabilities = labelling.train(method, train, "de").probabilities(dev, "de")
    else:
        probabilities = labelling.without_labels(method, dev, "de")
    result = scored(dev, probabilities, {use.expression for use in train})
    names = ("accuracy", "balanced_accuracy", "f1", "calibration_error")
    return {name: result["all"][name] for name in names} | {"unseen_f1": result["unseen"]["f1"]}


def russian(method: str, uses: list[Use]) -> dict[str, float]:
    if method in TRAINED:
        folds, probabilities = np.random.default_rng(0).permutation(len(uses)) % FOLDS, np.zeros(len(uses))
        for fold in range(FOLDS):
            kept, held = ([uses[n] for n in np.flatnonzero(flags)] for flags in (folds != fold, folds == fold))
            probabilities[folds == fold] = labelling.train(method, kept, "ru").probabilities(held, "ru")
    else:
        probabilities = labelling.without_labels(method, uses, "ru")
    expressions = scored(uses, probabilities, set())["expressions"]
    each = {name: expressions[name]["balanced_accuracy"] for name in RUSSIAN}
    return {"russian": float(np.mean(list(each.values()))), **each}


def seconds_for_one_expression(size: int = 100_000) -> float:
    random, numbers = np.random.default_rng(0), np.arange(size)
    words = ["\t".join(map(str, row)) for row in random.zipf(1.3, (size, 30)) % 50_000]
    contexts = CONTEXTS.batch(
        size, id=1, part=1, line=numbers, parse_id=numbers, positions=0, words=words, context=words, marks=""
    )
    targets = ["\t".join(map(str, row)) for row in random.zipf(1.5, (size, 3))]
    pairs = pa.array([[{"language": "en", "targets": each}] for each in targets])
    rows = contexts.append_column("pairs", pairs).append_column("surprisal", pa.array(random.exponential(3, size)))
    start = time.process_time()
    list(cluster_expressions(rows, set(), Clustering()))
    return time.process_time() - start


def main() -> None:
    methods = [name for name in (*TRAINED, *UNLABELLED) if name not in WITH_CORPUS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of real corpora")
    parser.add_argument("methods", nargs="*", default=methods)
    parser.add_argument("--vectors", type=Path, help="a file in which to keep the encoder's vectors between runs")
    arguments = parser.parse_args()
    gold = arguments.data / "gold"
    train, dev = (read("de", gold / f"konvens-{split}.tsv.gz") for split in ("train", "dev"))
    in_russian = read("ru", *sorted(gold.glob("ru-idioms-*.zip")))
    for method in arguments.methods:
        start = time.process_time()
        with remember_vectors(arguments.vectors):
            figures = konvens(method, train, dev) | {"cpu_seconds": time.process_time() - start}
            figures |= russian(method, in_russian)
        print(
            method,
            json.dumps({name: round(value, 3) for name, value in figures.items()}, ensure_ascii=False),
            flush=True,
        )
    print(f"100,000 occurrences: {seconds_for_one_expression():.1f} s")


if __name__ == "__main__":
    main()
