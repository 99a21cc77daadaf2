"""The last part of `rank`: translations, examples and the concordance."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from typing import Any

from pyspark.sql import DataFrame

from idiom_spark.config import Config
from idiom_spark.corpus.blocks import read_blocks
from idiom_spark.corpus.links import aligned_pairs
from idiom_spark.corpus.parts import Part
from idiom_spark.corpus.repeats import without_repeats
from idiom_spark.errors import ConfigError
from idiom_spark.pipelines.ingest import Ingested, Parts, stored_by_parts
from idiom_spark.schemas.table import Table
from idiom_spark.store.cache import Cache, Stored
from idiom_spark.store.keys import key_of
from idiom_spark.translations import originals, tables
from idiom_spark.translations.collocations import collocations
from idiom_spark.translations.concordance import occurrences
from idiom_spark.translations.coverage import among, best_ranked, covered, named, translations
from idiom_spark.translations.examples import examples, with_target_places
from idiom_spark.translations.lexicon import Lexicons
from idiom_spark.translations.texts import Citing, texts
from idiom_spark.translations.translations import covered_uses, source_shortlist, translated_uses
from idiom_spark.translations.words import target_words


@dataclass(frozen=True)
class Translator:
    """Finds translations and examples for any uses in a corpus."""

    corpus: Ingested
    config: Config
    citing: Citing
    texts: Stored
    targets: tuple[Stored, ...]  # what is known of the target languages, if there are any

    @property
    def key(self) -> str:
        """Stands for all that the results depend on, but for the uses."""
        return key_of([each.key for each in (self.texts, *self.targets)], self.config.dictionary.examples)

    def pairs(self) -> DataFrame:
        return self.citing.pairs(self.corpus.links.all.frame, self.corpus.repeats.frame)

    def translate(self, uses: DataFrame) -> DataFrame:
        lexicons = Lexicons(*(each.frame for each in self.targets))
        return translated_uses(uses, lexicons, self.config.language, self.config.dictionary.examples)

    def examples(self, uses: DataFrame) -> DataFrame:
        parses = self.citing.parses(without_repeats(self.corpus.sentences.frame, self.corpus.repeats.frame))
        chosen = examples(uses, parses, self.config.dictionary.examples, self.config.language)
        return with_target_places(chosen, self.texts.frame)


def build_translator(cache: Cache, corpus: Ingested, lexicon: Stored, parts: Parts, config: Config) -> Translator:
    citing, links = _citing(cache, parts, config), corpus.links.all

    def write(sentences: DataFrame, links: DataFrame, repeats: DataFrame, key: Any) -> DataFrame:
        return texts(citing.parses(sentences), citing.pairs(links, repeats))

    def collocate(links: DataFrame, repeats: DataFrame, words: DataFrame) -> DataFrame:
        sizes = {language: counts["joined"] for language, counts in corpus.summary["languages"].items()}
        return collocations(without_repeats(aligned_pairs(links), repeats), words, sizes)

    written = cache.build(tables.TEXTS, write, corpus.sentences, links, corpus.repeats, key=citing.key)
    if not (config.alignments and config.dictionary.enabled):
        return Translator(corpus, config, citing, written, ())
    words = cache.build(tables.TARGET_WORDS, target_words, lexicon, source_language=config.language)
    partners = cache.build(tables.COLLOCATIONS, collocate, links, corpus.repeats, words)
    return Translator(corpus, config, citing, written, (words, partners))


def _citing(cache: Cache, parts: Parts, config: Config) -> Citing:
    own = []
    for alignment, (_, group) in zip(
        config.alignments, groupby(parts.alignments, lambda part: part.settings), strict=True
    ):
        aligned, files = list(group), parts.corpus.find(alignment.originals) if alignment.originals else []
        if files and len(files) != len(aligned):
            raise ConfigError(
                f"`originals` must match a file for each of `target`, but matches {len(files)} for {len(aligned)}."
            )
        own += [
            Part({"originals": file}, (part.id, part.settings.encoding))
            for file, part in zip(files, aligned, strict=False)
        ]
    if not own:
        return Citing(config.language, parts.text_names)
    read = partial(
        read_blocks, cache.spark, layout=originals.LAYOUT, handle=originals.read_originals, table=tables.ORIGINALS
    )
    stored = stored_by_parts(cache, tables.ORIGINALS, parts.corpus, own, read, None)
    return Citing(config.language, parts.text_names, lambda: stored.frame, stored.key)


@dataclass(frozen=True)
class Entries:
    translations: Stored
    examples: Stored
    uses: Stored
    covered: Stored


def build_translations(cache: Cache, translator: Translator, candidates: Stored, rankings: Stored) -> list[Stored]:
    """The tables to publish."""
    corpus, entries = translator.corpus, build_entries(cache, translator, candidates, rankings)

    def concordance(uses: DataFrame, wanted: DataFrame) -> DataFrame:
        parses = translator.citing.parses(corpus.sentences.frame)
        return occurrences(parses, corpus.repeats.frame, translator.pairs(), candidates.frame, uses, wanted)

    found = cache.build(tables.OCCURRENCES, concordance, entries.uses, entries.covered)
    return [entries.translations, entries.examples, found, replace(translator.texts, table=tables.PUBLISHED_TEXTS)]


def build_entries(cache: Cache, translator: Translator, candidates: Stored, rankings: Stored) -> Entries:
    """Those of the best-ranked expressions. A new ranking costs only those that no earlier one covered."""
    settings, sentences, repeats = translator.config.dictionary, translator.corpus.sentences, translator.corpus.repeats
    ids = cache.remember("best_ranked", best_ranked, rankings, most=settings.max_expressions)
    # The ids stand for all that is read from the ranking.
    wanted = cache.build(tables.COVERED, lambda rows, ids: covered(rows, rankings.frame, ids), candidates, ids=ids)

    def by_expressions(table: Table, stage: Callable[[DataFrame], DataFrame], rows: Stored) -> Stored:
        def of_some(ids: Collection[int]) -> DataFrame:
            return stage(among(rows.frame, "expression", ids))

        return cache.build_by_parts(table, of_some, ids, [translator.key, candidates.key], surplus=True)

    def translate(some: DataFrame) -> DataFrame:
        if not translator.targets:
            return source_shortlist(sentences.frame, repeats.frame, some, settings.examples)
        return translator.translate(covered_uses(translator.pairs(), some))

    uses = by_expressions(tables.TRANSLATED_USES, translate, wanted)
    translated = cache.build(tables.TRANSLATIONS, translations, uses, wanted)
    chosen = by_expressions(tables.CHOSEN_EXAMPLES, translator.examples, uses)
    return Entries(translated, cache.build(tables.EXAMPLES, named, chosen, wanted), uses, wanted)
