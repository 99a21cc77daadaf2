"""From the main words of a translation to a phrase in citation form. The uses vote on all that may vary."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from idiom_spark.translations.cores import Choice, Core, verbness
from idiom_spark.translations.grammar import Role
from idiom_spark.translations.headwords import Headword
from idiom_spark.translations.lexicon import VERB
from idiom_spark.translations.uses import NOUN_OPENERS, Use

Vote = TypeVar("Vote", bound=Hashable)

MAX_MODIFIERS = 2
MIN_VARIANT_SHARE = 0.2  # for other prepositions to make another translation: `take account`, `take into account`
MIN_EDGE_SHARE = 0.6
UNCLEAR_VOTE, MODIFIED_VOTE = 0.1, 0.4


class Part(NamedTuple):
    """A main word other than the verb, with the tokens of the function words that lead up to it."""

    token: int
    joint: tuple[int, ...]  # prepositions and conjunctions
    article: int | None
    gap: range  # what else stands between it and the main word before it
    is_clear: bool  # no determiner hides its usual article
    modifiers: int = 0


@dataclass(slots=True)
class Reading:
    """How one use words the translation."""

    choice: Choice
    verb: int | None
    parts: list[Part]
    is_in_order: bool
    shown: set[int] = field(default_factory=set)

    @property
    def use(self) -> Use:
        return self.choice.use

    @property
    def is_clear(self) -> bool:
        return self.is_in_order and all(part.is_clear for part in self.parts)

    @property
    def last(self) -> int:
        return max(self.choice.tokens)


@dataclass
class Phrase:
    """A translation's uses, and the words of each of its parts."""

    core: Core
    readings: list[Reading]
    model: Reading
    parts: list[list[str]]
    agreement: float  # the share of the uses that are worded just so

    @property
    def ordered(self) -> list[Reading]:
        return [each for each in self.readings if each.is_in_order] or self.readings


def commonest(votes: Iterable[Vote]) -> tuple[Vote | None, int]:
    """The vote that most cast, or the first of several, and how many they are."""
    return next(iter(Counter(votes).most_common(1)), (None, 0))


def usual_word(readings: Sequence[Reading], find: Callable[[Reading], int | None], share: float, least: int = 1) -> str:
    """The function word that enough of the uses have where `find` looks, if any. It is then shown in them."""
    places = [(each, at) for each in readings if (at := find(each)) is not None]
    forms = [each.use.lexicon.bare(each.use.words[at].form) for each, at in places]
    form, count = commonest(forms)
    if form is None or count < max(share * len(readings), least):
        return ""
    for (reading, at), own in zip(places, forms, strict=True):
        reading.shown.update([at] * (own == form))
    return form


def phrases(core: Core, headword: Headword) -> Iterator[Phrase]:
    """A phrase for each usual order and choice of prepositions; none if a verbal expression's core has no verb."""
    verb = _verb_place(core.choices) if headword.is_verbal else None
    if headword.is_verbal and verb is None:
        return
    readings = [_read(choice, verb, headword) for choice in core.choices]
    if verb is None:
        _settle_edges(readings, headword)
    elif readings[0].parts and readings[0].use.grammar.language.verb_last:
        _settle_opening(readings)
    elif len(core.keys) == 1:  # the same word may be a noun in other uses
        readings = [each for each in readings if each.use.verbness(each.choice.tokens[0]) >= VERB / 2]
    if not readings:
        return
    variants: dict[Hashable, list[Reading]] = defaultdict(list)
    for reading in readings:
        variants[_variant(reading) if reading.is_in_order else None].append(reading)
    others = variants.pop(None, [])
    by_size = sorted(variants.values(), key=lambda own: -sum(map(_vote, own))) or [others[:1]]
    usual = [
        own for own in by_size[1:] if sum(each.is_clear for each in own) >= max(2, MIN_VARIANT_SHARE * len(readings))
    ]
    apart = {id(reading) for own in usual for reading in own}
    yield _phrase(core, by_size[0], [each for each in readings if id(each) not in apart], headword)
    yield from (_phrase(core, own, own, headword) for own in usual)


def _verb_place(choices: Sequence[Choice]) -> int | None:
    """Of two verbs, the one that is inflected: a light verb, or else the one that governs the other."""
    chances, first = verbness(choices), choices[0]
    grammar = first.use.grammar

    def claim(place: int) -> tuple[bool, float]:
        word = first.use.words[first.tokens[place]]
        is_outer = sum(choice.tokens[place] == min(choice.tokens) for choice in choices) / len(choices)
        return grammar.is_light(word.verb), chances[place] + (0 if grammar.language.verb_last else is_outer / 2)

    return max((place for place, chance in enumerate(chances) if chance >= VERB), key=claim, default=None)


def _read(choice: Choice, verb_place: int | None, headword: Headword) -> Reading:
    use, tokens = choice.use, sorted(choice.tokens)
    verb = None if verb_place is None else choice.tokens[verb_place]
    is_in_order = verb is None or verb == tokens[0] or use.grammar.language.verb_last
    parts = []
    for before, at in zip([-1, *tokens], tokens, strict=False):
        if at != verb:
            part = _part(use, before, at, at + 1 in tokens, headword)
            is_fronted = verb is not None and at < verb and not is_in_order
            parts.append(part._replace(joint=()) if is_fronted else part)
    return Reading(choice, verb, parts, is_in_order)


def _part(use: Use, before: int, token: int, goes_on: bool, headword: Headword) -> Part:
    """Read backwards from a main word: its modifiers, its article and its prepositions."""
    words, at = use.words, token - 1
    if headword.is_verbal and use.is_particle(token):
        return Part(token, (), None, range(before + 1, token), True)
    can_have_article = goes_on or words[token].word_class not in ("adjective", "adverb")
    skipped = 0
    while can_have_article and at > before and skipped < MAX_MODIFIERS and _is_modifier(use, at):
        at, skipped = at - 1, skipped + 1
    article, is_clear = None, True
    if at > before and words[at].form == "'s" and headword.is_verbal:  # `Tom 's nerves`
        article, at = at, at - 1
        while at > before and words[at].role in (Role.CONTENT, Role.ARTICLE):
            at -= 1
    elif (
        at > before
        and words[at].role in NOUN_OPENERS
        and (can_have_article or words[at].form not in use.grammar.persons)
    ):
        is_clear = (
            words[at].role is Role.ARTICLE
            or not headword.is_verbal
            or (headword.is_negative and (words[at].is_negator or words[at].form not in use.grammar.folds))
        )
        # French `leur` does not show whether to cite `son` or `sa`.
        form, folds = words[at].form, use.grammar.folds
        is_clear &= not folds or form not in use.grammar.possessives or form in folds or form in folds.values()
        is_clear |= (
            at in use.own
            and words[at].role is Role.DETERMINER
            and words[at].form not in use.grammar.folds
            and not words[at].is_negator
        )
        article, at = at if is_clear or not words[at].is_negator else None, at - 1
    joint: list[int] = []
    while at > before and len(joint) < 2 and _joins(use, at, before, headword) and not (joint and before < 0):
        joint.insert(0, at)
        at -= 1
    is_partitive = at > before and not words[at].is_content and use.grammar.language.adjective_last
    if is_partitive and headword.is_verbal and [words[each].form for each in joint] == [use.grammar.genitive]:
        is_clear = False  # `pas de sens`
    is_attribute = at > before >= 0 and words[at].word_class == "noun" and headword.is_verbal
    if is_attribute and [use.lexicon.bare(words[each].form) for each in joint] == [use.grammar.genitive]:
        joint, is_clear = [], False  # `take a number of steps`
    if article is None and not joint:
        at = token - 1 if not headword.is_verbal or not can_have_article else at
    return Part(token, tuple(joint), article, range(before + 1, at + 1), is_clear, skipped)


def _is_modifier(use: Use, at: int) -> bool:
    word = use.words[at]
    if word.role is Role.OTHER:
        return use.words[at + 1].is_content and use.words[at - 1].role is Role.ARTICLE
    is_after_article = use.words[at - 1].role in NOUN_OPENERS
    return word.is_content and word.word_class not in ("noun", "name") and (is_after_article or word.verbness < VERB)


def _joins(use: Use, at: int, before: int, headword: Headword) -> bool:
    role = use.words[at].role
    if before >= 0 and not headword.is_verbal:
        return role not in (Role.CONTENT, Role.PUNCTUATION)
    return role is Role.PREPOSITION or (role is Role.CONJUNCTION and at == before + 1 and before >= 0)


def _settle_edges(readings: list[Reading], headword: Headword) -> None:
    """Keep the preposition and the article before a phrase without a verb only where they belong to it."""
    size, openers = len(readings), [each.use.words[each.parts[0].token] for each in readings]
    opened = [each for each in readings if each.parts[0].joint and _is_ungoverned(each.use, headword)]
    if headword.opens_with_preposition:  # a noun alone cannot translate it, so each preposition makes a variant
        is_noun = 2 * sum(word.word_class == "noun" for word in openers) > size
        has_joint = len(opened) >= (MIN_VARIANT_SHARE if is_noun else MIN_EDGE_SHARE) * size
    else:
        has_joint = len(opened) >= max(MIN_EDGE_SHARE * size, 1 + 2 * headword.is_nominal)
    articles = sum(each.parts[0].article is not None for each in readings)
    has_article = not headword.is_nominal and articles >= MIN_EDGE_SHARE * size and (size > 1 or headword.has_verb)
    for reading in readings:
        first = reading.parts[0]
        reading.parts[0] = first._replace(
            joint=first.joint * has_joint,
            article=first.article if has_article or (has_joint and first.joint) else None,
            is_clear=bool(first.joint) or not has_joint,
        )


def _settle_opening(readings: list[Reading]) -> None:
    """Where the verb comes last, a preposition before the first noun may belong to the sentence."""
    opened = (each for each in readings if each.parts[0].joint and not _opens_clause(each))
    if sum(1 for _ in opened) <= len(readings) / 2:
        for reading in readings:
            reading.parts[0] = reading.parts[0]._replace(
                joint=(), is_clear=reading.parts[0].is_clear and not reading.parts[0].joint
            )


def _opens_clause(reading: Reading) -> bool:
    """As `um` does in `um es zu lernen`."""
    words = reading.use.words
    return (
        words[reading.parts[0].joint[0] - 1].role is Role.PUNCTUATION
        and words[(reading.verb or 0) - 1].form == reading.use.grammar.language.infinitive_marker
    )


def _is_ungoverned(use: Use, headword: Headword) -> bool:
    """Whether nothing before the expression explains a preposition, as with `letzten Endes`."""
    first = min(use.positions)
    governors = "" if headword.opens_with_preposition else "PDNEA" if headword.is_nominal else "P"
    return first == 0 or use.source[first - 1][-1] not in governors


def _vote(reading: Reading) -> float:
    if not reading.is_clear:
        return UNCLEAR_VOTE
    return MODIFIED_VOTE if any(part.modifiers for part in reading.parts) else 1


def _variant(reading: Reading) -> Hashable:
    words, bare = reading.use.words, reading.use.lexicon.bare
    return tuple((words[part.token].key, *(bare(words[at].form) for at in part.joint)) for part in reading.parts)


def _wording(reading: Reading) -> tuple[tuple[str, ...], ...]:
    use, folds = reading.use, reading.use.grammar.folds

    def words(part: Part) -> Iterator[str]:
        yield from (use.words[at].form for at in part.joint)
        if part.article is not None:
            form = use.words[part.article].form
            is_determiner = use.words[part.article].role is Role.DETERMINER
            is_kept = reading.verb is None and (is_determiner or not use.headword.has_possessive)  # `in this respect`
            yield form if is_kept else folds.get(form, form)
        yield use.written(part.token)

    return tuple(tuple(words(part)) for part in reading.parts)


def _phrase(core: Core, voters: list[Reading], readings: list[Reading], headword: Headword) -> Phrase:
    votes: dict[tuple[tuple[str, ...], ...], float] = defaultdict(float)
    wordings = list(map(_wording, voters))
    for reading, wording in zip(voters, wordings, strict=True):
        words = [reading.use.words[part.token] for part in reading.parts]
        is_base_form = all(word.form == word.lemma for word in words if word.word_class != "adjective")
        votes[wording] += _vote(reading) * (
            1 + is_base_form * (4 if headword.is_nominal and not headword.is_inflected else 0.1)
        )
    best = max(votes, key=votes.__getitem__)
    model = voters[wordings.index(best)]
    is_declined = (
        model.use.grammar.has_cases and headword.is_nominal and not headword.is_inflected and not model.parts[0].joint
    )
    parts = (is_declined and _in_nominative(voters, model)) or list(map(list, best))
    cited = {word.lower() for part in best for word in part}
    for reading in readings:
        use, folds = reading.use, reading.use.grammar.folds
        leading = (at for part in reading.parts for at in (*part.joint, part.article) if at is not None)
        reading.shown.update(
            reading.choice.tokens, (use.particle_of[at] for at in reading.choice.tokens if at in use.particle_of)
        )
        reading.shown.update(
            at for at in leading if not cited.isdisjoint((form := use.words[at].form, folds.get(form)))
        )
    return Phrase(core, readings, model, parts, wordings.count(best) / len(readings))


def _in_nominative(readings: list[Reading], model: Reading) -> list[list[str]] | None:
    """A noun phrase in its citation case, which the corpus need not have."""
    grammar, words = model.use.grammar, [model.use.words[part.token] for part in model.parts]
    if len(words) == 1:
        return [[words[0].lemma.title() if model.use.written(model.last).istitle() else words[0].lemma]]
    if not grammar.nominative:  # the last word loses its ending, and so do those that agree with it
        if words[-1].form == words[-1].lemma or any(not word.is_content for word in words):
            return None
        agreeing = [word for word in words if word.word_class not in ("noun", "name") and word.spelling.islower()]
        return [[word.lemma if word in agreeing or word is words[-1] else word.spelling] for word in words]
    found = []
    for use, first, last in ((each.use, min(each.choice.tokens), each.last) for each in readings):
        article = [use.words[first - 1].form] * (use.words[first - 1].role is Role.ARTICLE)
        text = " ".join([*article, *map(use.written, range(first, last + 1))])
        if use.words[last].form == use.words[last].lemma and last == first + 1:
            found += [re.sub(old, new, text) for old, new in grammar.nominative if re.search(old, text)][:1]
    return [[word] for word in text.split()] if (text := commonest(found)[0] or "") else None
