"""From the matches of patterns to whole expressions, and to the sentences with their uses."""

from dataclasses import dataclass

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark import schemas
from idiom_spark.candidates.expressions import expressions, plain_expressions, use_counts
from idiom_spark.candidates.growth import additions, grown
from idiom_spark.candidates.patterns import patterns_of, wanted_built_in
from idiom_spark.candidates.profiles import profiles
from idiom_spark.candidates.repairs import repairs, vocabulary
from idiom_spark.candidates.sequences import sequences
from idiom_spark.candidates.types import types, wordings
from idiom_spark.candidates.uses import uses
from idiom_spark.config import MAX_PATTERN_WORDS, SEQUENCE, Config
from idiom_spark.corpus.repeats import less_repeats
from idiom_spark.measures.margins import seeds
from idiom_spark.schemas.expressions import ADDITIONS, EXPRESSIONS, GROWN, PROFILES, SEQUENCES, USE_COUNTS, USES
from idiom_spark.store.cache import Cache, Stored


@dataclass(frozen=True)
class Expressions:
    wordings: Stored
    vocabulary: Stored
    repairs: Stored
    types: Stored
    use_counts: Stored
    expressions: Stored
    sentences: Stored  # with the expressions' uses as their occurrences


def build_expressions(
    cache: Cache, sentences: Stored, repeats: Stored, copies: Stored | None, has_entries: bool, config: Config
) -> Expressions:
    """`copies` are the repeated sentences, if there are any."""
    build, language, chosen, wanted = cache.build, config.language, config.candidates, wanted_built_in(config)
    worded = cache.build_by_batches(schemas.WORDINGS, wordings, sentences)
    if copies:
        worded = cache.view(schemas.WORDINGS, less_repeats, worded, build(schemas.WORDINGS, wordings, copies))
    words = build(schemas.VOCABULARY, vocabulary, worded, language=language)
    repaired = build(schemas.REPAIRS, repairs, words)
    found = build(
        schemas.TYPES, types, worded, repaired, patterns=patterns_of(config), wanted=wanted, has_entries=has_entries
    )
    frequent = build(
        schemas.SEEDS,
        seeds,
        found,
        words,
        settings=chosen,
        language=language,
        own_patterns=[pattern.name for pattern in config.patterns],
    )
    if not chosen.wordings:
        plain = cache.view(EXPRESSIONS, plain_expressions, frequent)
        return Expressions(worded, words, repaired, found, cache.empty(USE_COUNTS), plain, sentences)

    corpus, least = (sentences, repeats, repaired), chosen.min_frequency
    added = cache.view(ADDITIONS, additions, *corpus, frequent, language=language)
    longer = build(GROWN, grown, added, frequent, patterns=wanted, least=least)
    rows = build(
        SEQUENCES,
        sequences,
        *corpus,
        language=language,
        least=least,
        longest=MAX_PATTERN_WORDS if SEQUENCE in wanted else 1,
    )
    used = build(
        USES,
        uses,
        *corpus,
        frequent,
        longer,
        rows,
        language=language,
        with_sequences=SEQUENCE in wanted,
        merge=chosen.grow,
    )
    counted, profiled = build(USE_COUNTS, use_counts, used), build(PROFILES, profiles, used, language=language)
    whole = build(EXPRESSIONS, expressions, counted, profiled, frequent, longer, rows, least=least, merge=chosen.grow)

    def with_uses() -> DataFrame:
        sound = used.frame.where("sentence.part is not null").select("sentence.*")
        return sound.unionByName(sentences.frame.where(F.col("problem").isNotNull()))

    return Expressions(worded, words, repaired, found, counted, whole, Stored(schemas.SENTENCES, used.key, with_uses))
