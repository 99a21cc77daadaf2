"""From occurrences to expressions: how often each occurs, and how it is worded."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.candidates.keys import Repairs, lemmas_of
from idiom_spark.candidates.profiles import UsualVariants, Wordings, profiles
from idiom_spark.config import Pattern
from idiom_spark.corpus.exchange import few_tasks, gather, pieces, scatter_cells
from idiom_spark.execution.arrays import Array, Coded, Groups, best, first_by, lists, offsets_by, pack, rows_of
from idiom_spark.execution.cells import summed
from idiom_spark.schemas import TYPES
from idiom_spark.schemas.packed import SEPARATOR
from idiom_spark.text.languages import load_language


def usual_variants(sentences: DataFrame) -> UsualVariants:
    """How often each pattern occurs in each variant."""
    counts = few_tasks(sentences).select(F.inline("variant_counts")).groupBy("pattern", "variant").sum("count")
    return sorted(map(tuple, counts.collect()))


def types(
    tallies: DataFrame,
    repairs: str,
    usual: UsualVariants | None,
    patterns: Sequence[Pattern],
    min_frequency: int,
    language: str,
    buckets: int,
) -> DataFrame:
    """Every expression, however rare, since the margins count them all. Given `usual`, the frequent get a profile."""
    repair, roots = Repairs(repairs), {pattern.name: pattern.root for pattern in patterns}

    def cut(side: str, counts: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        ids = repair.ids(counts["key"])
        counts = counts.append_column("id", pa.array(ids))
        return pieces(side, counts.drop_columns(["key"]) if side == "openings" else counts, ids, buckets)

    def describe(wordings: pa.RecordBatch, openings: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        ids, expression = np.unique(wordings["id"].to_numpy(), return_inverse=True)
        columns = _identities(wordings, Groups(expression, len(ids)), repair, roots)
        verbs = columns.pop("verb")
        if usual is None:
            yield TYPES.batch(len(ids), id=ids, **columns, expression=columns["lemmas"], repetition=0.0)
            return
        is_frequent = columns["frequency"] >= min_frequency
        rare, frequent = np.flatnonzero(~is_frequent), np.flatnonzero(is_frequent)
        rows = TYPES.batch(len(ids), id=ids, **columns)
        yield rows.take(rare)
        if len(frequent):
            rows, kept = rows.take(frequent), is_frequent[expression]
            of_frequent = Groups((np.cumsum(is_frequent) - 1)[expression[kept]], len(frequent))
            worded = Wordings(wordings.filter(kept), of_frequent, rows["pattern"], verbs.take(frequent))
            profile = profiles(worded, usual, repair, load_language(language))
            repetition = _repetitions(openings, ids[frequent]) / worded.frequency
            yield TYPES.batch(
                len(rows), **{name: rows[name] for name in ("id", *columns)}, **profile, repetition=repetition
            )

    sides = [scatter_cells(tallies, side, partial(cut, side)) for side in ("wordings", "openings")]
    return gather(sides, describe, TYPES, buckets)


def _identities(wordings: pa.RecordBatch, expression: Groups, repair: Repairs, roots: Mapping[str, int]) -> dict:
    """What each expression is made of. Of several keys with the same lemmas, the first by the alphabet speaks."""
    key = Coded.of(wordings["key"]).alphabetical()
    owner = first_by(key.codes, expression.of, len(key.dictionary))
    by_owner = np.argsort(owner, kind="stable")
    offsets = offsets_by(owner, expression.size)
    keys = repair.keys(key.dictionary.take(by_owner[offsets[:-1]]))
    word, owners = np.arange(len(keys.words)), rows_of(keys.word_offsets)
    root = Coded.of(keys.patterns).numbers(lambda name: roots.get(name, -1))
    head = keys.word_offsets[:-1] + root
    if (root < 0).any():  # a dictionary's entry has no fixed shape: its head is a verb, or else a noun
        rank = Coded.of(keys.words).numbers(lambda text: {"/V": 0, "/N": 1}.get(text[-2:], 2))
        head = np.where(root < 0, best(owners, rank), head)
    others = word != head[owners]
    verbs = np.append(head, word)
    verbs = verbs[pc.ends_with(keys.words, "/V").to_numpy(zero_copy_only=False)[verbs]]
    verb = first_by(owners[verbs], verbs, expression.size)
    count = wordings["count"].to_numpy()
    return {
        "pattern": keys.patterns,
        "lemmas": keys.lemmas,
        "keys": lists(key.dictionary.take(by_owner), offsets),
        "words": lists(keys.words, keys.word_offsets),
        "head": keys.words.take(head),
        "dependent": pack(keys.words.filter(others), offsets_by(owners[others], expression.size), SEPARATOR),
        "frequency": expression.sum(count).astype(np.int64),
        "is_one_word": expression.max(wordings["inner"].to_numpy() == 0) == 0,
        "verb": lemmas_of(keys.words).take(pa.array(verb, mask=verb < 0)).fill_null(""),
    }


def _repetitions(openings: pa.RecordBatch, ids: Array) -> Array:
    """How often each expression's commonest sentence opening recurs after its first use."""
    counts = summed(openings.filter(np.isin(openings["id"].to_numpy(), ids)), ["id", "opening"])
    return Groups(np.searchsorted(ids, counts["id"].to_numpy()), len(ids)).max(counts["count"].to_numpy()) - 1
