"""Translations of a list's entries: from a table, from the Ding dictionary, or by a local model."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from idiom_spark.errors import ConfigError, IdiomSparkError, InputError
from idiom_spark.lexicons.ding import SIDES, read_ding
from idiom_spark.lexicons.word_lists import lines_of
from idiom_spark.store.sheet_reader import WORKBOOKS, clean, column_name, read_table

MAX_ROWS = 2_000_000
BATCH = 64

Pair = tuple[str, str]  # an entry and a translation, which may be empty


def read_translations(path: Path, source: str, target: str, encoding: str = "utf-8") -> list[Pair]:
    """`source` and `target` are the two languages."""
    lines = [] if path.suffix.lower() in WORKBOOKS else lines_of(path, encoding)
    if SIDES in next((line for line in lines if line.strip() and not line.startswith("#")), ""):
        return list(_ding_pairs(lines, path, source, target))
    groups = [("source", column_name(source)), ("translation", "target", column_name(target))]
    rows = read_table(path, groups, encoding=encoding, max_rows=MAX_ROWS)
    names = [next(name for name in group if name in rows[0].cells) for group in groups] if rows else []
    return [(row.cells[names[0]].replace("_", " "), row.cells[names[1]]) for row in rows]


def _ding_pairs(lines: list[str], path: Path, source: str, target: str) -> Iterator[Pair]:
    """Every synonym of a noun with every other. German stands on the left, and a noun has its gender there."""
    if "de" not in (source, target):
        raise InputError(f"{path} is in Ding's format, which has German on one side, not `{source}` and `{target}`.")
    for subentry in read_ding(lines, str(path)):
        german = [term.bare for term in subentry.left if term.is_noun] if "{" in subentry.left_text else []
        others = [term.bare for term in subentry.right] if german else []
        # A slash or an ellipsis makes a term a pattern, which no text has as it stands.
        german, others = ([text for text in side if "/" not in text and "…" not in text] for side in (german, others))
        yield from ((one, other) if source == "de" else (other, one) for one in german for other in others)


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
