"""Counting n-grams and their margins, in three exchanges.

1. N-grams go to a bucket by their words, in whatever order, so that all permutations meet. A bucket keeps its frequent
   n-grams, but reports its share of every margin, that of the rare n-grams too.
2. Each margin's shares are added up, and the sum goes to the buckets that want it.
3. The kept n-grams meet their margins.
"""

from collections.abc import Iterator
from itertools import combinations
from math import comb

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.candidates.ngrams.config import Ngrams
from idiom_spark.candidates.ngrams.patterns import UNTAGGED, fit
from idiom_spark.candidates.ngrams.tokens import IS_WORD, Types, as_coded, as_dictionary, chunks, row_numbers
from idiom_spark.candidates.words import speller
from idiom_spark.corpus.exchange import MIN_BUCKETS, PIECES, gather, pieces
from idiom_spark.execution.arrays import Array, Coded, Groups, best, hashes, offsets_by
from idiom_spark.execution.cells import Batches, concatenated, summed, to_cell
from idiom_spark.measures.ngrams import scored
from idiom_spark.schemas.ngrams import COUNTED, NGRAM_PIECES, NGRAMS, margins_of

NGRAMS_PER_BUCKET = 3_000_000
MARGIN_SIDES = ("shares", "wanted")


def bucket_count(words: int, settings: Ngrams) -> int:
    """Results never depend on it. It bounds the memory of a task."""
    per_word = sum(comb(size - 1 + settings.gaps, settings.gaps) for size in settings.sizes)
    return max(MIN_BUCKETS, words * per_word // NGRAMS_PER_BUCKET)


def ngram_pieces(tokens: DataFrame, settings: Ngrams, language: str, buckets: int) -> DataFrame:
    """The first exchange."""
    counter = Counter(settings, language, buckets)
    scattered = tokens.select("tokens").dropna().transform(PIECES.from_batches, counter.scatter)
    return gather([scattered], counter.count, NGRAM_PIECES, buckets)


def counted_ngrams(found: DataFrame, buckets: int) -> DataFrame:
    """The other two."""
    is_margin = F.col("side").isin(*MARGIN_SIDES)
    totals = gather([found.where(is_margin)], lambda **sides: add_margins(buckets, **sides), PIECES, buckets)
    sides = [found.where(~is_margin), totals]
    return gather(sides, lambda **sides: map(scored, filter(len, with_margins(**sides))), NGRAMS, buckets)


class Counter:
    def __init__(self, settings: Ngrams, language: str, buckets: int) -> None:
        self.settings, self.language, self.buckets = settings, language, buckets

    def _words(self, types: Types) -> Coded:
        """What each type counts as."""
        words = types.lemma
        if self.settings.count == "forms":
            words = types.form.apply(lambda forms: speller(self.language).form(forms, pa.repeat(UNTAGGED, len(forms))))
        # A space inside a word must not look like one between words.
        words = words.apply(lambda texts: pc.replace_substring(texts, " ", "\u00a0"))
        return Coded.of(words.dictionary).alphabetical()[words.codes]

    def _bucket(self, word_hashes: Array) -> Array:
        return (word_hashes.sum(axis=-1) % self.buckets).astype(np.min_scalar_type(self.buckets))

    def scatter(self, cells: Batches) -> Iterator[pa.RecordBatch]:
        for tokens, room in chunks(cells):
            words = self._words(Types.of(tokens.dictionary))
            type_hashes = hashes(words.dictionary)[words.codes]
            for size in self.settings.sizes:
                for rest in combinations(range(1, size + self.settings.gaps), size - 1):
                    yield self._pieces(tokens, np.flatnonzero(room >= rest[-1]), (0, *rest), type_hashes)

    def _pieces(self, tokens: Coded, starts: Array, shape: tuple[int, ...], type_hashes: Array) -> pa.RecordBatch:
        """The n-grams whose tokens stand at the distances of `shape`. Each piece brings only the types that it uses."""
        codes, count = _tallied([tokens.codes[starts + distance] for distance in shape], len(tokens.dictionary))
        bucket = self._bucket(type_hashes[codes])
        order, offsets = np.argsort(bucket, kind="stable"), offsets_by(bucket, self.buckets)
        gaps = sum(1 << place for place in range(1, len(shape)) if shape[place] > shape[place - 1] + 1)

        def cell(rows: Array) -> bytes:
            types = as_dictionary(Coded(codes.take(rows, axis=0).ravel(), tokens.dictionary).compact())
            piece = {
                "types": pa.FixedSizeListArray.from_arrays(types, len(shape)),
                "gaps": np.full(len(rows), gaps, np.uint8),  # a bit for each word that follows one
                "count": count[rows].astype(np.int32),
            }
            return to_cell(pa.record_batch(piece))

        filled = np.flatnonzero(np.diff(offsets))
        cells = [cell(order[offsets[each] : offsets[each + 1]]) for each in filled.tolist()]
        return PIECES.batch(len(cells), bucket=filled, side=f"of_{len(shape)}", data=cells)

    def count(self, **sizes: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        for rows in sizes.values():
            yield from self._count(rows)

    def _count(self, rows: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        size = rows["types"].type.list_size
        tokens = as_coded(rows["types"].flatten()).alphabetical()
        types, codes, count = Types.of(tokens.dictionary), tokens.codes.reshape(-1, size), rows["count"].to_numpy()
        words = self._words(types)
        ngrams = _grouped(words.codes[codes])
        frequency, spelt = ngrams.sum(count).astype(np.int64), words.codes[codes[ngrams.first()]]
        word_hashes, margins = hashes(words.dictionary), margins_of(size)
        yield from self._by_key("shares", [_shares(spelt, frequency, word_hashes, each) for each in margins.values()])

        is_word = Coded(spelt, words.dictionary).matches(IS_WORD).all(axis=1)
        is_kept = is_word & (frequency >= self.settings.min_frequency)
        if not len(kept := np.flatnonzero(is_kept)):
            return
        own = np.flatnonzero(is_kept[ngrams.of])
        ngram, codes, count, gaps = ngrams.of[own], codes[own], count[own], rows["gaps"].to_numpy()[own]
        tagged = codes[_commonest(ngram, count, types.tag.codes[codes])]
        worded = _commonest(ngram, count, np.column_stack([codes, gaps]))
        found = pa.record_batch(
            {
                "lemmas": _joined(Coded(spelt[kept], words.dictionary), " "),
                "expression": _wording(types, codes[worded], gaps[worded]),
                "tags": _joined(types.tag[tagged], "-"),
                "frequency": frequency[kept],
                "permutation_entropy": _permutation_entropy(spelt, frequency)[kept],
                **{name: _margin_keys(spelt[kept], word_hashes, places) for name, places in margins.items()},
            }
        ).filter(fit(_joined(types.tag[tagged], ""), self.settings.patterns))
        bucket = np.int32(self._bucket(word_hashes[spelt[0]]))
        yield PIECES.batch(1, bucket=int(bucket), side=f"kept_{size}", data=[to_cell(found)])
        wanted = [pc.unique(found[name]) for name in margins]
        yield from self._by_key(
            "wanted", [pa.record_batch({"key": key, "by": np.full(len(key), bucket)}) for key in wanted]
        )

    def _by_key(self, side: str, batches: list[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        rows = concatenated(batches)
        return pieces(side, rows, rows["key"].to_numpy() >> 16, self.buckets)


def add_margins(buckets: int, shares: pa.RecordBatch, wanted: pa.RecordBatch | None = None) -> Batches:
    if wanted is None:
        return ()
    sums = summed(shares.filter(pc.is_in(shares["key"], wanted["key"])), ["key"])
    return pieces("margins", sums.take(pc.index_in(wanted["key"], sums["key"])), wanted["by"].to_numpy(), buckets)


def with_margins(margins: pa.RecordBatch | None = None, **kept: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
    if margins is None:  # the patterns left nothing here
        return
    for side, rows in kept.items():
        size = int(side.removeprefix("kept_"))
        columns = dict(zip(rows.schema.names, rows.columns, strict=True))
        columns |= {name: margins["count"].take(pc.index_in(rows[name], margins["key"])) for name in margins_of(size)}
        columns["tags"] = pc.if_else(pc.starts_with(rows["tags"], UNTAGGED), None, rows["tags"])
        yield COUNTED.batch(len(rows), n=size, **columns)


def _tallied(columns: list[Array], types: int) -> tuple[Array, Array]:
    """Rows of codes with their counts. Equal rows are added up if they fit into a number; long ones seldom recur."""
    shape = [types] * len(columns)
    if types ** len(columns) >= 2**63 or not len(columns[0]):
        return np.column_stack(columns), np.ones(len(columns[0]), np.int32)
    numbers, counts = np.unique(np.ravel_multi_index(columns, shape), return_counts=True)
    return np.column_stack(np.unravel_index(numbers, shape)), counts


def _grouped(rows: Array) -> Groups:
    """Equal rows of a matrix of codes. Groups are numbered in the rows' order, column by column."""
    return Groups.by(row_numbers(rows.T))


def _commonest(ngram: Array, count: Array, variant: Array) -> Array:
    """For each n-gram, a row with its most frequent variant. Ties go by the alphabet."""
    variants = _grouped(np.column_stack([ngram, variant]))
    first = variants.first()
    return first[best(ngram[first], -variants.sum(count))]


def _shares(words: Array, frequency: Array, word_hashes: Array, places: tuple[int, ...]) -> pa.RecordBatch:
    """What these n-grams add to the margins that hold `places` fixed."""
    if len(places) > 1:
        groups = _grouped(words[:, places])
    else:
        groups = Groups(words[:, places[0]] if places else np.zeros(len(words), int), len(word_hashes))
    sums = groups.sum(frequency).astype(np.int64)
    keys = _margin_keys(words[groups.first()[sums > 0]], word_hashes, places)
    return pa.record_batch({"key": keys, "count": sums[sums > 0]})


def _margin_keys(words: Array, word_hashes: Array, places: tuple[int, ...]) -> Array:
    """A hash of the n-gram's length, the margin's places and the words in them."""
    salt, *factors = hashes(pa.array([f"{words.shape[1]} {places} {place}" for place in (None, *places)])) | 1
    keys = np.full(len(words), salt)
    for place, factor in zip(places, factors, strict=True):
        keys += word_hashes[words[:, place]] * factor
    return keys


def _permutation_entropy(words: Array, frequency: Array) -> Array:
    """Zhang et al. (2006)."""
    orders = _grouped(np.sort(words, axis=1))
    share = frequency / orders.sum(frequency)[orders.of]
    return orders.sum(share * np.log(1 / share))[orders.of]


def _joined(words: Coded, separator: str) -> pa.Array:
    """One string for each row of a matrix."""
    return pc.binary_join_element_wise(*(words.dictionary.take(column) for column in words.codes.T), separator)


def _wording(types: Types, codes: Array, gaps: Array) -> pa.Array:
    """As written, unless the n-gram has a gap or holds only a part of a contraction. Then word by word."""
    forms = [types.form[column].strings() for column in codes.T]
    marked = [
        pc.binary_join_element_wise(pc.if_else(gaps >> place & 1 > 0, "… ", ""), form, "")
        for place, form in enumerate(forms)
    ]
    first, last = (pc.ascii_rtrim_whitespace(types.written[codes[:, place]].strings()) for place in (0, -1))
    ends_whole = pc.or_(pc.equal(last, forms[-1]), types.written[codes[:, -1]].isin({" "}))
    is_whole = pc.and_(pc.and_(pc.not_equal(first, ""), ends_whole), gaps == 0)
    written = pc.ascii_rtrim_whitespace(_joined(types.written[codes], ""))
    return pc.if_else(is_whole, written, pc.binary_join_element_wise(*marked, " "))
