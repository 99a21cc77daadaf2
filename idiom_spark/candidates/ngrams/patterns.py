"""Part-of-speech patterns: regular expressions over one letter for each word."""

import re
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import Column

from idiom_spark.text.languages.schemes import NAME, WORD_CLASSES

# A name counts as a noun: taggers waver between the two, which would split an n-gram's count.
LETTERS = {letter.decode(): name for name, letter in WORD_CLASSES.items() if letter != NAME}
UNTAGGED = "?"
PRESETS = {
    "attia": "NN|NA|NNN|NNA|NAA",  # Attia et al. (2010), for Arabic
    "justeson-katz": "([AN]+|[AN]*(NP)?[AN]*)N",  # Justeson and Katz (1995), for English terms
}
# What is ranked when no pattern is named: it starts with a content word or a preposition, and ends in a content word
# or a particle. This leaves out `of the` and `the house`.
PHRASE = "^[NAVRP].*[NAVRT]$"


def regex_of(pattern: str) -> str:
    """A preset's name, or letters such as `A-N` or `A+ N`, as a regular expression."""
    if preset := PRESETS.get(pattern.strip().lower()):
        return preset
    regex = re.sub(r"[-\s]", "", pattern.upper())
    if regex and set(regex) <= {*LETTERS, *"()[]|*+?."}:
        try:
            pc.match_substring_regex(pa.array([""]), regex)
            return regex
        except pa.ArrowInvalid:
            pass
    letters = ", ".join(f"{letter} ({name})" for letter, name in LETTERS.items())
    raise ValueError(
        f"{pattern!r} is neither {' nor '.join(PRESETS)}, nor a pattern such as `A-N` or `A+ N` of {letters}"
    )


def fits(tags: Column, patterns: Iterable[str]) -> Column:
    """Whether a sequence of tags matches one of the patterns as a whole. All do if there is none."""
    return tags.rlike(f"^({'|'.join(map(regex_of, patterns)) or '.*'})$")
