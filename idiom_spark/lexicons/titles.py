"""Which titles of several words are expressions: those that other languages say in one (Attia et al. 2010, 3.1)."""

from collections.abc import Iterable, Iterator, Sequence

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from idiom_spark.lexicons.rows import Row, text_udf
from idiom_spark.lexicons.tables import TITLES
from idiom_spark.lexicons.wikipedia import ADMINISTRATIVE, DISAMBIGUATION, FACTS, unqualified, wiki_code
from idiom_spark.lexicons.word_lists import Entry
from idiom_spark.measures.listing import with_rank
from idiom_spark.text.languages import load_language

SHOWN = 3
ASSUMED_LONGER = 2
MIN_ALIKE = 3

_UNSPACED = "[" + "".join(rf"\p{{Is{script}}}" for script in FACTS["unspaced_scripts"]) + "]"


def _key(language: str, text: str) -> str:
    """What a title and a list's entry are joined on."""
    return f"{language} {load_language(language).fold(text)}"


def listed_rows(wordnets: Iterable[Entry], names: Iterable[Entry], language: str) -> Iterator[Row]:
    """The rows of LISTED. Plain lists do not say their language, and are filed under `language`."""
    for entry in wordnets:
        key = _key(wiki_code(entry.language) if entry.language else language, entry.text)
        yield {"list": "wordnet", "key": key, "is_instance": entry.is_instance}
    for entry in names:
        yield {"list": "names", "key": _key(language, entry.text), "is_instance": False}


def titles(
    pages: DataFrame, listed: DataFrame, language: str, others: Sequence[str], lists: Sequence[str]
) -> DataFrame:
    """A row for each title of several words, with the evidence of its translations and of the lists.

    Only the languages in `others` count, if there are any. `lists` are the kinds of list that `listed` holds.
    """
    translations = _translations(pages, language, others)
    wordnet = listed.where(F.col("list") == "wordnet").groupBy("key").agg(F.bool_and("is_instance").alias("instance"))
    names = listed.where(F.col("list") == "names").select("key", F.lit(True).alias("is_listed")).distinct()
    key = text_udf(_key)
    if "wordnet" in lists:
        translations = translations.withColumn("key", key("language", "text")).join(wordnet, "key", "left").drop("key")
    else:
        translations = translations.withColumn("instance", F.lit(None).cast("boolean"))
    if "names" in lists:  # a name may be spelt as in any language
        translations = translations.withColumn("key", key(F.lit(language), "text")).join(names, "key", "left")
    else:
        translations = translations.withColumn("is_listed", F.lit(None).cast("boolean"))
    return _one_page_each(_judged(_evidence(translations)))


def _translations(pages: DataFrame, language: str, others: Sequence[str]) -> DataFrame:
    """A row for each page whose title has several words, and each of its languages, its own included."""
    title, text = F.col("title"), F.col("text")
    own = F.array(F.struct(F.lit(language).alias("language"), F.col("page").alias("title")))
    has_spaces = ~F.col("language").isin(FACTS["unspaced_languages"]) & ~text.rlike(_UNSPACED)
    is_wanted = F.col("language").isin(list(others)) if others else F.lit(True)
    return (
        pages.where(F.col("skipped").isNull())
        .withColumn("title", unqualified(F.col("page")))
        .where(title.rlike(r"[\pL\pN].* .*[\pL\pN]") & title.rlike(r"\pL"))
        .withColumn("number", F.monotonically_increasing_id())  # a table may repeat a title
        .withColumn("link", F.explode(F.concat("links", own)))
        .select(
            "number",
            "title",
            "page",
            "item",
            "is_name",
            "link.language",
            unqualified(F.col("link.title")).alias("text"),
        )
        .withColumn("counts", (F.col("language") != language) & has_spaces & is_wanted)
    )


def _evidence(translations: DataFrame) -> DataFrame:
    """What the translations of each page add up to."""
    language, text, counts = F.col("language"), F.col("text"), F.col("counts")
    is_one_word = counts & text.rlike(r"^[^ \pN][^ ]*$")  # `1990s` is no word
    # Every title starts with a capital, so the last of several words tells whether it is written like a name.
    last_capital = F.when(text.rlike(r" \p{Lu}[^ ]*$"), 1).when(text.rlike(r" \p{Ll}[^ ]*$"), -1)
    vote = F.when(~language.isin(FACTS["capital_nouns"]), last_capital)
    example = F.struct((language != "en").alias("is_later"), language, text)
    return translations.groupBy("number", "title", "page", "item", "is_name").agg(
        F.count_if(counts).alias("languages"),
        F.count_if(is_one_word).alias("single_words"),
        F.sort_array(F.collect_list(F.when(is_one_word, example))).alias("examples"),
        (F.count("instance") > 0).alias("in_wordnet"),
        (F.count_if("instance") > 0).alias("is_instance"),
        (F.count("is_listed") > 0).alias("in_names"),
        # English gives a capital to each word of a name and to no other, so it decides where it can.
        F.coalesce(F.sum(F.when(language == "en", vote)), F.sum(vote)).alias("capitals"),
        F.collect_list(F.when(counts, text)).alias("texts"),
        F.mode(F.when(counts, text)).alias("commonest"),
    )


def _judged(evidence: DataFrame) -> DataFrame:
    """Whether each title is an expression, and whether it is a name."""
    languages, single_words, in_wordnet, in_names = map(F.col, ("languages", "single_words", "in_wordnet", "in_names"))
    alike = F.size(F.filter("texts", lambda text: text == F.col("commonest")))
    # Whether the title is a name by each kind of evidence, or null. The first answer counts.
    answers = {
        "statements": F.col("is_name"),
        "names": F.when(in_names, True),
        "capitals": F.when(F.col("capitals") != 0, F.col("capitals") > 0),
        "wordnet": F.when(F.col("is_instance"), True),
        "untranslated": F.when((alike >= MIN_ALIKE) & (2 * alike > languages) & ~in_wordnet, True),
    }
    columns = {
        "single_word_share": single_words / F.greatest(languages, F.lit(1)),
        "one_word_titles": F.array_join(_examples(F.col("examples")), ", "),
        "is_mwe": (single_words > 0) | in_wordnet | in_names,
        "is_name": F.coalesce(*answers.values(), F.lit(False)),
        "name_evidence": F.coalesce(*(F.when(answer.isNotNull(), kind) for kind, answer in answers.items())),
    }
    return evidence.withColumns(columns).select(*TITLES.columns)


def _examples(found: Column) -> Column:
    """The first few one-word titles, which include the English one, in the order of their languages."""
    shown = F.transform(F.slice(found, 1, SHOWN), lambda each: each.dropFields("is_later"))
    return F.transform(F.sort_array(shown), lambda each: F.format_string("%s (%s)", each["text"], each["language"]))


def _one_page_each(judged: DataFrame) -> DataFrame:
    """Of several pages with the same title, the one without a qualifier counts, or else the most translated."""
    best_first = Window.partitionBy("title").orderBy(F.col("page") != F.col("title"), *map(F.desc, TITLES.columns))
    return judged.withColumn("place", F.row_number().over(best_first)).where(F.col("place") == 1).drop("place")


def rankings(titles: DataFrame) -> DataFrame:
    """The titles by their share of one-word translations, with a note that says why."""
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
    """The figures that the job prints."""
    skipped = [F.count_if(F.col("skipped") == why).alias(why) for why in (ADMINISTRATIVE, DISAMBIGUATION)]
    is_mwe, is_name = F.col("is_mwe"), F.col("is_name")
    found = titles.agg(
        F.count("*").alias("titles"),
        F.count_if(F.col("languages") > 0).alias("translated"),
        F.count_if(is_mwe & ~is_name).alias("expressions"),
        F.count_if(is_mwe & is_name).alias("names"),
    )
    return pages.agg(F.count("*").alias("pages"), *skipped).crossJoin(found).collect()[0].asDict()
