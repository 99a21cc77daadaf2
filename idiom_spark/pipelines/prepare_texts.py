"""From the config's `texts` to the segments table."""

import bz2
import gzip
import re
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial, reduce
from importlib.metadata import version
from itertools import zip_longest
from pathlib import PurePath
from typing import IO, Any, cast

from pyspark.sql import DataFrame

from idiom_spark.corpus.blocks import Block, read_blocks
from idiom_spark.corpus.lines import MAX_LINE_BYTES
from idiom_spark.corpus.parts import Corpus, Input, Part
from idiom_spark.errors import ConfigError, InputError
from idiom_spark.prepare import archives, documents, lines, opus, shapes, tmx
from idiom_spark.prepare.config import PrepareConfig, Text
from idiom_spark.prepare.segments import filtered
from idiom_spark.prepare.shapes import Shape
from idiom_spark.prepare.tables import SEGMENTS
from idiom_spark.store.additions import scratch_folder
from idiom_spark.store.cache import Cache, Stored
from idiom_spark.store.files import Files, escape
from idiom_spark.store.sheet_reader import OTHER_FORMATS, WORKBOOKS

HEAD_BYTES, HEAD_LINES = 2**16, 200
BYTES_PER_TASK = 2**23


class RawCorpus(Corpus):
    def packed(self, patterns: Iterable[str]) -> list[Input]:
        """The files that match, zip files included, which `find` refuses."""
        files = {file.uri: file for pattern in patterns for file in self._matches(pattern)}
        zipped = [file for file in files.values() if file.name.lower().endswith(".zip")]
        others = self.find(file.uri for file in files.values() if file not in zipped)
        return [*others, *(self.inputs(zipped))]


@dataclass(frozen=True)
class Texts:
    corpus: RawCorpus
    parts: list[Part]
    warnings: list[str]
    downloaded: set[int]  # the parts from OPUS


def find_texts(cache: Cache, corpus: RawCorpus, config: PrepareConfig) -> Texts:
    warnings: list[str] = []
    found = [(part, text) for text in config.texts for part in _parts(cache, corpus, text, config, warnings)]
    parts = {part.id: part for part, _ in found}
    return Texts(corpus, list(parts.values()), warnings, {part.id for part, text in found if text.opus})


def _parts(cache: Cache, corpus: RawCorpus, text: Text, config: PrepareConfig, warnings: list[str]) -> Iterator[Part]:
    def shape(kind: str, language: str | None = text.language) -> Shape:
        settings = {"encoding": text.encoding or config.reading.encoding, "named_columns": text.columns}
        return Shape.model_validate({"kind": kind, "source_language": config.language, "language": language} | settings)

    if text.opus and text.language:
        name = opus.archive_name(text.opus, (config.language, text.language))
        (archive,) = corpus.packed([f"file:{opus.download(config.opus_url, name)}"])
        yield Part({"text": replace(archive, name=name)}, shape("zip"))
    elif text.text:
        for file in corpus.packed(text.text):
            yield Part({"text": file}, shape(_container(file.name)))
    else:
        sources, targets = corpus.find(text.source), corpus.find(text.target)
        if packed := next((file.name for file in sources + targets if _container(file.name) != "table"), None):
            raise InputError(f"{packed} is no plain text. If it holds both languages, name it as `text`.")
        is_europarl = _has_markup(cache, sources, shape(text.format))
        pairs = _same_days(sources, targets, warnings) if is_europarl else _in_order(sources, targets)
        for source, target in pairs:
            inputs = {"source": source} | ({"target": target} if target else {})
            yield Part(inputs, shape("europarl" if is_europarl else text.format, text.language if target else None))


def _container(name: str) -> str:
    """How a file holds its pairs, by its name: as a zip, tmx, xlsx or table."""
    suffix = PurePath(name.lower().removesuffix(".gz").removesuffix(".bz2")).suffix
    if suffix in OTHER_FORMATS and suffix != ".zip":
        raise InputError(f"{name}: {suffix} files are not read. Save it as xlsx, CSV or TSV.")
    return "xlsx" if suffix in WORKBOOKS else suffix[1:] if suffix in (".zip", ".tmx") else "table"


def _has_markup(cache: Cache, sources: list[Input], shape: Shape) -> bool:
    filled = [file for file in sources if file.file.size]
    return any(shapes.is_europarl(_head(cache, file, shape)) for file in filled[:3])


def _in_order(sources: list[Input], targets: list[Input]) -> list[tuple[Input, Input | None]]:
    if targets and len(sources) != len(targets):
        raise ConfigError(
            f"`source` and `target` must match equally many files, but they match {len(sources)} "
            f"({sources[0].name}, …) and {len(targets)} ({targets[0].name}, …)."
        )
    return list(zip_longest(sources, targets))


def _same_days(sources: list[Input], targets: list[Input], warnings: list[str]) -> list[tuple[Input, Input | None]]:
    """Pair Europarl's files by their day. Not every day was translated into every language."""
    if not targets or len(sources) == len(targets) == 1:
        return _in_order(sources, targets)
    days, translated = _by_day(sources), _by_day(targets)
    if not days.keys() & translated.keys():
        raise InputError(f"Europarl's days pair up by their names, but no target is named like {sources[0].name}.")
    if alone := sorted(days.keys() ^ translated.keys()):
        first = (days | translated)[alone[0]].name
        warnings.append(f"{first} and {len(alone) - 1:,} more days are in only one of their two languages")
    return [(source, translated.get(day)) for day, source in days.items()]


def _by_day(files: list[Input]) -> dict[str, Input]:
    days: dict[str, Input] = {}
    for file in files:
        found = re.search(r"ep(-\d+)+", file.file.name)
        day = found[0] if found else file.file.name.partition(".")[0]
        if days.setdefault(day, file) != file:
            raise InputError(f"{days[day].name} and {file.name} are both the day {day}. Name only one of them.")
    return days


def _head(cache: Cache, file: Input, shape: Shape) -> list[str]:
    with decompressed(cache.files, file) as stream:
        data = stream.read(HEAD_BYTES) + stream.readline(MAX_LINE_BYTES)
    if len(data) == HEAD_BYTES + MAX_LINE_BYTES:  # the line that is cut off is refused when the file is read
        data = data[: data.rfind(b"\n") + 1]
    block = Block(Part({"head": file}, shape), 1, range(1), {"head": data.removesuffix(b"\n") + b"\n"})
    return lines.lines_in(block, "head")[:HEAD_LINES]


def read_texts(cache: Cache, texts: Texts, config: PrepareConfig) -> Stored:
    def among(ids: Collection[int]) -> list[Part]:
        return [part for part in texts.parts if part.id in ids]

    def read(ids: Collection[int]) -> DataFrame:
        parts = [_readable(cache, part, f"{scratch}/{index}") for index, part in enumerate(among(ids))]
        readers = ((True, documents.LAYOUT, documents.read_documents), (False, lines.LAYOUT, lines.read_lines))
        frames = [
            read_blocks(cache.spark, some, layout, handle, SEGMENTS)
            for is_running, layout, handle in readers
            if (some := [part for part in parts if part.settings.is_running_text == is_running])
        ]
        # One task reads a gzipped file, but all can tokenise it.
        size = sum(each.file.size for part in parts for each in part.inputs.values())
        tasks = max(min(cache.spark.sparkContext.defaultParallelism, size >> 17), size // BYTES_PER_TASK, 1)
        tokenise = partial(
            filtered, shapes={part.settings.part: part.settings for part in parts}, settings=config.filter
        )
        return reduce(DataFrame.unionByName, frames).repartition(tasks).transform(SEGMENTS.from_batches, tokenise)

    with scratch_folder(cache) as scratch:
        return cache.build_by_parts(
            SEGMENTS,
            read,
            [part.id for part in texts.parts],
            (config.filter, version("spacy").split(".")[:2]),
            confirm=lambda ids: texts.corpus.confirm_unchanged(among(ids)),
        )


def _readable(cache: Cache, part: Part, scratch: str) -> Part:
    """The part as line-based files, with all that its first lines say about them."""
    shape: Shape = part.settings.model_copy(update={"part": part.id})
    if shape.kind in ("zip", "tmx", "xlsx"):
        encoding = shape.encoding if shape.kind == "zip" else "utf-8"
        shape = shape.model_copy(update={"kind": "table" if shape.kind == "xlsx" else "lines", "encoding": encoding})
        part = Part(_unpacked(cache, part, scratch), shape)
    heads = [_head(cache, file, shape) for file in part.inputs.values()]
    if shape.kind == "table":
        shape = shape.model_copy(update={"columns": shapes.find_columns(heads[0], part.name, shape)})
    elif shape.language and shapes.are_swapped([*map(shapes.plain, heads[0])], [*map(shapes.plain, heads[1])], shape):
        raise InputError(
            f"{part.name} reads as `{shape.language}`, and {part.inputs['target'].name} as `{shape.source_language}`. "
            "Swap `source` and `target`: the source is in the language whose idioms are sought."
        )
    return Part(part.inputs, shape)


def _unpacked(cache: Cache, part: Part, scratch: str) -> dict[str, Input]:
    """Write a zip, TMX file or workbook as text files that executors can read, and give those by their role."""
    archive, kind = part.inputs["text"], part.settings.kind
    languages = part.settings.source_language, part.settings.language
    with cache.files.new_folder(scratch) as folder:
        sides = folder / "source", folder / "target"
        if kind == "tmx":
            with decompressed(cache.files, archive) as stream:
                tmx.convert_tmx(stream, archive.name, languages, sides)
        else:
            with cache.files.on_disk(archive.file.uri) as path:
                if kind == "zip":
                    archives.unzip(path, archive.name, languages, sides)
                else:
                    archives.convert_workbook(path, archive.name, sides[0])
    files = cache.files.glob(f"{escape(scratch)}/{{source,target}}")
    if kind == "xlsx":
        return {"text": replace(archive, file=files[0])}
    named = zip(files, languages, strict=True)
    return {file.name: Input(f"{archive.name}#{language}", file, archive.digest) for file, language in named}


@contextmanager
def decompressed(files: Files, source: Input) -> Iterator[IO[bytes]]:
    """A file's bytes on the driver, decompressed as they are read."""
    opener: Any = {"gz": gzip.open, "bz2": bz2.open}.get(source.name.rpartition(".")[2], lambda stream: stream)
    with files.stream(source.file.uri) as stream:
        try:
            yield cast(IO[bytes], opener(stream))
        except (OSError, EOFError, zlib.error) as error:
            if getattr(error, "errno", None):  # the machine's fault, and not the file's
                raise
            raise InputError(f"{source.name}: the compressed file is damaged ({error}).") from None
