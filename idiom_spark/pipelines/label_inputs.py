"""What `classify --input` is asked to do, and the files that it reads for that."""

import re
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from idiom_spark.arrays import Array
from idiom_spark.config import LanguageCode, Settings
from idiom_spark.errors import ConfigError, InputError
from idiom_spark.pipelines.classify import JOB, ClassifyConfig
from idiom_spark.store.files import Files
from idiom_spark.store.published import open_release
from idiom_spark.tokens import encoder, labelling, reading
from idiom_spark.tokens.lexis import lexis_of
from idiom_spark.tokens.methods import WITH_ENCODER, Given, choose
from idiom_spark.tokens.model import Model
from idiom_spark.tokens.space import read_vectors
from idiom_spark.tokens.uses import Use

MODEL = "model.npz"
MIN_LETTERS_TO_GUESS = 200  # below this, the training set says more about the language than the input does


class Request(Settings):
    """What to label, and how. Files are local paths or URIs."""

    input: str
    expressions: tuple[str, ...] = ()  # if there are any, the input is running text
    train: tuple[str, ...] = ()
    model: str | None = None
    method: str | None = None
    encoder: str | None = None
    vectors: str | None = None
    language: LanguageCode | None = None
    encoding: str = "utf-8"
    threshold: float = 0.5
    corpus: ClassifyConfig | None = None


@dataclass(frozen=True)
class Inputs:
    request: Request  # with the method and the language settled
    uses: list[Use]
    training: list[Use]
    training_language: str
    model: Model | None
    vectors: dict[str, Array] | None
    files: list[dict[str, Any]]
    warnings: list[str]


def is_uri(name: str) -> bool:
    return bool(re.match(r"[a-zA-Z][\w+.-]+:/", name))


def read_inputs(request: Request, files: Files | None = None) -> Inputs:
    """Everything that can be wrong with the input shows here. `files` is needed only for URIs."""
    with tempfile.TemporaryDirectory() as scratch:
        described: list[dict[str, Any]] = []

        def local(name: str) -> Path:
            path = Path(name)
            if files and is_uri(name):
                if not files.exists(name):
                    raise InputError(f"{name} does not exist.")
                path = Path(scratch, str(len(described)), path.name)
                files.copy(name, f"file:{path}")
            described.append({"file": name, "bytes": path.stat().st_size if path.is_file() else None})
            return path

        return _read_inputs(request, local, described)


def _read_inputs(request: Request, local: Callable[[str], Path], described: list[dict[str, Any]]) -> Inputs:
    model = _saved_model(request, local(request.model)) if request.model else None
    given = Given(bool(request.train or model), bool(request.corpus), bool(request.vectors), bool(request.encoder))
    method = choose(model.view.method if model else request.method, given)
    training = [use for name in request.train for use in reading.read_uses(local(name), request.encoding)]
    named = request.language or (request.corpus.language if request.corpus else None)
    known = model.language if model else named or (reading.language_of(training) if training else None)

    path, warnings = local(request.input), []
    if request.expressions:
        language, uses = reading.collect([path], request.expressions, named or known, request.encoding)
    else:
        uses = reading.read_uses(path, request.encoding, labels=False)
        is_short = sum(len(use.text) for use in uses) < MIN_LETTERS_TO_GUESS
        language = named or (known if known and is_short else reading.language_of(uses))
        uses = reading.with_marks(uses, lexis_of(language))
        warnings += _not_found(uses, request.input, "have no label")
    if not any(use.marks for use in uses):
        raise InputError(
            f"{request.input}: the expression was not found in any text, read as language `{language}`. "
            "Mark its words with <b> and </b>, or name the language with --language."
        )
    if training:
        training = reading.with_marks(training, lexis_of(known))
        warnings += _not_found(training, ", ".join(request.train), "are left out")
        training = labelling.training_uses(training, ", ".join(request.train))
    if known and lexis_of(known).language.code != lexis_of(language).language.code and method != "encoder":
        raise InputError(
            f"the input seems to be in `{language}` and the training set in `{known}`. Only --method encoder "
            "carries over between languages. If both are in one, name it with --language."
        )
    vectors = read_vectors(local(request.vectors), lexis_of(language)) if request.vectors else None
    name = model.view.encoder if model else request.encoder or encoder.DEFAULT_ENCODER
    name = str(Path(name).resolve()) if Path(name).is_dir() else name
    settled = {"method": method, "language": language, "encoder": name if method in WITH_ENCODER else None}
    return Inputs(
        request.model_copy(update=settled), uses, training, known or language, model, vectors, described, warnings
    )


def _saved_model(request: Request, path: Path) -> Model:
    if request.train or request.vectors:
        raise ConfigError("--model is trained already. Drop it, or drop --train and --vectors.")
    model = Model.load(open_release(path, JOB).folder / MODEL if path.is_dir() else path)
    if request.method not in (None, model.view.method):
        raise ConfigError(f"{request.model} was trained for the method {model.view.method}. Drop --method.")
    # The same encoder may lie elsewhere on this machine.
    return replace(model, view=replace(model.view, encoder=request.encoder)) if request.encoder else model


def _not_found(uses: Sequence[Use], name: str, fate: str) -> list[str]:
    lost = [use for use in uses if not use.marks]
    if not lost:
        return []
    return [
        f"{name}: {len(lost):,} of {len(uses):,} texts {fate}, as their expression was not found in them. "
        f"The first is {lost[0].id}, `{lost[0].expression}`. Mark its words with <b> and </b>."
    ]
