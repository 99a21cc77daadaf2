"""The last part of `rank`: translations, examples and the concordance."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

from pyspark.sql import DataFrame

from idiom_spark.config import Config
from idiom_spark.corpus.repeats import without_repeats
from idiom_spark.pipelines.ingest import Ingested
from idiom_spark.schemas.table import Table
from idiom_spark.store.cache import Cache, Stored
from idiom_spark.translations import tables
from idiom_spark.translations.concordance import occurrences
from idiom_spark.translations.coverage import among, best_ranked, covered, named, translations
from idiom_spark.translations.examples import examples, with_target_places
from idiom_spark.translations.texts import Citing, texts
from idiom_spark.translations.translations import covered_uses, source_shortlist, translated_uses
from idiom_spark.translations.words import target_words


def describe_targets(cache: Cache, lexicon: Stored) -> Stored:
    return cache.build(tables.TARGET_WORDS, target_words, lexicon)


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
    most, citing = config.dictionary.examples, Citing(config.language, names)
    sentences, links, repeats = corpus.sentences, corpus.links.all, corpus.repeats
    ids = cache.remember("best_ranked", best_ranked, rankings, most=config.dictionary.max_expressions)
    # The ids stand for all that is read from the ranking.
    wanted = cache.build(tables.COVERED, lambda rows, ids: covered(rows, rankings.frame, ids), candidates, ids=ids)
    inputs = [citing.key, *(each and each.key for each in (sentences, repeats, links, candidates, words))]

    def pairs() -> DataFrame:
        return citing.pairs(links.frame, repeats.frame)

    def by_expressions(table: Table, stage: Callable[[DataFrame], DataFrame], rows: Stored, *more: Any) -> Stored:
        def of_some(ids: Collection[int]) -> DataFrame:
            return stage(among(rows.frame, "expression", ids))

        return cache.build_by_parts(table, of_some, ids, [inputs, most, more], surplus=True)

    def translate(some: DataFrame) -> DataFrame:
        if words is None:
            return source_shortlist(sentences.frame, repeats.frame, some, most)
        return translated_uses(covered_uses(pairs(), some), words.frame, most)

    def choose(uses: DataFrame) -> DataFrame:
        parses = citing.parses(without_repeats(sentences.frame, repeats.frame))
        return with_target_places(examples(uses, parses, most, config.language), written.frame)

    def concordance(uses: DataFrame, wanted: DataFrame) -> DataFrame:
        return occurrences(citing.parses(sentences.frame), repeats.frame, pairs(), candidates.frame, uses, wanted)

    def write(sentences: DataFrame, *_: DataFrame, key: Any) -> DataFrame:
        return texts(citing.parses(sentences), pairs())

    written = cache.build(tables.TEXTS, write, sentences, links, repeats, key=citing.key)
    uses = by_expressions(tables.TRANSLATED_USES, translate, wanted)
    translated = cache.build(tables.TRANSLATIONS, translations, uses, wanted)
    found = cache.build(tables.OCCURRENCES, concordance, uses, wanted)
    chosen = by_expressions(tables.CHOSEN_EXAMPLES, choose, uses, cache.key(tables.TRANSLATED_USES.name))
    shown = cache.build(tables.EXAMPLES, named, chosen, wanted)
    return [translated, shown, found, replace(written, table=tables.PUBLISHED_TEXTS)]
