"""One lexicon from the rankings of all jobs, and how far they overlap (Attia et al. 2010, table 7)."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.lexicons.attestation import all_synsets, listed
from idiom_spark.lexicons.rows import text_udf
from idiom_spark.lexicons.tables import SOURCES
from idiom_spark.measures.listing import with_rank
from idiom_spark.text.keys import expression_key

# Whose spelling is cited: `rank` learns a citation form, while an n-gram's wording is merely frequent.
CITED_FROM = ("rank", "titles", "attest", "ngrams")


def accepted(job: str, ranking: DataFrame, ngram_share: float) -> DataFrame:
    """The rows of a job's ranking that it holds to be expressions. What only other jobs know is null."""
    if job == "rank":
        ranking = ranking.where(F.col("kind") != "other")
    elif job == "titles":
        ranking = ranking.where("is_mwe")
    elif job == "ngrams":
        ranked = F.count("*").over(Window.partitionBy("pattern"))
        ranking = ranking.withColumn("cut", F.ceil(F.round(ranked * ngram_share, 6))).where("rank <= cut")
    return ranking.select(
        "expression",
        "rank",
        F.lit(job).alias("job"),
        (F.col("pattern") == "name" if job == "titles" else F.lit(None)).cast("boolean").alias("is_name"),
        (F.col("kind") if job == "rank" else F.lit(None)).cast("string").alias("kind"),
        (F.col("synsets") if job == "attest" else F.lit(None)).cast("string").alias("synsets"),
        (F.lit(None) if job == "titles" else F.col("frequency")).cast("long").alias("frequency"),
    )


def lexicon(*rankings: DataFrame, jobs: Sequence[str], language: str, ngram_share: float) -> DataFrame:
    """One row for each expression, however the jobs spell it. `jobs` says whose each ranking is."""
    entries = (accepted(job, ranking, ngram_share) for job, ranking in zip(jobs, rankings, strict=True))
    cited_first = F.find_in_set(F.col("job"), F.lit(",".join(CITED_FROM)))
    merged = (
        reduce(DataFrame.unionByName, entries)
        .withColumn("key", text_udf(expression_key, language=language)("expression"))
        .groupBy("key")
        .agg(
            F.min(F.struct(cited_first, "rank", "expression"))["expression"].alias("expression"),
            listed(F.collect_list("expression"), " | ").alias("spellings"),
            *(F.bool_or(F.col("job") == job).alias(f"in_{job}") for job in SOURCES),
            F.coalesce(F.bool_and("is_name"), F.lit(False)).alias("is_name"),
            F.min("kind").alias("kind"),
            all_synsets().alias("synsets"),
            F.max("frequency").alias("frequency"),
        )
    )
    return merged.withColumn("sources", F.concat_ws(" ", *(F.when(F.col(f"in_{job}"), job) for job in SOURCES)))


def rankings(lexicon: DataFrame) -> DataFrame:
    """The entries by how many jobs found them."""
    columns = {
        "pattern": F.when(F.col("is_name"), "name").otherwise("phrase"),
        "lemmas": F.col("expression"),
        "score": F.size(F.split("sources", " ")),
        "frequency": F.coalesce("frequency", F.lit(1)),
        "note": F.concat(F.lit("Found by "), F.replace("sources", F.lit(" "), F.lit(", ")), F.lit(".")),
    }
    return with_rank(lexicon.withColumns(columns))


def overlaps(lexicon: DataFrame, jobs: Sequence[str]) -> dict[str, Any]:
    """How many entries each job found, and how many it shares with each other job."""
    groups = lexicon.groupBy("sources", "is_name").count().collect()
    return summed_overlaps({(sources, is_name): count for sources, is_name, count in groups}, jobs)


def summed_overlaps(groups: Mapping[tuple[str, bool], int], jobs: Sequence[str]) -> dict[str, Any]:
    """The overlaps, from the few counts of entries by their sources and by whether they are names."""

    def shared(job: str, *others: str) -> int:
        found = ((set(sources.split()), count) for (sources, _), count in groups.items())
        return sum(count for sources, count in found if job in sources and sources.intersection(others))

    ordered = [job for job in SOURCES if job in jobs]
    by_job = {
        job: {
            "entries": shared(job, job),
            "found_before": shared(job, *ordered[:place]),
            "shared": {other: shared(job, other) for other in ordered if other != job},
        }
        for place, job in enumerate(ordered)
    }
    names = sum(count for (_, is_name), count in groups.items() if is_name)
    return {"sources": by_job, "names": names, "union": sum(groups.values())}
