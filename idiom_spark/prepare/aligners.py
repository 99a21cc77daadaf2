"""Two word aligners behind one interface. Both are Östling and Tiedemann's (2016) Bayesian HMM with fertility.

Each runs in both directions on words cut to several lengths, since short stems have more evidence and long ones are
less ambiguous. The runs then vote.
"""

from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from typing import Protocol

import numpy as np
import pyarrow as pa

from idiom_spark.execution.arrays import Array
from idiom_spark.prepare.eflomal import Eflomal
from idiom_spark.prepare.runs import Bitext, elected
from idiom_spark.prepare.thot import Thot


class Aligner(Protocol):
    package: str

    def models(self, lengths: Sequence[int]) -> int:
        """How many models it learns from a sample, each by itself."""

    def learn(self, text: Bitext, lengths: Sequence[int], model: int) -> bytes: ...

    def runs(self, text: Bitext, lengths: Sequence[int], models: Sequence[bytes]) -> Iterator[list[Array]]:
        """The forward runs, and then the reverse ones."""


ALIGNERS: dict[str, Aligner] = {"eflomal": Eflomal(), "thot": Thot()}


def choose_aligner(name: str) -> str:
    return name if name != "auto" else "eflomal" if find_spec("eflomal") else "thot"


def pharaoh_lines(
    aligner: str, text: Bitext, lengths: Sequence[int], models: Sequence[bytes]
) -> tuple[pa.Array, pa.Array]:
    """Forward and reverse links, both with the source's position first."""
    forward_runs, reverse_runs = ALIGNERS[aligner].runs(text, lengths, models)
    forward, reverse = elected(forward_runs, reverse_runs), elected(reverse_runs, forward_runs)
    targets, sources = np.flatnonzero(forward >= 0), np.flatnonzero(reverse >= 0)
    return text.pharaoh(forward[targets], targets), text.pharaoh(sources, reverse[sources])
