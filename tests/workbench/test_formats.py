import csv
import gzip

import pytest
from lxml import etree
from translate.storage import tbx

from idiom_spark.cli import main
from tests.workbench.sample import MARKUP, ODD, publish, review, with_odd_word

KEPT = ["be close to one's heart", "care about"]
SENTENCE = "😀 Es liegt mir am Herzen."
TEI = {"t": "http://www.tei-c.org/ns/1.0"}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    out = publish(tmp_path_factory.mktemp("out"))
    review(out, "an Herz liegen", status="accepted", expression="jdm. am Herzen liegen", note="a < b\n[sound:x]")
    review(
        out,
        MARKUP,
        "NP-V",
        status="accepted",
        **{"example:en:x": {"kept": True, "source": "#1 a", "source_marks": "0-2"}},
    )
    review(out, "Weiche stellen", "NP-V", status="rejected")
    return out


def exported(out, name, *options):
    assert main(["export", str(out), "--to", str(out / name), "--force", *options]) == 0
    return out / name


@pytest.mark.parametrize(("name", "schema"), [("a.lift", "lift-0.13"), ("a.tei.xml", "TEILex0")])
def test_the_file_fits_its_schema(out, data, tmp_path, name, schema):
    with gzip.open(data / "formats" / f"{schema}.rng.gz") as file:
        grammar = etree.RelaxNG(etree.parse(file))
    for each in (out, publish(tmp_path, with_odd_word())):
        grammar.assertValid(etree.parse(exported(each, name)))


def test_a_translator_s_tool_reads_the_termbase(out):
    first, second = tbx.tbxfile.parsefile(str(exported(out, "a.tbx", "--accepted"))).units
    assert (first.source, second.source) == ("jdm. am Herzen liegen", MARKUP.replace("\n", " "))
    assert (first.gettarget("en"), first.gettarget("ar")) == (KEPT[0], "يهم")
    assert "a < b" in first.getnotes()
    assert first.xmlelement.xpath("langSet[@xml:lang='en']//term/text()") == KEPT
    assert first.xmlelement.xpath(f".//descripGrp[descrip='{SENTENCE}']/admin/text()") == ["de.conllu, line 41"]
    assert first.xmlelement.xpath(".//tig[term='care about']//admin/text()") == ["text.en, line 7"]


def test_lift_has_glosses_and_marked_examples(out):
    entry = etree.parse(exported(out, "a.lift")).find("entry")
    assert entry.findtext("sense/gloss[@lang='en']/text") == "; ".join(KEPT)
    (text,) = entry.xpath("sense/example[@source='de.conllu, line 41']/form/text")
    assert ("".join(text.itertext()), [span.text for span in text]) == (SENTENCE, ["liegt", "am Herzen"])


def test_tei_has_equivalents_and_sources(out):
    tree = etree.parse(exported(out, "a.tei.xml"))
    assert tree.xpath("//t:cit[@type='translationEquivalent'][@xml:lang='en']//t:orth/text()", namespaces=TEI) == KEPT
    assert tree.xpath("//t:cit[@type='translation']/t:bibl/text()", namespaces=TEI) == [
        "text.ar, line 2",
        "text.en, line 7",
    ]
    assert ["".join(each.itertext()) for each in tree.xpath("//t:quote", namespaces=TEI)][-1] == "#1 a"


def test_anki_s_cards_are_text_and_keep_their_ids(out):
    def cards(*options):
        lines = exported(out, "a.anki.txt", *options).read_text(encoding="utf-8").splitlines()
        assert lines[:2] == ["#separator:tab", "#html:true"]
        return list(csv.reader([line for line in lines if not line.startswith("#")], delimiter="\t"))

    (front, back, tags, name), (odd, *_) = cards()
    assert (front, tags) == ("jdm. am Herzen liegen", "idiom PP-V accepted")
    assert "<b>liegt</b> mir" in back
    assert "de.conllu, line 41" in back
    assert "<b id" not in odd + back
    assert "[sound" not in back
    assert [card[3] for card in cards("--kind", "idiom")] == [name]


@pytest.mark.parametrize("name", ["a.tbx", "a.lift", "a.tei.xml", "a.anki.txt"])
def test_a_guess_is_delivered_only_if_a_reviewer_chose_it(tmp_path, name):
    text = exported(publish(tmp_path, with_odd_word()), name).read_text(encoding="utf-8")
    assert ("care about" in text, "lie at heart" in text, set(text) & set(ODD)) == (True, False, set())
    review(
        publish(tmp_path),
        "an Herz liegen",
        **{"translation:en:lie at heart": {"kept": True, "translation": "lie at heart"}},
    )
    assert "lie at heart" in exported(tmp_path, name).read_text(encoding="utf-8")
    assert main(["export", str(tmp_path), "--to", str(tmp_path / name)]) == 2
