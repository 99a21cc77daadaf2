"""Translations of a list's entries by a local model."""

from collections.abc import Sequence
from typing import Any

import langcodes

from idiom_spark.errors import ConfigError, IdiomSparkError
from idiom_spark.store.sheet_reader import clean
from idiom_spark.text.codes import base_language, language_code, same_language

BATCH = 64


def translate(entries: Sequence[str], name: str, source: str, target: str) -> list[str]:
    """The likeliest translation of each entry by a sequence-to-sequence model: Marian (OPUS-MT) or T5."""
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
    except Exception as error:  # transformers raises all kinds for a model that is damaged or of another kind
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
    """What the model wants before each entry. A model that would translate into another language is refused."""
    tasks = getattr(config, "task_specific_params", None) or {}
    if task := tasks.get(f"translation_{base_language(source)}_to_{base_language(target)}"):
        return task["prefix"]

    def names(side: str, language: str) -> bool:
        return any(same_language(code, language) for code in str(getattr(tokeniser, side, "")).split("+"))

    # A Marian model with several target languages is told which by a first token, such as `>>ara<<`.
    offered = [token.strip("<>") for token in getattr(tokeniser, "supported_language_codes", ())]
    fitting = [code for code in offered if same_language(code, target)]
    if names("source_lang", source) and fitting:
        return f">>{min(fitting, key=lambda code: _distance(code, target))}<< "
    if names("source_lang", source) and same_language(str(getattr(tokeniser, "target_lang", "")), target):
        return ""
    raise ConfigError(
        f"--model {name} does not say that it translates `{source}` into `{target}`. Name a model for these two "
        "languages, or translate the list yourself and give --translations."
    )


def _distance(code: str, target: str) -> tuple[bool, int, str]:
    """Sorts a language's varieties: the very same first, and then those of the nearest script and region."""
    offered, wanted = (language_code(each).replace("_", "-") for each in (code, target))
    varieties = [base_language(each) + each[len(each.partition("-")[0]) :] for each in (wanted, offered)]
    is_valid = all(map(langcodes.tag_is_valid, varieties))
    return offered != wanted, langcodes.tag_distance(varieties[0], varieties[1]) if is_valid else 0, code
