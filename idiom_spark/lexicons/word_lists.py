"""Wordnets (Princeton's data files, Open Multilingual Wordnet's tab files, WN-LMF) and plain lists."""

import bz2
import gzip
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from idiom_spark.errors import InputError
from idiom_spark.lexicons.wn_lmf import read_senses
from idiom_spark.store.sheet_reader import clean, read_lines
from idiom_spark.store.sheet_rows import unquoted
from idiom_spark.text.codes import base_language

MAX_MEGABYTES = 200
SAMPLED_LINES = 50
PRINCETON_FILE = re.compile(r"data\.(noun|verb|adj|adv)(\.gz|\.bz2)?")
_PRINCETON_LINE = re.compile(r"\d{8} \d\d [nvasr] [0-9a-f]{2} ")
_OMW_LINE = re.compile(r'"?(\d{8})-([nvasr])"? *\t', re.IGNORECASE)
_OMW_LEMMA = re.compile(r"(?:([\w-]+):)?lemma")  # and not a root, a plural, a definition or an example
_XML = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|!DOCTYPE|!--|[A-Za-z][\w:]*[\s>])")
# Forms of wordnets and lists that would pass for one entry a line, by what most of their lines look like.
_UNREADABLE = {
    "JSON": r'\s*([\[\]{},]+|[\[{]*"[^"]*"\s*[:,].*|\[\s*[{"].*)',
    "RDF": r"\s*(@prefix .*|<\S+>( .*)?|(a |\w*:\S).* ?[;,.\]]|[a-z]+:\S+)",
    "XML in another encoding than UTF-8": r"\s*<.*>",
    "YAML": r"\s*(- .*|\S.*:|  +\w+: .*)",
    "WordNet's Prolog": r"\w+\(\d{9},.*",
    "one of WordNet's index files": r"  +\d+ .*|\S+ [nvar] \d+ \d+ .*|\S+%\d:.*",
    "a bilingual dictionary": r".* :: .*",
    "a table of several columns": r'("[^"]*"|[^"]*[^",;|])([;|]|,(?!\s|\d{3}\b))[,;|]*[^,;|].*',
}
_READABLE = (
    "A list has one entry a line, and a wordnet is Princeton's folder, a tab file of Open Multilingual Wordnet or "
    "WN-LMF."
)


class Entry(NamedTuple):
    text: str
    language: str | None = None  # a plain list does not say
    synset: str | None = None  # as Open Multilingual Wordnet writes it: 02958343-n
    is_instance: bool = False


def read_list(path: Path, encoding: str = "utf-8") -> list[Entry]:
    """The entries of a wordnet or a list. Its form is told by its first lines."""
    entries = _from_xml(path)
    if not (found := [entry for entry in (_from_lines(path, encoding) if entries is None else entries) if entry.text]):
        raise InputError(f"{path}: there are no entries in it. {_READABLE}")
    return found


def _from_xml(path: Path) -> list[Entry] | None:
    """None if the file is other text."""
    opener: Any = {".gz": gzip.open, ".bz2": bz2.open}.get(path.suffix.lower(), open)
    try:
        with opener(path, "rb") as file:
            opening = file.read(1000)
            if opening.startswith((b"PK\x03\x04", b"SQLite format", b"\xd0\xcf\x11\xe0", b"PAR1", b"\x1f\x8b")):
                raise InputError(f"{path} is a workbook, a database or an archive, and not text. {_READABLE}")
            if not _XML.match(opening):
                return None
            file.seek(0)
            senses = read_senses(file, str(path))
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path} cannot be read ({error}).") from None
    return [
        Entry(clean(lemma.replace("_", " ")), base_language(code), synset, is_instance)
        for lemma, code, synset, is_instance in senses
    ]


def _from_lines(path: Path, encoding: str) -> Iterator[Entry]:
    lines = [(number, line) for number, line in enumerate(read_lines(path, encoding, MAX_MEGABYTES), 1) if line.strip()]
    sample = [line for _, line in lines[:SAMPLED_LINES]]
    if PRINCETON_FILE.fullmatch(path.name) or any(map(_PRINCETON_LINE.match, sample)):
        return _princeton(lines, path)
    return _open_multilingual(lines, path) if any(map(_OMW_LINE.match, sample)) else _plain(lines, path)


def _princeton(lines: list[tuple[int, str]], path: Path) -> Iterator[Entry]:
    for number, line in lines:
        if line.startswith("  "):  # the licence
            continue
        if not _PRINCETON_LINE.match(line):
            raise InputError(f"{path}, line {number}: found {line[:40]!r}, which is no synset of Princeton WordNet.")
        fields = line.partition(" | ")[0].split()
        synset, end = f"{fields[0]}-{fields[2].replace('s', 'a')}", 4 + 2 * int(fields[3], 16)
        for word in fields[4:end:2]:
            # An adjective may end in a mark for its position: `galore(ip)`.
            yield Entry(word.partition("(")[0].replace("_", " "), "en", synset, "@i" in fields[end:])


def _open_multilingual(lines: list[tuple[int, str]], path: Path) -> Iterator[Entry]:
    title = lines[0][1].split("\t")
    of_file = title[1].strip() if title[0].startswith("#") and title[1:] else ""
    for number, line in lines:
        if line.startswith(("#", '"#')):
            continue
        cells = [unquoted(cell.strip()) for cell in line.split("\t")]
        if not (synset := _OMW_LINE.match(line)) or len(cells) < 3:
            raise InputError(f"{path}, line {number}: found {line[:40]!r}, but expected a synset, a type and a lemma.")
        if kind := _OMW_LEMMA.fullmatch(cells[1].lower()):
            if not (code := kind[1] or of_file):
                raise InputError(f"{path}, line {number}: nothing names the language. Write the type as `ita:lemma`.")
            name = f"{synset[1]}-{synset[2].lower().replace('s', 'a')}"
            yield Entry(clean(cells[2].replace("_", " ")), base_language(code), name)


def _plain(lines: list[tuple[int, str]], path: Path) -> Iterator[Entry]:
    lines = [(number, line.rstrip()) for number, line in lines if not line.startswith("#")]
    sample = lines[:SAMPLED_LINES]
    for form, pattern in _UNREADABLE.items():
        alike = [(number, line) for number, line in sample if re.fullmatch(pattern, line[:500])]
        if 3 * len(alike) > 2 * len(sample):
            raise InputError(f"{path}, line {alike[0][0]}: found {alike[0][1][:40]!r}, which is {form}. {_READABLE}")
    for number, line in lines:
        if "\t" in line.strip() or re.match(r"\d{8}[- ]", line):
            raise InputError(f"{path}, line {number}: found several columns. {_READABLE}")
        # A spreadsheet writes the separators of empty columns too.
        yield Entry(clean(unquoted(line.strip().rstrip(",;")).replace("_", " ")))
