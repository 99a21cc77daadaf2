"""The readers of `prepare` run without Spark. All sentences here are model-written."""

from importlib.util import find_spec
from pathlib import Path

import pytest

from idiom_spark.corpus.blocks import cut
from idiom_spark.corpus.parts import Input, Part
from idiom_spark.prepare import documents, lines
from idiom_spark.prepare.shapes import Shape, find_columns
from idiom_spark.store.files import File

CASES = Path(__file__).parents[1] / "cases" / "input"
PAIRS = [
    ("Der Hund schläft unter dem Tisch.", "The dog is sleeping under the table."),
    ('Sie sagte: "Wir kommen morgen, wenn es nicht regnet."', 'She said: "We will come tomorrow if it does not rain."'),
    ("Mein Bruder kauft 3 Äpfel; ich kaufe keine.", "My brother buys 3 apples; I buy none."),
    ("Warum bleibst du heute zu Hause?", "Why are you staying at home today?"),
]


def needs(*modules):
    missing = [module for module in modules if not find_spec(module)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")


def read(kind="lines", language="en", layout=None, columns=None, name="{}.txt", **contents):
    """The segments of files that are given by their role."""
    data = {role: text.encode() if isinstance(text, str) else text for role, text in contents.items()}
    inputs = {role: Input(name.format(role), File(role, len(text), 0), "") for role, text in data.items()}
    shape = Shape(kind=kind, source_language="de", language=language, named_columns=columns)
    if kind == "table":
        head = data["text"].decode("utf-8-sig").replace("\r", "").split("\n")
        shape = shape.model_copy(update={"columns": find_columns(head, inputs["text"].name, shape)})
    usual, handle = (
        (documents.LAYOUT, documents.read_documents) if shape.is_running_text else (lines.LAYOUT, lines.read_lines)
    )
    blocks = cut(Part(inputs, shape), data, layout or usual)
    return [row for block in blocks for batch in handle(block) for row in batch.to_pylist()]


def pairs_of(segments):
    return [(each["source"], each["target"]) for each in segments if each["target"] is not None and not each["dropped"]]
