"""The few uses of an expression among which its examples are chosen. They should show it as an idiom, and plainly."""

import numpy as np

from idiom_spark.execution.arrays import Array, Groups, places
from idiom_spark.translations.gdex import length_penalty
from idiom_spark.translations.uses import Uses

CHOICES_PER_EXAMPLE = 2
# Penalties, in words too many.
MODIFIED, WORD_PLAY, LITERAL, SCATTERED = 8, 20, 40, 2


def flaws(uses: Uses, use: Array, token: Array) -> Array:
    """For each use, given the tokens that it shows. A noun that has a modifier or recurs may mean what it says."""
    source, tokens = uses.source, uses.tokens

    def showing(flags: Array) -> Array:
        return np.bincount(use, flags[token], uses.size)

    is_noun, code = source.is_own & source.are("N"), source.use << 32 | source.words.codes
    is_modified = source.have(is_noun & source.follow(source.are("A") & ~source.is_own)) > 0
    others = np.flatnonzero(~source.is_own & source.are("N"))
    recurs = np.bincount(source.use[is_noun], np.isin(code[is_noun], code[others]), uses.size) > 0
    first, last = np.full(uses.size, len(tokens.role)), np.zeros(uses.size, np.int64)
    np.minimum.at(first, use, token)
    np.maximum.at(last, use, token)
    between = np.maximum(last - first + 1 - np.bincount(use, minlength=uses.size), 0)
    is_literal = (showing(uses.is_literal_noun) >= np.maximum(source.have(is_noun), 1)) & (
        uses.about("kind") == "idiom"
    )
    # An idiom that is mostly translated word for word has the same image in both languages.
    is_literal &= (2 * np.bincount(uses.expression, is_literal) < np.bincount(uses.expression))[uses.expression]
    is_odd = recurs | (showing(tokens.is_content) == 0)
    return MODIFIED * is_modified + WORD_PLAY * is_odd + SCATTERED * between + LITERAL * is_literal


def shortlist(uses: Uses, rank: Array, flaw: Array, is_marked: Array, examples: int) -> Array:
    """Whether each use is on it. `rank` is its translation's, or 0. Without any, uses with a linked word stand in."""
    is_translated = np.bincount(uses.expression, rank * is_marked)[uses.expression] > 0
    penalty = flaw + length_penalty(np.diff(uses.source.offsets))
    place = places(Groups.by(uses.expression, rank).of, ~is_marked, penalty)
    wanted = np.where(rank <= 1, CHOICES_PER_EXAMPLE * examples, np.where(rank <= examples, CHOICES_PER_EXAMPLE, 1))
    return is_marked & ((rank > 0) | ~is_translated) & (place < wanted)
