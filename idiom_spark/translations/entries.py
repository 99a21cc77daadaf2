"""The translations of expressions into one language, and which of the uses that were read has which."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from idiom_spark.execution.arrays import Array
from idiom_spark.translations.citing import as_infinitive, as_it_stands
from idiom_spark.translations.grammar import Role
from idiom_spark.translations.slots import slots_of, valencies
from idiom_spark.translations.voice import reflexives
from idiom_spark.translations.votes import Votes, weighed

MAX_TRANSLATIONS, FEW = 10, 3
SURE, MOST_OF_ONE_USE, LIKELY, SHOWN = 0.9, 0.85, 0.6, 0.25
# A translation's place goes by its count and this power of its confidence.
DOUBT_POWER = 4


@dataclass(slots=True)
class Translation:
    text: str
    confidence: float
    phrases: list[int]  # different ones may read the same; the first is the likeliest
    count: int


@dataclass(frozen=True)
class Found:
    votes: Votes
    evidence: dict[str, Array]  # by phrase: that of the votes, and that of its citation form
    beside: list[Array]  # by vote: the tokens of the other words that are cited, or -1
    translations: list[list[Translation]]  # by expression, in no order


def find_translations(votes: Votes, least: float = SHOWN) -> Found:
    """The phrases in citation form, as far as they have at least this confidence."""
    uses = votes.spans.uses
    tokens, grammar = uses.tokens, uses.tokens.grammar
    spans, models, of = votes.spans, votes.models, votes.phrases.of
    is_reflexive, pronoun = reflexives(spans, votes.phrases)
    seen, preposition = valencies(spans, votes.phrases, votes.is_exact)
    count, expression = np.bincount(of), uses.expression[models.use]
    is_governing, lacks_slot, has_further_slot = np.zeros((3, len(count)), bool)

    # Only now does Python see single phrases.
    texts, is_likely = {}, _confidence(votes.evidence, count) >= least
    columns = is_likely, expression, models.verb, models.start, models.stop, is_reflexive, votes.is_negated
    rows = zip(seen, *(each.tolist() for each in columns), strict=True)
    for phrase, (valency, likely, number, verb, start, stop, reflexive, negated) in enumerate(rows):
        if not likely:
            continue
        headword, words = uses.headwords[number], [tokens.word(at) for at in range(start, stop) if spans.kept[at]]
        if verb < 0:
            is_lowercased = not tokens.has_own_case[stop - 1]
            texts[phrase] = as_it_stands(words, tokens.word(start - 1), headword, is_lowercased, tokens.lexicon)
            continue
        takes_object = not reflexive and tokens.word(verb).role is not Role.COPULA
        slots = slots_of(valency, headword, words, takes_object, grammar)
        texts[phrase] = as_infinitive(tokens.word(verb).verb, words, slots, reflexive, negated, tokens.lexicon)
        is_governing[phrase], lacks_slot[phrase] = bool(slots.preposition), slots.is_lacking
        has_further_slot[phrase] = bool(slots.direct) + bool(slots.preposition) > headword.slot_count

    evidence = votes.evidence | {"lacks_slot": lacks_slot, "further_slot": has_further_slot}
    confidence, found = _confidence(evidence, count).tolist(), defaultdict[int, dict[str, Translation]](dict)
    for phrase in sorted(texts, key=lambda phrase: (-confidence[phrase], texts[phrase])):
        new = Translation(texts[phrase], confidence[phrase], [], 0)
        same = found[expression[phrase]].setdefault(new.text.lower(), new)
        same.count += int(count[phrase])
        same.phrases.append(phrase)
    beside = [np.where(is_reflexive[of], pronoun, -1), np.where(is_governing[of], preposition, -1)]
    kept = [[each for each in found[at].values() if each.confidence >= least] for at in range(len(uses.headwords))]
    return Found(votes, evidence, beside, kept)


def _confidence(evidence: dict[str, Array], count: Array) -> Array:
    chance = 1 / (1 + np.exp(-weighed(evidence, "confidence").astype(float)))
    chance *= (chance >= LIKELY) | ~evidence.get("other_polarity", np.False_)  # a wrong guess would mean the opposite
    return np.minimum(chance.round(3), np.where(count > 1, 1, MOST_OF_ONE_USE))


def best_listed(found: Iterable[Translation]) -> list[Translation]:
    """Without doubtful pieces of better ones or extensions of sure ones. Single uses only make up the first few."""
    ranked = sorted(found, key=lambda each: (-each.count * each.confidence**DOUBT_POWER, each.text))
    words = [set(each.text.split()) for each in ranked]
    sure = [own for own, each in zip(words, ranked, strict=True) if each.confidence >= SURE]
    whole = (
        each
        for place, (own, each) in enumerate(zip(words, ranked, strict=True))
        if each.confidence >= LIKELY or not (any(map(own.issubset, words[:place])) or any(map(own.issuperset, sure)))
    )
    return [each for place, each in enumerate(whole) if each.count > 1 or place < FEW][:MAX_TRANSLATIONS]
