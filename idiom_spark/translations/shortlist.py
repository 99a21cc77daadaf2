"""The few uses of an expression among which its examples are chosen. They should show it as an idiom, and plainly."""

from collections.abc import Iterator, Sequence

from idiom_spark.translations.entries import Translation
from idiom_spark.translations.gdex import length_penalty
from idiom_spark.translations.uses import Use

CHOICES_PER_EXAMPLE = 2
# Penalties, in words too many.
MODIFIED, WORD_PLAY, LITERAL, SCATTERED = 8, 20, 40, 2


def shortlist(translations: Sequence[Translation], uses: Sequence[Use], examples: int) -> Iterator[tuple[Use, int]]:
    """The uses, each with its flaw. Without a translation, uses with a linked word stand in."""
    groups = [[(each.use, each.shown) for each in translation.readings] for translation in translations]
    groups = groups or [[(use, use.own) for use in uses if use.own]]
    every = [each for group in groups for each in group]
    literal = {use for use, shown in every if use.headword.kind == "idiom" and _is_literal(use, shown)}
    # An idiom that is mostly translated word for word has the same image in both languages.
    literal = literal if 2 * len(literal) < len(every) else set()
    for place, group in enumerate(groups):
        flaws = {use: _flaw(use, shown) + LITERAL * (use in literal) for use, shown in group}
        best = sorted(flaws, key=lambda use: flaws[use] + length_penalty(len(use.source)))
        wanted = CHOICES_PER_EXAMPLE * (examples if place == 0 else 1) if place < examples else 1
        yield from ((use, flaws[use]) for use in best[:wanted])


def _flaw(use: Use, shown: set[int]) -> int:
    """A noun that has a modifier or recurs is likely to mean what it says."""
    nouns = [at for at in use.positions if use.source[at][-1] == "N"]
    is_modified = any(at > 0 and at - 1 not in use.positions and use.source[at - 1][-1] == "A" for at in nouns)
    others = {word for at, word in enumerate(use.source) if at not in use.positions}
    recurs = any(use.source[at] in others for at in nouns)
    between = max(shown) - min(shown) + 1 - len(shown)
    has_no_content = all(not use.words[at].is_content for at in shown)
    return MODIFIED * is_modified + WORD_PLAY * (recurs or has_no_content) + SCATTERED * between


def _is_literal(use: Use, shown: set[int]) -> bool:
    """Each noun of the expression has its usual translation."""
    nouns = {use.source[at] for at in use.positions if use.source[at][-1] == "N"}
    return bool(nouns) and all(any(noun in use.words[at].sources for at in shown) for noun in nouns)
