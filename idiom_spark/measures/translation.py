"""How an expression's words are translated inside it, set against how they are translated elsewhere."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.measures.sums import entropy_term, exact_sum, weighted_mean

WORD = ["language", "lemma", "word_class"]
SCORED = ["pattern", "lemmas", "language"]
SLOT = [*SCORED, "position"]
CONTENT_CLASSES = ("noun", "name", "verb", "adjective", "adverb")

# A word's usual translations: of its most frequent, those at least a tenth as frequent as the first.
USUAL_TRANSLATIONS, USUAL_SHARE = 6, 0.1
STEM_LETTERS = 4


def alignment_scores(
    collections: DataFrame, lexicon: DataFrame, renderings: DataFrame, default_translations: int
) -> DataFrame:
    links = _against_the_corpus(collections, lexicon, max(USUAL_TRANSLATIONS, default_translations))
    words = _word_scores(links, default_translations)
    is_content, is_noun = F.col("word_class").isin(*CONTENT_CLASSES), F.col("word_class") == "noun"
    linked = F.col("linked")

    def mean_of_words(name: str) -> Column:
        return F.try_divide(exact_sum(F.col(name)), F.count(name)).alias(name)

    scores = words.groupBy(*SCORED).agg(
        *map(mean_of_words, ("entropy", "entropy_no_link_one", "entropy_no_link_many", "entropy_corrected")),
        F.try_divide(F.sum("default"), F.sum(linked)).alias("pda"),
        weighted_mean(F.when(is_content, F.col("surprisal")), linked).alias("surprisal"),
        weighted_mean(F.when(is_noun, F.col("surprisal")), linked).alias("noun_surprisal"),
        F.avg("unlinked").alias("unlinked"),
        mean_of_words("string_similarity"),
        F.collect_list(F.when(is_content, F.col("literal"))).alias("literal"),
    )
    count = F.col("count")
    occurrences = renderings.groupBy(*SCORED).agg(
        F.sum(count).alias("aligned"),
        F.try_divide(
            F.sum(F.when(F.col("target_count") == 1, count).otherwise(0)),
            F.sum(F.when(F.col("target_count") > 0, count)),
        ).alias("one_word_share"),
    )
    literal = F.aggregate("literal", F.lit(0).cast("long"), lambda total, each: total + F.least(each, F.col("aligned")))
    return scores.join(occurrences, SCORED, "inner").withColumns(
        {
            "unlinked_share": F.col("unlinked") / F.col("aligned"),
            "literal_share": F.try_divide(literal, F.size("literal") * F.col("aligned")),
        }
    )


def _against_the_corpus(collections: DataFrame, lexicon: DataFrame, top: int) -> DataFrame:
    """Each word's links inside the expression and its `top` translations, with their counts in the whole corpus."""
    known = lexicon.where(F.col("translation").isNotNull()).withColumnRenamed("count", "corpus_count")
    targets = known.groupBy("language", "translation").agg(F.sum("corpus_count").alias("target_count"))
    languages = known.groupBy("language").agg(F.sum("corpus_count").alias("language_total"))
    inside = (
        collections.join(known, [*WORD, "translation"], "left")
        .join(targets, ["language", "translation"], "left")
        .join(F.broadcast(languages), "language", "left")
        .withColumn("target_share", F.col("target_count") / F.col("language_total"))
    )
    by_word = Window.partitionBy(*WORD).orderBy(F.desc("corpus_count"), "translation")
    total = F.sum("corpus_count").over(by_word.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing))
    used = known.join(collections.select(*WORD), WORD, "left_semi")
    commonest = used.withColumns({"place": F.row_number().over(by_word), "word_total": total}).where(
        F.col("place") <= top
    )
    slots = collections.select(*SLOT, "lemma", "word_class").distinct()
    return (
        inside.drop("target_count", "language_total")
        .unionByName(slots.join(commonest, WORD, "inner"), allowMissingColumns=True)
        .repartition(*SCORED)
        .groupBy(*SLOT, "word_class", "translation")
        .agg(
            *(
                F.ifnull(F.max(name), F.lit(0)).alias(name)
                for name in ("count", "in_lexicon", "corpus_count", "word_total")
            ),
            F.max("target_share").alias("target_share"),
            F.max("place").alias("place"),
        )
    )


def _word_scores(links: DataFrame, default_translations: int) -> DataFrame:
    """One row for each word of an expression in each language."""
    word, is_link, count = Window.partitionBy(*SLOT), F.col("translation").isNotNull(), F.col("count")

    def over_links(column: Column) -> Column:
        return F.sum(F.when(is_link, column).otherwise(0)).over(word)

    outside = F.when(is_link, F.greatest(F.col("corpus_count") - F.col("in_lexicon"), F.lit(0)))
    links = links.withColumn("outside", outside).withColumns(
        {
            "linked": over_links(count),
            "all": F.sum(count).over(word),
            "singletons": over_links((count == 1).cast("long")),
            "outside_total": F.greatest(F.max("word_total").over(word) - over_links(F.col("in_lexicon")), F.lit(0)),
            "most_outside": F.max("outside").over(word),
        }
    )
    is_usual = (
        (F.col("place") <= USUAL_TRANSLATIONS)
        & (F.col("outside") > 0)
        & (F.col("outside") >= USUAL_SHARE * F.col("most_outside"))
    )
    is_own = is_link & (count > 0)
    share, share_of_all = F.when(is_own, count / F.col("linked")), count / F.col("all")
    # Chao and Shen (2003): shrink the shares by what the sample is likely to have missed, and weigh up rare outcomes.
    seen = share * (1 - F.least(F.col("singletons"), F.col("linked") - 1) / F.col("linked"))
    probability = (F.col("outside") + F.col("target_share")) / (F.col("outside_total") + 1)
    whole = F.collect_list(F.when(is_own, F.struct("translation", "count")))
    words = links.groupBy(*SLOT, "word_class").agg(
        F.max("linked").alias("linked"),
        F.sum(F.when(is_link, 0).otherwise(count)).alias("unlinked"),
        F.sum(F.when(F.col("place") <= default_translations, count).otherwise(0)).alias("default"),
        exact_sum(F.when(is_own, entropy_term(share))).alias("entropy"),
        exact_sum(entropy_term(share_of_all)).alias("entropy_no_link_one"),
        exact_sum(F.when(is_link, entropy_term(share_of_all)).otherwise(share_of_all * F.log("all"))).alias(
            "entropy_no_link_many"
        ),
        exact_sum(F.when(is_own, entropy_term(seen) / (1 - (1 - seen) ** F.col("linked")))).alias("entropy_corrected"),
        exact_sum(-share * F.log(probability)).alias("surprisal"),
        F.collect_list(F.when(is_usual & F.col("word_class").isin(*CONTENT_CLASSES), F.col("translation"))).alias(
            "usual"
        ),
        whole.alias("own"),
    )
    return _with_likeness(words)


def _with_likeness(words: DataFrame) -> DataFrame:
    """Look for each content word's usual translations among the links of all the expression's words."""
    whole = F.flatten(F.collect_list("own").over(Window.partitionBy(*SCORED)))

    def similarity(link: Column) -> Column:
        text = link["translation"]
        distances = F.transform(
            "usual", lambda usual: F.levenshtein(text, usual) / F.greatest(F.length(text), F.length(usual))
        )
        return 1 - F.ifnull(F.array_min(distances), F.lit(1.0))

    def stem(text: Column) -> Column:
        return F.substring(text, 1, STEM_LETTERS)

    def total(terms: Column) -> Column:
        return F.aggregate(terms, F.lit(0).cast("long"), lambda so_far, term: so_far + term.cast("long"))

    words = words.withColumns({"whole": whole, "stems": F.transform("usual", stem)})
    is_content = F.col("word_class").isin(*CONTENT_CLASSES)
    literal = F.filter("whole", lambda link: F.array_contains("stems", stem(link["translation"])))["count"]
    alike = total(F.transform("whole", lambda link: F.rint(similarity(link) * 2**20) * link["count"])) / 2**20
    return words.withColumns(
        {
            "literal": F.when(is_content, total(literal)),
            "string_similarity": F.when(is_content, F.try_divide(alike, total(F.col("whole.count")))),
        }
    )
