"""All uses of an expression, each beside its translation."""

import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.errors import InputError
from idiom_spark.store.published import Release
from idiom_spark.workbench.rows import TEXT, WHOLE, Row, columns_of, query, read

USE = {
    "language": TEXT,
    "translation": TEXT,
    "sentence": WHOLE,
    "pair": WHOLE,
    "marks": TEXT,
    "translation_marks": TEXT,
}


def has_concordance(release: Release) -> bool:
    return bool(columns_of(release, "occurrences") and columns_of(release, "sentences"))


def uses_of(release: Release, pattern: str, lemmas: str, language: str | None = None) -> pa.Table:
    """An expression's uses in the corpus's order, without their sentences.

    With a `language`, those that are aligned with it come first, and each of the others follows once, without a
    translation. Without one, a use has a row for each language that it is aligned with.
    """
    if not has_concordance(release):
        raise InputError(
            f"{release.folder} has no concordance. Run `rank` again, with `dictionary.enabled` left on, to publish one."
        )
    own = read(release, "occurrences", USE, lemmas=pa.array([lemmas]), pattern=pa.array([pattern]))
    if not language:
        return query("FROM own ORDER BY sentence, marks, language, pair", own=own)
    sql = """WITH aligned AS (FROM own WHERE language = ?)
        FROM (FROM aligned UNION ALL BY NAME
            SELECT DISTINCT sentence, marks FROM own ANTI JOIN aligned USING (sentence, marks))
        ORDER BY language IS NULL, sentence, marks, pair"""
    return query(sql, [language], own=own)


def tallies(uses: pa.Table) -> list[Row]:
    """The `count` of uses for each `translation`, the commonest first, and of those that are not `aligned`."""
    sql = """SELECT language IS NOT NULL AS aligned, translation, count(*) AS count
        FROM uses GROUP BY ALL ORDER BY count DESC, translation"""
    return query(sql, uses=uses).to_pylist()


def translated_as(uses: pa.Table, translation: str | None) -> pa.Table:
    """None takes all uses, and "" the aligned ones that count towards no translation."""
    if translation is None:
        return uses
    return uses.filter(pc.field("language").is_valid() & (pc.coalesce(pc.field("translation"), "") == translation))


def with_sentences(release: Release, uses: pa.Table) -> pa.Table:
    """The uses with the columns of `examples`."""
    sides = uses["sentence"], uses["pair"]
    ids = pa.chunked_array([chunk for side in sides for chunk in side.chunks], WHOLE)
    texts = read(release, "sentences", {"id": WHOLE, "file": TEXT, "line": WHOLE, "text": TEXT}, id=ids)
    source, target = (texts.take(pc.index_in(side, texts["id"])) for side in sides)
    columns = {
        "language": uses["language"],
        "translation": uses["translation"],
        "source": source["text"],
        "target": target["text"],
        "source_marks": uses["marks"],
        "target_marks": uses["translation_marks"],
        "file": source["file"],
        "line": source["line"],
        "target_file": target["file"],
        "target_line": target["line"],
    }
    return pa.table(columns)
