"""How unlike its words an expression is translated. `docs/methods.md` defines the measures."""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import add, or_

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.candidates.types import EXPRESSION, expression_id
from idiom_spark.execution.sums import exact_sum, weighted_mean, weighted_sum
from idiom_spark.measures.collections import OCCURRENCES
from idiom_spark.measures.deverbal import abstract_ending
from idiom_spark.measures.information import chao_shen_entropy, entropy

CONTENT_CLASSES = ("noun", "name", "verb", "adjective", "adverb")
# A word's usual translations: of its most frequent, those at least a tenth as frequent as the first.
USUAL_TRANSLATIONS, USUAL_SHARE = 6, 0.1
STEM_LETTERS = 4
MIN_LINKS_ELSEWHERE, LONG_WORD = 4, 10
# Rows are shuffled by the word. The first column sorts quickly, as few rows share it.
WORD_IN_COLLECTION = ("collection", "position", "word")


def surprisal(outside: Column, outside_total: Column, prior: Column) -> Column:
    """-ln P(translation | word), from the word's links outside the expression and one more that follows the prior."""
    return -F.ln((outside + prior) / (outside_total + 1))


def pda(default_links: Column, links: Column) -> Column:
    """The proportion of default alignments (Villada Moirón and Tiedemann 2006). Low is idiomatic."""
    return F.try_divide(F.sum(default_links), F.sum(links))


def string_similarity(first: Column, second: Column) -> Column:
    """One minus the edit distance, as a share of the longer string."""
    return 1 - F.levenshtein(first, second) / F.greatest(F.length(first), F.length(second))


def _word() -> Column:
    return F.xxhash64("language", "lemma", "word_class").alias("word")


def _collection() -> Column:
    return F.xxhash64(expression_id(), "language").alias("collection")


def _transparency() -> Column:
    """Of a word's first row in the lexicon: how far it is always translated alike, by a word that means just this.

    `Zaum` always has `control`, but that mostly translates other words. A long word says what it means anyway.
    """
    own = F.when(F.length("lemma") >= LONG_WORD, 1).otherwise(F.sqrt(F.col("count") / F.col("translation_links")))
    return F.col("count") / F.col("word_links") * own


def with_corpus_counts(collections: DataFrame, lexicon: DataFrame) -> DataFrame:
    """Set each link inside an expression beside what the rest of the corpus says of its word.

    `outside` counts the same link elsewhere, `outside_total` all the word's links elsewhere, and `target_share` is the
    translation's share of its language's links.
    """
    link, is_link = F.xxhash64(_word(), "translation").alias("link"), F.col("translation").isNotNull()
    known_links = lexicon.select(_word(), link, F.col("count").alias("in_corpus"), "rank", "translation_links")
    consistency = (F.col("count") / F.col("word_links")).alias("consistency")
    known_words = lexicon.where(F.col("rank") == 1).select(
        _word(), "word_links", consistency, _transparency().alias("transparency"), "language"
    )
    languages = known_words.groupBy("language").agg(F.sum("word_links").alias("language_links"))
    inside = F.sum(F.when(is_link, F.col("in_lexicon")).otherwise(0)).over(Window.partitionBy(*WORD_IN_COLLECTION))
    columns = {
        "outside": F.greatest(F.col("in_corpus") - F.col("in_lexicon"), F.lit(0)),
        "outside_total": F.greatest(F.col("word_links") - inside, F.lit(0)),
        # A part of a compound has links that the lexicon counts under the compound.
        "target_share": F.greatest("translation_links", "count") / F.coalesce("language_links", F.lit(1)),
    }
    return (
        collections.select("*", link, _word(), _collection(), expression_id().alias("id"))
        .repartition("word")
        .join(known_links.repartition("word").hint("shuffle_hash"), ["word", "link"], "left")
        .join(known_words.drop("language").hint("shuffle_hash"), "word", "left")
        .join(F.broadcast(languages), "language", "left")
        .withColumns(columns)
    )


def word_scores(collections: DataFrame, lexicon: DataFrame, default_translations: int) -> DataFrame:
    """The measures of each word of each expression in each language."""
    count, rank, is_link = F.col("count"), F.col("rank"), F.col("translation").isNotNull()
    links, same_word = F.when(is_link, count).otherwise(0), Window.partitionBy(*WORD_IN_COLLECTION)
    totals = {"linked": links, "seen": count, "singletons": (links == 1).cast("int")}
    rows = with_corpus_counts(collections, lexicon).withColumns(
        {name: F.sum(each).over(same_word) for name, each in totals.items()}
    )
    linked, seen = F.col("linked"), F.col("seen")
    each_link = F.when(is_link, surprisal(F.col("outside"), F.col("outside_total"), F.col("target_share")))
    described = ("id", "language", "word_class", *OCCURRENCES, "linked", "seen")
    scored = rows.groupBy(*WORD_IN_COLLECTION, *described).agg(
        F.when(linked > 0, entropy(F.try_divide(links, linked))).alias("entropy"),
        entropy(count / seen).alias("entropy_no_link_one"),
        (entropy(links / seen) + (seen - linked) / seen * F.ln(seen)).alias("entropy_no_link_many"),
        chao_shen_entropy(links, linked, F.col("singletons")).alias("entropy_corrected"),
        exact_sum(F.try_divide(links, linked) * each_link).alias("surprisal"),
        F.sum(F.when(rank <= default_translations, count).otherwise(0)).alias("default_links"),
        F.sum(count * F.length("translation")).alias("letters"),
        F.max(F.when(is_link, F.col("outside"))).alias("most_outside"),
        F.max("outside_total").alias("outside_total"),
        *(F.max(name).alias(name) for name in ("consistency", "transparency")),
        *(F.sum(F.when(rank == each, F.col("in_lexicon"))).alias(f"inside_{each}") for each in _usual_ranks()),
    )
    return _with_usual_translations(scored, lexicon).withColumn("unlinked", seen - linked)


def _usual_ranks() -> range:
    return range(1, USUAL_TRANSLATIONS + 1)


def _with_usual_translations(words: DataFrame, lexicon: DataFrame) -> DataFrame:
    """Add the `usual` translations of the content words, going by their links outside the expression."""
    commonest = (
        lexicon.where((F.col("rank") <= USUAL_TRANSLATIONS) & F.col("word_class").isin(*CONTENT_CLASSES))
        .groupBy(_word())
        .agg(F.sort_array(F.collect_list(F.struct("rank", "translation", "count"))).alias("commonest"))
    )
    links = [F.get("commonest", rank - 1) for rank in _usual_ranks()]
    outside = [link["count"] - F.coalesce(f"inside_{rank}", F.lit(0)) for rank, link in enumerate(links, start=1)]
    usual = (
        F.when((count > 0) & (count >= F.col("least")), link["translation"])
        for link, count in zip(links, outside, strict=True)
    )
    return (
        words.join(commonest.hint("shuffle_hash"), "word", "left")
        .withColumn("least", USUAL_SHARE * F.greatest("most_outside", *outside))
        .withColumn("usual", F.array_compact(F.array(*usual)))
    )


def likeness(word_scores: DataFrame, collections: DataFrame) -> DataFrame:
    """For each word: how far its expression's links are `alike` its usual translations, and how many are `literal`."""
    translation, count = F.col("translation"), F.col("count")
    links = collections.where(translation.isNotNull()).select(_collection(), "translation", "count")

    def each_usual(compare: Callable[[Column], Column]) -> list[Column]:
        usual = (F.get("usual", rank - 1) for rank in _usual_ranks())
        return [F.when(each.isNotNull(), compare(each)) for each in usual]

    similarity = F.greatest(*each_usual(lambda usual: string_similarity(translation, usual)))
    stem = translation.substr(1, STEM_LETTERS)
    shares_stem = reduce(or_, each_usual(lambda usual: usual.substr(1, STEM_LETTERS) == stem))
    words = word_scores.where(F.size("usual") > 0).select("collection", "position", "usual")
    return (
        words.hint("shuffle_hash")
        .join(links, "collection", "inner")
        .groupBy("collection", "position")
        .agg(weighted_sum(similarity, count).alias("alike"), F.sum(F.when(shares_stem, count)).alias("literal"))
    )


def _of_usual(measure: Callable[[Column], Column]) -> Column:
    """The mean over a word's usual translations."""
    total = reduce(add, (F.coalesce(measure(F.get("usual", rank - 1)), F.lit(0)) for rank in _usual_ranks()))
    return F.try_divide(total, F.size("usual"))


def is_abstract(translation: Column, languages: Sequence[str]) -> Column:
    endings = (F.when(F.col("language") == each, abstract_ending(translation, each)) for each in languages)
    return F.coalesce(*endings, F.lit(0.0))


def alignment_scores(
    word_scores: DataFrame, collections: DataFrame, candidates: DataFrame, languages: Sequence[str] = ()
) -> DataFrame:
    """Entropy, pda, surprisal and the other translation measures, for each expression and language."""
    linked, aligned, once = F.col("linked"), F.col("aligned"), F.lit(1)
    is_content, is_noun = F.col("word_class").isin(*CONTENT_CLASSES), F.col("word_class") == "noun"
    alike, literal = (F.when(is_content, F.coalesce(name, F.lit(0))) for name in ("alike", "literal"))
    is_verb, is_known = F.col("word_class") == "verb", F.size("usual") > 0
    is_part, elsewhere = is_content & ~is_verb, F.log1p("outside_total")
    # A word that hardly occurs elsewhere is taken at its word if it is transparent: `Bananenschale`.
    is_common = is_known & (F.col("outside_total") >= MIN_LINKS_ELSEWHERE)
    steady = F.col("transparency") * F.least(linked, aligned)

    def mean(values: Column, wanted: Column) -> Column:
        return weighted_mean(F.when(wanted, values), once)

    entropies = [name for name in word_scores.columns if name.startswith("entropy")]
    words = word_scores.repartition("collection").join(
        likeness(word_scores, collections), ["collection", "position"], "left"
    )
    scores = words.groupBy("collection", "id", "language", *OCCURRENCES).agg(
        *((exact_sum(F.col(name)) / F.nullif(F.count(name), F.lit(0))).alias(name) for name in entropies),
        pda(F.col("default_links"), linked).alias("pda"),
        weighted_mean(F.when(is_content, F.col("surprisal")), linked).alias("surprisal"),
        weighted_mean(F.when(is_noun, F.col("surprisal")), linked).alias("noun_surprisal"),
        (F.avg("unlinked") / aligned).alias("unlinked_share"),
        F.try_divide("in_one_word", "translated").alias("one_word_share"),
        F.try_divide(weighted_mean(alike, once), F.sum(linked)).alias("string_similarity"),
        (F.avg(F.when(is_content, F.least(literal, aligned))) / aligned).alias("literal_share"),
        (mean(F.when(is_common, F.least(literal, aligned)).otherwise(steady), is_part) / aligned).alias(
            "part_literal_share"
        ),
        (mean(F.least(literal, aligned), is_verb & is_known) / aligned).alias("verb_literal_share"),
        mean(_of_usual(F.length), is_noun).alias("translation_length"),
        mean(_of_usual(lambda usual: is_abstract(usual, languages)), is_noun).alias("abstract_translation"),
        mean(F.col("surprisal"), ~is_content).alias("function_surprisal"),
        F.try_divide(*(F.sum(F.when(is_noun, each)) for each in (F.col("letters"), linked))).alias("rendering_length"),
        mean(F.col("consistency"), is_part).alias("consistency"),
        mean(elsewhere, is_noun).alias("noun_links"),
        F.max(F.when(is_content, elsewhere)).alias("most_links"),
    )
    return scores.join(candidates.select("id", *EXPRESSION), "id", "inner")
