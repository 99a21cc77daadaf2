"""Language codes. ISO 639's two and three letters, BCP 47's tags and POSIX's locales all name the same languages."""

import re
from functools import cache

import langcodes
from langcodes.registry_parser import parse_registry

_CODE = re.compile(r"([a-z]{2,3})((?:[-_]\w+)*)(?:[.@][\w@-]+)?")  # the end is a locale's, as in `de_DE.UTF-8`
# Codes that no standard has: those of countries, which people take for the language's, and some of OPUS.
_MISTAKEN = {"cn": "zh", "cz": "cs", "dk": "da", "gr": "el", "jp": "ja", "ua": "uk", "zhs": "zh", "zht": "zh"}
# Where spaCy and simplemma keep a language under another code than BCP 47 prefers.
_AS_IN_LIBRARIES = {"fil": "tl", "tl": "tl", "tgl": "tl", "no": "nb", "nor": "nb", "sh": "hbs", "hbs": "hbs"}


def language_code(spelling: str) -> str:
    """The code as releases publish it: in lowercase, with two letters if the language has them. `deu-CH` is `de-ch`.

    Raises ValueError for what is no code. A code that no registry knows, such as `xx`, is accepted.
    """
    match = _CODE.fullmatch(spelling.strip().lower())
    if not match:
        raise ValueError(f"{spelling!r} is not a language code such as `de` or `pt-BR`")
    language, variety = match.groups()
    standard = "tl" if language == "tgl" else langcodes.standardize_tag(language)
    return (standard if len(standard) == 2 else language) + variety


@cache
def base_language(spelling: str) -> str:
    """The language without region or script, under which its data are kept: `de` for `de-CH`, `zh` for `cmn_Hans`.

    What is no code comes back in lowercase.
    """
    match = _CODE.fullmatch(spelling.strip().lower())
    if not match:
        return spelling.strip().lower()
    code = match[1]
    return (_MISTAKEN | _AS_IN_LIBRARIES).get(code) or langcodes.get(code).prefer_macrolanguage().language or code


def same_language(first: str, second: str) -> bool:
    """Whether two codes name one language, whatever their regions and scripts."""
    return base_language(first) == base_language(second)


def opus_code(spelling: str) -> str:
    """The code as OPUS names its files: `zh_CN` for `zh-cn`, `sr_Latn` for `srp-latn`."""
    language, *subtags = re.split("[-_]", language_code(spelling))
    if langcodes.tag_is_valid(language):  # in OPUS's own `ze_en`, the second part is no region
        subtags = [{2: tag.upper(), 4: tag.title()}.get(len(tag), tag) for tag in subtags]
    return "_".join([language, *subtags])


def language_name(spelling: str) -> str:
    """The language's English name and its code, for messages: German (`de`)."""
    code = base_language(spelling)
    entries = (entry for entry in parse_registry() if entry.get("Type") == "language" and entry["Subtag"] == code)
    name = next((entry["Description"][0].partition(" (")[0] for entry in entries), None)
    return f"{name} (`{code}`)" if name else f"`{code}`"
