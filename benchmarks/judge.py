"""Write idiom_spark/classify/judge.json: python -m benchmarks.judge DATA

The default encoder's direction comes from the program's own examples. Four numbers come from logistic regression on
the training set of KONVENS 2021: a weight for that direction's score, and one for each of three cues.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from scipy import optimize
from scipy.special import expit

from benchmarks.classify import read, remember_vectors
from idiom_spark.classify import encoder, judge
from idiom_spark.classify.uses import LITERAL


def logistic(signals: np.ndarray, is_idiomatic: np.ndarray) -> np.ndarray:
    counts = np.where(is_idiomatic, 1, judge.LITERAL_WEIGHT)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = signals @ weights
        return counts @ (np.logaddexp(0, odds) - is_idiomatic * odds), counts * (expit(odds) - is_idiomatic) @ signals

    return optimize.minimize(loss, np.zeros(signals.shape[1]), jac=True).x


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of real corpora")
    parser.add_argument("--vectors", type=Path, help="a file in which to keep the encoder's vectors between runs")
    arguments = parser.parse_args()
    uses = read("de", arguments.data / "gold" / "konvens-train.tsv.gz")
    with remember_vectors(arguments.vectors):
        direction = judge.direction_of(encoder.encode(encoder.DEFAULT_ENCODER, judge.examples()), judge.examples())
        vectors = encoder.encode(encoder.DEFAULT_ENCODER, uses)
    signals = {"examples": judge.along(vectors, direction), **judge.cues_of(uses, "de")}
    found = logistic(np.column_stack(list(signals.values())), np.array([use.label != LITERAL for use in uses]))
    weights = dict(zip(signals, found.round(2).tolist(), strict=True))
    fitted = {"weights": weights, "direction": [float(f"{each:.5g}") for each in direction]}
    Path(judge.__file__).with_name("judge.json").write_text(json.dumps(fitted) + "\n", encoding="utf-8")
    print(weights)


if __name__ == "__main__":
    main()
