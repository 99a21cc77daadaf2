"""The uses in a release of `classify`."""

from collections.abc import Sequence

import pyarrow.dataset as ds

from idiom_spark.classify.tables import TOKEN_CLUSTERS, TOKEN_LABELS
from idiom_spark.classify.uses import Use, marks_of
from idiom_spark.errors import ConfigError
from idiom_spark.store.published import Release

MAX_USES = 2_000_000


def published_uses(release: Release, expressions: Sequence[str] = ()) -> list[Use]:
    """Of the named expressions, or else of all. Their labels are the program's."""
    is_own = (release.folder / TOKEN_LABELS.name).is_dir()
    table = TOKEN_LABELS if is_own else TOKEN_CLUSTERS
    filters = [("expression", "in", list(expressions))] if expressions else None
    wanted = ds.field("expression").isin(expressions) if expressions else None
    if (release.folder / table.name).is_dir() and ds.dataset(release.folder / table.name).count_rows(wanted) > MAX_USES:
        raise ConfigError(f"{release.folder} has over {MAX_USES:,} uses. Choose some with --expressions.")
    rows = release.table(table.name, filters=filters).fillna({"label": ""})
    if not is_own:
        rows = rows.sort_values(["expression", "file", "line", "marks", "pattern"]).rename(columns={"context": "text"})
        number = rows.groupby(["expression", "file", "line"]).cumcount() + 1
        rows["id"] = rows["file"] + ":" + rows["line"].astype(str) + ":" + number.astype(str)
    return [Use(row.id, row.expression, row.text, marks_of(row.marks), row.label) for row in rows.itertuples()]
