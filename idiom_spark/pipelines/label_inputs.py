"""What `classify --input` is asked to do, and the files that it reads for that."""

import hashlib
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

import xxhash

from idiom_spark.classify import encoder, labelling, reading
from idiom_spark.classify.lexis import lexis_of
from idiom_spark.classify.methods import WITH_CORPUS, WITH_ENCODER, Given, choose
from idiom_spark.classify.model import Model
from idiom_spark.classify.space import read_vectors
from idiom_spark.classify.uses import Use
from idiom_spark.config import LanguageCode, Settings
from idiom_spark.corpus.parts import Input, Part, is_uri
from idiom_spark.errors import ConfigError, InputError
from idiom_spark.execution.arrays import Array
from idiom_spark.pipelines.classify import JOB, ClassifyConfig
from idiom_spark.store.files import File, Files
from idiom_spark.store.keys import key_of
from idiom_spark.store.published import open_release
from idiom_spark.text.codes import same_language
from idiom_spark.text.identification import other_language, require_language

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

    @property
    def has_uris(self) -> bool:
        return any(is_uri(name) for name in (self.input, *self.train, self.model, self.vectors) if name)


@dataclass(frozen=True)
class Inputs:
    request: Request  # with the method, the language and the encoder settled
    uses: list[Use]
    training: list[Use]
    training_language: str
    model: Model | None
    vectors: dict[str, Array] | None
    parts: list[Part]
    warnings: list[str]


@dataclass
class _Fetcher:
    """Brings named files to this machine's disk, and remembers them for the manifest."""

    files: Files | None
    copies: ExitStack
    paths: dict[str, Path] = field(default_factory=dict)

    def __call__(self, name: str) -> Path:
        if name not in self.paths and self.files and is_uri(name):
            if not self.files.exists(name):
                raise InputError(f"{name} does not exist. Check the URI.")
            self.paths[name] = self.copies.enter_context(self.files.on_disk(self.files.qualify(name)))
        return self.paths.setdefault(name, Path(name))

    def parts(self) -> list[Part]:
        found = []
        for name, path in self.paths.items():
            files = sorted(file for file in path.rglob("*") if file.is_file()) if path.is_dir() else [path]
            digests = {str(file.relative_to(path)): _digest(file) for file in files}
            modified = 0 if is_uri(name) else int(path.stat().st_mtime * 1000)
            described = File(name, sum(file.stat().st_size for file in files), modified)
            found.append(Part({"uses": Input(name, described, digests.get(".") or key_of(digests))}, None))
        return found


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()


def read_inputs(request: Request, files: Files | None = None) -> Inputs:
    """Read and check all that the request names, before any work is done. `files` is needed only for URIs."""
    with ExitStack() as copies:
        fetch = _Fetcher(files, copies)
        model = _saved_model(request, request.model, fetch) if request.model else None
        given = Given(bool(request.train or model), bool(request.corpus), bool(request.vectors), bool(request.encoder))
        method = choose(model.view.method if model else request.method, given)
        if request.corpus and not request.language:
            request = request.model_copy(update={"language": request.corpus.language})
        known, training = (model.language, []) if model else _read_training(request, fetch, method)
        language, uses = _read_input(request, fetch(request.input), known)
        warnings = _not_found(uses, request.input, "have no label")
        if training:
            training = reading.with_marks(training, lexis_of(known))
            warnings += _not_found(training, ", ".join(request.train), "are left out")
            training = labelling.training_uses(training, ", ".join(request.train))
        if known and not same_language(known, language) and method != "encoder":
            raise InputError(
                f"the input seems to be in `{language}` and the training set in `{known}`. Only --method encoder "
                "carries over between languages. If both are in one, name it with --language."
            )
        if request.corpus and method not in WITH_CORPUS:
            warnings.append("the corpus was not read. Only --method translations and --method clusters use it.")
        vectors = read_vectors(fetch(request.vectors), lexis_of(language)) if request.vectors else None
        name = request.encoder or (model.view.encoder if model else encoder.DEFAULT_ENCODER)
        if method in WITH_ENCODER and Path(name).is_dir():
            name = str(fetch(name).resolve())
        if method in WITH_ENCODER:
            encoder.folder_of(name)
        if model and method in WITH_ENCODER:  # the same encoder may lie elsewhere on this machine
            model = replace(model, view=replace(model.view, encoder=name))
        settled = {"method": method, "language": language, "encoder": name if method in WITH_ENCODER else None}
        request = request.model_copy(update=settled)
        return Inputs(request, uses, training, known or language, model, vectors, fetch.parts(), warnings)


def _read_training(request: Request, fetch: _Fetcher, method: str) -> tuple[str, list[Use]]:
    """The language and the uses of the training set. Only an encoder can learn from another language."""
    sets = {name: reading.read_uses(fetch(name), request.encoding) for name in request.train}
    training = [use for name in request.train for use in sets[name]]
    language = request.language or (reading.language_of(training) if training else "")
    if method == "encoder":
        return other_language([use.text for use in training], language) or language, training
    for name, uses in sets.items():
        require_language([use.text for use in uses], language, name)
    return language, training


def _read_input(request: Request, path: Path, known: str) -> tuple[str, list[Use]]:
    """The language and the uses to label. `known` is the language of the training set or the model, if there is one."""
    if request.expressions:
        language, uses = reading.collect([path], request.expressions, request.language, request.encoding)
        uses = [replace(use, id=use.id.replace(str(path), request.input, 1)) for use in uses]
        return language, reading.with_marks(uses, lexis_of(language))
    uses = reading.read_uses(path, request.encoding, labels=False)
    is_short = sum(len(use.text) for use in uses) < MIN_LETTERS_TO_GUESS
    language = request.language or (known if known and is_short else reading.language_of(uses))
    require_language([use.text for use in uses], language, request.input)
    uses = reading.with_marks(uses, lexis_of(language))
    if not any(use.marks for use in uses):
        raise InputError(
            f"{request.input}: the expression was not found in any text, read as language `{language}`. "
            "Mark its words with <b> and </b>, or name the language with --language."
        )
    return language, uses


def _saved_model(request: Request, name: str, fetch: _Fetcher) -> Model:
    if request.train or request.vectors:
        raise ConfigError("--model is trained already. Drop it, or drop --train and --vectors.")
    if (path := fetch(name)).is_dir():
        fetch.paths[name] = path = open_release(path, JOB).folder / MODEL
    model = Model.load(path)
    if request.method not in (None, model.view.method):
        raise ConfigError(f"{name} was trained for the method {model.view.method}. Drop --method.")
    return model


def _not_found(uses: Sequence[Use], name: str, fate: str) -> list[str]:
    if not (lost := [use for use in uses if not use.marks]):
        return []
    return [
        f"{name}: {len(lost):,} of {len(uses):,} texts {fate}, as their expression was not found in them. "
        f"The first is {lost[0].id}, `{lost[0].expression}`. Mark its words with <b> and </b>."
    ]
