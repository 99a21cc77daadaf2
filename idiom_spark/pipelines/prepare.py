"""From raw text to a release of parses and links, with the config that `rank` reads them by."""

import shutil
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pyspark.sql import SparkSession

from idiom_spark.execution.settings import SMALL_INPUT
from idiom_spark.pipelines.job import Outcome, Run, release_key, running
from idiom_spark.pipelines.prepare_config import rank_settings
from idiom_spark.pipelines.prepare_links import link_files
from idiom_spark.pipelines.prepare_parses import parse_files
from idiom_spark.pipelines.prepare_texts import RawCorpus, Texts, find_texts, read_texts
from idiom_spark.prepare import checks
from idiom_spark.prepare.aligners import ALIGNERS, choose_aligner
from idiom_spark.prepare.chunks import Origin
from idiom_spark.prepare.config import PrepareConfig
from idiom_spark.prepare.models import Model, find_model
from idiom_spark.prepare.tables import DROPPED
from idiom_spark.store.additions import by_batches
from idiom_spark.store.cache import Announce, Cache
from idiom_spark.store.files import local_path
from idiom_spark.store.keys import key_of
from idiom_spark.store.ownership import release_contents
from idiom_spark.store.published import Release

JOB = "prepare"
CORPUS = "corpus.toml"


def prepare(
    spark: SparkSession, config: PrepareConfig, folder: Path, out: str, announce: Announce = nullcontext
) -> Outcome:
    """Publish a release under `out`, unless the latest is of the same input and settings. Paths start at `folder`."""
    with running(spark, JOB, out, announce) as run:
        cache = run.cache
        texts = find_texts(cache, RawCorpus(cache.files, folder, run.previous["inputs"]), config)
        model = find_model(config.parser, config.language, folder)
        aligner = choose_aligner(config.aligning.aligner)
        tools = {"parser": _identity(cache, model), "aligner": f"{aligner} {version(ALIGNERS[aligner].package)}"}
        key = release_key(config, texts.parts, tools, texts.warnings)
        # Parsing and aligning take long even on little text.
        return run.unchanged(key, least_bytes=SMALL_INPUT) or _prepare(run, key, texts, model, tools, config, folder)


def _identity(cache: Cache, model: Model) -> str:
    files = sorted(file for file in model.folder.rglob("*") if file.is_file()) if model.folder else []
    content = key_of([cache.files.digest(f"file:{file}") for file in files])[:12]
    return f"{model.folder.name} {content}" if model.folder else f"{model.name} {model.version}"


def _prepare(
    run: Run,
    key: str,
    texts: Texts,
    model: Model,
    tools: dict[str, str],
    config: PrepareConfig,
    folder: Path,
) -> Outcome:
    cache = run.cache
    origins, arrival = _origins(texts, run.previous.get("arrival", []))
    segments = read_texts(cache, texts, config)
    read = by_batches(cache, "segment_counts", checks.segment_counts, segments)
    doubts = checks.check_parts(read, origins, config.reading.max_malformed, config.filter.drop_out_of_step)
    warnings = [*texts.warnings, *doubts, *_edits_left_behind(run)]
    languages = checks.language_counts(read, origins)

    parses, parse_counts = parse_files(cache, segments, origins, model, (tools["parser"], config.language))
    settings = config.aligning.model_copy(update={"aligner": choose_aligner(config.aligning.aligner)})
    links, aligned = link_files(cache, segments, origins, settings)

    names = [[each.name for each in part.inputs.values()] for part in texts.parts]
    files = [
        {"part": part.id, "language": part.settings.language, "first": own[0], "second": own[-1]}
        for part, own in zip(texts.parts, names, strict=True)
    ]
    dropped = cache.build(DROPPED, checks.dropped, segments, files=files)
    languages = {language: each | {"newly_aligned": aligned[language]} for language, each in languages.items()}
    counts = {**parse_counts, **tools, "languages": languages, "warnings": warnings}
    write = partial(_write_corpus, config, folder, parses, links)
    return run.publish(key, config, texts.parts, [dropped], counts, write, arrival=arrival)


def _edits_left_behind(run: Run) -> Iterator[str]:
    """A warning if someone has edited the release that the new one replaces as `latest`."""
    for release in run.releases.all()[-1:]:
        manifest = run.releases.readable_manifest(release)
        foreign = release_contents(run.cache.files, release, manifest).foreign
        if edited := [file for file in foreign if file.name.endswith((".gz", ".conllu", CORPUS))]:
            more = f" and {len(edited) - 1:,} more files" if edited[1:] else ""
            yield (
                f"the new release lacks the changes made to {edited[0].uri.removeprefix('file:')}{more}. "
                f"They stay where they are; to use them, rank the {CORPUS} of that release"
            )


def _origins(texts: Texts, before: list[list[Any]]) -> tuple[dict[int, Origin], list[tuple[Any, ...]]]:
    """Each part's origin, and the files' order of arrival, so that no new one takes sentences from an old one."""
    now = dict.fromkeys((part.name, part.settings.language) for part in texts.parts)
    arrival = list(dict.fromkeys([*(tuple(each) for each in before if tuple(each) in now), *now]))
    ages = {each: age for age, each in enumerate(arrival)}
    origins = {
        part.id: Origin(
            part.name,
            shape.language,
            ages[part.name, shape.language],
            shape.is_running_text,
            part.id in texts.downloaded,
        )
        for part, shape in ((part, part.settings) for part in texts.parts)
    }
    return origins, arrival


def _write_corpus(
    config: PrepareConfig,
    folder: Path,
    parses: dict[str, str],
    links: dict[str, dict[str, dict[str, str]]],
    release: Release,
) -> None:
    """Write the config for `rank`. A local release gets copies of the files, and a remote one names the cache's."""
    import tomli_w

    def placed(subfolder: str, files: dict[str, str]) -> Iterator[str]:
        for name, uri in files.items():
            if local := local_path(uri):
                (release.folder / subfolder).mkdir(exist_ok=True)
                shutil.copyfile(local, release.folder / subfolder / f"{name}.gz")
            yield f"{subfolder}/{name}.gz" if local else uri

    by_language = {
        language: {
            role: list(placed(f"{config.language}-{language}", {n.partition(".")[2]: uri for n, uri in files.items()}))
            for role, files in roles.items()
        }
        for language, roles in links.items()
    }
    settings = rank_settings(config, folder, list(placed("parses", parses)), by_language)
    (release.folder / CORPUS).write_text(tomli_w.dumps(settings), encoding="utf-8")
