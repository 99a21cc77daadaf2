"""Which expressions become candidates, and their association measures. Margins count all expressions of a pattern."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from scipy.special import entr

from idiom_spark.candidates.keys import lemmas_of
from idiom_spark.config import Candidates
from idiom_spark.config.signals import SIGNALS
from idiom_spark.corpus.exchange import PIECES, gather, pieces, scatter
from idiom_spark.execution.arrays import Array, Coded, Groups, flatten, hashes_of, marked, mixed, places, rows_of
from idiom_spark.execution.cells import Batches
from idiom_spark.measures.association import FORMULAS, Counts
from idiom_spark.measures.by_pattern import PATTERN_BUCKETS, best_first, by_pattern
from idiom_spark.measures.deverbal import deverbal_noun, frequent_verbs
from idiom_spark.measures.sums import exact_sums
from idiom_spark.schemas import CANDIDATES, TYPES, VARIANTS, VOCABULARY
from idiom_spark.schemas.packed import class_of
from idiom_spark.text.languages import load_language

# `Abscheu bringen` only occurs with `zum Ausdruck`, and `zum Ausdruck bringen` is this many times as frequent.
BORROWED_FROM = 3
MIN_USES_OF_PART = 3
# Villada Moirón and Tiedemann (2006) choose their candidates by these three together.
INITIAL_MEASURES = ("log_likelihood", "salience", "head_dependence")
_COUNTED = ("id", "pattern", "head", "dependent", "frequency", "partner_id", "partner_share")


def candidates(types: DataFrame, vocabulary: DataFrame, settings: Candidates, language: str, buckets: int) -> DataFrame:
    """The expressions that pass the settings."""
    types = _without_false_compounds(types, vocabulary) if settings.split_compounds else types
    least = settings.min_frequency

    def cut(rows: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        pattern, head, dependent = (hashes_of(rows[name]) for name in ("pattern", "head", "dependent"))
        # Partners have different patterns and the same head, so they meet in one bucket.
        heads = rows.drop_columns(["head", "dependent"]).append_column("part", pa.array(mixed(pattern, head)))
        yield from pieces("heads", heads, head, buckets)
        dependents = rows.select(["id", "pattern", "frequency"]).append_column(
            "part", pa.array(mixed(pattern, dependent))
        )
        yield from pieces("dependents", dependents, dependent, buckets)

    def margins(heads: pa.RecordBatch | None = None, dependents: pa.RecordBatch | None = None) -> Batches:
        for side, rows, add_up in (("heads", heads, _head_margins), ("dependents", dependents, _dependent_margins)):
            if rows is not None:
                frequent = rows["frequency"].to_numpy() >= least
                yield from by_pattern(
                    side,
                    pa.record_batch({"id": rows["id"], "pattern": rows["pattern"]} | add_up(rows)).filter(frequent),
                )
        if heads is not None:
            pattern = Coded.of(heads["pattern"])
            totals = np.bincount(pattern.codes, heads["frequency"].to_numpy())
            yield from by_pattern("totals", pa.record_batch({"pattern": pattern.dictionary, "total": totals}))

    def cut_frequent(rows: pa.RecordBatch) -> Batches:
        is_wanted = (rows["frequency"].to_numpy() >= least) & _has_wanted_verb(rows["words"], settings, language)
        return by_pattern("expressions", rows.filter(is_wanted))

    def cut_verbs(rows: pa.RecordBatch) -> Batches:
        verbs = pa.record_batch({"verb": frequent_verbs(rows)})
        for bucket in range(PATTERN_BUCKETS):
            yield from pieces("verbs", verbs, np.full(len(verbs), bucket), PATTERN_BUCKETS)

    def score(expressions: pa.RecordBatch | None = None, **sides: pa.RecordBatch) -> Batches:
        if expressions is not None:
            yield _scored(expressions, settings, **sides)

    sides = [
        gather([scatter(types, cut, _COUNTED)], margins, PIECES, buckets),
        scatter(types, cut_frequent, [name for name in TYPES.columns if name in CANDIDATES.columns]),
        scatter(vocabulary, cut_verbs, ["repaired", "count"]),
    ]
    return gather(sides, score, CANDIDATES, PATTERN_BUCKETS)


def _head_margins(rows: pa.RecordBatch) -> dict[str, Array]:
    frequency, head = rows["frequency"].to_numpy(), Groups.by(rows["part"].to_numpy())
    partner = rows["frequency"].take(pc.index_in(rows["partner_id"], rows["id"])).fill_null(0).to_numpy()
    return {
        "head_frequency": head.sum(frequency)[head.of],
        "head_partners": np.bincount(head.of)[head.of].astype(float),
        "borrowed_share": np.where(
            partner >= BORROWED_FROM * frequency, rows["partner_share"].fill_null(0).to_numpy(), 0
        ),
    }


def _dependent_margins(rows: pa.RecordBatch) -> dict[str, Array]:
    frequency, dependent = rows["frequency"].to_numpy(), Groups.by(rows["part"].to_numpy())
    total = dependent.sum(frequency)[dependent.of]
    return {
        "dependent_frequency": total,
        "head_dependence": exact_sums(dependent, entr(frequency / total))[dependent.of],
    }


def _scored(
    rows: pa.RecordBatch,
    settings: Candidates,
    heads: pa.RecordBatch,
    dependents: pa.RecordBatch,
    totals: pa.RecordBatch,
    verbs: pa.RecordBatch | None = None,
) -> pa.RecordBatch:
    columns: dict[str, Array] = {}
    for side in (heads, dependents):
        own = side.drop_columns(["id", "pattern"]).take(pc.index_in(rows["id"], side["id"]))
        columns |= {name: own[name].to_numpy() for name in own.schema.names}
    pattern, total = Coded.of(rows["pattern"]), totals.to_pandas().groupby("pattern")["total"].sum()
    singles = columns.pop("dependent_frequency"), columns.pop("head_frequency")
    counts = Counts(rows["frequency"].to_numpy().astype(float), singles, pattern.numbers(total.get, float))
    columns |= {formula.__name__: formula(counts) for formula in FORMULAS}
    worst = pd.DataFrame({name: -SIGNALS[name].direction * columns[name] for name in INITIAL_MEASURES})
    columns["initial_rank"] = worst.groupby(pattern.codes).rank(method="min").mean(axis=1).to_numpy()
    known = pa.array([], pa.string()) if verbs is None else verbs["verb"]
    scored = CANDIDATES.taken(rows, **columns, deverbal_noun=deverbal_noun(rows["words"], known))
    if settings.top is None:
        return scored
    order = pc.sort_indices(scored, [best_first(settings.top_by), ("lemmas", "ascending")]).to_numpy()
    return scored.filter(places(pattern.codes, np.argsort(order)) < settings.top)


def _without_false_compounds(types: DataFrame, vocabulary: DataFrame) -> DataFrame:
    """The dictionary also splits `Verbraucher` into `Verb` and `Raucher`. True parts of compounds occur alone too."""
    is_split = F.col("is_one_word") & F.forall("words", lambda word: class_of(word) == "N")
    alone = VOCABULARY.rows(vocabulary, "repaired", "count").where(F.col("count") >= MIN_USES_OF_PART)
    parts = (
        TYPES.rows(types, "id", "words", "is_one_word")
        .where(is_split)
        .select("id", F.explode("words").alias("repaired"))
    )
    return TYPES.rows(types).join(parts.join(alone, "repaired", "left_anti"), "id", "left_anti")


def _has_wanted_verb(words: pa.Array, settings: Candidates, language: str) -> Array:
    if not settings.verbs:
        return np.ones(len(words), bool)
    wanted = pa.array([load_language(language).fold(verb) for verb in settings.verbs])
    items, offsets = flatten(words)
    is_wanted = pc.is_in(pc.replace_substring(lemmas_of(items), "ß", "ss"), wanted)
    is_other_verb = pc.and_not(pc.ends_with(items, "/V"), is_wanted).to_numpy(zero_copy_only=False)
    return ~marked(rows_of(offsets)[is_other_verb], len(words))


def variants(candidates: DataFrame) -> DataFrame:
    def listed(rows: pa.RecordBatch) -> pa.RecordBatch:
        found, offsets = flatten(rows["variants"])
        names = {name: rows[name].take(rows_of(offsets)) for name in ("pattern", "lemmas")}
        return VARIANTS.taken(pa.RecordBatch.from_struct_array(found), **names)

    return VARIANTS.from_rows(candidates, ["pattern", "lemmas", "variants"], lambda batches: map(listed, batches))
