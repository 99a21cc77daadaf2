"""The translation measures, for many expressions at once. `docs/methods.md` defines them."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist
from scipy.special import entr

from idiom_spark.arrays import Array, Coded, first_by, matches
from idiom_spark.signals import TRANSLATION
from idiom_spark.tables import DOUBLE, LONG, Table

CONTENT_CLASSES = ("noun", "name", "verb", "adjective", "adverb")
# A word's usual translations: of its most frequent, those at least a tenth as frequent as the first.
USUAL_TRANSLATIONS, USUAL_SHARE = 6, 0.1
STEM_LETTERS = 4

WORD_SCORES = Table(
    "word_scores",
    1,
    group=(LONG, "an expression in one language"),
    unlinked=(DOUBLE, "occurrences without a link, as a mean over the words"),
    literal=(pa.list_(LONG), "for each content word, the expression's links to its usual translations"),
    **{name: (DOUBLE, TRANSLATION[name].comment) for name in TRANSLATION if not name.endswith("_share")},
)


@dataclass(frozen=True)
class Groups:
    """Rows in groups. Rows come in a fixed order, so that sums are the same in every run."""

    of: Array
    size: int

    def sum(self, values: Array) -> Array:
        return np.bincount(self.of, values, self.size)

    def max(self, values: Array) -> Array:
        highest = np.zeros(self.size)
        np.maximum.at(highest, self.of, values)
        return highest

    def mean(self, values: Array, weights: Array) -> Array:
        """NaN where there is no weight."""
        return ratio(self.sum(np.where(weights > 0, values, 0) * weights), self.sum(weights))


def ratio(numerator: Array, denominator: Array) -> Array:
    return np.divide(numerator, denominator, out=np.full(len(numerator), np.nan), where=denominator > 0)


def _groups(*columns: Array) -> Groups:
    """Runs of rows that are equal in all the columns."""
    starts = np.any([np.diff(column, prepend=column[:1] - 1) != 0 for column in columns], axis=0)
    return Groups(np.cumsum(starts) - 1, int(starts.sum()))


def score_collections(rows: pa.RecordBatch, default_translations: int) -> pa.RecordBatch:
    """A row is a link of a word inside an expression, or one of the word's commonest translations, or both."""
    rows = rows.sort_by([(name, "ascending") for name in ("group", "position", "translation")])
    group, position = rows["group"].to_numpy(), rows["position"].to_numpy()
    translation = Coded.of(rows["translation"].fill_null(""))
    same_link = _groups(group, position, translation.codes)
    first = first_by(same_link.of, np.arange(len(rows)), same_link.size)
    count, in_lexicon, corpus_count, target_share, place, word_total = (
        same_link.max(rows[name].fill_null(0).to_numpy())
        for name in ("count", "in_lexicon", "corpus_count", "target_share", "place", "word_total")
    )
    group, position, translation = group[first], position[first], translation[first]
    word = _groups(group, position)
    word_first = first_by(word.of, np.arange(len(group)), word.size)
    expression, word_class = _groups(group[word_first]), Coded.of(rows["word_class"])[first[word_first]]
    is_content = word_class.isin(CONTENT_CLASSES)

    is_link = ~translation.isin({""})
    links, missing = count * is_link, count * ~is_link
    linked, unlinked = word.sum(links), word.sum(missing)
    share, share_of_all = links / np.maximum(linked, 1)[word.of], count / (linked + unlinked)[word.of]
    each_missing = share_of_all * ~is_link * np.log(linked + unlinked)[word.of]

    outside = np.maximum(corpus_count - in_lexicon, 0) * is_link
    outside_total = np.maximum(word.max(word_total) - word.sum(in_lexicon * is_link), 0)
    probability = np.where(links > 0, (outside + target_share) / (outside_total[word.of] + 1), 1)
    surprisal = word.sum(-share * np.log(probability))

    is_usual = (place >= 1) & (place <= USUAL_TRANSLATIONS) & is_content[word.of]
    is_usual &= (outside > 0) & (outside >= USUAL_SHARE * word.max(outside)[word.of])
    alike, literal = _likeness(translation, links, is_usual, word, expression)
    all_links, everywhere = expression.sum(linked), np.ones(word.size)
    scores = {
        "entropy": expression.mean(word.sum(entr(share)), linked > 0),
        "entropy_no_link_one": expression.mean(word.sum(entr(share_of_all)), everywhere),
        "entropy_no_link_many": expression.mean(word.sum(entr(share_of_all * is_link) + each_missing), everywhere),
        "entropy_corrected": expression.mean(_chao_shen(links, word), linked > 0),
        "pda": ratio(expression.sum(word.sum(links * (place >= 1) * (place <= default_translations))), all_links),
        "surprisal": expression.mean(surprisal, linked * is_content),
        "noun_surprisal": expression.mean(surprisal, linked * word_class.isin({"noun"})),
        "string_similarity": expression.mean(
            ratio(alike, all_links[expression.of]), is_content * all_links[expression.of]
        ),
        "unlinked": expression.mean(unlinked, everywhere),
    }
    offsets = np.concatenate([[0], np.cumsum(expression.sum(is_content))]).astype(np.int32)
    return WORD_SCORES.batch(
        expression.size,
        group=np.unique(group),
        literal=pa.ListArray.from_arrays(offsets, literal[is_content].astype(np.int64)),
        **{name: pa.array(values, from_pandas=True) for name, values in scores.items()},
    )


def _chao_shen(links: Array, word: Groups) -> Array:
    """Chao and Shen (2003): shrink the shares by what the sample likely missed, and weigh up what was hard to see."""
    size = np.maximum(word.sum(links), 1)
    coverage = 1 - np.minimum(word.sum(links == 1), size - 1) / size
    share = links * (coverage / size)[word.of]
    return word.sum(np.nan_to_num(ratio(entr(share), 1 - (1 - share) ** size[word.of])))


def _likeness(
    translation: Coded, links: Array, is_usual: Array, word: Groups, expression: Groups
) -> tuple[Array, Array]:
    """For each word, how much of the whole expression's links resembles its usual translations, and shares a stem."""
    usual, own = np.flatnonzero(is_usual), np.flatnonzero(links)
    left, right = matches(expression.of[word.of[own]], expression.of[word.of[usual]])
    own, usual = own[left], usual[right]
    size, texts = len(translation.dictionary), np.array(translation.values, object)
    pairs, pair = np.unique(
        translation.codes[own].astype(np.int64) * size + translation.codes[usual], return_inverse=True
    )
    similarity = cpdist(
        texts[pairs // size], texts[pairs % size], scorer=Levenshtein.normalized_similarity, dtype=np.float64
    )
    stem = Coded.of(pc.utf8_slice_codeunits(translation.dictionary, 0, STEM_LETTERS)).codes[translation.codes]

    link_and_word = _groups(own, word.of[usual])
    first = first_by(link_and_word.of, np.arange(len(own)), link_and_word.size)
    by_word, weight = Groups(word.of[usual[first]], word.size), links[own[first]]
    return (
        by_word.sum(link_and_word.max(similarity[pair]) * weight),
        by_word.sum(link_and_word.max(stem[own] == stem[usual]) * weight),
    )
