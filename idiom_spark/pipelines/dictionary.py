"""The job `dictionary`: expand, tag and classify a dictionary's entries, and compare it with a corpus."""

import gzip
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import cache as once
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from idiom_spark.candidates.types import EXPRESSION
from idiom_spark.config import Config, Reading
from idiom_spark.corpus import conll
from idiom_spark.corpus.blocks import read_blocks
from idiom_spark.corpus.parts import Part
from idiom_spark.dictionary import comparison
from idiom_spark.dictionary.analysis import entry_counts, entry_rows
from idiom_spark.dictionary.coinciding import coinciding
from idiom_spark.dictionary.curve import curve_picture
from idiom_spark.dictionary.expansion import expand
from idiom_spark.dictionary.finder import EntryFinder
from idiom_spark.dictionary.lexicon import load_lexicon
from idiom_spark.dictionary.reader import Entry, Source, Tagged, read_entries, read_tagged
from idiom_spark.dictionary.search import CUPT_HEADER, search_block
from idiom_spark.dictionary.survey import attested_pairs, sampled_phrases, survey_block
from idiom_spark.dictionary.tables import (
    BARE_UNLISTED,
    ENTRIES,
    ENTRY_EXAMPLES,
    ENTRY_TRANSLATIONS,
    ENTRY_USES,
    FOUND,
    OCCURRENCES,
    SURVEY,
    TAGGER_ACCURACY,
    UNLISTED,
    USAGE,
)
from idiom_spark.dictionary.tagger import Tagger, learning_curve
from idiom_spark.errors import ConfigError
from idiom_spark.pipelines.entry_finder import stored_queries, without_collection
from idiom_spark.pipelines.ingest import Parts, find_parts, ingest, stored_by_parts
from idiom_spark.pipelines.job import Outcome, Run, release_key, running
from idiom_spark.pipelines.rank import JOB as RANK
from idiom_spark.pipelines.rank import add_report, build_ranking, build_tables
from idiom_spark.pipelines.rank_config import measures_of
from idiom_spark.pipelines.translations import Ranking, Translator, build_entries, build_translator
from idiom_spark.schemas.table import Table
from idiom_spark.store.cache import Announce, Cache, Stored
from idiom_spark.store.files import local_path
from idiom_spark.store.keys import key_of
from idiom_spark.store.published import Release
from idiom_spark.store.releases import Releases
from idiom_spark.store.sheet_writer import write_table
from idiom_spark.text.languages import load_language

JOB = "dictionary"
CUPT, CURVE = "occurrences.cupt.gz", "tagger_accuracy.svg"
CUPT_BLOCKS_AT_ONCE = 8
SHORT_LIST = 1000  # entries. So few are not worth ranking a corpus again, or training a tagger.
SHEETS = (ENTRIES, USAGE, UNLISTED)  # also written for spreadsheets, as none grows with the corpus


@dataclass(frozen=True)
class Request:
    """`file` and `tagged` start at the working folder, and the config's paths at `folder`."""

    file: str
    source: Source
    tagged: str | None = None
    config: Config | None = None
    folder: Path = Path()
    rank_entries: bool = False


@dataclass(frozen=True)
class _Analysed:
    entries: Stored
    accuracy: list[dict[str, Any]]
    counts: dict[str, Any]


def dictionary(spark: SparkSession, request: Request, out: str, announce: Announce = nullcontext) -> Outcome:
    with running(spark, JOB, out, announce) as run:
        with announce("dictionary"):
            entries, own, inputs = _read(run, request)
        config, cache = request.config, run.cache
        parts = find_parts(run.corpus(request.folder), config) if config else None
        settings, inputs = config or request.source, inputs + (parts.all if parts else [])
        ranking = _ranking_to_use(run, request, parts) if len(entries) <= SHORT_LIST else None
        key = release_key(settings, inputs, request.source, digest := key_of(entries, own), ranking)
        if outcome := run.unchanged(key):
            return outcome

        analysed = _analyse(cache, entries, own, digest, parts, request, quickly=bool(ranking))
        published, counts = [analysed.entries], analysed.counts
        details: dict[str, Any] = {"source": request.source.model_dump()}
        if analysed.accuracy:
            rows = pa.RecordBatch.from_pylist(analysed.accuracy, TAGGER_ACCURACY.arrow)
            published.append(cache.keep(TAGGER_ACCURACY, lambda: [rows], analysed.entries.key))
        found = None
        if config and parts:
            found, compared, more = _compare(cache, analysed.entries, parts, config, rank_entries=not ranking)
            published, counts = published + compared, counts | more | {"ranking": ranking}
            details["measures"] = measures_of(config)

        def write_files(release: Release) -> None:
            for stored in published:
                if stored.table in SHEETS:
                    sheet = release.table(stored.table.name).convert_dtypes()
                    write_table(sheet, release.folder / f"{stored.table.name}.tsv")
            if analysed.accuracy:
                (release.folder / CURVE).write_text(curve_picture(analysed.accuracy), encoding="utf-8")
            if found and parts:
                _write_cupt(found.frame, parts.parses, release.folder / CUPT)
            if config and config.dictionary.enabled and not ranking:
                add_report(release)

        return run.publish(key, settings, inputs, published, counts, write_files, **details)


def _ranking_to_use(run: Run, request: Request, parts: Parts | None) -> str | None:
    """The release in which `rank` has published this very corpus, in the same OUT, unless the user wants another."""
    if not request.config or not parts or request.rank_entries:
        return None
    key = release_key(request.config, parts.all)
    same = Releases(run.cache.files, run.cache.out, RANK).sound(lambda manifest: manifest.get("key") == key)
    return next((release.removeprefix(f"{run.cache.out}/") for release, _ in same), None)


def _read(run: Run, request: Request) -> tuple[list[Entry], list[Tagged], list[Part]]:
    source, inputs = request.source, []

    @contextmanager
    def on_disk(name: str) -> Iterator[Path]:
        if Path(name).is_dir():
            yield Path(name)
            return
        part, *others = run.corpus(Path.cwd()).parts({"file": [name]}, None)
        if others:
            raise ConfigError(f"{name} stands for {len(others) + 1} files. Name one.")
        inputs.append(part)
        file = part.inputs["file"].file
        with run.cache.files.on_disk(file.uri) as path:
            yield Path(part.name) if local_path(file.uri) else path

    with on_disk(request.file) as path:
        entries = read_entries(path, source, load_lexicon(source.language))
    if not request.tagged:
        return entries, [], inputs
    with on_disk(request.tagged) as path:
        return entries, read_tagged(path, source.encoding), inputs


def _analyse(
    cache: Cache,
    entries: list[Entry],
    own: list[Tagged],
    digest: str,
    parts: Parts | None,
    request: Request,
    quickly: bool,
) -> _Analysed:
    """On the driver, as its size is the dictionary's. Nothing is computed if the cache has the result."""
    lexicon, config = load_lexicon(request.source.language), request.config
    trains = not (quickly and lexicon.closed)
    corpus = config and _reading(config), parts and [part.id for part in parts.parses]
    key = key_of(digest, lexicon.language.code, corpus, trains)

    @once
    @without_collection()
    def analysed() -> tuple[pa.RecordBatch, Tagger, list[Tagged]]:
        expansions, phrases = [expand(entry.text, lexicon) for entry in entries], []
        pairs = sorted({pair for each in expansions for pair in each.questions})
        if parts and config and (trains or pairs):
            survey = _from_parses(cache, SURVEY, partial(survey_block, pairs=pairs), pairs, parts, config).frame
            phrases, attested = sampled_phrases(survey) if trains else [], attested_pairs(survey)
            expansions = [
                expand(entry.text, lexicon, attested) if each.questions else each
                for entry, each in zip(entries, expansions, strict=True)
            ]
        tagger = Tagger(lexicon, own, phrases)
        return entry_rows(entries, expansions, tagger), tagger, phrases

    def summary(key: str) -> dict[str, Any]:
        rows, tagger, phrases = analysed()
        counts = entry_counts(rows) | {"tagger": tagger.name, "tagged_entries": len(own), "phrases": len(phrases)}
        return {"counts": counts, "accuracy": learning_curve(lexicon, own, phrases)}

    stored = cache.keep(ENTRIES, lambda: [analysed()[0]], key)
    about = cache.remember("tagger", summary, key=key)
    warning = f"there are no tagging rules for `{lexicon.language.code}`. Give --corpus or --tagged to train a tagger."
    return _Analysed(
        stored, about["accuracy"], about["counts"] | {"warnings": [] if about["counts"]["tagger"] else [warning]}
    )


def _reading(config: Config) -> Reading:
    return Reading(encoding=config.reading.encoding, labels=config.reading.labels)


def _from_parses(
    cache: Cache, table: Table, handle: Callable[..., Any], key: Any, parts: Parts, config: Config
) -> Stored:
    """`handle` of every block of the parses. `key` stands for what it holds."""
    settings = {"language": config.language, "reading": _reading(config)}
    read = partial(read_blocks, cache.spark, layout=conll.LAYOUT, handle=partial(handle, **settings), table=table)
    return stored_by_parts(cache, table, parts.corpus, parts.parses, read, [key, settings])


def _compare(
    cache: Cache, entries: Stored, parts: Parts, config: Config, rank_entries: bool
) -> tuple[Stored, list[Stored], dict[str, Any]]:
    """Find all entries, and rank the frequent ones along with the candidates, or else take the ranking as it is."""
    with cache.announce("queries"):
        queries = stored_queries(entries.frame, config.language)
    found = _from_parses(cache, FOUND, partial(search_block, queries=queries), entries.key, parts, config)
    if rank_entries:
        least = config.candidates.min_frequency
        frequent = cache.remember("frequent_entries", comparison.frequent_entries, found, least=least)
        parts = replace(parts, finder=EntryFinder(queries.of_entries(frequent), key_of(entries.key, frequent)))
    corpus, published = ingest(cache, parts, config), []
    if rank_entries:
        ranked, translations = build_tables(cache, corpus, parts, config)
        published = [*ranked.published, *translations, corpus.set_aside]
    else:
        with cache.concurrently():
            ranked = build_ranking(cache, corpus, parts, config)
    kept, listed = ranked.candidates, ranked.rankings

    def usage(
        entries: DataFrame, found: DataFrame, sentences: DataFrame, kept: DataFrame, listed: DataFrame
    ) -> DataFrame:
        return comparison.usage(entries, found, kept if rank_entries else coinciding(found, sentences, kept), listed)

    with cache.concurrently():
        translator = build_translator(cache, corpus, ranked.lexicon, parts, config)
        used = cache.build(USAGE, usage, entries, found, corpus.sentences, kept, listed)
        bare = cache.build(BARE_UNLISTED, comparison.unlisted, found, corpus.sentences, kept, listed)
        places = cache.build(OCCURRENCES, comparison.occurrences, found, names=parts.names)
        own = _translate_entries(cache, translator, found)
        of_bare = cache.view(listed.table, lambda rows, some: rows.join(some, EXPRESSION, "left_semi"), listed, bare)
        shown = build_entries(cache, translator, Ranking(kept, ranked.alignment_scores, of_bare))
        lacking = cache.build(UNLISTED, comparison.with_entries, bare, *shown)
    counts = corpus.summary | cache.remember("usage_counts", comparison.usage_counts, used, lacking)
    return found, [used, lacking, places, *own, *published], counts


def _translate_entries(cache: Cache, translator: Translator, found: Stored) -> list[Stored]:
    """The translations and examples of every entry that occurs, whether or not it is frequent enough to be ranked."""
    sentences, config = translator.corpus.sentences, translator.config

    def translate(found: DataFrame, key: str) -> DataFrame:
        slot = load_language(config.language).slots.get("thing", "")
        return translator.translate(comparison.entry_uses(found, sentences.frame, translator.pairs(), slot))

    def illustrate(found: DataFrame, uses: DataFrame, key: str) -> DataFrame:
        shortlist = comparison.entry_shortlist(found, sentences.frame, uses, config.dictionary.examples)
        return comparison.with_entry(translator.examples(shortlist), found)

    uses = (
        cache.build(ENTRY_USES, translate, found, key=translator.key) if translator.targets else cache.empty(ENTRY_USES)
    )
    return [
        cache.build(ENTRY_TRANSLATIONS, comparison.entry_translations, uses, found),
        cache.build(ENTRY_EXAMPLES, illustrate, found, uses, key=translator.key),
    ]


def _write_cupt(found: DataFrame, parses: Sequence[Part], path: Path) -> None:
    """One file in the corpus's order. The executors made its pieces, and gzip allows them to be joined as they are."""
    order = F.array_position(F.lit([part.id for part in parses]), F.col("part")).alias("order")
    pieces = found.where(F.col("entry").isNull()).select(order, "line", "cupt")
    groups = pieces.repartitionByRange(pieces.count() // CUPT_BLOCKS_AT_ONCE + 1, "order", "line")
    with path.open("wb") as file:
        file.write(gzip.compress(CUPT_HEADER.encode(), mtime=0))
        file.writelines(row.cupt for row in groups.sortWithinPartitions("order", "line").toLocalIterator())
