"""The translations of expressions into one language, and which of the uses that were read has which.

Every span that could translate a use gets a score from its cues. Each use then votes for its best phrase.
"""

import math
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib.resources import files

import numpy as np

from idiom_spark.execution.arrays import Array, Groups
from idiom_spark.translations import cues
from idiom_spark.translations.citing import as_infinitive, as_it_stands
from idiom_spark.translations.grammar import Role
from idiom_spark.translations.negation import polarity
from idiom_spark.translations.slots import slots_of, valencies
from idiom_spark.translations.spans import Spans, find_spans
from idiom_spark.translations.tokens import highest, numbered
from idiom_spark.translations.uses import Uses
from idiom_spark.translations.voice import reflexives

WEIGHTS = tomllib.loads((files(__package__) / "weights.toml").read_text(encoding="utf-8"))
MAX_TRANSLATIONS, FEW = 10, 3
SURE, MOST_OF_ONE_USE, LIKELY, SHOWN = 0.9, 0.85, 0.7, 0.3
# A translation's place goes by its count and this power of its confidence.
DOUBT_POWER = 6
OWN_SAY = 0.3  # how much a use's own links and neighbours count in its vote, beside the phrase's score


@dataclass(slots=True)
class Translation:
    text: str
    confidence: float
    phrases: list[int]  # different ones may read the same
    count: int


@dataclass(frozen=True)
class Found:
    """`spans` has one for each use that voted, `phrase` the number of that one's phrase, and `models` one for each."""

    spans: Spans
    phrase: Array
    models: Spans
    beside: list[Array]  # by span: the tokens of the other words that are cited, or -1
    translations: list[list[Translation]]  # by expression, the best first


def _weighed(found: Mapping[str, Array], table: str = "score") -> Array:
    return np.asarray(sum(np.float32(WEIGHTS[table].get(name, 0)) * values for name, values in found.items()))


def _scores(spans: Spans, wordings: Groups, phrases: Groups) -> tuple[Array, Array]:
    """Each wording's score, and how far each span's own cues are above those of its wording."""
    found = cues.of_spans(spans)
    own = _weighed(found)
    mean = np.bincount(wordings.of, own) / np.bincount(wordings.of)
    return mean + _weighed(cues.of_wordings(spans, wordings, phrases, found)), own - mean[wordings.of]


def find_translations(uses: Uses, least: float = SHOWN) -> Found:
    every = find_spans(uses)
    wordings, phrases = every.groups()
    sign, (score, own) = polarity(every, phrases), _scores(every, wordings, phrases)
    model = highest(phrases, score[wordings.of] + own / 1000)
    is_exact = wordings.of == wordings.of[model][phrases.of]
    score = score[wordings.of[model]]
    possible = np.flatnonzero(~sign.is_opposite[phrases.of])
    worth = score[phrases.of] + OWN_SAY * own + is_exact / 100
    votes = possible[highest(numbered(every.use[possible]), worth[possible])]

    chosen, of = np.unique(phrases.of[votes], return_inverse=True)
    spans, models, phrases = every[votes], every[model[chosen]], Groups(of, len(chosen))
    is_reflexive, pronoun = reflexives(spans, phrases)
    seen, preposition = valencies(spans, phrases, is_exact[votes])
    count, expression = np.bincount(of), uses.expression[models.use]
    described = {
        "bias": np.ones(len(chosen)),
        "score": score[chosen],
        "count": np.log(np.minimum(count, cues.MANY)),
        "single": count == 1,
        "share": count / np.bincount(uses.expression)[expression],
        "polarity": sign.doubt[chosen],
        "verbal": models.is_verbal,
        "little_text": np.full(len(chosen), uses.tokens.lexicon.is_small),
    }
    odds = _weighed(described, "confidence")

    # Only now does Python see single phrases.
    tokens, grammar = uses.tokens, uses.tokens.grammar
    found, is_governing = defaultdict[int, dict[str, Translation]](dict), np.zeros(len(chosen), bool)
    columns = expression, models.verb, models.start, models.stop, count, odds, is_reflexive, sign.is_negated[chosen]
    rows = zip(seen, *(each.tolist() for each in columns), strict=True)
    for phrase, (valency, number, verb, start, stop, size, logit, reflexive, negated) in enumerate(rows):
        if _chance(logit) < least:
            continue
        headword = uses.headwords[number]
        words = [tokens.word(at) for at in range(start, stop) if spans.kept[at]]
        if verb < 0:
            text = as_it_stands(words, tokens.word(start - 1), headword, not tokens.has_own_case[stop - 1], grammar)
        else:
            takes_object = not reflexive and tokens.word(verb).role is not Role.COPULA
            slots = slots_of(valency, headword, words, takes_object, grammar)
            text = as_infinitive(tokens.word(verb).verb, words, slots, reflexive, negated, grammar)
            logit += WEIGHTS["confidence"]["lacks_slot"] * slots.is_lacking
            is_governing[phrase] = bool(slots.preposition)
        confidence = min(round(_chance(logit), 3), 1 if size > 1 else MOST_OF_ONE_USE)
        same = found[number].setdefault(text.lower(), Translation(text, 0, [], 0))
        same.confidence, same.count = max(same.confidence, confidence), same.count + size
        same.phrases.append(phrase)
    beside = [np.where(is_reflexive[of], pronoun, -1), np.where(is_governing[of], preposition, -1)]
    listed = [_listed(found[number].values(), least) for number in range(len(uses.headwords))]
    return Found(spans, of, models, beside, listed)


def _chance(logit: float) -> float:
    return 1 / (1 + math.exp(-logit))


def _listed(found: Iterable[Translation], least: float) -> list[Translation]:
    """Without doubtful pieces of better ones. What occurs once is often noise, and only makes up the first few."""
    likely = (each for each in found if each.confidence >= least)
    ranked = sorted(likely, key=lambda each: (-each.count * each.confidence**DOUBT_POWER, each.text))
    words = [set(each.text.split()) for each in ranked]
    whole = (
        each
        for place, each in enumerate(ranked)
        if each.confidence >= LIKELY or not any(words[place] < better for better in words[:place])
    )
    return [each for place, each in enumerate(whole) if each.count > 1 or place < FEW][:MAX_TRANSLATIONS]
