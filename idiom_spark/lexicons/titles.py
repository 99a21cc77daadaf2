"""Which titles of several words are expressions: those that other languages say in one (Attia et al. 2010, 3.1)."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.execution.arrays import Array, Coded, Groups, hashes, marked, offsets_by, pack, places
from idiom_spark.lexicons.links import Links
from idiom_spark.lexicons.tables import TITLES
from idiom_spark.lexicons.wikipedia import FACTS, UNSPACED, matching, unqualified
from idiom_spark.lexicons.word_lists import Entry
from idiom_spark.measures.listing import with_rank
from idiom_spark.text.languages import load_language

SHOWN = 3
ASSUMED_LONGER = 2
MIN_ALIKE = 3


def _keys(languages: Iterable[str], texts: Iterable[str]) -> Array:
    keys = [f"{code} {load_language(code).fold(text)}" for code, text in zip(languages, texts, strict=True)]
    return hashes(pa.array(keys, pa.string()))


def _among(keys: Array, known: Array) -> Array:
    return known.take(np.searchsorted(known, keys), mode="clip") == keys if len(known) else np.zeros(len(keys), bool)


@dataclass(frozen=True)
class Resources:
    """Wordnets and name lists as sorted hashes, which every task can hold."""

    language: str
    languages: frozenset[str]  # the wordnets'
    words: Array
    instances: Array  # words that name one thing in every sense
    names: Array  # in any language, and all filed under `language`

    @classmethod
    def of(cls, wordnets: list[Entry], names: list[Entry], language: str) -> Self:
        """A plain list among the wordnets is in `language`."""
        codes = [entry.language or language for entry in wordnets]
        words = _keys(codes, (entry.text for entry in wordnets))
        common = words[np.array([not entry.is_instance for entry in wordnets], bool)]
        listed = _keys([language] * len(names), (entry.text for entry in names))
        return cls(language, frozenset(codes), np.unique(words), np.setdiff1d(words, common), np.unique(listed))

    def look_up(self, language: Coded, title: pa.Array) -> tuple[Array, Array, Array]:
        """The titles that are words of a wordnet, that are instances there, and that are in a name list."""
        covered = np.flatnonzero(language.isin(self.languages))
        keys = _keys(language[covered].strings().to_pylist(), title.take(covered).to_pylist())
        texts = title.to_pylist() if len(self.names) else []
        listed = _among(_keys([self.language] * len(texts), texts), self.names)
        return covered[_among(keys, self.words)], covered[_among(keys, self.instances)], np.flatnonzero(listed)


def titles(pages: DataFrame, resources: Resources, others: tuple[str, ...]) -> DataFrame:
    """Of several pages with the same title, the one without a qualifier counts, or else the most translated."""
    judged = pages.where(F.col("skipped").isNull() & F.col("page").contains(" ")).transform(
        TITLES.from_batches, lambda batches: (judge(batch, resources, others) for batch in batches)
    )
    ties = [F.desc(name) for name in TITLES.columns]
    best_first = Window.partitionBy("title").orderBy(F.col("page") != F.col("title"), *ties)
    return judged.withColumn("place", F.row_number().over(best_first)).where(F.col("place") == 1)


def judge(pages: pa.RecordBatch, resources: Resources, others: tuple[str, ...] = ()) -> pa.RecordBatch:
    """Only the languages in `others` count, if there are any."""
    title = unqualified(pages["page"])
    has_words = matching(title, r"[\pL\pN].* .*[\pL\pN]") & matching(title, r"\pL")
    pages, title = pages.filter(has_words), title.filter(has_words)
    size, links = len(pages), Links.of(pages["links"])
    language, translation = links.language, unqualified(links.title)
    counts = ~language.isin(FACTS["unspaced_languages"]) & ~matching(translation, UNSPACED)
    counts &= language.isin(others) if others else True
    is_single = counts & matching(translation, r"^[^ \pN][^ ]*$")  # `1990s` is no word
    languages, single_words = (np.bincount(links.page[which], minlength=size) for which in (counts, is_single))

    page = np.concatenate([links.page, np.arange(size)])
    all_languages = language.extended(Coded.listing([resources.language])[np.zeros(size, int)])
    all_titles = pa.concat_arrays([translation, title])
    in_wordnet, instance, in_names = (marked(page[each], size) for each in resources.look_up(all_languages, all_titles))
    capitals = _capitals(page, all_languages, all_titles, size)
    untranslated = _shared_by_most(links.page[counts], translation.filter(counts), size)
    is_name, evidence = _names(pages["is_name"], in_names, capitals, instance, untranslated & ~in_wordnet)

    single = np.flatnonzero(is_single)
    shown = single[places(links.page[single], ~language[single].isin({"en"})) < SHOWN]
    examples = pc.binary_join_element_wise(translation.take(shown), " (", language[shown].strings(), ")", "")
    return TITLES.batch(
        size,
        title=title,
        languages=languages,
        single_words=single_words,
        single_word_share=single_words / np.maximum(languages, 1),
        one_word_titles=pack(examples, offsets_by(links.page[shown], size), ", "),
        in_wordnet=in_wordnet,
        in_names=in_names,
        is_mwe=(single_words > 0) | in_wordnet | in_names,
        is_name=is_name,
        name_evidence=evidence,
        page=pages["page"],
        item=pages["item"],
    )


def _capitals(page: Array, language: Coded, title: pa.Array, size: int) -> Array:
    """Above 0 if a page's titles are written as names are, and below 0 if they are not.

    Every title starts with a capital, so the last of several words tells. English, which gives one to each word of a
    name and to no other, decides where it can. Elsewhere the majority does.
    """
    vote = matching(title, r" \p{Lu}[^ ]*$").astype(int) - matching(title, r" \p{Ll}[^ ]*$")
    vote *= ~language.isin(FACTS["capital_nouns"])
    english = np.bincount(page, vote * language.isin({"en"}), size)
    return np.where(english != 0, english, np.bincount(page, vote, size))


def _shared_by_most(page: Array, title: pa.Array, size: int) -> Array:
    """The pages that most of several languages give the same title."""
    alike = Groups.by(page, Coded.of(title).codes)
    most = Groups(page, size).max(alike.sum(np.ones(len(page)))[alike.of])
    return (most >= MIN_ALIKE) & (2 * most > np.bincount(page, minlength=size))


def _names(
    stated: pa.Array, in_names: Array, capitals: Array, is_instance: Array, untranslated: Array
) -> tuple[Array, pa.Array]:
    """The first kind of evidence that has an answer decides."""
    is_stated, says_name = (
        each.to_numpy(zero_copy_only=False) for each in (stated.is_valid(), stated.fill_null(False))
    )
    evidence = {
        "statements": (is_stated, says_name),
        "names": (in_names, in_names),
        "capitals": (capitals != 0, capitals > 0),
        "wordnet": (is_instance, is_instance),
        "untranslated": (untranslated, untranslated),
    }
    has_answer, answer = zip(*evidence.values(), strict=True)
    decided_by = np.select(has_answer, list(range(len(evidence))), len(evidence))
    return np.select(has_answer, answer, False), pa.array([*evidence, None]).take(decided_by)


def rankings(titles: DataFrame) -> DataFrame:
    note = F.concat_ws(
        " ",
        F.format_string("It is one word in %d of %d other languages.", "single_words", "languages"),
        F.when(F.col("single_words") > 0, F.concat(F.lit("Among them: "), "one_word_titles", F.lit("."))),
        F.when(F.col("in_wordnet"), "A wordnet has it."),
        F.when(F.col("in_names"), "A name list has it."),
    )
    columns = {
        "expression": F.col("title"),
        "lemmas": F.col("title"),
        "pattern": F.when(F.col("is_name"), "name").otherwise("phrase"),
        "frequency": F.col("languages") + 1,
        "score": F.col("single_words") / (F.col("languages") + ASSUMED_LONGER),
        "note": note,
    }
    return with_rank(titles.withColumns(columns))


def title_counts(pages: DataFrame, titles: DataFrame) -> dict[str, int]:
    skipped = [F.count_if(F.col("skipped") == why).alias(why) for why in ("administrative", "disambiguation")]
    is_mwe, is_name = F.col("is_mwe"), F.col("is_name")
    found = titles.agg(
        F.count("*").alias("titles"),
        F.count_if(F.col("languages") > 0).alias("translated"),
        F.count_if(is_mwe & ~is_name).alias("expressions"),
        F.count_if(is_mwe & is_name).alias("names"),
    )
    return pages.agg(F.count("*").alias("pages"), *skipped).crossJoin(found).collect()[0].asDict()
