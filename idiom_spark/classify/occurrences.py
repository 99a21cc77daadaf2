"""The corpus's occurrences, clustered and labelled. An expression's contexts meet its links in one task."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from scipy import sparse

from idiom_spark.classify.clustering import Order, cluster_contexts
from idiom_spark.classify.evidence import OCCURRENCE, Evidence
from idiom_spark.classify.readings import MIN_ALIGNED, are_idiomatic, contrast, literal_clusters
from idiom_spark.classify.tables import CLUSTERED
from idiom_spark.classify.uses import IDIOMATIC, LITERAL
from idiom_spark.execution.arrays import Array, Coded, hashes, marked, places, rows_of, unpack
from idiom_spark.execution.frames import small_table
from idiom_spark.measures.association import Counts, log_likelihood
from idiom_spark.measures.vectors.cells import incidence
from idiom_spark.schemas.packed import SEPARATOR

MAX_SAMPLE = 2000  # contexts that the clusters are found in; the others join the nearest
SHOWN_WORDS = 8


@dataclass(frozen=True)
class Clustering:
    order: Order = "second"
    clusters: int = 2
    seed: int = 0


def clustered(
    contexts: DataFrame,
    links: DataFrame,
    idioms: Sequence[int],
    guests: Sequence[tuple[int, str]],
    settings: Clustering,
) -> DataFrame:
    """`idioms` are the expressions that the ranking calls idiomatic. A guest is an expression and packed words."""
    listed = [{"id": each, "line": number, "words": words} for number, (each, words) in enumerate(guests)]
    visiting = small_table(contexts.sparkSession, listed, "id long, line long, words string").join(
        contexts, "id", "left_semi"
    )
    rows = contexts.join(links, OCCURRENCE, "left").unionByName(visiting, allowMissingColumns=True)
    return CLUSTERED.from_groups(rows, "id", partial(cluster_expressions, idioms=set(idioms), settings=settings))


def cluster_expressions(rows: pa.RecordBatch, idioms: set[int], settings: Clustering) -> Iterator[pa.RecordBatch]:
    """`rows` are all contexts of some expressions, with their links."""
    # A shuffle that depends on the seed and the text alone. Guests come last.
    luck = hashes(pc.binary_join_element_wise(rows["words"], str(settings.seed), SEPARATOR))
    ties = [rows[name].fill_null(0).to_numpy() for name in ("part", "line", "positions", "parse_id")]
    is_guest = rows["part"].is_null().to_numpy(zero_copy_only=False)
    rows = rows.take(np.lexsort((*ties, luck, is_guest, rows["id"].to_numpy())))
    evidence = Evidence(rows)
    expressions, starts, sizes = np.unique(rows["id"].to_numpy(), return_index=True, return_counts=True)
    for expression, start, size in zip(expressions.tolist(), starts.tolist(), sizes.tolist(), strict=True):
        yield _cluster(rows[start : start + size], start, evidence, expression in idioms, settings)


def _cluster(
    rows: pa.RecordBatch, start: int, evidence: Evidence, is_idiom: bool, settings: Clustering
) -> pa.RecordBatch:
    random, size, in_corpus = np.random.default_rng(settings.seed), len(rows), len(rows) - rows["part"].null_count
    strings, offsets = unpack(rows["words"], SEPARATOR)
    words = Coded.of(strings).alphabetical()
    is_word = ~words.isin({""})
    has_word = incidence(rows_of(offsets)[is_word], words.codes[is_word], (size, len(words.dictionary)))
    # A repeated context counts once, or boilerplate would be a reading.
    different = np.unique(Coded.of(rows["words"][:in_corpus]).codes, return_index=True)[1]
    sample = different[:MAX_SAMPLE]
    clusters = cluster_contexts(has_word, sample, settings.order, settings.clusters, random)
    sizes = np.bincount(clusters.of[:in_corpus], minlength=clusters.of.max() + 1)
    cluster = np.argsort(np.argsort(-sizes, kind="stable"))[clusters.of]

    is_aligned, surprisal = evidence.is_aligned[start : start + size], evidence.surprisal[start : start + size]
    judged = np.flatnonzero(is_aligned)[:MAX_SAMPLE]
    translated = evidence.translated(start + judged)
    contrasts = {n: contrast(translated, cluster[judged] == n, random) for n in np.unique(cluster[judged]).tolist()}
    literal = literal_clusters(translated, cluster[judged], contrasts, random)
    by_cluster = ~np.isin(cluster, literal) if literal else np.full(size, is_idiom)
    idiomatic = are_idiomatic(by_cluster, surprisal)

    is_repeat = ~marked(different, size)
    typicality = 1 + places(cluster, is_repeat, idiomatic != by_cluster, -clusters.closeness)
    facts: list[dict[str, Any]] = []
    for number in range(cluster[:in_corpus].max() + 1):
        members, found = cluster == number, contrasts.get(number)
        facts.append(
            {
                "reading": IDIOMATIC if by_cluster[members][0] else LITERAL,
                "occurrences": members[:in_corpus].sum(),
                "aligned": is_aligned[members].sum(),
                "entropy": found and found.entropy,
                "entropy_corrected": found and found.entropy_corrected,
                "mean_surprisal": found and found.surprisal,
                "typical_words": _typical_words(has_word[sample], members[sample], words.dictionary),
                "translations": evidence.renderings(start + judged, members[judged]),
            }
        )
    in_first_row = pa.array(cluster, mask=(typicality != 1) | (cluster >= len(facts)))
    return CLUSTERED.batch(
        size,
        **{name: rows[name] for name in ("id", "part", "line", "context", "marks")},
        cluster=cluster + 1,
        readings=2 if literal else 1 if len(judged) >= 2 * MIN_ALIGNED else None,
        label=pa.array([LITERAL, IDIOMATIC]).take(idiomatic.astype(np.int8)),
        surprisal=pa.array(surprisal, from_pandas=True),
        typicality=typicality,
        **{name: pa.array([each[name] for each in facts], from_pandas=True).take(in_first_row) for name in facts[0]},
    )


def _typical_words(has_word: sparse.csr_array, members: Array, words: pa.Array) -> str:
    inside, total = (has_word.T @ flags.astype(float) for flags in (members, np.ones_like(members)))
    strength = (
        inside
        if members.all()
        else log_likelihood(Counts(inside, (total, total * 0 + members.sum()), np.array(float(len(members)))))
    )
    best = np.argsort(-strength, kind="stable")[:SHOWN_WORDS]
    return ", ".join(words.take(best[(inside[best] > 1) & (strength[best] > 0)]).to_pylist())
