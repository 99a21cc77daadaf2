"""How likely a dictionary could print a translation as it stands: a logistic regression on what its uses show."""

import math
from statistics import fmean

from idiom_spark.translations.cores import verbness
from idiom_spark.translations.grammar import Role
from idiom_spark.translations.headwords import Headword
from idiom_spark.translations.wording import Phrase, Reading

NEAR = 4
SURE, SHOWN = 0.9, 0.3
# Fitted to model-labelled translations in six languages, as docs/dictionary.md describes.
WEIGHTS = {
    "weight": 1.45,
    "agreement": 1.15,
    "collocation": 1.09,
    "share": 0.66,
    "count": 0.63,
    "single": -0.24,
    "little_grammar": -0.29,
    "copula": -0.35,
    "spread": -0.53,
    "lacks_partner": -0.54,
    "no_preposition": -0.6,
    "clause": -0.77,
    "unrendered": -0.77,
    "shorter": -0.91,
    "unclear": -1.01,
    "polarity": -1.16,
    "piece": -1.22,
    "loose": -1.4,
    "stray_verb": -1.48,
    "bias": -1.77,
    "light": -2.33,
}


def features(phrase: Phrase, headword: Headword, uses: int, polarity_doubt: float) -> dict[str, float]:
    """`uses` is the number of the expression's uses that were read."""
    choices = [each.choice for each in phrase.readings]
    gaps = (max(each.shown) - min(each.shown) + 1 - len(each.shown) for each in phrase.readings)
    return _of_words(phrase, headword) | {
        "bias": 1.0,
        "count": math.log(min(len(choices), 20)),
        "single": len(choices) == 1,
        "share": len(choices) / uses,
        "weight": fmean(each.weights[at] for each in choices for at in each.tokens),
        "loose": fmean(bool(each.loose()) for each in choices),
        "unrendered": fmean(map(_unrendered, phrase.readings)),
        "piece": 1 - len(choices) / phrase.core.peers if len(choices[0].tokens) == 1 else 0.0,
        "unclear": not phrase.model.is_clear or _is_declined(phrase, headword),
        "agreement": phrase.agreement if len(choices) > 1 else 0.5,
        "polarity": polarity_doubt,
        "spread": math.log(min(gaps) + 1),
    }


def _is_declined(phrase: Phrase, headword: Headword) -> bool:
    """A noun phrase of several words whose nominative no use shows, and no rule can safely make."""
    model, grammar = phrase.model, phrase.model.use.grammar
    head = model.use.words[model.last]
    is_open = grammar.has_cases and not grammar.nominative and headword.is_nominal and len(model.parts) > 1
    return is_open and head.form != head.lemma


def _unrendered(reading: Reading) -> bool:
    """Whether a content word of the expression has its usual translation outside the phrase."""
    use, start, stop = reading.use, min(reading.shown) - NEAR, max(reading.shown) + NEAR
    inside = {word for at in reading.shown for word in use.words[at].sources}
    missing = {use.source[at] for at in use.positions} - inside
    return any(not missing.isdisjoint(word.sources) for word in use.words[max(start, 0) : stop + 1] if word.is_content)


def _of_words(phrase: Phrase, headword: Headword) -> dict[str, float]:
    """Whether the words belong together, and are of the classes that the headword asks for."""
    model, lexicon, keys = phrase.model, phrase.model.use.lexicon, phrase.core.keys
    words, chances = (
        [model.use.words[at] for at in model.choice.tokens],
        verbness([each.choice for each in phrase.readings]),
    )
    is_alone, verb = len(words) == 1, None if model.verb is None else model.choice.tokens.index(model.verb)
    main = [word.key for word in words if word.role in (Role.CONTENT, Role.PARTICLE, Role.AUXILIARY)]
    is_collocation = all(any(lexicon.bond(key, other) for other in main) for key in main)
    wanted = (share for key in keys for partner, share in lexicon.partners.get(key, {}).items() if partner not in keys)
    verbs = (chance for chance, word in zip(chances, words, strict=True) if is_alone or not word.is_participle)
    has_noun, first = any(word.word_class == "noun" for word in words), model.use.words[min(model.shown)]
    is_bare = first.role in (Role.CONTENT, Role.ARTICLE) and has_noun
    return {
        "collocation": len(main) > 1 and is_collocation,
        "lacks_partner": max(wanted, default=0.0) * is_alone,
        "light": is_alone and verb is not None and lexicon.grammar.is_light(words[0].verb),
        "copula": verb is not None and words[verb].role is Role.COPULA and has_noun,
        "stray_verb": 0.0 if verb is not None or headword.has_verb else max(verbs, default=0.0),
        "no_preposition": headword.opens_with_preposition and verb is None and is_bare,
        "clause": headword.has_verb and verb is None,
        "shorter": verb is None and len(words) < headword.size,
        "little_grammar": not lexicon.grammar.genitive,
    }


def confidence(found: dict[str, float]) -> float:
    return 1 / (1 + math.exp(-sum(WEIGHTS[name] * value for name, value in found.items())))
