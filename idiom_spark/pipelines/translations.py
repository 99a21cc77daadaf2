"""The dictionary's part of `rank`: translations and examples."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame

from idiom_spark.config import Config
from idiom_spark.corpus.exchange import few_tasks
from idiom_spark.pipelines.ingest import Ingested
from idiom_spark.schemas.table import Table
from idiom_spark.store.cache import Cache, Stored, together
from idiom_spark.translations.coverage import best_ranked, covered, named
from idiom_spark.translations.examples import examples
from idiom_spark.translations.tables import CHOSEN_EXAMPLES, COVERED, EXAMPLES, SHORTLIST, TARGET_WORDS, TRANSLATIONS
from idiom_spark.translations.translations import shortlist, source_shortlist
from idiom_spark.translations.words import target_words


def describe_targets(cache: Cache, lexicon: Stored, buckets: int) -> Stored:
    """The one step that needs no ranking, so it can be built earlier."""
    return cache.build(TARGET_WORDS, partial(target_words, buckets=buckets), lexicon)


def build_dictionary(
    cache: Cache,
    corpus: Ingested,
    candidates: Stored,
    lexicon: Stored,
    rankings: Stored,
    names: dict[int, str],
    config: Config,
) -> list[Stored]:
    """The tables to publish. `names` has each part's file name.

    A new ranking costs only the entries of the expressions that no earlier one covered.
    """
    most = config.dictionary.examples
    ids = cache.remember("best_ranked", best_ranked, rankings, most=config.dictionary.max_expressions)
    wanted = cache.build(COVERED, covered, candidates, ids=ids)
    about = COVERED.collect(wanted.frame)
    expressions = about["expression"].to_pylist()
    settings = [corpus.sentences.key, corpus.pairs.key, corpus.links.key, candidates.key, lexicon.key, most]

    def by_expressions(table: Table, stage: Callable[[pa.RecordBatch], DataFrame], *more: Any) -> Stored:
        def of_some(ids: Collection[int]) -> DataFrame:
            return stage(about.filter(np.isin(expressions, list(ids))))

        return cache.build_by_parts(table, of_some, expressions, [settings, more], surplus=True)

    def published(table: Table, rows: Stored) -> Stored:
        return cache.build(table, lambda frame, _: named(frame, about, table), rows, wanted)

    if config.alignments:
        words = describe_targets(cache, lexicon, corpus.buckets)
        listed = by_expressions(
            SHORTLIST,
            lambda some: shortlist(corpus.links.frame, corpus.pairs.frame, some, words.frame, most, corpus.buckets),
        )
    else:
        sentences = corpus.sentences.rows("parse_id", "occurrences")
        listed = by_expressions(SHORTLIST, lambda some: source_shortlist(sentences.frame, some, most))

    def choose(some: pa.RecordBatch) -> DataFrame:
        sentences, pairs = (few_tasks(each.frame, corpus.buckets) for each in (corpus.sentences, corpus.pairs))
        return examples(listed.frame, sentences, pairs, some, most, config.language, names)

    built = together(
        lambda: published(TRANSLATIONS, listed),
        lambda: published(EXAMPLES, by_expressions(CHOSEN_EXAMPLES, choose, config.language, names)),
    )
    return list(built)
