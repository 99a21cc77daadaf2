"""The translations of one expression into one language, and which of its uses has which."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress

from idiom_spark.schemas.packed import SEPARATOR
from idiom_spark.translations.citing import cite
from idiom_spark.translations.confidence import SHOWN, confidence, features
from idiom_spark.translations.cores import find_cores
from idiom_spark.translations.headwords import Headword
from idiom_spark.translations.negation import Polarity, polarity
from idiom_spark.translations.uses import Use
from idiom_spark.translations.wording import Reading, phrases

# In a pattern: a main word, a preposition that tells it from a translation with the same ones, and any other word.
MAIN, JOINT, CITED = "M", "J", "C"
MAX_TRANSLATIONS, FEW = 10, 3
LIKELY = 0.5
# A translation's place goes by its count and this power of its confidence.
DOUBT_POWER = 2


@dataclass(eq=False)
class Translation:
    text: str
    confidence: float
    readings: list[Reading] = field(default_factory=list)

    @property
    def count(self) -> int:
        return len(self.readings)

    def patterns(self) -> list[str]:
        """The keys that its uses have, each after the letter of its kind. Those that a use needs come first."""
        found, cited = set(), set[str]()
        for each in self.readings:
            keys, joints = each.use.plain_keys, (at for part in each.parts for at in part.joint if at in each.shown)
            main = sorted(MAIN + key for at in each.choice.tokens for key in keys(at))
            found.add((*main, *(JOINT + key for at in joints for key in keys(at))))
            cited.update(key for at in each.shown.difference(each.choice.tokens) for key in keys(at))
        return [SEPARATOR.join((*needed, *(CITED + key for key in sorted(cited)))) for needed in sorted(found)]


def find_translations(uses: Sequence[Use], headword: Headword, least: float = SHOWN) -> list[Translation]:
    """What occurs once is often noise, and so is listed only for want of a few others."""
    found: dict[str, Translation] = {}
    every = [phrase for core in find_cores(uses, headword, FEW) for phrase in phrases(core, headword)]
    for phrase in sorted(every, key=lambda phrase: -len(phrase.readings)):
        sign, doubt = polarity(phrase, headword)
        if sign is not Polarity.OPPOSITE:
            text = cite(phrase, headword, sign is Polarity.NEGATED)
            if text.lower() not in found:
                found[text.lower()] = Translation(text, confidence(features(phrase, headword, len(uses), doubt)))
            found[text.lower()].readings += phrase.readings
    listed = _ranked([each for each in found.values() if each.confidence >= least])
    is_kept = (
        each.count > 1 or place == 0 or (place < FEW and each.confidence >= LIKELY) for place, each in enumerate(listed)
    )
    return list(compress(listed, is_kept))[:MAX_TRANSLATIONS]


def _ranked(translations: list[Translation]) -> list[Translation]:
    return sorted(translations, key=lambda each: (-each.count * each.confidence**DOUBT_POWER, each.text))
