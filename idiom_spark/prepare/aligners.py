"""Two word aligners behind one interface. Both are Östling and Tiedemann's (2016) Bayesian HMM with fertility.

Each works in one direction, and gives every target word at most one source word.
"""

import io
import tempfile
import zipfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from idiom_spark.errors import IdiomSparkError

Sentences = Sequence[list[str]]
Links = list[tuple[int, int]]


class Aligner(Protocol):
    package: str

    def learn(self, sources: Sentences, targets: Sentences) -> bytes: ...

    def align(self, sources: Sentences, targets: Sentences, priors: bytes, opposite: bytes) -> list[Links]:
        """`opposite` are the priors of the other direction."""


class Eflomal:
    """The sample's links become priors, and the sampler goes on learning from each shard."""

    package = "eflomal"

    def learn(self, sources: Sentences, targets: Sentences) -> bytes:
        import eflomal

        links = _run_eflomal(sources, targets, None, samplers=1)
        counts = eflomal.calculate_priors(map(" ".join, sources), map(" ".join, targets), links, [""] * len(links))
        written = io.StringIO()
        eflomal.write_priors(written, counts[0], counts[1], {}, counts[3], {})
        return written.getvalue().encode()

    def align(self, sources: Sentences, targets: Sentences, priors: bytes, opposite: bytes) -> list[Links]:
        lines = _run_eflomal(sources, targets, _agreed(priors, opposite), samplers=3)
        return [[(int(i), int(j)) for i, j in (link.split("-") for link in line.split())] for line in lines]


def _agreed(priors: bytes, opposite: bytes) -> list[str]:
    return priors.decode().split("\n")[:-1]


def _run_eflomal(sources: Sentences, targets: Sentences, priors: list[str] | None, samplers: int) -> list[str]:
    import eflomal

    with tempfile.NamedTemporaryFile("r") as output:
        aligner = eflomal.Aligner(n_samplers=samplers)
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

    def align(self, sources: Sentences, targets: Sentences, priors: bytes, opposite: bytes) -> list[Links]:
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
    """Inflected forms and compounds share their counts if they start alike."""
    return [[token[: letters or None] for token in line.lower().split()] for line in lines]


def learn_priors(aligner: str, sources: Sentences, targets: Sentences, reverse: bool) -> bytes:
    return ALIGNERS[aligner].learn(*((targets, sources) if reverse else (sources, targets)))


def pharaoh_lines(
    aligner: str, sources: Sentences, targets: Sentences, priors: Sequence[bytes]
) -> tuple[list[str], list[str]]:
    """Forward and reverse links, both with the source's position first."""
    forward = ALIGNERS[aligner].align(sources, targets, priors[0], priors[1])
    reverse = ALIGNERS[aligner].align(targets, sources, priors[1], priors[0])
    return (
        [" ".join(f"{i}-{j}" for i, j in sorted(links)) for links in forward],
        [" ".join(f"{i}-{j}" for i, j in sorted(link[::-1] for link in links)) for links in reverse],
    )
