import gzip
import random

import pytest

from idiom_spark.errors import InputError
from idiom_spark.prepare.checks import check_parts
from idiom_spark.prepare.chunks import Origin
from idiom_spark.prepare.step import find_slips
from tests.prepare.texts import CASES, PAIRS, read


def lines_of(path):
    return gzip.decompress(path.read_bytes()).decode().removesuffix("\n").split("\n")


GERMAN, SLIPPED = (lines_of(CASES / "lines-out-of-step" / f"text.{code}.gz") for code in ("de", "en"))
ENGLISH = SLIPPED[1:] + SLIPPED[:1]


def moved(lines, start, stop, offset):
    """The lines from `start` to `stop`, rotated so that each stands `offset` further down."""
    return [*lines[:start], *lines[start:stop][-offset:], *lines[start:stop][:-offset], *lines[stop:]]


@pytest.mark.parametrize(("start", "stop", "offset"), [(0, 210, 1), (120, 210, -1), (60, 110, 2)])
def test_a_slip_is_found_with_its_place_and_offset(start, stop, offset):
    slip = max(find_slips(GERMAN, moved(ENGLISH, start, stop, offset)), key=lambda each: len(each.pairs))
    assert slip.offset == offset
    assert (slip.pairs.start, slip.pairs.stop) == pytest.approx((start, stop), abs=5)


def test_translations_are_found_far_beyond_the_neighbours():
    (slip,) = find_slips(GERMAN, moved(ENGLISH, 0, 210, 30))
    assert (slip.offset, len(slip.pairs) > 150) == (30, True)


def test_translations_in_another_order_fit_nothing():
    (slip,) = find_slips(GERMAN, random.Random(0).sample(ENGLISH, len(ENGLISH)))
    assert (slip.offset, len(slip.pairs) > 180) == (None, True)


def test_lines_in_step_raise_no_alarm():
    shuffler = random.Random(0)
    for size in (8, 12, 20, 50, 210) * 4:
        assert find_slips(*zip(*shuffler.sample(list(zip(GERMAN, ENGLISH, strict=True)), size), strict=True)) == []
    assert find_slips(*zip(*PAIRS * 100, strict=True)) == []
    assert find_slips(GERMAN, [""] * len(GERMAN)) == []


def test_a_tables_slipped_pairs_are_parsed_but_not_aligned():
    pairs = zip(GERMAN, moved(ENGLISH, 100, 210, 1), strict=True)
    segments = read("table", text="".join(f"{de}\t{en}\n" for de, en in pairs))
    assert [(segments[index]["dropped"], segments[index]["offset"]) for index in (90, 110)] == [
        (None, None),
        ("out_of_step", 1),
    ]
    assert [each["sentence"] for each in segments] == GERMAN


@pytest.mark.parametrize(
    ("lines", "offset", "is_downloaded", "drop", "is_refused"),
    [
        (40, 1, False, False, True),
        (10, 3, False, False, False),
        (40, 1, True, False, False),
        (40, None, False, False, False),
        (400, None, True, False, True),
        (400, 1, False, True, False),
    ],
)
def test_only_a_published_corpuss_few_failures_are_dropped_unasked(lines, offset, is_downloaded, drop, is_refused):
    kept = {"part": 1, "dropped": None, "segments": 1000, "pairs": 1000}
    slipped = kept | {"dropped": "out_of_step", "segments": lines, "line": 7, "last": 6 + lines, "offset": offset}
    warnings = check_parts([kept, slipped], {1: Origin("a.de", "en", 0, False, is_downloaded)}, 0.01, drop)
    place = f"a.de, from about line 7 to line {6 + lines}: {lines} lines are out of step"
    if is_refused:
        with pytest.raises(InputError, match=place):
            list(warnings)
    else:
        assert next(warnings).startswith(place)


@pytest.mark.slow
def test_tatoeba_is_in_step_though_sorted_and_a_planted_slip_is_found(data):
    english, german = zip(*(line.split("\t") for line in lines_of(data / "raw" / "tatoeba.en-de.tsv.gz")), strict=True)
    for start in range(0, len(german), 10_000):
        sources, targets = german[start : start + 10_000], english[start : start + 10_000]
        assert find_slips(sources, targets) == []
        slips = find_slips(sources, moved(targets, 5000, 5300, 1))
        assert slips
        assert all(slip.pairs.start > 4900 and slip.pairs.stop < 5400 for slip in slips)
