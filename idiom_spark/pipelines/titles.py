"""From Wikipedia's titles to the published expressions among them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path

import pyarrow as pa
from pyspark.sql import SparkSession

from idiom_spark.config import Encoding, LanguageCode, Paths, Settings
from idiom_spark.corpus.parts import Corpus, Part
from idiom_spark.errors import InputError
from idiom_spark.lexicons import titles as stages
from idiom_spark.lexicons.pages import ROLE, few_lines_at_once, read_pages, sampled_titles
from idiom_spark.lexicons.rows import batches_of
from idiom_spark.lexicons.tables import LISTED, PAGES, TITLE_LISTING, TITLES
from idiom_spark.lexicons.wikipedia import FACTS, wiki_code
from idiom_spark.lexicons.word_lists import PRINCETON_FILE, Entry, read_list
from idiom_spark.pipelines.job import Outcome, release_key, running
from idiom_spark.store.cache import Announce, Cache, Stored
from idiom_spark.store.files import Files
from idiom_spark.text.identification import require_language

JOB = "titles"
_ABOUT_A_WORDNET = re.compile(r"(licen[cs]e|readme|copying|citation|changelog)\b|.*\.(dtd|xsd)$", re.IGNORECASE)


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
        corpus, cache, language = run.corpus(Path.cwd()), run.cache, wiki_code(settings.language)
        files = corpus.parts({ROLE: settings.files}, None)
        wordnets, names = list_parts(corpus, settings.wordnets), list_parts(corpus, settings.names)
        parts = files + wordnets + names
        if unchanged := run.unchanged(key := release_key(settings, parts)):
            return unchanged
        listed = _stored_lists(cache, wordnets, names, language, settings.encoding)
        pages = stored_pages(cache, corpus, files, language, settings.encoding)
        others = sorted(set(map(wiki_code, settings.others)))
        lists = [kind for kind, some in (("wordnet", wordnets), ("names", names)) if some]
        found = cache.build(TITLES, stages.titles, pages, listed, language=language, others=others, lists=lists)
        counts = cache.remember("title_counts", stages.title_counts, pages, found)
        if not counts["pages"]:
            raise InputError(f"{files[0].name}: there is no page in `{language}` in it. Check --language.")
        if counts["titles"] and not counts["translated"] and settings.others:
            raise InputError(f"{files[0].name}: no page has a title in {', '.join(settings.others)}. Check --others.")
        ranked = cache.build(TITLE_LISTING.table, stages.rankings, found)
        return run.publish(key, settings, parts, [found, ranked], counts, **TITLE_LISTING.details)


def _stored_lists(cache: Cache, wordnets: list[Part], names: list[Part], language: str, encoding: str) -> Stored:
    def rows() -> Iterator[pa.RecordBatch]:
        entries = read_entries(cache.files, wordnets, encoding), read_entries(cache.files, names, encoding)
        return batches_of(LISTED, stages.listed_rows(*entries, language))

    key = [[part.id for part in wordnets], [part.id for part in names], language, encoding]
    return cache.keep(LISTED, rows, key) if wordnets or names else cache.empty(LISTED)


def stored_pages(cache: Cache, corpus: Corpus, parts: list[Part], language: str, encoding: str) -> Stored:
    """The table of pages, unless their titles are plainly in another language than `language`, a Wikipedia's code."""
    with few_lines_at_once(cache.spark):  # dumps are joined with each other, so the files count as one part
        pages = cache.build_by_parts(
            PAGES,
            lambda _: read_pages(cache.spark, parts, language, encoding),
            [0],
            [[part.id for part in parts], language, encoding],
            confirm=lambda _: corpus.confirm_unchanged(parts),
        )
    if language not in FACTS["irregular_wikis"]:
        require_language(cache.remember("sampled_titles", sampled_titles, pages), language, parts[0].name)
    return pages


def list_parts(corpus: Corpus, patterns: Sequence[str]) -> list[Part]:
    """The files of wordnets and lists. A folder stands for Princeton's data files, or else for all but its notes."""
    parts = []
    for pattern in patterns:
        found = corpus.parts({"list": [pattern]}, None)
        named = [(part.inputs["list"].file.name, part) for part in found]
        princeton = [part for name, part in named if PRINCETON_FILE.fullmatch(name)]
        parts += princeton or [part for name, part in named if not _ABOUT_A_WORDNET.match(name)] or found
    return parts


def read_entries(files: Files, parts: Sequence[Part], encoding: str) -> list[Entry]:
    entries = []
    for part in parts:
        with files.on_disk(part.inputs["list"].file.uri) as path:
            entries += read_list(path, encoding)
    return entries
