"""The last part of `rank`: translations, examples and the concordance."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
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
from idiom_spark.execution.broadcasts import Lookup, broadcast
from idiom_spark.pipelines.ingest import Ingested, Parts, stored_by_parts
from idiom_spark.store.cache import Cache, Stored
from idiom_spark.store.keys import key_of
from idiom_spark.translations import originals, tables
from idiom_spark.translations.collocations import target_words
from idiom_spark.translations.concordance import Learned, occurrences
from idiom_spark.translations.counting import learned
from idiom_spark.translations.coverage import among, best_ranked, covered, named, translations
from idiom_spark.translations.examples import examples, ranked_uses
from idiom_spark.translations.texts import Citing, texts
from idiom_spark.translations.translations import sampled_uses, source_shortlist, translated_uses


@dataclass(frozen=True)
class Translator:
    """Finds translations and examples for any uses in a corpus."""

    corpus: Ingested
    config: Config
    citing: Citing
    targets: Stored | None  # what is known of the target languages, if there are any
    _sent: list[Callable[[], Lookup]] = field(default_factory=list)

    @property
    def key(self) -> str:
        """Stands for all that the results depend on, but for the uses."""
        tables = self.corpus.sentences, self.corpus.links.all, self.corpus.repeats, self.targets
        return key_of([each and each.key for each in tables], self.citing.key, self.config.dictionary.examples)

    def pairs(self) -> DataFrame:
        return self.citing.pairs(self.corpus.links.all.frame, self.corpus.repeats.frame)

    def words(self) -> Callable[[], Lookup]:
        """The `targets`, which are sent to the executors once."""
        if self.targets and not self._sent:
            self._sent.append(broadcast(self.targets.frame))
        return self._sent[0]

    def translate(self, uses: DataFrame) -> DataFrame:
        return translated_uses(uses, self.words(), self.config.language, self.config.dictionary.examples)

    def examples(self, uses: DataFrame) -> DataFrame:
        parses = self.citing.parses(without_repeats(self.corpus.sentences.frame, self.corpus.repeats.frame))
        return examples(uses, parses, self.config.dictionary.examples, self.config.language)


def build_translator(cache: Cache, corpus: Ingested, lexicon: Stored, parts: Parts, config: Config) -> Translator:
    def describe(lexicon: DataFrame, links: DataFrame, repeats: DataFrame, language: str) -> DataFrame:
        sizes = {language: counts["joined"] for language, counts in corpus.summary["languages"].items()}
        return target_words(lexicon, without_repeats(aligned_pairs(links), repeats), sizes, language)

    words, inputs = None, (lexicon, corpus.links.all, corpus.repeats)
    if config.alignments and config.dictionary.enabled:
        words = cache.build(tables.TARGET_WORDS, describe, *inputs, language=config.language)
    return Translator(corpus, config, _citing(cache, parts, config), words)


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
class Ranking:
    """The tables that say which expressions there are, and which are the best."""

    candidates: Stored
    alignment_scores: Stored
    rankings: Stored


def build_translations(cache: Cache, translator: Translator, ranking: Ranking) -> list[Stored]:
    """The tables to publish."""
    corpus, citing = translator.corpus, translator.citing

    def write(sentences: DataFrame, key: Any) -> DataFrame:
        return texts(citing.parses(sentences), translator.pairs())

    def concordance(uses: DataFrame, wanted: DataFrame) -> DataFrame:
        known = Learned(broadcast(learned(uses, wanted)), translator.words()) if translator.targets else None
        parses = citing.parses(corpus.sentences.frame)
        return occurrences(parses, corpus.repeats.frame, translator.pairs(), ranking.candidates.frame, known)

    key = citing.key, corpus.links.all.key, corpus.repeats.key
    written = cache.build(tables.TEXTS, write, corpus.sentences, key=key)
    uses, wanted = _read_uses(cache, translator, ranking)
    found = cache.build(tables.OCCURRENCES, concordance, uses, wanted)
    return [*_entries(cache, translator, uses, wanted, found), found, replace(written, table=tables.PUBLISHED_TEXTS)]


def build_entries(cache: Cache, translator: Translator, ranking: Ranking) -> tuple[Stored, Stored]:
    """Translations and examples without a concordance, so that the counts are those of the samples."""
    return _entries(cache, translator, *_read_uses(cache, translator, ranking))


def _read_uses(cache: Cache, translator: Translator, ranking: Ranking) -> tuple[Stored, Stored]:
    """Those of the best-ranked expressions, and these. A new ranking costs only those that no earlier one covered."""
    settings, sentences, repeats = translator.config.dictionary, translator.corpus.sentences, translator.corpus.repeats
    ids = cache.remember("best_ranked", best_ranked, ranking.rankings, most=settings.max_expressions)

    def describe(candidates: DataFrame, scores: DataFrame, ids: list[int]) -> DataFrame:
        return covered(candidates, scores, ranking.rankings.frame, ids)  # the ids stand for all that it reads there

    def translate(new: Collection[int]) -> DataFrame:
        some = wanted.frame if len(new) == len(ids) else among(wanted.frame, "expression", new)
        if not translator.targets:
            return source_shortlist(sentences.frame, repeats.frame, some, settings.examples)
        return translator.translate(sampled_uses(translator.pairs(), some))

    wanted = cache.build(tables.COVERED, describe, ranking.candidates, ranking.alignment_scores, ids=ids)
    key = [translator.key, ranking.candidates.key]
    return cache.build_by_parts(tables.TRANSLATED_USES, translate, ids, key, surplus=True), wanted


def _entries(
    cache: Cache, translator: Translator, uses: Stored, wanted: Stored, *concordance: Stored
) -> tuple[Stored, Stored]:
    def illustrate(uses: DataFrame, wanted: DataFrame, translated: DataFrame) -> DataFrame:
        return named(translator.examples(ranked_uses(uses, wanted, translated)), wanted)

    translated = cache.build(tables.TRANSLATIONS, translations, uses, wanted, *concordance)
    return translated, cache.build(tables.EXAMPLES, illustrate, uses, wanted, translated)
