"""Sentences to CoNLL-U, with spaCy on the executors."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame

from idiom_spark.errors import InputError
from idiom_spark.execution.batches import Batches
from idiom_spark.execution.shipping import Shipped
from idiom_spark.prepare.sentences import sentence_starts
from idiom_spark.prepare.shortcuts import speed_up
from idiom_spark.prepare.tables import PARSES

UNUSED = ("ner", "senter", "entity_ruler", "entity_linker", "textcat", "textcat_multilabel", "spancat")
# Small enough for a batch's activations to stay in the processor's cache.
BATCH = 64


def parses(sentences: DataFrame, model: Shipped, language: str) -> DataFrame:
    """Each sentence with its lines of CoNLL-U."""

    def parse_batches(batches: Batches) -> Iterator[pa.RecordBatch]:
        for batch in filter(len, batches):
            words = parse(batch[0].to_pylist(), load_model(model.path()), language)
            yield PARSES.batch(len(batch), sentence=batch[0], words=words)

    return sentences.select("sentence").transform(PARSES.from_batches, parse_batches)


@lru_cache(maxsize=1)
def load_model(model: str) -> Any:
    """Spark keeps its Python workers between tasks, so each loads the model once."""
    import spacy

    try:
        return speed_up(spacy.load(model, exclude=UNUSED))
    except (OSError, ValueError, ImportError) as error:
        raise InputError(
            f"An executor cannot load the spaCy model {model}: {' '.join(str(error).split())[:300]} "
            "Install it in the executors' Python too, or name its folder as `parser`."
        ) from None


def parse(sentences: list[str], nlp: Any, language: str) -> list[str]:
    docs = (_with_boundaries(nlp.make_doc(text), sentence_starts(text, language)) for text in sentences)
    return [_conllu(doc) for doc in nlp.pipe(docs, batch_size=BATCH)]


def _with_boundaries(doc: Any, starts: list[int]) -> Any:
    """Fix where the line's sentences start. Left to itself, the parser would cut long ones apart."""
    # `is_sent_start` checks the whole document each time that it is set.
    flags = np.array([1 if token.idx in starts else -1 for token in doc]).astype(np.uint64)
    return doc.from_array(["SENT_START"], flags)


def _conllu(doc: Any) -> str:
    """The document as one tree in CoNLL-U: the roots of any further sentences hang from the first."""
    lines, root = [], 0
    for token in doc:
        number, head, label = token.i + 1, token.head.i + 1, token.dep_
        if head == number:
            head, label, root = root, "dep" if root else "root", root or number
        lemma = token.text if token.is_punct else token.lemma_.strip()
        misc = "" if token.whitespace_ or number == len(doc) else "SpaceAfter=No"
        cells = number, token.text, lemma, token.pos_, token.tag_, token.morph, head, label, "", misc
        lines.append("\t".join([str(cell) or "_" for cell in cells]))
    return "\n".join(lines)
