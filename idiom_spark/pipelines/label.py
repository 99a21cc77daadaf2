"""The token-based pipeline on the user's own sentences. They are few beside a corpus, so the driver holds them."""

import re
import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet as pq
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from idiom_spark.arrays import Array
from idiom_spark.pipelines.classify import JOB, ClassifyConfig, build_clusters
from idiom_spark.pipelines.ingest import Parts, find_parts
from idiom_spark.pipelines.job import Outcome, Run, release_key, running
from idiom_spark.pipelines.label_inputs import MODEL, Inputs
from idiom_spark.store.cache import Announce
from idiom_spark.tokens import labelling
from idiom_spark.tokens.lexis import lexis_of
from idiom_spark.tokens.model import Spread, here
from idiom_spark.tokens.tables import TOKEN_LABELS
from idiom_spark.tokens.unlabelled import CLUSTER_PROBABILITY
from idiom_spark.tokens.uses import IDIOMATIC, LITERAL, Use


def label(spark: SparkSession, inputs: Inputs, out: str, folder: Path, announce: Announce = nullcontext) -> Outcome:
    """Publish a label for each use. The paths of a corpus's config start at `folder`."""
    request, found = inputs.request, [use for use in inputs.uses if use.marks]
    method, language, model = str(request.method), str(request.language), inputs.model
    with running(spark, JOB, out, announce) as run:
        parts = find_parts(run.corpus(folder), request.corpus) if request.corpus else None
        contents = [
            [(use.id, use.expression, use.label, use.tagged()) for use in own] for own in (inputs.uses, inputs.training)
        ]
        key = release_key(request, parts.all if parts else [], contents)
        # A model, vectors or an encoder's folder may have changed under the same name.
        is_settled = not (model or inputs.vectors or Path(request.encoder or "?").is_dir())
        if is_settled and (outcome := run.unchanged(key)):
            return outcome
        tools = request.encoder or "", inputs.vectors, _spread(spark)
        if inputs.training:
            with announce("training"):
                model = labelling.train(method, inputs.training, inputs.training_language, *tools)
        methods, warnings = [method] * len(found), list(inputs.warnings)
        if parts and request.corpus:
            probabilities, methods = _joined(run, parts, request.corpus, found, warnings)
        else:
            with announce("labelling"):
                if model:
                    probabilities = model.probabilities(found, language, tools[-1])
                else:
                    probabilities = labelling.without_labels(method, found, language, *tools)
        trained = (
            [model.expressions.get(lexis_of(language).key(use.expression), 0) for use in inputs.uses] if model else None
        )
        rows = labelling.label_table(inputs.uses, probabilities, methods, trained, request.threshold)
        labels = Counter(rows["label"].to_pylist())
        counts = {
            "method": method,
            "language": language,
            "uses": {IDIOMATIC: labels[IDIOMATIC], LITERAL: labels[LITERAL], "not_found": labels[None]},
            "training_uses": sum(model.expressions.values()) if model else None,
            "unseen_uses": trained.count(0) if trained else None,
            "warnings": warnings,
        }
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "rows").mkdir()
            pq.write_table(rows, Path(scratch, "rows", "part-00000.zstd.parquet"), compression="zstd")
            stored = replace(run.cache.empty(TOKEN_LABELS), folders=(f"file:{scratch}/rows",))
            save = (lambda release: model.save(release.folder / MODEL)) if model else None
            return run.publish(key, request, parts.all if parts else [], [stored], counts, save, files=inputs.files)


def _spread(spark: SparkSession) -> Spread:
    """In local mode one process does best, as it holds one encoder and has all the cores."""
    if re.fullmatch(r"local(\[.*\])?", spark.sparkContext.master):
        return here
    return lambda function, batches: spark.sparkContext.parallelize(batches, len(batches)).map(function).collect()


def _joined(
    run: Run, parts: Parts, config: ClassifyConfig, uses: Sequence[Use], warnings: list[str]
) -> tuple[Array, list[str]]:
    """Each use takes the reading of the corpus's cluster that it joins (Mündelein 2008, 6.1)."""
    found = build_clusters(run.cache, parts, config, sorted({use.expression for use in uses}), uses)
    labels = dict(map(tuple, found.rows.frame.where(F.col("part").isNull()).select("line", "label").collect()))
    probabilities = labelling.without_labels("cues", uses, config.language)
    for number, name in labels.items():
        probabilities[number] = CLUSTER_PROBABILITY if name == IDIOMATIC else 1 - CLUSTER_PROBABILITY
    if lacking := [use for number, use in enumerate(uses) if number not in labels]:
        warnings.append(
            f"{len(lacking):,} uses were labelled by cues, as the corpus's ranking lacks their expression. "
            f"The first is `{lacking[0].expression}`."
        )
    return probabilities, ["clusters" if number in labels else "cues" for number in range(len(uses))]
