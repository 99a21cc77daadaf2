"""Wordnets in WN-LMF, the XML of the Global WordNet Association."""

import re
from typing import BinaryIO, NamedTuple
from xml.parsers import expat

from idiom_spark.errors import InputError

MAX_BYTES, READ_BYTES = 10**9, 2**20
_OFFSET = re.compile(r"(?<!\d)(\d{8})-[nvasr]$")
_PARTS_OF_SPEECH = {"s": "a", "noun": "n", "verb": "v", "adjective": "a", "adverb": "r"}


class Sense(NamedTuple):
    lemma: str
    language: str
    synset: str  # ends in its part of speech, as in `02958343-n`
    is_instance: bool  # it names one thing, as `Berlin` does


def read_senses(file: BinaryIO, name: str) -> list[Sense]:
    """Streams the file. Nothing outside it is fetched, and entities, which could expand without bound, are refused."""
    senses: list[tuple[str, str, str, str]] = []
    instances: set[str] = set()
    within: dict[str, dict[str, str]] = {}  # the attributes of the latest element of each name
    parser = expat.ParserCreate()

    def refuse(found: str) -> InputError:
        return InputError(f"{name}, line {parser.CurrentLineNumber}: {found}")

    def start(element: str, attributes: dict[str, str]) -> None:
        if not within and element != "LexicalResource":
            raise refuse(
                f"found <{element}>, but a wordnet in XML must be WN-LMF, which starts with <LexicalResource>."
            )
        within["Lexicon" if element == "LexiconExtension" else element] = attributes
        if element in ("LexicalEntry", "ExternalLexicalEntry"):  # an extension does not repeat an external lemma
            within["Lemma"] = {}
        elif element == "Sense" and (lemma := within["Lemma"]):
            kind = lemma.get("partOfSpeech", "n")
            senses.append((lemma["writtenForm"], within["Lexicon"]["language"], attributes["synset"], kind))
        elif element == "SynsetRelation" and attributes.get("relType") == "instance_hypernym" and "Synset" in within:
            instances.add(within["Synset"]["id"])

    def declare_entity(*_: object) -> None:
        raise refuse("the file declares an XML entity, which WN-LMF has no use for. Write its text out.")

    parser.StartElementHandler, parser.EntityDeclHandler = start, declare_entity
    try:
        while piece := file.read(READ_BYTES):
            if file.tell() > MAX_BYTES:
                raise InputError(f"{name} is over the limit of {MAX_BYTES // 10**9} GB for a wordnet in XML.")
            parser.Parse(piece)
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        raise refuse(f"the XML is broken ({expat.ErrorString(error.code)}). Fetch the wordnet again.") from None
    except KeyError as error:
        raise refuse(f"WN-LMF needs {error} here. Check the file with `python -m wn validate`.") from None
    return [
        Sense(lemma, language, _synset_name(synset, kind), synset in instances)
        for lemma, language, synset, kind in senses
    ]


def _synset_name(synset: str, kind: str) -> str:
    """`oewn-02958343-n` is `02958343-n`, as in the tab files. Other ids stay, and end in the part of speech."""
    ending = f"-{_PARTS_OF_SPEECH.get(kind, kind)}"
    return (offset[1] if (offset := _OFFSET.search(synset)) else synset.removesuffix(ending)) + ending
