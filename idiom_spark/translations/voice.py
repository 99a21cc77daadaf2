"""Whether a translation's verb is cited as a passive or as a reflexive."""

from idiom_spark.translations.grammar import Role
from idiom_spark.translations.headwords import Headword
from idiom_spark.translations.uses import HELPERS, Use
from idiom_spark.translations.wording import Phrase, Reading, commonest

MIN_PASSIVE_SHARE, MIN_REFLEXIVE_SHARE = 0.7, 0.6
REACH, CLAUSE_REACH = 3, 8


def copula_of(reading: Reading) -> int | None:
    """The copula of a use whose verb is a passive participle."""
    use, verb = reading.use, reading.verb or 0
    if not use.words[verb].is_participle or not use.words[verb].is_content:
        return None
    near = range(verb - CLAUSE_REACH, verb + 2) if use.grammar.language.verb_last else range(verb - REACH, verb)
    return next((at for at in use.in_clause(verb, near) if use.words[at].role is Role.COPULA), None)


def passive(phrase: Phrase, headword: Headword) -> tuple[str, str]:
    """The copula and the participle, where the target has them though the source is active: `be based`, `be fed up`."""
    passives = [(each, at) for each in phrase.readings if (at := copula_of(each)) is not None]
    unasked = sum(not _may_be_passive(each.use) for each, _ in passives)
    is_usual = len(passives) >= MIN_PASSIVE_SHARE * len(phrase.readings) and 2 * unasked >= len(phrase.readings)
    has_object = any(part.article is not None and not part.joint for part in phrase.model.parts)
    if not is_usual or headword.is_transitive or has_object or not phrase.model.is_in_order:
        return "", ""
    for reading, at in passives:
        reading.shown.add(at)
    participle = min((each.use.words[each.verb or 0].form for each, _ in passives), key=len)
    return commonest(each.use.words[at].verb for each, at in passives)[0] or "", participle


def _may_be_passive(use: Use) -> bool:
    source = use.headword.grammar
    return not use.source_clause.isdisjoint((source.copula, *source.language.passive_auxiliaries))


def is_reflexive(phrase: Phrase) -> bool:
    found = [(each, at) for each in phrase.readings if (at := _reflexive_of(each)) is not None]
    plain = len(phrase.readings) - len(found)
    votes = sum(_is_telling(each, at, is_always=not plain and len(found) > 1) for each, at in found)
    if not votes or votes < MIN_REFLEXIVE_SHARE * (votes + plain):
        return False
    for reading, at in found:
        reading.shown.add(at)
    return True


def _has_clitics(use: Use) -> bool:
    return use.grammar.infinitive is not None and not use.grammar.language.verb_last


def _is_telling(reading: Reading, pronoun: int, is_always: bool) -> bool:
    """Spanish `me` may be an object, and `se` may render a passive. Such uses do not vote."""
    use, form = reading.use, reading.use.words[pronoun].form
    is_clear = pronoun == reading.verb or form in use.grammar.subjects or form in use.grammar.language.reflexives
    return is_clear and (is_always or not (_has_clitics(use) and _may_be_passive(use)))


def _reflexive_of(reading: Reading) -> int | None:
    use, verb, grammar = reading.use, reading.verb or 0, reading.use.grammar
    if (ending := grammar.enclitic.search(use.words[verb].form)) and ending[0] in grammar.reflexives:
        return verb
    if grammar.language.verb_last:
        near = range(verb - CLAUSE_REACH, verb + REACH + 2)
    elif _has_clitics(use):  # auxiliaries may part them from their verb
        start = verb - 1
        while start >= verb - REACH and use.words[start].role in (*HELPERS, Role.OTHER):
            start -= 1
        near = range(start - (use.words[start].role is Role.PRONOUN), verb)
    else:
        near = range(verb + 1, verb + 2)
    return next((at for at in use.in_clause(verb, near) if _is_own_pronoun(use, at)), None)


def _is_own_pronoun(use: Use, at: int) -> bool:
    """`mich` is reflexive only in a clause that has `ich`."""
    form = use.words[at].form
    if form not in use.grammar.subjects:
        return form in use.grammar.reflexives
    others = (other for other in use.in_clause(at, range(at - CLAUSE_REACH, at + REACH)) if other != at)
    return any(use.words[other].form in use.grammar.subjects[form] for other in others)
