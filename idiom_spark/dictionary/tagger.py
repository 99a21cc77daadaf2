"""A tagger for entries that learns where the rules go wrong: logistic regression on top of their guess."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import optimize, sparse, special

from idiom_spark.dictionary.lexicon import PLACEHOLDER, TAG_OF_KIND, TAGS, Kinds, Lexicon, kinds_of
from idiom_spark.dictionary.reader import Tagged
from idiom_spark.dictionary.rules import kinds_by_rules, tags_by_lookup, tags_by_rules
from idiom_spark.execution.arrays import Array, Coded, hashes, offsets_of, rows_of

# The rules' tag starts with this lead in log-odds, so little training data changes little.
HEAD_START = 3.0
EXCLUDED = -100.0
OPEN_CLASSES = {"Adj", "Adv", "N", "V"}
PENALTY = 1.0
ITERATIONS = 50
OWN_ENTRY_WEIGHT = 10.0  # against a phrase of the corpus, whose tags are a parser's
HELD_OUT_EVERY = 5
MIN_HELD_OUT = 10
CURVE_SIZES = (30, 100, 300, 1000, 3000)

Words = Sequence[str]


@dataclass(frozen=True)
class _Features:
    ids: Array  # a row of hashes for each word
    head_start: Array  # a score for each word and tag
    offsets: Array

    @classmethod
    def of(cls, entries: Sequence[Words], lexicon: Lexicon, possible: Callable[[str], set[str]]) -> "_Features":
        offsets = offsets_of(np.array([len(words) for words in entries], np.int64))
        word = Coded.of(pa.array(chain.from_iterable(entries), pa.string()))
        kind = Coded.of(pa.array(chain.from_iterable(kinds_by_rules(each, lexicon) for each in entries), pa.string()))
        entry, index = rows_of(offsets), np.arange(offsets[-1])

        def hashed(values: Coded) -> Array:
            return hashes(values.dictionary)[values.codes]

        def at(values: Array, step: int) -> Array:
            is_inside = (index + step >= offsets[entry]) & (index + step < offsets[entry + 1])
            return np.where(is_inside, np.roll(values, -step), 0)

        lower, guess = hashed(word.map(str.lower)), hashed(kind)
        options = hashed(word.map(lambda text: f"{text[:1].isupper()} {kinds_of(text, lexicon)}"))
        endings = [hashed(word.apply(partial(pc.utf8_slice_codeunits, start=-size))) for size in (1, 2, 3)]
        is_first, is_last = index == offsets[entry], index == offsets[entry + 1] - 1
        groups = [
            (lower,),
            (lower, at(guess, 1)),
            (lower, is_first, is_last),
            (options, guess),
            (options, guess, at(guess, -1)),
            (options, guess, at(guess, 1)),
            (options, at(guess, -1), at(guess, 1)),
            (options, at(lower, -1)),
            (options, at(lower, 1)),
            (options, is_first, is_last),
            *((ending, options) for ending in endings),
        ]
        ids = np.column_stack([_mixed(number, *group) for number, group in enumerate(groups)])
        tag = kind.numbers(lambda text: TAGS.index(TAG_OF_KIND[text]) if lexicon.closed else -1)
        is_possible = np.array([[name in tags for name in TAGS] for tags in map(possible, word.values)])
        is_guess = tag[:, None] == np.arange(len(TAGS))
        return cls(ids, np.select([is_guess, is_possible[word.codes]], [HEAD_START, 0.0], EXCLUDED), offsets)

    def matrix(self, known: Array) -> sparse.csr_array:
        column = np.minimum(np.searchsorted(known, self.ids), len(known) - 1)
        starts = np.arange(len(self.ids) + 1) * self.ids.shape[1]
        is_known = (known[column] == self.ids).ravel().astype(np.float32)
        return sparse.csr_array((is_known, column.ravel(), starts), shape=(len(self.ids), len(known)))


def _mixed(number: int, *values: Array) -> Array:
    mixed = np.full(len(values[0]), number + 1, np.int64)
    for each in values:
        mixed = (mixed + each) * 6364136223846793005 + 1
    return mixed


class Tagger:
    """Tags the words of entries, by rules alone if it has no examples. The user's own entries keep their tags."""

    def __init__(self, lexicon: Lexicon, own: Sequence[Tagged] = (), phrases: Sequence[Tagged] = ()) -> None:
        self.lexicon, self.given, self.is_trained = lexicon, dict(own), bool(own or phrases)
        self.seen: defaultdict[str | Kinds, set[str]] = defaultdict(set)
        for number, (words, tags) in enumerate(examples := [*own, *phrases]):
            for word, tag in zip(words, tags, strict=True):
                self.seen[word].add(tag)
                if number < len(own):  # the user's conventions hold for all words of a kind
                    self.seen[kinds_of(word, lexicon)].add(tag)
        if self.is_trained:
            features = _Features.of([words for words, _ in examples], lexicon, self._possible)
            self.known, self.weights = _fit(features, examples, len(own))

    def _possible(self, word: str) -> set[str]:
        """The tags that the word may get. A corpus lacks many shapes of entries, so it must not overrule the lists."""
        kinds = kinds_of(word, self.lexicon)
        if word == PLACEHOLDER or not kinds:
            return {PLACEHOLDER} if kinds else set(TAGS) - {PLACEHOLDER}
        tags = {TAG_OF_KIND[kind] for kind in kinds} if self.lexicon.knows(word) else OPEN_CLASSES
        learned = self.seen.get(word, set()) | self.seen.get(kinds, set())
        return (
            tags
            | learned
            | (OPEN_CLASSES if not self.lexicon.language.capital_nouns and tags & OPEN_CLASSES else set())
        )

    @property
    def name(self) -> str | None:
        return "trained" if self.is_trained else "rules" if self.lexicon.closed else None

    def tag(self, entries: Sequence[tuple[str, ...]]) -> list[tuple[str, ...]]:
        if not self.is_trained:
            return [tuple(tags_by_rules(words, self.lexicon)) if self.name else () for words in entries]
        return [tags for start in range(0, len(entries), 20_000) for tags in self._tag(entries[start : start + 20_000])]

    def _tag(self, entries: Sequence[tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
        features = _Features.of(entries, self.lexicon, self._possible)
        scores = features.matrix(self.known) @ self.weights + features.head_start
        tags = np.array(TAGS, object)[scores.argmax(axis=1)].tolist()
        for words, start in zip(entries, features.offsets.tolist(), strict=False):
            yield self.given.get(words) or tuple(tags[start : start + len(words)])


def _fit(features: _Features, examples: Sequence[Tagged], own: int) -> tuple[Array, Array]:
    known = np.unique(features.ids)
    matrix, head_start = features.matrix(known), features.head_start
    truth = np.eye(len(TAGS))[[TAGS.index(tag) for _, tags in examples for tag in tags]]
    weight = np.where(rows_of(features.offsets) < own, OWN_ENTRY_WEIGHT, 1.0)[:, None]

    def loss(flat: Array) -> tuple[float, Array]:
        weights = flat.reshape(-1, len(TAGS))
        log_share = special.log_softmax(matrix @ weights + head_start, axis=1)
        slope = matrix.T @ (weight * (np.exp(log_share) - truth)) + PENALTY * weights
        return PENALTY / 2 * float(flat @ flat) - float((weight * truth * log_share).sum()), slope.ravel()

    options = {"maxiter": ITERATIONS, "maxcor": 5}
    fitted = optimize.minimize(loss, np.zeros(len(known) * len(TAGS)), jac=True, method="L-BFGS-B", options=options)
    return known, fitted.x.reshape(-1, len(TAGS))


def accuracy(guessed: Sequence[Words], examples: Sequence[Tagged]) -> float:
    pairs = (zip(guess, tags, strict=True) for guess, (_, tags) in zip(guessed, examples, strict=True))
    return float(np.mean([first == second for first, second in chain.from_iterable(pairs)]))


def learning_curve(lexicon: Lexicon, own: Sequence[Tagged], phrases: Sequence[Tagged]) -> list[dict[str, object]]:
    """Rows of TAGGER_ACCURACY. Every fifth of the user's entries is held out, or of the phrases if they are few."""
    has_own = len(own) >= HELD_OUT_EVERY * MIN_HELD_OUT
    examples = list(dict(own if has_own else phrases).items())
    held_out, others = examples[::HELD_OUT_EVERY], [each for at, each in enumerate(examples) if at % HELD_OUT_EVERY]
    return compared(lexicon, others, held_out, has_own) if len(held_out) >= MIN_HELD_OUT else []


def compared(
    lexicon: Lexicon, training: Sequence[Tagged], held_out: Sequence[Tagged], are_own: bool
) -> list[dict[str, object]]:
    words = [words for words, _ in held_out]
    guesses = []
    if lexicon.closed:
        guesses += [("lookup", 0, [tags_by_lookup(each, lexicon) for each in words])]
        guesses += [("rules", 0, [tags_by_rules(each, lexicon) for each in words])]
    for size in [*(size for size in CURVE_SIZES if size < len(training)), len(training)]:
        tagger = Tagger(lexicon, training[:size]) if are_own else Tagger(lexicon, (), training[:size])
        guesses.append(("trained", size, list(map(list, tagger.tag(words)))))
    about = {"tested_on": "entries" if are_own else "phrases", "words": sum(map(len, words))}
    return [
        {"tagger": name, "training_size": size, "accuracy": accuracy(tags, held_out), **about}
        for name, size, tags in guesses
    ]
