"""Two word aligners behind one interface. Both are Östling and Tiedemann's (2016) Bayesian HMM with fertility.

Each works in one direction, and gives every target word at most one source word. It runs on words cut to several
lengths, since short stems have more evidence and long ones are less ambiguous, and a link needs most of the runs.
"""

import io
import math
import sys
import tempfile
import zipfile
from collections import Counter
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Protocol

from idiom_spark.errors import IdiomSparkError

Sentences = Sequence[list[str]]
Links = list[tuple[int, int]]

LEARNING, WITH_PRIORS = (2500, 12), (800, 4)  # arguments of `_sweeps`


class Aligner(Protocol):
    package: str

    def learn(self, sources: Sentences, targets: Sentences) -> bytes: ...

    def align(self, sources: Sentences, targets: Sentences, priors: bytes) -> list[Links]: ...


def _sweeps(pairs: int, effort: int, least: int) -> tuple[int, int, int]:
    """The sampler's rounds for IBM model 1, the HMM and the full model. A larger text needs fewer."""
    full = min(max(round(effort / math.sqrt(pairs)), least), 100)
    return max(full // 4, 1), max(full // 4, 1), full


class Eflomal:
    """The sample's links become priors, and the sampler goes on learning from each shard."""

    package = "eflomal"

    def learn(self, sources: Sentences, targets: Sentences) -> bytes:
        import eflomal

        links = _run_eflomal(sources, targets, None, _sweeps(len(sources), *LEARNING))
        counts = eflomal.calculate_priors(map(" ".join, sources), map(" ".join, targets), links, [""] * len(links))
        written = io.StringIO()
        eflomal.write_priors(written, counts[0], counts[1], {}, counts[3], {})
        return written.getvalue().encode()

    def align(self, sources: Sentences, targets: Sentences, priors: bytes) -> list[Links]:
        lines = _run_eflomal(sources, targets, priors.decode().split("\n")[:-1], _sweeps(len(sources), *WITH_PRIORS))
        return [[(int(i), int(j)) for i, j in (link.split("-") for link in line.split())] for line in lines]


def _run_eflomal(
    sources: Sentences, targets: Sentences, priors: list[str] | None, sweeps: tuple[int, ...]
) -> list[str]:
    import eflomal

    with tempfile.NamedTemporaryFile("r") as output:
        aligner = eflomal.Aligner(n_samplers=1, n_iterations=sweeps)
        aligner.align(map(" ".join, sources), map(" ".join, targets), output.name, priors_input=priors)
        lines = output.read().splitlines()
    if len(lines) != len(sources):  # eflomal ignores the exit code of its own program
        raise IdiomSparkError("eflomal stopped before it had aligned all pairs. It may have run out of memory.")
    return lines


class Thot:
    """SIL Thot's implementation. It installs from wheels and is seeded, but learns from the sample alone."""

    package = "sil-thot"

    def learn(self, sources: Sentences, targets: Sentences) -> bytes:
        from thot.alignment import EflomalAlignmentModel

        model = EflomalAlignmentModel()
        model.num_samplers, model.deterministic = 1, True
        for source, target in zip(sources, targets, strict=True):
            model.add_sentence_pair(source, target)
        model.set_iterations(*_sweeps(len(sources), *LEARNING))
        model.start_training()
        for _ in range(model.scheduled_iterations):
            model.train()
        model.end_training()
        packed = io.BytesIO()
        with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            if not model.print(f"{folder}/model"):
                raise IdiomSparkError(f"Thot could not write its model to {folder}. The disk may be full.")
            for file in Path(folder).iterdir():
                # The model must have files for its training text, but does not need the text.
                archive.writestr(file.name, b"" if file.suffix in (".src", ".trg", ".srctrgc") else file.read_bytes())
        return packed.getvalue()

    def align(self, sources: Sentences, targets: Sentences, priors: bytes) -> list[Links]:
        from thot.alignment import EflomalAlignmentModel

        model = EflomalAlignmentModel()
        with tempfile.TemporaryDirectory() as folder:
            zipfile.ZipFile(io.BytesIO(priors)).extractall(folder)
            if not model.load(f"{folder}/model"):
                raise IdiomSparkError("Thot could not read the model that it saved.")
            found = model.get_best_alignments(sources, targets)
        return [[(i - 1, j) for j, i in enumerate(matrix.to_list()) if i] for _, matrix in found]


ALIGNERS: dict[str, Aligner] = {"eflomal": Eflomal(), "thot": Thot()}


def choose_aligner(name: str) -> str:
    return name if name != "auto" else "eflomal" if find_spec("eflomal") else "thot"


def stems(lines: Sequence[str], letters: int) -> list[list[str]]:
    """Cut words to their first letters, so that inflected forms and compounds share their counts."""
    return [[sys.intern(token[: letters or None]) for token in line.lower().split()] for line in lines]


def models_of(lengths: Sequence[int]) -> list[tuple[bool, int]]:
    """Whether each model of a language is the reverse one, and the length of its stems."""
    return [(reverse, letters) for reverse in (False, True) for letters in lengths]


def _given(sources: Sequence[str], targets: Sequence[str], reverse: bool, letters: int) -> tuple[Sentences, Sentences]:
    first, second = (targets, sources) if reverse else (sources, targets)
    return stems(first, letters), stems(second, letters)


def learn_priors(aligner: str, sources: Sequence[str], targets: Sequence[str], model: tuple[bool, int]) -> bytes:
    return ALIGNERS[aligner].learn(*_given(sources, targets, *model))


def pharaoh_lines(
    aligner: str, sources: Sequence[str], targets: Sequence[str], priors: Mapping[tuple[bool, int], bytes]
) -> list[list[str]]:
    """Forward and reverse links, both with the source's position first."""
    directions = []
    for reverse in (False, True):
        models = [model for model in priors if model[0] == reverse]
        runs = [ALIGNERS[aligner].align(*_given(sources, targets, *model), priors[model]) for model in models]
        directions.append([majority(links, reverse) for links in zip(*runs, strict=True)])
    return directions


def majority(runs: Sequence[Links], reverse: bool) -> str:
    votes = Counter(chain.from_iterable(runs))
    kept = sorted(link[::-1] if reverse else link for link, count in votes.items() if 2 * count > len(runs))
    return " ".join([f"{i}-{j}" for i, j in kept])
