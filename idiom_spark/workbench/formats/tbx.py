"""TBX-Basic (ISO 30042:2008), the termbase format that translation tools import."""

from xml.etree.ElementTree import Element

from idiom_spark import __version__
from idiom_spark.text.display import printable
from idiom_spark.workbench.formats.articles import LANG, Article, Dictionary, add, as_xml
from idiom_spark.workbench.marks import source_of

DOCTYPE = '<!DOCTYPE martif SYSTEM "TBXBasiccoreStructV02.dtd">\n'
STATUSES = {"accepted": "preferredTerm-admn-sts", "rejected": "deprecatedTerm-admn-sts"}


def as_tbx(dictionary: Dictionary) -> bytes:
    root = Element("martif", {"type": "TBX-Basic", LANG: dictionary.language})
    header = add(root, "martifHeader")
    about = add(header, "fileDesc")
    add(add(about, "titleStmt"), "title", dictionary.title)
    add(add(about, "sourceDesc"), "p", f"Extracted from a corpus by idiom-spark {__version__}")
    add(add(header, "encodingDesc"), "p", "TBXBasicXCSV02.xcs", type="XCSURI")
    body = add(add(root, "text"), "body")
    for article in dictionary.articles:
        _entry(add(body, "termEntry", id=article.id), article, dictionary.language)
    return as_xml(root, DOCTYPE)


def _entry(entry: Element, article: Article, language: str) -> None:
    if note := "\n".join(filter(None, [article.label, article.note])):
        add(entry, "note", note)
    term = add(add(entry, "langSet", lang=language), "tig")
    add(term, "term", article.headword)
    add(term, "termNote", "phrase", type="termType")
    if article.review:
        add(term, "termNote", STATUSES[article.review], type="administrativeStatus")
    for sentence, example in {each["source"]: each for each in article.examples}.items():
        _context(term, sentence, source_of(example))
    for code, translations in article.translations.items():
        terms, own = add(entry, "langSet", lang=code), {}
        for translation in translations:
            own[translation] = add(terms, "tig")
            add(own[translation], "term", translation)
        # A context belongs to one term. One that shows no translation that is kept goes with the first.
        for example in article.examples:
            if example["language"] == code and example["target"]:
                _context(
                    own[example["translation"] or translations[0]], example["target"], source_of(example, "target_")
                )


def _context(term: Element, sentence: str, source: str) -> None:
    group = add(term, "descripGrp")
    add(group, "descrip", printable(sentence), type="context")
    if source:
        add(group, "admin", source, type="source")
