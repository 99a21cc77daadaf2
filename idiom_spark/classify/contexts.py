"""Each occurrence of the chosen expressions with the words around it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.classify.tables import CONTEXTS
from idiom_spark.classify.uses import WINDOW
from idiom_spark.execution.arrays import (
    Array,
    Coded,
    expand,
    flatten,
    marked,
    matches,
    offsets_by,
    offsets_of,
    pack,
    rows_of,
    unpack,
    unpack_records,
)
from idiom_spark.measures.vectors.contexts import CONTENT_CLASSES as CONTENT_LETTERS
from idiom_spark.schemas.packed import SEPARATOR, TOKEN_RECORD, lemmas_of, words_at
from idiom_spark.translations.marks import marked_texts

NEW_DOCUMENT = 2
# Running text is regrouped into blocks of lines. Each also sees a margin that holds the longest sentence and a window.
BLOCK_LINES, MARGIN_LINES = 100_000, 2_000
COLUMNS = ("part", "line", "opens", "parse_id", "text", "words", "tokens", "occurrences.key", "occurrences.positions")


def parts_with_documents(sentences: DataFrame) -> list[int]:
    """Only where a file marks documents or paragraphs is the next sentence known to go on from the last."""
    return sorted(row[0] for row in sentences.where(F.col("opens") > 0).select("part").distinct().collect())


def contexts(
    sentences: DataFrame, ids: Mapping[str, int], running: Sequence[int], repairs: Mapping[str, str]
) -> DataFrame:
    """`ids` has the expression of each wanted key, and `running` the parts with documents."""
    keys, expressions = pa.array(list(ids), pa.string()), np.array(list(ids.values()), np.int64)
    extract = partial(windows, keys=keys, expressions=expressions, repairs=repairs)
    sentences, is_running = sentences.select(*COLUMNS), F.col("part").isin(list(running))
    alone = sentences.where(~is_running & (F.size("key") > 0))
    alone = alone.withColumns({"opens": F.lit(NEW_DOCUMENT), "is_own": F.lit(True)})
    found = alone.transform(CONTEXTS.from_batches, lambda batches: map(extract, filter(len, batches)))
    if not running:
        return found
    before, own, after = (F.floor((F.col("line") + n) / BLOCK_LINES) for n in (-MARGIN_LINES, 0, MARGIN_LINES))
    blocks = (
        sentences.where(is_running)
        .withColumn("block", F.explode(F.array_distinct(F.array(before, own, after))))
        .withColumns({"is_own": F.col("block") == own, "block": F.xxhash64("part", "block")})
    )
    return found.unionByName(
        CONTEXTS.from_groups(blocks, "block", lambda rows: map(extract, _blocks(rows)), ["line"], 1)
    )


def _blocks(rows: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
    starts = np.flatnonzero(np.diff(rows["block"].to_numpy())) + 1
    return (rows[start:stop] for start, stop in pairwise([0, *starts, len(rows)]))


def windows(
    sentences: pa.RecordBatch, keys: pa.Array, expressions: Array, repairs: Mapping[str, str]
) -> pa.RecordBatch:
    """The CONTEXTS of sentences that are in order. No window reaches past a sentence that was set aside."""
    is_sound = sentences["text"].is_valid().to_numpy(zero_copy_only=False)
    opens = (sentences["opens"].fill_null(0).to_numpy() == NEW_DOCUMENT) | ~np.roll(is_sound, 1)
    sentences, document = sentences.filter(is_sound), np.cumsum(opens)[is_sound]
    found, found_offsets = flatten(sentences["key"])
    key, sentence = pc.index_in(found, keys).fill_null(-1).to_numpy(), rows_of(found_offsets)
    wanted = np.flatnonzero((key >= 0) & sentences["is_own"].to_numpy(zero_copy_only=False)[sentence])
    if not len(wanted):
        return CONTEXTS.batch(0)
    key, sentence, positions = key[wanted], sentence[wanted], sentences["positions"].flatten().to_numpy()[wanted]

    written, offsets = unpack(sentences["text"], SEPARATOR)
    records, _ = unpack_records(sentences["tokens"], TOKEN_RECORD)
    sizes = pc.count_substring(keys, SEPARATOR).to_numpy()[key]
    owner, within = words_at(positions, sizes)
    own = offsets[sentence[owner]] + within
    particles = np.flatnonzero(records["verb"])
    verb, particle = matches(own, particles + records["verb"][particles])
    owner, own = np.append(owner, owner[verb]), np.append(own, particles[particle])
    # The first word of a contraction holds all its letters.
    shown = np.maximum.accumulate(np.where(records["surface_width"] < 0, 0, np.arange(len(written))))[own]

    first, last = np.full(len(key), len(written)), np.zeros(len(key), np.int64)
    np.minimum.at(first, owner, shown)
    np.maximum.at(last, owner, own)
    words_before = offsets_of(Coded.of(written).matches(r"[\pL\pN]"))
    low, high = (offsets[np.searchsorted(document, document[sentence], side)] for side in ("left", "right"))
    start = np.maximum(low, np.searchsorted(words_before, words_before[first] - WINDOW, "right") - 1)
    stop = np.minimum(high, np.searchsorted(words_before, words_before[last + 1] + WINDOW, "right") - 1)
    row, token = expand(start, stop)
    row_offsets = offsets_by(row, len(key))
    is_shown, is_own = (marked((row_offsets[:-1] - start)[owner] + each, len(token)) for each in (shown, own))

    # A file may say that no space follows a sentence's last token.
    lacks_space = marked(offsets[1:] - 1, len(written)) & ~Coded.of(written).matches("^$| $")
    spaced = pc.binary_join_element_wise(written, pa.array(["", " "]).take(lacks_space.astype(np.int8)), "")
    context, marks = marked_texts(spaced.take(token), row_offsets, is_shown)
    words = Coded.of(unpack(sentences["words"], SEPARATOR)[0]).map(lambda word: repairs.get(word, word))
    is_feature = words.matches(rf"\pL.*/[{''.join(CONTENT_LETTERS)}]$")[token] & ~is_own
    lemmas = words.apply(lambda each: pc.replace_substring(pc.utf8_lower(lemmas_of(each)), "ß", "ss"))[
        token[is_feature]
    ].strings()
    return CONTEXTS.batch(
        len(key),
        id=expressions[key],
        **{name: sentences[name].take(sentence) for name in ("part", "line", "parse_id")},
        positions=positions,
        context=context,
        marks=marks,
        words=pack(lemmas, offsets_by(row[is_feature], len(key)), SEPARATOR),
    )
