"""Markup and escapes in raw text, as subtitles, web pages, shared tasks and translation memories have them."""

import html
import re
from html.entities import html5

# `without_markup` changes no line that lacks a match. Python's `re`, Arrow's RE2 and Java read this alike.
MAY_HAVE_MARKUP = r"[<{}\\▁￭]|& ?[#A-Za-z][^;]{0,32};|%[sd(]|%[0-9]+\$|@@|@[-,./]@|##|\[/|-[LR][RSC]B-|-->"
MAX_ESCAPES = 4  # how often a text may have been escaped

# These tags style a stretch of text, perhaps half a word. All others stand between words.
_INLINE = "a abbr acronym b bdi bdo big c cf cite code del dfn em font g hi i ins kbd link mark mrk nobr pc q ruby"
_INLINE += " s samp small span strike strong sub sup tt u v var w wbr"
_BLOCK = "address article aside blockquote body br caption center dd div dl doc dt eob eol figcaption figure footer h1"
_BLOCK += " h2 h3 h4 h5 h6 head header hl hr html img lb li main nav ol p pre refset section seg srcset table tbody td"
_BLOCK += " tfoot th thead title tr tstset ul unk"
_INLINE_TAGS, _BLOCK_TAGS = set(_INLINE.split()), set(_BLOCK.split())
_NUMBERED_TAG = re.compile(r"[a-z]{0,2}\d+")  # a translation tool's: <1>, <g2>

_MAY_HAVE_MARKUP = re.compile(MAY_HAVE_MARKUP)
_BOLD = re.compile(r"(</?b>)", re.IGNORECASE)
_ENTITY = re.compile(r"&(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,30}) ?;|& (amp|quot|apos|[lg]t|nbsp|# ?\d{1,7}) ?;")
_TAG = re.compile(
    r"""<(?P<end>/)?(?P<name>[A-Za-z\d][\w:-]*+)
    (?P<attributes>(?:\s++[\w:-]++(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]++))?)*+)\s*+(?P<empty>/)?>""",
    re.VERBOSE,
)
_BRACKETS = {"LRB": "(", "RRB": ")", "LSB": "[", "RSB": "]", "LCB": "{", "RCB": "}"}
# What tokenisers and subword splitters leave, in the order in which it is undone.
_TOKENISERS = [
    (re.compile(r"^.*▁.*", re.MULTILINE), lambda line: line[0].replace(" ", "").replace("▁", " ")),
    (re.compile(r"(?<=\S)@@(?: |$)| ?￭ ?", re.MULTILINE), ""),
    (re.compile(r" ?(?:##AT##|@)([-,./])(?:##AT##|@) ?", re.IGNORECASE), r"\1"),
    (re.compile(r" ?##UNDERSCORE## ?"), "_"),
    (re.compile(r"##STAR##"), "*"),
    (re.compile(r"(?<=\w) ##(?=\w)"), ""),
    (re.compile(r"-([LR][RSC]B)-"), lambda found: _BRACKETS[found[1]]),
    (re.compile(r"(?<=\w) (?=&apos;(?:s|t|d|m|re|ve|ll)\b)"), ""),
]
_STYLE = re.compile(
    r"""\{\\[^{}\n]*\} | \{[yYcCfFsS]:[^{}\n]*\}          # subtitles: {\an8}, {y:i}
    | </?c(?:\.[\w-]+)+> | <v(?:\.[\w-]+)*\ [A-Z][^<>\n]{0,40}> | <[\d:]+\.\d{3}>  # WebVTT
    | <\ i\ > | <\ ?/\ [a-z]+\ ?> | <\ /[a-z]+\ ?>        # tags that were tokenised
    | \[(?P<code>[biu]|url|quote|color|size)(?:=[^]\s]*)?\](?=.{0,2000}?\[/(?P=code)\])  # forums
    | \[/(?:[biu]|url|quote|color|size)\] | <!\[CDATA\[ | \]\]>""",
    re.VERBOSE,
)
_BETWEEN_WORDS = re.compile(
    r"""<!--(?:(?!<!--).)*?--> | <(?P<hidden>(?i:script|style|rt))\b(?:(?!<(?P=hidden)).)*?</(?P=hidden)>
    | <\?[^<>]*\?> | <!(?i:doctype)[^<>]*> | <\ br\ /?\ ?>
    | \b[\d:]{5,8}[.,]\d{3}\ -->\ [\d:]{5,8}[.,]\d{3}[^\n]*  # a subtitle's times
    | \$?\{\{\ ?[\w.]+\ ?\}\} | [$%]?\{(?:\d+|[A-Za-z_][\w.]+)\} | \[\d+\} | \{\d+[]>] | <\d+\}  # placeholders
    | (?<![\w%])%(?:\d+\$|\(\w+\))?[sd](?![\w'’])""",
    re.VERBOSE | re.DOTALL,
)
# A Windows path is matched only to be kept.
_BACKSLASH = re.compile(r"""(\b[A-Z]:\\\S*)|\\u([\da-fA-F]{4})|\\(["'])|\\[Nnhrt]""")


def without_markup(text: str, keep_bold: bool = False) -> str:
    """The text as a reader would see it, with the same line breaks. Spaces may be left over where markup stood.

    What only resembles markup stays: `a < b`, `AT&T`, `<Enter>`. With `keep_bold`, so do `<b>` and `</b>`.
    """
    if not _MAY_HAVE_MARKUP.search(text):
        return text
    if keep_bold:
        pieces = _BOLD.split(text)
        pieces[::2] = map(without_markup, pieces[::2])
        return "".join(pieces)
    for pattern, replacement in _TOKENISERS:
        text = pattern.sub(replacement, text)  # type: ignore[call-overload]
    for _ in range(MAX_ESCAPES):
        text, before = _ENTITY.sub(_character, _without_tags(text)), text
        if text == before:
            break
    return _BACKSLASH.sub(_unescaped, text)


def _without_tags(text: str) -> str:
    closed = {name.lower() for name in re.findall(r"</([\w:-]+)>", text)}

    def replacement(tag: re.Match[str]) -> str:
        name = tag["name"].lower()
        is_inline = name in _INLINE_TAGS or (name not in _BLOCK_TAGS and _NUMBERED_TAG.fullmatch(name))
        is_known = (is_inline or name in _BLOCK_TAGS) and not tag["attributes"]
        if not (is_known or tag["end"] or tag["empty"] or "=" in tag["attributes"] or name in closed):
            return tag[0]
        return _gap(tag, "" if is_inline and not tag["empty"] else " ")

    return _TAG.sub(replacement, _BETWEEN_WORDS.sub(_gap, _STYLE.sub("", text)))


def _gap(markup: re.Match[str], space: str = " ") -> str:
    return "\n" * markup[0].count("\n") or space


def _character(entity: re.Match[str]) -> str:
    name = (entity[1] or entity[2]).replace(" ", "")
    character = html.unescape(f"&{name};") if name[0] == "#" else html5.get(f"{name};", entity[0])
    return character if character.strip() else " "  # `html` drops control characters, which stood between words


def _unescaped(escape: re.Match[str]) -> str:
    character = chr(int(escape[2], 16)) if escape[2] else " "
    return escape[1] or escape[3] or (character if character.isprintable() else " ")


def blanked_tags(text: str) -> str:
    """The text with spaces in place of HTML's tags, so that every other character keeps its place."""

    def blank(tag: re.Match[str]) -> str:
        return re.sub(".", " ", tag[0]) if tag["name"].lower() in _INLINE_TAGS | _BLOCK_TAGS else tag[0]

    return _TAG.sub(blank, text)
