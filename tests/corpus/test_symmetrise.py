import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiom_spark.corpus.pairs import Links
from idiom_spark.corpus.symmetrise import symmetrise
from tests.support import unzipped


def links_of(pairs):
    return Links(*np.array([(n, *link) for n, links in enumerate(pairs) for link in links], int).reshape(-1, 3).T)


def triples(links):
    return set(zip(links.pair.tolist(), links.source.tolist(), links.target.tolist(), strict=True))


def combined(forward, reverse, method):
    return {link[1:] for link in triples(symmetrise(links_of([forward]), links_of([reverse]), method))}


def test_grow_diag_final_and_equals_atools(data):
    def read(path):
        return links_of(
            [map(int, link.split("-")) for link in line.split()] for line in unzipped(path).decode().splitlines()
        )

    forward, reverse = (read(data / "europarl-de" / "de-fi" / f"links.{name}.gz") for name in ("fwd", "rev"))
    expected = read(data / "formats" / "de-fi.grow-diag-final-and.gz")
    assert triples(symmetrise(forward, reverse, "grow-diag-final-and")) == triples(expected)


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("intersection", {(0, 0)}),
        ("union", {(0, 0), (0, 1), (1, 0), (3, 3), (5, 0)}),
        ("refined", {(0, 0), (0, 1), (3, 3)}),  # 1-0 would make a corner of 0-0
        ("grow-diag-final-and", {(0, 0), (0, 1), (1, 0), (3, 3)}),
    ],
)
def test_by_hand(method, expected):
    assert combined([(0, 0), (0, 1), (3, 3)], [(0, 0), (1, 0), (5, 0)], method) == expected


def refined_one_by_one(forward, reverse):
    def has_corner(links):
        return any(({(i - 1, j), (i + 1, j)} & links) and ({(i, j - 1), (i, j + 1)} & links) for i, j in links)

    links, before = forward & reverse, None
    while links != before:
        before = set(links)
        for i, j in sorted((forward | reverse) - links):
            is_free = all(i != k and j != m for k, m in links)
            is_beside = {(i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1)} & links
            if is_free or (is_beside and not has_corner(links | {(i, j)})):
                links.add((i, j))
    return links


choices = st.lists(st.integers(0, 4), max_size=5)


@given(st.lists(st.tuples(choices, choices), min_size=1, max_size=4))
def test_refined_equals_the_definition_applied_link_by_link(pairs):
    forward = [{(i, j) for j, i in enumerate(sources)} for sources, _ in pairs]
    reverse = [set(enumerate(targets)) for _, targets in pairs]
    expected = links_of(map(refined_one_by_one, forward, reverse))
    assert triples(symmetrise(links_of(forward), links_of(reverse), "refined")) == triples(expected)
