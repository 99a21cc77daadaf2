"""The words that expressions are made of: each token's lemma in one spelling, and the words inside a token."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np
import pyarrow.compute as pc

from idiom_spark.corpus.trees import Trees
from idiom_spark.execution.arrays import Array, Coded, first_by, marked
from idiom_spark.execution.memo import Memo
from idiom_spark.text.languages import Language, load_language
from idiom_spark.text.languages.schemes import ADJECTIVE, ADVERB, NAME, NOUN, PREPOSITION, PRONOUN, VERB
from idiom_spark.text.lemmas import is_infinitive, is_noun_lemma, lemma_of

MIN_COMPOUND_PART = 3
MAX_ABBREVIATION = 4
MIN_VERB = 3


@dataclass(frozen=True)
class Words:
    """One entry per token, followed by entries for the parts of fused phrases and of closed compounds."""

    position: Array  # the token
    word_class: Array
    word: Coded  # a verb without its separated particle
    form: Coded
    whole_word: Coded  # a verb with it
    whole_form: Coded
    particles: Array
    fused: Array  # tokens like `infrage`
    fused_parts: tuple[Array, Array]  # their prepositions and nouns
    compound_parts: tuple[Array, Array]  # the modifiers and heads of closed compounds

    @cached_property
    def has_letters(self) -> Array:
        return self.word.matches(r"\pL.*/.$")


@dataclass(frozen=True)
class Speller:
    """One spelling for a word form, and for a lemma with its class (`Herz/N`). Both remember their answers."""

    form: Memo
    word: Memo


@cache
def speller(code: str) -> Speller:
    language = load_language(code)

    def form(text: str, word_class: str) -> str:
        if word_class.encode() != NOUN:
            return language.modernise(text)
        # An abbreviation keeps its capitals, but a word in a headline does not.
        if text[1:] != text[1:].lower() and not (text.isupper() and len(text) > MAX_ABBREVIATION):
            return text
        return language.modernise(text).capitalize() if language.capital_nouns else language.modernise(text)

    def word(lemma: str, word_class: str) -> str:
        lemma = form(lemma, word_class)
        if word_class.encode() == PREPOSITION and lemma in language.contractions:
            lemma = language.contractions[lemma].split()[0]
        return f"{lemma}/{word_class}"

    return Speller(Memo(form), Memo(word))


def find_words(trees: Trees, language: Language, split_compounds: bool) -> Words:
    word_class, lemma = trees.word_class.copy(), trees.lemma
    # A participle before a noun is cited as it stands: `melting pot`.
    attributive = np.flatnonzero((word_class == VERB) & trees.has("adjective") & trees.has("compound"))
    word_class[attributive], lemma = ADJECTIVE, lemma.replaced(attributive, trees.form[attributive])
    commands, infinitives = _commands(trees, language)
    word_class[commands], lemma = VERB, lemma.replaced(commands, infinitives)
    word_class[np.isin(word_class, (NOUN, NAME)) & trees.form.matches("^['’]s$")] = PRONOUN  # `stimmt’s`
    classes = Coded.of_letters(word_class)
    word = lemma.apply_with(classes, speller(language.code).word)
    form = trees.form.apply_with(classes, speller(language.code).form)

    on_verb = (trees.head >= 0) & (word_class[trees.head] == VERB)
    is_fused = on_verb & form.isin(language.fused_phrases) & (word_class != NOUN) & (word_class != VERB)
    opens_phrase = marked(trees.head[trees.has("fixed") & (trees.head >= 0)], len(trees))  # `in de steek`
    particles = np.flatnonzero(on_verb & trees.has("particle") & ~is_fused & ~opens_phrase)
    particles = first_by(trees.head[particles], particles, len(trees))
    particles = particles[particles >= 0]
    verbs, particle = trees.head[particles], form[particles].map(language.lower)

    if language.particle_prefix:
        # Some lemmatisers have joined the particle already: `opbellen` for `belt ... op`.
        def without(verb: str, particle: str) -> str:
            return verb.removeprefix(particle) if len(verb) > len(particle) + MIN_VERB + 1 else verb

        apart = np.flatnonzero(form[verbs].combine(particle, lambda own, to: str(own.startswith(to))).isin({"False"}))
        word = word.replaced(verbs[apart], word[verbs[apart]].combine(particle[apart], without))

    def attach(verb: str, particle: str) -> str:
        return particle + verb if language.particle_prefix else f"{verb} {particle}"

    whole_word = word.replaced(verbs, word[verbs].combine(particle, lambda text, to: f"{attach(text[:-2], to)}/V"))
    whole_form = form.replaced(verbs, form[verbs].combine(particle, attach))

    fused = np.flatnonzero(is_fused)
    phrases = form[fused].map(language.fused_phrases.__getitem__)
    nouns = np.flatnonzero((word_class == NOUN) & (split_compounds and bool(language.closed_compounds)))
    splits = word[nouns].map(lambda text: _split_compound(text[:-2], language.code))
    closed, splits = nouns[~splits.isin({""})], splits[~splits.isin({""})]
    # The first part bears the token's form, and the second none.
    inner = [
        (fused, PREPOSITION, phrases.map(lambda text: text.split()[0]), form[fused]),
        (fused, NOUN, phrases.map(lambda text: text.split()[1]), Coded.listing([""])[fused * 0]),
        (closed, NOUN, splits.map(lambda text: text.split()[0]), form[closed]),
        (closed, NOUN, splits.map(lambda text: text.split()[1]), Coded.listing([""])[closed * 0]),
    ]
    position, indices = np.arange(len(trees)), []
    for tokens, letter, lemmas, forms in inner:
        indices.append(len(position) + np.arange(len(tokens)))
        position, word_class = np.append(position, tokens), np.append(word_class, np.full(len(tokens), letter, "S1"))
        added = Coded(lemmas.codes, pc.binary_join_element_wise(lemmas.dictionary, letter.decode(), "/"))
        word, whole_word = word.extended(added), whole_word.extended(added)
        form, whole_form = form.extended(forms), whole_form.extended(forms)
    word_class[fused] = ADVERB
    parts = (indices[0], indices[1]), (indices[2], indices[3])
    return Words(position, word_class, word, form, whole_word, whole_form, particles, fused, *parts)


def _commands(trees: Trees, language: Language) -> tuple[Array, Coded]:
    """The verbs that taggers take for nouns because of their capital, and their infinitives: `Zieh Leine!`."""
    first, last = trees.offsets[:-1], trees.offsets[1:] - 1
    has_verb = marked(trees.sentence[trees.word_class == VERB], len(first))
    is_nominal = np.isin(trees.word_class[first], (NOUN, NAME)) & bool(language.lemma_check)
    first = first[is_nominal & ~has_verb & trees.form[last].isin({"!"}) & (last - first > 1)]

    def infinitive(form: str) -> str:
        guesses = lemma_of(language.lower(form), language.code), f"{language.lower(form)}en"
        return next((guess for guess in guesses if is_infinitive(guess, language.code)), "")

    infinitives = trees.form[first].map(infinitive)
    return first[is_verb := ~infinitives.isin({""})], infinitives[is_verb]


@lru_cache(maxsize=2**18)
def _split_compound(noun: str, code: str) -> str:
    """The lemmas of a closed compound's modifier and head, or nothing. The longest head wins."""
    rules, text = load_language(code).closed_compounds, noun.lower()
    if not text.isalpha():
        return ""
    for cut in range(MIN_COMPOUND_PART, min(len(text), 40) - MIN_COMPOUND_PART + 1):
        start, head = text[:cut], text[cut:]
        if start in rules["false_modifiers"] or head in rules["false_heads"] or not is_noun_lemma(head, code):
            continue
        stems = [start.removesuffix(link) for link in rules["linking_elements"] if start.endswith(link)]
        for stem in stems + [start + ending for ending in rules["dropped_endings"]]:
            if len(stem) >= MIN_COMPOUND_PART and stem not in rules["false_modifiers"] and is_noun_lemma(stem, code):
                return f"{stem.capitalize()} {head.capitalize()}"
    return ""
