"""What the word links say about single occurrences."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from idiom_spark.classify.readings import Translated
from idiom_spark.classify.tables import LINK_SURPRISALS
from idiom_spark.execution.arrays import Array, Coded, Groups, expand, marked, offsets_by, rows_of, unpack
from idiom_spark.schemas import ALIGNED_OCCURRENCES
from idiom_spark.schemas.packed import SEPARATOR

MAX_SURPRISAL = 8.0  # so that one stray link does not decide a mean
SHOWN_RENDERINGS = 3
OCCURRENCE = ("id", "parse_id", "positions")


def _keys(*columns: pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(*(column.cast(pa.string()) for column in columns), SEPARATOR)


class Evidence:
    """The links of rows of CONTEXTS. Those of a repeated sentence belong to its first row, and count as one pair's."""

    def __init__(
        self, contexts: pa.RecordBatch, links: pa.RecordBatch | None, surprisals: pa.RecordBatch | None
    ) -> None:
        links = links or ALIGNED_OCCURRENCES.batch(0).append_column("id", pa.array([], pa.int64()))
        surprisals, size = surprisals or LINK_SURPRISALS.batch(0), len(contexts)
        occurrences = _keys(*(contexts[name] for name in OCCURRENCE))
        links = links.append_column("row", pc.index_in(_keys(*(links[name] for name in OCCURRENCE)), occurrences))
        self.pairs = pairs = links.filter(links["row"].is_valid()).sort_by(
            [(name, "ascending") for name in ("row", "language", "targets")]
        )
        row, language = pairs["row"].to_numpy(), Coded.of(pairs["language"]).alphabetical().codes
        self.is_aligned, self.pair_offsets = marked(row, size), offsets_by(row, size)
        copies = Groups.runs(row, language).of
        weight = 1 / np.bincount(copies)[copies]

        words, word_offsets = unpack(pairs["targets"], SEPARATOR)
        translations, link_offsets = unpack(words, " ")
        word_pair, word = rows_of(word_offsets), rows_of(link_offsets)
        pair = word_pair[word]
        slot = word - word_offsets[pair]
        keys = _keys(pairs["id"].take(pair), pairs["language"].take(pair), pa.array(slot + 1), translations)
        known = _keys(*(surprisals[name] for name in ("id", "language", "position", "translation")))
        each = surprisals["surprisal"].take(pc.index_in(keys, known)).to_numpy(zero_copy_only=False)
        # A word that got its usual translation is not made odd by an article that came along.
        least = np.full(len(words), np.nan)
        np.fmin.at(least, word, np.minimum(each, MAX_SURPRISAL))
        own = Groups(row[word_pair], size).mean(least, weight[word_pair] * ~np.isnan(least))
        self.surprisal = own[pc.index_in(occurrences, occurrences).to_numpy()]

        translation = Coded.of(translations).alphabetical()
        is_link = ~translation.isin({""})
        self.link_offsets, self.weight = offsets_by(row[pair][is_link], size), weight[pair][is_link]
        self.word = Groups.by(language[pair], slot).of[is_link]
        self.translation = translation.codes[is_link]

    def translated(self, rows: Array) -> Translated:
        owner, link = expand(self.link_offsets[rows], self.link_offsets[rows + 1])
        kinds = Groups.by(self.word[link], self.translation[link])
        counts = sparse.csr_array((self.weight[link], (owner, kinds.of)), (len(rows), kinds.size))
        return Translated(counts, self.word[link][kinds.first()], self.surprisal[rows])

    def renderings(self, rows: Array, members: Array) -> str | None:
        """What the words of the `members` among `rows` most often became, in the language with most pairs."""
        owner, pair = expand(self.pair_offsets[rows], self.pair_offsets[rows + 1])
        languages, targets = (self.pairs[name].take(pair).to_pylist() for name in ("language", "targets"))
        main = max(sorted(counts := Counter(languages)), key=counts.__getitem__, default=None)
        found = zip(owner.tolist(), languages, targets, strict=True)
        different = {
            (n, " ".join(dict.fromkeys(text.split()))) for n, code, text in found if code == main and members[n]
        }
        common = Counter(sorted(text for _, text in different if text)).most_common(SHOWN_RENDERINGS)
        return " · ".join(f"{text} ({count})" for text, count in common) or None
