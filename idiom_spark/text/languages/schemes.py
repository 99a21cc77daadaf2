"""Dependency label schemes and tag sets."""

from dataclasses import dataclass
from functools import cache, cached_property

from idiom_spark.text.languages import read_data

WORD_CLASSES = {
    "noun": b"N",
    "name": b"E",
    "verb": b"V",
    "adjective": b"A",
    "adverb": b"R",
    "preposition": b"P",
    "particle": b"T",
    "determiner": b"D",
    "pronoun": b"O",
    "other": b"X",
}
NOUN, NAME, VERB, ADJECTIVE, ADVERB, PREPOSITION, PARTICLE, DETERMINER, PRONOUN, OTHER = WORD_CLASSES.values()

_TAGS = read_data("tags")
CLASS_OF_TAG = {tag: WORD_CLASSES[name] for name, tags in _TAGS["classes"].items() for tag in tags}


@dataclass(frozen=True)
class Scheme:
    name: str
    roles: dict[str, list[str]]
    other_labels: list[str]
    fine_tags_first: bool = False
    auxiliaries_are_heads: bool = False
    prepositions_are_heads: bool = False

    @cached_property
    def _labels(self) -> set[str]:
        return set(self.other_labels).union(*self.roles.values())

    def _listed_as(self, label: str) -> str:
        return label if label in self._labels else label.partition(":")[0]

    def knows(self, label: str) -> bool:
        return self._listed_as(label) in self._labels

    def plays(self, label: str, role: str) -> bool:
        return self._listed_as(label) in self.roles.get(role, ())

    @staticmethod
    def quality(name: str) -> tuple[list[str], list[str]]:
        """The tags, and the feature with its value, that show a quality."""
        quality = _TAGS["qualities"][name]
        return quality["tags"], quality.get("feature", [])


@cache
def load_schemes() -> dict[str, Scheme]:
    return {name: Scheme(name, **data) for name, data in read_data("schemes").items()}
