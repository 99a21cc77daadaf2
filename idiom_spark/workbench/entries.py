"""Everything that a release says about chosen expressions. The page, `show` and the Python API all draw on it."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds

from idiom_spark.config.signals import DOUBTS, SCORES, SIGNALS
from idiom_spark.errors import InputError
from idiom_spark.store.published import Release
from idiom_spark.workbench.reasons import notes, reasons
from idiom_spark.workbench.rows import FLAG, KEY, REAL, TEXT, WHOLE, ordered, read, rows_of, with_column
from idiom_spark.workbench.words import word_translations

NAMES = {"rank": WHOLE, "expression": TEXT, **KEY, "kind": TEXT, "frequency": WHOLE}
RANKING = {
    **NAMES,
    "aligned": WHOLE,
    "canonical_forms": TEXT,
    **dict.fromkeys([*SCORES, *SIGNALS, *DOUBTS], REAL),
}
DETERMINERS = {
    "none": "no article",
    "definite": "definite article",
    "indefinite": "indefinite article",
    "possessive": "possessive",
    "negative": "negative article",
    "other": "other determiner",
}
FEATURES = ("plural", "modified", "passive")


def read_ranking(
    release: Release, columns: dict[str, pa.DataType] | None = None, where: ds.Expression | None = None
) -> pa.Table:
    if not (release.folder / "rankings").is_dir():
        raise InputError(f"{release.folder} has no table `rankings`. Name the folder that `rank` wrote to.")
    columns = columns or dict.fromkeys(release.manifest.get("legend", ()), REAL) | RANKING
    ranking = read(release, "rankings", columns, where)
    return with_column(ranking, "expression", pc.coalesce(ranking["expression"], ranking["lemmas"]))


def translations(release: Release, chosen: pa.Table) -> pa.Table:
    rows = rows_of(release, "translations", chosen, language=TEXT, rank=WHOLE, translation=TEXT, count=WHOLE)
    return ordered(rows, "id", "language", "rank")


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
