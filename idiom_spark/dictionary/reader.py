"""A dictionary's entries, from a list, a spreadsheet, Ding's format or a published ranking."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from idiom_spark.config import LanguageCode, Settings
from idiom_spark.dictionary.lexicon import TAGS, Lexicon, is_infinitive, load_lexicon
from idiom_spark.errors import ConfigError, InputError
from idiom_spark.lexicons.ding import SIDES, Subentry, read_ding
from idiom_spark.store.published import open_release
from idiom_spark.store.sheet_reader import clean, column_name, is_header, is_workbook, read_lines, read_table
from idiom_spark.store.sheet_rows import find_dialect
from idiom_spark.text.identification import require_language

MAX_ENTRIES = 1_000_000
COLUMNS = ("entry", "expression", "idiom", "lemmas")
TABLES = (".csv", ".tsv")
HEADER_LINES = 20
FORMATS = ("lines", "table", "ding")

_SEVERAL_WORDS = re.compile(r"[^;]\s[^{\[<]")


class Source(Settings):
    language: LanguageCode
    format: Literal["lines", "table", "ding"] | None = None
    column: str | None = None
    encoding: str = "utf-8"


class Entry(NamedTuple):
    text: str
    line: int
    marks: str | None = None
    may_be_one_word: bool = True  # not where a general dictionary is sifted for its expressions


Tagged = tuple[tuple[str, ...], tuple[str, ...]]  # words and tags


def read_entries(path: Path, source: Source, lexicon: Lexicon) -> list[Entry]:
    """The entries of a file or a release, each different one once."""
    entries: dict[str, Entry] = {}
    for entry in _entries(path, source, lexicon):
        first = entries.setdefault(entry.text, entry)
        if entry.marks and not first.marks:
            entries[entry.text] = first._replace(marks=entry.marks)
        if len(entries) > MAX_ENTRIES:
            raise InputError(
                f"{path}, line {entry.line}: there are more than {MAX_ENTRIES:,} entries. Divide the file."
            )
    if not entries:
        raise InputError(f"{path} holds no entries. Write one a line, or one a row under the header `entry`.")
    require_language(list(entries), source.language, str(path))
    return list(entries.values())


def is_table(path: Path, encoding: str) -> bool:
    """Whether the file is a sheet. One column without a header is a list, whatever the file's name."""
    if is_workbook(path):
        return True
    lines = read_lines(path, encoding)[:HEADER_LINES]
    has_header = find_dialect(lines, lambda cells, _: is_header(cells, [COLUMNS]))
    is_named = path.name.lower().removesuffix(".gz").removesuffix(".bz2").endswith(TABLES)
    return bool(has_header) or (is_named and all(re.search("[,;\t]", line) for line in lines if line.strip()))


def _entries(path: Path, source: Source, lexicon: Lexicon) -> Iterable[Entry]:
    if path.is_dir():
        ranking = open_release(path).table("rankings", ["pattern", "rank", "expression"])
        return map(Entry, ranking.sort_values(["rank", "pattern"])["expression"], range(1, len(ranking) + 1))
    if source.format == "table" or (not source.format and (source.column or is_table(path, source.encoding))):
        names = (column_name(source.column),) if source.column else COLUMNS
        rows = read_table(path, [names], encoding=source.encoding)
        name = next((name for name in names if rows and name in rows[0].cells), "")
        return (Entry(row.cells[name], row.line) for row in rows if row.cells[name])
    lines = read_lines(path, source.encoding)
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip() and line.lstrip()[0] != "#")
    if source.format == "ding" or (not source.format and SIDES in next(filled, (0, ""))[1]):
        return _ding_entries(read_ding(lines, str(path)), lexicon)
    return _lines(lines, path)


def _lines(lines: list[str], path: Path) -> Iterator[Entry]:
    for number, line in enumerate(lines, start=1):
        if "\t" in line.strip() and not line.startswith("#"):
            raise InputError(
                f"{path}, line {number}: found a tab, as in a table. Write one entry a line, "
                "or give the table a header and name the entries' column with --column."
            )
        if (text := clean(line)) and not text.startswith("#"):
            yield Entry(text, number)


def _ding_entries(subentries: Iterable[Subentry], lexicon: Lexicon) -> Iterator[Entry]:
    """The terms of several words, without those that only inflect the ones before them."""
    if lexicon.language.code not in ("de", "en"):
        raise ConfigError("Ding's format has German and English entries. Give --language de or --language en.")
    headwords = previous = Subentry(0, 0, "", "")
    german, is_german = load_lexicon("de"), lexicon.language.code == "de"
    for subentry in subentries:
        headwords = headwords if subentry.place else subentry
        if _SEVERAL_WORDS.search(subentry.left_text if is_german else subentry.right_text):
            terms = [term for term in (subentry.left if is_german else subentry.right) if " " in term.text]
            if terms and not (subentry.place and _inflects(subentry, previous, headwords, german)):
                for term in terms:
                    marks = " ".join(dict.fromkeys(term.marks)) if is_german else ""
                    yield Entry(clean(term.text), subentry.line, marks or None, may_be_one_word=False)
        previous = subentry


def _inflects(subentry: Subentry, previous: Subentry, headwords: Subentry, german: Lexicon) -> bool:
    """Whether a subentry only inflects an earlier one: Ding lists plurals and a verb's forms after their headword."""
    terms = subentry.left
    if any(term.marks for term in terms):
        is_plural = all(term.marks == ("pl",) for term in terms)
        return is_plural and any(term.is_noun and term.marks != ("pl",) for term in previous.left)
    if not terms or not any(term.is_verb for term in headwords.left):
        return subentry.left_text.startswith("am ") and subentry.left_text.endswith("sten")
    if subentry.place <= 2 and any(each.left_text.endswith("nd") for each in (subentry, previous) if each.place == 1):
        return True
    has_new_noun = any(word not in headwords.left_text for word in re.findall(r"\b[A-ZÄÖÜ]\w*", terms[0].bare))
    return not has_new_noun and not is_infinitive(terms[0].text.split()[-1], german)


def read_tagged(path: Path, encoding: str) -> list[Tagged]:
    """The words and tags of a table with the columns `variant` and `tags`, as the job writes them."""
    known, tagged = {tag.lower(): tag for tag in TAGS}, []
    for row in read_table(path, [("variant", "entry"), ("tags",)], encoding=encoding):
        words, tags = split_variant(row.cells.get("variant", row.cells.get("entry", ""))), row.cells["tags"].split()
        if unknown := [tag for tag in tags if tag.lower() not in known]:
            raise InputError(f"{row.place}: `{unknown[0]}` is not one of the tags {', '.join(TAGS)}.")
        if tags and len(tags) != len(words):
            raise InputError(f"{row.place}: found {len(words)} words and {len(tags)} tags. Give each word one tag.")
        if tags:
            tagged.append((words, tuple(known[tag.lower()] for tag in tags)))
    if not tagged:
        raise InputError(f"{path} holds no tagged entries. Fill the column `tags`.")
    return tagged


def split_variant(variant: str) -> tuple[str, ...]:
    return tuple(word.removesuffix(",") for word in variant.split() if word != ",")
