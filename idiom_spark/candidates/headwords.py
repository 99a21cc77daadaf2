"""An expression's headword: its commonest wording, with the slots, reflexive and negation that most uses have."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce

from idiom_spark.candidates.citations import GAP, GOVERNED, POSSESSIVE_PLACE, VERB_PLACE
from idiom_spark.candidates.traits import (
    ABSTRACT,
    DATIVE,
    DATIVE_PERSON,
    FILLERS,
    FOREIGN,
    GENITIVE,
    NEGATION,
    OBJECT,
    OWN,
    PERSON,
    REFLEXIVE,
    SUBJECT,
)
from idiom_spark.text.citations import is_form_of
from idiom_spark.text.languages import Language

# The share of the uses that must have an item of the frame. Parsers miss many objects, and clauses stand in for them.
USUAL = {SUBJECT: 0.5, OBJECT: 0.5, DATIVE: 0.4, REFLEXIVE: 0.6, NEGATION: 0.9}
USUAL_WORD = 0.85
# Where the verb comes last, its preposition may stand far away, and is often missed.
USUAL_PREPOSITION, USUAL_DISTANT_PREPOSITION = 0.9, 0.7
MIN_USES = {REFLEXIVE: 2, NEGATION: 3, OBJECT: 3, DATIVE: 3}
MIN_SLOT_USES = 4
FROZEN_VERB, MIN_FROZEN_USES, MIN_FROZEN_PASSIVES = 0.95, 15, 8
# Where this share of the uses has `sich`, the `mich` and `uns` of the others are reflexive too.
SOMETIMES_REFLEXIVE = 0.2
# Only pronouns, names and a few nouns are known to be persons, and abstract nouns to be things, so some are enough.
PERSONAL, EITHER, SOME = 0.4, 0.25, 0.15


@dataclass(frozen=True)
class Wordings:
    """What a sample of an expression's uses has most often."""

    uses: int
    citation: str
    passive_share: float
    verb: str
    verb_form: str
    verb_form_share: float
    article: str
    article_share: float
    possessive: str
    possessive_share: float
    frame: Mapping[str, int]


def cited_possessive(form: str, language: Language) -> str:
    """`seine` for `ihre`, and `one's` for `my`."""
    stems = [stem for stem in language.possessives if form.startswith(stem)]
    return language.cited_possessive + form.removeprefix(max(stems, key=len)) if stems else form


def _possessive(text: str, usual: Wordings, language: Language) -> str:
    """`in my opinion`, `do one's best` or `get on someone's nerves`."""
    if VERB_PLACE in text:
        is_foreign = usual.frame.get(FOREIGN, 0) > max(2 * usual.frame.get(OWN, 0), SOME * usual.uses, 1)
    elif usual.possessive_share >= USUAL_WORD:
        return usual.possessive
    else:  # `sein` would read as `his`, unlike `one's`
        before = text.partition(POSSESSIVE_PLACE)[0].split()
        is_foreign = language.cited_possessive in language.possessives and len(before) < 2 and not text[0].isupper()
    # An adjective would need another ending: `in seinem eigenen Interesse`.
    fits = not language.capital_nouns or text.partition(POSSESSIVE_PLACE)[2][1:2].isupper()
    return (language.cited_owner if is_foreign and fits else "") or cited_possessive(usual.possessive, language)


def headword(usual: Wordings, language: Language) -> str:
    text = usual.citation.replace(GAP, "…" + " " * language.spaces)
    if POSSESSIVE_PLACE in text:
        text = text.replace(POSSESSIVE_PLACE, _possessive(text, usual, language))
    if usual.article and usual.article_share >= USUAL_WORD:
        text = usual.article + ("" if usual.article[-1] in "'’" else " ") + text
    least = MIN_FROZEN_PASSIVES if usual.passive_share > 0.5 else MIN_FROZEN_USES
    is_frozen = usual.verb_form_share >= FROZEN_VERB and usual.uses >= least and usual.verb_form != usual.verb
    # `goes without saying` only agrees with its subject, unlike `im Grunde genommen` and `n'importe quoi`.
    agrees = usual.frame.get(SUBJECT, 0) >= USUAL[SUBJECT] * usual.uses
    if is_frozen and not agrees and usual.verb not in language.copulas:
        text = text.replace(VERB_PLACE, usual.verb_form).replace(GOVERNED, " ")
    if VERB_PLACE in text:
        text = _framed(text, usual, language)
    for written, elided in language.elisions.items():
        text = re.sub(written, elided, text)
    return text


def _framed(text: str, usual: Wordings, language: Language) -> str:
    text, _, own_preposition = text.partition(GOVERNED)
    counts = Counter[str]()
    for item, count in usual.frame.items():
        counts[reduce(str.removesuffix, FILLERS, item)] += count

    frame = dict(usual.frame)
    if counts[REFLEXIVE] >= SOMETIMES_REFLEXIVE * usual.uses:
        for item in (DATIVE, OBJECT):
            persons = frame.pop(item + PERSON, 0) + frame.pop(item + DATIVE_PERSON, 0)
            counts.update({REFLEXIVE: persons, item: -persons})

    def is_usual(item: str) -> bool:
        share = USUAL.get(item, USUAL_DISTANT_PREPOSITION if language.verb_last else USUAL_PREPOSITION)
        is_known = item in (REFLEXIVE, NEGATION) or usual.uses >= MIN_SLOT_USES
        return is_known and counts[item] >= max(share * usual.uses, MIN_USES.get(item, MIN_SLOT_USES))

    def slot(item: str) -> str:
        datives = frame.get(item + DATIVE_PERSON, 0)
        persons = frame.get(item + PERSON, 0) + datives
        things = frame.get(item + ABSTRACT, 0)
        # An indirect object is a person until shown otherwise, and any other object a thing.
        if item == DATIVE:
            is_person = is_usual(OBJECT) or things <= max(persons, SOME * counts[item])
        else:
            is_person = persons > (PERSONAL if things else SOME) * counts[item]
        person = "dative_person" if item == DATIVE or 2 * datives > persons else "person"
        thing = "dative_thing" if item == DATIVE and "dative_thing" in language.slots else "thing"
        either = language.slots.get(person, ""), language.slots.get(thing, "")
        is_either = not is_person and persons >= max(EITHER * counts[item], MIN_SLOT_USES)
        if is_either and all(len(slot.split()) == 1 for slot in either):
            return "/".join(either)
        return either[not is_person]

    # A noun without an article has the preposition in place of the case.
    if counts[GENITIVE] >= SOME * usual.uses:
        counts[GENITIVE] += counts.pop(language.genitive, 0)
        text = _with_genitive(text, frame, language) if is_usual(GENITIVE) else text

    objects = [slot(item) for item in (DATIVE, OBJECT) if is_usual(item)]
    prepositions = [item for item in sorted(counts) if not item.startswith("+") and is_usual(item)]
    governed = own_preposition or max(prepositions, key=counts.__getitem__, default="")
    phrase = [governed, slot(governed)][:: -1 if language.postpositions else 1] if governed else []
    is_negated = is_usual(NEGATION) and not set(text.split()) & set(language.negations)
    negation = language.cited_negation * is_negated
    reflexive = language.cited_reflexive * is_usual(REFLEXIVE)
    if language.verb_last:
        own = text.split(" ")
        own.insert(_negation_place(own, language), negation)
        words = [reflexive, *objects, *phrase, *(word.replace(VERB_PLACE, usual.verb) for word in own)]
    else:
        verb = language.reflexive_verb.format(verb=usual.verb, reflexive=reflexive) if reflexive else usual.verb
        # An indirect object with a preposition follows the expression's own: `dar las gracias a alguien`.
        late = [objects.pop(0)] if is_usual(DATIVE) and " " in objects[0] else []
        words = [negation, text.replace(VERB_PLACE, " ".join(filter(None, [verb, *objects]))), *late, *phrase]
    return (" " * language.spaces).join(filter(None, words))


def _with_genitive(text: str, frame: Mapping[str, int], language: Language) -> str:
    """`in den Genuss einer Sache kommen` or `in jds. Fußstapfen treten`. The verb comes last."""
    *before, noun, verb = text.split(" ")
    persons, things = (frame.get(GENITIVE + filler, 0) for filler in (PERSON, ABSTRACT))
    if persons <= things:
        return " ".join([*before, noun, language.slots["genitive_thing"], verb])
    if before and before[-1] in language.definite_articles:
        before[-1] = language.cited_owner
    return " ".join([*before, noun, verb])


def _negation_place(words: list[str], language: Language) -> int:
    """Before a preposition, and after an object: `nicht in Frage kommen`, `seinen Augen nicht trauen`."""
    prepositions = (place for place, word in enumerate(words) if "Prep" in language.closed_words.get(word, ()))
    has_object = words[0] in language.articles or is_form_of(words[0], language.possessives, language)
    return next(prepositions, len(words) - 1) if has_object or words[0].istitle() else 0
