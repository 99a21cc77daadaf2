"""The stage that fetches the shortlisted sentences, and chooses each expression's examples among them."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.corpus.repeats import PLACE, without_repeats
from idiom_spark.execution.frames import with_file
from idiom_spark.translations.gdex import example_rows
from idiom_spark.translations.tables import PLACED_EXAMPLES

_TARGET_PLACE = ["target_part", "target_line"]


def examples(
    shortlist: DataFrame,
    sentences: DataFrame,
    pairs: DataFrame,
    repeats: DataFrame,
    most: int,
    language: str,
    names: dict[int, str],
) -> DataFrame:
    """Up to `most` examples for each expression and language. `names` has each part's file."""
    # The settings bound the shortlist, so its ids can go to every task, and the corpus need not be shuffled.
    sources = without_repeats(
        sentences.join(F.broadcast(shortlist.select("parse_id")), "parse_id", "left_semi"), repeats
    )
    targets = pairs.join(F.broadcast(shortlist.select(PLACE)), PLACE, "left_semi")
    options = (
        shortlist.join(targets.select(*PLACE, "target"), PLACE, "left")
        .withColumnsRenamed(dict(zip(PLACE, _TARGET_PLACE, strict=True)))
        .join(sources.select("parse_id", *PLACE, "text", "tokens"), "parse_id", "inner")
    )
    chosen = PLACED_EXAMPLES.from_groups(options, "expression", lambda rows: [example_rows(rows, language, most)])
    return with_file(with_file(chosen, names), names, "target_part", "target_file")
