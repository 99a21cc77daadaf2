"""How Wikipedia names its languages and writes its titles. The facts are in `wikipedia.toml`."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from pyspark.sql import Column
from pyspark.sql import functions as F

from idiom_spark.corpus.text import CONTROLS
from idiom_spark.text.codes import base_language, language_code

FACTS = tomllib.loads((files("idiom_spark.lexicons") / "wikipedia.toml").read_text(encoding="utf-8"))
ADMINISTRATIVE, DISAMBIGUATION = "administrative", "disambiguation"

_INVISIBLE = re.compile(rf"[{CONTROLS}\u00ad\u200b\u200e\u200f\u202a-\u202e\ufeff]")
_DISAMBIGUATION = re.compile(rf"[(（]({'|'.join(FACTS['disambiguation'])})[)）]$", re.IGNORECASE)
_LIST = re.compile("Lists? of ")
_NO_TRANSLATION = re.compile(r"#.|^Q\d+$")  # a section, or an item's id


def wiki_code(spelling: str) -> str:
    """The code of a language's Wikipedia: `de` for `deu` or `de-CH`, and `no` for `nb`."""
    if (code := spelling.strip().lower().replace("_", "-")) in FACTS["irregular_wikis"]:
        return code
    base = base_language(code)
    return FACTS["wikis"].get(base) or (base if len(base) == 2 else language_code(code).partition("-")[0])


@cache
def language_of(site: str) -> str | None:
    """The Wikipedia that a site's or a column's name stands for: `de` for `dewiki`, `DE` or `deu`.

    None for `commonswiki` and `dewikiquote`, and for `simplewiki`, which is English.
    """
    name = site.strip().lower().replace("_", "-")
    code = name.removesuffix("wiki")
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z\d]+)*", code) or code in FACTS["not_languages"]:
        return None
    return wiki_code(code) if code == name else code


def tidy(title: str) -> str:
    """A title in NFC, with single spaces for underscores and all other kinds, and without invisible marks."""
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", title).replace("_", " ").split()))


def unqualified(title: Column) -> Column:
    """`Mercury` for `Mercury (planet)`."""
    return F.regexp_replace(title, r" ?[(（][^()（）]*[)）]$", "")


def is_in_namespace(title: str, language: str) -> bool:
    """Whether the title is like `Kategori:Städer`, and not like `EU:s historia` or `Star Wars: A New Hope`.

    Namespaces have hundreds of local names, so only English is looked up. Elsewhere a title's shape tells: Wikipedia
    puts no space after a namespace, and starts the page's own name with a capital.
    """
    prefix, _, name = title.partition(":")
    if not name or name[0] == " ":
        return False
    if language == "en":
        return prefix.lower().removesuffix(" talk") in FACTS["english_namespaces"]
    return _may_be_namespace(prefix) and not (prefix[0].istitle() and name[0].islower())


@lru_cache(maxsize=2**12)
def _may_be_namespace(prefix: str) -> bool:
    """One or two words, and no abbreviation."""
    is_words = prefix.count(" ") < 2 and all(unicodedata.category(c)[0] in "LM" or c in " \u200c" for c in prefix)
    is_short = len(prefix) < 3 and prefix.lower() != prefix.upper()
    return bool(prefix) and is_words and not is_short and not prefix.isupper()


def tidy_links(links: Iterable[tuple[str, str]], language: str) -> dict[str, Any]:
    """A page's `links` from its sites and their titles, and as `skipped` whether a title shows it to be no article."""
    titles = [(language_of(site), tidy(title)) for site, title in links]
    translations = [
        {"language": code, "title": title}
        for code, title in titles
        if code and code != language and _translates(title, code)
    ]
    return {"links": translations, "skipped": why_skipped(title for _, title in titles)}


def _translates(title: str, language: str) -> bool:
    return any(map(str.isalpha, title)) and not _NO_TRANSLATION.search(title) and not is_in_namespace(title, language)


def why_skipped(titles: Iterable[str]) -> str | None:
    """One title, in any language, is enough to mark a list or a disambiguation page."""
    reason = None
    for title in titles:
        if _LIST.match(title):
            return ADMINISTRATIVE
        if title.endswith((")", "）")) and _DISAMBIGUATION.search(title):
            reason = DISAMBIGUATION
    return reason


def page_row(title: str, links: Iterable[tuple[str, str]], language: str) -> dict[str, Any]:
    """A row of the table `pages`, going by titles alone. `links` are the page's sites with their titles."""
    page = tidy(title)
    row = tidy_links([(language, page), *links], language)
    prefix = page.partition(":")[0] + ":"
    is_english_article = any(link["language"] == "en" and link["title"].startswith(prefix) for link in row["links"])
    if is_in_namespace(page, language) and not is_english_article:
        row["skipped"] = ADMINISTRATIVE
    return row | {"page": page, "item": None, "is_name": None}
