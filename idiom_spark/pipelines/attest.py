"""From a list and its translations to those that a corpus attests."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from pyspark.sql import SparkSession

from idiom_spark.candidates.ngrams.config import CorpusConfig
from idiom_spark.candidates.ngrams.phrases import phrase_counts
from idiom_spark.config import Count, Encoding, LanguageCode, Paths, Settings
from idiom_spark.corpus.parts import Corpus, Part
from idiom_spark.errors import InputError
from idiom_spark.lexicons import attestation
from idiom_spark.lexicons.attestation import Row
from idiom_spark.lexicons.links import batches_of
from idiom_spark.lexicons.pages import ROLE
from idiom_spark.lexicons.spelling import spelt
from idiom_spark.lexicons.tables import ATTEST_LISTING, ATTESTED, THRESHOLDS
from idiom_spark.lexicons.translations import Pair, read_translations, translate
from idiom_spark.lexicons.word_lists import Entry
from idiom_spark.pipelines.job import Outcome, release_key, running
from idiom_spark.pipelines.ngrams import corpus_parts, tokenise
from idiom_spark.pipelines.titles import list_parts, read_entries, stored_pages
from idiom_spark.schemas.table import Table
from idiom_spark.store.cache import Announce, Cache, Stored, key_of

JOB = "attest"


class AttestSettings(Settings):
    language: LanguageCode
    corpus: dict[str, Any]
    lists: Paths = ()
    source_language: LanguageCode = "en"
    translations: Paths = ()
    model: str | None = None
    titles: Paths = ()
    min_hits: Count = 1
    exact: bool = False
    encoding: Encoding = "utf-8"


def attest(
    spark: SparkSession,
    config: CorpusConfig,
    folder: Path,
    settings: AttestSettings,
    out: str,
    announce: Announce = nullcontext,
) -> Outcome:
    """Publish a release under `out`, unless the latest is of the same input and settings.

    The config's paths start at `folder`, and those of `settings` at the working directory.
    """
    source, target = settings.source_language, settings.language
    with running(spark, JOB, out, announce) as run:
        cache, corpus, here = run.cache, run.corpus(folder), run.corpus(Path.cwd())
        texts, lists = corpus_parts(corpus, config), list_parts(here, settings.lists)
        tables = _parts(here, "translations", settings.translations)
        titles = _parts(here, ROLE, settings.titles)
        weights = _parts(here, "model", [settings.model] if settings.model and Path(settings.model).is_dir() else [])
        parts = texts + lists + tables + titles + weights
        if unchanged := run.unchanged(key := release_key(settings, parts)):
            return unchanged

        with announce("lists"):
            nouns, rows = _read(cache, lists, tables, settings)
        # A fault in the corpus or the titles should show before a model has worked for an hour.
        read, pairs = tokenise(cache, corpus, texts, config), {}
        if titles:
            pages = stored_pages(cache, here, titles, target, settings.encoding)
            pairs = cache.remember("title_pairs", attestation.title_pairs, pages, nouns=list(nouns), source=source)
        if settings.model:
            rows = attestation.translated_rows(nouns, _by_model(cache, list(nouns), weights, settings), source, target)
        hits = _hits(cache, read.tokens, rows, settings)
        rows = list(map(attestation.Evidence(hits, pairs, settings.min_hits, source, target).judged, rows))
        figures = attestation.thresholds(rows, settings.min_hits)
        attested = _stored(cache, ATTESTED, rows)
        published = [attested, cache.build(ATTEST_LISTING.table, attestation.rankings, attested), *read.set_aside]
        published += [_stored(cache, THRESHOLDS, figures)] if titles else []
        if titles and not figures:
            read.summary["warnings"].append(f"no translated entry has a page in both `{source}` and `{target}`.")
        counts = read.summary | _counts(rows) | {"thresholds": figures}
        return run.publish(key, settings, parts, published, counts, **ATTEST_LISTING.details)


def _parts(corpus: Corpus, role: str, patterns: Sequence[str]) -> list[Part]:
    return corpus.parts({role: patterns}, None) if patterns else []


def _read(
    cache: Cache, lists: list[Part], tables: list[Part], settings: AttestSettings
) -> tuple[dict[str, list[str]], list[Row]]:
    """The nouns, and their rows with the tables' translations. Without a list, the tables' entries are the list."""
    source, pairs = settings.source_language, list[Pair]()
    for part in tables:
        with cache.files.on_disk(part.inputs["translations"].file.uri) as path:
            pairs += read_translations(path, source, settings.language, settings.encoding)
    entries = read_entries(cache.files, lists, settings.encoding) if lists else [Entry(text) for text, _ in pairs]
    name = (lists or tables)[0].name
    if other := next((entry.language for entry in entries if entry.language not in (None, source)), None):
        raise InputError(f"{name}: the list is in `{other}`, not in `{source}`. Add --source-language {other}.")
    if not (nouns := attestation.multiword_nouns(entries, source)):
        raise InputError(f"{name}: there are no nouns of several words in it.")
    rows = attestation.translated_rows(nouns, pairs, source, settings.language)
    if tables and not any(row["translation"] for row in rows):
        raise InputError(
            f"{tables[0].name} translates none of the list's entries, such as `{next(iter(nouns))}`. "
            "Check that its columns are the right way round."
        )
    return nouns, rows


def _by_model(cache: Cache, nouns: list[str], weights: list[Part], settings: AttestSettings) -> Iterable[Pair]:
    task = [nouns, settings.model, settings.source_language, settings.language]
    files = [part.id for part in weights]
    texts = cache.remember("model", lambda task, files: translate(*task), task=task, files=files)
    return zip(nouns, texts, strict=True)


def _hits(cache: Cache, tokens: Stored, rows: list[Row], settings: AttestSettings) -> dict[str, int]:
    """Each translation's occurrences."""
    spell = partial(spelt, language=settings.language, lemmatise=not settings.exact)
    phrases = {row["translation"]: spell(row["translation"]) for row in rows if row["translation"]}
    wanted = sorted(set(phrases.values()) - {""})
    counts = cache.remember(
        "hits",
        lambda rows, phrases, exact: phrase_counts(rows, phrases, spell),
        tokens,
        phrases=wanted,
        exact=settings.exact,
    )
    return {text: counts.get(phrase, 0) for text, phrase in phrases.items()}


def _stored(cache: Cache, table: Table, rows: list[Row]) -> Stored:
    """Rows of the driver's. There are no more of them than of the list's translations."""
    return cache.keep(table, lambda: batches_of(table, rows), key_of(rows))


def _counts(rows: list[Row]) -> dict[str, int]:
    translated = [row for row in rows if row["translation"]]
    attested = [row for row in translated if row["is_attested"]]
    return {
        "entries": len({row["source"] for row in rows}),
        "entries_translated": len({row["source"] for row in translated}),
        "entries_attested": len({row["source"] for row in attested}),
        "translations": len(translated),
        "attested": len(attested),
        "attested_multiword": sum(row["words"] > 1 for row in attested),
    }
