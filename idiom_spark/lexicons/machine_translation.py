"""Translations of a list's entries by a local model."""

from collections.abc import Sequence
from typing import Any

from idiom_spark.errors import ConfigError, IdiomSparkError
from idiom_spark.store.sheet_reader import clean

BATCH = 64


def translate(entries: Sequence[str], name: str, source: str, target: str) -> list[str]:
    """The likeliest translation of each entry by a sequence-to-sequence model: one for the two languages, or T5."""
    try:
        import torch
        from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
        from transformers.utils import logging
    except ImportError:
        raise IdiomSparkError('--model needs torch and transformers: pip install ".[translate]"') from None
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        tokeniser, model = AutoTokenizer.from_pretrained(name), AutoModelForSeq2SeqLM.from_pretrained(name).eval()
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ConfigError(f"--model {name} cannot be loaded as a translation model: {cause}") from None
    prompt = prompt_for(model.config, tokeniser, name, source, target)
    model.to("cuda" if torch.cuda.is_available() else "cpu")
    # Entries of like length need the least padding.
    ordered, translated = sorted(set(entries), key=lambda entry: (len(entry), entry)), dict[str, str]()
    for start in range(0, len(ordered), BATCH):
        some = ordered[start : start + BATCH]
        given = tokeniser([prompt + entry for entry in some], return_tensors="pt", padding=True, truncation=True)
        most = 2 * given["input_ids"].shape[1] + 10
        with torch.inference_mode():
            output = model.generate(**given.to(model.device), max_new_tokens=most, num_beams=1, do_sample=False)
        translated |= dict(zip(some, tokeniser.batch_decode(output, skip_special_tokens=True), strict=True))
    # Models learn from sentences, and tend to end a phrase like one.
    return [clean(translated[entry]).rstrip("" if entry.endswith(".") else ".") for entry in entries]


def prompt_for(config: Any, tokeniser: Any, name: str, source: str, target: str) -> str:
    """What T5 wants before each entry. A model that would translate into another language is refused."""
    if task := (getattr(config, "task_specific_params", None) or {}).get(f"translation_{source}_to_{target}"):
        return task["prefix"]
    if (getattr(tokeniser, "source_lang", None), getattr(tokeniser, "target_lang", None)) != (source, target):
        raise ConfigError(
            f"--model {name} does not say that it translates `{source}` into `{target}`. Name a model for these two "
            "languages, or translate the list yourself and give --translations."
        )
    return ""
