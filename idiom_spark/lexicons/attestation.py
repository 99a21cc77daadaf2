"""Translated lists, checked against a corpus and against title pairs (Attia et al. 2010, 3.2)."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from idiom_spark.lexicons.rows import text_udf
from idiom_spark.lexicons.translations import Pair
from idiom_spark.lexicons.wikipedia import unqualified, wiki_code
from idiom_spark.lexicons.word_lists import Entry
from idiom_spark.measures.listing import with_rank
from idiom_spark.text.keys import phrase_key
from idiom_spark.text.languages import load_language

PAPER_THRESHOLDS = (0, 1, 2, 3, 4, 5, 10)

Row = dict[str, Any]


def multiword_nouns(entries: Iterable[Entry], language: str) -> dict[str, list[str]]:
    """The nouns of several words, with their synsets. Case makes no difference, and a plain list holds only nouns."""
    fold, spellings, synsets = load_language(language).fold, dict[str, str](), defaultdict(set)
    for entry in sorted(entries, key=lambda entry: entry.text, reverse=True):  # lowercase first
        if " " in entry.text and (entry.synset or "-n").endswith("-n"):
            synsets[spellings.setdefault(fold(entry.text), entry.text)].add(entry.synset)
    return {text: sorted(filter(None, synsets[text])) for text in sorted(synsets)}


def translated_rows(nouns: Mapping[str, list[str]], pairs: Iterable[Pair], source: str, target: str) -> list[Row]:
    """A row for each different translation of each noun, and one for a noun that has none."""
    fold, translations = load_language(source).fold, defaultdict(set)
    for entry, text in pairs:
        if " " in entry and text:
            translations[fold(entry)].add(text)
    rows = []
    for noun, synsets in nouns.items():
        different = {load_language(target).fold(text): text for text in sorted(translations.get(fold(noun), ()))}
        entry_row = {"source": noun, "synsets": " ".join(synsets) or None}
        found = [entry_row | {"translation": text, "words": len(text.split())} for text in different.values()]
        rows += found or [entry_row | {"translation": None, "words": None}]
    return rows


def attested(translated: DataFrame, pages: DataFrame, min_hits: int, source: str, target: str) -> DataFrame:
    """Whether each translation is frequent enough, and whether it is the title of its entry's page.

    A translation is correct if it differs from a title in no more than case and inflection.
    """
    folded, base_forms = text_udf(_folded, language=source), text_udf(_base_forms, language=target)
    entries = translated.withColumn("key", folded("source"))
    titles = (
        pages.where(F.col("skipped").isNull())
        .select("page", F.inline("links"))
        .where(F.col("language") == wiki_code(source))
        .select(folded(unqualified(F.col("title"))).alias("key"), unqualified(F.col("page")).alias("page"))
        .join(entries, "key", "left_semi")
        .groupBy("key")
        .agg(F.collect_set(base_forms("page")).alias("titles"))
    )
    with_title = F.when(F.col("titles").isNotNull(), F.col("translation"))  # the others need no dictionary
    columns = {
        "is_attested": F.coalesce(F.col("frequency") >= min_hits, F.lit(False)),
        "is_correct": F.array_contains("titles", base_forms(with_title)),
    }
    return entries.join(titles, "key", "left").withColumns(columns)


def _folded(text: str, language: str) -> str:
    return load_language(language).fold(text)


def _base_forms(text: str | None, language: str) -> str | None:
    return text and phrase_key(text, language)


def thresholds(attested: DataFrame, min_hits: int) -> DataFrame:
    """Precision and recall for each least number of hits, as in the paper's table 4.

    Recall is against the translations that were correct to begin with.
    """
    least = F.explode(F.array(*map(F.lit, sorted({*PAPER_THRESHOLDS, min_hits}))))
    is_kept, is_correct = F.col("frequency") >= F.col("min_hits"), F.col("is_correct")
    kept, correct, all_correct = F.count_if(is_kept), F.count_if(is_kept & is_correct), F.count_if(is_correct)
    return (
        attested.where(is_correct.isNotNull())
        .withColumn("min_hits", least)
        .groupBy("min_hits")
        .agg(
            kept.alias("kept"),
            correct.alias("correct"),
            F.try_divide(correct, kept).alias("precision"),
            F.try_divide(correct, all_correct).alias("recall"),
            F.when(all_correct > 0, F.try_divide(2 * correct, kept + all_correct)).alias("f_measure"),
        )
        .orderBy("min_hits")
    )


def attest_counts(attested: DataFrame, thresholds: DataFrame) -> Row:
    """The figures that the job prints."""
    is_translated, is_attested = F.col("translation").isNotNull(), F.col("is_attested")
    counts = attested.agg(
        F.count_distinct("source").alias("entries"),
        F.count_distinct(F.when(is_translated, F.col("source"))).alias("entries_translated"),
        F.count_distinct(F.when(is_attested, F.col("source"))).alias("entries_attested"),
        F.count_if(is_translated).alias("translations"),
        F.count_if(is_attested).alias("attested"),
        F.count_if(is_attested & (F.col("words") > 1)).alias("attested_multiword"),
    )
    figures = [row.asDict() for row in sorted(thresholds.collect())]
    return counts.collect()[0].asDict() | {"thresholds": figures}


def rankings(attested: DataFrame) -> DataFrame:
    """The attested translations of several words, each once."""
    sources = listed(F.collect_list("source"), ", ")
    found = (
        attested.where(F.col("is_attested") & (F.col("words") > 1))
        .groupBy(F.col("translation").alias("expression"))
        .agg(
            F.max("frequency").alias("frequency"),
            all_synsets().alias("synsets"),
            F.concat(F.lit("It translates "), sources, F.lit(".")).alias("note"),
        )
    )
    columns = {"pattern": F.lit("translation"), "lemmas": F.col("expression"), "score": F.log10("frequency")}
    return with_rank(found.withColumns(columns))


def listed(values: Column, separator: str) -> Column:
    """An array's different values in order, or null."""
    text = F.array_join(F.array_sort(F.array_distinct(values)), separator)
    return F.when(text != "", text)


def all_synsets() -> Column:
    """The different synsets of a group's rows, separated by spaces."""
    return listed(F.flatten(F.collect_list(F.split("synsets", " "))), " ")
