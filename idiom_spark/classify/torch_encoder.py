"""An encoder on PyTorch, which is an extra. It serves other architectures than BERT's, and a GPU."""

import shutil
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from idiom_spark.execution.arrays import Array

BATCH_TEXTS = 16


def is_installed() -> bool:
    return all(find_spec(name) for name in ("torch", "transformers"))


def has_gpu() -> bool:
    """Whether there is an NVIDIA driver. Asking PyTorch would take seconds."""
    return bool(shutil.which("nvidia-smi"))


class Transformer:
    """Gives each token's mean vector in the `depth` layers below the top one. Raises if the model cannot."""

    def __init__(self, folder: Path, depth: int, most_tokens: int) -> None:
        import torch
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        tokeniser, model = _checked(str(folder), most_tokens)
        # bfloat16 is several times faster where the processor has it, and slower elsewhere.
        is_short = not torch.cuda.is_available() and torch.cpu._is_avx512_bf16_supported()
        model = model.to("cuda" if torch.cuda.is_available() else "cpu", torch.bfloat16 if is_short else torch.float32)
        self.tokeniser, self.model, self.depth = tokeniser.backend_tokenizer, model.eval(), depth

    def states(self, texts: Sequence[list[int]]) -> Iterator[Array]:
        import torch

        for start in range(0, len(texts), BATCH_TEXTS):
            batch = texts[start : start + BATCH_TEXTS]
            ids = torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, batch)), True, -1).to(self.model.device)
            with torch.inference_mode():
                layers = self.model(input_ids=ids.clamp(0), attention_mask=(ids >= 0).long(), output_hidden_states=True)
                means = np.asarray(torch.stack(layers.hidden_states[1:][-self.depth :]).float().mean(0).cpu())
            yield from (rows[: len(own)] for rows, own in zip(means, batch, strict=True))


def _checked(name: str, most_tokens: int) -> tuple[Any, Any]:
    """The tokeniser and the model without its top layer. Raises if they cannot give a vector for each token."""
    import torch
    from transformers import AutoConfig, AutoModel, AutoTokenizer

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
        ids = torch.full((1, most_tokens), tokeniser.vocab_size - 1)
        states = model(input_ids=ids, attention_mask=torch.ones_like(ids), output_hidden_states=True).hidden_states
    if states[-1].shape != (1, most_tokens, config.hidden_size):
        raise ValueError("it does not give one vector for each token")
    return tokeniser, model
