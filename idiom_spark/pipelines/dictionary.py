"""The dictionary's part of `rank`: translations and examples."""

from idiom_spark.config import Config
from idiom_spark.dictionary.examples import examples
from idiom_spark.dictionary.tables import EXAMPLES, SHORTLIST, TARGET_WORDS, TRANSLATIONS
from idiom_spark.dictionary.translations import shortlist, source_shortlist, translations
from idiom_spark.dictionary.words import target_words
from idiom_spark.pipelines.ingest import Ingested
from idiom_spark.store.cache import Cache, Stored


def build_dictionary(
    cache: Cache,
    corpus: Ingested,
    candidates: Stored,
    lexicon: Stored,
    rankings: Stored,
    names: dict[int, str],
    config: Config,
) -> list[Stored]:
    """The tables to publish. Only the last step depends on the ranking. `names` has each part's file name."""
    build, settings = cache.build, config.dictionary
    if config.alignments:
        words = build(TARGET_WORDS, target_words, lexicon)
        listed = build(SHORTLIST, shortlist, corpus.links, corpus.pairs, candidates, words, examples=settings.examples)
    else:
        listed = build(SHORTLIST, source_shortlist, corpus.sentences, candidates, examples=settings.examples)
    texts = (corpus.sentences, corpus.pairs)
    return [
        build(TRANSLATIONS, translations, listed, candidates),
        build(EXAMPLES, examples, listed, *texts, rankings, settings=settings, language=config.language, names=names),
    ]
