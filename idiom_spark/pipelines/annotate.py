"""The job `annotate`: mark the idioms in texts or parses. Without a session, this process does all the work."""

import gc
import gzip
import pickle
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from idiom_spark.annotate.annotator import Annotator, Options
from idiom_spark.annotate.documents import LAYOUTS, PARSES, TEXT, role_of
from idiom_spark.annotate.page import page_html
from idiom_spark.annotate.sources import Expressions, guessed_language, read_source
from idiom_spark.annotate.tables import ANNOTATED, ANNOTATIONS, BLOCKS
from idiom_spark.classify import encoder
from idiom_spark.classify.judge import Judge, example_direction
from idiom_spark.classify.search import choose_parser
from idiom_spark.classify.uses import IDIOMATIC, LITERAL
from idiom_spark.config import LanguageCode
from idiom_spark.corpus.blocks import cut, read_blocks
from idiom_spark.corpus.lines import Block, Lines
from idiom_spark.corpus.parts import Part, is_uri, text_bytes
from idiom_spark.dictionary.search import CUPT_HEADER
from idiom_spark.errors import IdiomSparkError, InputError
from idiom_spark.execution.batches import Batches
from idiom_spark.execution.frames import union
from idiom_spark.execution.shipping import Shipped, ship
from idiom_spark.pipelines.entry_finder import without_collection
from idiom_spark.pipelines.job import Outcome, Run, release_key, running
from idiom_spark.store.cache import Announce, Stored
from idiom_spark.store.files import local_path
from idiom_spark.store.keys import key_of
from idiom_spark.store.published import Release
from idiom_spark.store.sheet_reader import MAX_ROWS
from idiom_spark.store.sheet_writer import write_table
from idiom_spark.text.identification import require_language

JOB = "annotate"
PAGE, CUPT, SHEET = "annotated.html", "annotated.cupt", "annotations.tsv"
OPENING_LINES, TASK_BYTES = 300, 2**19
DOCUMENTS = (".doc", ".docx", ".odt", ".pdf", ".rtf", ".epub", ".xlsx")


class Request(Options):
    """Files are local paths or URIs, and start at the working folder."""

    files: tuple[str, ...]
    expressions: str
    language: LanguageCode | None = None


@dataclass(frozen=True)
class _Annotated:
    table: Stored
    counts: Counter[tuple[str, str | None]]  # by expression and label
    problems: list[str]
    blocks: Any  # gives the rows that hold the page and the cupt, in order


def annotate(spark: SparkSession | None, request: Request, out: str, announce: Announce = nullcontext) -> Outcome:
    with running(spark, JOB, out, announce) as run, ExitStack() as scratch:
        with announce("expressions"), without_collection():
            parts, language = _read_texts(run, request)
            listed = _read_expressions(run, request, language)
        has_text = any(TEXT in part.inputs for part in parts)
        parser = choose_parser(request.parser, language) if has_text else None
        request = request.model_copy(update={"language": language})
        judge, warnings = _judge(request, language, listed)
        key = release_key(request, parts, _digest(listed), parser and (parser.name, parser.version), bool(judge))
        if outcome := run.unchanged(key):
            return outcome
        annotator = replace(Annotator.for_expressions(listed, language, request), judge=judge)
        if spark:
            found = _on_spark(run, _shipped(spark, annotator), parts, key)
        else:
            with announce("annotations"):
                found = _here(annotator, parts, Path(scratch.enter_context(tempfile.TemporaryDirectory())))
        counts = _counts(found, listed, warnings) | {"language": language, "parser": parser and parser.name}
        counts["plain_text"] = has_text

        def write_files(release: Release) -> None:
            pages = ((row["file"], gzip.decompress(row["page"]).decode()) for row in found.blocks("page"))
            (release.folder / PAGE).write_text(page_html(pages, language, summary_of(counts)), encoding="utf-8")
            if any(PARSES in part.inputs for part in parts):
                with (release.folder / CUPT).open("wb") as file:
                    file.write(CUPT_HEADER.encode())
                    file.writelines(gzip.decompress(row["cupt"]) for row in found.blocks("cupt"))
            if found.counts.total() <= MAX_ROWS:
                write_table(release.table(ANNOTATIONS.name), release.folder / SHEET)

        return run.publish(key, request, parts, [found.table], counts, write_files)


def summary_of(counts: dict[str, Any]) -> str:
    uses = counts["uses"]
    labels = ", ".join(f"{count:,} {label.replace('_', ' ')}" for label, count in uses.items() if count)
    found = f"{sum(uses.values()):,} uses of {counts['found']:,} of the {counts['expressions']:,} expressions"
    return f"{found}: {labels}" if labels else f"None of the {counts['expressions']:,} expressions was found"


def _read_texts(run: Run, request: Request) -> tuple[list[Part], str]:
    """Each file as text or as parses, and their language."""
    parts, language = [], request.language
    for each in run.corpus(Path.cwd()).find(request.files):
        if each.name.lower().endswith(DOCUMENTS):
            raise InputError(f"{each.name} is neither plain text nor CoNLL-U. Save it as plain text, in UTF-8.")
        with run.cache.files.stream(each.file.uri) as stream:
            data = Lines(each.name, cast(Any, stream)).take(range(1, OPENING_LINES))
        start = data.decode(request.reading.encoding, "replace")
        parts.append(Part({(role := role_of(each.name, start)): each}, None))
        if role == PARSES:
            rows = (line.split("\t") for line in start.split("\n") if not line.startswith("#"))
            start = "".join(f"{cells[1]} " if len(cells) > 1 else "\n" for cells in rows)
        if language and len(parts) == 1:
            require_language(start.split("\n"), language, each.name)
        language = language or guessed_language(request.expressions, start)
    return parts, str(language)


def _read_expressions(run: Run, request: Request, language: str) -> Expressions:
    files, name = run.cache.files, request.expressions
    if not files.exists(uri := files.qualify(name if is_uri(name) else f"file:{Path(name).absolute()}")):
        raise InputError(f"{name} does not exist. Give --expressions a list, a sheet or a release.")
    with files.on_disk(uri) as copy:
        return read_source(copy if is_uri(name) else name, language, request.kinds, request.reading.encoding)


def _digest(listed: Expressions) -> str:
    return key_of(listed.variants, listed.translations, listed.categories, sorted(listed.unjudged))


def _judge(request: Request, language: str, listed: Expressions) -> tuple[Judge | None, list[str]]:
    """The judge, if it is wanted and its encoder can be had. The uses are worth having without one."""
    if not request.judge or listed.unjudged.issuperset(listed.names):
        return None, []
    try:
        encoder.folder_of(request.encoder)
    except IdiomSparkError as error:
        if request.encoder != encoder.DEFAULT_ENCODER:
            raise
        return None, [f"no use was judged, as {error}"]
    return Judge(request.encoder, language), []


def _here(annotator: Annotator, parts: Sequence[Part], scratch: Path) -> _Annotated:
    batches: list[pa.RecordBatch] = []
    for part in parts:
        ((role, each),) = part.inputs.items()
        for block in cut(part, {role: cast(Path, local_path(each.file.uri)).read_bytes()}, LAYOUTS[role]):
            if batches:
                batches += annotator.annotate_block(block)
                continue
            with without_collection():  # the first block loads the models, which are millions of objects and stay
                batches += annotator.annotate_block(block)
                gc.freeze()
    rows = pa.Table.from_batches(batches, ANNOTATED.arrow)
    uses = rows.filter(pc.is_valid(rows["expression"])).select(list(ANNOTATIONS.columns))
    pq.write_table(uses, scratch / "part-00000.zstd.parquet", compression="zstd")

    def blocks_with(column: str) -> Iterable[dict[str, Any]]:
        return rows.select(["file", column]).drop_null().to_pylist()

    table = Stored(ANNOTATIONS, "", cast(Any, None), lambda: [f"file:{scratch}"])
    counts = Counter(zip(uses["expression"].to_pylist(), uses["label"].to_pylist(), strict=True))
    return _Annotated(table, counts, rows["problem"].drop_null().to_pylist(), blocks_with)


def _shipped(spark: SparkSession, annotator: Annotator) -> Annotator:
    """The annotator as executors can use it: the folders of its models go to them."""

    def reachable(model: Shipped | None) -> Shipped | None:
        return ship(spark, Path(model.folder)) if model and Path(model.folder).is_dir() else model

    if judge := annotator.judge:
        judge = replace(judge, copy=reachable(Shipped(judge.encoder)), direction=example_direction(judge.encoder))
    return replace(annotator, search=replace(annotator.search, parser=reachable(annotator.search.parser)), judge=judge)


def _on_spark(run: Run, annotator: Annotator, parts: Sequence[Part], key: str) -> _Annotated:
    """Reading a block is cheap and annotating it dear, so the blocks of a file are spread over many tasks."""
    spark = run.cache.spark

    def pickled(block: Block) -> Iterator[pa.RecordBatch]:
        yield BLOCKS.batch(1, block=[pickle.dumps(block)])

    def kernel(batches: Batches) -> Batches:
        blocks = (pickle.loads(each.as_py()) for batch in batches for each in batch[0])
        return (rows for block in blocks for rows in annotator.annotate_block(block))

    def stage(key: str) -> Any:
        by_role = {role: [part for part in parts if role in part.inputs] for role in LAYOUTS}
        blocks = union(read_blocks(spark, own, LAYOUTS[role], pickled, BLOCKS) for role, own in by_role.items() if own)
        tasks = min(text_bytes(parts) // TASK_BYTES + 1, 16 * spark.sparkContext.defaultParallelism)
        return ANNOTATED.from_batches(blocks.repartition(tasks), kernel)

    order = F.array_position(F.lit([part.id for part in parts]), F.col("part"))
    annotated = run.cache.build(ANNOTATED, stage, key=str(key))
    rows, first_mark = annotated.frame, F.substring_index("marks", "-", 1).cast("long")
    table = run.cache.build(
        ANNOTATIONS,
        lambda rows: rows.dropna(subset="expression").orderBy(order, "line", first_mark, "expression"),
        annotated,
    )

    def blocks_with(column: str) -> Iterable[dict[str, Any]]:
        own = rows.dropna(subset=column).orderBy(order, "line").select("file", column)
        return (row.asDict() for row in own.toLocalIterator())

    counts = Counter({(row[0], row[1]): row[2] for row in table.frame.groupBy("expression", "label").count().collect()})
    problems = rows.dropna(subset="problem").orderBy(order, "line").select("problem").limit(MAX_ROWS).collect()
    return _Annotated(table, counts, [row.problem for row in problems], blocks_with)


def _counts(found: _Annotated, listed: Expressions, warnings: list[str]) -> dict[str, Any]:
    labels, expressions = Counter[str | None](), Counter[str]()
    for (expression, label), count in sorted(found.counts.items(), key=str):
        labels[label] += count
        expressions[expression] += count
    if found.problems and not any(gzip.decompress(row["cupt"]) for row in found.blocks("cupt")):
        raise InputError(f"{found.problems[0]}. No sentence could be read.")
    if found.problems:
        warnings.append(f"{len(found.problems):,} malformed sentences were left out. The first: {found.problems[0]}.")
    if listed.unread:
        warnings.append(
            f"{len(listed.unread):,} expressions could not be read. The first is `{listed.unread[0][:80]}`."
        )
    return {
        "expressions": len(listed.names),
        "found": len(expressions),
        "commonest": dict(expressions.most_common(10)),
        "uses": {IDIOMATIC: labels[IDIOMATIC], LITERAL: labels[LITERAL], "not_judged": labels[None]},
        "warnings": warnings,
    }
