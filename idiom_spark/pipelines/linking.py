"""Join the aligned pairs to their parses, check how that went, and read off the links."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.config import Config
from idiom_spark.corpus import checks, join
from idiom_spark.corpus.links import join_on_sentence_ids, links
from idiom_spark.corpus.pairs import brings_reverse_links
from idiom_spark.corpus.parts import Part
from idiom_spark.corpus.repeats import only_repeats, without_repeats
from idiom_spark.schemas import LINKS, MATCHES, REPEATED_LINKS
from idiom_spark.store.cache import Cache, Stored
from idiom_spark.store.keys import id_of

MAX_BROADCAST_PAIRS = 100_000


@dataclass(frozen=True)
class Links:
    all: Stored
    of_repeats: Stored  # the links that the repeated pairs bring to `all`


@dataclass(frozen=True)
class Joining:
    """How the pairs find their parses."""

    parts: list[Part]
    placed: Callable[[DataFrame], DataFrame]  # gives each pair its parse's id, and its reverse links
    reverse: list[int]  # the parts that only bring such links
    counts: checks.Counts  # by alignment part
    warnings: list[str]


def check_join(
    cache: Cache,
    sentences: Stored,
    pairs: Stored,
    repeats: Stored,
    alignments: list[list[Part]],
    parses: list[Part],
    config: Config,
) -> Joining:
    """Refuse a join that is plainly wrong, before any time goes into the candidates."""
    if not alignments:
        return Joining([], lambda rows: rows, [], {}, [])
    parts = [part for group in alignments for part in group]
    matches, counts = _match(cache, sentences, pairs, repeats, parses, parts)
    warnings: list[str] = []
    for group in alignments:
        coverage = checks.Coverage(group, counts)
        coverage.check(sentences.frame, pairs.frame, config.reading)
        warnings += coverage.warnings()

    reverse = [part.id for part in parts if brings_reverse_links(part)]
    two_way = sorted({part.settings.id for part in parts if brings_reverse_links(part)})

    def with_reverse_links(rows: DataFrame) -> DataFrame:
        return join.with_reverse_links(join.own_pairs(rows), pairs.of_parts(reverse), two_way)

    def placed(rows: DataFrame) -> DataFrame:
        complete = with_reverse_links(rows).where(~F.col("lacks_reverse")) if reverse else join.own_pairs(rows)
        return join.placed(complete, matches.frame)

    if reverse:
        lacking = cache.remember(
            "reverse_counts",
            lambda rows: checks.reverse_counts(with_reverse_links(rows.where(F.col("alignment").isin(two_way)))),
            pairs,
        )
        warnings += [warning for group in alignments for warning in checks.check_reverse(lacking, group)]
    return Joining(parts, placed, reverse, counts, warnings)


def build_links(
    cache: Cache,
    sentences: Stored,
    pairs: Stored,
    repeats: Stored,
    repeat_counts: checks.Counts,
    joining: Joining,
    config: Config,
) -> Links:
    parts, placed, reverse, counts = joining.parts, joining.placed, joining.reverse, joining.counts
    if not parts:
        return Links(cache.empty(LINKS), cache.empty(REPEATED_LINKS))
    # A part's links stay valid for as long as its pairs meet the same parses, whichever parse parts hold them.
    by_batch_id = {
        id_of(part.id, counts[str(part.id)]["fingerprint"], reverse): part.id
        for part in parts
        if str(part.id) in counts
    }
    read_off = partial(links, alignments={part.settings.id: part.settings for part in parts})

    def links_of_parts(ids: Collection[int]) -> DataFrame:
        wanted = [by_batch_id[each] for each in ids]
        met = sentences.of_parts({each for part in wanted for each in counts[str(part)]["parse_parts"]})
        joined = join_on_sentence_ids(
            without_repeats(met, repeats.frame).hint("shuffle_hash"), placed(pairs.of_parts(wanted))
        )
        return read_off(joined, with_pairs=config.dictionary.enabled)

    def links_of_repeats(sentences: DataFrame, pairs: DataFrame, repeats: DataFrame) -> DataFrame:
        repeated = placed(only_repeats(pairs, repeats))
        repeated = F.broadcast(repeated) if repeated_pairs <= MAX_BROADCAST_PAIRS else repeated
        return read_off(join_on_sentence_ids(without_repeats(sentences, repeats), repeated), with_pairs=False)

    repeated_pairs = checks.total(repeat_counts, parts, "count")
    of_repeats = cache.empty(REPEATED_LINKS)
    settings = [config.dictionary.enabled, cache.key(sentences.table.name), cache.key(pairs.table.name)]
    if not sentences.batches:  # their uses depend on the whole corpus
        settings.append(sentences.key)
    with cache.concurrently():
        if repeated_pairs:
            of_repeats = cache.build(REPEATED_LINKS, links_of_repeats, sentences, pairs, repeats)
        linked = cache.build_by_parts(LINKS, links_of_parts, by_batch_id, settings, separable=False)
    return Links(linked, of_repeats)


def _match(
    cache: Cache, sentences: Stored, pairs: Stored, repeats: Stored, parses: list[Part], parts: list[Part]
) -> tuple[Stored, checks.Counts]:
    """The parses of the pairs whose own id finds none, and how each part's pairs fare in the join."""

    def statistics(sentences: DataFrame, pairs: DataFrame, repeats: DataFrame, matches: DataFrame) -> checks.Counts:
        placed = join.placed(join.own_pairs(pairs), matches)
        return checks.by_part(join.join_statistics(without_repeats(sentences, repeats), placed))

    matches = cache.empty(MATCHES)
    counts = cache.remember("join_counts", statistics, sentences, pairs, repeats, matches)
    # The other ways of joining are only tried if some pair needs them.
    if any(each["joined"] < each["pairs"] for each in counts.values()):
        counted = [part for part in parts if part.settings.join != "letters"]
        order = [part.id for part in parses + counted if counted]
        matches = cache.build(MATCHES, partial(join.matches, counted=counted), sentences, pairs, order=order)
        counts = cache.remember("join_counts", statistics, sentences, pairs, repeats, matches)
    return matches, counts
