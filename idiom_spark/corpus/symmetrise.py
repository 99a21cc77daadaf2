"""One set of links from those of two directions.

The growing heuristics depend on the order in which they visit a pair's links. So all pairs advance in step: each
step looks at one link of every pair.
"""

from collections.abc import Callable

import numpy as np

from idiom_spark.corpus.pairs import Links
from idiom_spark.execution.arrays import Array, distinct, offsets_by

_SOURCE_STEP = 1 << 16
_SIDES = (-1, 1, -_SOURCE_STEP, _SOURCE_STEP)
_CORNERS = tuple(row + column for row in _SIDES[2:] for column in _SIDES[:2])


def symmetrise(forward: Links, reverse: Links, method: str) -> Links:
    grid = _Grid(_codes(forward), _codes(reverse))
    if method == "union":
        grid.accept(np.arange(len(grid.codes)))
    elif method == "grow-diag-final-and":
        _grow_diag_final_and(grid)
    elif method == "refined":
        _refine(grid)
    codes = grid.codes[grid.accepted[:-1]]
    return Links(codes >> 32, codes >> 16 & 0xFFFF, codes & 0xFFFF)


def _codes(links: Links) -> Array:
    return links.pair.astype(np.int64) << 32 | links.source.astype(np.int64) << 16 | links.target


class _Grid:
    """The union of both directions, of which the intersection is accepted from the start."""

    def __init__(self, forward: Array, reverse: Array) -> None:
        self.codes = distinct(np.concatenate([forward, reverse]))
        self.in_forward, self.in_reverse = np.isin(self.codes, forward), np.isin(self.codes, reverse)
        self.source = np.unique(self.codes >> 16, return_inverse=True)[1]
        self.target = np.unique(self.codes & ~0xFFFF0000, return_inverse=True)[1]
        # The last entry stands for every link outside the union.
        self.accepted, self.source_linked, self.target_linked = np.zeros((3, len(self.codes) + 1), bool)
        self.accept(np.flatnonzero(self.in_forward & self.in_reverse))

    def accept(self, links: Array) -> None:
        self.accepted[links] = self.source_linked[self.source[links]] = self.target_linked[self.target[links]] = True

    def free_ends(self, links: Array) -> Array:
        return 2 - self.source_linked[self.source[links]].astype(int) - self.target_linked[self.target[links]]

    def neighbours(self, steps: tuple[int, ...]) -> Array:
        wanted = np.add.outer(np.array(steps), self.codes)
        index = np.searchsorted(self.codes, wanted)
        found = np.where(np.append(self.codes, -(2**40))[index] == wanted, index, len(self.codes))
        return np.column_stack([found, np.full(len(steps), len(self.codes))])

    def sweep(self, among: Array | bool, admits: Callable[[Array], Array]) -> bool:
        """Visit the open links in order, and say whether any was accepted."""
        links, before = np.flatnonzero(among & ~self.accepted[:-1]), self.accepted.sum()
        offsets = offsets_by(self.codes[links] >> 32, 0)
        cursors, stops = offsets[:-1], offsets[1:]
        while (active := cursors < stops).any():
            cursors, stops = cursors[active], stops[active]
            self.accept(links[cursors][admits(links[cursors])])
            cursors = cursors + 1
        return bool(self.accepted.sum() > before)


def _grow_diag_final_and(grid: _Grid) -> None:
    """Koehn, Och and Marcu (2003), visiting links in the order of fast_align's `atools`."""
    around = grid.neighbours(_SIDES + _CORNERS)
    while grid.sweep(True, lambda links: (grid.free_ends(links) > 0) & grid.accepted[around[:, links]].any(axis=0)):
        pass
    for direction in (grid.in_forward, grid.in_reverse):
        grid.sweep(direction, lambda links: grid.free_ends(links) == 2)


def _refine(grid: _Grid) -> None:
    """Och, Tillmann and Ney (1999): add a link between free words, or beside another if no corner comes of it."""
    sides = grid.neighbours(_SIDES)
    along, across = sides[:2], sides[2:]

    def admits(links: Array) -> Array:
        has_along, has_across = (grid.accepted[side[:, links]] for side in (along, across))
        bends_along = has_along & grid.accepted[across[:, along[:, links]]].any(axis=0)
        bends_across = has_across & grid.accepted[along[:, across[:, links]]].any(axis=0)
        in_one_line = has_along.any(axis=0) ^ has_across.any(axis=0)
        return (grid.free_ends(links) == 2) | (in_one_line & ~(bends_along | bends_across).any(axis=0))

    while grid.sweep(True, admits):
        pass
