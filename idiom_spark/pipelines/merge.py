"""From the latest releases of the other jobs to one published lexicon."""

from contextlib import nullcontext
from typing import Annotated

from pydantic import Field
from pyspark.sql import SparkSession

from idiom_spark.config import Paths, Settings
from idiom_spark.corpus.parts import COMPRESSION_RATIO
from idiom_spark.errors import InputError
from idiom_spark.lexicons import merging
from idiom_spark.lexicons.tables import LEXICON, MERGE_LISTING, SOURCES
from idiom_spark.pipelines.job import Outcome, release_key, running
from idiom_spark.schemas import RANKINGS
from idiom_spark.store.cache import Announce, Stored
from idiom_spark.store.files import Files, escape
from idiom_spark.store.releases import Releases
from idiom_spark.text.languages import load_language

JOB = "merge"
NGRAM_SHARE = 0.05  # Attia et al. kept 15,000 of 256,899


class MergeSettings(Settings):
    folders: Paths
    ngram_share: Annotated[float, Field(gt=0, le=1)] = NGRAM_SHARE
    language: str = ""  # that of the releases


def merge(spark: SparkSession, settings: MergeSettings, out: str, announce: Announce = nullcontext) -> Outcome:
    """Publish a release under `out`, unless the latest is of the same releases and settings."""
    with running(spark, JOB, out, announce) as run:
        cache = run.cache
        found = dict(release for folder in settings.folders for release in _latest(cache.files, folder))
        manifests = {release: run.releases.manifest(release) for release in found}
        languages = {load_language(each["settings"]["language"]).code: release for release, each in manifests.items()}
        if len(languages) > 1:
            listed = " and ".join(f"`{code}` ({release.removeprefix('file:')})" for code, release in languages.items())
            raise InputError(f"a lexicon has one language, but the results are in {listed}.")
        (language,) = languages
        settings, keys = (
            settings.model_copy(update={"language": language}),
            [each["key"] for each in manifests.values()],
        )
        size = COMPRESSION_RATIO * sum(
            file.size for each in found for file in cache.files.list_folder(f"{each}/rankings")
        )
        if unchanged := run.unchanged(key := release_key(settings, [], keys), least_bytes=size):
            return unchanged
        rankings = [
            Stored(RANKINGS, each["key"], spark.read.parquet(escape(f"{release}/rankings")))
            for release, each in manifests.items()
        ]
        jobs = list(found.values())
        lexicon = cache.build(
            LEXICON, merging.lexicon, *rankings, jobs=jobs, language=language, ngram_share=settings.ngram_share
        )
        ranked = cache.build(MERGE_LISTING.table, merging.rankings, lexicon)
        counts = cache.remember("overlaps", merging.overlaps, lexicon, jobs=jobs)
        return run.publish(key, settings, [], [lexicon, ranked], counts, merged=list(found), **MERGE_LISTING.details)


def _latest(files: Files, folder: str) -> list[tuple[str, str]]:
    """The latest release of each job under `folder`, with the job. `OUT/JOB` stands for one job."""
    parent, _, name = files.qualify(folder).rpartition("/")
    latest = [(Releases(files, folder, job).latest(), job) for job in SOURCES]
    latest += [(Releases(files, parent, name).latest(), name)] if name in SOURCES else []
    if not (found := [(release, job) for release, job in latest if release]):
        raise InputError(f"{folder} holds no result of {', '.join(SOURCES)}. Name the folder that was their --out.")
    return found
