"""The stages of `ngrams` on one file, and the same counts made the slow and obvious way."""

import math
from collections import Counter, defaultdict
from itertools import combinations

import pytest

from idiom_spark.candidates.ngrams import counting, tokens
from idiom_spark.candidates.ngrams.config import Ngrams
from idiom_spark.config import Reading
from idiom_spark.corpus import conll
from idiom_spark.measures.ngrams import ngrams
from idiom_spark.schemas.ngrams import FREQUENCIES, NGRAMS, TOKEN_NGRAMS, TOKENS, margins_of
from tests.support import _blocks, frame_of


def sentences_of(language="en", layout=None, suffix="", **file):
    """The batches of TOKENS of one file, which is given as `parses` or as `text`."""
    read, usual = (tokens.read_parses, conll.LAYOUT) if "parses" in file else (tokens.read_text, tokens.TEXT_LAYOUT)
    return [rows for block in _blocks(layout or usual, None, file, suffix) for rows in read(block, language, Reading())]


def count(spark, batches, language="en", **settings):
    """The rows of NGRAMS by their lemmas."""
    settings = Ngrams(**{"min_frequency": 1} | settings)
    rows = frame_of(spark, TOKENS, [row for batch in batches for row in batch.to_pylist()])
    by_token = counting.token_ngrams(rows, tokens.repeated_tokens(rows), settings, language)
    by_token = TOKEN_NGRAMS.conform(by_token).localCheckpoint()
    by_word = FREQUENCIES.conform(counting.frequencies(by_token, max(settings.sizes))).localCheckpoint()
    listed = NGRAMS.conform(ngrams(by_token, by_word, settings)).collect()
    by_lemmas = {row.lemmas: row.asDict() for row in listed}
    assert len(by_lemmas) == len(listed)
    return by_lemmas


def count_slowly(sentences, size, gaps=0, min_frequency=1):
    def ngrams_in(sentences):
        return Counter(
            (word, *rest)
            for sentence in sentences
            for start, word in enumerate(sentence)
            for rest in combinations(sentence[start + 1 : start + size + gaps], size - 1)
        )

    frequencies, ngrams = ngrams_in(sentences), ngrams_in(set(map(tuple, sentences)))
    margins, orders = Counter(), defaultdict(list)
    for ngram, frequency in ngrams.items():
        orders[tuple(sorted(ngram))].append(frequency)
        for name, places in margins_of(size).items():
            margins[name, *(ngram[place] for place in places)] += frequency

    def entropy(counts):
        return -sum(count / sum(counts) * math.log(count / sum(counts)) for count in counts)

    return {
        " ".join(ngram): {
            "frequency": frequencies[ngram],
            "evidence": frequency,
            "permutation_entropy": entropy(orders[tuple(sorted(ngram))]),
            **{name: margins[name, *(ngram[place] for place in places)] for name, places in margins_of(size).items()},
        }
        for ngram, frequency in ngrams.items()
        if frequencies[ngram] >= min_frequency and all(any(map(str.isalnum, word)) for word in ngram)
    }


def assert_equal_to_nltk(rows):
    metrics = pytest.importorskip("nltk.metrics")
    for row in rows:
        if row["n"] == 2:
            measures, margins = metrics.BigramAssocMeasures, [(row["f1"], row["f2"])]
            assert row["dice"] == pytest.approx(measures.dice(row["evidence"], *margins, row["total"]))
        else:
            margins = [tuple(int(row[name]) for name in names.split()) for names in ("f12 f13 f23", "f1 f2 f3")]
            measures = metrics.TrigramAssocMeasures
        ours = [row["pmi"], row["t_score"], row["chi_squared"], abs(row["log_likelihood"])]
        theirs = [measures.pmi, measures.student_t, measures.chi_sq, measures.likelihood_ratio]
        counts = row["evidence"], *margins, row["total"]
        assert ours == pytest.approx([measure(*counts) for measure in theirs], rel=1e-9, abs=1e-8)
