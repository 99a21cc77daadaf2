"""OPUS's Moses zips and workbooks, unpacked to text. Neither can be split, so the driver does it."""

import csv
import shutil
import zipfile
import zlib
from functools import lru_cache
from pathlib import Path

from idiom_spark.errors import InputError
from idiom_spark.store.sheet_reader import only_table, visible, worksheets
from idiom_spark.text.codes import language_code
from idiom_spark.text.languages import named_language

# Text shrinks to a third, or a fiftieth if it is all boilerplate.
MAX_EXPANSION, ALWAYS_UNPACKED_BYTES = 200, 2**26


@lru_cache(maxsize=1000)
def closest_codes(offered: tuple[str, ...], wanted: str, besides: str) -> list[int]:
    """The places of the codes that name the `wanted` language, or failing that, a variety that is not `besides`."""

    def spelt(code: str) -> str:
        try:
            return language_code(code).replace("_", "-")
        except ValueError:
            return code

    codes = list(map(spelt, offered))
    return [index for index, code in enumerate(codes) if code == spelt(wanted)] or [
        index
        for index, code in enumerate(codes)
        if code != spelt(besides) and named_language(code) == named_language(wanted)
    ]


def unzip(archive: Path, name: str, languages: tuple[str, str], sides: tuple[Path, Path]) -> None:
    """Copy the members that end in the languages' codes. Their own names never become paths."""
    try:
        with zipfile.ZipFile(archive) as opened:
            members = [each for each in opened.infolist() if not each.filename.rpartition("/")[2].startswith(".")]
            endings = tuple(member.filename.rpartition(".")[2] for member in members)
            for language, other, side in zip(languages, languages[::-1], sides, strict=True):
                if len(found := closest_codes(endings, language, other)) != 1:
                    listed = ", ".join(member.filename for member in members[:8])
                    raise InputError(
                        f"{name}: one member must end in `.{language}`, as in OPUS's Moses format, but it holds "
                        f"{listed or 'nothing'}. Correct the languages, or unpack it and name its files."
                    )
                member = members[found[0]]
                if member.file_size > max(ALWAYS_UNPACKED_BYTES, MAX_EXPANSION * archive.stat().st_size):
                    raise InputError(
                        f"{name}: {member.filename} would grow over {MAX_EXPANSION}-fold, so it is no text."
                    )
                with opened.open(member) as packed, side.open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{name} is no zip file that can be read: {error}.") from None


def convert_workbook(path: Path, name: str, table: Path) -> None:
    """Write the one worksheet that has several columns as TSV, with a line for each row."""
    with worksheets(path, name) as sheets:
        tables = {title: [list(map(visible, row.cells)) for row in rows] for title, rows in sheets.items()}
    wide = {title: rows for title, rows in tables.items() if any(sum(map(bool, row)) > 1 for row in rows)}
    if not (rows := only_table(wide, name)):
        raise InputError(f"{name}: no worksheet has a row with two cells. Put each sentence beside its translation.")
    width = max(map(len, rows))
    with table.open("w", encoding="utf-8") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows(row + [""] * (width - len(row)) for row in rows)
