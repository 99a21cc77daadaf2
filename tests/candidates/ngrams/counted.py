"""The exchanges of `ngrams` run without Spark, and the same counts made the slow and obvious way."""

import math
from collections import Counter, defaultdict
from functools import partial
from itertools import combinations

import pyarrow as pa

from idiom_spark.candidates.ngrams import counting, tokens
from idiom_spark.candidates.ngrams.config import Ngrams
from idiom_spark.config import Reading
from idiom_spark.corpus import conll
from idiom_spark.execution.cells import concatenated, from_cell
from idiom_spark.schemas.ngrams import COUNTED, margins_of
from tests.support import _blocks


def cells(language="en", layout=None, suffix="", **file):
    """The token cells of one file, which is given as `parses` or as `text`."""
    read, usual = (tokens.read_parses, conll.LAYOUT) if "parses" in file else (tokens.read_text, tokens.TEXT_LAYOUT)
    blocks = _blocks(layout or usual, None, file, suffix)
    return [rows.select(["tokens"]) for block in blocks for rows in read(block, language, Reading())]


def gathered(pieces, function, wanted=lambda side: True):
    buckets = defaultdict(lambda: defaultdict(list))
    for batch in pieces:
        for bucket, side, cell in zip(batch[0].to_pylist(), batch[1].to_pylist(), batch[2], strict=True):
            if wanted(side):
                buckets[bucket][side].append(from_cell(cell))
    return [
        batch
        for sides in buckets.values()
        for batch in function(**{side: concatenated(rows) for side, rows in sides.items()})
    ]


def count(tokens, language="en", buckets=3, **settings):
    """The rows of COUNTED by their lemmas."""
    counter = counting.Counter(Ngrams(**{"min_frequency": 1} | settings), language, buckets)
    found = gathered(counter.scatter(tokens), counter.count)
    margins = gathered(found, partial(counting.add_margins, buckets), counting.MARGIN_SIDES.__contains__)
    rows = gathered(found + margins, counting.with_margins, lambda side: side not in counting.MARGIN_SIDES)
    listed = pa.Table.from_batches(rows, COUNTED.arrow).to_pylist()
    by_lemmas = {row["lemmas"]: row for row in listed}
    assert len(by_lemmas) == len(listed)
    return by_lemmas


def count_slowly(sentences, size, gaps=0, min_frequency=1):
    ngrams = Counter(
        (word, *rest)
        for sentence in sentences
        for start, word in enumerate(sentence)
        for rest in combinations(sentence[start + 1 : start + size + gaps], size - 1)
    )
    margins, orders = Counter(), defaultdict(list)
    for ngram, frequency in ngrams.items():
        orders[tuple(sorted(ngram))].append(frequency)
        for name, places in margins_of(size).items():
            margins[name, *(ngram[place] for place in places)] += frequency

    def entropy(counts):
        return -sum(count / sum(counts) * math.log(count / sum(counts)) for count in counts)

    return {
        " ".join(ngram): {
            "frequency": frequency,
            "permutation_entropy": entropy(orders[tuple(sorted(ngram))]),
            **{name: margins[name, *(ngram[place] for place in places)] for name, places in margins_of(size).items()},
        }
        for ngram, frequency in ngrams.items()
        if frequency >= min_frequency and all(any(map(str.isalnum, word)) for word in ngram)
    }
