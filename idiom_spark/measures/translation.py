"""Set each link inside an expression beside its counts in the whole corpus, and score the expression."""

from collections.abc import Iterator, Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame

from idiom_spark.corpus.exchange import PIECES, gather, pieces, scatter
from idiom_spark.execution.arrays import Array, Coded, Groups, hashes_of, matches, mixed
from idiom_spark.execution.cells import Batches, concatenated, summed
from idiom_spark.measures.translation_formulas import CONTENT_CLASSES, USUAL_TRANSLATIONS, score_collections
from idiom_spark.schemas import ALIGNMENT_COLLECTIONS, ALIGNMENT_SCORES, LINK_LEXICON

WORD = ("language", "lemma", "word_class")
SCORED = ("pattern", "lemmas", "language")
OCCURRENCES = ("aligned", "translated", "in_one_word")


def language_links(lexicon: DataFrame) -> dict[str, int]:
    def add_up(batches: Batches) -> Iterator[pa.RecordBatch]:
        return (summed(rows.filter(rows["rank"].is_valid()), ["language"]) for rows in batches)

    sums = LINK_LEXICON.only("language", "count")
    totals = summed(sums.collect(sums.from_rows(lexicon, ["language", "rank", "count"], add_up)), ["language"])
    return dict(sorted(zip(totals["language"].to_pylist(), totals["count"].to_pylist(), strict=True)))


def alignment_scores(
    collections: DataFrame, lexicon: DataFrame, totals: Mapping[str, int], default_translations: int, buckets: int
) -> DataFrame:
    """`totals` are the links of each language. Rows meet first by their word, and then by their expression."""

    def cut_links(rows: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        keys, group = _keys(rows), mixed(*(hashes_of(rows[name]) for name in SCORED))
        columns = {name: rows[name] for name in rows.schema.names if name != "lemma"}
        return pieces("links", pa.record_batch(columns | keys | {"group": group}), keys["word"], buckets)

    def cut_known(rows: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        rows = rows.filter(rows["translation"].is_valid())
        keys, usual = (
            _keys(rows),
            pc.if_else(pc.less_equal(rows["rank"], USUAL_TRANSLATIONS), rows["translation"], None),
        )
        counts = {name: rows[name] for name in ("count", "rank", "word_links", "translation_links")}
        return pieces("known", pa.record_batch(keys | counts | {"usual": usual}), keys["word"], buckets)

    def by_word(links: pa.RecordBatch | None = None, known: pa.RecordBatch | None = None) -> Iterator[pa.RecordBatch]:
        if links is not None:
            rows = with_corpus_counts(links, known, totals)
            yield from pieces("rows", rows, rows["group"].to_numpy(), buckets)
            named = links.take(Groups.by(links["group"].to_numpy()).first()).select(["group", *SCORED, *OCCURRENCES])
            yield from pieces("expressions", named, named["group"].to_numpy(), buckets)

    def by_expression(rows: pa.RecordBatch, expressions: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        expressions = expressions.take(Groups.by(expressions["group"].to_numpy()).first())
        scores = score_collections(
            rows, {name: expressions[name].to_numpy() for name in OCCURRENCES}, default_translations
        )
        columns = {name: pa.array(values, from_pandas=True) for name, values in scores.items()}
        yield ALIGNMENT_SCORES.batch(
            len(expressions), **{name: expressions[name] for name in (*SCORED, "aligned")}, **columns
        )

    sides = [
        scatter(collections, cut_links, list(ALIGNMENT_COLLECTIONS.columns)),
        scatter(lexicon, cut_known, list(LINK_LEXICON.columns)),
    ]
    return gather([gather(sides, by_word, PIECES, buckets)], by_expression, ALIGNMENT_SCORES, buckets)


def _keys(rows: pa.RecordBatch) -> dict[str, Array]:
    word = mixed(*(hashes_of(rows[name]) for name in WORD))
    return {"word": word, "link": mixed(word, hashes_of(rows["translation"].fill_null("")))}


def with_corpus_counts(
    links: pa.RecordBatch, known: pa.RecordBatch | None, totals: Mapping[str, int]
) -> pa.RecordBatch:
    """The links, and for each content word also its commonest translations that the expression lacks."""
    word_links = _looked_up(known, "word", links["word"], "word_links")
    corpus = {name: _looked_up(known, "link", links["link"], name) for name in ("count", "rank", "translation_links")}
    # A part of a compound has links that the lexicon counts under the compound.
    translation_links = np.maximum(corpus["translation_links"], links["count"].to_numpy())
    rows = {
        **{name: links[name] for name in ("group", "position", "word_class", "translation", "count", "in_lexicon")},
        "corpus_count": corpus["count"],
        "rank": corpus["rank"],
        "word_links": word_links,
        "target_share": translation_links
        / Coded.of(links["language"]).numbers(lambda code: totals.get(code, 1), np.int64),
    }
    inside = pa.record_batch(rows)
    if known is None:
        return inside
    slot = Groups.by(links["group"].to_numpy(), links["position"].to_numpy())
    slots = slot.first()[Coded.of(links["word_class"]).isin(CONTENT_CLASSES)[slot.first()]]
    usual = known.filter(known["usual"].is_valid())
    which, found = matches(links["word"].to_numpy()[slots], usual["word"].to_numpy())
    own_rank = corpus["rank"] <= USUAL_TRANSLATIONS
    taken = np.zeros((slot.size, USUAL_TRANSLATIONS + 1), bool)
    taken[slot.of[own_rank], corpus["rank"][own_rank]] = True
    lacking = ~taken[slot.of[slots[which]], usual["rank"].to_numpy()[found]]
    row, usual = slots[which[lacking]], usual.take(found[lacking])
    zeros = np.zeros(len(row), np.int64)
    others = {name: inside[name].take(row) for name in rows} | {
        "translation": usual["usual"],
        "count": zeros,
        "in_lexicon": zeros,
        "corpus_count": usual["count"],
        "rank": usual["rank"].cast(pa.int64()),
    }
    return concatenated([inside, pa.record_batch(others)])


def _looked_up(known: pa.RecordBatch | None, key: str, wanted: pa.Array, column: str) -> Array:
    """0 where the lexicon has no such row."""
    if known is None:
        return np.zeros(len(wanted), np.int64)
    return known[column].take(pc.index_in(wanted, known[key])).fill_null(0).cast(pa.int64()).to_numpy()
