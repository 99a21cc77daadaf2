"""Labels the user's own sentences as literal or idiomatic. They are few, so the driver holds them."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from idiom_spark.classify import encoder, labelling, translated
from idiom_spark.classify.judge import Judge, example_direction
from idiom_spark.classify.methods import WITH_CORPUS
from idiom_spark.classify.model import Model, Spread, batches_of, here
from idiom_spark.classify.tables import TOKEN_LABELS
from idiom_spark.classify.unlabelled import CLUSTER_PROBABILITY
from idiom_spark.classify.uses import IDIOMATIC, LITERAL, Use
from idiom_spark.errors import InputError
from idiom_spark.execution.arrays import Array
from idiom_spark.execution.settings import is_local
from idiom_spark.execution.shipping import ship
from idiom_spark.pipelines.classify import JOB, ClassifyConfig, build_clusters, build_translated_uses
from idiom_spark.pipelines.ingest import Parts, find_parts
from idiom_spark.pipelines.job import Outcome, Run, release_key, running
from idiom_spark.pipelines.label_inputs import MODEL, Inputs
from idiom_spark.store.cache import Announce
from idiom_spark.store.published import Release


def label(spark: SparkSession, inputs: Inputs, out: str, folder: Path, announce: Announce = nullcontext) -> Outcome:
    """Publish a label for each use. The paths of a corpus's config start at `folder`."""
    request, found = inputs.request, [use for use in inputs.uses if use.marks]
    corpus = request.corpus if request.method in WITH_CORPUS else None
    with running(spark, JOB, out, announce) as run:
        parts = find_parts(run.corpus(folder), corpus) if corpus else None
        read = inputs.parts + (parts.all if parts else [])
        if outcome := run.unchanged(key := release_key(request, read)):
            return outcome
        model, warnings, methods = None, list(inputs.warnings), [str(request.method)] * len(found)
        if parts and corpus and request.method == "translations":
            probabilities = _by_translations(run, parts, corpus, found, str(request.encoder), announce)
        elif parts and corpus:
            probabilities, methods = _joined(run, parts, corpus, found, warnings)
        else:
            model, probabilities = _probabilities(inputs, found, _spread(spark, request.encoder), announce)
        seen = [*model.expressions.values(), 0] if model else []
        trained = [seen[place] for place in model.places_of(inputs.uses, str(request.language))] if model else None
        rows = labelling.label_table(inputs.uses, probabilities, methods, trained, request.threshold)
        labels = Counter(rows["label"].to_pylist())
        counts = {
            "method": request.method,
            "language": request.language,
            "uses": {IDIOMATIC: labels[IDIOMATIC], LITERAL: labels[LITERAL], "not_found": labels[None]},
            "training_uses": model and sum(model.expressions.values()),
            "unseen_uses": trained and trained.count(0),
            "warnings": warnings,
        }
        stored = run.cache.keep(TOKEN_LABELS, rows.to_batches, run.name)
        return run.publish(key, request, read, [stored], counts, partial(_save, model) if model else None)


def _probabilities(inputs: Inputs, uses: list[Use], spread: Spread, announce: Announce) -> tuple[Model | None, Array]:
    method, language, model = str(inputs.request.method), str(inputs.request.language), inputs.model
    tools = inputs.request.encoder or "", inputs.vectors, spread
    if inputs.training:
        with announce("training"):
            model = labelling.train(method, inputs.training, inputs.training_language, *tools)
    with announce("labelling"):
        if model:
            return model, model.probabilities(uses, language, spread)
        return None, labelling.without_labels(method, uses, language, *tools)


def _save(model: Model, release: Release) -> None:
    model.save(release.folder / MODEL)


def _spread(spark: SparkSession, encoder_name: str | None) -> Spread:
    """How batches of uses are computed. In local mode one process does best: it holds one encoder and has all cores."""
    if is_local(spark.sparkContext.master):
        return here
    shipped = ship(spark, Path(encoder_name)) if encoder_name and Path(encoder_name).is_dir() else None

    def on_executors(function: Callable[[list[Use]], Any], batches: list[list[Use]]) -> list[Any]:
        def compute(batch: list[Use]) -> Any:
            if shipped:
                encoder.COPIES[shipped.folder] = shipped.path()
            return function(batch)

        return spark.sparkContext.parallelize(batches, len(batches)).map(compute).collect()

    return on_executors


def _by_translations(
    run: Run, parts: Parts, config: ClassifyConfig, uses: Sequence[Use], name: str, announce: Announce
) -> Array:
    taught, spread = build_translated_uses(run.cache, parts, config), _spread(run.cache.spark, name)
    labels = Counter(use.label for use in taught)
    if min(labels[LITERAL], labels[IDIOMATIC]) < translated.FEWEST_USES:
        raise InputError(
            f"the corpus has {labels[LITERAL]:,} uses that are translated word for word, and {labels[IDIOMATIC]:,} of "
            f"idioms that are not. It takes {translated.FEWEST_USES} of each. Name a larger one, or drop --method."
        )
    with announce("training"):
        vectors = np.vstack(spread(partial(encoder.encode, name), batches_of(taught)))
    with announce("labelling"):
        judge = Judge(name, config.language, direction=translated.blended(example_direction(name), vectors, taught))
        return np.concatenate(spread(judge, batches_of(uses)))


def _joined(
    run: Run, parts: Parts, config: ClassifyConfig, uses: Sequence[Use], warnings: list[str]
) -> tuple[Array, list[str]]:
    """Each use's probability and method, from the corpus's cluster that it joins (Mündelein 2008, 6.1)."""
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
