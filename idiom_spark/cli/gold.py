"""Where `evaluate`, `fit` and `report` take their gold from: a file, or the reviews."""

from collections.abc import Mapping

import click

from idiom_spark.errors import ConfigError
from idiom_spark.evaluation.gold import GRADE_COLUMNS, Gold, read_gold
from idiom_spark.store.published import Release
from idiom_spark.workbench.catalogue import Catalogue
from idiom_spark.workbench.places import REVIEWS
from idiom_spark.workbench.sheets import reviews_as_gold

reviews_option = click.option(
    "--reviews", is_flag=True, help="take the workbench's reviews as gold, in place of --gold"
)


def gold_of(
    release: Release, path: str | None, reviews: bool, encoding: str, grades: Mapping[str, int] = GRADE_COLUMNS
) -> Gold:
    if bool(path) == reviews:
        raise ConfigError("give either --gold FILE or --reviews.")
    if path and path.endswith(REVIEWS):
        raise ConfigError(f"{path} is no sheet. To take the reviews as gold, give --reviews in place of --gold.")
    return read_gold(path, encoding, grades) if path else reviews_as_gold(Catalogue(release))
