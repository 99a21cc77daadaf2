"""Join the aligned pairs to their parses, check how that went, and count the links."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial, reduce

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from idiom_spark.config import Config
from idiom_spark.corpus import checks, join
from idiom_spark.corpus.exchange import bucket_count
from idiom_spark.corpus.links import PARSE_COLUMNS, link_rows
from idiom_spark.corpus.pairs import brings_reverse_links
from idiom_spark.corpus.parts import Part
from idiom_spark.schemas import JOINED, LINKS, MATCHES
from idiom_spark.store.cache import Cache, Stored, id_of

SENTENCES_PER_BUCKET, IDS_PER_BUCKET = 50_000, 1_000_000
MAX_LISTED_MATCHES = 1_000_000


@dataclass(frozen=True)
class Joined:
    counts: checks.Counts  # by alignment part
    matches: Stored


def build_links(
    cache: Cache,
    sentences: Stored,
    pairs: Stored,
    parses: list[Part],
    alignments: list[list[Part]],
    sizes: checks.Counts,
    config: Config,
) -> tuple[Stored, checks.Counts, list[str]]:
    """The links, each part's counts, and warnings. `sizes` are the counts of reading the parts."""
    if not alignments:
        return cache.empty(LINKS), {}, []
    parts = [part for group in alignments for part in group]
    joined = _join(cache, sentences, pairs, parses, parts, sizes)
    warnings: list[str] = []
    for group in alignments:
        coverage = checks.Coverage(group, joined.counts)
        coverage.check(sentences.frame, pairs.frame, config.reading)
        warnings += coverage.warnings()

    reverse = [part for part in parts if brings_reverse_links(part)]
    two_way = sorted({part.settings.id for part in reverse})

    def with_reverse_links(blocks: DataFrame) -> DataFrame:
        return join.with_reverse_links(join.pair_rows(blocks), pairs.frame.where("reverse"), two_way)

    if reverse:
        both_ways = F.col("alignment").isin(two_way)
        lacking = cache.remember(
            "reverse_counts", lambda blocks: checks.reverse_counts(with_reverse_links(blocks.where(both_ways))), pairs
        )
        warnings += [warning for group in alignments for warning in checks.check_reverse(lacking, group)]

    # A part's links stay valid for as long as its pairs meet the same parses, whichever parse parts hold them.
    reverse_ids = [part.id for part in reverse]
    counts = {part.id: joined.counts[str(part.id)] for part in parts if str(part.id) in joined.counts}
    by_batch_id = {
        id_of(part.id, counts[part.id]["fingerprint"], reverse_ids): part for part in parts if part.id in counts
    }

    def count_links(ids: Collection[int]) -> DataFrame:
        wanted = [by_batch_id[each] for each in ids]
        met = {each for part in wanted for each in counts[part.id]["parse_parts"]}
        needed = [part for part in parses if part.id in met]
        buckets = bucket_count(
            max(checks.total(sizes, needed, "sound"), checks.total(sizes, wanted, "sound") // 2), SENTENCES_PER_BUCKET
        )
        by_letters = [part for part in wanted if part.settings.join == "letters"]
        plain = [part for part in by_letters if part.settings.id not in two_way]
        sides = [
            join.scatter_parses(_among(sentences, needed), PARSE_COLUMNS, buckets),
            join.scatter_pairs(_among(pairs, plain), buckets),
        ]
        if others := [part for part in wanted if part.settings.id in two_way or counts[part.id]["matched"]]:
            if reverse:
                rows = with_reverse_links(_among(pairs, others)).where(~F.col("lacks_reverse"))
            else:
                are_few = checks.total(joined.counts, parts, "matched") <= MAX_LISTED_MATCHES
                rows = join.pair_rows(_among(pairs, others), joined.matches.frame if are_few else None)
            by_id = [part.id for part in by_letters if part.settings.id in two_way]
            sides.append(join.scatter_matched(rows, joined.matches.frame, by_id, buckets))
        settings = {part.settings.id: part.settings for part in parts}
        return link_rows(sides, settings, config.dictionary.enabled, buckets)

    links = cache.build_by_parts(LINKS, count_links, by_batch_id, config.dictionary.enabled, separable=False)
    return links, joined.counts, warnings


def _among(blocks: Stored, parts: Sequence[Part]) -> DataFrame:
    """Spark would start a task for each stored file, however few hold these parts."""
    ids = {part.id for part in parts}
    frames = [batch.frame for batch in blocks.batches if not ids.isdisjoint(batch.parts)] or [blocks.frame]
    return reduce(DataFrame.unionByName, frames).where(F.col("part").isin(sorted(ids)))


def _join(
    cache: Cache, sentences: Stored, pairs: Stored, parses: list[Part], parts: list[Part], sizes: checks.Counts
) -> Joined:
    def statistics(*frames: DataFrame) -> checks.Counts:
        return checks.join_counts(join.part_statistics(*frames))

    buckets = bucket_count(checks.total(sizes, parses + parts, "sound"), IDS_PER_BUCKET)
    counted = [part for part in parts if part.settings.join != "letters"]
    stage = partial(join.joined_by_id, counted_parts=[part.id for part in counted], buckets=buckets)
    by_id = cache.build(JOINED, stage, sentences, pairs)
    counts = cache.remember("join_counts", statistics, by_id)
    # The other ways of joining are only tried if some pair needs them.
    if all(each["joined"] == each["pairs"] for each in counts.values()):
        return Joined(counts, cache.empty(MATCHES))
    order = [part.id for part in parses + counted if counted]
    stage = partial(join.matches, joins=counted, buckets=buckets)
    found = cache.build(MATCHES, stage, sentences, pairs, by_id, order=order)
    by_matches = cache.build(JOINED, partial(join.joined_by_matches, buckets=buckets), sentences, found)
    return Joined(cache.remember("join_counts", statistics, by_id, found, by_matches), found)
