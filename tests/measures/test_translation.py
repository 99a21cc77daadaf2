import math

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiom_spark.groups import whole_groups
from idiom_spark.measures.translation import alignment_scores
from idiom_spark.measures.translation_formulas import score_collections
from idiom_spark.session import small_table

# The link counts of `zu`, `Einigung` and `kommen` in figure 5 of Mündelein (2008).
FIGURE_5 = [
    [15, 6, 6, 4, 2, 2, 2] + [1] * 11,
    [122, 69, 64, 21, 12, 5, 5, 3, 3, 3] + [2] * 7 + [1] * 18,
    [4, 3, 3, 3, 2, 2, 2] + [1] * 12,
]
COLUMNS = pa.schema(
    [("group", pa.int64()), ("position", pa.int32()), ("word_class", pa.string()), ("translation", pa.string())]
    + [(name, pa.int64()) for name in ("count", "in_lexicon", "corpus_count", "place", "word_total")]
    + [("target_share", pa.float64())]
)


def scores_of(*words):
    rows = [
        {"group": 1, "position": position, "word_class": "noun", "translation": f"t{index}", "count": count, "target_share": 0.1}
        for position, counts in enumerate(words)
        for index, count in enumerate(counts)
    ]
    return score_collections(pa.RecordBatch.from_pylist(rows, COLUMNS), 4).to_pylist()[0]


def test_the_entropies_of_the_thesis():
    assert [scores_of(word)["entropy"] for word in FIGURE_5] == pytest.approx([2.374828, 2.068324, 2.802001], abs=1e-6)
    assert scores_of(*FIGURE_5)["entropy"] == pytest.approx(2.415051, abs=1e-6)
    assert scores_of([1] * 26)["entropy"] == pytest.approx(3.2581, abs=1e-4)


def test_the_corrected_entropy_of_a_small_sample():
    # Coverage is 3/4, so the shares are 9/16 and 3/16.
    expected = sum(-p * math.log(p) / (1 - (1 - p) ** 4) for p in (9 / 16, 3 / 16))
    assert scores_of([3, 1])["entropy_corrected"] == pytest.approx(expected)


@given(st.lists(st.integers(1, 50), min_size=1, max_size=12))
def test_entropy_is_bounded_and_ignores_scale(counts):
    entropy = scores_of(counts)["entropy"]
    assert 0 <= entropy <= math.log(len(counts)) + 1e-12
    assert scores_of([3 * count for count in counts])["entropy"] == pytest.approx(entropy)


@given(st.lists(st.integers(0, 6), max_size=30), st.integers(1, 5), st.integers(1, 8))
def test_groups_are_never_cut(keys, batch_size, rows_at_once):
    batches = pa.table({"key": pa.array(sorted(keys), pa.int64())}).to_batches(batch_size)
    chunks = [batch["key"].to_pylist() for batch in whole_groups(batches, "key", rows_at_once)]
    assert [key for chunk in chunks for key in chunk] == sorted(keys)
    assert sum(len(set(chunk)) for chunk in chunks) == len(set(keys))


def test_every_measure_by_hand(spark):
    """`Rolle spielen` four times: role/play twice, part/plays once, and matters with `spielen` unlinked."""
    inside = {"Rolle": {"role": 2, "part": 1, "matters": 1}, "spielen": {"play": 2, "plays": 1, None: 1}}
    corpus = {"Rolle": {"role": 2, "part": 1, "matters": 1, "roll": 6}, "spielen": {"play": 9, "plays": 1, None: 5}}

    def rows(counts):
        return [
            {"pattern": "NP-V", "lemmas": "Rolle spielen", "language": "en", "position": position, "lemma": lemma}
            | {"word_class": word_class, "translation": target, "count": count, "in_lexicon": count}
            for position, (lemma, word_class) in enumerate((("Rolle", "noun"), ("spielen", "verb")), start=1)
            for target, count in counts[lemma].items()
        ]

    link, scored = "lemma string, word_class string, translation string, count long", "pattern string, lemmas string, language string"
    collections = small_table(spark, rows(inside), f"{scored}, position int, {link}, in_lexicon long")
    lexicon = small_table(spark, rows(corpus), f"language string, {link}")
    ways = [rows(inside)[0] | {"target_count": 2, "count": 3}, rows(inside)[0] | {"target_count": 1, "count": 1}]
    renderings = small_table(spark, ways, f"{scored}, target_count short, count long")
    (row,) = alignment_scores(collections, lexicon, renderings, default_translations=2).collect()

    of_four, of_three = 1.5 * math.log(2), math.log(3) - 2 / 3 * math.log(2)
    noun = -(2 * math.log(2 / 20 / 7) + 2 * math.log(1 / 20 / 7))
    verb = -(2 * math.log((7 + 9 / 20) / 8) + math.log(1 / 20 / 8))
    expected = {
        "aligned": 4,
        "entropy": (of_four + of_three) / 2,
        "entropy_no_link_one": of_four,
        "entropy_no_link_many": of_four,
        "pda": (2 + 3) / 7,  # the defaults are roll and role, play and plays
        "surprisal": (noun + verb) / 7,
        "noun_surprisal": noun / 4,
        "unlinked_share": 1 / 8,
        "one_word_share": 1 / 4,
        "literal_share": (0 + 3) / 8,  # no link has the stem of roll, and three have that of play
    }
    assert {name: row[name] for name in expected} == pytest.approx(expected)


def test_missing_links_as_one_translation_or_many():
    rows = [
        {"group": 1, "position": 1, "word_class": "noun", "translation": "x", "count": 2, "target_share": 0.1},
        {"group": 1, "position": 1, "word_class": "noun", "count": 2},
        {"group": 1, "position": 2, "word_class": "verb", "count": 4},
    ]
    (row,) = score_collections(pa.RecordBatch.from_pylist(rows, COLUMNS), 4).to_pylist()
    assert row["entropy"] == 0
    assert row["entropy_no_link_one"] == pytest.approx(math.log(2) / 2)
    assert row["entropy_no_link_many"] == pytest.approx((1.5 * math.log(2) + math.log(4)) / 2)
