"""Whether a phrase needs a negation to mean what the headword means, or can only mean the opposite."""

from typing import NamedTuple

import numpy as np

from idiom_spark.execution.arrays import Array, Groups
from idiom_spark.translations.grammar import Role
from idiom_spark.translations.spans import Spans
from idiom_spark.translations.tokens import HELPERS, last_of, next_of

MIN_SHARE_LIKE_SOURCE, MIN_SHARE_UNLIKE_SOURCE = 0.4, 0.7
NEAR, MANY_USES = 4, 5


class Polarity(NamedTuple):
    """By phrase."""

    is_negated: Array  # `keine Angst haben` is `not be afraid`, and `außer Acht lassen` is `not take into account`
    is_opposite: Array  # `be wrong` translates `nicht in Ordnung sein`, and so not `in Ordnung sein`
    is_unlike: Array  # only one of the phrase and the headword is negative, as `be wrong` is not
    doubt: Array  # the share of its uses that speak against that


def polarity(spans: Spans, phrases: Groups) -> Polarity:
    uses, tokens, source, first = spans.uses, spans.uses.tokens, spans.uses.source, phrases.first()
    is_negator, in_source = tokens.is_negator, source.is_negator
    grammar = tokens.grammar
    is_bound = tokens.are(Role.PUNCTUATION | Role.CONJUNCTION) & ~is_negator
    start, stop = last_of(is_bound)[spans.first] + 1, next_of(is_bound)[spans.last + 1]
    stop = stop if grammar.language.verb_last else np.minimum(stop, spans.last + 3)
    has_any = spans.between(is_negator, start, stop) > 0
    is_firm = is_negator & ~tokens.among(grammar.expletives)
    is_near = spans.between(is_firm, np.maximum(start, spans.first - NEAR), stop) > 0
    # A word such as `nothing` after the verb is a part of the phrase that the span lacks.
    is_object = is_firm & ~tokens.among(grammar.language.negations) & (not grammar.language.verb_last)
    is_cut = spans.between(is_object, spans.first, stop) > spans.inside(is_object)
    negations = source.have(in_source)
    is_lost = (source.have(in_source & source.is_in_clause) > 0) & (negations > uses.have(is_negator))
    is_unasked = (negations == 0)[spans.use] & bool(source.grammar.negators)
    # What renders the source's negation stands outside, as `off` does in `off duty`, or `not` in a far clause.
    renders = uses.mirrors_negation & ~tokens.are(HELPERS | Role.ARTICLE | Role.PRONOUN | Role.PUNCTUATION)
    is_outside = (uses.have(renders)[spans.use] > 0) & (spans.having(renders) == 0)
    is_outside |= (uses.have(is_firm) >= np.maximum(negations, 1))[spans.use] & ~spans.is_verbal
    # Without one, the usual translation of a word says the opposite: `applicable` for `nicht anwendbar`.
    is_affirmed = (spans.having(uses.is_literal) > 0) & (spans.having(tokens.among(grammar.privatives)) == 0)
    flags = (
        has_any | is_unasked,  # a negative headword may have uses that are not
        has_any & (negations > 0)[spans.use],
        is_near & is_unasked & ~is_cut,
        ~has_any & is_lost[spans.use] | is_cut & is_unasked,
        is_outside,
        is_affirmed,
        uses.have(is_negator)[spans.use] > 0,
    )
    size = np.bincount(phrases.of)
    found, kept, gained, lost, outside, affirmed, anywhere = (np.bincount(phrases.of, each) for each in flags)

    model = spans[first]
    is_negative, is_inside, is_verbal = model.about("is_negative"), model.inside(is_negator) > 0, model.verb >= 0
    is_gained = gained >= np.maximum(MIN_SHARE_UNLIKE_SOURCE * (size - kept), 2)
    is_negated = np.where(is_negative, found >= MIN_SHARE_LIKE_SOURCE * size, is_gained) & ~is_inside
    is_reversed = np.where(is_inside, 2 * kept >= size, (2 * lost >= size) | (gained == size) & (size == 1))
    # Around a noun phrase, the negation is the sentence's, unless nearly all uses add it: `not far from here`.
    matters = is_negative | is_inside | is_verbal | model.about("has_verb") | ~model.about("has_noun")
    against = np.select(
        [is_inside, is_negative & is_negated, is_negative, is_negated],
        [kept * ~is_negative, size - found, found, size - kept - gained],
        lost + gained,
    )
    is_opposite = is_reversed & ~is_negative | is_negated & ~is_verbal
    # Many uses without any negation show a phrase that has it in itself: `be wrong` for `nicht stimmen`.
    is_plain = (2 * affirmed >= size) & (size - 4 * anywhere < MANY_USES)
    is_opposite |= is_negative & ~is_inside & ~is_negated & ((2 * outside >= size) | is_plain)
    is_negated, is_opposite = is_negated & is_verbal, is_opposite & (matters | is_negated)
    is_unlike = (is_negative != (is_inside | is_negated)) & bool(source.grammar.negators)
    return Polarity(is_negated, is_opposite, is_unlike, against / size * matters)
