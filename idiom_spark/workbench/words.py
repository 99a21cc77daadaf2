"""How each word of an expression is translated inside it, and how everywhere else."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.config import MAX_PATTERN_WORDS
from idiom_spark.store.published import Release
from idiom_spark.workbench.rows import TEXT, WHOLE, joined, places_in_runs, read, rows_of

SHOWN = 5
LEMMAS_AT_ONCE = 2_000
WORD = ("language", "lemma", "word_class")
LINK = {**dict.fromkeys(WORD, TEXT), "translation": TEXT, "count": WHOLE}


class Links(NamedTuple):
    """Link counts as whole numbers. The owner is a word, or a slot: one word of one expression in one language."""

    owner: np.ndarray
    translation: np.ndarray
    times: np.ndarray

    def keep(self, rows: np.ndarray) -> "Links":
        return Links(self.owner[rows], self.translation[rows], self.times[rows])

    def totals(self, owners: int) -> np.ndarray:
        return np.bincount(self.owner, self.times, owners).astype(np.int64)


def word_translations(release: Release, chosen: pa.Table) -> pa.Table:
    """Each word's commonest translations, `inside` the expression or not, with their `count` out of a `total`."""
    linked = rows_of(release, "alignment_collections", chosen, position=WHOLE, **LINK, in_lexicon=WHOLE)
    slots, slot = _slots(linked)
    words, word = _numbered(joined(slots, *WORD))
    depth = np.zeros(len(words), np.int64)
    np.maximum.at(depth, word, SHOWN + np.bincount(slot, minlength=len(slots)))
    lexicon, word_totals = _leading_links(release, words, pc.unique(slots["lemma"]), depth)

    targets, target = _numbered(pa.chunked_array(linked["translation"].chunks + lexicon["translation"].chunks, TEXT))
    inside = Links(slot, target[: len(linked)], linked["count"].to_numpy())
    counted = inside._replace(times=linked["in_lexicon"].to_numpy())
    everywhere = Links(lexicon["word"].to_numpy(), target[len(linked) :], lexicon["count"].to_numpy())
    elsewhere = _elsewhere(everywhere, counted, word, len(targets))
    elsewhere_totals = word_totals[word] - counted.totals(len(slots))

    # Each slot becomes two owners, so that one sort puts its two lists side by side.
    sides = inside._replace(owner=inside.owner * 2), elsewhere._replace(owner=elsewhere.owner * 2 + 1)
    both = _commonest_first(Links(*map(np.concatenate, zip(*sides, strict=True))))
    shown = both.keep(places_in_runs(np.bincount(both.owner)) < SHOWN)
    totals = np.column_stack([inside.totals(len(slots)), elsewhere_totals]).ravel()
    return pa.table(
        {
            **{name: slots[name].take(shown.owner // 2) for name in ("id", "language", "position", "lemma")},
            "inside": shown.owner % 2 == 0,
            "translation": targets.take(shown.translation),
            "count": shown.times,
            "total": totals[shown.owner],
        }
    )


def _leading_links(
    release: Release, words: pa.Array, lemmas: pa.Array, depth: np.ndarray
) -> tuple[pa.Table, np.ndarray]:
    """Each word's first `depth` translations, and the sum of all. The lexicon may be too large to hold."""
    schema = pa.schema({"word": WHOLE, "translation": TEXT, "count": WHOLE})
    kept, totals = [schema.empty_table()], np.zeros(len(words), np.int64)
    for start in range(0, len(lemmas), LEMMAS_AT_ONCE):
        rows = read(release, "link_lexicon", LINK | {"rank": WHOLE}, lemma=lemmas[start : start + LEMMAS_AT_ONCE])
        word = pc.index_in(joined(rows, *WORD), words).cast(WHOLE)
        rows = rows.append_column("word", word).filter(pc.is_valid(word))
        word = rows["word"].to_numpy()
        np.add.at(totals, word, rows["count"].to_numpy())
        kept.append(rows.select(schema.names).filter(rows["rank"].fill_null(0).to_numpy() <= depth[word]))
    return pa.concat_tables(kept), totals


def _slots(linked: pa.Table) -> tuple[pa.Table, np.ndarray]:
    """One row for each slot, in order, and the slot of each row of `linked`."""
    languages, language = _numbered(linked["language"])
    in_language = linked["id"].to_numpy().astype(np.int64) * len(languages) + language
    distinct, slot = _numbered(pa.array(in_language * (MAX_PATTERN_WORDS + 1) + linked["position"].to_numpy()))
    any_row = np.empty(len(distinct), np.int64)
    any_row[slot] = np.arange(len(slot))
    return linked.select(["id", "position", *WORD]).take(any_row), slot


def _elsewhere(everywhere: Links, counted: Links, word: np.ndarray, targets: int) -> Links:
    """Each slot's word's leading links in the corpus, less those `counted` in the expression itself."""
    everywhere = _commonest_first(everywhere)
    sizes = np.bincount(everywhere.owner, minlength=len(word))
    # Each translation inside the expression can push at most one out of the lead.
    depth = np.minimum(sizes[word], SHOWN + np.bincount(counted.owner, minlength=len(word)))
    slot = np.repeat(np.arange(len(word)), depth)
    leading = everywhere.keep((sizes.cumsum() - sizes)[word][slot] + places_in_runs(depth))
    own_row = pc.index_in(slot * targets + leading.translation, pa.array(counted.owner * targets + counted.translation))
    rest = leading.times - pa.array(counted.times).take(own_row).fill_null(0).to_numpy()
    return Links(slot, leading.translation, rest).keep(rest > 0)


def _commonest_first(links: Links) -> Links:
    """Sorted by owner, falling count and translation. As one number they sort many times faster than as three."""
    if not len(links.owner):
        return links
    counts, place = _numbered(pa.array(-links.times))
    columns = (links.owner, place, links.translation)
    shape = [int(column.max()) + 1 for column in columns]
    owner, place, translation = np.unravel_index(np.sort(np.ravel_multi_index(columns, shape)), shape)
    return Links(owner, translation, -counts.to_numpy()[place])


def _numbered(values: pa.Array | pa.ChunkedArray) -> tuple[pa.Array, np.ndarray]:
    """The distinct values in order, null last, and each value's number among them."""
    whole = values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values
    encoded = pc.dictionary_encode(whole, null_encoding="encode")
    order = pc.sort_indices(encoded.dictionary).to_numpy()
    return encoded.dictionary.take(order), np.argsort(order)[encoded.indices.to_numpy()]
