"""What each use looks like, and what stands around it. `config.signals.TRAITS` says what each trait means."""

import re

import numpy as np
import pyarrow as pa

from idiom_spark.candidates.citations import Cited
from idiom_spark.candidates.nodes import Flag, Role
from idiom_spark.candidates.sentences import Sentences, any_of, first_where, holds
from idiom_spark.candidates.sequences import is_connected
from idiom_spark.config.signals import TRAITS
from idiom_spark.execution.arrays import Array, Coded, distinct, marked, offsets_by, pack
from idiom_spark.schemas.packed import SEPARATOR
from idiom_spark.text.languages.schemes import ADJECTIVE, ADVERB, DETERMINER, PREPOSITION, PRONOUN

# The items of a frame. Any other is a preposition, and a slot may be followed by what fills it.
SUBJECT, OBJECT, DATIVE, REFLEXIVE, NEGATION = "+subject", "+object", "+dative", "+reflexive", "+negation"
GENITIVE = "+genitive"  # of the last noun
OWN, FOREIGN = "+own", "+foreign"  # whether a possessive is the subject's
FILLERS = PERSON, DATIVE_PERSON, ABSTRACT = " person", " dative_person", " abstract"


def traits(text: Sentences, members: Array) -> Array:
    """A bit for each of TRAITS."""
    size, rows, present = len(members), np.arange(len(members)), members >= 0
    first, last = np.where(present, members, text.size).min(axis=1), members.max(axis=1)
    is_root, verb, is_content = text.is_root(members), text.verb(members), text.is_content[members]
    root = first_where(members, is_root & is_content)
    use, child = text.dependents(members)
    parent = text.parent[child]
    is_open = text.is_content[child] & ~text.is_verb[parent]
    is_attribute = (verb < 0) & text.is_noun[text.parent[root]]
    is_argument = (verb < 0) & text.plays(Role.SUBJECT, Role.OBJECT, Role.DATIVE)[root]

    def has(wanted: Array) -> Array:
        return any_of(wanted[members])

    # Where no rule leads back to the nominative, a form that the sentence imposes would be printed.
    is_oblique = text.is_content[first] & (text.has(Flag.DECLINED)[root] | text.has(Flag.DECLINED)[last])
    is_participle = (verb == last) & (text.parent[last] > last) & text.is_noun[text.parent[last]]
    is_declined = ((is_attribute | is_argument) & is_oblique) | is_participle | ((verb < 0) & has(text.has(Flag.OWNED)))

    found = {
        "connected_share": is_connected(text, members),
        "adjacent_share": _is_adjacent(text, members, verb),
        "modified_share": marked(use[is_open & (child < parent)], size),
        "continued_share": marked(use[is_open & (child > parent)], size),
        "argument_share": is_argument,
        "attribute_share": is_attribute,
        "stranded_share": marked(use[(text.role[child] == Role.MARKER) & ~text.is_verb[parent]], size),
        "name_share": has(text.is_named),
        "verb_share": verb >= 0,
        "copula_share": has(text.has(Flag.COPULA)),
        "nominal_share": (verb < 0) & text.is_noun[root] & text.is_content[first],
        "prepositional_share": text.role[first] == Role.MARKER,
        "dangling_share": (text.role[last] == Role.MARKER) & ~holds(members, rows, text.parent[last]),
        "coordinated_share": has(text.plays(Role.COORDINATOR)) & (text.role[first] != Role.COORDINATOR),
        "clausal_share": has(text.plays(Role.SUBJECT, Role.AUXILIARY) | text.has(Flag.PRONOUN | Flag.OWNED))
        | (text.role[first] == Role.COORDINATOR)
        | has(text.plays(Role.MARKER) & text.is_verb[text.parent] & (text.role[text.parent] != Role.COMPLEMENT)),
        "particle_share": has(text.plays(Role.PARTICLE)),
        "adverb_share": has(
            text.is_content & np.isin(text.word_class, (ADVERB, ADJECTIVE)) & ~text.plays(Role.MODIFIER)
        ),
        "plural_share": has(text.has(Flag.PLURAL) & text.is_noun),
        "article_share": has(text.plays(*Role.ARTICLES)) | marked(use[text.plays(*Role.ARTICLES)[child]], size),
        "number_share": has(text.has(Flag.NUMBER)),
        "initial_share": first == text.offsets[text.sentence[first]],
        "passive_share": text.has(Flag.PASSIVE)[verb],
        "declined_share": (is_declined & (not text.language.nominative)) | text.is_attribute_marker[first],
    }
    return sum((found[name].astype(np.int32) << bit for bit, name in enumerate(TRAITS)), np.zeros(size, np.int32))


def _is_adjacent(text: Sentences, members: Array, verb: Array) -> Array:
    """Whether the words stand in a row, or would if the verb closed its clause: `geht mir auf die Nerven`."""
    verb_last = text.language.verb_last
    counts = ~text.plays(*Role.ARTICLES, Role.HYPHEN, Role.PARTICLE) & ~(text.is_infinitive_marker & verb_last)
    place = np.cumsum(counts)

    def in_a_row(words: Array) -> Array:
        first = np.where(words >= 0, words, text.size).min(axis=1)
        return place[words.max(axis=1)] - place[first] < ((words >= 0) & counts[words]).sum(axis=1)

    if not verb_last:
        return in_a_row(members)
    rest = np.where(members == verb[:, None], -1, members)
    last = rest.max(axis=1)
    is_end = text.plays(Role.PUNCTUATION, Role.PARTICLE, Role.COORDINATOR)[last + 1]
    is_end |= text.sentence[last + 1] != text.sentence[last]
    return in_a_row(members) | (text.has(Flag.FINITE)[verb] & (verb < last) & is_end & in_a_row(rest))


def borders(text: Sentences, members: Array) -> tuple[Array, Array]:
    """Hashes of the words before and after each use, but for articles. At punctuation, each use's is its own."""
    is_skipped = text.plays(*Role.ARTICLES, Role.HYPHEN)
    inner = np.where(text.is_verb[members] & text.language.verb_last, -1, members)
    inner = np.where(any_of(inner >= 0)[:, None], inner, members)
    before, after = np.where(inner >= 0, inner, text.size).min(axis=1) - 1, inner.max(axis=1) + 1
    before, after = before - is_skipped[before], np.minimum(after + is_skipped[after], text.size)
    sentence = text.sentence[members[:, 0]]
    own = text.rows["sentence_id"].to_numpy()[sentence]

    def word(token: Array) -> Array:
        is_word = (text.sentence[token] == sentence) & (text.role[token] != Role.PUNCTUATION)
        return np.where(is_word & ~holds(members, np.arange(len(members)), token), text.norm_id[token], own)

    return word(before), word(after)


def governors(text: Sentences, members: Array) -> Array:
    """A hash of the verb that each use without one depends on. Any other use's is its own."""
    root = first_where(members, text.is_root(members) & text.is_content[members])
    governs = text.is_verb & (~text.has(Flag.COPULA) | text.language.cites_copula)
    # Parsers often hang a phrase on the noun before it.
    verb = np.where(
        text.is_noun[text.parent[root]] & text.language.verb_last, text.parent[text.parent[root]], text.parent[root]
    )
    own = text.rows["sentence_id"].to_numpy()[text.sentence[members[:, 0]]]
    return np.where(governs[verb] & (text.verb(members) < 0), text.lemma_id[verb], own)


def frames(text: Sentences, cited: Cited) -> pa.Array:
    """For each use of a verb: the subject, objects, prepositions, reflexive and negation that it has, packed."""
    members, verb = np.where((cited.verb >= 0)[:, None], cited.members, -1), cited.verb
    use, child = text.dependents(members)
    role, parent = text.role[child], text.parent[child]
    index, marker = text.children(child)
    is_marker = (
        (text.role[marker] == Role.MARKER) & (text.word_class[marker] == PREPOSITION) & ~text.is_verb[child[index]]
    )
    index, marker = index[is_marker], marker[is_marker]
    is_bare = (parent == verb[use]) & ~marked(index, len(child))
    has_object = (
        text.plays(Role.OBJECT)[members]
        | (text.is_noun[members] & text.has(Flag.PASSIVE)[verb][:, None] & text.is_root(members))
    ).any(axis=1)
    is_clause = (role == Role.COMPLEMENT) & text.has(Flag.FINITE)[child]
    is_second_object = (role == Role.OBJECT) & has_object[use] & text.has(Flag.PERSON)[child] & text.language.verb_last
    is_subject = (role == Role.SUBJECT) & is_bare
    items = [
        _slots(text, use, child, is_bare & ((role == Role.OBJECT) | is_clause) & ~has_object[use], OBJECT),
        # Beside the expression's own object, a second one can only be the indirect one.
        _slots(text, use, child, is_bare & ((role == Role.DATIVE) | is_second_object), DATIVE),
        _items(use[(role == Role.REFLEXIVE) & is_bare], REFLEXIVE),
        _items(use[role == Role.NEGATION], NEGATION),
        _items(use[is_subject & text.has(Flag.FINITE)[parent]], SUBJECT),
        (use[index], _filled(text, text.lemma[marker], child[index])),
        *_owners(text, members, use[is_subject], child[is_subject]),
    ]
    if "genitive_thing" in text.language.slots:
        last = np.where(text.is_verb[members], -1, members).max(axis=1)[use]
        is_attribute = (parent == last) & text.is_noun[last] & text.is_noun[child] & (child > last)
        # An apposition or a measure has no determiner: `Kommissar Monti`, `ein Glas Wasser`.
        is_attribute &= (text.word_class[last + 1] == DETERMINER) & (text.parent[last + 1] == child)
        items.append(_slots(text, use, child, is_attribute, GENITIVE))
    if text.language.reflexive_verb == "{verb}{reflexive}":  # `convertirse`
        items.append(_items(np.flatnonzero(text.form.matches(f".{text.language.cited_reflexive}$")[verb]), REFLEXIVE))
    if pattern := text.language.pronominal_adverb:
        adverbs = np.flatnonzero(text.form.matches(pattern)[child])
        items.append((use[adverbs], text.form[child[adverbs]].map(lambda form: re.sub(pattern, r"\1", form))))
    use, names = (
        np.concatenate([use for use, _ in items]),
        Coded.of(pa.concat_arrays([each.strings() for _, each in items])),
    )
    use, code = np.divmod(distinct(use * (len(names.dictionary) + 1) + names.codes), len(names.dictionary) + 1)
    return pack(names.dictionary.take(code), offsets_by(use, len(verb)), SEPARATOR)


def _owners(text: Sentences, members: Array, use: Array, subject: Array) -> list[tuple[Array, Coded]]:
    """Only the first and second person show that a possessive is not the subject's: `he gets on my nerves`."""
    owners, (row, slot) = text.language.owners, np.nonzero(text.is_noun[members[use]])
    index, token = text.children(members[use[row], slot])
    is_known = text.plays(Role.POSSESSIVE)[token] & ~text.has(Flag.PASSIVE)[text.parent[subject[row[index]]]]
    row, token = row[index[is_known]], token[is_known]
    numbers = {pronoun: number for number, pronoun in enumerate(owners.values(), 1)}

    def owner_of(form: str) -> int:
        return next((numbers[owners[stem]] for stem in owners if form.lower().startswith(stem)), 0)

    owner = text.form[token].compact().numbers(owner_of, np.int8)
    agent = text.form[subject[row]].compact().numbers(lambda form: numbers.get(form.lower(), 0), np.int8)
    return [_items(use[row[(owner == agent) & (owner > 0)]], OWN), _items(use[row[owner != agent]], FOREIGN)]


def _items(use: Array, name: str) -> tuple[Array, Coded]:
    return use, Coded.listing([name])[use * 0]


def _slots(text: Sentences, use: Array, child: Array, wanted: Array, name: str) -> tuple[Array, Coded]:
    use, names = _items(use[wanted], name)
    return use, _filled(text, names, child[wanted])


def _filled(text: Sentences, names: Coded, filler: Array) -> Coded:
    lemmas, persons = text.lemma[filler].compact(), set(text.language.person_nouns.split())
    is_person = text.has(Flag.PERSON)[filler] | lemmas.numbers(lambda lemma: lemma.lower() in persons, bool)
    kind = is_person * (1 + text.has(Flag.DATIVE)[filler])
    is_abstract = lemmas.numbers(lambda lemma: bool(re.search(text.language.abstract_ending, lemma)), bool)
    # A demonstrative by itself stands for a state of affairs.
    is_abstract |= np.isin(text.word_class[filler], (PRONOUN, DETERMINER)) & ~text.has(Flag.PRONOUN)[filler]
    return names.combine(Coded.listing(["", *FILLERS])[np.where((kind == 0) & is_abstract, 3, kind)], str.__add__)
