"""How a dictionary would print each occurrence. The most frequent of these becomes the citation form."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.candidates.wording import NONE, OTHER_DETERMINER, POSSESSIVE, Wording
from idiom_spark.config import Pattern
from idiom_spark.execution.arrays import Array, Coded, expand, offsets_by, pack
from idiom_spark.schemas.packed import COMPANION_PLACE, VERB_PLACE

MAX_PHRASE_WORDS = 5


def cited_slot(pattern: Pattern, word_class: str) -> int | None:
    """The word of this class that is nearest to the root."""
    slots = [pattern.root, *(slot for _, slot in pattern.edges())]
    return next((slot for slot in slots if pattern.classes[slot] == word_class), None)


def _join(*pieces: pa.Array | str) -> pa.Array:
    return pc.binary_join_element_wise(*pieces, " ")


def _articles(nouns: Array, wording: Wording) -> Array:
    return np.where(np.isin(wording.determiner_kind[nouns], (NONE, OTHER_DETERMINER)), -1, wording.determiner[nouns])


def citations(pattern: Pattern, found: Array, noun: Array, wording: Wording) -> tuple[pa.Array, pa.Array]:
    """The words with their article (`unter Dach`), and with the whole noun phrase (`unter Dach und Fach`)."""
    forms, language, size = wording.cited_forms, wording.language, len(found)
    noun_slot, verb_slot = cited_slot(pattern, "noun"), cited_slot(pattern, "verb")
    pieces = [
        pa.repeat(VERB_PLACE, size) if slot == verb_slot else forms[index].strings()
        for slot, index in enumerate(found.T)
    ]
    if noun_slot is None:
        is_prefixed = language.particle_prefix and pattern.classes == ["particle", "verb"]
        return pc.binary_join_element_wise(*pieces, "" if is_prefixed else " "), pa.nulls(size, pa.string())

    modifiers = [
        slot
        for slot, word in enumerate(pattern.words)
        if word.head == noun_slot + 1 and {"adjective", "compound"} & set(word.relation)
    ]
    first = min([noun_slot, *modifiers])
    is_inflected = language.adjectives_follow_article and "adjective" in pattern.classes
    has_article = verb_slot is not None or "preposition" in pattern.classes or is_inflected
    plain, whole = list(pieces), list(pieces)
    if has_article:
        # `meine Damen` does not become `seine Damen`: only a verb's subject can be the possessor.
        is_dropped = (wording.determiner_kind[noun] == POSSESSIVE) & (verb_slot is None)
        plain[first] = _join(forms[np.where(is_dropped, -1, _articles(noun, wording))].strings(), pieces[first])
    if verb_slot is None and is_inflected and "preposition" not in pattern.classes:
        # `erster Linie` is no phrase without its `in`.
        preposition = wording.preposition[noun]
        return _join(*plain), pc.if_else(preposition >= 0, _join(forms[preposition].strings(), *plain), None)
    if verb_slot is None or modifiers:
        return _join(*plain), pa.nulls(size, pa.string())

    whole[noun_slot] = _noun_phrases(noun, forms, wording)
    others = [slot for slot in range(len(pieces)) if slot != verb_slot]
    for each in (plain, whole):
        each.insert(others[0] if "preposition" in pattern.classes else others[-1] + 1, COMPANION_PLACE)
    return _join(*plain), _join(*whole)


def _noun_phrases(noun: Array, forms: Coded, wording: Wording) -> pa.Array:
    """From the determiner to the noun and a noun joined to it, or null where that adds nothing or is long."""
    relations, tokens = wording.relations, wording.relations.tokens
    first, last = tokens.copy(), tokens.copy()
    np.minimum.at(first, *wording.modifiers)
    conjuncts = np.flatnonzero(relations.is_noun & (tokens - relations.first_conjunct == 2))
    last[relations.first_conjunct[conjuncts]] = conjuncts
    has_more = (first < last)[noun]
    first = np.where(wording.determiner >= 0, np.minimum(first, wording.determiner), first)
    first[conjuncts] = first[relations.first_conjunct[conjuncts]]
    has_more |= np.isin(noun, conjuncts) | (wording.determiner_kind[noun] == OTHER_DETERMINER)
    wanted = has_more & (noun >= 0) & (last[noun] - first[noun] < MAX_PHRASE_WORDS)
    row, token = expand(first[noun], np.where(wanted, last[noun] + 1, first[noun]))
    return pc.if_else(wanted, pack(forms[token].strings(), offsets_by(row, len(noun)), " "), None)
