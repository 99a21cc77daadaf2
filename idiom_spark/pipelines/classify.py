"""The token-based pipeline on a corpus: from its ranked expressions to their clustered, labelled occurrences."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import pyarrow as pa
from pydantic import Field
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from idiom_spark.classify import translated
from idiom_spark.classify.clustering import Order
from idiom_spark.classify.contexts import contexts, parts_with_documents
from idiom_spark.classify.evidence import occurrence_links
from idiom_spark.classify.lexis import lexis_of
from idiom_spark.classify.occurrences import Clustering, clustered
from idiom_spark.classify.page import write_readings
from idiom_spark.classify.space import context_lemmas
from idiom_spark.classify.tables import CLUSTERED, CONTEXTS, OCCURRENCE_LINKS, READINGS, TOKEN_CLUSTERS
from idiom_spark.classify.uses import IDIOMATIC, Use
from idiom_spark.config import Config, Count, Settings
from idiom_spark.errors import InputError
from idiom_spark.execution.frames import small_table, with_file
from idiom_spark.pipelines.ingest import Ingested, Parts, find_parts, ingest
from idiom_spark.pipelines.job import Outcome, release_key, running
from idiom_spark.pipelines.rank import REPORT, Ranked, build_ranking
from idiom_spark.schemas.packed import SEPARATOR
from idiom_spark.store.cache import Announce, Cache, Stored, together
from idiom_spark.store.published import Release
from idiom_spark.text.casing import folded_column
from idiom_spark.text.lookup import Index
from idiom_spark.text.tokens import WORD

JOB = "classify"
CHOSEN = ("id", "expression", "pattern", "lemmas", "rank", "frequency", "keys", "score")
Chosen = list[dict[str, Any]]


class Classify(Settings):
    top: Annotated[Count, Field(le=20_000)] = 1000
    order: Order = Clustering.order
    clusters: Annotated[int, Field(ge=2, le=8)] = Clustering.clusters
    seed: Annotated[int, Field(ge=0)] = Clustering.seed


class ClassifyConfig(Config):
    classify: Classify = Classify()


@dataclass(frozen=True)
class Clustered:
    rows: Stored
    chosen: Chosen
    summary: dict[str, Any]


def classify(
    spark: SparkSession,
    config: ClassifyConfig,
    folder: Path,
    out: str,
    expressions: Sequence[str] = (),
    announce: Announce = nullcontext,
) -> Outcome:
    """Publish the readings of the listed `expressions`, or else of the best-ranked. Paths start at `folder`."""
    with running(spark, JOB, out, announce) as run:
        parts, cache = find_parts(run.corpus(folder), config), run.cache
        key = release_key(config, parts.all, expressions)
        if outcome := run.unchanged(key):
            return outcome
        found = build_clusters(cache, parts, config, expressions)
        missing = sorted(set(expressions) - {name for each in found.chosen for name in each["names"]})
        if expressions and not found.chosen:
            raise InputError(
                f"the corpus's ranking has none of the expressions, such as `{missing[0]}`. {_hint(config)}"
            )
        names = [{name: each[name] for name in CHOSEN[:5]} for each in found.chosen]
        occurrences, readings = together(
            lambda: cache.build(TOKEN_CLUSTERS, token_clusters, found.rows, names=names, files=parts.names),
            lambda: cache.build(READINGS, cluster_readings, found.rows, names=names),
        )
        counts = found.summary | cache.remember("label_counts", _counts, occurrences) | {"missing": missing}
        if missing:
            warning = f"{len(missing):,} of the expressions are not in the ranking, such as `{missing[0]}`."
            counts["warnings"] = [*counts["warnings"], f"{warning} {_hint(config)}"]
        return run.publish(key, config, parts.all, [occurrences, readings], counts, _add_report, listed=expressions)


def _hint(config: Config) -> str:
    return f"It has those that a pattern matches {config.candidates.min_frequency} times (candidates.min_frequency)."


def _add_report(release: Release) -> None:
    write_readings(release, release.folder / REPORT)


def _ranked(cache: Cache, parts: Parts, config: ClassifyConfig) -> tuple[Ingested, Ranked]:
    """The stages up to the ranking are those of `rank`, so either job finds what the other has cached."""
    with_pairs = config.model_copy(update={"dictionary": config.dictionary.model_copy(update={"enabled": True})})
    corpus = ingest(cache, parts, with_pairs)
    with cache.concurrently():
        return corpus, build_ranking(cache, corpus, parts, config)


def _occurrences(cache: Cache, corpus: Ingested, ranked: Ranked, chosen: Chosen) -> tuple[Stored, Stored]:
    """The contexts of the chosen expressions' occurrences, and their links."""
    ids = {key: each["id"] for each in chosen for key in each["keys"]}

    def find_contexts() -> Stored:
        running_text = cache.remember("documents", parts_with_documents, corpus.sentences)
        repairs = cache.remember("context_repairs", lambda rows: dict(map(tuple, rows.collect())), ranked.repairs)
        return cache.build(CONTEXTS, contexts, corpus.sentences, ids=ids, running=running_text, repairs=repairs)

    def links_of_chosen(
        links: DataFrame, repeats: DataFrame, collections: DataFrame, lexicon: DataFrame, chosen: Chosen
    ) -> DataFrame:
        listed = small_table(cache.spark, chosen, "id long, pattern string, lemmas string, keys array<string>")
        return occurrence_links(links, repeats, collections, lexicon, listed)

    named = [{name: each[name] for name in ("id", "pattern", "lemmas", "keys")} for each in chosen]
    linked = corpus.links.all, corpus.repeats, ranked.collections, ranked.lexicon
    return together(find_contexts, lambda: cache.build(OCCURRENCE_LINKS, links_of_chosen, *linked, chosen=named))


def build_translated_uses(cache: Cache, parts: Parts, config: ClassifyConfig) -> list[Use]:
    """Uses in the corpus, labelled by how they are translated."""
    corpus, ranked = _ranked(cache, parts, config)
    keys = ranked.candidates.frame.select("id", "pattern", "lemmas", "keys")
    rows = translated.both_ends(ranked.rankings.frame).join(keys, ["pattern", "lemmas"], "inner")
    chosen = [row.asDict() for row in rows.select(*keys.columns, "is_plain").orderBy("id").collect()]
    if not chosen:
        return []
    found, links = _occurrences(cache, corpus, ranked, chosen)
    return translated.translated_uses(found.frame, links.frame, [each["id"] for each in chosen if each["is_plain"]])


def build_clusters(
    cache: Cache, parts: Parts, config: ClassifyConfig, expressions: Sequence[str], guests: Sequence[Use] = ()
) -> Clustered:
    (corpus, ranked), settings = _ranked(cache, parts, config), config.classify
    chosen = cache.remember(
        "chosen",
        choose,
        ranked.rankings,
        ranked.candidates,
        listed=expressions,
        top=settings.top,
        language=config.language,
    )
    found, links = _occurrences(cache, corpus, ranked, chosen)
    host = {name: each["id"] for each in chosen for name in each["names"]}
    lemmas = context_lemmas(guests, lexis_of(config.language))
    rows = cache.build(
        CLUSTERED,
        clustered,
        found,
        links,
        idioms=[each["id"] for each in chosen if each["score"] >= config.ranking.min_score],
        guests=[(host.get(use.expression, 0), SEPARATOR.join(own)) for use, own in zip(guests, lemmas, strict=True)],
        settings=Clustering(settings.order, settings.clusters, settings.seed),
    )
    return Clustered(rows, chosen, corpus.summary)


def choose(ranked: DataFrame, candidates: DataFrame, listed: Sequence[str], top: int, language: str) -> Chosen:
    """Each expression with the `names` that the list has for it."""
    rows = ranked.join(candidates.select("id", "pattern", "lemmas", "keys"), ["pattern", "lemmas"], "inner")
    rows = rows.withColumn("expression", F.coalesce("expression", "lemmas")).select(*CHOSEN).orderBy("rank", "pattern")
    if not listed:
        return [row.asDict() | {"names": []} for row in rows.limit(top).collect()]
    # Only what is made of the list's words leaves the executors.
    lexis, typed = lexis_of(language), [word for name in listed for word in WORD.findall(name)]
    known = F.split(F.lit(" ".join(sorted({reading for word in typed for reading in lexis.readings(word)}))), " ")

    def is_known(column: str) -> Column:
        folded = F.translate(folded_column(F.col(column), lexis.language), "ё", "е")
        return F.size(F.array_except(F.split(folded, "[ '’-]"), known)) == 0

    near: Chosen = [
        row.asDict() | {"names": []} for row in rows.where(is_known("lemmas") | is_known("expression")).collect()
    ]
    if near:
        index = Index(pa.Table.from_pylist(near), lexis.language)
        for name in listed:
            for number in index.matches(name)[:1]:
                near[number]["names"].append(name)
    return [each for each in near if each["names"]]


def _named(rows: DataFrame, names: Chosen) -> DataFrame:
    schema = "id long, expression string, pattern string, lemmas string, rank int"
    return rows.join(F.broadcast(small_table(rows.sparkSession, names, schema)), "id", "inner")


def token_clusters(rows: DataFrame, names: Chosen, files: dict[int, str]) -> DataFrame:
    return with_file(_named(rows, names).where(F.col("part").isNotNull()), files)


def cluster_readings(rows: DataFrame, names: Chosen) -> DataFrame:
    found = _named(rows.where(F.col("reading").isNotNull()), names)
    return found.repartition(1).sortWithinPartitions("pattern", "rank", "cluster")


def _counts(occurrences: DataFrame) -> dict[str, Any]:
    is_idiomatic = F.col("label") == IDIOMATIC
    rows = occurrences.groupBy("readings").agg(
        F.count_distinct("pattern", "lemmas"), F.count_if(is_idiomatic), F.count_if(~is_idiomatic)
    )
    counts = {row[0]: row[1:] for row in rows.collect()}
    names = {1: "one_reading", 2: "two_readings", None: "too_few_aligned"}
    return {
        "expressions": {name: counts.get(readings, [0])[0] for readings, name in names.items()},
        "occurrences": {
            name: sum(each[n] for each in counts.values()) for n, name in ((1, "idiomatic"), (2, "literal"))
        },
    }
