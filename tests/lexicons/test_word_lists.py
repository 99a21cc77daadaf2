"""The wordnets and lists here are model-written, in the syntax of real ones."""

import gzip

import pytest

from idiom_spark.errors import InputError
from idiom_spark.lexicons.word_lists import read_list

LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="urn:example:dc">
  <Lexicon id="w" language="en-GB">
    <LexicalEntry id="a"><Lemma writtenForm="fish &amp; chips" partOfSpeech="n"/><Form writtenForm="chips"/>
      <Sense id="a1" synset="w-00000002-n"><SenseRelation relType="also" target="b1"/></Sense></LexicalEntry>
    <LexicalEntry id="b"><Lemma writtenForm="Hot_Springs" partOfSpeech="n"/><Sense synset="w-00000001-n"/>
    </LexicalEntry>
    <Synset id="w-00000001-n"><SynsetRelation relType="instance_hypernym" target="w-00000002-n"/></Synset>
    <Synset id="w-00000002-n"><SynsetRelation relType="instance_hyponym" target="w-00000001-n"/></Synset>
  </Lexicon>
  <Lexicon id="o" language="deu">
    <LexicalEntry id="c"><Lemma writtenForm="süß sauer" partOfSpeech="s"/><Sense synset="o-17"/></LexicalEntry>
  </Lexicon>
</LexicalResource>
"""


def test_word_lists(tmp_path):
    (tmp_path / "data.noun").write_text(
        "  1 The licence\n00000001 04 n 02 Hot_Springs 1 Spa 0 001 @i 00000002 n 0000 | a town\n"
        "00000002 04 n 01 hot_dog 0 000 | not @i at all\n"
    )
    assert read_list(tmp_path / "data.noun") == [
        ("Hot Springs", "en", "00000001-n", True),
        ("Spa", "en", "00000001-n", True),
        ("hot dog", "en", "00000002-n", False),
    ]
    tab = "# A wordnet\tita\n00000002-n\tlemma\tcane caldo\r\n"
    tab += "00000002-n\tita:def\t0\tun panino\n00000003-s\tspa:lemma\trojo\n"
    (tmp_path / "wn.tab.gz").write_bytes(gzip.compress(tab.encode()))
    assert read_list(tmp_path / "wn.tab.gz") == [
        ("cane caldo", "it", "00000002-n", False),
        ("rojo", "es", "00000003-a", False),
    ]
    (tmp_path / "names.txt").write_text('\ufeff# names\r\nAda_Lovelace \r\n\r\n"Paris, Texas"\r\n', encoding="utf-8")
    assert [entry.text for entry in read_list(tmp_path / "names.txt")] == ["Ada Lovelace", "Paris, Texas"]
    (tmp_path / "names.txt").write_text("Ada\nAda\tperson\n")
    with pytest.raises(InputError, match="line 2: found several columns"):
        read_list(tmp_path / "names.txt")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("wn.xml", LMF.encode()),
        ("wn.xml.gz", gzip.compress(LMF.encode())),
        ("wn", ("\ufeff" + LMF.replace("\n", "\r\n")).encode()),
        ("wn.lmf", LMF.replace("UTF-8", "ISO-8859-1").replace("\n", "").encode("latin-1")),
    ],
    ids=["plain", "gzip", "bom, crlf", "latin-1"],
)
def test_wn_lmf(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert read_list(tmp_path / name) == [
        ("fish & chips", "en", "00000002-n", False),
        ("Hot Springs", "en", "00000001-n", True),
        ("süß sauer", "de", "o-17-a", False),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LMF[:400], "line 7: the XML is broken"),
        (LMF.replace('SYSTEM "WN-LMF-1.1.dtd"', '[<!ENTITY a "aa">]'), "line 2: the file declares an XML entity"),
        (LMF.replace(' language="en-GB"', ""), "line 6: WN-LMF needs 'language'"),
        ("<WN><SYNSET><ID>1</ID></SYNSET></WN>", "found <WN>"),
        ('{\n  "@graph": [\n    {"lemma": "hot dog"}\n  ]\n}', "JSON"),
        ('["hot dog", "red tape"]', "JSON"),
        ('@prefix wn: <urn:wn> .\nwn:a a wn:Entry ;\n  wn:lemma "hot dog" .', "RDF"),
        ("00000002-n:\n  members:\n  - hot dog\n  partOfSpeech: n", "YAML"),
        ("s(100000002,1,'hot dog',n,1,0).", "Prolog"),
        ("  1 The licence\nhot_dog n 1 1 @ 1 0 00000002\n", "index files"),
        ("Hund {m} :: dog", "bilingual"),
        ("name,kind\nAda Lovelace,person", "several columns"),
        ("name;kind\nParis, Texas;place", "several columns"),
        ("SQLite format 3\0", "a database"),
        ("PK\x03\x04", "a workbook"),
    ],
    ids=lambda value: value[:14],
)
def test_a_list_in_another_form_is_refused(tmp_path, text, cause):
    (tmp_path / "list").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        read_list(tmp_path / "list")


def test_names_may_have_punctuation(tmp_path):
    names = ["Paris, Texas", "Star Wars: A New Hope", "S:t Petersburg", "<3 Love", "AC/DC", "Yes, Minister"]
    (tmp_path / "list").write_text(";;\n".join(names), encoding="utf-8")
    assert [entry.text for entry in read_list(tmp_path / "list")] == names
