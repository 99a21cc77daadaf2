"""A variant's words as slots: each word's key, and how it must stand to the others."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from idiom_spark.dictionary.expansion import Frame
from idiom_spark.dictionary.lexicon import (
    PLACEHOLDER,
    REMEMBERED_WORDS,
    Lexicon,
    base_of,
    folded,
    is_infinitive,
    kinds_of,
)
from idiom_spark.dictionary.shorthand import COMMA, ELLIPSIS

# A longer variant is a quotation, and is looked for word by word as it stands.
MAX_FREE_WORDS = 8
# Keys that are no word's base: before a form that must be as written, before the preposition of `auf NA`, `sich`,
# any negation, and any possessive.
EXACT, GOVERNING, REFLEXIVE, NEGATION, POSSESSIVE = "=", ">", "+self", "+not", "+own"
UNTAGGED = "X"
SHORT = 3  # letters. In a language without word lists, so short a word is taken for a function word.
CONTENT = ("N", "Adj", "Adv", "V")


class Role(IntEnum):
    OTHER, NOUN, VERB, ARTICLE = range(4)
    PARTICLE, PREFIX = range(4, 6)  # `up` in `give up`, and `ab` in `gab … ab`
    # The words of an untagged entry. A parse tells which is its verb, and in plain text the likeliest is.
    UNKNOWN, LIKELY_VERB = range(6, 8)


class Article(IntEnum):
    NONE, DEFINITE, INDEFINITE, POSSESSIVE = range(4)
    ANY, UNSAID = range(4, 6)  # one of unknown kind; none, in lemmas that leave open what a use has


_ROLES = {"V": Role.VERB, "Ptk": Role.PARTICLE}


class Gap(IntEnum):
    """What may stand before a word of a row."""

    NONE, WORDS, COMMA, OWNER = range(4)


class Variant(NamedTuple):
    entry: str
    text: str
    frame: Frame
    tags: Sequence[str]  # of its words, if they are known
    is_lemmas: bool = False  # a treebank's: each word must be there, in any form


class Slot(NamedTuple):
    key: str
    role: int = Role.OTHER
    preposition: int = -1  # the slot that must govern this noun
    article: int = Article.NONE  # what the entry has before this noun
    gap: int = Gap.NONE


@lru_cache(REMEMBERED_WORDS)
def parts_of(word: str, lexicon: Lexicon) -> tuple[str, ...]:
    """The words inside a token: `zum` is `zu dem`, and `zugrunde` is `zu Grunde`, in entries and text alike."""
    language, lower = lexicon.language, word.lower()
    if lower in language.contractions:
        return tuple(language.contractions[lower].split())
    if lower in language.fused_phrases:
        preposition, noun = language.fused_phrases[lower].split()
        return preposition, lower.removeprefix(preposition).capitalize() if lower.startswith(preposition) else noun
    return (word,)


def _tagged(variant: Variant, lexicon: Lexicon) -> Iterator[tuple[str, str]]:
    remaining = iter(variant.tags)
    for token in variant.frame:
        tag = token if token in (COMMA, ELLIPSIS) else next(remaining, token if token == PLACEHOLDER else UNTAGGED)
        for word in [token] if variant.is_lemmas else without_clitics(token, lexicon):
            parts = parts_of(word, lexicon)
            if len(parts) > 1:
                yield from ((parts[0], "Prep"), (parts[1], "N" if parts[1].istitle() else "Det"))
            else:
                yield word, "Ptk" if word != token and word[0] in "'’" else tag


@lru_cache(REMEMBERED_WORDS)
def without_clitics(token: str, lexicon: Lexicon) -> tuple[str, ...]:
    """The token as parsers cut it: `l'eau`, `devil's` and `don't` are two words each."""
    return tuple(filter(None, re.split(lexicon.clitic_boundary, token)))


def slots_of(variant: Variant, lexicon: Lexicon) -> Iterator[tuple[bool, list[Slot]]]:
    """The slots of each of the variant's queries, and whether they may stand anywhere in a clause."""
    words = list(_tagged(variant, lexicon))
    if variant.is_lemmas:
        slots = _lemma_slots(words, lexicon)
        yield from ((len(words) <= MAX_FREE_WORDS, each) for each in (slots, *_separated(slots, lexicon)))
    elif not variant.tags:
        yield from _untagged_queries(words, lexicon)
    else:
        for reading in _readings(words, lexicon):
            yield from _tagged_queries(reading, lexicon)


def _readings(words: list[tuple[str, str]], lexicon: Lexicon) -> list[list[tuple[str, str]]]:
    """The tagged words, and where the first can be a noun or a verb, both: `face facts`, `face to face`."""
    if lexicon.language.verb_last or len(words) < 2:
        return [words]
    (first, tag), rest = words[0], words[1:]
    if [tag, rest[0][1]] == ["Ptk", "V"] and first.lower() == lexicon.infinitive_marker:
        return [rest] if len(rest) > 1 else [[(first, "Prep"), (rest[0][0], "Adv")]]  # `to date` is no verb
    kinds, has_other_verb = kinds_of(first, lexicon), any(other == "V" for _, other in rest)
    if "V" not in kinds or len(kinds) == 1 or has_other_verb or rest[0][0] in ("of", "'s", "and", "or"):
        return [words]
    is_before_noun = _opens_noun_phrase([other for _, other in rest])
    if tag == "V":
        return [words, [(first, "N"), *rest]] if rest[0][1] == "Prep" and len(rest) > 1 else [words]
    # In `cash cow` and `red tape` nothing speaks for a verb, and a text's verb would be a chance meeting.
    return [words, [(first, "V"), *rest]] if not is_before_noun or "Attr" not in kinds else [words]


def _tagged_queries(words: list[tuple[str, str]], lexicon: Lexicon) -> Iterator[tuple[bool, list[Slot]]]:
    if any(tag == "V" for _, tag in words):
        spoken = [each for each in words if each[1] not in (COMMA, ELLIPSIS)]
        if len(slots := _free_slots(spoken, lexicon)) <= MAX_FREE_WORDS:
            yield True, slots
            if joined := _joined(spoken, lexicon):
                yield True, _free_slots(joined, lexicon)
            yield from ((True, each) for each in _separated(slots, lexicon))
            return
    yield False, _slots_in_a_row(words, lexicon)


def _separated(slots: list[Slot], lexicon: Lexicon) -> Iterator[list[Slot]]:
    """The slots with the verb's particle apart, for a text in which no parser has joined the two: `gab … ab`."""
    *others, verb = slots
    if lexicon.language.particle_prefix and verb.role in (Role.VERB, Role.LIKELY_VERB):
        for particle, stem in _particle_cuts(verb.key, lexicon):
            yield [*others, Slot(particle, Role.PREFIX), verb._replace(key=stem)]


@lru_cache(REMEMBERED_WORDS)
def _particle_cuts(verb: str, lexicon: Lexicon) -> list[tuple[str, str]]:
    cuts = [(verb[:cut], verb[cut:]) for cut in range(2, len(verb) - 2)]
    known = [(particle, stem) for particle, stem in cuts if lexicon.knows(particle) and lexicon.knows(stem)]
    return [each for each in known if is_infinitive(each[1], lexicon) or not lexicon.language.lemma_check]


def _lemma_slots(words: list[tuple[str, str]], lexicon: Lexicon) -> list[Slot]:
    slots: list[Slot] = []
    preposition = -1
    for word, tag in words:
        key = REFLEXIVE if word == REFLEXIVE else base_of(word, lexicon)
        if tag == "N":
            slots.append(Slot(key, Role.NOUN, preposition, Article.UNSAID))
        else:
            slots.append(Slot(key, _ROLES.get(tag, Role.OTHER)))
        is_preposition = tag == "Prep" and not lexicon.language.postpositions
        preposition = len(slots) - 1 if is_preposition else preposition if tag in ("Det", "Adj") else -1
    return slots


def _untagged_queries(words: list[tuple[str, str]], lexicon: Lexicon) -> Iterator[tuple[bool, list[Slot]]]:
    """The words in a row, and if one of them may be a verb, also as they hang together."""
    language, spoken = lexicon.language, [word for word, tag in words if tag not in (COMMA, ELLIPSIS, PLACEHOLDER)]
    verbs = [word for word in spoken if re.fullmatch(language.cited_verb or ".+", word.lower())]
    likeliest = verbs[-1 if language.verb_last else 0] if verbs else None
    slots: list[Slot] = []
    article = Article.NONE
    for word in spoken:
        if word is not spoken[-1] and folded(word, lexicon) in language.articles:
            article = _article(word, lexicon)
            continue
        stem = re.sub(lexicon.enclitic, "", word) if word in verbs else word
        key = REFLEXIVE if lexicon.is_reflexive(folded(word, lexicon)) else base_of(stem, lexicon)
        slots += [Slot(REFLEXIVE, Role.UNKNOWN)] * (stem != word)
        slots.append(Slot(key, Role.LIKELY_VERB if word is likeliest else Role.UNKNOWN, article=article))
        article = Article.NONE
    if verbs and 1 < len(slots) <= MAX_FREE_WORDS:
        yield from ((True, each) for each in (slots, *_separated(slots, lexicon)))
    is_frozen = len(spoken[0]) <= SHORT and folded(spoken[0], lexicon) not in language.articles
    row: list[Slot] = []
    for word, _, gap in _with_gaps(words):
        key = folded(word, lexicon) if is_frozen else base_of(word, lexicon)
        row.append(Slot(key, Role.ARTICLE if folded(word, lexicon) in language.articles else Role.UNKNOWN, gap=gap))
    yield False, row


def _with_gaps(words: list[tuple[str, str]]) -> Iterator[tuple[str, str, Gap]]:
    """The words that are written. A longer phrase, such as `so far so good`, may have commas that its entry lacks."""
    gap, is_first = Gap.NONE, True
    for word, tag in words:
        if tag in (PLACEHOLDER, ELLIPSIS, COMMA):
            gap = Gap.COMMA if tag == COMMA and gap != Gap.WORDS else Gap.WORDS
        else:
            yield word, tag, Gap.NONE if is_first else gap
            gap, is_first = Gap.COMMA if len(words) > 3 else Gap.NONE, False


def _free_slots(words: list[tuple[str, str]], lexicon: Lexicon) -> list[Slot]:
    """The slots of a verbal entry. Articles have none, nor has `mit NA` if a noun or adjective marks the entry."""
    tags = [tag for _, tag in words]
    has_more_than_verbs = bool({"N", "Adj", "Adv"} & set(tags))
    slots: list[Slot] = []
    preposition, article = -1, Article.NONE
    for index, (word, tag) in enumerate(words):
        following = tags[index + 1 : index + 2]
        if tag == PLACEHOLDER or (following == [PLACEHOLDER] and tag in ("Prep", "Conj") and has_more_than_verbs):
            preposition = -1
        elif following == [PLACEHOLDER] and tag == "Prep":
            slots.append(Slot(GOVERNING + folded(word, lexicon)))
        elif tag == "Det" and _opens_noun_phrase(tags[index + 1 :]) and (kind := _article(word, lexicon)):
            article = kind
        elif tag == "N":
            slots.append(Slot(base_of(_as_noun(word, lexicon), lexicon), Role.NOUN, preposition, article))
            preposition, article = -1, Article.NONE
        else:
            key = _free_key(word, tag, _opens_noun_phrase(tags[index + 1 :]), lexicon)
            slots.append(Slot(key, _ROLES.get(tag, Role.OTHER)))
            preposition = len(slots) - 1 if tag == "Prep" else preposition if tag in ("Det", "Adj", "Adv") else -1
    return slots


def _free_key(word: str, tag: str, is_before_noun: bool, lexicon: Lexicon) -> str:
    key = folded(word, lexicon)
    if lexicon.is_reflexive(key):
        return REFLEXIVE
    if key in lexicon.negations:
        return NEGATION
    if tag == "V":
        return key if kinds_of(word, lexicon)[:1] == ("Part",) else base_of(word.lower(), lexicon)
    return base_of(word.lower(), lexicon) if tag in ("Adj", "Det") and is_before_noun else key


def _as_noun(word: str, lexicon: Lexicon) -> str:
    return word[:1].upper() + word[1:] if lexicon.language.capital_nouns else word


def _opens_noun_phrase(tags: list[str]) -> bool:
    return next((tag for tag in tags if tag not in ("Adj", "Adv")), "") == "N"


@lru_cache(2**10)
def _article(word: str, lexicon: Lexicon) -> Article:
    language, key = lexicon.language, folded(word, lexicon)
    if key in language.other_articles:
        return Article.ANY
    if key in language.articles:
        return Article.DEFINITE if key in language.definite_articles else Article.INDEFINITE
    is_possessive = key.startswith((*language.possessives, language.cited_possessive or " "))
    return Article.POSSESSIVE if is_possessive else Article.NONE


def _is_cited_owner(word: str, lexicon: Lexicon) -> bool:
    """Whether the possessive stands for any, as `one's` does, and not for itself, as in `oh my God`."""
    return folded(word, lexicon).startswith(lexicon.language.cited_possessive or " ")


def _joined(words: list[tuple[str, str]], lexicon: Lexicon) -> list[tuple[str, str]] | None:
    """The entry with its verb and particle as one word, if that exists: `klar machen`, `nehmen teil`."""
    if not lexicon.language.particle_prefix or len(words) < 2:
        return None
    (other, tag), (verb, verb_tag) = words[-2:] if words[-1][1] == "V" or len(words) > 2 else words[::-1]
    whole = other.lower() + verb
    is_free_word = tag in ("Adj", "Adv", "V") or (tag in ("Prep", "N") and len(words) == 2)
    return [*words[:-2], (whole, "V")] if verb_tag == "V" and is_free_word and is_infinitive(whole, lexicon) else None


def _slots_in_a_row(words: list[tuple[str, str]], lexicon: Lexicon) -> list[Slot]:
    """The slots of an entry without a verb. A noun phrase may be inflected, and all else is frozen: `in der Regel`."""
    tags = [tag for _, tag in words]
    is_noun_phrase = _opens_noun_phrase(tags[tags[0] == "Det" :]) and "V" not in tags
    if (
        is_noun_phrase
        and tags[0] == "Det"
        and _article(words[0][0], lexicon)
        and sum(tag in CONTENT for tag in tags) > 1
    ):
        words = words[1:]
    slots: list[Slot] = []
    is_inflected = is_noun_phrase or len(words) == 1
    for word, tag, gap in _with_gaps(words):
        is_article = tag == "Det" and _article(word, lexicon)
        role = Role.NOUN if tag == "N" else Role.ARTICLE if is_article else Role.OTHER
        spelled = _as_noun(word, lexicon) if tag == "N" else word.lower()
        key = base_of(spelled, lexicon) if is_inflected else EXACT + folded(word, lexicon)
        key = POSSESSIVE if is_article == Article.POSSESSIVE and _is_cited_owner(word, lexicon) else key
        key = REFLEXIVE if lexicon.is_reflexive(folded(word, lexicon)) else key
        slots.append(Slot(key, role, gap=Gap.OWNER if key == POSSESSIVE and slots else gap))
        is_inflected = is_inflected and tag != "N"
    return slots
