"""What words are linked to: in the whole corpus (the link lexicon), and inside each expression (the collections)."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame

from idiom_spark.candidates.keys import Repairs, class_names_of, lemmas_of
from idiom_spark.corpus.exchange import PIECES, gather, pieces, scatter, scatter_cells
from idiom_spark.corpus.tallies import LINK, RENDERING
from idiom_spark.execution.arrays import Coded, Groups, expand, flatten, hashes_of, places, rows_of, unpack
from idiom_spark.execution.cells import summed
from idiom_spark.schemas import ALIGNMENT_COLLECTIONS, LINK_LEXICON
from idiom_spark.schemas.packed import SEPARATOR


def link_lexicon(tallies: DataFrame, repairs: str, buckets: int) -> DataFrame:
    """The counts meet twice: by translation for its share of the language, and by word for its rank."""
    repair = Repairs(repairs)

    def cut(counts: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        language, word, translation = (Coded.from_arrow(counts[name]).compact() for name in LINK)
        word, is_link = word.apply(repair.types), ~translation.isin({""})
        linked = translation.dictionary.take(pa.array(translation.codes, mask=~is_link))
        rows = pa.record_batch([language.strings(), word.strings(), linked, counts["count"]], names=[*LINK, "count"])
        # Words without a link go by themselves, as they would all share one bucket.
        return pieces("counts", rows, np.where(is_link, translation.hashes(), word.hashes()), buckets)

    def by_translation(counts: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        counts = summed(counts, LINK)
        translation = Groups.by(Coded.of(counts["language"]).codes, Coded.of(counts["translation"].fill_null("")).codes)
        total = translation.sum(counts["count"].to_numpy()).astype(np.int64)[translation.of]
        counts = counts.append_column("translation_links", pa.array(total, mask=_is_missing(counts)))
        return pieces("counts", counts, hashes_of(counts["word"]), buckets)

    def by_word(counts: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        word = Groups.by(Coded.of(counts["language"]).codes, Coded.of(counts["word"]).codes)
        links = counts["count"].to_numpy() * ~_is_missing(counts)
        rank = 1 + places(word.of, -links, Coded.of(counts["translation"].fill_null("")).alphabetical().codes)
        rows = LINK_LEXICON.batch(
            len(counts),
            **{name: counts[name] for name in ("language", "translation", "count", "translation_links")},
            lemma=lemmas_of(counts["word"]),
            word_class=class_names_of(counts["word"]),
            rank=pa.array(rank, mask=links == 0),
            word_links=word.sum(links).astype(np.int64)[word.of],
        )
        yield rows.take(np.lexsort((rank, word.of)))

    totalled = gather([scatter_cells(tallies, "counts", cut)], by_translation, PIECES, buckets)
    return gather([totalled], by_word, LINK_LEXICON, buckets)


def _is_missing(counts: pa.RecordBatch) -> np.ndarray:
    return counts["translation"].is_null().to_numpy(zero_copy_only=False)


def alignment_collections(tallies: DataFrame, candidates: DataFrame, repairs: str, buckets: int) -> DataFrame:
    repair = Repairs(repairs)

    def cut(renderings: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        ids = repair.ids(renderings["key"])
        return pieces("renderings", renderings.drop_columns(["key"]).append_column("id", pa.array(ids)), ids, buckets)

    def cut_candidates(rows: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        return pieces("candidates", rows, rows["id"].to_numpy(), buckets)

    sides = [
        scatter_cells(tallies, "renderings", cut),
        scatter(candidates, cut_candidates, ["id", "pattern", "lemmas", "words"]),
    ]
    return gather(sides, collect, ALIGNMENT_COLLECTIONS, buckets)


def collect(
    renderings: pa.RecordBatch | None = None, candidates: pa.RecordBatch | None = None
) -> Iterator[pa.RecordBatch]:
    """`renderings` are the ways in which expressions were linked, with their counts."""
    if renderings is None or candidates is None:
        return
    renderings = summed(renderings.filter(pc.is_in(renderings["id"], candidates["id"])), ["id", *RENDERING[1:]])
    if not len(renderings):
        return
    candidate = pc.index_in(renderings["id"], candidates["id"]).to_numpy()
    count, target_count = renderings["count"].to_numpy(), renderings["target_count"].to_numpy()
    scored = Groups.by(candidate, Coded.of(renderings["language"]).codes)

    per_word, word_offsets = unpack(renderings["targets"], SEPARATOR)
    targets, offsets = unpack(per_word, " ")
    rendering, slot = (each[rows_of(offsets)] for each in expand(word_offsets[:-1] * 0, np.diff(word_offsets)))
    target = Coded.of(targets)
    link = Groups.by(scored.of[rendering], slot, target.codes)
    is_whole = renderings["inner"].to_numpy()[rendering] >> slot & 1 == 0
    first = link.first()
    row, translation = rendering[first], target[first].strings()
    words, word_starts = flatten(candidates["words"])
    word = words.take(word_starts[candidate[row]] + slot[first])
    occurrences = {
        "aligned": count,
        "translated": count * (target_count > 0),
        "in_one_word": count * (target_count == 1),
    }
    yield ALIGNMENT_COLLECTIONS.batch(
        link.size,
        **{name: candidates[name].take(candidate[row]) for name in ("pattern", "lemmas")},
        language=renderings["language"].take(row),
        position=slot[first] + 1,
        lemma=lemmas_of(word),
        word_class=class_names_of(word),
        translation=pc.if_else(pc.equal(translation, ""), None, translation),
        count=link.sum(count[rendering]).astype(np.int64),
        in_lexicon=link.sum(count[rendering] * is_whole).astype(np.int64),
        **{name: scored.sum(counts).astype(np.int64)[scored.of[row]] for name, counts in occurrences.items()},
    )
