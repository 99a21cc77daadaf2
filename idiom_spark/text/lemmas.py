"""A word's lemma (its dictionary form) where no tagger has given one. All use of simplemma goes through here."""

import re
from functools import cache, lru_cache

import simplemma
from simplemma.lemmatizer import DEFAULT_DICTIONARY_FACTORY

from idiom_spark.text.languages import Language, load_language

REMEMBERED_WORDS = 2**18
_ARABIC_MARKS = re.compile("[\u064b-\u0652\u0670\u0640]")  # the dictionary's words have none


@cache
def _dictionary(code: str) -> str:
    language = load_language(code)
    return language.simplemma_code or language.code


@cache
def has_dictionary(code: str) -> bool:
    """Whether simplemma has the language's word forms. Asking loads them."""
    try:
        simplemma.is_known("a", lang=_dictionary(code))
    except ValueError:
        return False
    return True


def is_known(word: str, code: str) -> bool:
    """Whether the language's dictionary has this word form."""
    return bool(word) and has_dictionary(code) and simplemma.is_known(word, lang=_dictionary(code))


@lru_cache(REMEMBERED_WORDS)
def lemma_of(word: str, code: str) -> str:
    """The word's lemma, or the word itself if the language has no dictionary. Case matters: `Essen`, `essen`."""
    if not word or not has_dictionary(code):
        return word
    language = load_language(code)
    if language.lowercase and word[0] in language.lowercase:  # simplemma would lowercase it like English
        word = language.lower(word)
    lemma = _without_foreign_prefix(simplemma.lemmatize(word, lang=_dictionary(code)), word, code)
    for wrong, right in language.mended_lemmas.items() if lemma != word else ():
        lemma = re.sub(wrong, right, lemma)
    return lemma


def _without_foreign_prefix(lemma: str, word: str, code: str) -> str:
    """The dictionary lists some forms under a verb with a particle: `gegessen` under `weiteressen`."""
    if lemma[:2].lower() != word[:2].lower():
        for cut in range(2, len(lemma) - 2):
            whole, rest = lemma[:cut] + word, lemma[cut:]
            if (
                is_known(whole, code)
                and is_known(rest, code)
                and simplemma.lemmatize(whole, _dictionary(code)) == lemma
            ):
                return rest
    return lemma


@lru_cache(4)
def forms_of(words: frozenset[str], code: str) -> dict[str, set[str]]:
    """Each word with its other forms. It reads the whole dictionary, so ask for many at once."""
    if not has_dictionary(code):
        return {word: {word} for word in words}
    lemmas = {word: {word, lemma_of(word, code), simplemma.lemmatize(word, _dictionary(code))} for word in words}
    forms = {lemma: {lemma} for own in lemmas.values() for lemma in own}
    for form, lemma in DEFAULT_DICTIONARY_FACTORY.get_dictionary(_dictionary(code)).items():
        if lemma in forms:
            forms[lemma].add(form)
    return {word: {form for lemma in own for form in forms[lemma]} for word, own in lemmas.items()}


def lemma_of_form(form: str, code: str) -> str:
    """The lemma of a token of running text, where Arabic may have its vowels. It also takes off Arabic clitics."""
    bare = _ARABIC_MARKS.sub("", form)
    return lemma_of(bare, code) if bare and has_dictionary(code) else form


@lru_cache(REMEMBERED_WORDS)
def lemma_in_class(form: str, is_noun: bool, code: str) -> str:
    """The lemma of a word that is known to be a noun, or not to be one, however it is capitalised.

    That keeps the noun `Stelle` apart from the verb `Stelle` (stellen) at the start of a sentence.
    """
    language = load_language(code)
    word = language.modernise(form)
    if not (is_noun and language.capital_nouns):
        return lemma_of(word, code) or form
    lemma = lemma_of(word.capitalize(), code)
    return lemma if lemma[:1].isupper() else word or form


@lru_cache(REMEMBERED_WORDS)
def common_base(word: str, code: str) -> str:
    """A string that all forms of a word share where not even case is a guide, as in titles and in what people type.

    The dictionary is followed to its end: `spielt` leads to `spielen`, and that to `Spiel`. So it may be no lemma.
    """
    language = load_language(code)
    met = [language.lower(word) if language.lemmatise_as_written else language.modernise(word)]
    while (lemma := language.lower(_noun_or_lemma(met[-1], language))) not in met:
        met.append(lemma)
    return language.fold(min(met[met.index(lemma) :]))


def _noun_or_lemma(word: str, language: Language) -> str:
    """A noun goes before a verb, or `Maße` and `Messe` would meet in `messen`."""
    lemma = lemma_of_form(word, language.code)
    is_inflected_adjective = word != lemma and word.startswith(lemma)  # `offenes`; a verb's forms drop its ending
    is_verb = lemma.endswith(language.lemma_check.get("infinitive_ending", " ")) and not is_inflected_adjective
    if language.capital_nouns and lemma.islower() and is_verb:
        noun = lemma_of_form(word.capitalize(), language.code)
        return noun if noun.istitle() else lemma
    return lemma


@lru_cache(REMEMBERED_WORDS)
def is_noun_lemma(word: str, code: str) -> bool:
    """Whether the word, with a capital, is a noun's lemma, in a language that capitalises its nouns."""
    noun = word.capitalize()
    return is_known(noun, code) and lemma_of(noun, code) == noun


def is_infinitive(word: str, code: str) -> bool:
    """Whether a lowercase word is a verb's lemma, in a language that has a `lemma_check`.

    `gelangen` is a form of `gelingen`, but only a verb of its own has a present participle.
    """
    check = load_language(code).lemma_check
    if not check or not word.endswith(check["infinitive_ending"]):
        return False
    ending = check["present_participle_ending"]
    return is_known(word + ending, code) or (
        word.endswith(("tun", "sein")) and is_known(f"{word[:-1]}en{ending}", code)
    )
