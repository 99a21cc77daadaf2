"""The construction classes K0 to K7. The rules are in `data/classes.toml`."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from idiom_spark.dictionary.lexicon import TAGS, read_data

CLASSES = tuple(f"K{number}" for number in range(8))
COMMA_TAG = "Comma"
MAX_TAGS = 24  # no rule is longer in practice, and the time to refuse a sequence grows fast

_LETTERS = dict(zip((*TAGS, COMMA_TAG), "abcdefghijk", strict=True))


class Construction(NamedTuple):
    construction_class: str
    rule: str


@cache
def _rules(with_additions: bool) -> list[tuple[Construction, re.Pattern[str]]]:
    data = read_data("classes")
    more, added = (data["added_phrases"], data["added"]) if with_additions else ({}, {})

    def compiled(rule: str) -> str:
        def meaning(name: re.Match[str]) -> str:
            if name[0] in _LETTERS:
                return _LETTERS[name[0]]
            return f"(?:{compiled('|'.join(filter(None, (data['phrases'][name[0]], more.get(name[0])))))})"

        return re.sub(r"[A-Z]\w*", meaning, rule).replace(" ", "")

    return [
        (Construction(name, rule), re.compile(compiled(expression)))
        for name in CLASSES
        for rule, expression in (data[name] | added.get(name, {})).items()
    ]


@lru_cache(2**17)
def construction_of(tags: tuple[str, ...], verb_last: bool = True, with_additions: bool = True) -> Construction | None:
    """The lowest class that has these tags. One word is no construction."""
    if not 2 <= len(tags) <= MAX_TAGS:
        return None
    letters = "".join(_LETTERS[tag] for tag in (tags if verb_last else _with_verb_last(tags)))
    return next((construction for construction, rule in _rules(with_additions) if rule.fullmatch(letters)), None)


def _with_verb_last(tags: tuple[str, ...]) -> tuple[str, ...]:
    """The tags with the verb moved to the end, so that `to kick the bucket` fits the rule for `den Löffel abgeben`."""
    if tags[:2] == ("Ptk", "V"):
        tags = tags[1:]
    verbs = next((index for index, tag in enumerate(tags) if tag != "V"), 0)
    end = (*tags, COMMA_TAG).index(COMMA_TAG)
    return tags[verbs:end] + tags[:verbs] + tags[end:]


def majority(classes: Sequence[str | None]) -> str | None:
    """The class of more than half of the variants."""
    winner, votes = Counter(classes).most_common(1)[0] if classes else (None, 0)
    return winner if 2 * votes > len(classes) else None
