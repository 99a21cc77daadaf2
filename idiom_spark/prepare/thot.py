"""Word alignment with SIL Thot. It installs from wheels and is seeded, but learns from the sample alone."""

import io
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

import numpy as np

from idiom_spark.corpus.pairs import Tokens
from idiom_spark.errors import IdiomSparkError
from idiom_spark.execution.arrays import Array, rows_of
from idiom_spark.prepare.runs import Bitext, sweeps

LEARNING = (2500, 12)  # arguments of `sweeps`


class Thot:
    """It has a model for each direction and length of the stems."""

    package = "sil-thot"

    def models(self, lengths: Sequence[int]) -> int:
        return 2 * len(lengths)

    def learn(self, text: Bitext, lengths: Sequence[int], model: int) -> bytes:
        return _learn(text.given(*list(product((False, True), lengths))[model]))

    def runs(self, text: Bitext, lengths: Sequence[int], models: Sequence[bytes]) -> Iterator[list[Array]]:
        saved = iter(models)
        return ([_run(text.given(reverse, letters), next(saved)) for letters in lengths] for reverse in (False, True))


def _sentences(side: Tokens) -> list[list[str]]:
    words = np.array(side.tokens.values, object)[side.tokens.codes]
    return [sentence.tolist() for sentence in np.split(words, side.offsets[1:-1])]


def _learn(given: Bitext) -> bytes:
    from thot.alignment import EflomalAlignmentModel

    model = EflomalAlignmentModel()
    model.num_samplers, model.deterministic = 1, True
    for source, target in zip(_sentences(given.source), _sentences(given.target), strict=True):
        model.add_sentence_pair(source, target)
    model.set_iterations(*sweeps(len(given), *LEARNING))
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


def _run(given: Bitext, saved: bytes) -> Array:
    from thot.alignment import EflomalAlignmentModel

    model = EflomalAlignmentModel()
    with tempfile.TemporaryDirectory() as folder:
        zipfile.ZipFile(io.BytesIO(saved)).extractall(folder)
        if not model.load(f"{folder}/model"):
            raise IdiomSparkError("Thot could not read the model that it saved.")
        found = model.get_best_alignments(_sentences(given.source), _sentences(given.target))
    positions = np.concatenate([matrix.to_list() for _, matrix in found])  # from 1
    return np.where(positions > 0, given.source.offsets[rows_of(given.target.offsets)] + positions - 1, -1)
