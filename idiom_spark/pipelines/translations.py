"""The last part of `rank`: translations and examples."""

from collections.abc import Callable, Collection
from typing import Any

from pyspark.sql import DataFrame

from idiom_spark.config import Config
from idiom_spark.pipelines.ingest import Ingested
from idiom_spark.schemas.table import Table
from idiom_spark.store.cache import Cache, Stored
from idiom_spark.translations.coverage import among, best_ranked, covered, named, translations
from idiom_spark.translations.examples import examples
from idiom_spark.translations.tables import CHOSEN_EXAMPLES, COVERED, EXAMPLES, SHORTLIST, TARGET_WORDS, TRANSLATIONS
from idiom_spark.translations.translations import passages, shortlist, source_shortlist
from idiom_spark.translations.words import target_words


def describe_targets(cache: Cache, lexicon: Stored) -> Stored:
    return cache.build(TARGET_WORDS, target_words, lexicon)


def build_translations(
    cache: Cache,
    corpus: Ingested,
    candidates: Stored,
    rankings: Stored,
    words: Stored | None,
    names: dict[int, str],
    config: Config,
) -> list[Stored]:
    """The tables to publish. `words` describes the target languages, if any, and `names` has each part's file.

    A new ranking costs only the entries of the expressions that no earlier one covered.
    """
    most, sentences, pairs, repeats = config.dictionary.examples, corpus.sentences, corpus.pairs, corpus.repeats
    ids = cache.remember("best_ranked", best_ranked, rankings, most=config.dictionary.max_expressions)
    wanted = cache.build(COVERED, covered, candidates, ids=ids)
    expressions = [row[0] for row in wanted.frame.select("expression").collect()]
    inputs = [each and each.key for each in (sentences, pairs, repeats, corpus.links.all, candidates, words)]

    def by_expressions(table: Table, stage: Callable[[DataFrame], DataFrame], rows: Stored, *more: Any) -> Stored:
        def of_some(ids: Collection[int]) -> DataFrame:
            return stage(among(rows.frame, "expression", ids))

        return cache.build_by_parts(table, of_some, expressions, [inputs, most, more], surplus=True)

    def list_occurrences(some: DataFrame) -> DataFrame:
        if words is None:
            return source_shortlist(sentences.frame, repeats.frame, some, most)
        return shortlist(passages(corpus.links.all.frame, pairs.frame, repeats.frame, some), words.frame, most)

    def choose(listed: DataFrame) -> DataFrame:
        return examples(listed, sentences.frame, pairs.frame, repeats.frame, most, config.language, names)

    listed = by_expressions(SHORTLIST, list_occurrences, wanted)
    translated = cache.build(TRANSLATIONS, translations, listed, wanted)
    chosen = by_expressions(CHOSEN_EXAMPLES, choose, listed, cache.key(SHORTLIST.name), config.language, names)
    return [translated, cache.build(EXAMPLES, named, chosen, wanted)]
