"""A phrase as a dictionary prints it."""

from idiom_spark.translations.grammar import Role
from idiom_spark.translations.headwords import Headword
from idiom_spark.translations.marks import without_inner_spaces
from idiom_spark.translations.negation import negator
from idiom_spark.translations.slots import with_slots
from idiom_spark.translations.uses import HELPERS, NOUN_OPENERS, Use
from idiom_spark.translations.voice import is_reflexive, passive
from idiom_spark.translations.wording import Phrase, Reading, commonest, usual_word
from idiom_spark.translations.words import MAX_ABBREVIATION

MAX_EDGE_WORDS = 3
# Of the uses: for a function word that is linked to the expression, and for one that merely stands beside the phrase.
MIN_LINKED_EDGE, MIN_EDGE = 0.5, 0.7


def cite(phrase: Phrase, headword: Headword, is_negated: bool) -> str:
    """The phrase's text. The words that it gains are added to each reading's `shown`."""
    lexicon, verbal = phrase.model.use.lexicon, phrase.model.verb is not None
    words = _as_infinitive(phrase, headword) if verbal else _as_it_stands(phrase, headword)
    if is_negated and not any(lexicon[word].is_negator for word in words if word):
        words = _negated(phrase, words)
    return without_inner_spaces(lexicon.grammar.rewrite(" ".join(filter(None, words))))


def _negated(phrase: Phrase, words: list[str]) -> list[str]:
    use, first = phrase.model.use, phrase.model.parts[:1]
    language, found = use.grammar.language, usual_word(phrase.readings, negator, 0)
    if phrase.model.verb is None:
        has_determiner = any(use.lexicon[word].role is Role.DETERMINER for word in words[:1])
        if has_determiner and language.negative_determiners:  # `not ... any difference`
            return [language.negative_determiners[0], *words[1:]]
        return [use.grammar.folds.get(found, found), *words]
    # Where the verb comes last, the reflexive, the slots and an object precede the negation.
    framing = [at + 1 for at, word in enumerate(words) if word in (language.cited_reflexive, *language.slots.values())]
    after_object = (
        words.index(phrase.parts[0][-1]) + 1
        if first and first[0].article is not None and not first[0].joint and language.verb_last
        else 0
    )
    at = max([*framing, after_object]) * language.verb_last
    return [*words[:at], language.cited_negation or found, *words[at:]]


def _as_infinitive(phrase: Phrase, headword: Headword) -> list[str]:
    language = phrase.model.use.grammar.language
    verb = commonest(each.use.words[each.verb or 0].verb for each in phrase.readings)[0] or ""
    reflexive = language.cited_reflexive * is_reflexive(phrase)
    copula, participle = ("", "") if reflexive else passive(phrase, headword)
    before, words, after = with_slots(phrase, headword, copula or verb, bool(reflexive))
    if language.verb_last:
        return [reflexive, *before, *words, participle, copula or verb, *after]
    verb = language.reflexive_verb.format(verb=verb, reflexive=reflexive) if reflexive else verb
    return [copula or verb, participle, *before, *words, *after]


def _as_it_stands(phrase: Phrase, headword: Headword) -> list[str]:
    words, lexicon = [word for part in phrase.parts for word in part], phrase.model.use.lexicon
    if (
        headword.is_name
        and headword.size > len(words) == 1
        and len(words[0]) <= MAX_ABBREVIATION
        and words[0].isascii()
    ):
        return [words[0].upper()]
    if headword.is_name:
        capitalised = 1 if lexicon.grammar.lowercase_in_names else len(words)
        is_content = [lexicon[word].is_content and word.islower() and len(word) > 1 for word in words]
        words = [word.title() if is_content[at] and at < capitalised else word for at, word in enumerate(words)]
    opening = [] if headword.is_nominal else _edge(phrase.readings, headword, -1)
    closing = _edge(phrase.readings, headword, 1) if headword.is_open or not headword.is_nominal else []
    return [*reversed(opening), *words, *closing]


def _edge(readings: list[Reading], headword: Headword, step: int) -> list[str]:
    """The function words that most uses have on one side, from the inside out: `bien que`, `with the help of`."""
    lexicon, words = readings[0].use.lexicon, list[str]()
    ends = {id(each): (max if step > 0 else min)(each.shown) for each in readings}
    size = len(readings)
    for _ in range(MAX_EDGE_WORDS):
        near = [(each, at) for each in readings if _can_join(each.use, at := ends[id(each)] + step, step)]
        form, count = commonest(_edge_form(each.use, at, step) for each, at in near)
        near = [(each, at) for each, at in near if _edge_form(each.use, at, step) == form]
        linked = sum(at in each.use.own for each, at in near)
        is_asked = step > 0 and headword.is_open and not words and lexicon[form or "."].role is not Role.PRONOUN
        is_linked = linked >= MIN_LINKED_EDGE * size and (
            size > 1 or (step < 0 and lexicon[form or "."].role is Role.PREPOSITION)
        )
        is_usual = count >= max(MIN_EDGE * size, 2 if step > 0 and form == lexicon.grammar.genitive else 3)
        if form is None or not (is_linked or is_usual or (is_asked and 2 * count >= size)):
            break
        words.append(form)
        readings = [each for each, _ in near]
        for reading, at in near:
            ends[id(reading)] = at
            reading.shown.add(at)
    # A determiner before a noun belongs to that, unlike the one of `une fois de plus`.
    nouns_after = sum(each.use.words[ends[id(each)] + 1].word_class == "noun" for each in readings)
    if step > 0 and words and lexicon[words[-1]].role in NOUN_OPENERS and 2 * nouns_after > len(readings):
        words.pop()
    return [lexicon[word].spelling for word in words]


def _edge_form(use: Use, at: int, step: int) -> str:
    form = use.words[at].form
    return use.lexicon.bare(form) if step > 0 else form


def _can_join(use: Use, at: int, step: int) -> bool:
    """A function word that no other source word accounts for, or a preposition that ends a complex one."""
    role = use.words[at].role
    if role in (Role.CONTENT, Role.PUNCTUATION) or not use.words[at].form[0].isalpha():
        return False
    if role in HELPERS and not use.headword.has_verb and at not in use.own:
        return False
    if (
        role is Role.ARTICLE
        and (step > 0 or use.words[at + 1].role is Role.PREPOSITION)
        and use.lexicon.bare(use.words[at].form) == use.words[at].form
    ):
        return False
    is_complex = step > 0 and use.headword.opens_with_preposition and use.words[at - 1].word_class == "noun"
    if step > 0 and role is Role.CONJUNCTION and not use.headword.has_noun and not use.headword.has_verb:
        return True  # `ainsi que`
    return at in use.own or at not in use.taken_by or (is_complex and role is not Role.CONJUNCTION)
