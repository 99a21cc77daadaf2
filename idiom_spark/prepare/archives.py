"""TMX files and OPUS's Moses zips, unpacked to line-parallel text. Neither can be split, so the driver does it."""

import shutil
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import Element, ParseError

from idiom_spark.errors import InputError
from idiom_spark.prepare.sentences import base_language, cleaned

# Text shrinks to a third, or a fiftieth if it is all boilerplate.
MAX_EXPANSION, ALWAYS_UNPACKED_BYTES = 200, 2**26
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_NATIVE_CODE = {"bpt", "ept", "it", "ph", "ut"}


def _closest(wanted: str, offered: list[str], besides: str) -> list[int]:
    """Where the language stands, or failing that, a regional variety of it."""
    exact, other = wanted.replace("_", "-"), besides.replace("_", "-")
    codes = [code.lower().replace("_", "-") for code in offered]
    return [index for index, code in enumerate(codes) if code == exact] or [
        index for index, code in enumerate(codes) if code != other and base_language(code) == base_language(wanted)
    ]


def unzip(archive: Path, name: str, languages: tuple[str, str], sides: tuple[Path, Path]) -> None:
    """Copy the members that end in the languages' codes. Their own names never become paths."""
    try:
        with zipfile.ZipFile(archive) as opened:
            members = [each for each in opened.infolist() if not each.filename.rpartition("/")[2].startswith(".")]
            endings = [member.filename.rpartition(".")[2] for member in members]
            for language, other, side in zip(languages, languages[::-1], sides, strict=True):
                if len(found := _closest(language, endings, other)) != 1:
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


def convert_tmx(stream: IO[bytes], name: str, languages: tuple[str, str], sides: tuple[Path, Path]) -> None:
    """Write a line to each side for each unit that has the corpus's language."""
    seen: set[str] = set()
    pairs = 0
    with sides[0].open("w", encoding="utf-8") as sources, sides[1].open("w", encoding="utf-8") as targets:
        for unit in _units(stream, name):
            variants = unit.findall("{*}tuv")
            codes = [variant.get(_XML_LANG) or variant.get("lang") or "" for variant in variants]
            seen.update(codes if len(seen) < 50 else ())
            source, target = _closest(languages[0], codes, languages[1]), _closest(languages[1], codes, languages[0])
            if source:
                pairs += bool(target)
                print(_segment(variants[source[0]]), file=sources)
                print(_segment(variants[target[0]]) if target else "", file=targets)
    if not pairs:
        raise InputError(
            f"{name}: no translation unit has both `{languages[0]}` and `{languages[1]}`. "
            f"Its languages are: {', '.join(sorted(seen)) or 'none'}."
        )


def _units(stream: IO[bytes], name: str) -> Iterator[Element]:
    from defusedxml import DefusedXmlException, ElementTree

    open_elements = []
    try:
        for event, element in ElementTree.iterparse(stream, events=("start", "end")):
            if event == "start":
                open_elements.append(element)
                continue
            open_elements.pop()
            if _tag(element) == "tu" and open_elements:
                yield element
                open_elements[-1].clear()
    except ParseError as error:
        raise InputError(f"{name}, line {error.position[0]}: this is not well-formed XML ({error}).") from None
    except DefusedXmlException:
        raise InputError(f"{name} declares XML entities, which are never resolved. Export it without them.") from None
    except (ValueError, LookupError) as error:
        raise InputError(f"{name}: its encoding cannot be read ({error}). Export it as UTF-8 or UTF-16.") from None


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _segment(variant: Element) -> str:
    """Its text, without the formatting codes of the original document."""
    segment = variant.find("{*}seg")
    if segment is None:
        return ""
    for code in [each for each in segment.iter() if _tag(each) in _NATIVE_CODE]:
        code.text, code[:] = None, []
    return cleaned("".join(segment.itertext()))
