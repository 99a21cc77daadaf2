"""The target passages of many expressions in one language, as flat arrays, and votes among them."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiom_spark.execution.arrays import Array, Coded, marked, rows_of, unpack, unpack_records
from idiom_spark.schemas.packed import GAP, LINK_RECORD, MARK, SEPARATOR
from idiom_spark.translations.grammar import Grammar, Role
from idiom_spark.translations.words import Word, Words, plain

VERB = 40  # the verbness from which a word counts as a verb
SURE_VERB = 80
LIGHT = 150  # the verbness of a light verb, which beats any other as the head
PHRASAL = 120  # of a light verb with its particle, which needs no noun
CUE_FACTOR = 4  # how much likelier a word is a verb after `to`, a modal or a subject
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
    is_noun: Array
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
    # Spanish has two copulas, so an infinitive stays as it is.
    lemmas = [
        grammar.copula or "" if role == Role.COPULA and not grammar.is_infinitive(word.lemma) else word.lemma
        for word, role in zip(known, roles, strict=True)
    ]
    cited = [grammar.folds.get(form, form) for form in forms]
    bare = [
        grammar.rewrite(form) if role == Role.PREPOSITION else form for form, role in zip(cited, roles, strict=True)
    ]
    strings = sorted({"", *cited, *lemmas, *bare})
    codes = {string: code for code, string in enumerate(strings)}

    def spread(values: list, dtype: type = np.int64) -> Array:
        return np.array(values, dtype)[types.codes]

    role = spread(roles, np.int8)
    verbness, cued = _in_context(
        spread([LIGHT if word.lemma in grammar.light_verbs else word.verbness for word in known]),
        role,
        is_cue=spread([form in grammar.verb_cues for form in forms], bool),
        is_finite=spread(
            [grammar.is_infinitive(lemma) and lemma != form for form, lemma in zip(forms, lemmas, strict=True)], bool
        ),
    )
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
        is_noun=spread([word.linked_class == "noun" for word in known], bool),
        rate=spread([word.rate for word in known]),
    )


def _in_context(verbness: Array, role: Array, is_cue: Array, is_finite: Array) -> tuple[Array, Array]:
    """The verbness of tokens given their neighbours, and which tokens these make verbs of."""
    before, after_cue, after = np.roll(role, 1), np.roll(is_cue, 1), np.roll(role, -1)
    governs = (after == Role.PARTICLE) | (after == Role.ARTICLE) & (before == Role.CONTENT)
    after_preposition = before == Role.PREPOSITION
    is_goal = after_preposition & (np.roll(verbness, 2) == LIGHT)  # as in `come to light`
    raised = np.maximum(CUE_FACTOR * verbness * (after_cue & ~is_goal), VERB * (governs & (verbness > 0)))
    # Some articles are pronouns too, as Dutch `het`.
    after_article = (before == Role.ARTICLE) & ~(is_finite & (verbness >= SURE_VERB) & (verbness < LIGHT))
    # A preposition without an object is a particle: `come about`.
    is_stranded = (after == Role.PREPOSITION) & np.isin(np.roll(role, -2), (Role.PREPOSITION, Role.PUNCTUATION))
    verbness = np.where((verbness == LIGHT) & ((after == Role.PARTICLE) | is_stranded), PHRASAL, verbness)
    is_no_verb = (role != Role.CONTENT) | after_article | after_preposition & is_finite
    return np.where(is_no_verb, 0, np.maximum(verbness, np.minimum(raised, 100))), raised >= VERB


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


def sequence_numbers(start: Array, rows: Array, slots: Array, values: Array) -> Array:
    """Refine the numbers `start`, so that two rows share one only if they have the same value in each slot."""
    for slot in range(int(slots.max(initial=-1)) + 1):
        column = np.zeros(len(start), np.int64)
        column[rows[slots == slot]] = values[slots == slot] + 1
        start = numbered(start, column)
    return start
