"""Whether a verb is passive or reflexive where it stands."""

import numpy as np

from idiom_spark.execution.arrays import Array, Groups, marked
from idiom_spark.translations.grammar import Role
from idiom_spark.translations.spans import Spans
from idiom_spark.translations.tokens import HELPERS, Tokens, last_of, next_of, preceded
from idiom_spark.translations.uses import Uses

MIN_REFLEXIVE_SHARE = 0.6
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


def reflexives(spans: Spans, phrases: Groups) -> tuple[Array, Array]:
    """Whether each phrase is cited as reflexive, and each span's pronoun or -1."""
    tokens, verb = spans.uses.tokens, spans.verb
    grammar = tokens.grammar
    # `mich` is reflexive only in a clause that has `ich`, and `nous` only after another.
    is_clear = tokens.among({*grammar.language.reflexives} - grammar.subjects.keys())
    for pronoun, subjects in grammar.subjects.items():
        at, known = np.flatnonzero(tokens.among({pronoun})), np.append(-1, np.flatnonzero(tokens.among(subjects)))
        subject = known[np.searchsorted(known, at) - 1]
        own = at[(subject >= 0) & (at - subject <= CLAUSE_REACH) & (tokens.sentence[subject] == tokens.sentence[at])]
        is_clear = is_clear | marked(own, len(is_clear))
    is_pronoun = is_clear | tokens.among(grammar.reflexives - grammar.subjects.keys())
    has_clitics = grammar.infinitive is not None and not grammar.language.verb_last
    if grammar.language.verb_last:
        earlier, later = last_of(is_pronoun)[verb], next_of(is_pronoun)[verb]
        is_earlier = (verb - earlier <= CLAUSE_REACH) & (tokens.clause[earlier] == tokens.clause[verb])
        at = np.where(is_earlier, earlier, np.where(later - verb <= REACH, later, -1))
    elif has_clitics:  # auxiliaries and other pronouns may part them from their verb
        at = preceded(last_of(is_pronoun | ~tokens.are(HELPERS | Role.OTHER | Role.PRONOUN)))[verb]
    else:
        at = np.where((spans.start == verb + 1) & spans.has_row, -1, verb + 1)
    at = np.where(is_pronoun[at] & (tokens.clause[at] == tokens.clause[verb]) & (verb >= 0), at, -1)
    endings = tokens.strings("form")[verb].compact()
    is_enclitic = endings.numbers(lambda form: not grammar.reflexives.isdisjoint(grammar.enclitic.findall(form)), bool)
    size, found = np.bincount(phrases.of), np.bincount(phrases.of, (at >= 0) | is_enclitic)
    # Spanish `me` may be an object, and `se` may render a passive. Such uses vote only if all agree.
    is_telling = ((found == size) & (size > 1))[phrases.of] | ~(has_clitics & may_be_passive(spans.uses)[spans.use])
    votes = np.bincount(phrases.of, is_telling & (is_clear[at] | is_enclitic))
    is_mirrored = spans.about("is_reflexive")[phrases.first()] & (2 * found >= size)
    return is_mirrored | (votes > 0) & (votes >= MIN_REFLEXIVE_SHARE * (votes + size - found)), at
