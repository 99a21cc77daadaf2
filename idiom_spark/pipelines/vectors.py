"""The stages behind `vectors.enabled`: counts of contexts, a vector space, and three signals."""

from pathlib import Path

from pyspark.sql import functions as F

from idiom_spark.config import Config
from idiom_spark.corpus.parts import Corpus, Part
from idiom_spark.corpus.word_vectors import WORD_VECTORS, word_vectors
from idiom_spark.errors import ConfigError
from idiom_spark.measures.vectors.cells import CONTEXT_COUNTS
from idiom_spark.measures.vectors.composition import COMPOSITIONS, compositions
from idiom_spark.measures.vectors.contexts import context_counts, context_words, is_expression
from idiom_spark.measures.vectors.substitution import vector_scores
from idiom_spark.pipelines.ingest import Ingested
from idiom_spark.schemas import VECTOR_SCORES
from idiom_spark.store.cache import Cache, Stored


def build_vector_scores(
    cache: Cache,
    corpus: Ingested,
    vocabulary: Stored,
    types: Stored,
    candidates: Stored,
    pretrained: list[Part],
    config: Config,
) -> Stored:
    """`pretrained` is empty, or holds one file in the role `vectors`."""
    if not config.vectors.enabled:
        return cache.empty(VECTOR_SCORES)
    if len(pretrained) > 1:
        raise ConfigError(
            f"vectors.pretrained must name one file, but matches {len(pretrained)}: "
            f"{pretrained[0].name}, {pretrained[1].name}. Vectors of different files share no space."
        )
    # A repeated sentence counts once, or boilerplate would be the meaning of its words.
    sentences = corpus.different_sentences
    contexts = cache.remember("context_words", context_words, sentences, vocabulary)
    counts = cache.build(CONTEXT_COUNTS, context_counts, sentences, vocabulary, candidates, contexts=contexts)
    compared = cache.build(
        COMPOSITIONS,
        compositions,
        counts,
        _word_vectors(cache, counts, pretrained[0]) if pretrained else cache.empty(WORD_VECTORS),
        candidates,
        contexts=[word for word, *_ in contexts],
        pretrained_file=pretrained[0].name if pretrained else None,
        settings=config.vectors,
    )
    return cache.build(VECTOR_SCORES, vector_scores, compared, types, candidates)


def _word_vectors(cache: Cache, counts: Stored, part: Part) -> Stored:
    """Only the corpus's words are stored: the whole file may take gigabytes."""
    return cache.build_by_parts(
        WORD_VECTORS,
        lambda _: word_vectors(counts.frame.where(~is_expression(F.col("name"))), part),
        [part.id],
        counts.key,
        confirm=lambda _: Corpus(cache.files, Path()).confirm_unchanged([part]),
        separable=False,
    )
