"""What the word links say about single occurrences."""

from collections import Counter

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F
from scipy import sparse

from idiom_spark.candidates.types import by_key
from idiom_spark.classify.readings import Translated
from idiom_spark.corpus.links import aligned_occurrences
from idiom_spark.corpus.repeats import PLACE, without_repeats
from idiom_spark.execution.arrays import (
    Array,
    Coded,
    Groups,
    expand,
    flatten,
    marked,
    mixed,
    offsets_by,
    rows_of,
    unpack,
)
from idiom_spark.execution.sums import exact_sum
from idiom_spark.measures.translation import CONTENT_CLASSES, surprisal, with_corpus_counts
from idiom_spark.schemas.packed import SEPARATOR

MIN_OUTSIDE_LINKS = 5
MAX_SURPRISAL = 8.0  # so that one stray link does not decide a mean
SHOWN_RENDERINGS = 3
OCCURRENCE = ["id", "parse_id", "positions"]


def link_surprisals(collections: DataFrame, lexicon: DataFrame) -> DataFrame:
    """The surprisal of each link of the content words that are also linked elsewhere.

    Having no link is one more translation, and all that is known of it is how often the word has none elsewhere.
    """
    rows = with_corpus_counts(collections.where(F.col("word_class").isin(*CONTENT_CLASSES)), lexicon)
    outside, elsewhere, is_link = F.col("outside"), F.col("outside_total"), F.col("translation").isNotNull()
    of_link, of_none = (
        surprisal(outside, elsewhere, F.col("target_share")),
        surprisal(outside, elsewhere + outside, F.lit(0.5)),
    )
    return rows.where(elsewhere >= MIN_OUTSIDE_LINKS).select(
        "id",
        "language",
        (F.col("position") - 1).alias("slot"),
        F.coalesce("translation", F.lit("")).alias("translation"),
        F.least(F.when(is_link, of_link).otherwise(of_none), F.lit(MAX_SURPRISAL)).alias("surprisal"),
    )


def occurrence_links(
    links: DataFrame, repeats: DataFrame, collections: DataFrame, lexicon: DataFrame, chosen: DataFrame
) -> DataFrame:
    """The aligned pairs of each occurrence of the chosen expressions, and how surprising their links are."""
    pairs = without_repeats(aligned_occurrences(links, by_key(chosen, "id")), repeats)
    # The translations of a sentence into one language count as one.
    pairs = pairs.withColumn("weight", 1 / F.count("*").over(Window.partitionBy(*OCCURRENCE, "language")))
    known = link_surprisals(collections.join(F.broadcast(chosen), ["pattern", "lemmas"], "left_semi"), lexicon)
    words = (
        pairs.select(
            *OCCURRENCE,
            *PLACE,
            "language",
            "weight",
            F.posexplode(F.split("targets", SEPARATOR)).alias("slot", "tokens"),
        )
        .withColumn("translation", F.explode(F.split("tokens", " ")))
        .join(known, ["id", "language", "slot", "translation"], "inner")
        .groupBy(*OCCURRENCE, *PLACE, "slot", "weight")
        # A word that got its usual translation is not made odd by an article that came along.
        .agg(F.min("surprisal").alias("surprisal"))
    )
    weight = F.col("weight")
    means = words.groupBy(OCCURRENCE).agg(
        (exact_sum(F.col("surprisal") * weight) / exact_sum(weight)).alias("surprisal")
    )
    listed = pairs.groupBy(OCCURRENCE).agg(F.sort_array(F.collect_list(F.struct("language", "targets"))).alias("pairs"))
    return listed.join(means, OCCURRENCE, "left")


class Evidence:
    """The links of contexts, from OCCURRENCE_LINKS. Those of a repeated sentence go to its first row."""

    def __init__(self, contexts: pa.RecordBatch) -> None:
        size, occurrence = len(contexts), mixed(*(contexts[name].fill_null(0).to_numpy() for name in OCCURRENCE))
        pairs, offsets = flatten(contexts["pairs"])
        is_own = marked(Groups.by(occurrence).first(), size)[rows_of(offsets)]
        self.pairs = pairs = pa.RecordBatch.from_struct_array(pairs.filter(is_own))
        row, language = rows_of(offsets)[is_own], Coded.of(pairs["language"]).alphabetical().codes
        self.is_aligned, self.pair_offsets = marked(row, size), offsets_by(row, size)
        self.surprisal = contexts["surprisal"].to_numpy(zero_copy_only=False)
        copies = Groups.runs(row, language).of
        weight = 1 / np.bincount(copies)[copies]

        words, word_offsets = unpack(pairs["targets"], SEPARATOR)
        translations, link_offsets = unpack(words, " ")
        word = rows_of(link_offsets)
        pair = rows_of(word_offsets)[word]
        translation = Coded.of(translations).alphabetical()
        is_link = ~translation.isin({""})
        self.link_offsets, self.weight = offsets_by(row[pair][is_link], size), weight[pair][is_link]
        self.word = Groups.by(language[pair], word - word_offsets[pair]).of[is_link]
        self.translation = translation.codes[is_link]

    def translated(self, rows: Array) -> Translated:
        owner, link = expand(self.link_offsets[rows], self.link_offsets[rows + 1])
        kinds = Groups.by(self.word[link], self.translation[link])
        counts = sparse.csr_array((self.weight[link], (owner, kinds.of)), (len(rows), kinds.size))
        return Translated(counts, self.word[link][kinds.first()], self.surprisal[rows])

    def renderings(self, rows: Array, members: Array) -> str | None:
        """What the words of the `members` among `rows` most often became, in the language with most pairs."""
        owner, pair = expand(self.pair_offsets[rows], self.pair_offsets[rows + 1])
        languages, targets = (self.pairs[name].take(pair).to_pylist() for name in ("language", "targets"))
        main = max(sorted(counts := Counter(languages)), key=counts.__getitem__, default=None)
        found = zip(owner.tolist(), languages, targets, strict=True)
        different = {
            (n, " ".join(dict.fromkeys(text.split()))) for n, code, text in found if code == main and members[n]
        }
        common = Counter(sorted(text for _, text in different if text)).most_common(SHOWN_RENDERINGS)
        return " · ".join(f"{text} ({count})" for text, count in common) or None
