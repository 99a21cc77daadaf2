"""Vectors of uses from a frozen, pretrained encoder. torch and transformers are an extra."""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from idiom_spark.classify.lexis import read_data
from idiom_spark.classify.uses import IDIOMATIC, LITERAL, Use, without_tags
from idiom_spark.errors import ConfigError, IdiomSparkError
from idiom_spark.execution.arrays import Array

DEFAULT_ENCODER = "FacebookAI/xlm-roberta-base"
WINDOW = 20  # words on each side
MAX_TOKENS, BATCH_TOKENS = 192, 2048
# These were chosen on the training set of KONVENS 2021, for expressions that were held out.
LAYERS = 4  # below the top one, which serves the pretraining task
RIDGE, EXAMPLE_SLOPE = 3.0, 5.2

COPIES: dict[str, str] = {}  # on an executor: where each of the driver's encoder folders was unpacked


def is_installed() -> bool:
    return all(find_spec(name) for name in ("torch", "transformers"))


def require() -> None:
    if not is_installed():
        raise ConfigError('the encoder needs torch and transformers. Install them with `pip install ".[encoder]"`.')


def examples() -> list[Use]:
    """The labelled uses that come with the program. Each pair is an expression of its own."""
    uses = []
    for language, pairs in read_data("examples").items():
        for number, pair in enumerate(pairs):
            for text, label in zip(pair, (IDIOMATIC, LITERAL), strict=True):
                tagged = text.replace("[", "<b>").replace("]", "</b>")
                uses.append(Use(f"{language}-{number}-{label}", f"{language}{number}", *without_tags(tagged), label))
    return uses


@cache
def load(name: str) -> tuple[Any, Any]:
    """The tokeniser and the model, by a Hugging Face name or a folder. Each process loads them once."""
    require()
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokeniser, model = _checked(name)
    except Exception as error:  # transformers raises all kinds for a model of another architecture
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise IdiomSparkError(
            f"the encoder {name} cannot be loaded: {cause}.\n"
            "Give --encoder the Hugging Face name or the folder of a model like BERT, with safetensors weights and a "
            "fast tokeniser, or do without: --method words with --train, and else --method cues."
        ) from error
    if torch.cuda.is_available():
        model = model.to("cuda", torch.float32)
    else:  # bfloat16 is several times faster where the processor has it, and slower elsewhere
        model = model.to(torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32)
    return tokeniser, model.eval()


def _checked(name: str) -> tuple[Any, Any]:
    """The tokeniser and the model without its top layer. Raises if they cannot give a vector for each token."""
    import torch
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    if not Path(name).is_dir() and (Path(name).exists() or name.startswith((".", "/", "~")) or name.count("/") > 1):
        raise ValueError("there is no such folder")
    config = AutoConfig.from_pretrained(name, trust_remote_code=False)
    if config.is_encoder_decoder:
        raise ValueError(f"`{config.model_type}` is a sequence-to-sequence model")
    if not hasattr(config, "num_hidden_layers") or not hasattr(config, "vocab_size"):
        raise ValueError(f"`{config.model_type}` is no encoder of text alone")
    tokeniser = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    if not tokeniser.is_fast:
        raise ValueError("its tokeniser does not say where in the text each token stands")
    if len(tokeniser) <= len(tokeniser.all_special_ids) + 1:
        raise ValueError("its tokeniser's files are missing")
    config.num_hidden_layers = max(config.num_hidden_layers - 1, 1)
    model, loading = AutoModel.from_pretrained(
        name, config=config, use_safetensors=True, trust_remote_code=False, output_loading_info=True
    )
    # transformers fills these with random numbers. The pooler is not used.
    if missing := sorted(key for key in loading["missing_keys"] if "pooler" not in key):
        raise ValueError(f"its weights lack `{missing[0]}`")
    with torch.inference_mode():
        ids = torch.full((1, MAX_TOKENS), tokeniser.vocab_size - 1)
        states = model(input_ids=ids, attention_mask=torch.ones_like(ids), output_hidden_states=True).hidden_states
    if states[-1].shape != (1, MAX_TOKENS, config.hidden_size):
        raise ValueError("it does not give one vector for each token")
    return tokeniser, model


def tokenise(tokeniser: Any, uses: Sequence[Use]) -> list[tuple[list[int], Array]]:
    """Each use's tokens, and which of them are marked. Of too many, those nearest to a mark stay."""
    encoded = tokeniser([use.text for use in uses], return_offsets_mapping=True, verbose=False)
    found = []
    for use, ids, offsets in zip(uses, encoded["input_ids"], encoded["offset_mapping"], strict=True):
        (starts, ends), (firsts, lasts) = np.array(offsets).T[:, :, None], np.array(use.marks).T
        distance = np.maximum(firsts - ends, starts - lasts).min(axis=1)  # negative where they overlap
        is_special = ends[:, 0] == 0
        kept = np.sort(np.argsort(np.where(is_special, -np.inf, distance), kind="stable")[:MAX_TOKENS])
        found.append(([ids[place] for place in kept], distance[kept] < 0))
    return found


def encode(name: str, uses: Sequence[Use]) -> Array:
    """For each use the mean vector of its marked tokens, then that of the others, both averaged over some layers."""
    import torch

    tokeniser, model = load(COPIES.get(name, name))
    tokens = tokenise(tokeniser, [use.window(WINDOW) for use in uses])
    vectors = np.zeros((len(uses), 2 * model.config.hidden_size), np.float32)
    waiting = sorted(range(len(uses)), key=lambda number: len(tokens[number][0]))  # so that little is padded
    while waiting:
        width = len(tokens[waiting[-1]][0])
        batch, waiting = waiting[-(BATCH_TOKENS // width) :], waiting[: -(BATCH_TOKENS // width)]
        ids, kinds = np.full((len(batch), width), tokeniser.pad_token_id or 0), np.zeros((len(batch), 2, width), "f4")
        for row, (own, is_marked) in enumerate(tokens[number] for number in batch):
            ids[row, : len(own)], kinds[row, :, : len(own)] = own, [is_marked, ~is_marked]
        with torch.inference_mode():
            inputs, weights = (torch.from_numpy(each).to(model.device) for each in (ids, kinds))
            layers = model(input_ids=inputs, attention_mask=weights.sum(1).long(), output_hidden_states=True)
            states = torch.stack(layers.hidden_states[1:][-LAYERS:]).float().mean(0)
            means = weights @ states / weights.sum(2, keepdim=True).clamp(min=1)
        vectors[batch] = means.flatten(1).cpu().numpy()
    return vectors


def example_direction(name: str) -> Array:
    """Ridge regression from the examples' marked tokens to their labels: a weight for each dimension, and a bias."""
    uses = examples()
    marked = np.hsplit(encode(name, uses), 2)[0].astype(float)
    mean, spread = marked.mean(axis=0), marked.std(axis=0) + 1e-6
    rows, targets = (marked - mean) / spread, np.array([1 if use.label == IDIOMATIC else -1 for use in uses])
    weights = np.linalg.solve(rows @ rows.T + RIDGE * rows.shape[1] * np.eye(len(rows)), targets) @ rows / spread
    return EXAMPLE_SLOPE * np.append(weights, -mean @ weights)


def example_odds(vectors: Array, direction: Array) -> Array:
    """The log odds that each use is idiomatic, going by the examples alone."""
    return np.hsplit(vectors, 2)[0] @ direction[:-1] + direction[-1]
