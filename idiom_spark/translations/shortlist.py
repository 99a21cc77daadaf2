"""The few uses of an expression among which its examples are chosen. They should show it as an idiom, and plainly."""

from collections.abc import Iterator, Sequence

from idiom_spark.translations.entries import Rendered, Translation
from idiom_spark.translations.gdex import length_penalty
from idiom_spark.translations.uses import Use

CHOICES_PER_EXAMPLE = 4
# Penalties, in words too many.
MODIFIED, WORD_PLAY, LITERAL, SCATTERED = 8, 20, 40, 2


def shortlist(
    translations: Sequence[Translation], uses: Sequence[Rendered], examples: int
) -> Iterator[tuple[int, int]]:
    """The numbers of the uses, each with its flaw. Without a translation, uses with a linked word stand in."""
    read = {number: (each, each.use) for number, each in enumerate(uses) if each.use and each.shown}
    literal = {
        number for number, (each, use) in read.items() if use.headword.kind == "idiom" and _is_literal(each, use)
    }
    # An idiom that is mostly translated word for word has the same image in both languages.
    literal = literal if 2 * len(literal) < len(read) else set()
    for place, translation in enumerate(translations[:examples] or [None]):
        own = {number: (each, use) for number, (each, use) in read.items() if each.translation is translation}
        flaws = {number: _flaw(each, use) + LITERAL * (number in literal) for number, (each, use) in own.items()}
        best = sorted(own, key=lambda number: flaws[number] + length_penalty(len(own[number][1].source)))
        yield from ((number, flaws[number]) for number in best[: CHOICES_PER_EXAMPLE + (place == 0) * 2 * examples])


def _flaw(rendered: Rendered, use: Use) -> int:
    """A noun that has a modifier or recurs is likely to mean what it says."""
    nouns = [at for at in use.positions if use.source[at][-1] == "N"]
    is_modified = any(at > 0 and at - 1 not in use.positions and use.source[at - 1][-1] == "A" for at in nouns)
    others = {word for at, word in enumerate(use.source) if at not in use.positions}
    recurs = any(use.source[at] in others for at in nouns)
    between = max(rendered.shown) - min(rendered.shown) + 1 - len(rendered.shown)
    has_no_content = all(not use.words[at].is_content for at in rendered.shown)
    return MODIFIED * is_modified + WORD_PLAY * (recurs or has_no_content) + SCATTERED * between


def _is_literal(rendered: Rendered, use: Use) -> bool:
    """Each noun of the expression has its usual translation."""
    nouns = {use.source[at] for at in use.positions if use.source[at][-1] == "N"}
    return bool(nouns) and all(any(noun in use.words[at].sources for at in rendered.shown) for noun in nouns)
