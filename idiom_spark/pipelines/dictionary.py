"""The dictionary's part of `rank`: translations and examples."""

from functools import partial

from idiom_spark.config import Config
from idiom_spark.dictionary.examples import examples
from idiom_spark.dictionary.tables import EXAMPLES, SHORTLIST, TARGET_WORDS, TRANSLATIONS
from idiom_spark.dictionary.translations import covered, shortlist, source_shortlist, translations
from idiom_spark.dictionary.words import target_words
from idiom_spark.pipelines.ingest import Ingested
from idiom_spark.store.cache import Cache, Stored, together


def describe_targets(cache: Cache, lexicon: Stored) -> Stored:
    """The one step that needs no ranking, so it can be built earlier."""
    return cache.build(TARGET_WORDS, target_words, lexicon)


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

    Nothing here is redone for a new ranking, as long as the same expressions are the best-ranked.
    """
    build, most = cache.build, config.dictionary.examples
    wanted = cache.remember("covered", covered, rankings, most=config.dictionary.max_expressions)
    if config.alignments:
        words = describe_targets(cache, lexicon)
        stage = partial(shortlist, buckets=corpus.buckets)
        listed = build(SHORTLIST, stage, corpus.links, corpus.pairs, candidates, words, wanted=wanted, examples=most)
    else:
        listed = build(SHORTLIST, source_shortlist, corpus.sentences, candidates, wanted=wanted, examples=most)
    texts = (corpus.sentences, corpus.pairs)
    built = together(
        lambda: build(TRANSLATIONS, translations, listed, candidates),
        lambda: build(EXAMPLES, examples, listed, *texts, candidates, most=most, language=config.language, names=names),
    )
    return list(built)
