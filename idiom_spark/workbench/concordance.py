"""All uses of an expression, each beside its translation."""

import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.errors import InputError
from idiom_spark.store.published import Release
from idiom_spark.workbench.rows import TEXT, WHOLE, Row, columns_of, query, read, scan


def has_concordance(release: Release) -> bool:
    return bool(columns_of(release, "occurrences") and columns_of(release, "sentences"))


def tallies(release: Release, pattern: str, lemmas: str, language: str | None) -> list[Row]:
    """The `count` of uses for each `translation`, the commonest first, and of those that are not `aligned`."""
    sql = f"""SELECT language IS NOT NULL AS aligned, translation, count(*) AS count
        FROM ({_with_language(release)}) GROUP BY ALL ORDER BY count DESC, translation"""
    return query(sql, {"pattern": pattern, "lemmas": lemmas, "language": language}).to_pylist()


def uses(
    release: Release,
    pattern: str,
    lemmas: str,
    language: str | None = None,
    translation: str | None = None,
    offset: int = 0,
    limit: int | None = None,
) -> pa.Table:
    """Uses in the corpus's order, with the columns of `examples`.

    With a `language`, those that are aligned with it come first, and the others follow without a translation. Without
    one, a use has a row for each language that it is aligned with. The `translation` "" asks for the aligned uses that
    count towards none.
    """
    values = {"pattern": pattern, "lemmas": lemmas, "translation": translation, "limit": limit, "offset": offset}
    page = query(
        f"""FROM ({_with_language(release) if language else _of_expression(release)})
        WHERE $translation::TEXT IS NULL OR (language IS NOT NULL AND coalesce(translation, '') = $translation)
        ORDER BY language IS NULL, sentence, marks, language, pair LIMIT $limit OFFSET $offset""",
        values | ({"language": language} if language else {}),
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
    return pa.table(rows)


def _with_language(release: Release) -> str:
    """The uses that are aligned with one language, and each of the others once."""
    return f"""WITH own AS MATERIALIZED ({_of_expression(release)}), aligned AS (FROM own WHERE language = $language)
        FROM aligned UNION ALL BY NAME
        SELECT DISTINCT sentence, marks FROM own ANTI JOIN aligned USING (sentence, marks)"""


def _of_expression(release: Release) -> str:
    if not has_concordance(release):
        raise InputError(
            f"{release.folder} has no concordance. Run `rank` again, with `dictionary.enabled` left on, to publish one."
        )
    return f"""SELECT language, translation, sentence, pair, marks, translation_marks
        FROM {scan(release, "occurrences", for_lookup=True)} WHERE lemmas = $lemmas AND pattern = $pattern"""
