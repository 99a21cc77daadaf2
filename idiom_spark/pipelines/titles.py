"""From Wikipedia's titles to the published expressions among them."""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from pyspark.sql import SparkSession

from idiom_spark.config import Encoding, LanguageCode, Paths, Settings
from idiom_spark.corpus.parts import Corpus, Part
from idiom_spark.errors import InputError
from idiom_spark.lexicons import titles as stages
from idiom_spark.lexicons.pages import ROLE, few_lines_at_once, read_pages
from idiom_spark.lexicons.tables import PAGES, TITLE_LISTING, TITLES
from idiom_spark.lexicons.word_lists import PRINCETON, Entry, read_list
from idiom_spark.pipelines.job import Outcome, release_key, running
from idiom_spark.store.cache import Announce, Cache, Stored
from idiom_spark.store.files import Files

JOB = "titles"


class TitleSettings(Settings):
    files: Paths
    language: LanguageCode
    others: tuple[LanguageCode, ...] = ()
    wordnets: Paths = ()
    names: Paths = ()
    encoding: Encoding = "utf-8"


def titles(spark: SparkSession, settings: TitleSettings, out: str, announce: Announce = nullcontext) -> Outcome:
    """Publish a release under `out`, unless the latest is of the same input and settings."""
    with running(spark, JOB, out, announce) as run:
        corpus, cache, language = run.corpus(Path.cwd()), run.cache, settings.language
        files = corpus.parts({ROLE: settings.files}, None)
        wordnets, names = list_parts(corpus, settings.wordnets), list_parts(corpus, settings.names)
        parts = files + wordnets + names
        if unchanged := run.unchanged(key := release_key(settings, parts)):
            return unchanged
        lists = [read_entries(cache.files, some, settings.encoding) for some in (wordnets, names)]
        judge = partial(
            stages.titles, resources=stages.Resources.of(lists[0], lists[1], language), others=settings.others
        )
        pages = stored_pages(cache, corpus, files, language, settings.encoding)
        judged_with = [[part.id for part in wordnets], [part.id for part in names], settings.others]
        found = cache.build(TITLES, lambda rows, key: judge(rows), pages, key=judged_with)
        counts = cache.remember("title_counts", stages.title_counts, pages, found)
        if not counts["pages"]:
            raise InputError(f"{files[0].name}: there is no page in `{language}` in it. Check --language.")
        if counts["titles"] and not counts["translated"] and settings.others:
            raise InputError(f"{files[0].name}: no page has a title in {', '.join(settings.others)}. Check --others.")
        ranked = cache.build(TITLE_LISTING.table, stages.rankings, found)
        return run.publish(key, settings, parts, [found, ranked], counts, **TITLE_LISTING.details)


def stored_pages(cache: Cache, corpus: Corpus, parts: list[Part], language: str, encoding: str) -> Stored:
    """Dumps are joined with each other, so the files count as one part."""
    with few_lines_at_once(cache.spark):
        return cache.build_by_parts(
            PAGES,
            lambda _: read_pages(cache.spark, parts, language, encoding),
            [0],
            [[part.id for part in parts], language, encoding],
            confirm=lambda _: corpus.confirm_unchanged(parts),
        )


def list_parts(corpus: Corpus, patterns: Sequence[str]) -> list[Part]:
    """Of a folder that holds Princeton WordNet, only the data files."""
    parts = []
    for pattern in patterns:
        found = corpus.parts({"list": [pattern]}, None)
        parts += [part for part in found if part.inputs["list"].file.name in PRINCETON] or found
    return parts


def read_entries(files: Files, parts: Sequence[Part], encoding: str) -> list[Entry]:
    entries = []
    for part in parts:
        with files.on_disk(part.inputs["list"].file.uri) as path:
            entries += read_list(path, encoding)
    return entries
