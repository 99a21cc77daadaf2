"""Whether a verb is passive or reflexive where it stands."""

import numpy as np

from idiom_spark.execution.arrays import Array, Groups, marked
from idiom_spark.translations.grammar import Role
from idiom_spark.translations.lexicon import REFLEXIVE_ID, extended
from idiom_spark.translations.spans import Spans
from idiom_spark.translations.tokens import HELPERS, Tokens, followed, last_of, next_of, preceded
from idiom_spark.translations.uses import Uses

MIN_REFLEXIVE_SHARE, USUALLY = 0.6, 0.4
REACH, CLAUSE_REACH = 4, 8


def are_passive(tokens: Tokens) -> Array:
    """The participles that have a copula."""
    is_helper = tokens.is_copula | tokens.strings("verb").isin(tokens.grammar.language.passive_auxiliaries)
    is_participle = tokens.each("is_participle")
    if tokens.grammar.language.verb_last:
        return is_participle & tokens.in_clause_with(is_helper)
    is_between = tokens.are(Role.OTHER | Role.PRONOUN | Role.DETERMINER) | tokens.is_modifier & ~is_participle
    return is_participle & is_helper[preceded(last_of(~is_between))]


def may_be_passive(uses: Uses) -> Array:
    """For each use, whether its source is, by the words of its clause."""
    source = uses.source
    helpers = source.lemmas.isin((source.grammar.copula, *source.grammar.language.passive_auxiliaries))
    helpers = helpers & source.is_in_clause & ~source.is_own
    is_next = source.have(source.follow(helpers) & source.is_own & source.are("V")) > 0
    return (source.have(helpers) > 0) & uses.about("has_object") | is_next & (not source.grammar.language.verb_last)


def _pronouns(tokens: Tokens, verb: Array) -> tuple[Array, Array, Array]:
    """For each verb: the token that may be its reflexive or -1, whether it may have one, and whether it surely has."""
    grammar = tokens.grammar
    # `mich` is reflexive only in a clause that has `ich`, and `nous` only after another.
    is_clear = tokens.among({*grammar.language.reflexives} - grammar.subjects.keys())
    for pronoun, subjects in grammar.subjects.items():
        at, known = np.flatnonzero(tokens.among({pronoun})), np.append(-1, np.flatnonzero(tokens.among(subjects)))
        subject = known[np.searchsorted(known, at) - 1]
        own = at[(subject >= 0) & (at - subject <= CLAUSE_REACH) & (tokens.sentence[subject] == tokens.sentence[at])]
        is_clear = is_clear | marked(own, len(is_clear))
    is_pronoun = is_clear | tokens.among(grammar.reflexives - grammar.subjects.keys())
    if grammar.language.verb_last:
        earlier, later = last_of(is_pronoun)[verb], next_of(is_pronoun)[verb]
        is_earlier = (verb - earlier <= CLAUSE_REACH) & (tokens.clause[earlier] == tokens.clause[verb])
        at = np.where(is_earlier, earlier, np.where(later - verb <= REACH, later, -1))
    elif grammar.has_clitics:  # auxiliaries and other pronouns may part them from their verb
        is_infinitive = tokens.each(lambda word: word.form == word.verb)  # before it, `nous` is no subject
        is_pronoun = is_pronoun | tokens.among(grammar.reflexives) & followed(is_infinitive)
        at = preceded(last_of(is_pronoun | ~tokens.are(HELPERS | Role.OTHER | Role.PRONOUN)))[verb]
    else:
        at = verb + 1
    at = np.where(is_pronoun[at] & (tokens.clause[at] == tokens.clause[verb]) & (verb >= 0), at, -1)
    endings = tokens.strings("form")[verb].compact()
    is_enclitic = endings.numbers(lambda form: not grammar.reflexives.isdisjoint(grammar.enclitic.findall(form)), bool)
    return at, (at >= 0) | is_enclitic, is_clear[at] | is_enclitic


def reflexive_shares(tokens: Tokens) -> tuple[Array, Array]:
    """An id for each verb that is mostly reflexive in a text, and the share of its uses that are."""
    verb = np.flatnonzero(tokens.is_verb & ~are_passive(tokens))
    _, may_be, is_sure = _pronouns(tokens, verb)
    ids, of, count = np.unique(tokens.ids("verb")[verb], return_inverse=True, return_counts=True)
    share = np.bincount(of, may_be) / (count + 1)
    is_usual = (share >= USUALLY) & (np.bincount(of, is_sure) > 1)
    return extended(ids[is_usual], REFLEXIVE_ID), share[is_usual]


def reflexives(spans: Spans, phrases: Groups) -> tuple[Array, Array]:
    """Whether each phrase is cited as reflexive, and each span's pronoun or -1."""
    tokens, first = spans.uses.tokens, phrases.first()
    at, may_be, is_sure = _pronouns(tokens, spans.verb)
    is_apart = (at != spans.start) | ~spans.has_row  # or else it is cited with the row
    size, found = np.bincount(phrases.of), np.bincount(phrases.of, may_be & is_apart)
    # Spanish `me` may be an object, and `se` may render a passive. Such uses vote only if all agree.
    is_doubtful = tokens.grammar.has_clitics & may_be_passive(spans.uses)[spans.use]
    is_telling = ((found == size) & (size > 1))[phrases.of] | ~is_doubtful
    votes = np.bincount(phrases.of, is_telling & is_sure & is_apart)
    # A doubtful pronoun is enough if the headword is reflexive, or the verb is so in the rest of the text.
    is_usual = tokens.lexicon.counts(extended(tokens.ids("verb")[spans.verb[first]], REFLEXIVE_ID)) > 0
    is_expected = (spans.about("is_reflexive")[first] | is_usual) & (2 * found >= size)
    is_voted = (votes > 0) & (votes >= MIN_REFLEXIVE_SHARE * (votes + size - found))
    return is_expected | is_voted, np.where(is_apart, at, -1)
