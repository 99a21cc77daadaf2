import math

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiom_spark.candidates.keys import Repairs
from idiom_spark.corpus.tallies import LINK, link_tallies
from idiom_spark.execution.cells import to_cell
from idiom_spark.execution.frames import small_table
from idiom_spark.execution.groups import whole_groups
from idiom_spark.measures.collections import alignment_collections, link_lexicon
from idiom_spark.measures.translation import alignment_scores, language_links
from idiom_spark.measures.translation_formulas import score_collections
from idiom_spark.schemas import ALIGNMENT_SCORES, LINK_LEXICON, LINKS
from tests.support import blocks_of

# The link counts of `zu`, `Einigung` and `kommen` in figure 5 of Mündelein (2008).
FIGURE_5 = [
    [15, 6, 6, 4, 2, 2, 2] + [1] * 11,
    [122, 69, 64, 21, 12, 5, 5, 3, 3, 3] + [2] * 7 + [1] * 18,
    [4, 3, 3, 3, 2, 2, 2] + [1] * 12,
]


def scores_of(*words):
    """Each word is its counts: a list, or a dict from translations, among them None."""
    outside = dict.fromkeys(("in_lexicon", "corpus_count", "rank", "word_links"), 0) | {"target_share": 0.1}
    rows = [
        {"group": 1, "position": position, "word_class": "noun", "translation": target, "count": count} | outside
        for position, counts in enumerate(words)
        for target, count in (
            counts.items() if isinstance(counts, dict) else zip(map(str, range(99)), counts, strict=False)
        )
    ]
    occurrences = dict.fromkeys(("aligned", "translated", "in_one_word"), np.ones(1))
    return {
        name: values[0] for name, values in score_collections(pa.RecordBatch.from_pylist(rows), occurrences, 4).items()
    }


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
    corpus = {"Rolle/N": {"role": 2, "part": 1, "matters": 1, "roll": 6}, "spielen/V": {"play": 8, "plays": 1, None: 5}}
    corpus |= {"spielt/V": {"play": 1}}
    linked = [("en", word, target or "", count) for word, links in corpus.items() for target, count in links.items()]
    *names, numbers = map(pa.array, zip(*linked, strict=True))
    counts = pa.record_batch([*(each.dictionary_encode() for each in names), numbers], names=[*LINK, "count"])
    ways = [
        ("spielen", "role\tplay", 2),
        ("spielt", "role\tplay", 2),
        ("spielen", "part\tplays", 2),
        ("spielen", "matters\t", 1),
    ]
    occurrences = [
        {"language": "en", "key": f"NP-V\tRolle/N\t{verb}/V", "inner": 0, "targets": targets, "target_count": size}
        for verb, targets, size in ways
    ]
    links = link_tallies(
        blocks_of(spark, LINKS, occurrences, language="en", counts=[to_cell(counts)]), buckets=2
    ).localCheckpoint()
    repairs = "spielt/V\tspielen/V"
    candidate = {"pattern": "NP-V", "lemmas": "Rolle spielen", "words": ["Rolle/N", "spielen/V"]}
    candidate["id"] = int(Repairs("").ids(pa.array([occurrences[0]["key"]]))[0])
    candidates = small_table(spark, [candidate], "id long, pattern string, lemmas string, words array<string>")

    lexicon = link_lexicon(links, repairs, buckets=2).localCheckpoint()
    (play,) = LINK_LEXICON.rows(lexicon).where("translation = 'play'").collect()
    assert (play.lemma, play.word_class, play["count"], play.rank, play.word_links) == ("spielen", "verb", 9, 1, 10)
    collections = alignment_collections(links, candidates, repairs, buckets=2)
    scores = alignment_scores(collections, lexicon, language_links(lexicon), default_translations=2, buckets=2)
    (row,) = ALIGNMENT_SCORES.collect(scores).to_pylist()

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
    row = scores_of({"x": 2, None: 2}, {None: 4})
    assert row["entropy"] == 0
    assert row["entropy_no_link_one"] == pytest.approx(math.log(2) / 2)
    assert row["entropy_no_link_many"] == pytest.approx((1.5 * math.log(2) + math.log(4)) / 2)
