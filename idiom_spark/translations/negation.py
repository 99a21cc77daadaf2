"""Whether a translation needs a negation to mean what the headword means, or can only mean the opposite."""

from enum import Enum, auto

from idiom_spark.translations.headwords import Headword
from idiom_spark.translations.wording import Phrase, Reading

MIN_SHARE_LIKE_SOURCE, MIN_SHARE_UNLIKE_SOURCE = 0.4, 0.6
NEAR = 4


class Polarity(Enum):
    PLAIN = auto()
    NEGATED = auto()  # `keine Angst haben` is `not be afraid`, and `außer Acht lassen` is `not take into account`
    OPPOSITE = auto()  # `be wrong` translates `nicht in Ordnung sein`, and so not `in Ordnung sein`


def negator(reading: Reading) -> int | None:
    """The negator that is nearest to the translation, in its clause."""
    use, first, last = reading.use, min(reading.choice.tokens), reading.last
    stop = len(use.words) if use.grammar.language.verb_last else min(last + 3, len(use.words))
    found = (
        at for at in range(stop) if use.words[at].is_negator and use.clause[first] <= use.clause[at] <= use.clause[last]
    )
    return min(found, key=lambda at: max(first - at, at - last), default=None)


def polarity(phrase: Phrase, headword: Headword) -> tuple[Polarity, float]:
    """The phrase's polarity, and the share of its uses that speak against that."""
    negators, size = headword.grammar.negators, len(phrase.readings)
    kept = lost = gained = 0
    for reading in phrase.readings:
        use, at = reading.use, negator(reading)
        in_source = sum(word[:-2].lower() in negators for word in use.source)
        if at is not None and in_source:
            kept += 1
        elif at is not None:
            gained += min(reading.choice.tokens) - at <= NEAR
        elif headword.is_negative:
            lost += in_source > 0
        elif in_source > sum(word.is_negator for word in use.words):
            lost += not negators.isdisjoint(use.source_clause)
    if headword.is_negative:
        share = 1 - lost / size
        return (Polarity.NEGATED, 1 - share) if share >= MIN_SHARE_LIKE_SOURCE else (Polarity.PLAIN, share)
    if headword.has_noun and not (headword.is_verbal or headword.has_verb):  # the negation is the sentence's
        return Polarity.PLAIN, 0.0
    if 2 * lost >= size or gained == size == 1:
        return Polarity.OPPOSITE, 0.0
    if gained >= max(MIN_SHARE_UNLIKE_SOURCE * (size - kept), 2):
        return Polarity.NEGATED, 1 - gained / (size - kept)
    return Polarity.PLAIN, (lost + gained) / size
