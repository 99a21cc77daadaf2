"""How far the review has got."""

from typing import Any

import numpy as np

from idiom_spark.workbench.catalogue import REVIEW_FILTERS, Catalogue, Filters
from idiom_spark.workbench.legend import KINDS


def progress_of(catalogue: Catalogue) -> dict[str, Any]:
    """A count for each of `REVIEW_FILTERS`, and those of the release's idioms. `new` is `since` an earlier release."""
    counts = {state: int(np.count_nonzero(catalogue.passing(Filters(review=state)))) for state in REVIEW_FILTERS}
    idioms = catalogue.statuses[catalogue.ranked_kinds == [*KINDS].index("idiom")]
    since = catalogue.earlier and catalogue.earlier[0]
    return counts | {"idioms": len(idioms), "idioms_reviewed": int(np.count_nonzero(idioms)), "since": since}
