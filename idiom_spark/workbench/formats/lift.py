"""LIFT 0.13, which FieldWorks, WeSay and Lexique Pro import."""

from xml.etree.ElementTree import Element, SubElement

from idiom_spark import __version__
from idiom_spark.workbench.formats.articles import Article, Dictionary, add, as_xml, mark_up
from idiom_spark.workbench.marks import source_of


def as_lift(dictionary: Dictionary) -> bytes:
    root = Element("lift", version="0.13", producer=f"idiom-spark {__version__}")
    for article in dictionary.articles:
        _entry(add(root, "entry", id=article.id), article, dictionary.language)
    return as_xml(root)


def _entry(entry: Element, article: Article, language: str) -> None:
    _form(add(entry, "lexical-unit"), language, article.headword)
    for name, value in {"morph-type": "phrase", "kind": article.label, "review": article.review}.items():
        if value:
            add(entry, "trait", name=name, value=value)
    if article.note:
        add(SubElement(add(entry, "note"), "form", lang="und"), "text", article.note)
    sense = add(entry, "sense", id=f"{article.id}.1")
    for code, translations in article.translations.items():
        _form(sense, code, "; ".join(translations), tag="gloss")  # FieldWorks keeps one gloss for each language
    for each in article.examples:
        example = SubElement(sense, "example", {"source": source} if (source := source_of(each)) else {})
        _form(example, language, each["source"], each["source_marks"])
        if each["target"]:
            translation = add(example, "translation", type="Free translation")
            _form(translation, each["language"], each["target"], each["target_marks"])


def _form(parent: Element, language: str, text: str, marks: str | None = None, tag: str = "form") -> None:
    mark_up(add(SubElement(parent, tag, lang=language), "text"), text, marks, "span", **{"class": "Strong"})
