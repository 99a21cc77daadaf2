"""Made-up sentences whose meanings are known."""

import numpy as np
import pyarrow as pa

from idiom_spark.schemas.packed import POSITION_BITS

TOPICS = ("food", "news", "sea")
IDIOM = "food0 food0"


def sentence(text, *occurrences):
    """Packed words, and an NP-V occurrence for each pair of positions."""
    words = text.split()
    found = [
        {"key": f"NP-V\t{words[verb]}\t{words[noun]}", "positions": verb + (noun << POSITION_BITS), "inner": 0}
        for verb, noun in occurrences
    ]
    return "\t".join(words), found


def topical_sentences():
    """Each topic's verbs take its nouns among its adjectives. But `food0 food0` is an idiom that is about news."""
    random = np.random.default_rng(0)

    def about(topic, verb, noun):
        first, *rest = (f"{topic}{number}/A" for number in random.choice(12, 5, replace=False))
        return sentence(f"{first} {verb}/V the/D {noun}/N {' '.join(rest)}", (1, 3))

    pairs = [(topic, verb, noun) for topic in TOPICS for verb in range(4) for noun in range(4)]
    literal = [about(topic, f"{topic}{verb}", f"{topic}{noun}") for topic, verb, noun in pairs[1:] for _ in range(5)]
    # So often that it would decide its words' vectors.
    return literal + [about("news", "food0", "food0") for _ in range(100)]


def batch_of(sentences):
    rows = [
        {"words": words, **{name: [each[name] for each in found] for name in ("key", "positions", "inner")}}
        for words, found in sentences
    ]
    numbers = pa.list_(pa.int64())
    schema = pa.schema({"words": pa.string(), "key": pa.list_(pa.string()), "positions": numbers, "inner": numbers})
    return pa.RecordBatch.from_pylist(rows, schema)


def assert_the_idiom_stands_out(found):
    others = [row for lemmas, row in found.items() if lemmas != IDIOM]
    assert len(others) == 47
    # The idiom's words are mostly used inside it, and would resemble it if those uses counted.
    assert found[IDIOM]["compositionality"] < 0.3 < min(row["compositionality"] for row in others)
    assert found[IDIOM]["neighbour_overlap"] < min(row["neighbour_overlap"] for row in others)
