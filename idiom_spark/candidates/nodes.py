"""The content tree: the same picture of a sentence whatever the treebank.

Content words depend on content words. A function word belongs to the content word that it goes with, even where the
treebank makes it that word's head.
"""

from dataclasses import dataclass

import numpy as np

from idiom_spark.candidates.relations import Relations
from idiom_spark.candidates.wording import NEGATIVE, OTHER_DETERMINER, POSSESSIVE, Wording
from idiom_spark.execution.arrays import Array, first_by, marked
from idiom_spark.schemas.packed import NODE_RECORD, Variant
from idiom_spark.text.languages.schemes import ADJECTIVE, ADVERB, DETERMINER, NAME, OTHER, PREPOSITION, PRONOUN

MAX_FUNCTION_CHAIN = 7


class Role:
    """What a word is to its parent. Content words come first."""

    OTHER, SUBJECT, OBJECT, DATIVE, COMPLEMENT, MODIFIER, CONJUNCT = range(7)
    # A marker is a preposition or another word that ties its owner into the sentence.
    MARKER, COORDINATOR, ARTICLE, POSSESSIVE, NEGATIVE_ARTICLE = range(7, 12)
    NEGATION, REFLEXIVE, PARTICLE, AUXILIARY, HYPHEN, PUNCTUATION = range(12, 18)
    MARKERS, ARTICLES = (MARKER, COORDINATOR), (ARTICLE, POSSESSIVE, NEGATIVE_ARTICLE)


class Flag:
    FINITE = 1
    ABSOLUTE = 2  # a participle without an auxiliary or a subject: `im Grunde genommen`, `generally speaking`
    PASSIVE = 4
    COPULA = 8
    PRONOUN = 16  # one that stands for something else, unlike the `it` of `call it a day`
    PERSON = 32
    CAPITAL = 64  # where neither the start of the sentence nor the word's class calls for one
    DECLINED = 128  # a noun whose phrase does not have the form of the nominative
    DATIVE = 256
    PLURAL = 512
    MASCULINE, FEMININE, NEUTER = 1024, 2048, 4096
    NUMBER = 8192
    OWNED = 16384  # it has the suffix for `my`, `our` or `your`


@dataclass(frozen=True)
class Nodes:
    """Arrays are indexed like those of Relations."""

    parent: Array
    role: Array
    flags: Array

    def records(self) -> Array:
        records, parent = np.empty(len(self.parent) - 1, NODE_RECORD), self.parent[:-1]
        records["parent"] = np.where(parent >= 0, parent - np.arange(len(parent)), 0)
        records["role"], records["flags"] = self.role[:-1], self.flags[:-1]
        return records


def is_content(role: Array) -> Array:
    return role < Role.MARKER


def stretches(role: Array, sentence: Array) -> Array:
    """A number that the words between two punctuation marks share."""
    is_mark = role == Role.PUNCTUATION
    return np.cumsum(is_mark | np.roll(is_mark, 1) | (np.diff(sentence, prepend=-1) != 0))


def content_tree(wording: Wording) -> Nodes:
    role = _roles(wording)
    parent = _parents(wording.relations, role)
    return Nodes(parent, role, _flags(wording, role, parent))


def _roles(wording: Wording) -> Array:
    relations, trees, language = wording.relations, wording.trees, wording.language
    has, plays, word_class = relations.has, relations.plays, relations.word_class
    is_word = np.append(trees.form.matches(r"\pL") | trees.surface.isin({""}), False)
    is_glued = np.append(~trees.space_after & ~np.roll(trees.space_after, 1), False)
    is_determiner = (word_class == DETERMINER) | ((word_class == PRONOUN) & has("determiner"))
    is_determiner &= relations.referent == relations.tokens
    kind, is_minor = wording.kind_of_determiner, np.isin(word_class, (OTHER, ADVERB, PREPOSITION))
    # Taggers cannot tell whether `mich` is reflexive, so where `sich` is listed, their word is not taken.
    is_reflexive = relations.is_a("reflexive")
    if language.reflexives:
        is_reflexive = np.append(wording.words.form.isin(language.reflexives)[: relations.size], False)
    is_reflexive |= _agrees_with_subject(relations)
    is_listed = relations.lemma_in(language.negations)
    is_negation = (
        is_minor & is_listed if language.negations else has("negation") | (is_minor & relations.is_a("negation"))
    )
    is_modifier = (plays("adjective") | plays("compound")) & (relations.phrase_noun != relations.tokens)
    is_subordinator = relations.lemma_in(language.subordinators)
    roles = {
        Role.HYPHEN: np.append(trees.form.isin({"-"}), False) & is_glued,
        Role.PUNCTUATION: ~is_word & ~(has("case") | has("marker")),
        Role.PARTICLE: marked(wording.words.particles, wording.size),
        Role.POSSESSIVE: is_determiner & (kind == POSSESSIVE),
        Role.NEGATIVE_ARTICLE: is_determiner & (kind == NEGATIVE),
        Role.ARTICLE: is_determiner & (kind != OTHER_DETERMINER) & (word_class == DETERMINER),
        Role.NEGATION: is_negation,
        Role.REFLEXIVE: is_reflexive & (word_class == PRONOUN) & ~_is_governed_reflexive(wording),
        Role.AUXILIARY: relations.is_verb & ((relations.main_verb != relations.tokens) | has("auxiliary")),
        Role.COORDINATOR: is_minor & has("coordinator") & ~is_subordinator,
        Role.MARKER: (word_class == PREPOSITION)
        | (is_minor & (has("marker") | has("auxiliary") | relations.is_a("conjunction") | is_subordinator)),
        Role.CONJUNCT: relations.previous_conjunct != relations.tokens,
        Role.OBJECT: plays("object") | relations.is_passive_subject,
        Role.SUBJECT: plays("subject"),
        Role.DATIVE: plays("indirect_object"),
        Role.COMPLEMENT: relations.is_verb & plays("verb_complement"),
        Role.MODIFIER: is_modifier & (relations.phrase_noun >= 0) & (word_class != DETERMINER),
    }
    role = np.select(list(roles.values()), list(roles), Role.OTHER).astype(np.uint8)
    # A main verb has the place of the auxiliary above it.
    below = np.flatnonzero((role == Role.COMPLEMENT) & (relations.main_verb[relations.head] == relations.tokens))
    chain = np.flatnonzero((role == Role.AUXILIARY) & (relations.main_verb[relations.head] != relations.main_verb))
    role[below] = Role.OTHER
    for own, top in ((Role.COMPLEMENT, has("verb_complement")), (Role.CONJUNCT, has("conjunct"))):
        role[np.intersect1d(relations.main_verb[chain[top[chain]]], below)] = own
    return role


def _is_governed_reflexive(wording: Wording) -> Array:
    """The `sich` of `mit sich bringen` is a word of the expression, and does not make its verb reflexive."""
    relations = wording.relations
    is_tied = (relations.head == relations.tokens - 1) | (np.roll(relations.head, 1) == relations.tokens)
    is_cited = np.append(wording.words.form.isin({wording.language.cited_reflexive})[: relations.size], False)
    return is_cited & is_tied & np.roll(relations.word_class == PREPOSITION, 1)


def _agrees_with_subject(relations: Relations) -> Array:
    """Pronouns of the first or second person that are their own verb's subject too: `ich ... mich`, `nous nous`."""
    trees, verb = relations.trees, relations.verb
    person = sum(number * trees.has_feature("person", str(number)) for number in (1, 2))
    kind = np.append(2 * person + trees.has_feature("number", "plur"), 0) * (relations.word_class == PRONOUN)
    subjects = np.flatnonzero(relations.plays("subject") & (verb >= 0))
    subject = first_by(verb[subjects], subjects, len(verb))
    # An infinitive shares the subject of a verb that has no object: `nous devons nous montrer`.
    has_object = marked(verb[relations.plays("object") | relations.plays("indirect_object")], len(verb))
    shares = (subject < 0) & relations.plays("verb_complement") & ~has_object[verb] & (verb >= 0)
    subject = np.where(shares, subject[verb], subject)[verb]
    return (kind > 1) & (kind == kind[subject]) & ~relations.plays("subject") & bool(relations.language.reflexives)


def _parents(relations: Relations, role: Array) -> Array:
    tokens, head, content = relations.tokens, relations.head, is_content(role)
    in_phrase = (
        (relations.phrase_noun >= 0) & ~relations.is_noun & (relations.plays("determiner") | (role == Role.MODIFIER))
    )
    parent = np.where(
        role == Role.CONJUNCT, relations.previous_conjunct, np.where(in_phrase, relations.phrase_noun, head)
    )
    parent = np.where(parent == tokens, head, parent)
    # Parsers hang a simile on the noun before it: `die Stadt wie seine Westentasche kennen`.
    is_simile = (
        relations.has("comparison") & relations.is_noun & relations.is_noun[parent] & relations.is_verb[head[parent]]
    )
    parent = np.where(is_simile, head[parent], parent)

    # A marker that is a head belongs to the word below it: by choice a noun, and else one that follows.
    is_marker = np.isin(role, Role.MARKERS)
    below = np.flatnonzero(content & is_marker[parent])
    is_object = relations.has("prepositional_object")[below] | relations.is_noun[below]
    below = below[np.lexsort((below < parent[below], ~is_object))]
    owner = first_by(parent[below], below, len(tokens))
    inner = np.flatnonzero(is_marker & is_marker[head] & (owner >= 0) & (owner[head] < 0))
    owner[head[inner]] = owner[inner]  # `out of hand`
    owner = np.where(role == Role.AUXILIARY, np.where(relations.main_verb != tokens, relations.main_verb, -1), owner)

    climbing = np.flatnonzero(~content[parent] & (parent >= 0))
    for _ in range(MAX_FUNCTION_CHAIN):
        above = parent[climbing]
        parent[climbing] = np.where((owner[above] >= 0) & (owner[above] != climbing), owner[above], head[above])
        climbing = climbing[~content[parent[climbing]] & (parent[climbing] >= 0)]
    parent[climbing] = -1
    parent = np.where(owner >= 0, owner, parent)

    # Treebanks hang `and` on either conjunct.
    conjuncts, coordinators = np.flatnonzero(role == Role.CONJUNCT), np.flatnonzero(role == Role.COORDINATOR)
    following = np.append(conjuncts, -1)[np.searchsorted(conjuncts, coordinators)]
    fits = (following >= 0) & (parent[following] >= 0) & (parent[following] < coordinators)
    parent[coordinators[fits]] = following[fits]
    return np.where(parent == tokens, -1, parent)


def _flags(wording: Wording, role: Array, parent: Array) -> Array:
    relations, trees, language, word_class = (
        wording.relations,
        wording.trees,
        wording.language,
        wording.relations.word_class,
    )

    def has_child(*roles: int) -> Array:
        return marked(parent[np.isin(role, roles)], wording.size)

    def has_feature(name: str, value: str) -> Array:
        return np.append(trees.has_feature(name, value), False)

    is_bare = ~has_child(Role.AUXILIARY, Role.SUBJECT, Role.OBJECT, Role.MARKER) & (role == Role.OTHER)
    is_bare &= ~relations.is_noun[parent] & (relations.is_a("participle") | relations.is_a("gerund"))
    is_personal = (word_class == PRONOUN) & (relations.is_a("personal") | relations.is_a("reflexive"))
    is_impersonal = relations.lemma_in(language.impersonal_pronouns)
    is_pronoun = (is_personal & ~(is_impersonal & (role == Role.OBJECT))) | relations.is_a("relative")
    is_pronoun |= (relations.referent != relations.tokens) | ((word_class == PRONOUN) & (role == Role.SUBJECT))
    is_pronoun |= np.append(trees.form.matches("^['’]"), False) & ~relations.is_verb  # `stimmt’s`
    if language.pronominal_adverb:
        is_pronoun |= np.append(wording.words.form.matches(language.pronominal_adverb)[: relations.size], False)
    is_word = np.append(trees.form.matches(r"\pL"), False)
    opens = ~np.roll(is_word, 1) | marked(trees.offsets[:-1], wording.size)
    is_capital = np.append(trees.form.matches(r"^\p{Lu}"), False) & (~opens | np.roll(role == Role.HYPHEN, 1))
    is_capital &= np.isin(word_class, (ADJECTIVE,) if language.capital_nouns else (ADJECTIVE, NAME)) | (
        relations.is_noun & (not language.capital_nouns)
    )
    plural, masculine = wording.noun_bits & Variant.PLURAL > 0, has_feature("gender", "masc")
    like_nominative = has_feature("case", "acc") & (plural | ~masculine) & bool(language.nominative)
    is_governed = np.isin(role, (Role.OBJECT, Role.DATIVE, Role.CONJUNCT)) | relations.is_noun[parent]
    is_declined = wording.in_other_case & ~like_nominative & (is_governed | (not language.nominative))
    flags = {
        Flag.FINITE: relations.is_a("finite"),
        Flag.ABSOLUTE: relations.is_verb & is_bare,
        Flag.PASSIVE: relations.is_passive,
        Flag.COPULA: relations.is_verb & (relations.lemma_in(language.copulas) | relations.has("copula")),
        Flag.PRONOUN: is_pronoun & is_content(role) & ~_is_governed_reflexive(wording),
        Flag.PERSON: (is_personal & ~is_impersonal) | ((word_class == NAME) & ~has_child(Role.ARTICLE, Role.MARKER)),
        Flag.CAPITAL: is_capital,
        Flag.DECLINED: relations.is_noun & (is_declined | (has_child(Role.MARKER) & bool(language.nominative))),
        Flag.DATIVE: has_feature("case", "dat"),
        Flag.NUMBER: relations.is_a("number"),
        Flag.OWNED: has_feature(r"person\[psor\]", "[12]"),
        Flag.PLURAL: plural,
        Flag.MASCULINE: masculine,
        Flag.FEMININE: has_feature("gender", "fem"),
        Flag.NEUTER: has_feature("gender", "neut"),
    }
    return sum((is_set * np.uint16(bit) for bit, is_set in flags.items()), np.zeros(wording.size, np.uint16))
