"""How a dictionary would print each use. The commonest of these becomes the headword."""

import re
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.candidates.nodes import Flag, Role
from idiom_spark.candidates.sentences import Sentences, any_of, entries_of, first_where, holds, last_of
from idiom_spark.execution.arrays import Array, Coded, distinct, first_by, marked, offsets_by, pack
from idiom_spark.schemas.packed import Variant
from idiom_spark.text.languages.schemes import ADJECTIVE, DETERMINER, PREPOSITION

# In a citation, these stand for the verb in its base form and for a possessive. No token holds either.
VERB_PLACE, POSSESSIVE_PLACE = "\t", "\f"
GOVERNED = "\v"  # comes before the preposition that ends a sequence with a verb: `look after`
GAP = "\a"  # comes before a noun whose modifier is left out
# Dictionaries cite the singular and the base form, unless another form is the rule.
PREFERRED = 3
_GENDERS = {"plural": Flag.PLURAL, "masculine": Flag.MASCULINE, "feminine": Flag.FEMININE, "neuter": Flag.NEUTER}


@dataclass(frozen=True)
class Cited:
    text: pa.Array
    votes: Array
    members: Array  # without the words that only frame a verb: its negation, reflexive and governed preposition
    verb: Array  # if it is put in its base form
    article: Array  # before a noun that heads the use; it is cited only if it is the rule
    possessive: Array


def cite(text: Sentences, members: Array, variant: Array, is_sequence: Array, with_modifiers: bool = False) -> Cited:
    """The use's words with their articles and particles, in the sentence's order, spelling and spacing."""
    size, language, verbs = len(members), text.language, _Verbs.of(text, members, is_sequence)
    verb, members = verbs.cited, verbs.members
    use, token = _shown(text, members, verb, with_modifiers)
    nouns = _Nouns.of(text, verbs, use, token)
    use, token = use[~nouns.is_apart], token[~nouns.is_apart]

    is_uncitable = (variant & Variant.UNCITABLE > 0) | (verbs.has_subject & ~verbs.is_fixed)
    is_late = is_uncitable | text.has(Flag.PASSIVE)[verb] | any_of(text.is_noun[members] & (members < verb[:, None]))
    is_moved = (token == verb[use]) & (language.verb_last | (is_late & ~verbs.has_subject)[use])
    order = np.lexsort((np.where(is_moved, text.size if language.verb_last else -1, token), use))
    use, token = use[order], token[order]
    is_verb, is_possessive = token == verb[use], text.role[token] == Role.POSSESSIVE
    forms = _forms(text, token, is_verb, is_possessive, token == members.max(axis=1)[use])
    forms = _in_nominative(text, forms, use, token, nouns)
    forms = forms if with_modifiers else _with_gaps(text, forms, use, token, members)
    joined = _joined(text, forms, use, token, is_verb, size)
    with_preposition = pc.binary_join_element_wise(joined, text.lemma[verbs.governed].strings(), GOVERNED)
    return Cited(
        pc.if_else(verbs.governed >= 0, with_preposition, joined),
        _votes(text, verbs, nouns, variant, use, token) * ~is_uncitable,
        members,
        verb,
        nouns.article,
        first_by(use[is_possessive], token[is_possessive], size),
    )


@dataclass(frozen=True)
class _Verbs:
    """Each use's verb, and whether it keeps its form."""

    head: Array
    cited: Array  # the head, if it is put in its base form
    governed: Array  # its preposition, where that ends a sequence
    members: Array  # as in Cited
    has_subject: Array
    is_absolute: Array
    is_paired: Array  # with a second verb, whose form it shares: `tried and tested`
    is_fixed: Array

    @classmethod
    def of(cls, text: Sentences, members: Array, is_sequence: Array) -> Self:
        head, last, rows = text.verb(members), last_of(members), np.arange(len(members))
        on_head = text.parent[members] == head[:, None]
        has_subject = any_of(text.plays(Role.SUBJECT)[members] & on_head)
        is_attribute = (head >= 0) & (text.parent[head] == head + 1) & text.is_noun[head + 1]
        is_absolute = text.has(Flag.ABSOLUTE)[head] | (is_attribute & holds(members, rows, head + 1))
        is_paired = (head >= 0) & any_of((text.is_verb & text.plays(Role.CONJUNCT))[members] & on_head)
        is_fixed = is_absolute | is_paired | (has_subject & text.has(Flag.FINITE)[head])
        is_fixed |= is_sequence & _is_clause(text, members, head)
        verb = np.where(is_fixed | (text.role[head - 1] == Role.HYPHEN), -1, head)
        is_preposition = (text.role[last] == Role.MARKER) & (text.word_class[last] == PREPOSITION)
        is_governed = is_sequence & (verb >= 0) & is_preposition & ~holds(members, rows, text.parent[last])
        governed = np.where(is_governed, last, -1)
        is_frame = text.plays(Role.NEGATION, Role.REFLEXIVE)[members] & (text.parent[members] == verb[:, None])
        own = np.where((verb >= 0)[:, None] & (is_frame | (members == governed[:, None])), -1, members)
        return cls(head, verb, governed, own, has_subject, is_absolute, is_paired, is_fixed)


@dataclass(frozen=True)
class _Nouns:
    """The noun of each use that is a noun phrase by itself, and what becomes of its article."""

    root: Array
    start: Array  # of any use
    is_rebuilt: Array  # it is put into the nominative, with the definite article
    has_article: Array
    article: Array  # as in Cited
    is_apart: Array  # by token: an article that is not printed in its place

    @classmethod
    def of(cls, text: Sentences, verbs: _Verbs, use: Array, token: Array) -> Self:
        members, size = verbs.members, len(verbs.members)
        start = np.where(members >= 0, members, text.size).min(axis=1)
        root = first_where(members, text.is_root(members) & text.is_noun[members])
        root = np.where((verbs.head < 0) & text.is_content[start], root, -1)
        is_leading = text.plays(*Role.ARTICLES)[token] & (text.parent[token] == root[use]) & (token < start[use])
        is_adjective = _is_adjective_of(text, members, root[:, None])
        is_agreeing = bool(text.language.nominative) & any_of(is_adjective)
        has_other_article = marked(use[is_leading & (text.role[token] != Role.ARTICLE)], size)
        is_rebuilt = is_agreeing & (text.has(Flag.DECLINED)[root] | has_other_article)
        # An adjective such as `Berliner` or `siebziger` takes no endings.
        is_rebuilt &= ~any_of(is_adjective & text.is_plain[members])
        is_apart = is_leading & (~is_agreeing | is_rebuilt)[use]
        is_optional = is_apart & ~is_agreeing[use] & (text.role[token] != Role.POSSESSIVE)
        article = first_by(use[is_optional], token[is_optional], size)
        return cls(root, start, is_rebuilt, marked(use[is_leading], size), article, is_apart)


def _votes(text: Sentences, verbs: _Verbs, nouns: _Nouns, variant: Array, use: Array, token: Array) -> Array:
    """How much each use's wording says about the headword."""
    root, start = nouns.root, nouns.start
    # An article may agree with an adjective that is left out: `an (important) role`.
    is_stranded = text.plays(*Role.ARTICLES)[token] & (np.append(token[1:], -1) != token + 1)
    is_doubtful = verbs.is_absolute | nouns.is_rebuilt | marked(use[is_stranded], len(root))
    is_doubtful |= any_of((text.is_uncapitalised | text.has(Flag.OWNED))[verbs.members])
    is_doubtful |= verbs.is_paired & (text.form[verbs.head].hashes() != text.lemma[verbs.head].hashes())
    is_doubtful |= text.is_named[start] & (start == text.offsets[text.sentence[start]])
    # Only an article confirms the gender that the tagger gives, and a plural keeps its case ending.
    has_article = nouns.has_article | (variant & Variant.DETERMINER > 0)
    is_guessed = ~has_article | (text.has(Flag.PLURAL) & text.has(Flag.DATIVE))[root]
    is_void = np.where(nouns.is_rebuilt, is_guessed, text.has(Flag.DECLINED)[root])
    is_plural = (variant & Variant.PLURAL > 0) | text.has(Flag.PLURAL)[root]
    # A noun phrase by itself is cited in the plural only if it has hardly any singular.
    return (
        np.where(is_plural, 1, np.where(root >= 0, PREFERRED**2, PREFERRED))
        * np.where(is_doubtful, 1, PREFERRED)
        * ~is_void
    )


def _with_gaps(text: Sentences, forms: Coded, use: Array, token: Array, members: Array) -> Coded:
    before, is_inner = token - 1, np.diff(use, prepend=-1) == 0
    is_modified = text.is_noun[token] & text.is_content[before] & (text.parent[before] == token)
    gaps = np.flatnonzero(is_modified & is_inner & ~holds(members, use, before))
    return forms.replaced(gaps, forms[gaps].map(GAP.__add__))


def _is_clause(text: Sentences, members: Array, verb: Array) -> Array:
    """Whether a sequence is more than a verb with its dependents, and so has no base form: `as far as I know`."""
    on_verb = text.parent[members] == verb[:, None]
    has_more = text.plays(Role.AUXILIARY, Role.SUBJECT)[members] | text.has(Flag.PRONOUN)[members]
    has_more |= text.plays(*Role.MARKERS)[members] & on_verb & (members < verb[:, None])
    is_edge = members[:, 0] == verb
    if text.language.verb_last:
        is_edge = (members.max(axis=1) == verb) | ((text.is_root(members) & text.is_content[members]).sum(axis=1) == 1)
    else:
        is_edge |= (members[:, 1] == verb) & text.plays(Role.NEGATION, Role.REFLEXIVE)[members[:, 0]]
    return has_more.any(axis=1) | ~is_edge


def _shown(text: Sentences, members: Array, verb: Array, with_modifiers: bool) -> tuple[Array, Array]:
    """The use and the token of each word that is printed, in order."""
    (use, token), (owner, child) = entries_of(members), text.dependents(members)
    role, parent = text.role[child], text.parent[child]
    is_inner_marker = (role == Role.MARKER) & holds(members, owner, text.parent[parent]) & ~text.is_verb[parent]
    is_inner_marker &= text.is_root(members).sum(axis=1)[owner] == 1
    is_shown = np.isin(role, (*Role.ARTICLES, Role.PARTICLE)) | (is_inner_marker & (text.parent[parent] >= 0))
    is_shown |= (role == Role.NEGATION) & (verb < 0)[owner] & (child > members[owner, 0])  # `last but not least`
    if with_modifiers:
        is_shown |= (role == Role.MODIFIER) | ((text.word_class[child] == DETERMINER) & text.is_noun[parent])
    use, token = np.append(use, owner[is_shown]), np.append(token, child[is_shown])
    place, before = use * (text.size + 2) + token, np.flatnonzero(text.role[token + 1] == Role.HYPHEN)
    before = before[np.isin(place[before] + 2, place[text.role[token - 1] == Role.HYPHEN])]
    use, token = np.append(use, use[before]), np.append(token, token[before] + 1)
    is_in_verb = (text.role[token] == Role.PARTICLE) & (text.parent[token] == verb[use]) & text.language.particle_prefix
    is_empty = text.surface.isin({""})[token] & ~text.is_content[token] & (token != verb[use])
    return np.divmod(distinct((use * (text.size + 1) + token)[~is_in_verb & ~is_empty]), text.size + 1)


def _is_adjective_of(text: Sentences, tokens: Array, noun: Array) -> Array:
    """Whether each token is an adjective of the noun, or one joined to such by `and`."""
    parent = text.parent[tokens]
    parent = np.where(text.role[tokens] == Role.CONJUNCT, text.parent[parent], parent)
    return (text.word_class[tokens] == ADJECTIVE) & (parent == noun) & (tokens < noun) & (noun >= 0)


def spelt(text: Sentences, token: Array) -> Coded:
    """Each token with the capitals that it would have inside a sentence."""
    capitals = {word.lower(): word for word in text.language.always_capital}
    forms = text.form[token].map(lambda form: capitals.get(form, form)) if capitals else text.form[token]
    is_cut = text.surface.matches("-$")  # `Staats- und Regierungschefs`
    named = np.flatnonzero((text.is_named | text.is_uncapitalised | is_cut)[token])
    return forms.replaced(named, text.surface[token[named]])


def _forms(text: Sentences, token: Array, is_verb: Array, is_possessive: Array, is_last: Array) -> Coded:
    forms = spelt(text, token)
    for wanted, place in ((is_verb, VERB_PLACE), (is_possessive, POSSESSIVE_PLACE)):
        forms = forms.replaced(index := np.flatnonzero(wanted), Coded.listing([place])[index * 0])
    # A last preposition has no article or vowel after it to fuse with: `à la lumière de`.
    bare = np.flatnonzero(is_last & (text.role[token] == Role.MARKER) & (text.parent[token] > token))
    return forms.replaced(bare, text.lemma[token[bare]])


def _in_nominative(text: Sentences, forms: Coded, use: Array, token: Array, phrases: _Nouns) -> Coded:
    """Put noun phrases into the nominative, those with an adjective with the definite article: `der Nahe Osten`."""
    noun, is_first = np.where(phrases.is_rebuilt, phrases.root, -1)[use], np.diff(use, prepend=-1) != 0
    is_declined = text.has(Flag.DECLINED) & ~text.has(Flag.PLURAL) & ~text.is_named & bool(text.language.nominative)
    singular = np.flatnonzero((token == phrases.root[use]) & is_declined[token])
    forms = forms.replaced(singular, text.lemma[token[singular]])
    for gender, flag in _GENDERS.items():
        if gender not in text.language.nominative:
            continue
        article, ending = text.language.nominative[gender]
        own = text.has(flag)[noun] & (text.has(Flag.PLURAL)[noun] == (flag == Flag.PLURAL))
        declined = partial(re.sub, text.language.lemma_check["adjective_ending"], ending)
        adjectives = np.flatnonzero(own & _is_adjective_of(text, token, noun))
        forms = forms.replaced(adjectives, forms[adjectives].map(declined))
        nouns = np.flatnonzero(own & (token == noun) & (flag != Flag.PLURAL) & ~text.is_named[token])
        forms = forms.replaced(nouns, text.lemma[token[nouns]])
        first = np.flatnonzero(own & is_first)
        forms = forms.replaced(first, forms[first].map(f"{article} {{}}".format))
    return forms


def _joined(text: Sentences, forms: Coded, use: Array, token: Array, is_verb: Array, size: int) -> pa.Array:
    following, is_last = np.append(token[1:], -1), np.diff(use, append=-1) != 0
    is_glued = (following == token + 1) & ~text.space_after[token] & ~is_verb & ~np.roll(is_verb, -1)
    is_glued &= ~text.surface.isin({""})[np.minimum(token + 1, text.size)]
    # Tokenised text has lost the spacing of `l'objet` and `one's`.
    is_glued |= forms.matches(r"\pL['’]$") & ~text.is_content[token] & ~np.roll(is_verb, -1)
    is_glued |= np.roll(forms.matches(r"^['’]s?$"), -1)
    spaces = pa.array(["", " " * text.language.spaces]).take((~is_glued & ~is_last).astype(np.int8))
    return pack(pc.binary_join_element_wise(forms.strings(), spaces, ""), offsets_by(use, size), "")
