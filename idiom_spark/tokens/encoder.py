"""Vectors of uses from a frozen, pretrained encoder. torch and transformers are an extra."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np

from idiom_spark.arrays import Array
from idiom_spark.errors import ConfigError, IdiomSparkError
from idiom_spark.tokens.lexis import Lexis, read_data
from idiom_spark.tokens.uses import IDIOMATIC, LITERAL, Use, without_tags

DEFAULT_ENCODER = "FacebookAI/xlm-roberta-base"
WINDOW = 20  # words on each side
MAX_TOKENS, BATCH_TOKENS = 192, 2048
DEPTH = 0.75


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
    """The tokeniser, and the layers that are needed, once in each process."""
    require()
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokeniser = transformers.AutoTokenizer.from_pretrained(name)
        config = transformers.AutoConfig.from_pretrained(name)
        config.num_hidden_layers = max(round(config.num_hidden_layers * DEPTH), 1)
        model = transformers.AutoModel.from_pretrained(name, config=config, use_safetensors=True)
    except (OSError, ValueError) as error:
        raise IdiomSparkError(
            f"the encoder {name} cannot be loaded: {str(error).strip().splitlines()[0]}\n"
            "Give --encoder a Hugging Face name or a folder with safetensors weights, "
            "or do without: --method words with --train, and else --method cues."
        ) from error
    if torch.cuda.is_available():
        model = model.to("cuda", torch.float32)
    else:  # bfloat16 is several times faster where the processor has it, and slower elsewhere
        model = model.to(torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32)
    return tokeniser, model.eval()


def tokenise(tokeniser: Any, uses: Sequence[Use]) -> list[tuple[list[int], Array]]:
    """Each use's tokens, with the number of the mark that each lies in, or -1. The tokens nearest to a mark stay."""
    encoded = tokeniser([use.text for use in uses], return_offsets_mapping=True, verbose=False)
    found = []
    for use, ids, offsets in zip(uses, encoded["input_ids"], encoded["offset_mapping"], strict=True):
        (starts, ends), (firsts, lasts) = np.array(offsets).T[:, :, None], np.array(use.marks).T
        distances = np.maximum(firsts - ends, starts - lasts)  # negative where they overlap
        mark = np.where(distances.min(axis=1) < 0, distances.argmin(axis=1), -1)
        is_special = ends[:, 0] == 0
        kept = np.sort(np.argsort(np.where(is_special, -np.inf, distances.min(axis=1)), kind="stable")[:MAX_TOKENS])
        found.append(([ids[place] for place in kept], mark[kept]))
    return found


def hidden_states(name: str, uses: Sequence[Use]) -> Iterator[tuple[list[int], Any, Any]]:
    """Batches of uses of like length: their numbers, each layer's states, each token's mark, and which are real."""
    import torch

    tokeniser, model = load(name)
    tokens = tokenise(tokeniser, uses)
    waiting = sorted(range(len(uses)), key=lambda number: len(tokens[number][0]))
    while waiting:
        width = len(tokens[waiting[-1]][0])
        batch, waiting = waiting[-(BATCH_TOKENS // width) :], waiting[: -(BATCH_TOKENS // width)]
        ids, marks = np.full((len(batch), width), tokeniser.pad_token_id or 0), np.full((len(batch), width), -2)
        for row, (own, mark) in enumerate(tokens[number] for number in batch):
            ids[row, : len(own)], marks[row, : len(own)] = own, mark
        ids_on, marks_on = (torch.from_numpy(each).to(model.device) for each in (ids, marks))
        with torch.inference_mode():
            output = model(input_ids=ids_on, attention_mask=(marks_on > -2).long(), output_hidden_states=True)
        yield batch, output.hidden_states, marks_on


def encode(name: str, uses: Sequence[Use], lexis: Lexis) -> Array:
    raise NotImplementedError
