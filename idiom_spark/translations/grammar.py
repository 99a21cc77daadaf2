"""The function words of target languages, from the table `translations` of a language's file, which is optional."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import Any

from idiom_spark.text.languages import load_language


class Role(IntEnum):
    CONTENT = 0
    ARTICLE = 1
    DETERMINER = 2  # stands where an article would, but is never cited
    PREPOSITION = 3
    PARTICLE = 4
    COPULA = 5
    AUXILIARY = 6  # one that is also a full verb, as `have`
    OTHER = 7
    PUNCTUATION = 8
    UNSEEN = 9  # beyond the passage
    APOSTROPHE = 10  # tokenisers cut it off an elided word


# Later lists win where a word is in two.
_ROLE_OF_LIST = {
    "others": Role.OTHER,
    "verb_cues": Role.OTHER,
    "determiners": Role.DETERMINER,
    "possessives": Role.ARTICLE,
    "articles": Role.ARTICLE,
    "prepositions": Role.PREPOSITION,
    "particles": Role.PARTICLE,
    "auxiliaries": Role.AUXILIARY,
    "copulas": Role.COPULA,
}
_ROLE_OF_CLASS = {"determiner": Role.ARTICLE, "preposition": Role.PREPOSITION, "pronoun": Role.OTHER}


@dataclass(frozen=True)
class Grammar:
    verb_last: bool
    roles: dict[str, Role]
    verb_cues: frozenset[str]
    light_verbs: frozenset[str]
    anaphors: tuple[str, ...]
    copula: str | None
    participle: re.Pattern[str] | None
    gerund: re.Pattern[str] | None
    infinitive: re.Pattern[str] | None
    folds: dict[str, str]
    rewrites: dict[str, str]

    def role(self, form: str, linked_class: str) -> Role:
        """The word's role. In a language without word lists, it follows from the class of the words linked to it."""
        if form in self.roles:
            return self.roles[form]
        if form == "'":
            return Role.APOSTROPHE
        if not any(map(str.isalpha, form)):
            return Role.OTHER if any(map(str.isdigit, form)) else Role.PUNCTUATION
        return Role.CONTENT if self.roles else _ROLE_OF_CLASS.get(linked_class, Role.CONTENT)

    def is_participle(self, form: str, lemma: str) -> bool:
        return form != lemma and self.participle is not None and bool(self.participle.search(form))

    def is_gerund(self, form: str, lemma: str) -> bool:
        return form != lemma and self.gerund is not None and bool(self.gerund.search(form))

    def is_infinitive(self, form: str) -> bool:
        return self.infinitive is not None and bool(self.infinitive.search(form))

    def rewrite(self, text: str) -> str:
        for old, new in self.rewrites.items():
            text = re.sub(old, new, text)
        return text


@cache
def load_grammar(code: str) -> Grammar:
    language = load_language(code)
    shared = {"articles": " ".join(language.articles), "possessives": " ".join(language.possessives)}
    data: dict[str, Any] = shared | language.translations
    return Grammar(
        verb_last=language.verb_last,
        roles={word: role for name, role in _ROLE_OF_LIST.items() for word in data.get(name, "").split()},
        verb_cues=frozenset(data.get("verb_cues", "").split()),
        light_verbs=frozenset(data.get("light_verbs", "").split()),
        anaphors=tuple(data.get("anaphors", "").split()),
        copula=next(iter(data.get("copulas", "").split()), None),
        participle=re.compile(data["participle"]) if "participle" in data else None,
        gerund=re.compile(data["gerund"]) if "gerund" in data else None,
        infinitive=re.compile(data["infinitive"]) if "infinitive" in data else None,
        folds=data.get("folds", {}),
        rewrites=data.get("rewrites", {}),
    )
