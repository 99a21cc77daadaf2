"""What an expression's occurrences have in common: its citation form, its syntactic variants, and how fixed it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import entr

from idiom_spark.candidates.keys import Repairs
from idiom_spark.execution.arrays import Array, Coded, Groups, best, lists, offsets_by, pack
from idiom_spark.schemas import VARIANT
from idiom_spark.schemas.packed import COMPANION_PLACE, DETERMINERS, VERB_PLACE, Variant
from idiom_spark.text.languages import Language

UsualVariants = Sequence[Sequence[Any]]  # pattern, variant and count

# A word outside the pattern is cited if the expression hardly occurs without it: `grünes Licht geben`.
OBLIGATORY_SHARE, OBLIGATORY_COUNT = 0.7, 3
# Dictionaries cite the singular unless the plural is the rule.
SINGULAR_VOTES = 3
# Fazly, Cook and Stevenson (2009) call a variant canonical if its count is a standard deviation above the mean of
# all possible variants: six determiners, and singular or plural, modified or not, active or passive.
POSSIBLE_VARIANTS = len(DETERMINERS) * 8


@dataclass(frozen=True)
class Wordings:
    """The different wordings of some expressions, with their counts."""

    rows: pa.RecordBatch
    expression: Groups
    patterns: pa.Array  # by expression
    verbs: pa.Array  # by expression: the lemma, or nothing

    @cached_property
    def count(self) -> Array:
        return self.rows["count"].to_numpy()

    @cached_property
    def frequency(self) -> Array:
        return self.expression.sum(self.count)

    def has(self, bit: int) -> Array:
        return self.rows["variant"].to_numpy() & bit > 0

    def count_of(self, bit: int) -> Array:
        return self.expression.sum(self.count * self.has(bit))

    def is_obligatory(self, count: Array) -> Array:
        return (count >= OBLIGATORY_COUNT) & (count >= OBLIGATORY_SHARE * self.frequency)


def _commonest(groups: Groups, values: pa.Array, count: Array, votes: Array | None = None) -> tuple[pa.Array, Array]:
    """Each group's value with the most votes, or else the highest count, and that count. Nulls never win."""
    value = Coded.of(values.fill_null("")).alphabetical()
    count = count * values.is_valid().to_numpy(zero_copy_only=False)
    ballots, ballot = np.unique(groups.of * len(value.dictionary) + value.codes, return_inverse=True)
    group, code = np.divmod(ballots, len(value.dictionary))
    counts = np.bincount(ballot, count)
    winner = best(group, *([] if votes is None else [-np.bincount(ballot, votes)]), -counts)
    return value.dictionary.take(code[winner]), counts[winner]


def _filled(template: pa.Array, place: str, text: pa.Array | str) -> pa.Array:
    has_place = pc.match_substring(template, place)
    halves = pc.split_pattern(pc.binary_join_element_wise(template, "", place), place)
    return pc.binary_join_element_wise(
        pc.list_element(halves, 0), pc.if_else(has_place, text, ""), pc.list_element(halves, 1), ""
    )


def _printed(citation: pa.Array, verb: pa.Array | str, companion: pa.Array | str = "") -> pa.Array:
    text = _filled(_filled(citation, VERB_PLACE, verb), COMPANION_PLACE, companion)
    return pc.ascii_trim_whitespace(pc.replace_substring_regex(text, "  +", " "))


def profiles(wordings: Wordings, usual: UsualVariants, repair: Repairs, language: Language) -> dict[str, Any]:
    rows, expression, count, frequency = wordings.rows, wordings.expression, wordings.count, wordings.frequency
    votes = count * ~wordings.has(Variant.UNCITABLE) * np.where(wordings.has(Variant.PLURAL), 1, SINGULAR_VOTES)
    citation, _ = _commonest(expression, rows["citation"], count, votes)
    phrase, phrase_count = _commonest(expression, rows["phrase"], count)
    companion, companion_count = _commonest(expression, rows["companion"], count)
    partner, partner_count = _commonest(expression, rows["partner"], count)

    has_phrase = wordings.is_obligatory(phrase_count)
    citation = pc.if_else(has_phrase, phrase, citation)
    companion = pc.if_else(wordings.is_obligatory(companion_count), _printed(companion, ""), "")
    reflexive = pc.if_else(wordings.is_obligatory(wordings.count_of(Variant.REFLEXIVE)), language.cited_reflexive, "")
    if language.verb_last:
        cited = _printed(pc.binary_join_element_wise(reflexive, citation, " "), wordings.verbs, companion)
    else:
        cited = _printed(citation, pc.binary_join_element_wise(wordings.verbs, reflexive, " "), companion)

    # What the noun always has is no variation: the `grün` of `grünes Licht`, the genitive of `in den Genuss kommen`.
    has_verb = pc.not_equal(wordings.verbs, "").to_numpy(zero_copy_only=False)
    adjectives = np.maximum(wordings.count_of(Variant.MODIFIED) - phrase_count * has_phrase * has_verb, 0)
    attributes = wordings.count_of(Variant.ATTRIBUTE)
    return {
        "expression": cited,
        "modifiability": (adjectives + np.minimum(attributes, frequency - attributes)) / frequency,
        "partner_id": pa.array(repair.ids(partner), mask=partner_count == 0),
        "partner_share": partner_count / frequency,
        **_variants(wordings, usual),
    }


def _variants(wordings: Wordings, usual: UsualVariants) -> dict[str, Any]:
    rows, size = wordings.rows, Variant.SYNTAX + 1
    codes, of_row = np.unique(
        wordings.expression.of * size + (rows["variant"].to_numpy() & Variant.SYNTAX), return_inverse=True
    )
    owner, variant = np.divmod(codes, size)
    by_variant, expression = Groups(of_row, len(codes)), Groups(owner, wordings.expression.size)
    count = by_variant.sum(wordings.count)
    share = count / wordings.frequency[owner]

    pattern = Coded.of(wordings.patterns)
    usual_counts = np.zeros((len(pattern.dictionary), size))
    for name, each, number in usual:
        usual_counts[[value == name for value in pattern.values], each] = number
    usual_share = (usual_counts / usual_counts.sum(axis=1, keepdims=True))[pattern.codes[owner], variant]

    mean = 1 / POSSIBLE_VARIANTS
    canonical = share > mean + np.sqrt(np.maximum(expression.sum(share**2) * mean - mean**2, 0))[owner]
    wording, _ = _commonest(by_variant, pc.coalesce(rows["phrase"], rows["citation"]), wordings.count)
    form = _printed(wording, wordings.verbs.take(owner))
    columns = [
        pa.array(DETERMINERS).take(variant & Variant.DETERMINER),
        *(variant & bit > 0 for bit in (Variant.PLURAL, Variant.MODIFIED, Variant.PASSIVE)),
        *(count.astype(np.int64), share, usual_share, canonical, form),
    ]
    shown = np.flatnonzero(canonical)
    shown = shown[best(owner[shown] * len(form) + Coded.of(form).codes[shown], -share[shown])]
    shown = shown[np.lexsort((shown, -share[shown], owner[shown]))]
    return {
        "syntactic_fixedness": expression.sum(share * np.log(share / usual_share)),
        "variant_entropy": expression.sum(entr(share)),
        "definite_share": expression.sum(share * (variant & Variant.DETERMINER == DETERMINERS.index("definite"))),
        "canonical_forms": pack(form.take(shown), offsets_by(owner[shown], expression.size), " | "),
        "variants": lists(
            pa.StructArray.from_arrays(columns, fields=list(VARIANT)), offsets_by(owner, expression.size)
        ),
    }
