"""What is known about a word by itself: a language's shorthand and closed classes, and simplemma's word forms."""

import re
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from idiom_spark.text import languages, lemmas
from idiom_spark.text.languages import Language, load_language

TAGS = ("Adj", "Adv", "Conj", "Det", "N", "NA", "Prep", "Pron", "Ptk", "V")
# Kinds are finer than tags: an adjective before its noun, a finite verb, a participle. V alone is an infinitive.
TAG_OF_KIND = {"Attr": "Adj", "Fin": "V", "Part": "V"} | {tag: tag for tag in TAGS}
PLACEHOLDER = "NA"
STRESS = "\u0301"  # Russian marks it, and the dots of ё, in some texts only
REMEMBERED_WORDS = 2**19

Kinds = tuple[str, ...]


def read_data(name: str) -> dict[str, Any]:
    return languages.read_data(f"data/{name}", "idiom_spark.dictionary")


@dataclass(frozen=True, eq=False)
class Lexicon:
    """A language, and the table `dictionary` of its file. The defaults suit a language that has none."""

    language: Language
    clause_placeholders: list[str] = field(default_factory=list)
    ellipses: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    subordinators: list[str] = field(default_factory=list)
    postpositions: list[str] = field(default_factory=list)
    paired_conjunctions: dict[str, str] = field(default_factory=dict)
    auxiliaries: list[str] = field(default_factory=list)
    participle: str = ""
    pronominal_adverb: str = "(?!)"
    other_reflexives: list[str] = field(default_factory=list)  # pronouns that are reflexive only at times
    reflexives: list[str] = field(default_factory=list)  # beside the language's own
    enclitic: str = "(?!)"  # a pattern for the reflexive that ends a cited verb: `darse`
    clitic_boundary: str = r"(?<=\b\w['’])(?=\w)"  # where a token falls into two words
    fixed_order: bool = False  # only a noun may leave its place in a verbal entry
    negations: list[str] = field(default_factory=list)  # any of them may stand for another
    same: dict[str, str] = field(default_factory=dict)

    @property
    def closed(self) -> dict[str, str]:
        return self.language.closed_classes

    @property
    def infinitive_marker(self) -> str:
        return self.language.infinitive_marker

    def is_reflexive(self, word: str) -> bool:
        return word in self.language.reflexives or word in self.reflexives

    def knows(self, word: str) -> bool:
        return lemmas.is_known(word, self.language.code)

    def lemma(self, word: str) -> str:
        return lemmas.lemma_of(word, self.language.code) if self.knows(word) else word


@cache
def load_lexicon(code: str) -> Lexicon:
    language = load_language(code)
    return Lexicon(language, **language.dictionary)


@lru_cache(REMEMBERED_WORDS)
def folded(word: str, lexicon: Lexicon) -> str:
    return lexicon.language.fold(word.replace("’", "'")).replace(STRESS, "").replace("ё", "е")


@lru_cache(REMEMBERED_WORDS)
def base_of(word: str, lexicon: Lexicon) -> str:
    """The folded lemma under which an entry's word and a corpus's word meet. Both have their proper case."""
    language, spelled = lexicon.language, lexicon.language.modernise(word).replace(STRESS, "")
    if language.capital_nouns and word[:1].isupper():
        lemma = lexicon.lemma(spelled.capitalize())
        return folded(lemma if lemma[:1].isupper() else spelled, lexicon)
    return folded(spelled if is_infinitive(spelled, lexicon) else lexicon.lemma(spelled), lexicon)


def is_infinitive(word: str, lexicon: Lexicon) -> bool:
    return lemmas.is_infinitive(word, lexicon.language.code)


@lru_cache(REMEMBERED_WORDS)
def kinds_of(word: str, lexicon: Lexicon) -> Kinds:
    """The kinds of word that this can be, the likeliest first. None in a language that lists no closed classes."""
    if word == PLACEHOLDER:
        return (PLACEHOLDER,)
    if not lexicon.closed:
        return ()
    lower = lexicon.language.modernise(word.replace("’", "'"))
    if not any(map(str.isalpha, word)):
        return lexicon.language.closed_words.get(lower, ("Attr", "N"))
    closed = ("Adv",) if re.match(lexicon.pronominal_adverb, lower) else lexicon.language.closed_words.get(lower)
    if not lexicon.language.capital_nouns:
        return closed or _english_kinds(lower, lexicon)
    if word.islower():
        return closed or _german_kinds(lower, lexicon)
    if closed and len(word) > 1 and not word.isupper():  # `Das`, but also `das Für und Wider`
        return (*closed, "N") if closed[0] in ("Det", "Pron") else ("N", *closed)
    if word.rpartition("-")[2].islower() and "-" in word:  # `EU-weit`
        return _german_kinds(lower.rpartition("-")[2], lexicon)
    lemma = lexicon.lemma(lower.capitalize())
    if lemma[:1].isupper() and lexicon.lemma(lower) == lemma:
        return ("N",)
    return ("N", *_german_kinds(lower, lexicon)) if lexicon.knows(lower) else ("N",)


def _german_kinds(word: str, lexicon: Lexicon) -> Kinds:
    word = word.removesuffix("'s").rpartition("-")[2] or word
    stem = re.sub(lexicon.language.lemma_check["adjective_ending"], "", word)
    if not lexicon.knows(word):
        if re.search("(e|l|r)n$", word):
            return ("V", "Attr")
        return ("Attr",) if stem != word else ("Part",) if re.search(lexicon.participle, word) else ("Adj",)
    lemma = lexicon.lemma(word)
    if is_infinitive(word, lexicon):
        return ("V", "Attr") if lexicon.knows(stem + "em") else ("V",)
    if lemma[:1].isupper():  # a noun in a lowercased list
        return ("V", "N") if word.endswith(("en", "ln", "rn")) else ("Adj", "N")
    if not is_infinitive(lemma, lexicon):
        if word in (stem, lemma):
            return _uninflected_kinds(word, lexicon)
        return ("Attr", "Adj") if word.endswith("er") else ("Attr",)
    if word.endswith("nd") and word.startswith(lemma):
        return ("Adj",)
    if stem != word and (stem == lemma + "d" or _is_participle(stem, lexicon)) and lexicon.knows(stem):
        return ("Attr",) if "ge" in stem or word[-1] in "mrs" or stem[-1] != "t" else ("Attr", "Fin")
    if stem != word and lexicon.knows(stem + "em"):
        return ("Attr", "Fin")
    if _is_participle(word, lexicon):
        return ("Part",) if "ge" in word else ("Part", "Fin")
    return ("V",) if word.endswith("en") and lexicon.infinitive_marker in word else ("Fin",)


def _uninflected_kinds(word: str, lexicon: Lexicon) -> Kinds:
    """The kinds of a word without an ending: an adjective if it can take one, else an adverb or an unlisted verb."""
    if word.endswith("weise"):
        return ("Adv",)
    if lexicon.knows(word + ("r" if word.endswith("e") else "e")) or re.search("(el|er|ig|lich|isch|bar|los|t)$", word):
        return ("Adj", "Part") if re.fullmatch(".*(ge|ver|er|be).{3,}(t|en)", word) else ("Adj",)
    return ("V",) if word.endswith(("en", "ln", "rn")) else ("Adv",)


def _is_participle(word: str, lexicon: Lexicon) -> bool:
    return bool(re.search(lexicon.participle, word))


def _english_kinds(word: str, lexicon: Lexicon) -> Kinds:
    if word.endswith(("'s", "s'")):
        return ("Attr",)
    lemma = lexicon.lemma(word).lower()
    stems = {lemma, lemma.removesuffix("e"), lemma + lemma[-1:], re.sub("y$", "i", lemma)}
    if word.endswith("ly") and any(map(lexicon.knows, (word[:-2], word[:-3] + "y", word[:-1] + "e"))):
        return ("Adv",)
    is_adjective = any(lexicon.knows(stem + "ness") for stem in stems) or bool(
        re.search("(ous|ful|less|ible|..able|..ic|ical|..ive)$", word)
    )
    adjective: Kinds = ("Attr", "Adj") if is_adjective else ()
    if not any(lexicon.knows(stem + "ing") for stem in stems):
        return (*adjective, "N")
    if word == lemma:
        return (*adjective, "N", "V")
    return ("N", "Fin") if word.endswith("s") else ("Part", "Attr", "Fin", "N")
