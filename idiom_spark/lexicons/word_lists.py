"""Princeton WordNet's data files, Open Multilingual Wordnet's tab files, and plain lists."""

import bz2
import gzip
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from idiom_spark.errors import InputError
from idiom_spark.lexicons.wikipedia import FACTS
from idiom_spark.store.sheet_reader import clean, decode

MAX_BYTES = 200 * 10**6
PRINCETON = {"data.noun": "n", "data.verb": "v", "data.adj": "a", "data.adv": "r"}
_OMW_LINE = re.compile(r'"?(\d{8})-([nvasr])"? *\t', re.IGNORECASE)
_OMW_LEMMA = re.compile(r"(?:([\w-]+):)?lemma")  # and not a root, a plural, a definition or an example


class Entry(NamedTuple):
    text: str
    language: str | None = None  # a plain list does not say
    synset: str | None = None  # as Open Multilingual Wordnet writes it: 02958343-n
    is_instance: bool = False


def lines_of(path: Path, encoding: str) -> list[str]:
    opener: Any = {".gz": gzip.open, ".bz2": bz2.open}.get(path.suffix, open)
    try:
        with opener(path, "rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path} cannot be read ({error}).") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB for a list. Keep what is needed.")
    return decode(data, path, encoding).split("\n")


def unquoted(cell: str) -> str:
    """Without the quotation marks that a spreadsheet put around all of it."""
    return cell[1:-1].replace('""', '"') if re.fullmatch('"(?:[^"]|"")*+"', cell) else cell


def read_list(path: Path, encoding: str = "utf-8") -> list[Entry]:
    """The entries of a file in any of the three formats."""
    lines = [(number, line) for number, line in enumerate(lines_of(path, encoding), start=1) if line.strip()]
    if path.name in PRINCETON:
        entries = _princeton(lines, path)
    elif any(_OMW_LINE.match(line) for _, line in lines[:50]):
        entries = _open_multilingual(lines, path)
    else:
        entries = _plain(lines, path)
    if not (found := [entry for entry in entries if entry.text]):
        raise InputError(f"{path}: there are no entries in it.")
    return found


def _princeton(lines: list[tuple[int, str]], path: Path) -> Iterator[Entry]:
    for number, line in lines:
        if line.startswith("  "):  # the licence
            continue
        if not re.match(r"\d{8} \d\d [nvasr] [0-9a-f]{2} ", line):
            raise InputError(f"{path}, line {number}: found {line[:40]!r}, which is no synset of Princeton WordNet.")
        fields = line.partition(" | ")[0].split()
        synset, end = f"{fields[0]}-{PRINCETON[path.name]}", 4 + 2 * int(fields[3], 16)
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
            yield Entry(clean(cells[2].replace("_", " ")), FACTS["codes"].get(code, code), name)


def _plain(lines: list[tuple[int, str]], path: Path) -> Iterator[Entry]:
    for number, line in lines:
        if line.startswith("#"):
            continue
        if "\t" in line.strip() or re.match(r"\d{8}[- ]", line):
            raise InputError(
                f"{path}, line {number}: found several columns. A list has one entry a line, and a wordnet is "
                "Princeton's folder or a tab file of Open Multilingual Wordnet."
            )
        yield Entry(clean(unquoted(line.strip()).replace("_", " ")))
