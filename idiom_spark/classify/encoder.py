"""Vectors of uses from a frozen, pretrained encoder."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from pyspark import TaskContext

from idiom_spark.classify import bert, torch_encoder
from idiom_spark.classify.uses import Use
from idiom_spark.errors import IdiomSparkError
from idiom_spark.execution.arrays import Array

DEFAULT_ENCODER = "FacebookAI/xlm-roberta-base"
# These were chosen on the training set of KONVENS 2021, for expressions that were held out.
WINDOW = 20  # words on each side
LAYERS = 4  # below the top one, which serves the pretraining task
MAX_TOKENS = 192
FILES = ["*.json", "*.safetensors", "*.model", "vocab.txt", "merges.txt"]

COPIES: dict[str, str] = {}  # on an executor: where each of the driver's encoder folders was unpacked


@cache
def folder_of(name: str) -> Path:
    """The folder of that name, or else that of Hugging Face's model, which is downloaded once."""
    if Path(name).is_dir():
        return Path(name)
    if Path(name).exists() or name.startswith((".", "/", "~")) or name.count("/") > 1:
        raise _unusable(name, "there is no such folder")
    import huggingface_hub as hub

    try:
        cached = [
            hub.try_to_load_from_cache(name, file) for file in ("model.safetensors", "tokenizer.json", "config.json")
        ]
        if all(isinstance(each, str) for each in cached):
            return Path(cached[0]).parent
        return Path(hub.snapshot_download(name, allow_patterns=FILES, ignore_patterns=["*/*"]))
    except Exception as error:  # its errors and those of its HTTP client have no base in common
        raise IdiomSparkError(
            f"the encoder {name} cannot be downloaded: {_cause(error)[:200]}.\n"
            f"Where there is a network, `hf download {name} config.json tokenizer.json model.safetensors "
            "--local-dir encoder` fetches it. Then name that folder as the encoder."
        ) from error


@cache
def load(name: str) -> bert.Bert | torch_encoder.Transformer:
    """The model of a Hugging Face name or a folder. Each process loads it once."""
    folder = folder_of(name)
    try:
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        is_plain = bert.can_run(config) and all((folder / f).is_file() for f in ("model.safetensors", "tokenizer.json"))
        model: bert.Bert | torch_encoder.Transformer
        if torch_encoder.is_installed() and (not is_plain or torch_encoder.has_gpu()):
            model = torch_encoder.Transformer(folder, LAYERS, MAX_TOKENS)
        elif bert.can_run(config):
            model = bert.Bert(folder, config, LAYERS, threads=1 if TaskContext.get() else 0)
        else:
            raise ValueError(f'`{config.get("model_type")}` needs PyTorch, which `pip install ".[encoder]"` adds')
    except Exception as error:  # the libraries raise all kinds for a model of another architecture
        raise _unusable(name, _cause(error)) from error
    model.tokeniser.no_truncation()
    model.tokeniser.no_padding()
    return model


def _cause(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__


def _unusable(name: str, cause: str) -> IdiomSparkError:
    return IdiomSparkError(
        f"the encoder {name} cannot be loaded: {cause}.\n"
        "Give the Hugging Face name or the folder of a model like BERT, with safetensors weights and a fast tokeniser."
    )


def tokenise(tokeniser: Any, use: Use) -> tuple[list[int], Array]:
    """The use's tokens, and which of them are marked. Of too many, those nearest to a mark stay."""
    encoded = tokeniser.encode(use.text)
    (starts, ends), (firsts, lasts) = np.array(encoded.offsets).T[:, :, None], np.array(use.marks).T
    distance = np.maximum(firsts - ends, starts - lasts).min(axis=1)  # negative where they overlap
    is_special = ends[:, 0] == 0
    kept = np.sort(np.argsort(np.where(is_special, -np.inf, distance), kind="stable")[:MAX_TOKENS])
    return np.array(encoded.ids)[kept].tolist(), distance[kept] < 0


def encode(name: str, uses: Sequence[Use]) -> Array:
    """For each use the mean vector of its marked tokens, then that of the others, both averaged over some layers."""
    model = load(COPIES.get(name, name))
    tokens = [tokenise(model.tokeniser, use.window(WINDOW)) for use in uses]
    # Uses in one short text share its tokens. In the order of their length, little is padded.
    waiting: dict[tuple[int, ...], list[int]] = {}
    for number in sorted(range(len(uses)), key=lambda number: len(tokens[number][0])):
        waiting.setdefault(tuple(tokens[number][0]), []).append(number)
    vectors = {}
    for numbers, states in zip(waiting.values(), model.states(list(map(list, waiting))), strict=True):
        for number in numbers:
            kinds = np.array([tokens[number][1], ~tokens[number][1]], np.float32)
            vectors[number] = (kinds @ states / np.maximum(kinds.sum(axis=1, keepdims=True), 1)).ravel()
    return np.array([vectors[number] for number in range(len(uses))], np.float32)
