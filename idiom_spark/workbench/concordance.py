"""All uses of an expression, each beside its translation."""

import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.errors import InputError
from idiom_spark.store.published import Release
from idiom_spark.workbench.rows import TEXT, WHOLE, Row, columns_of, query, read, scan

_OF_EXPRESSION = "lemmas = ? AND pattern = ?"


def has_concordance(release: Release) -> bool:
    return bool(columns_of(release, "occurrences") and columns_of(release, "sentences"))


def tallies(release: Release, pattern: str, lemmas: str) -> list[Row]:
    """The `count` of uses for each `language` and `translation`, the commonest first. Either may be null."""
    sql = f"""SELECT language, translation, count(*) AS count FROM {_occurrences(release)} WHERE {_OF_EXPRESSION}
        GROUP BY ALL ORDER BY count DESC, translation"""
    return query(sql, [lemmas, pattern]).to_pylist()


def uses(
    release: Release,
    pattern: str,
    lemmas: str,
    language: str | None = None,
    translation: str | None = None,
    offset: int = 0,
    limit: int | None = None,
) -> tuple[pa.Table, int]:
    """Some uses in the corpus's order, with the columns of `examples`, and how many there are in all.

    Without a `language`, a use has a row for each language that it is aligned with, or one row if there is none.
    The `translation` "" stands for uses that count towards none.
    """
    asked = {"language = ?": language, "coalesce(translation, '') = ?": translation}
    conditions = {condition: value for condition, value in asked.items() if value is not None}
    page = query(
        f"""SELECT language, translation, sentence, pair, marks, translation_marks, count(*) OVER () AS total
        FROM {_occurrences(release)} WHERE {" AND ".join([_OF_EXPRESSION, *conditions])}
        ORDER BY sentence, marks, language, pair LIMIT ? OFFSET ?""",
        [lemmas, pattern, *conditions.values(), limit, offset],
    )
    sides = page["sentence"].cast(WHOLE), page["pair"].cast(WHOLE)
    ids = pa.chunked_array([chunk for side in sides for chunk in side.chunks], WHOLE)
    texts = read(release, "sentences", {"id": WHOLE, "file": TEXT, "line": WHOLE, "text": TEXT}, id=ids)
    source, target = (texts.take(pc.index_in(side, texts["id"])) for side in sides)
    rows = {
        "language": page["language"],
        "translation": page["translation"],
        "source": source["text"],
        "target": target["text"],
        "source_marks": page["marks"],
        "target_marks": page["translation_marks"],
        "file": source["file"],
        "line": source["line"],
        "target_file": target["file"],
        "target_line": target["line"],
    }
    return pa.table(rows), page["total"][0].as_py() if len(page) else 0


def _occurrences(release: Release) -> str:
    if not has_concordance(release):
        raise InputError(
            f"{release.folder} has no concordance. Run `rank` again, with `dictionary.enabled` left on, to publish one."
        )
    return scan(release, "occurrences", for_lookup=True)
