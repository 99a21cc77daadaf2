"""The dictionary's part of `rank`: translations and examples."""

from functools import partial

from idiom_spark.config import Config
from idiom_spark.dictionary.coverage import best_ranked, covered
from idiom_spark.dictionary.examples import examples
from idiom_spark.dictionary.tables import COVERED, EXAMPLES, SHORTLIST, TARGET_WORDS, TRANSLATIONS
from idiom_spark.dictionary.translations import shortlist, source_shortlist, translations
from idiom_spark.dictionary.words import target_words
from idiom_spark.pipelines.ingest import Ingested
from idiom_spark.store.cache import Cache, Stored, together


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

    Nothing here is redone for a new ranking, as long as the same expressions are the best-ranked.
    """
    build, most = cache.build, config.dictionary.examples
    ids = cache.remember("best_ranked", best_ranked, rankings, most=config.dictionary.max_expressions)
    wanted = build(COVERED, covered, candidates, ids=ids)
    if config.alignments:
        words, stage = describe_targets(cache, lexicon, corpus.buckets), partial(shortlist, buckets=corpus.buckets)
        listed = build(SHORTLIST, stage, corpus.links, corpus.pairs, wanted, words, examples=most)
    else:
        sentences = corpus.sentences.rows("parse_id", "occurrences")
        listed = build(SHORTLIST, source_shortlist, sentences, wanted, examples=most)
    texts = (corpus.sentences, corpus.pairs)
    built = together(
        lambda: build(TRANSLATIONS, translations, listed, wanted),
        lambda: build(EXAMPLES, examples, listed, *texts, wanted, most=most, language=config.language, names=names),
    )
    return list(built)
