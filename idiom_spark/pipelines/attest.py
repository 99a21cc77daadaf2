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
from idiom_spark.lexicons.machine_translation import translate
from idiom_spark.lexicons.pages import ROLE
from idiom_spark.lexicons.rows import batches_of
from idiom_spark.lexicons.tables import ATTEST_LISTING, ATTESTED, PAGES, THRESHOLDS, TRANSLATED
from idiom_spark.lexicons.translations import Pair, read_translations
from idiom_spark.lexicons.wikipedia import wiki_code
from idiom_spark.lexicons.word_lists import Entry
from idiom_spark.pipelines.job import Outcome, release_key, running
from idiom_spark.pipelines.ngrams import corpus_parts, tokenise
from idiom_spark.pipelines.titles import list_parts, read_entries, stored_pages
from idiom_spark.store.cache import Announce, Cache, Stored
from idiom_spark.store.keys import key_of
from idiom_spark.text.codes import same_language
from idiom_spark.text.identification import require_language
from idiom_spark.text.keys import phrase_key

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
        read = tokenise(cache, corpus, texts, config)
        pages = (
            stored_pages(cache, here, titles, wiki_code(target), settings.encoding) if titles else cache.empty(PAGES)
        )
        if settings.model:
            rows = attestation.translated_rows(nouns, _by_model(cache, list(nouns), weights, settings), source, target)
        hits = _hits(cache, read.tokens, rows, settings)
        rows = [row | {"frequency": hits.get(row["translation"])} for row in rows]
        translated = cache.keep(TRANSLATED, lambda: batches_of(TRANSLATED, rows), key_of(rows))
        least, thresholds = settings.min_hits, cache.empty(THRESHOLDS)
        attested = cache.build(
            ATTESTED, attestation.attested, translated, pages, min_hits=least, source=source, target=target
        )
        if titles:
            thresholds = cache.build(THRESHOLDS, attestation.thresholds, attested, min_hits=least)
        counts = read.summary | cache.remember("attest_counts", attestation.attest_counts, attested, thresholds)
        if titles and not counts["thresholds"]:
            counts["warnings"].append(f"no translated entry has a page in both `{source}` and `{target}`.")
        ranked = cache.build(ATTEST_LISTING.table, attestation.rankings, attested)
        published = [attested, ranked, *read.set_aside, *([thresholds] if titles else [])]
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
    own = [entry for entry in entries if not entry.language or same_language(entry.language, source)]
    if entries and not own:
        other = entries[0].language
        raise InputError(f"{name}: the list is in `{other}`, not in `{source}`. Add --source-language {other}.")
    if not (nouns := attestation.multiword_nouns(own, source)):
        raise InputError(f"{name}: there are no nouns of several words in it.")
    if not all(entry.language for entry in own):  # a wordnet says its language
        require_language(list(nouns), source, name)
    rows = attestation.translated_rows(nouns, pairs, source, settings.language)
    if tables and not any(row["translation"] for row in rows):
        raise InputError(
            f"{tables[0].name} translates none of the list's entries, such as `{next(iter(nouns))}`. "
            "Check that its columns are the right way round."
        )
    if tables:  # a name that stays as it is says nothing about the language
        texts = [row["translation"] for row in rows if row["translation"] not in (None, row["source"])]
        require_language(texts, settings.language, tables[0].name)
    return nouns, rows


def _by_model(cache: Cache, nouns: list[str], weights: list[Part], settings: AttestSettings) -> Iterable[Pair]:
    """Each noun with the model's translation, which is kept for later runs."""
    task = [nouns, settings.model, settings.source_language, settings.language]
    files = [part.id for part in weights]
    texts = cache.remember("model", lambda task, files: translate(*task), task=task, files=files)
    return zip(nouns, texts, strict=True)


def _hits(cache: Cache, tokens: Stored, rows: list[Row], settings: AttestSettings) -> dict[str, int]:
    """How often each translation occurs in the corpus."""
    spell = partial(phrase_key, language=settings.language, lemmatise=not settings.exact)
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
