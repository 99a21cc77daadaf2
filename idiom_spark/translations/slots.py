"""The slots and the governed preposition of a verbal translation. They mirror those of the headword."""

from collections.abc import Sequence

from idiom_spark.translations.grammar import Role
from idiom_spark.translations.headwords import Headword
from idiom_spark.translations.lexicon import VERB
from idiom_spark.translations.uses import NOUN_OPENERS, Use
from idiom_spark.translations.voice import copula_of
from idiom_spark.translations.wording import Part, Phrase, Reading, commonest, usual_word

# Shares of a phrase's uses: for what mirrors a slot of the headword, and for what the target alone asks for.
MIRRORED, USUAL, FIXED = 0.3, 0.6, 0.8
PERSON, THING = "person", "thing"
REACH = 4


def with_slots(
    phrase: Phrase, headword: Headword, verb: str, is_reflexive: bool
) -> tuple[list[str], list[str], list[str]]:
    """What stands before the phrase's parts, their words with any slots among them, and what follows."""
    grammar, readings, wanted = phrase.model.use.grammar, phrase.ordered, list(headword.slots)
    language, is_copula = grammar.language, grammar.roles.get(verb) is Role.COPULA
    active = readings if is_copula else [each for each in readings if copula_of(each) is None]
    owner, words = grammar.folds.get("'s"), list[str]()
    for place, part in enumerate(phrase.parts):
        if owner in part and _is_of_another(readings, place, wanted):
            part, wanted = [grammar.possessor if word == owner else word for word in part], wanted[1:]
        elif not language.verb_last and not is_copula and (filler := _filler(active, place, wanted)):
            part, wanted = [filler, *part], wanted[filler in language.slots.values() :]
        words += part

    is_light = not phrase.parts and grammar.is_light(verb)
    preposition = "" if language.postpositions else _governed(active, headword, bool(wanted), is_light)
    has_object = bool(phrase.parts) and _is_object(phrase.model.use, phrase.model.parts[0])
    if language.verb_last:
        is_open = wanted and (preposition or not (is_copula or (wanted[-1] == THING and (has_object or is_reflexive))))
        slot = _slot_by_case(readings, wanted[-1]) if is_open else ""
        return ([preposition, slot], words, []) if slot else ([], words, [preposition])
    if preposition:
        return [], words, [preposition, _governed_slot(active, wanted)]
    if not wanted or is_copula or is_reflexive or has_object or not set(words).isdisjoint(language.slots.values()):
        return [], words, []
    slot = _object_slot(active, headword, wanted)
    # English has `point sth out` and `make sth available`, but French `faire remarquer qqch`.
    is_last = grammar.infinitive is not None and not any(part.joint for part in phrase.model.parts)
    return ([], words, [slot]) if is_last else ([slot], words, [])


def _is_of_another(readings: Sequence[Reading], place: int, wanted: Sequence[str]) -> bool:
    """Whether the possessive stands for the headword's person, and not for the subject: `get on sb's nerves`."""
    articles = [each.use.words[at].form for each in readings if (at := each.parts[place].article) is not None]
    return PERSON in wanted or articles.count("'s") >= max(MIRRORED * len(readings), 1)


def _is_object(use: Use, part: Part) -> bool:
    return not part.joint and (part.article is not None or use.words[part.token].word_class == "noun")


def _filling(use: Use, gap: range) -> str | None:
    """What fills a gap: a PERSON, a THING, or a pronoun that may belong to the phrase."""
    for at in (at for at in gap if at < len(use.words)):
        word = use.words[at]
        if word.form in use.grammar.language.impersonal_pronouns:
            return word.form
        if word.form in use.grammar.persons and (word.role is Role.PRONOUN or len(gap) == 1):
            return PERSON
        if word.role in (Role.PREPOSITION, Role.PUNCTUATION) or word.form in use.grammar.reflexives:
            return None
        if word.role is Role.DETERMINER and use.words[at + 1].role in (Role.PRONOUN, *NOUN_OPENERS):
            return None  # `that` opens a clause
        if word.word_class == "name" or (word.is_content and use.tokens[at].istitle()):
            return PERSON
        if (word.role in (*NOUN_OPENERS, Role.PRONOUN) and not word.is_negator) or word.word_class == "noun":
            return THING
    return None


def _slot(use: Use, fillings: Sequence[str], wanted: Sequence[str]) -> str:
    """Pronouns and names show a person, but no noun shows a thing. There the headword decides."""
    is_personal = 2 * fillings.count(PERSON) >= len(fillings) > 0 and (len(fillings) > 1 or list(wanted) != [THING])
    kind = PERSON if is_personal or (wanted and THING not in wanted) else THING
    return use.grammar.language.slots.get(kind, "")


def _filler(readings: Sequence[Reading], place: int, wanted: Sequence[str]) -> str:
    """What stands before a part: a slot as in `let sb down`, a pronoun as in `take it easy`, or nothing."""
    parts = [(each, each.parts[place]) for each in readings if each.is_in_order]
    found = [kind for each, part in parts if (kind := _filling(each.use, part.gap))]
    kind, count = commonest(found)
    if kind is None or len(found) < (MIRRORED if wanted else USUAL) * len(readings):
        return ""
    use, language = parts[0][0].use, parts[0][0].use.grammar.language
    if _is_object(use, parts[0][1]):  # only an indirect one can stand before it
        is_personal = PERSON in wanted or found.count(PERSON) >= USUAL * len(readings)
        return language.slots.get(PERSON, "") * (is_personal and not use.grammar.infinitive)
    if kind in language.impersonal_pronouns and count >= FIXED * len(readings) and not wanted:
        for reading, part in parts:
            reading.shown.update(at for at in part.gap if reading.use.words[at].form == kind)
        return kind
    return _slot(use, found, wanted[:1])


def _governed(readings: Sequence[Reading], headword: Headword, has_slot: bool, is_light: bool) -> str:
    """The preposition after the phrase. Where the source has one too and its headword leaves it out, so do we."""

    def unasked(reading: Reading) -> int | None:
        use, at = reading.use, _following_preposition(reading)
        if at is None or is_light or not reading.parts:
            return at if is_light or (at in use.own and not headword.has_noun) else None
        return None if _has_attribute(use) or use.taken_by.get(at) == "P" else at

    if not has_slot:
        return usual_word(readings, unasked, USUAL if is_light else 0.7, least=1 if is_light else 3)
    # One use is enough where the phrase cannot take the headword's object directly.
    is_needed = is_light or any(each.parts and _is_object(each.use, each.parts[0]) for each in readings)
    least = 1 if is_needed or not headword.is_transitive else 2
    return usual_word(readings, _following_preposition, 0.5, least)


def _following_preposition(reading: Reading) -> int | None:
    use, first, at = reading.use, min(reading.choice.tokens), reading.last + 1
    words = use.words
    if use.grammar.language.verb_last:
        near = use.in_clause(first, (*range(first + 1, at + 3), *range(first - 1, first - 1 - REACH, -1)))
        free = (each for each in near if each not in reading.shown and words[each + 1].verbness < VERB)
        return next((each for each in free if words[each].role is Role.PREPOSITION), None)
    is_modifier = words[at].is_content and words[at].word_class in ("adverb", "adjective")
    at += is_modifier or words[at].role is Role.OTHER
    bare = use.lexicon.bare(words[at].form)  # French `des` is also an article
    is_agent = bare == use.grammar.agent and words[reading.verb or 0].is_participle
    return at if use.lexicon[bare].role is Role.PREPOSITION and bare[0] != "'" and not is_agent else None


def _has_attribute(use: Use) -> bool:
    """Whether another noun phrase follows the source's noun."""
    after = (at + 1 for at in use.positions if use.source[at][-1] == "N" and at + 1 not in use.positions)
    return any(use.source[at][-1] in "DNEAP" for at in after if at < len(use.source))


def _governed_slot(readings: Sequence[Reading], wanted: Sequence[str]) -> str:
    ends = ((each.use, max(each.shown)) for each in readings)
    after = [(use, at + 1) for use, at in ends if not use.words[at].is_content]
    if 2 * sum(use.verbness(at) >= VERB for use, at in after) > len(after):  # `be able to`
        return ""
    return _slot(readings[0].use, [kind for use, at in after if (kind := _filling(use, range(at, at + 2)))], wanted)


def _object_slot(readings: Sequence[Reading], headword: Headword, wanted: Sequence[str]) -> str:
    """The headword's slot as a direct object. A passive or a clause hides the object of a transitive one."""
    found = [kind for each in readings if (kind := _filling(each.use, range(each.last + 1, each.last + 3)))]
    if not readings or (len(found) < MIRRORED * len(readings) and not (headword.is_transitive and found)):
        return ""
    return _slot(readings[0].use, found, wanted)


def _slot_by_case(readings: Sequence[Reading], kind: str) -> str:
    """Where persons have a case, only pronouns show which."""
    grammar = readings[0].use.grammar
    slots = grammar.language.slots
    if kind == THING or slots.get(PERSON) == slots.get("dative_person"):
        return slots.get(kind, "")
    pronouns = (word.form for each in readings for word in each.use.words if word.form in grammar.persons)
    return slots.get(commonest(grammar.persons[form] for form in pronouns)[0] or "", "")
