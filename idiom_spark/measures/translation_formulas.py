"""The translation measures, for many expressions at once. `docs/methods.md` defines them."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist
from scipy.special import entr

from idiom_spark.execution.arrays import Array, Coded, Groups, matches, ratio

CONTENT_CLASSES = ("noun", "name", "verb", "adjective", "adverb")
# A word's usual translations: of its most frequent, those at least a tenth as frequent as the first.
USUAL_TRANSLATIONS, USUAL_SHARE = 6, 0.1
STEM_LETTERS = 4


def score_collections(
    rows: pa.RecordBatch, occurrences: Mapping[str, Array], default_translations: int
) -> dict[str, Array]:
    """The measures of each `group`, an expression in one language, in the order of the groups.

    A row is a word's link inside the expression, or one of its commonest translations, or both. `occurrences` has
    for each group how many are `aligned`, `translated` and translated `in_one_word`.
    """
    translation = Coded.of(rows["translation"].fill_null("")).alphabetical()
    word = Groups.by(rows["group"].to_numpy(), rows["position"].to_numpy())
    # In a fixed order, sums come out the same in every run.
    order = np.argsort(word.of * len(translation.dictionary) + translation.codes)
    word, translation = Groups(word.of[order], word.size), translation[order]
    group, count, in_lexicon, corpus_count, target_share, rank, word_links = (
        rows[name].to_numpy()[order]
        for name in ("group", "count", "in_lexicon", "corpus_count", "target_share", "rank", "word_links")
    )
    first = word.first()
    expression, word_class = Groups.runs(group[first]), Coded.of(rows["word_class"].take(order[first]))
    is_content, aligned = word_class.isin(CONTENT_CLASSES), occurrences["aligned"][expression.of]

    is_link = ~translation.isin({""})
    links = count * is_link
    linked, unlinked = word.sum(links), word.sum(count * ~is_link)
    share, share_of_all = links / np.maximum(linked, 1)[word.of], count / (linked + unlinked)[word.of]
    each_missing = share_of_all * ~is_link * np.log(linked + unlinked)[word.of]

    outside = np.maximum(corpus_count - in_lexicon, 0) * is_link
    outside_total = np.maximum(word_links[first] - word.sum(in_lexicon * is_link), 0)
    probability = np.where(links > 0, (outside + target_share) / (outside_total[word.of] + 1), 1)
    surprisal = word.sum(-share * np.log(probability))

    is_usual = (rank >= 1) & (rank <= USUAL_TRANSLATIONS) & is_content[word.of]
    is_usual &= (outside > 0) & (outside >= USUAL_SHARE * word.max(outside)[word.of])
    alike, literal = _likeness(translation, links, is_usual, word, expression)
    all_links, everywhere = expression.sum(linked), np.ones(word.size)
    return {
        "entropy": expression.mean(word.sum(entr(share)), linked > 0),
        "entropy_no_link_one": expression.mean(word.sum(entr(share_of_all)), everywhere),
        "entropy_no_link_many": expression.mean(word.sum(entr(share_of_all * is_link) + each_missing), everywhere),
        "entropy_corrected": expression.mean(_chao_shen(links, word), linked > 0),
        "pda": ratio(expression.sum(word.sum(links * (rank >= 1) * (rank <= default_translations))), all_links),
        "surprisal": expression.mean(surprisal, linked * is_content),
        "noun_surprisal": expression.mean(surprisal, linked * word_class.isin({"noun"})),
        "unlinked_share": expression.mean(unlinked, everywhere) / occurrences["aligned"],
        "one_word_share": ratio(occurrences["in_one_word"], occurrences["translated"]),
        "string_similarity": ratio(expression.mean(alike, is_content), all_links),
        "literal_share": expression.mean(np.minimum(literal, aligned), is_content) / occurrences["aligned"],
    }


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

    link_and_word = Groups.runs(own, word.of[usual])
    first = link_and_word.first()
    by_word, weight = Groups(word.of[usual[first]], word.size), links[own[first]]
    return (
        by_word.sum(link_and_word.max(similarity[pair]) * weight),
        by_word.sum(link_and_word.max(stem[own] == stem[usual]) * weight),
    )
