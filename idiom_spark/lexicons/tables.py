"""The tables of `titles`, `attest` and `merge`."""

import pyarrow as pa

from idiom_spark.config.signals import Measure
from idiom_spark.schemas import BOOLEAN, DOUBLE, INT, LONG, STRING
from idiom_spark.schemas.listing import Listing
from idiom_spark.schemas.table import Table

PAGES = Table(
    "pages",
    2,
    page=(STRING, "the page's title"),
    item=(STRING, "its Wikidata id, if it came from there"),
    skipped=(STRING, "why it is no article: administrative or disambiguation"),
    is_name=(BOOLEAN, "what Wikidata's statements say, if anything"),
    links=(pa.list_(pa.struct([("language", STRING), ("title", STRING)])), "its titles in other languages"),
)
LISTED = Table(
    "listed",
    1,
    list=(STRING, "wordnet or names"),
    key=(STRING, "a language and an entry in lowercase"),
    is_instance=(BOOLEAN, "in this sense, the entry names one thing"),
)
_SHARE = Measure(1, "share of the other languages in which the title is one word")
TITLES = Table(
    "titles",
    1,
    title=(STRING, "a title of several words, without its qualifier"),
    languages=(INT, "the other languages that have the page and write spaces between words"),
    single_words=(INT, "those of them whose title is one word"),
    single_word_share=(DOUBLE, f"{_SHARE.comment}; 0 without another language"),
    one_word_titles=(STRING, "up to three of those titles, each with its language"),
    in_wordnet=(BOOLEAN, "a wordnet has the title or one of its translations"),
    in_names=(BOOLEAN, "a name list does"),
    is_mwe=(BOOLEAN, "a language has one word for it, or a wordnet or a name list has it"),
    is_name=(BOOLEAN, "it names one person, place or thing"),
    name_evidence=(STRING, "statements, names, capitals, wordnet or untranslated; null if there is none"),
    page=PAGES.columns["page"],
    item=PAGES.columns["item"],
)
TITLE_LISTING = Listing(
    pattern="phrase or name",
    score="share of one-word titles, with two longer ones added so that few languages prove little",
    frequency="its own language and the others that were counted",
    unit="language",
    measures={"single_word_share": _SHARE},
    more={"is_mwe": TITLES.columns["is_mwe"]},
)

TRANSLATED = Table(
    "translated",
    1,
    source=(STRING, "an entry of the list"),
    translation=(STRING, "a translation of it; null if it has none"),
    words=(INT, "the translation's words"),
    synsets=(STRING, "the entry's synsets, such as 02958343-n, separated by spaces"),
    frequency=(LONG, "the translation's occurrences in the corpus"),
)
ATTESTED = Table(
    "attested",
    1,
    **TRANSLATED.columns,
    is_attested=(BOOLEAN, "they are at least as many as --min-hits"),
    is_correct=(BOOLEAN, "the translation is the title of the entry's page; null if it has no page in both languages"),
)
THRESHOLDS = Table(
    "thresholds",
    1,
    min_hits=(LONG, "the least frequency; 0 keeps every translation"),
    kept=(LONG, "translations that reach it, of the entries that have a title pair"),
    correct=(LONG, "those of them that are the title"),
    precision=(DOUBLE, "correct as a share of kept"),
    recall=(DOUBLE, "correct as a share of what is correct without a threshold"),
    f_measure=(DOUBLE, "their harmonic mean"),
)
ATTEST_LISTING = Listing(
    pattern="translation",
    score="decimal logarithm of the frequency",
    more={"synsets": (STRING, "the synsets of the entries that it translates")},
)

# In the order of Attia et al.'s table 7, and then the parallel corpus
SOURCES = ("titles", "attest", "ngrams", "rank")
LEXICON = Table(
    "lexicon",
    1,
    expression=(STRING, "as one of its sources writes it"),
    key=(STRING, "what its spellings share: base forms in lowercase, without articles and reflexives"),
    spellings=(STRING, "all the sources' spellings, separated by ` | `"),
    sources=(STRING, "the jobs that found it, separated by spaces"),
    **{f"in_{job}": (BOOLEAN, f"`{job}` found it") for job in SOURCES},
    is_name=(BOOLEAN, "`titles` has it, and only as a name"),
    kind=(STRING, "idiom or svc, if `rank` has it"),
    synsets=(STRING, "those that `attest` gives it"),
    frequency=(LONG, "its highest count in any corpus; null if only `titles` has it"),
)
MERGE_LISTING = Listing(
    pattern="phrase or name",
    score="how many jobs found it",
    frequency="its highest count in any corpus, and 1 if only `titles` has it",
)
