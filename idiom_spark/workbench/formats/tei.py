"""TEI Lex-0, the baseline encoding of dictionaries."""

from xml.etree.ElementTree import Element

from idiom_spark import __version__
from idiom_spark.workbench.formats.articles import Article, Dictionary, add, as_xml, mark_up
from idiom_spark.workbench.marks import source_of


def as_tei(dictionary: Dictionary) -> bytes:
    root = Element("TEI", xmlns="http://www.tei-c.org/ns/1.0", type="lex-0")
    _header(add(root, "teiHeader"), dictionary)
    body = add(add(root, "text"), "body")
    for article in dictionary.articles:
        entry = add(body, "entry", lang=dictionary.language, type="mainEntry", **{"xml:id": article.id})
        _entry(entry, article)
    return as_xml(root)


def _header(header: Element, dictionary: Dictionary) -> None:
    about = add(header, "fileDesc")
    add(add(about, "titleStmt"), "title", dictionary.title, type="full")
    publication = add(about, "publicationStmt")
    add(publication, "publisher")
    add(add(publication, "availability"), "p", f"Extracted by idiom-spark {__version__}. The examples quote a corpus.")
    used = add(add(header, "profileDesc"), "langUsage")
    add(used, "language", dictionary.language, ident=dictionary.language, role="sourceLanguage")
    for code in dictionary.languages:
        add(used, "language", code, ident=code, role="targetLanguage")


def _entry(entry: Element, article: Article) -> None:
    add(add(entry, "form", type="lemma"), "orth", article.headword)
    if article.label:
        add(add(entry, "gramGrp"), "gram", article.label, type="mwe")
    sense = add(entry, "sense", **{"xml:id": f"{article.id}.1"})
    for code, translations in article.translations.items():
        for translation in translations:
            add(add(add(sense, "cit", lang=code, type="translationEquivalent"), "form"), "orth", translation)
    for each in article.examples:
        example = add(sense, "cit", type="example")
        _quote(example, each["source"], each["source_marks"], source_of(each))
        if each["target"]:
            translated = add(example, "cit", lang=each["language"], type="translation")
            _quote(translated, each["target"], each["target_marks"], source_of(each, "target_"))
    if article.note:
        add(entry, "note", article.note)


def _quote(citation: Element, sentence: str, marks: str | None, source: str) -> None:
    mark_up(add(citation, "quote"), sentence, marks, "hi")
    if source:
        add(citation, "bibl", source)
