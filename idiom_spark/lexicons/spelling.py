"""One spelling for a phrase, whatever its source, its inflection and its tokeniser."""

import re
import unicodedata
from functools import cache, lru_cache

from idiom_spark.corpus.lemmatiser import lemma_of_form
from idiom_spark.text.languages import load_language

# Tokenisers disagree on hyphens, apostrophes and the full stops of abbreviations, so these only part words.
_PARTING = re.compile(r"[\s\-‐‑'’.]+")
_PUNCTUATION = re.compile(r"([,;:!?()\[\]\"„“”«»/،؛؟])")


@lru_cache(maxsize=2**18)
def spelt(text: str, language: str, lemmatise: bool = True) -> str:
    """A token's or a phrase's words in lowercase, with contractions undone, and separated by spaces."""
    rules = load_language(language)
    pieces = _PARTING.split(_PUNCTUATION.sub(r" \1 ", unicodedata.normalize("NFC", text).lower()))
    words = [word for piece in pieces for word in _parts(language).get(piece, piece).split()]
    return rules.fold(" ".join(_base(word, language) for word in words) if lemmatise else " ".join(words))


def _base(word: str, language: str) -> str:
    """Case is no guide in titles, so `spielt` leads to `spielen` and that to `Spiel`.

    The dictionary is followed to its end, where all forms meet. The result is a key, and not always the lemma.
    """
    # The dictionary has today's spelling, and with it an Arabic word's hamza.
    met = [word if language == "ar" else load_language(language).modernise(word)]
    while (lemma := _step(met[-1], language).lower()) not in met:
        met.append(lemma)
    return min(met[met.index(lemma) :])


def _step(word: str, language: str) -> str:
    """A noun goes before a verb, or `Maße` and `Messe` would meet in `messen`."""
    lemma, rules = lemma_of_form(word, language), load_language(language)
    is_inflected_adjective = word != lemma and word.startswith(lemma)  # `offenes`; a verb's forms drop its ending
    is_verb = lemma.endswith(rules.lemma_check.get("infinitive_ending", " ")) and not is_inflected_adjective
    if rules.capital_nouns and lemma.islower() and is_verb:
        noun = lemma_of_form(word.capitalize(), language)
        return noun if noun.istitle() else lemma
    return lemma


@cache
def _parts(language: str) -> dict[str, str]:
    rules = load_language(language)
    return {word: words.lower() for word, words in (rules.contractions | rules.fused_phrases).items()}


def entry_key(expression: str, language: str) -> str:
    """Without gaps, articles and reflexives too: `eine Rolle spielen` and `Rolle spielt` are one entry."""
    words = spelt(expression.replace("…", " "), language).split()
    return " ".join([word for word in words if word not in _dropped(language)] or words)


@cache
def _dropped(language: str) -> set[str]:
    rules = load_language(language)
    return {spelt(word, language) for word in rules.articles + rules.reflexives}
