"""The slots and the governed preposition of a verbal translation. They mirror those of the headword."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from idiom_spark.execution.arrays import Array, Groups, best, mixed
from idiom_spark.translations.grammar import Grammar, Role
from idiom_spark.translations.headwords import DATIVE, PERSON, THING, Headword
from idiom_spark.translations.lexicon import VERB, Word, extended
from idiom_spark.translations.spans import Spans
from idiom_spark.translations.tokens import HELPERS, NOUN_OPENERS, followed, last_of, next_of, numbered
from idiom_spark.translations.voice import are_passive

# Shares of a phrase's uses: for what mirrors a slot of the headword, and for what the target alone asks for.
SOME, MIRRORED, USUAL, FIXED = 0.15, 0.3, 0.5, 0.7
REACH = 5
MIN_GOVERNED = 0.06


class Valency(NamedTuple):
    """What stands around a phrase, as shares of its uses."""

    uses: int
    preposition: str  # the commonest
    governs: float  # that follows
    infinitive: float  # and then a verb
    inner: float  # an object between the verb and the rest
    impersonal: float  # as in `take it easy`
    outer: float  # an object after the phrase
    person: float  # any of these objects is one
    dative: float
    owner: float  # `Tom 's nerves`


def valencies(spans: Spans, phrases: Groups, is_exact: Array) -> tuple[Iterator[Valency], Array]:
    """Each phrase's, and each span's token of that preposition or -1. Active uses in the cited wording say most."""
    tokens, verb, grammar = spans.uses.tokens, spans.verb, spans.uses.tokens.grammar
    is_passive, is_person = are_passive(tokens)[verb], tokens.among(grammar.persons)
    weight = np.where(is_exact, 1, 0.2) * np.where(is_passive, 0.3, 1)

    def share(flags: Array) -> Array:
        return np.bincount(phrases.of, weight * flags) / np.bincount(phrases.of, weight)

    beyond = _beyond_object(spans)
    at = np.where(beyond >= 0, beyond, _governed(spans, is_passive))
    # Where the source has one too, and the headword does not, it may belong to the sentence.
    is_doubtful = spans.uses.mirrors_preposition[at] & ~spans.about("governs")
    is_usual = np.bincount(phrases.of, at >= 0) >= np.maximum(FIXED * np.bincount(phrases.of), 3)
    at = np.where(is_doubtful & ~is_usual[phrases.of], -1, at)
    options = numbered(mixed(phrases.of, tokens.key[at]))
    chosen = at[best(phrases.of, -np.bincount(options.of, weight * (at >= 0))[options.of])]
    at = np.where(tokens.key[at] == tokens.key[chosen[phrases.of]], at, -1)
    inner = (spans.in_gap(tokens.is_object) > 0) & ~tokens.are(Role.PREPOSITION)[verb + 1]
    is_beyond = (at >= 0) & (at == beyond)
    first = np.where(is_beyond, spans.last, np.maximum(at, spans.last)) + 1
    columns = (
        share(at >= 0),
        share((at >= 0) & (tokens.is_verb | tokens.are(HELPERS))[at + 1] & ~tokens.each("is_gerund")[at + 1]),
        share(inner | is_beyond),
        share((spans.start == verb + 2) & tokens.among(grammar.language.impersonal_pronouns)[verb + 1]),
        share((at < 0) & tokens.is_object[spans.last + 1] | is_passive),
        share(np.where(inner, spans.in_gap(is_person) > 0, is_person[first])),
        share(spans.uses.have(tokens.among(grammar.datives))[spans.use] > 0),
        share(spans.inside(tokens.among({grammar.language.possessive_ending})) > 0),
    )
    prepositions = [tokens.word(each).key if each >= 0 else "" for each in chosen.tolist()]
    return map(Valency, np.bincount(phrases.of).tolist(), prepositions, *(each.tolist() for each in columns)), at


def _beyond_object(spans: Spans) -> Array:
    """The preposition between the two objects of a verb by itself, or -1: `inform Parliament about it`."""
    tokens, grammar, after = spans.uses.tokens, spans.uses.tokens.grammar, spans.last + 1
    if not grammar.recipient:
        return np.full_like(after, -1)
    is_preposition = tokens.each("is_preposition")
    at = next_of(is_preposition | tokens.is_verb | tokens.are(Role.PUNCTUATION | Role.CONJUNCTION))[after]
    fits = (spans.last == spans.verb) & (spans.about("slot_count") > 1) & tokens.is_object[after]
    fits &= is_preposition[at] & followed(tokens.is_object | tokens.is_modifier)[at] & (at - after < REACH)
    fits &= ~tokens.among({grammar.genitive})[at] | tokens.among(grammar.persons)[at - 1]
    return np.where(fits, at, -1)


def _governed(spans: Spans, is_passive: Array) -> Array:
    """The token of the preposition that may lead to each span's object, or -1."""
    tokens, grammar, last = spans.uses.tokens, spans.uses.tokens.grammar, spans.last
    is_preposition, ids, count = tokens.each("is_preposition"), tokens.ids("cited"), tokens.lexicon.counts
    if grammar.language.verb_last:
        is_free = is_preposition & ~followed(tokens.is_verb) & ~tokens.among(grammar.verb_cues)
        stop = spans.stop + (spans.verb == spans.stop)
        earlier, later = last_of(is_free)[spans.start - 1], next_of(is_free)[stop]
        is_earlier = (spans.start - earlier <= REACH) & (tokens.clause[earlier] == tokens.clause[last])
        is_nearer = ~is_earlier | (later - stop < spans.start - earlier)
        is_later = is_nearer & (later - stop < 3) & (tokens.clause[later] == tokens.clause[last])
        at, fits = np.where(is_later, later, earlier), is_later | is_earlier
    else:
        is_inside = (spans.start > spans.verb + 1) & is_preposition[spans.verb + 1] & (spans.about("slot_count") > 0)
        last = np.where(is_inside, spans.verb, last)  # `speak with sb in private`
        at = last + 1 + (tokens.is_modifier & ~tokens.is_verb | tokens.are(Role.OTHER))[last + 1]
        # It follows the word often enough in the rest of the text. French `des` is also an article.
        seen = count(ids[last])
        fits = (count(extended(ids[last], ids[at])) >= MIN_GOVERNED * seen) | (seen < 1 / MIN_GOVERNED)
        fits |= at > last + 1
        fits |= (spans.uses.mirrors_preposition | spans.uses.is_touched)[at] | tokens.is_particle[last]
        fits &= ~tokens.are(Role.ARTICLE)[at] | (spans.inside(tokens.is_noun) > 0)
        if grammar.has_clitics:  # before a bare word it opens an adverbial: `examiner de près`
            is_bare = followed(tokens.is_content & ~tokens.is_verb & ~tokens.of_class("name"))[at]
            fits &= ~(
                is_bare
                & ~spans.has_row
                & ~tokens.are(Role.ARTICLE)[at]
                & tokens.each(lambda word: word.key == grammar.genitive)[at]
            )
    fits &= ~(tokens.is_particle & followed(tokens.are(Role.PUNCTUATION)))[at]
    is_agent = tokens.among({grammar.agent})[at] & (is_passive | tokens.each("is_participle")[last])
    fits &= is_preposition[at] & ~is_agent & spans.is_verbal
    return np.where(fits & (not grammar.language.postpositions), at, -1)


class Slots(NamedTuple):
    """What a citation form has beside its verb and its other words. Any may be empty."""

    owner: str  # in place of its possessive
    direct: str
    preposition: str
    governed: str
    is_lacking: bool  # the headword has a slot that found no place


def slots_of(seen: Valency, headword: Headword, rest: list[Word], takes_object: bool, grammar: Grammar) -> Slots:
    """`takes_object` is false of a copula and of a reflexive verb."""
    language, wanted, owner = grammar.language, list(headword.slots), ""

    def slot(kind: str) -> str:
        """Pronouns show a person, but no noun shows a thing. There the headword decides."""
        is_dative = kind == DATIVE or (kind == PERSON and language.verb_last and seen.dative >= USUAL)
        is_person = kind == THING and seen.person >= USUAL and (headword.takes_either or not headword.slots)
        return language.slots.get(DATIVE if is_dative else PERSON if is_person else kind, "")

    # A headword's own possessive is the subject's: `express one's thanks to sb`.
    has_other_place = seen.inner >= USUAL or (seen.governs >= USUAL and len(wanted) == 1)  # `point one's finger at sb`
    is_owned = seen.owner >= MIRRORED or (PERSON in wanted and not (headword.has_possessive or has_other_place))
    if is_owned and any(word.cited == language.cited_possessive for word in rest):
        owner, wanted = grammar.possessor, wanted[bool(grammar.possessor) :]
    kind = _direct(seen, headword, wanted, rest, grammar) if takes_object else ""
    direct = "" if any(word.form == slot(kind) for word in rest) else slot(kind)  # `decir algo` has its own
    if kind and wanted:
        wanted.remove(PERSON if kind == DATIVE else kind)
    if takes_object and seen.impersonal >= FIXED and not headword.slots and seen.uses > 1:
        direct = language.impersonal_pronouns[0]
    if kind and len(rest) == 1 and rest[0].is_preposition and seen.inner < MIRRORED:  # `stand by sb`
        return Slots(owner, "", "", direct, False)
    if wanted and not kind and rest and rest[-1].role is Role.PREPOSITION:  # `be in sth`
        return Slots(owner, "", "", slot(wanted[-1]), False)
    is_asked = bool(wanted) and seen.governs >= (USUAL if kind else SOME if rest or not takes_object else MIRRORED)
    if is_asked or (seen.governs >= FIXED and seen.uses > 2):
        is_open = seen.infinitive >= MIRRORED * seen.governs or (language.verb_last and not is_asked)
        return Slots(owner, direct, seen.preposition, "" if is_open else slot((wanted or [THING])[-1]), False)
    return Slots(owner, direct, "", "", bool(wanted and language.slots and not (direct or owner)))


def _direct(seen: Valency, headword: Headword, wanted: list[str], rest: list[Word], grammar: Grammar) -> str:
    """The kind of the object that needs no preposition, if there is one."""
    verb_last = grammar.language.verb_last
    is_inside = seen.inner >= MIRRORED and not verb_last
    is_governed = seen.governs - seen.infinitive >= max(seen.outer, MIRRORED)
    if rest and rest[0].form == grammar.language.infinitive_marker and rest[-1].verbness >= VERB and not is_inside:
        return ""
    if headword.points_ahead and len(wanted) == 1 and (rest or verb_last) and not is_inside:  # `make sure that`
        return ""
    if _has_object(rest, is_inside and headword.is_transitive):  # only an indirect one can stand before it
        is_possible = not is_governed if verb_last else is_inside and not grammar.infinitive
        return DATIVE * (PERSON in wanted and is_possible)
    if not wanted:
        return THING * (seen.inner >= USUAL and not verb_last and not headword.slots)
    if wanted == [PERSON, THING] and not (rest or headword.governs) and grammar.recipient and seen.governs >= USUAL:
        return THING if seen.preposition == grammar.recipient else PERSON  # `provide sb with sth`
    if headword.is_transitive:  # Spanish has `a` before any person
        is_marker = grammar.language.slots.get(PERSON, "").startswith(f"{seen.preposition} ")
        is_marker &= PERSON in wanted or seen.governs < FIXED or seen.uses < 3  # but not `dar lugar a algo`
        is_governed &= len(wanted) == 1 and seen.governs * seen.uses >= 1.5 + verb_last and not is_marker
    if is_governed and not is_inside:
        return ""
    if is_inside or headword.is_transitive or seen.outer >= MIRRORED or verb_last:
        is_person = PERSON in wanted and seen.person >= USUAL
        return THING if THING in wanted and headword.is_transitive and not is_person else wanted[0]
    return ""


def _has_object(rest: list[Word], has_another: bool) -> bool:
    """A word that only translates nouns may be an adjective, as in `make sth available`."""
    for word in rest:
        if word.role in NOUN_OPENERS or (word.word_class == "noun" and word.is_content and not has_another):
            return True
        if word.is_preposition:
            break
    return False
