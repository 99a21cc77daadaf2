"""From a monolingual corpus to its published n-grams."""

from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from pyspark.sql import SparkSession

from idiom_spark.candidates.ngrams import tokens
from idiom_spark.candidates.ngrams.config import CorpusConfig
from idiom_spark.candidates.ngrams.counting import frequencies, token_ngrams
from idiom_spark.config import Reading
from idiom_spark.corpus import checks
from idiom_spark.corpus.blocks import read_blocks
from idiom_spark.corpus.parts import Corpus, Part
from idiom_spark.corpus.sentences import PARSES_LAYOUT
from idiom_spark.measures import ngrams as scores
from idiom_spark.measures.listing import counts_by
from idiom_spark.pipelines.ingest import stored_by_parts
from idiom_spark.pipelines.job import Outcome, release_key, running
from idiom_spark.schemas import SET_ASIDE
from idiom_spark.schemas.ngrams import FREQUENCIES, LISTING, NGRAMS, REPEATED_TOKENS, TOKEN_NGRAMS, TOKENS
from idiom_spark.store.cache import Announce, Cache, Stored

JOB = "ngrams"


@dataclass(frozen=True)
class Tokenised:
    tokens: Stored
    set_aside: list[Stored]  # the table, if any sentence is malformed
    summary: dict[str, Any]


def ngrams(
    spark: SparkSession, config: CorpusConfig, folder: Path, out: str, announce: Announce = nullcontext
) -> Outcome:
    """Publish a release under `out`, unless the latest is of the same input and settings. Paths start at `folder`."""
    with running(spark, JOB, out, announce) as run:
        corpus, cache, settings = run.corpus(folder), run.cache, config.ngrams
        parts = corpus_parts(corpus, config)
        if unchanged := run.unchanged(key := release_key(config, parts)):
            return unchanged
        read = tokenise(cache, corpus, parts, config)
        counting = settings.model_copy(update={"by": "frequency"})
        with cache.concurrently():
            repeats = cache.build(REPEATED_TOKENS, tokens.repeated_tokens, read.tokens)
            by_token = cache.build(
                TOKEN_NGRAMS, token_ngrams, read.tokens, repeats, settings=counting, language=config.language
            )
            by_word = cache.build(FREQUENCIES, frequencies, by_token, longest=max(settings.sizes))
            scored = cache.build(NGRAMS, scores.ngrams, by_token, by_word, settings=counting)
            ranked = cache.build(LISTING.table, scores.rankings, scored, settings=settings)
            by_size = cache.remember("ngram_counts", counts_by, scored, column="n")
        counts = read.summary | {"ngrams": by_size}
        return run.publish(key, config, parts, [scored, ranked, *read.set_aside], counts, **LISTING.details)


def corpus_parts(corpus: Corpus, config: CorpusConfig) -> list[Part]:
    return corpus.parts({"parses": config.parses} if config.parses else {"text": config.text}, None)


def tokenise(cache: Cache, corpus: Corpus, parts: list[Part], config: CorpusConfig) -> Tokenised:
    """The corpus as tokens, cached part by part."""
    read, layout = (tokens.read_parses, PARSES_LAYOUT) if config.parses else (tokens.read_text, tokens.TEXT_LAYOUT)
    reading = Reading(encoding=config.reading.encoding, labels=config.reading.labels)
    handle = partial(read, language=config.language, reading=reading)
    read_parts = partial(read_blocks, cache.spark, layout=layout, handle=handle, table=TOKENS)
    stored = stored_by_parts(cache, TOKENS, corpus, parts, read_parts, handle.keywords)
    counts = cache.remember("token_counts", tokens.token_counts, stored)
    checks.check_reading(stored.frame, counts, parts, config.reading)
    summary = {
        "sentences": checks.total(counts, parts, "sound"),
        "words": checks.total(counts, parts, "words"),
        "sentences_set_aside": checks.total(counts, parts, "malformed"),
        "warnings": list(checks.empty_files(counts, parts)),
    }
    malformed = []
    if summary["sentences_set_aside"]:
        names = {part.id: part.name for part in parts}
        malformed.append(cache.build(SET_ASIDE, checks.set_aside, stored, names=names))
    return Tokenised(stored, malformed, summary)
