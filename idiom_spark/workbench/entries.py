"""Everything that a release says about chosen expressions. The page, `show` and the Python API all draw on it."""

import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.store.published import Release
from idiom_spark.workbench.reasons import notes, reasons
from idiom_spark.workbench.rows import FLAG, REAL, TEXT, WHOLE, ordered, rows_of, with_column
from idiom_spark.workbench.words import word_translations

DETERMINERS = {
    "none": "no article",
    "definite": "definite article",
    "indefinite": "indefinite article",
    "possessive": "possessive",
    "negative": "negative article",
    "other": "other determiner",
}
FEATURES = ("plural", "modified", "passive")
TRANSLATION = {"language": TEXT, "rank": WHOLE, "translation": TEXT, "count": WHOLE, "confidence": REAL, "sure": FLAG}


def translations(release: Release, chosen: pa.Table) -> pa.Table:
    rows = rows_of(release, "translations", chosen, **TRANSLATION)
    # A release that does not say how sure it is has only the counts to go by.
    sure = pc.coalesce(rows["sure"], pc.greater(rows["count"], 1), True)
    return ordered(with_column(rows, "sure", sure), "id", "language", "rank")


def examples(release: Release, chosen: pa.Table) -> pa.Table:
    texts = dict.fromkeys(("translation", "source", "target", "source_marks", "target_marks"), TEXT)
    places = {"file": TEXT, "line": WHOLE, "target_file": TEXT, "target_line": WHOLE}
    rows = rows_of(release, "examples", chosen, language=TEXT, rank=WHOLE, **texts, **places)
    return ordered(rows, "id", "language", "rank")


def variants(release: Release, chosen: pa.Table) -> pa.Table:
    counts = {"count": WHOLE, "share": REAL, "usual_share": REAL, "canonical": FLAG}
    rows = rows_of(release, "variants", chosen, form=TEXT, determiner=TEXT, **dict.fromkeys(FEATURES, FLAG), **counts)
    determiner = pa.array(DETERMINERS.values()).take(pc.index_in(rows["determiner"], pa.array(DETERMINERS.keys())))
    features = [pc.if_else(rows[name].fill_null(False), f", {name}", "") for name in FEATURES]
    description = pc.utf8_ltrim(pc.binary_join_element_wise(determiner.fill_null(""), *features, ""), ", ")
    described = with_column(rows, "description", description).select(["id", "form", "description", *counts])
    return ordered(described, "id", "-count", "description")


# Each takes rows of the ranking, and gives rows sorted by `id`, the number of the row that they belong to.
PARTS = {
    "translations": translations,
    "examples": examples,
    "variants": variants,
    "words": word_translations,
    "reasons": reasons,
    "notes": notes,
}
