"""A phrase as a dictionary prints it."""

import re
from itertools import dropwhile, pairwise, takewhile

from idiom_spark.translations.grammar import Grammar, Role
from idiom_spark.translations.headwords import Headword
from idiom_spark.translations.lexicon import Lexicon, Word
from idiom_spark.translations.marks import without_inner_spaces
from idiom_spark.translations.slots import Slots
from idiom_spark.translations.words import MAX_ABBREVIATION


def as_infinitive(
    verb: str, rest: list[Word], slots: Slots, is_reflexive: bool, is_negated: bool, lexicon: Lexicon
) -> str:
    grammar, language = lexicon.grammar, lexicon.grammar.language
    words = [word.text if word.is_content else word.cited for word in rest]
    for at, (word, noun) in enumerate(pairwise(rest)):
        if word.form in grammar.possessives and word.form not in grammar.folds:  # `notre` is `son` or `sa`
            words[at] = lexicon.likeliest(language.slot_possessives, noun) or words[at]
    is_copula = grammar.roles.get(verb) is Role.COPULA
    if rest and is_copula and _agrees_with_subject(rest[0], grammar):
        words[0] = rest[0].lemma
    elif rest and rest[0].word_class == "adjective" and len(rest) == 1:  # `rester attentif`
        words[0] = _without_agreement(rest[0], grammar)
    if len(rest) == 1 and rest[0].word_class == "noun" and grammar.accusative.search(rest[0].form):
        words = [rest[0].lemma]  # `käyttää puheenvuoro`
    words = [slots.owner if slots.owner and word == language.cited_possessive else word for word in words]
    for at, (noun, word) in enumerate(pairwise(rest), 1):
        if noun.is_content and word.form == language.possessive_ending:  # `a minute's silence`
            words[at] = word.text
    reflexive = language.cited_reflexive * is_reflexive
    negation = (language.cited_negation or grammar.negator) * is_negated
    governed = [slots.preposition, slots.governed]
    if language.verb_last:
        before, after = (governed, []) if slots.governed else ([], governed)
        if is_negated and rest and rest[0].word_class == "noun" and not (is_copula or grammar.has_cases):
            negation = next(iter(language.negative_determiners), negation)  # `geen zin hebben`
        words = [*words, negation] if rest and rest[0].role is Role.ARTICLE else [negation, *words]
        return _joined([reflexive, slots.direct, *before, *words, verb, *after], grammar)
    verb = language.reflexive_verb.format(verb=verb, reflexive=reflexive) if reflexive else verb
    # English has `point sth out` and `make sth available`, but French `faire remarquer qqch`.
    is_last = grammar.infinitive is not None and not any(word.is_preposition for word in rest)
    return _joined(
        [negation, verb, *([*words, slots.direct] if is_last else [slots.direct, *words]), *governed], grammar
    )


def _agrees_with_subject(word: Word, grammar: Grammar) -> bool:
    """As `capaces` does in `son capaces`. Where there are cases, a noun's ending has a meaning of its own."""
    is_predicate = word.word_class == "adjective" or (word.is_content and not grammar.has_cases)
    return is_predicate and bool(grammar.infinitive) and not (word.is_participle or grammar.language.verb_last)


def as_it_stands(words: list[Word], before: Word, headword: Headword, is_lowercased: bool, lexicon: Lexicon) -> str:
    """`before` is the word before them, whose article may show their gender."""
    grammar = lexicon.grammar
    words = _without_second_opener(words) if headword.is_nominal else words
    texts = [
        word.cited if headword.cites_possessive and word.form in grammar.possessives else word.text for word in words
    ]
    if words[-1].is_preposition or words[-1].role is Role.CONJUNCTION:
        texts[-1] = words[-1].key
    if not headword.is_nominal and all(word.is_preposition for word in words[1:]):
        texts[0] = _without_agreement(words[0], grammar)
    if grammar.has_cases and headword.is_nominal and not headword.is_inflected:
        texts = _in_nominative(words, before, grammar) or texts
    elif headword.is_singular_of_plurals:
        texts = _in_singular(words, lexicon) or texts
    return _joined(_with_capitals(texts, words, headword, grammar) if is_lowercased else texts, grammar)


def _with_capitals(texts: list[str], words: list[Word], headword: Headword, grammar: Grammar) -> list[str]:
    """Those that the headword shows, for the words of a lowercased corpus."""
    if len(texts) > 1 and " ".join(texts) == headword.cited.lower() and headword.cited.istitle():
        return [headword.cited]  # `Dalai Lama`
    spelled = headword.spellings.get
    texts = [spelled(text) or "-".join(spelled(part, part) for part in text.split("-")) for text in texts]
    if not headword.is_name:
        return texts
    if headword.size > len(texts) == 1 and len(texts[0]) <= MAX_ABBREVIATION and texts[0].isascii():
        return [texts[0].upper()]
    for at, word in enumerate(words[: 1 if grammar.lowercase_in_names else None]):
        if word.is_content and texts[at].islower() and len(texts[at]) > 1:
            texts[at] = texts[at].title()
    return texts


def _without_second_opener(words: list[Word]) -> list[Word]:
    """In `charbon et de l'acier`, the second noun repeats what stands before the first, outside the phrase."""
    at = next((at for at, word in enumerate(words) if word.role is Role.CONJUNCTION), 0)
    if not at or not all(word.is_content for word in words[:at]):
        return words
    rest = list(dropwhile(lambda word: word.is_preposition or word.role is Role.ARTICLE, words[at + 1 :]))
    return [*words[: at + 1], *rest] if rest else words


def _in_singular(words: list[Word], lexicon: Lexicon) -> list[str] | None:
    """A noun phrase's head and what agrees with it, if the corpus has each of these forms."""
    grammar, texts = lexicon.grammar, [word.text for word in words]
    size = len(list(takewhile(lambda word: word.is_content, words)))
    agreeing = range(size) if grammar.language.adjective_last else range(size)[-1:]
    for at in agreeing:
        forms = [re.sub(old, new, words[at].form) for old, new in grammar.singular if re.search(old, words[at].form)]
        is_noun = words[at].word_class == "noun"  # `new` is no singular of `news`
        same = [form for form in forms if lexicon.has(form) and (lexicon[form].word_class == "noun" or not is_noun)]
        if forms and not same:
            return None
        if same:
            texts[at] = texts[at][0] + same[0][1:]
    return texts


def _without_agreement(word: Word, grammar: Grammar) -> str:
    """`claro` for `claras` and `lié` for `liées`. `mejor` is no such form of `bueno`."""
    if not grammar.language.adjective_last or not word.is_content or word.word_class in ("noun", "name"):
        return word.text
    if grammar.is_infinitive(word.lemma):  # simplemma also takes some adjectives for verbs
        return grammar.agreement.sub(grammar.unmarked, word.text) if word.is_participle else word.text
    return word.lemma if word.form.startswith(word.lemma[:-1]) else word.text


def _joined(words: list[str], grammar: Grammar) -> str:
    return without_inner_spaces(grammar.rewrite(" ".join(filter(None, words))))


def _in_nominative(words: list[Word], before: Word, grammar: Grammar) -> list[str] | None:
    """A noun phrase in its citation case, which the corpus need not have."""
    if len(words) == 1:
        return [words[0].lemma.title() if words[0].text.istitle() else words[0].lemma]
    if any(not word.is_content for word in words):
        return None
    if not grammar.nominative:  # the last word loses its ending, and so do those that agree with it
        is_head_first = words[0].word_class == "noun" and words[0].form == words[0].lemma  # `tie rauhaan`
        if is_head_first or words[-1].form == words[-1].lemma:
            return None
        agreeing = [word for word in words if word.word_class not in ("noun", "name") and word.text.islower()]
        agreeing = [word for word in agreeing if not grammar.is_infinitive(word.lemma)]  # `ensi` is no form of `entää`
        return [word.lemma if word in agreeing or word is words[-1] else word.text for word in words]
    text = " ".join([before.form] * (before.role is Role.ARTICLE) + [word.text for word in words])
    found = (re.sub(old, new, text).split() for old, new in grammar.nominative if re.search(old, text))
    return next(found, None) if words[-1].form == words[-1].lemma and len(words) == 2 else None
