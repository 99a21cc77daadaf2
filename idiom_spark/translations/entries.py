"""The translations of one expression into one language, and which of its uses has which."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import NamedTuple

from idiom_spark.translations.citing import cite
from idiom_spark.translations.confidence import SHOWN, confidence, features
from idiom_spark.translations.cores import LINKED_REACH, find_cores
from idiom_spark.translations.headwords import Headword
from idiom_spark.translations.lexicon import Lexicon
from idiom_spark.translations.negation import Polarity, polarity
from idiom_spark.translations.uses import Pair, Use
from idiom_spark.translations.wording import Phrase, phrases

MAX_READ = 50  # uses that translations are learned from; the others are only counted
MAX_TRANSLATIONS, FEW = 10, 3
LIKELY = 0.5
# A translation's place goes by its count and this power of its confidence.
DOUBT_POWER = 2


@dataclass(eq=False)
class Translation:
    text: str
    confidence: float
    phrases: list[Phrase] = field(default_factory=list)  # different ones may read the same
    count: int = 0


class Rendered(NamedTuple):
    """How one use is translated."""

    tokens: list[str]
    shown: set[int]  # the translation's tokens, or else the linked ones
    translation: Translation | None
    use: Use | None  # if it was read closely


def translate(pairs: Sequence[Pair], headword: Headword, lexicon: Lexicon) -> tuple[list[Translation], list[Rendered]]:
    """The translations, the best first, and the rendering of each pair. The first pairs are read closely."""
    # A target that stands beside several sources is one piece of evidence.
    first_with: dict[str, int] = {}
    for number, pair in enumerate(pairs):
        if len(first_with) < MAX_READ:
            first_with.setdefault(pair.target, number)
    read = {number: Use(pairs[number], headword, lexicon) for number in first_with.values()}
    found = find_translations(list(read.values()), headword)
    own = {id(each.use): (one, each.shown) for one in found for phrase in one.phrases for each in phrase.readings}
    patterns = sorted(_patterns(found), key=lambda pattern: -len(pattern.keys) - len(pattern.joints))
    rendered = []
    for number, pair in enumerate(pairs):
        use = read.get(number) or Use(pair, headword, lexicon)
        translation, shown = own.get(id(use), (None, use.own)) if number in read else _matched(use, patterns)
        if translation:
            translation.count += number not in read
        rendered.append(Rendered(use.tokens, shown, translation, read.get(number)))
    return _ranked(found), rendered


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
            found[text.lower()].phrases.append(phrase)
            found[text.lower()].count += len(phrase.readings)
    listed = _ranked([each for each in found.values() if each.confidence >= least])
    is_kept = (
        each.count > 1 or place == 0 or (place < FEW and each.confidence >= LIKELY) for place, each in enumerate(listed)
    )
    return list(compress(listed, is_kept))[:MAX_TRANSLATIONS]


def _ranked(translations: list[Translation]) -> list[Translation]:
    return sorted(translations, key=lambda each: (-each.count * each.confidence**DOUBT_POWER, each.text))


class _Pattern(NamedTuple):
    translation: Translation
    keys: set[str]
    joints: set[str]  # the prepositions that tell it from a translation with the same main words
    cited: set[str]


def _patterns(translations: list[Translation]) -> Iterator[_Pattern]:
    for translation in translations:
        for phrase in translation.phrases:
            words = phrase.model.use.words
            joints = {words[at].form for part in phrase.model.parts for at in part.joint}
            yield _Pattern(translation, set(phrase.core.keys), joints, {words[at].form for at in phrase.model.shown})


def _matched(use: Use, patterns: Sequence[_Pattern]) -> tuple[Translation | None, set[int]]:
    """The longest translation whose words stand around a linked one."""
    words, own = use.words, sorted(use.own)
    for pattern in patterns:
        for anchor in (at for at in own if words[at].key in pattern.keys):
            near = use.in_clause(anchor, range(anchor - LINKED_REACH, anchor + LINKED_REACH + 1))
            nearest = {words[at].key: at for at in sorted(near, key=lambda at: -abs(at - anchor))}
            if pattern.keys <= nearest.keys() and pattern.joints <= nearest.keys():
                main = {nearest[key] for key in pattern.keys}
                around = use.in_clause(anchor, range(min(main) - 2, max(main) + 2))
                cited = (at for at in around if not words[at].is_content and words[at].form in pattern.cited)
                return pattern.translation, {*main, *cited, *(use.particle_of.get(at, at) for at in main)}
    return None, use.own
