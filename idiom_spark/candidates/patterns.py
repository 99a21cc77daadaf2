"""The built-in patterns, and matching any pattern against a batch of trees."""

import numpy as np

from idiom_spark.candidates.relations import Relations
from idiom_spark.config import BUILT_IN_PATTERNS, NARROW_PATTERNS, Config, Pattern, PatternWord
from idiom_spark.execution.arrays import Array, matches
from idiom_spark.text.languages import Language, load_language
from idiom_spark.text.languages.schemes import WORD_CLASSES


def _pattern(name: str, *words: tuple[str, str, str]) -> Pattern:
    """Each word is its class, its relation, and the relation of its head."""
    slots = {relation: slot for slot, (_, relation, _) in enumerate(words, start=1)}
    specified = [
        PatternWord(word_class=word_class, relation=(relation,), head=slots[head])
        if relation
        else PatternWord(word_class=word_class)
        for word_class, relation, head in words
    ]
    return Pattern(name=name, words=tuple(specified))


def built_in_patterns(language: Language) -> list[Pattern]:
    def ordered(
        first: list[tuple[str, str, str]], second: list[tuple[str, str, str]], swap: bool
    ) -> list[tuple[str, str, str]]:
        return second + first if swap else first + second

    verb, noun = [("verb", "", "")], [("noun", "", "")]
    phrase = ordered([("preposition", "preposition", "oblique")], [("noun", "oblique", "")], language.postpositions)
    return [
        _pattern("NP-V", *ordered(verb, [("noun", "object", "")], language.verb_last)),
        _pattern("PP-V", *ordered(verb, phrase, language.verb_last)),
        _pattern("A-N", *ordered([("adjective", "adjective", "")], noun, language.adjective_last)),
        _pattern("N-N", *ordered([("noun", "compound", "")], noun, language.adjective_last)),
        _pattern("V-Prt", *ordered(verb, [("particle", "particle", "")], language.particle_prefix)),
    ]


def _wanted(config: Config) -> tuple[str, ...]:
    """Without wordings there are only the narrow patterns and the user's own, unless others are named."""
    built_in = BUILT_IN_PATTERNS if config.candidates.wordings else NARROW_PATTERNS
    return config.candidates.patterns or (*built_in, *(pattern.name for pattern in config.patterns))


def wanted_built_in(config: Config) -> list[str]:
    """A user's pattern takes the place of a broad one of the same name."""
    own = {pattern.name for pattern in config.patterns}
    return [name for name in BUILT_IN_PATTERNS if name in _wanted(config) and name not in own]


def patterns_of(config: Config) -> list[Pattern]:
    """The wanted patterns that are small trees."""
    wanted = _wanted(config)
    known = [*built_in_patterns(load_language(config.language)), *config.patterns]
    return [pattern for pattern in known if pattern.name in wanted]


def cited_slot(pattern: Pattern, word_class: str) -> int | None:
    """The word of this class that is nearest to the root."""
    slots = [pattern.root, *(slot for _, slot in pattern.edges())]
    return next((slot for slot in slots if pattern.classes[slot] == word_class), None)


def match(pattern: Pattern, relations: Relations) -> Array:
    """A row for each occurrence, with an index into the words for each of the pattern's slots."""
    found = np.full((1, len(pattern.words)), -1)
    for step, (head, slot) in enumerate(pattern.edges()):
        word = pattern.words[slot]
        edges = [relations.edges(relation) for relation in word.relation]
        heads, dependents = (np.concatenate(ends) for ends in zip(*edges, strict=True))
        fits = (heads >= 0) & _fits(pattern.words[head], heads, relations) & _fits(word, dependents, relations)
        heads, dependents = heads[fits], dependents[fits]
        rows, edge = matches(found[:, head], heads) if step else (np.zeros_like(heads), np.arange(len(heads)))
        found = found[rows]
        is_new = (found != dependents[edge, None]).all(axis=1) & (heads != dependents)[edge]
        found[:, head], found[:, slot] = heads[edge], dependents[edge]
        if word.relation == ("preposition",) and (above := pattern.words[head].head):
            is_new &= relations.preposition_governor[found[:, slot]] == found[:, above - 1]
        found = found[is_new]
    found = found[np.lexsort(found.T)]
    return found[np.diff(found, axis=0, prepend=-1).any(axis=1)]


def _fits(word: PatternWord, index: Array, relations: Relations) -> Array:
    words = relations.words
    # Taggers call a particle a preposition or an adverb as they please, so there the label decides alone.
    is_particle = word.word_class == "particle" and word.relation == ("particle",)
    fits = (words.word_class[index] == WORD_CLASSES[word.word_class]) | is_particle
    fits &= words.has_letters[index]
    if word.lemmas:
        fold = relations.language.fold
        lemmas = set(map(fold, word.lemmas))
        fits &= words.whole_word[index].compact().numbers(lambda text: fold(text[:-2]) in lemmas, bool)
    return fits
