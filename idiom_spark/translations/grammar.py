"""What translations need to know of a language, mostly from the table `translations` of its file, which is optional."""

import re
from dataclasses import dataclass
from enum import IntFlag, auto
from functools import cache, cached_property
from typing import Any

from idiom_spark.text.languages import Language, load_language


class Role(IntFlag):
    CONTENT = auto()
    ARTICLE = auto()  # or a possessive
    DETERMINER = auto()  # stands where an article would, but is seldom cited
    PREPOSITION = auto()
    PARTICLE = auto()
    COPULA = auto()
    AUXILIARY = auto()  # one that is also a full verb, as `have`
    CONJUNCTION = auto()
    PRONOUN = auto()
    OTHER = auto()  # modals, adverbs and numbers
    PUNCTUATION = auto()


# Later lists win where a word is in two.
_ROLE_OF_LIST = {
    "negators": Role.OTHER,
    "others": Role.OTHER,
    "verb_cues": Role.OTHER,
    "pronouns": Role.PRONOUN,
    "persons": Role.PRONOUN,
    "dative_persons": Role.PRONOUN,
    "reflexives": Role.PRONOUN,
    "conjunctions": Role.CONJUNCTION,
    "determiners": Role.DETERMINER,
    "possessives": Role.ARTICLE,
    "articles": Role.ARTICLE,
    "particles": Role.PARTICLE,
    "prepositions": Role.PREPOSITION,
    "auxiliaries": Role.AUXILIARY,
    "copulas": Role.COPULA,
}
_ROLE_OF_CLASS = {
    "determiner": Role.ARTICLE,
    "preposition": Role.PREPOSITION,
    "pronoun": Role.PRONOUN,
    "other": Role.OTHER,
    "negator": Role.OTHER,
}


@dataclass(frozen=True, eq=False)
class Grammar:
    """docs/dictionary.md describes the keys."""

    language: Language
    roles: dict[str, Role]
    negators: frozenset[str]
    expletives: frozenset[str]
    privatives: frozenset[str]
    reflexives: frozenset[str]
    possessives: frozenset[str]
    persons: frozenset[str]  # object pronouns
    datives: frozenset[str]
    verb_cues: frozenset[str]
    light_verbs: frozenset[str]
    separable: frozenset[str]
    anaphors: tuple[str, ...]
    copula: str
    contracted_copula: str
    negator: str
    possessor: str
    genitive: str
    agent: str
    recipient: str
    lowercase_in_names: bool
    has_cases: bool
    participle: re.Pattern[str]
    gerund: re.Pattern[str]
    accusative: re.Pattern[str]
    agreement: re.Pattern[str]
    unmarked: str
    infinitive: re.Pattern[str] | None
    enclitic: re.Pattern[str]
    capitalised: re.Pattern[str]
    irregular: dict[str, str]
    nominative: list[list[str]]
    singular: list[list[str]]
    verb_endings: list[list[str]]
    subjects: dict[str, list[str]]
    bare: dict[str, str]
    folds: dict[str, str]
    rewrites: list[tuple[re.Pattern[str], str]]

    def role(self, form: str, linked_class: str) -> Role:
        """The word's role. In a language without word lists, it follows from the class of the words linked to it."""
        if form in self.roles:
            return self.roles[form]
        if not any(map(str.isalpha, form)):
            return Role.OTHER if any(map(str.isdigit, form)) or form in "-'\"" else Role.PUNCTUATION
        return Role.CONTENT if self.copula else _ROLE_OF_CLASS.get(linked_class, Role.CONTENT)

    def is_infinitive(self, form: str) -> bool:
        return self.infinitive is not None and bool(self.infinitive.search(form))

    @property
    def has_clitics(self) -> bool:
        """Its object pronouns stand before the verb."""
        return self.infinitive is not None and not self.language.verb_last

    @cached_property
    def helpers(self) -> frozenset[str]:
        """As the source's words: the verbs and adverbs that have no translation of their own."""
        return frozenset(f"{word}/{letter}" for word in self.roles for letter in "VR")

    def rewrite(self, text: str) -> str:
        for old, new in self.rewrites:
            text = old.sub(new, text)
        return text


@cache
def load_grammar(code: str) -> Grammar:
    language = load_language(code)
    data: dict[str, Any] = language.translations

    def listed(name: str) -> list[str]:
        return data.get(name, "").split()

    def pattern(name: str) -> re.Pattern[str]:
        return re.compile(data.get(name, "(?!)"))

    lists = {name: listed(name) for name in _ROLE_OF_LIST}
    lists["articles"] += language.articles
    lists["possessives"] = lists["possessives"] or language.possessives
    lists["reflexives"] += language.reflexives
    lists["negators"] += language.negations + language.negative_determiners
    return Grammar(
        language=language,
        roles={word: role for name, role in _ROLE_OF_LIST.items() for word in lists[name]},
        negators=frozenset(lists["negators"]),
        expletives=frozenset(listed("expletives")),
        privatives=frozenset(listed("privatives")),
        reflexives=frozenset(lists["reflexives"]),
        possessives=frozenset(lists["possessives"]),
        persons=frozenset(lists["persons"] + lists["dative_persons"]),
        datives=frozenset(lists["dative_persons"]),
        verb_cues=frozenset(lists["verb_cues"]),
        light_verbs=frozenset(listed("light_verbs")),
        separable=frozenset(listed("separable")),
        anaphors=tuple(listed("anaphors")),
        copula=next(iter(lists["copulas"]), ""),
        contracted_copula=data.get("contracted_copula", ""),
        negator=next(iter(lists["negators"]), ""),
        possessor=data.get("possessor", language.cited_owner),
        genitive=language.genitive,
        agent=data.get("agent", ""),
        recipient=data.get("recipient", ""),
        lowercase_in_names=data.get("lowercase_in_names", False),
        has_cases=data.get("has_cases", False),
        participle=pattern("participle"),
        gerund=pattern("gerund"),
        accusative=pattern("accusative"),
        agreement=pattern("agreement"),
        unmarked=data.get("unmarked", ""),
        infinitive=pattern("infinitive") if "infinitive" in data else None,
        enclitic=pattern("enclitic"),
        capitalised=pattern("capitalised"),
        irregular={form: verb for verb, forms in data.get("irregular", {}).items() for form in forms.split()},
        nominative=data.get("nominative", []),
        singular=data.get("singular", []),
        verb_endings=data.get("verb_endings", []),
        subjects={pronoun: own.split() for pronoun, own in data.get("subjects", {}).items()},
        bare={form: words.split()[0] for form, words in language.contractions.items()} | data.get("bare", {}),
        folds=data.get("folds", {}),
        rewrites=[(re.compile(old), new) for old, new in (language.elisions | data.get("rewrites", {})).items()],
    )
