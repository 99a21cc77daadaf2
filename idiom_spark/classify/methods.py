"""The methods by name, and which one runs when the user names none."""

from dataclasses import dataclass

from idiom_spark.classify.learners import (
    Kernel,
    Learner,
    Logistic,
    Nearest,
    cosine_distance,
    frobenius_distance,
    spectral_distance,
)
from idiom_spark.errors import ConfigError

TRAINED: dict[str, Learner] = {
    "encoder": Kernel(),
    "words": Logistic(shared=3, own=3),
    "katz": Nearest(cosine_distance),
    "p-idf": Logistic(shared=0.3, own=0.3),
    "p-tf-idf": Logistic(shared=0.3, own=0.3),
    "covar-frobenius": Nearest(frobenius_distance),
    "covar-spectral": Nearest(spectral_distance),
}
UNLABELLED = ("examples", "translations", "cues", "canonical", "diff-forms", "diff-words", "cohesion", "clusters")
WITH_ENCODER = ("encoder", "examples", "translations")
WITH_CORPUS = ("translations", "clusters")
WITH_VECTORS = ("katz", "p-idf", "p-tf-idf", "covar-frobenius", "covar-spectral", "cohesion")


@dataclass(frozen=True)
class Given:
    """Which optional inputs the user gave."""

    training: bool = False
    corpus: bool = False
    vectors: bool = False
    encoder: bool = False


def choose(method: str | None, given: Given) -> str:
    """The method that was asked for, or else the best. A corpus also serves to name the language."""
    method = method or ("encoder" if given.training else "examples")
    needs = {
        "--train": (given.training, method in TRAINED, method in TRAINED, ", ".join(TRAINED)),
        "a corpus's CONFIG": (given.corpus, method in WITH_CORPUS, True, ""),
        "--vectors": (given.vectors, False, method in WITH_VECTORS, ", ".join(WITH_VECTORS)),
        "--encoder": (given.encoder, False, method in WITH_ENCODER, ", ".join(WITH_ENCODER)),
    }
    for name, (is_given, is_needed, is_used, users) in needs.items():
        if is_needed and not is_given:
            raise ConfigError(f"the method {method} needs {name}.")
        if is_given and not is_used:
            raise ConfigError(f"the method {method} does not use {name}. Drop it, or choose with --method: {users}.")
    return method
