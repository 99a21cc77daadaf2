"""The target passages of many expressions in one language, as flat arrays, and votes among them."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.arrays import Array, Coded, marked, rows_of, unpack, unpack_records
from idiom_spark.dictionary.grammar import Grammar, Role
from idiom_spark.dictionary.words import Word, Words, plain
from idiom_spark.packed import GAP, LINK_RECORD, MARK, SEPARATOR

VERB = 40  # the verbness from which a word counts as a verb
LIGHT = 150  # the verbness of a light verb, which beats any other as the head
NONE = 0  # the code of the empty string


@dataclass(frozen=True)
class Passages:
    """Each passage ends in an UNSEEN token, so a token's neighbours are always in reach and never another's words."""

    grammar: Grammar
    strings: list[str]  # sorted, so that ties between codes fall the same way in any batch
    # By passage
    group: Array  # the expression, numbered from 0
    weight: Array
    size: Array  # the expression's words
    verbal: Array  # the expression's head is a verb
    nominal: Array  # it has a noun
    offsets: Array
    # By token
    written: pa.Array  # without marks
    row: Array
    linked: Array  # to the expression
    free: Array  # known to be linked to nothing at all
    taken: Array  # known to be linked to other source words only
    cued: Array  # it stands where a verb would
    form: Array
    lemma: Array
    bare: Array  # a preposition without the article that it contracted with
    role: Array
    verbness: Array
    participle: Array
    rate: Array


def read_passages(rows: pa.RecordBatch, words: Words, grammar: Grammar) -> Passages:
    """`rows` are sorted by expression."""
    tokens, offsets = unpack(pc.binary_join_element_wise(rows["passage"], SEPARATOR, " "), " ")
    types = Coded.of(tokens)
    written = types.map(lambda token: token.removeprefix(MARK))
    forms = [plain(token) for token in written.values]
    known = [words.get(form) or Word(form) for form in forms]
    roles = [
        Role.UNSEEN if form in (GAP, SEPARATOR, "") else grammar.role(form, word.linked_class)
        for form, word in zip(forms, known, strict=True)
    ]
    # Spanish has two copulas, so only a form that simplemma leaves alone falls to the first.
    lemmas = [
        grammar.copula or "" if role == Role.COPULA and grammar.roles.get(word.lemma) != role else word.lemma
        for word, role in zip(known, roles, strict=True)
    ]
    cited = [grammar.folds.get(form, form) for form in forms]
    bare = [
        grammar.rewrite(form) if role == Role.PREPOSITION else form for form, role in zip(forms, roles, strict=True)
    ]
    strings = sorted({"", *cited, *lemmas, *bare})
    codes = {string: code for code, string in enumerate(strings)}

    def spread(values: list, dtype: type = np.int64) -> Array:
        return np.array(values, dtype)[types.codes]

    role = spread(roles, np.int8)
    verbness = spread([LIGHT if word.lemma in grammar.light_verbs else word.verbness for word in known])
    cued = np.roll(spread([form in grammar.verb_cues for form in forms], bool), 1)
    cued = cued & ((np.roll(verbness, 2) != LIGHT) | (np.roll(role, 1) != Role.PREPOSITION)) | (
        np.roll(role, -1) == Role.PARTICLE
    )  # but not in `come to light`
    verbness = np.where(cued & (verbness > 0), np.maximum(verbness, np.minimum(verbness + VERB, 100)), verbness)
    verbness[(np.roll(role, 1) == Role.ARTICLE) | (role != Role.CONTENT)] = 0
    linked = types.numbers(lambda token: token.startswith(MARK), bool)
    is_known, has_link = _all_links(rows["links"], offsets)
    expression = rows["expression"].to_numpy()
    return Passages(
        grammar,
        strings,
        group=np.cumsum(np.diff(expression, prepend=expression[:1]) != 0),
        weight=rows["count"].to_numpy(),
        size=rows["size"].to_numpy(),
        verbal=rows["verbal"].to_numpy(zero_copy_only=False),
        nominal=rows["nominal"].to_numpy(zero_copy_only=False),
        offsets=offsets,
        written=written.strings(),
        row=rows_of(offsets),
        linked=linked,
        free=is_known & ~has_link & ~linked,
        taken=has_link & ~linked,
        cued=cued,
        form=spread([codes[form] for form in cited]),
        lemma=spread([codes[lemma] for lemma in lemmas]),
        bare=spread([codes[form] for form in bare]),
        role=role,
        verbness=verbness,
        participle=spread(list(map(grammar.is_participle, forms, lemmas)), bool),
        rate=spread([word.rate for word in known]),
    )


def _all_links(links: pa.Array, offsets: Array) -> tuple[Array, Array]:
    """By token: whether its passage is a whole sentence, which comes with all its links, and whether it has one."""
    is_known = np.repeat(links.is_valid().to_numpy(zero_copy_only=False), np.diff(offsets))
    records, link_offsets = unpack_records(links.fill_null(b""), LINK_RECORD)
    return is_known, marked(offsets[rows_of(link_offsets)] + records["target"], len(is_known))


def numbered(*keys: Array) -> Array:
    """Numbers from 0 for the combinations of non-negative keys, in their sort order."""
    numbers = keys[0].astype(np.int64)
    for key in keys[1:]:
        numbers = np.unique(numbers * (int(key.max(initial=0)) + 1) + key, return_inverse=True)[1]
    return numbers


def sums(keys: Array, weights: Array, size: int = 0) -> Array:
    """Exact in any order, as the weights are whole numbers."""
    return np.bincount(keys, weights, size).astype(np.int64)


def shared(keys: Array, weights: Array) -> Array:
    """For each item, the weight of all items with its key."""
    return sums(keys, weights)[keys]


def best(groups: Array, *preferences: Array) -> Array:
    """The index of each group's item with the lowest preferences, or of the first of several."""
    order = np.lexsort((*reversed(preferences), groups))
    return order[np.diff(groups[order], prepend=-1) != 0]


def places(groups: Array, *preferences: Array) -> Array:
    """Each item's place in its group, from 0, by the lowest preferences."""
    order = np.lexsort((*reversed(preferences), groups))
    place = np.empty(len(groups), np.int64)
    place[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return place


def sequence_numbers(start: Array, rows: Array, slots: Array, values: Array) -> Array:
    """Refine the numbers `start`, so that two rows share one only if they have the same value in each slot."""
    for slot in range(int(slots.max(initial=-1)) + 1):
        column = np.zeros(len(start), np.int64)
        column[rows[slots == slot]] = values[slots == slot] + 1
        start = numbered(start, column)
    return start
