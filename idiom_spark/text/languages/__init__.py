"""What is known about languages and label schemes. The knowledge is in the TOML files beside this one."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from idiom_spark.text.codes import base_language


@dataclass(frozen=True)
class Language:
    """The defaults suit a language that has no file."""

    code: str
    verb_last: bool = False
    adjective_last: bool = False
    postpositions: bool = False
    capital_nouns: bool = False
    particle_prefix: bool = False
    adjectives_follow_article: bool = False
    definite_articles: list[str] = field(default_factory=list)
    indefinite_articles: list[str] = field(default_factory=list)
    possessives: list[str] = field(default_factory=list)
    cited_possessive: str = ""
    negative_determiners: list[str] = field(default_factory=list)
    relative_pronouns: list[str] = field(default_factory=list)
    bare_relatives: bool = False
    reflexives: list[str] = field(default_factory=list)
    cited_reflexive: str = ""
    passive_auxiliaries: list[str] = field(default_factory=list)
    copulas: list[str] = field(default_factory=list)
    contractions: dict[str, str] = field(default_factory=dict)
    fused_phrases: dict[str, str] = field(default_factory=dict)
    spelling: dict[str, str] = field(default_factory=dict)
    lemma_check: dict[str, str] = field(default_factory=dict)
    closed_compounds: dict[str, list[str]] = field(default_factory=dict)

    @property
    def articles(self) -> list[str]:
        return self.definite_articles + self.indefinite_articles

    @cached_property
    def _spelling_rules(self) -> list[tuple[re.Pattern[str], str]]:
        return [(re.compile(old), new) for old, new in self.spelling.items()]

    @cached_property
    def _any_old_spelling(self) -> re.Pattern[str]:
        return re.compile("|".join(self.spelling))

    def modernise(self, text: str) -> str:
        """Lowercased `text` in today's spelling."""
        text = unicodedata.normalize("NFC", text).lower().replace("\u00ad", "")
        for old, new in self._spelling_rules if self._any_old_spelling.search(text) else ():
            text = old.sub(new, text)
        return text

    def fold(self, text: str) -> str:
        """A key under which spellings of one expression are equal, whatever their case and spacing."""
        return " ".join(self.modernise(text).casefold().split())


def read_data(name: str) -> dict[str, Any]:
    file = files(__name__) / f"{name}.toml"
    return tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}


@cache
def load_language(code: str) -> Language:
    """The language of a code such as `de`, `deu` or `de-CH`."""
    base = base_language(code)
    order: dict[str, Any] = {name: base in codes for name, codes in read_data("order").items()}
    return Language(base, **(order | read_data(base)))
