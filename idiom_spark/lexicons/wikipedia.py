"""How Wikipedia writes its titles. The facts are in `wikipedia.toml`."""

import re
import tomllib
import unicodedata
from importlib.resources import files

import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.execution.arrays import Array

FACTS = tomllib.loads((files("idiom_spark.lexicons") / "wikipedia.toml").read_text(encoding="utf-8"))

INVISIBLE = r"[\x00-\x08\x0e-\x1f\x{ad}\x{200b}\x{200e}\x{200f}\x{202a}-\x{202e}\x{feff}]"
QUALIFIER = r" ?[(（][^()（）]*[)）]$"
# `Category:Rivers`. In an article's title, a space follows the colon.
NAMESPACE = r"^[\pL\pM\x{200c}]+( [\pL\pM\x{200c}]+)?:\S"
DISAMBIGUATION = rf"(?i)[(（]({'|'.join(FACTS['disambiguation'])})[)）]$"
UNSPACED = "[" + "".join(rf"\p{{{script}}}" for script in FACTS["unspaced_scripts"]) + "]"


def language_of(site: str) -> str | None:
    """`de` for `DE` or `dewiki`. None for `commonswiki` and `dewikiquote`, and for `simplewiki`, which is English."""
    code = site.strip().lower().removesuffix("wiki").replace("_", "-")
    return code if re.fullmatch(r"[a-z]{2,3}(-[a-z]+)*", code) and code not in FACTS["not_languages"] else None


def tidy(titles: pa.Array) -> pa.Array:
    """With single spaces for underscores and all other kinds, and without invisible marks."""
    visible = pc.replace_substring_regex(titles, INVISIBLE, "")
    spaced = pc.ascii_trim_whitespace(pc.replace_substring_regex(visible, r"[\s\pZ_]+", " "))
    # Arrow 18's own NFC leaves letters decomposed.
    return pa.array([title and unicodedata.normalize("NFC", title) for title in spaced.to_pylist()], spaced.type)


def unqualified(titles: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(titles, QUALIFIER, "")


def matching(titles: pa.Array, regex: str) -> Array:
    return pc.match_substring_regex(titles, regex).to_numpy(zero_copy_only=False)
