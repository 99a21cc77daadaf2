"""All that is known about a language: one TOML file beside this module, whose keys are the fields of `Language`."""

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
    """A language's data. The defaults suit one that has no file, and cite an expression in the order of English."""

    code: str
    names: list[str] = field(default_factory=list)  # what a table's header may call it

    # Word order and spelling
    verb_last: bool = False
    adjective_last: bool = False
    postpositions: bool = False
    capital_nouns: bool = False
    particle_prefix: bool = False  # a particle is cited as part of its verb: `abgeben` for `gibt ... ab`
    bare_relatives: bool = False  # a relative clause needs no pronoun: `the beans he spilled`
    contractions: dict[str, str] = field(default_factory=dict)
    fused_phrases: dict[str, str] = field(default_factory=dict)
    closed_compounds: dict[str, list[str]] = field(default_factory=dict)
    spelling: dict[str, str] = field(default_factory=dict)  # regular expressions, and today's spelling of each
    unfinished_sentence: str = "(?!)"  # ordinals and abbreviations at which sentencex splits, though no sentence ends

    # Function words
    definite_articles: list[str] = field(default_factory=list)
    indefinite_articles: list[str] = field(default_factory=list)
    other_articles: list[str] = field(default_factory=list)  # where it is left to the parser to say which kind they are
    possessives: list[str] = field(default_factory=list)  # without their endings
    possessive_ending: str = ""
    cited_possessive: str = ""
    cited_owner: str = ""  # for a possessive that is not the subject's
    owners: dict[str, str] = field(default_factory=dict)  # the subject of each possessive that has only one
    negative_determiners: list[str] = field(default_factory=list)
    relative_pronouns: list[str] = field(default_factory=list)
    reflexives: list[str] = field(default_factory=list)
    cited_reflexive: str = ""
    negations: list[str] = field(default_factory=list)
    impersonal_pronouns: list[str] = field(default_factory=list)  # these may be an expression's own: `call it a day`
    pronominal_adverb: str = ""  # a regular expression for `darauf`, whose group is the preposition
    passive_auxiliaries: list[str] = field(default_factory=list)
    infinitive_marker: str = ""
    genitive: str = ""  # the preposition that ties one noun to another
    subordinators: list[str] = field(default_factory=list)  # that treebanks label like `and`: `hay que`
    copulas: list[str] = field(default_factory=list)
    closed_classes: dict[str, str] = field(default_factory=dict)  # for each tag of `dictionary`, all its words
    ambiguous_words: dict[str, list[str]] = field(default_factory=dict)

    # What dictionaries write in place of an expression's objects
    placeholders: list[str] = field(default_factory=list)
    possessive_placeholders: list[str] = field(default_factory=list)
    spelled_placeholders: list[str] = field(default_factory=list)  # these are ordinary words too

    # Letters and words
    lowercase: dict[str, str] = field(default_factory=dict)  # capitals whose small letter is not the usual one
    same_letters: dict[str, str] = field(default_factory=dict)  # spellings of one word, of which neither is preferred
    spaces: bool = True  # between words
    tokeniser: dict[str, str] = field(default_factory=dict)  # spaCy's settings, where its defaults do not find words
    tokeniser_packages: dict[str, str] = field(default_factory=dict)  # the modules that it needs, with their packages

    # How a headword is printed
    slots: dict[str, str] = field(default_factory=dict)  # `thing`, `person`, the same with `dative_`, `genitive_thing`
    person_nouns: str = ""  # common ones, which show that a slot takes a person.
    slot_possessives: list[str] = field(default_factory=list)  # where there is no `cited_possessive` to inflect
    cited_negation: str = ""
    reflexive_verb: str = "{verb} {reflexive}"  # unless the verb comes last, and the reflexive first
    cites_copula: bool = False  # `knapp bei Kasse sein`, but `at stake`
    elisions: dict[str, str] = field(default_factory=dict)  # regular expressions, and what is written instead
    nominative: dict[str, list[str]] = field(default_factory=dict)  # by gender: the article, an adjective's ending
    always_capital: list[str] = field(default_factory=list)

    # Word forms
    inflects: bool = True
    function_lemmas: dict[str, str] = field(default_factory=dict)  # by their form, where parsers disagree or err
    mends_lemmas: bool = False  # a lemma that simplemma does not have gives way to simplemma's
    infinitives: dict[str, str] = field(default_factory=dict)  # substitutions to try where that is no verb either
    simplemma_code: str = ""  # if it differs
    mended_lemmas: dict[str, str] = field(default_factory=dict)  # simplemma's mistakes, as substitutions
    cited_verb: str = ""  # a regular expression for the infinitive that a dictionary prints
    lemma_check: dict[str, str] = field(default_factory=dict)
    lemmatise_as_written: bool = False  # simplemma knows its words in the spelling that `modernise` takes away
    other_lemmas: list[list[str]] = field(default_factory=list)  # substitutions that lead to a form's further lemmas
    abstract_ending: str = "(?!)"  # of abstract words, which seldom stand near a literal use

    # What only one package reads: `dictionary.lexicon.Lexicon` and `translations.grammar.load_grammar`
    dictionary: dict[str, Any] = field(default_factory=dict)
    translations: dict[str, Any] = field(default_factory=dict)

    def __hash__(self) -> int:
        return hash(self.code)

    @cached_property
    def articles(self) -> list[str]:
        return self.definite_articles + self.indefinite_articles + self.other_articles

    @cached_property
    def closed_words(self) -> dict[str, tuple[str, ...]]:
        """Each listed word with the tags that it can have, the likeliest first."""
        classes = {word: [tag] for tag, listed in self.closed_classes.items() for word in listed.split()}
        joined = {word: ["Prep"] for word in self.contractions} | {word: ["Adv"] for word in self.fused_phrases}
        return {word: tuple(tags) for word, tags in (classes | joined | self.ambiguous_words).items()}

    @cached_property
    def _spelling_rules(self) -> list[tuple[re.Pattern[str], str]]:
        return [(re.compile(old), new) for old, new in self.spelling.items()]

    @cached_property
    def _any_old_spelling(self) -> re.Pattern[str]:
        return re.compile("|".join(self.spelling))

    def lower(self, text: str) -> str:
        """`text.casing` does the same for columns."""
        return _replaced(text, self.lowercase).lower()

    def modernise(self, text: str) -> str:
        """Lowercased `text` in today's spelling."""
        text = self.lower(unicodedata.normalize("NFC", text)).replace("\u00ad", "")
        for old, new in self._spelling_rules if self._any_old_spelling.search(text) else ():
            text = old.sub(new, text)
        return text

    def fold(self, text: str) -> str:
        """A string under which spellings of the same words are equal, whatever their case and spacing."""
        return " ".join(_replaced(self.modernise(text).casefold(), self.same_letters).split())


def _replaced(text: str, letters: dict[str, str]) -> str:
    for old, new in letters.items():
        text = text.replace(old, new)
    return text


def read_data(name: str, package: str = __name__) -> dict[str, Any]:
    """The TOML file of this name in the package, or nothing if there is none."""
    file = files(package) / f"{name}.toml"
    return tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}


@cache
def load_language(code: str) -> Language:
    """The language of a code such as `de`, `deu` or `de-CH`."""
    base = base_language(code)
    return Language(base, **read_data(base)) if base == code else load_language(base)


def named_language(name: str) -> str:
    """The code of the language that a header or an attribute names: `de` for `de-CH`, `DEU` and `German`."""
    word = re.split("[-_]", name.strip().lower())[0]
    return language_codes().get(word) or base_language(word)


@cache
def language_codes() -> dict[str, str]:
    """The code of each language that has a file, by its names and by itself."""
    codes = (file.name[:-5] for file in files(__name__).iterdir() if re.fullmatch(r"\w{2,3}\.toml", file.name))
    return {name: code for code in codes for name in (*load_language(code).names, code)}
