"""Kinds, patterns and measures in plain words."""

import re

from idiom_spark.config.signals import SCORES, SIGNALS, Measure
from idiom_spark.store.published import Release

# For each kind, its name and what it means.
KINDS = {
    "idiom": ("idiom", "The meaning does not follow from the words: spill the beans."),
    "svc": ("support-verb construction", "The noun carries the meaning, and the verb adds little: take a decision."),
    "name": ("name", "It names one place, body or thing: the United Kingdom."),
    "term": ("term", "The fixed designation of a concept, often in a special field: mobile phone."),
    "other": ("other", "A collocation, a free phrase, or a mistake of the parser."),
}
PATTERNS = {
    "NP-V": "verb and object",
    "PP-V": "verb and prepositional phrase",
    "A-N": "adjective and noun",
    "N-N": "compound of two nouns",
    "V-Prt": "verb and particle",
    "Obl-V": "verb and a noun in another role",
    "Adv-V": "verb and adverb or adjective",
    "V-V": "two verbs",
    "S-V": "subject and verb",
    "N-PP": "noun and its attribute",
    "Coord": "two words joined by a conjunction",
    "Mod": "a word and its modifier",
    "Seq": "words in a row",
    "Entry-V": "dictionary entry with a verb",
    "Entry": "dictionary entry without a verb",
    "K0": "sequence that only idioms have",
    "K1": "one phrase",
    "K2": "several phrases",
    "K3": "a phrase and a verb",
    "K4": "phrases and a conjunction",
    "K5": "phrases and an adverb",
    "K6": "a conjunction and adverbs",
    "K7": "anything longer with a verb",
    "phrase": "a title or entry that is no name",
    "name": "a proper name",
    "translation": "a translation that the corpus attests",
}
MEASURES = (
    {"idiom_score": SCORES["idiom_score"], "frequency": Measure(1, "occurrences in the corpus")} | SCORES | SIGNALS
)
# The orders that the page offers first, each as the list's best end.
ORDERS = {
    "idiom_score": "most idiomatic",
    "frequency": "most frequent",
    "literal_share": "least literal translation",
    "syntactic_fixedness": "most fixed in form",
    "log_likelihood": "strongest collocation",
}


def measures_of(release: Release) -> dict[str, Measure]:
    return MEASURES | {name: Measure(**measure) for name, measure in release.manifest.get("legend", {}).items()}


def pattern_meaning(release: Release, name: str) -> str:
    for own in release.manifest["settings"].get("patterns", []):
        if isinstance(own, dict) and own.get("name") == name:
            return " + ".join(word["class"] for word in own["words"])
    if size := re.fullmatch(r"(\d+)-gram", name):
        return f"{size[1]} words in a row"
    return PATTERNS.get(name, "")
