"""The `rankings` table of a job other than `rank`: what `evaluate`, `export`, `show` and `report` need of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from idiom_spark.config.signals import Measure
from idiom_spark.schemas import DOUBLE, INT, LONG, STRING
from idiom_spark.schemas.table import Table


@dataclass(frozen=True)
class Listing:
    """What a job's columns mean."""

    pattern: str
    score: str
    frequency: str = "occurrences in the corpus"
    unit: str = "occurrence"  # what `frequency` counts
    measures: Mapping[str, Measure] = field(default_factory=dict)
    more: Mapping[str, tuple[pa.DataType, str]] = field(default_factory=dict)

    @property
    def table(self) -> Table:
        return Table(
            "rankings",
            1,
            rank=(INT, "1 is first, within the pattern"),
            expression=(STRING, "the expression as it is written"),
            pattern=(STRING, self.pattern),
            lemmas=(STRING, "with `pattern`, the key of an expression"),
            score=(DOUBLE, self.score),
            frequency=(LONG, self.frequency),
            **{name: (DOUBLE, measure.comment) for name, measure in self.measures.items()},
            **self.more,
            note=(STRING, "why it is listed"),
        )

    @property
    def details(self) -> dict[str, Any]:
        """For the release's manifest."""
        measures = {"score": Measure(1, self.score), "frequency": Measure(1, self.frequency), **self.measures}
        return {
            "measures": {name: measure.direction for name, measure in measures.items()},
            "legend": {name: {"direction": each.direction, "comment": each.comment} for name, each in measures.items()},
            "unit": self.unit,
        }
