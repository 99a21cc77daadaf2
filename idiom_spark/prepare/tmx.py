"""Translation memories in TMX, converted to line-parallel text."""

import codecs
import html
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from typing import IO
from xml.etree.ElementTree import Element, ParseError

from idiom_spark.errors import InputError
from idiom_spark.prepare.archives import closest_codes
from idiom_spark.prepare.sentences import cleaned
from idiom_spark.text.markup import without_markup

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# These hold the original document's own codes. The first kind marks a stretch of text, and the second stands alone.
_PAIRED_CODES, _PLACEHOLDERS = {"bpt", "ept", "it", "ut"}, {"ph", "x", "br", "lb"}
_BREAK = re.compile(r"\\(?:line|par|tab)\b")  # in RTF
_SOFT_HYPHEN = re.compile(r"\u00ad|\\-|&shy;|soft.?(?:hyphen|hyph)", re.IGNORECASE)

# XML is read as UTF-16 by its first two bytes (XML 1.0, appendix F). In its other encodings, ASCII is itself.
_UTF16 = {codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16", b"<\0": "utf-16-le", b"\0<": "utf-16-be"}
_FORBIDDEN = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|\xef\xbf[\xbe\xbf]"  # the last is those two in UTF-8
    r"|&#x0*(?:1?[\da-f]|fff[ef]|d[89a-f]\w\w);|&#0*(?:[12]?\d|3[01]|6553[45]);",
    re.IGNORECASE | re.ASCII,
)
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|[lg]t|quot|apos|#\d+|#x[\da-fA-F]+);)")


def convert_tmx(stream: IO[bytes], name: str, languages: tuple[str, str], sides: tuple[Path, Path]) -> None:
    """Write a line to each side for each unit that has the corpus's language."""
    seen: set[str] = set()
    pairs = 0
    with sides[0].open("w", encoding="utf-8") as sources, sides[1].open("w", encoding="utf-8") as targets:
        for unit in _units(stream, name):
            variants = unit.findall("{*}tuv")
            codes = tuple(variant.get(_XML_LANG) or variant.get("lang") or "" for variant in variants)
            seen.update(codes if len(seen) < 50 else ())
            source, target = closest_codes(codes, *languages), closest_codes(codes, *languages[::-1])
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

    open_elements, pieces = [], _mended(stream)
    mended = SimpleNamespace(read=lambda _: next(pieces, b""))
    try:
        for event, element in ElementTree.iterparse(mended, events=("start", "end")):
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


def _mended(stream: IO[bytes]) -> Iterator[str | bytes]:
    """The file in pieces, without the control characters and the bare `&` that tools write though XML forbids it."""
    start, rest = stream.read(2), ""
    chunks = chain([start], iter(partial(stream.read, 2**16), b""))
    for chunk in chain(codecs.iterdecode(chunks, _UTF16.get(start, "latin-1")), [""]):
        text = rest + chunk
        end = (chunk and text.rfind(">") + 1) or len(text)  # so that no piece ends inside a character reference
        piece, rest = _BARE_AMPERSAND.sub("&amp;", _FORBIDDEN.sub(" ", text[:end])), text[end:]
        if piece:
            yield piece if start in _UTF16 else piece.encode("latin-1")


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _segment(variant: Element) -> str:
    """A variant's text on one line, without the formatting codes of the original document."""
    segment = variant.find("{*}seg")
    if segment is None:
        return ""
    for code in [each for each in segment.iter() if _tag(each) in _PAIRED_CODES | _PLACEHOLDERS]:
        code.text, code[:] = _stands_for(code), []
    return cleaned("".join(segment.itertext()))


def _stands_for(code: Element) -> str:
    """What a reader sees in a code's place: a character, a gap between words, or nothing."""
    native, kind = code.text or "", code.get("type", "")
    if _SOFT_HYPHEN.search(f"{kind} {native}"):
        return ""
    if len(character := html.unescape(native)) == 1 and character != native:
        return character
    shown = without_markup(native)
    if _tag(code) in _PLACEHOLDERS:
        return "" if native and not shown else " "
    return " " if kind == "lb" or _BREAK.search(native) or (native.startswith("<") and shown.isspace()) else ""
