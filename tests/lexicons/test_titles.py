"""The dumps and tables here are model-written, in the syntax of real ones."""

import bz2
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiom_spark.errors import InputError
from idiom_spark.execution.frames import small_table
from idiom_spark.lexicons import sql_dumps, title_table, wikidata
from idiom_spark.lexicons.pages import sampled_titles
from idiom_spark.lexicons.rows import batches_of
from idiom_spark.lexicons.tables import LISTED, PAGES
from idiom_spark.lexicons.titles import listed_rows, titles
from idiom_spark.lexicons.wikipedia import language_of, page_row, wiki_code
from idiom_spark.lexicons.word_lists import Entry
from tests.lexicons.samples import entity, sql_dump
from tests.support import _blocks, unzipped


def pages_of(table, language="ar"):
    data = table.encode() if isinstance(table, str) else table
    header = title_table.find_header(data.split(b"\n")[:100], "t.tsv", language, "utf-8")
    blocks = _blocks(title_table.LAYOUT, None, {"titles": data})
    rows = (row for block in blocks for batch in title_table.read_block(block, header) for row in batch.to_pylist())
    return [row for row in rows if row["page"]]


@pytest.fixture
def frame(spark):
    return lambda table, rows: small_table(spark, list(rows), table.schema.simpleString()[len("struct<") : -1])


@pytest.fixture
def judged(frame):
    def judged(pages, language="ar", wordnets=(), names=(), others=()):
        listed = frame(LISTED, listed_rows(wordnets, map(Entry, names), language))
        lists = ["wordnet"] * bool(wordnets) + ["names"] * bool(names)
        found = {row["page"]: row for row in titles(frame(PAGES, pages), listed, language, others, lists).collect()}
        return {row["page"]: found[row["page"]] for row in pages if row["page"] in found}

    return judged


def test_the_papers_examples(data, judged):
    expected = {
        "فرس النهر": (20, 11),
        "قاعدة بيانات": (20, 9),
        "فرشاة أسنان": (20, 8),
        "التهاب القولون": (11, 10),
        "دائرة كهربائية": (19, 1),
    }
    header, *lines = unzipped(data / "titles" / "ar-titles.tsv.gz").decode().split("\n")
    found = judged(pages_of("\n".join([header, *(line for line in lines if line.partition("\t")[0] in expected)])))
    assert {title: (row["languages"], row["single_words"]) for title, row in found.items()} == expected
    assert all(row["is_mwe"] and not row["is_name"] for row in found.values())


def test_only_articles_with_several_words_are_candidates(judged):
    table = (
        "en\tde\n"
        "Mercury (chemical element)\tQuecksilber\nCategory:Hot dogs\tKategorie:Würste\nUser talk:A b\tx\n"
        "Hot spot\tHotspot (Begriffsklärung)\nList of rivers\tFlussliste\n1 000\tTausend\n"
        "Star Wars: A New Hope\tKrieg der Sterne\nWork_bench_(tool)\tWerkbank (Möbel)\n"
    )
    found = judged(pages_of(table, "en"), "en")
    assert {row["title"]: row["is_mwe"] for row in found.values()} == {
        "Star Wars: A New Hope": False,
        "Work bench": True,
    }


def test_what_counts_as_one_word(judged):
    table = "en\tzh\tja\txx\tde\tfr\tes\tit\tid\tnl\n"
    table += "Black hole\t黑洞\tBH\tหลุมดำ\tSchwarzes\u00a0Loch\tTrou#Noir\t1990s\tBuco-nero\tQ589\t\n"
    row = judged(pages_of(table, "en"), "en")["Black hole"]
    assert (row["languages"], row["single_words"], row["one_word_titles"]) == (3, 1, "Buco-nero (it)")
    row = judged(pages_of("en\tsv\tda\tfi\tde\nA b\tS\tD\tF\tG\n", "en"), "en")["A b"]
    assert row["one_word_titles"] == "D (da), G (de), F (fi)"
    row = judged(pages_of(table, "en"), "en", others=("de", "zh"))["Black hole"]
    assert (row["languages"], row["single_word_share"], row["is_mwe"]) == (1, 0, False)


def test_wordnets_and_names_validate_and_tell_names_apart(judged):
    table = "ar\ten\tde\nفن تجريدي\tAbstract art\t\nثقب أسود\t\t\nا ب\tNew York\t\n"
    table += "ج د\tBeijing\t\nه و\tx y\tAda L\nز ح\t\tAbstract Art\n"
    wordnets = [Entry("abstract art", "en"), Entry("ثُقْب اسود", "ar"), Entry("Beijing", "en", "1-n", True)]
    found = judged(pages_of(table), wordnets=wordnets, names=["ada l"])
    assert [(row["is_mwe"], row["is_name"], row["name_evidence"]) for row in found.values()] == [
        (True, False, "capitals"),
        (True, False, None),
        (False, True, "capitals"),
        (True, True, "wordnet"),
        (True, True, "names"),
        (False, False, None),
    ]


def test_what_nobody_translates_is_a_name_unless_a_wordnet_has_it(judged):
    table = "ar\ten\tde\tfr\tit\nآي فون\tIPhone\tIPhone\tIPhone\tX\nا ب\tPizza\tPizza\tPizza\t\nج د\tA\tA\tB\tC\n"
    found = judged(pages_of(table), wordnets=[Entry("pizza", "en")])
    assert [row["name_evidence"] for row in found.values()] == ["untranslated", None, None]


@pytest.mark.parametrize(
    "table",
    [
        'en\tde\n"Weird Al" Yankovic\tAl, Weird\n',
        '\ufeffMy titles\r\n\r\nnotes;ENWIKI;"de"\r\n;;\r\nx; """Weird Al"" Yankovic";Al, Weird \r\n',
        'ger\teng-GB\nAl, Weird\t"Weird Al" Yankovic\n',
        'de,en\n"Al, Weird","""Weird Al"" Yankovic"',
        'en\tde\t\n"""Weird Al"" Yankovic"\t"Al, Weird"\t\n',
    ],
)
def test_tables_as_people_save_them(table):
    (page,) = pages_of(table, "en")
    assert (page["page"], page["links"]) == ('"Weird Al" Yankovic', [{"language": "de", "title": "Al, Weird"}])


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("fr\tde\n", "line 1: .* whose header has `en`"),
        ("en,de,DE\n", "line 1: two columns are named `de`"),
        ("en,de\na,b\na,b,c\n", "line 3: found 3 cells"),
        ('en,de\n"a,b\n', "line 2: a quotation mark"),
        ("en\tde\n".encode("utf-16"), "line 1: .* UTF-8"),
        (b"en\tde\na\t\xe4\n", "line 2: byte 0xe4"),
    ],
)
def test_bad_tables(table, message):
    with pytest.raises(InputError, match=message):
        pages_of(table, "en")


def wikidata_pages(lines, language):
    found = (wikidata.page_of(line, language, "dump.json") for line in lines)
    return list(filter(None, found))


def test_wikidatas_statements_decide(judged):
    sites = {"dewiki": "Wort", "commonswiki": "Wort", "simplewiki": "Word", "dewikiquote": "Wort", "zh_yuewiki": "字"}
    lines = [
        entity("Ada lovelace", sites, P31=5),
        entity("Hot Dog", sites, P31=5, P279=1),
        entity("Red Fox", sites, P31=16521),
        entity("New York", sites),
        entity("Hot spot", sites, P31=4167410),
        entity("Rivers of Spain", sites, P31=13406463),
        json.dumps({"id": "Q9", "sitelinks": [], "claims": []}),
    ]
    found = judged(wikidata_pages([f"{line},\r".encode() for line in lines], "en"), "en")
    assert {page: (row["languages"], row["is_name"], row["name_evidence"]) for page, row in found.items()} == {
        "Ada lovelace": (1, True, "statements"),
        "Hot Dog": (1, False, "statements"),
        "Red Fox": (1, False, "statements"),
        "New York": (1, True, "capitals"),
    }


def test_a_real_wikidata_dump(data, judged):
    with bz2.open(data / "titles" / "wikidata-1000.json.bz2") as dump:
        head = [next(dump).rstrip() for _ in range(40)]
    assert wikidata.is_dump(head, "dump.json")
    found = judged(wikidata_pages(head[1:], "en"), "en")
    assert (found["George Washington"]["item"], found["George Washington"]["is_name"]) == ("Q23", True)
    with pytest.raises(InputError, match=r"starts with .*Q1.* no whole Wikidata entity"):
        wikidata.page_of(head[1][:900], "en", "dump.json")
    with pytest.raises(InputError, match="one Wikidata entity a line"):
        wikidata.is_dump(json.dumps([json.loads(head[1][:-1])], indent=1).encode().split(b"\n"), "dump.json")


def sql_rows(text, language="en"):
    lines = text.encode().split(b"\n")
    dump = sql_dumps.recognise(lines, "dump.sql", language)
    return [row for line in lines for row in dump.rows(line)]


@given(st.lists(st.text("ab ,'\"\\();ق", max_size=8), min_size=1, max_size=5), st.booleans())
def test_any_title_survives_an_sql_dump(titles, row_a_line):
    rows = [(number, "de", title) for number, title in enumerate(titles)]
    assert sql_rows(sql_dump("langlinks", rows, row_a_line)) == [(str(number), *rest) for number, *rest in rows]


def test_bad_sql_dumps(data):
    whole = sql_dump("langlinks", [(1, "de", "Hund"), (2, "de", "Katze")])
    with pytest.raises(InputError, match=r"found .*Kat.* where whole rows of 3 values"):
        sql_rows(whole[: whole.index("ze'")])
    with pytest.raises(InputError, match="of enwiki, so its pages are in `en` and not in `ar`"):
        sql_rows(whole, "ar")
    with pytest.raises(InputError, match="a dump of the table `pagelinks`"):
        sql_rows(unzipped(next((data / "formats").glob("aawiki-*"))).decode(), "aa")


def test_the_syntax_of_a_real_sql_dump(data):
    text = unzipped(next((data / "formats").glob("aawiki-*"))).decode().replace("`pagelinks`", "`langlinks`")
    for old, new in {"pl_from": "ll_from", "pl_from_namespace": "ll_lang", "pl_target_id": "ll_title"}.items():
        text = text.replace(f"`{old}`", f"`{new}`")
    rows = sql_rows(text, "aa")
    assert (rows[0], len(rows)) == (("1426", "0", "233"), text.count("),(") + 1)


@pytest.mark.parametrize(
    ("language", "title", "is_article"),
    [
        ("sv", "EU:s historia", True),
        ("sv", "S:t Petersburg", True),
        ("sv", "Karl XII:s likfärd", True),
        ("fi", "Nato:n laajentuminen", True),
        ("fi", "YK:N PÄIVÄ", True),
        ("de", "Re:Zero kara", True),
        ("en", "Mission:Impossible II", True),
        ("sv", "Kategori:EU:s historia", False),
        ("fi", "Keskustelu käyttäjästä:Matti M", False),
        ("no", "Mal:1900 i sport", False),
        ("hi", "श्रेणी:भारत के नगर", False),
        ("ka", "კატეგორია:თბილისის უბნები", False),
        ("en", "template talk:hot dogs", False),
    ],
)
def test_a_colon_marks_a_namespace_or_is_spelling(language, title, is_article):
    assert (page_row(title, [], language)["skipped"] is None) == is_article
    assert bool(page_row("Uno due", [(language, title)], "it")["links"]) == is_article


def test_the_english_title_shows_that_a_prefix_is_no_namespace():
    assert page_row("Magic:The Gathering", [("en", "Magic: The Gathering")], "sv")["skipped"] is None
    assert page_row("Portal:Nya Zeeland", [("en", "Portal:New Zealand")], "sv")["skipped"] == "administrative"


def test_every_spelling_of_a_code_leads_to_its_wikipedia():
    wikis = {"deu": "de", "GER": "de", "de_CH": "de", "nb": "no", "no": "no", "arb": "ar", "als": "als", "gsw": "als"}
    wikis |= {"yue": "zh-yue", "zh_yue": "zh-yue", "zh-Hans": "zh", "arz": "arz", "sh": "sh", "fil": "tl", "iw": "he"}
    assert {code: wiki_code(code) for code in wikis} == {code: language_of(code) for code in wikis} == wikis
    assert [language_of(site) for site in ("nds_nlwiki", "twwiki", "commonswiki")] == ["nds-nl", "tw", None]


def test_two_varieties_may_stand_side_by_side():
    assert pages_of("pt-BR\tpt\ten\nônibus\tautocarro\tbus\n", "pt")[0]["page"] == "autocarro"


def test_titles_that_no_language_translates_say_nothing_about_theirs(frame):
    pages = pages_of("de\ten\nHappy hour\tHappy hour\nLet it be\t\nSchwarzes Loch (Physik)\tBlack hole\n", "de")
    assert sampled_titles(frame(PAGES, pages)) == ["Schwarzes Loch"]


def test_a_forgotten_column_is_an_error():
    with pytest.raises(KeyError, match="item"):
        list(batches_of(PAGES, [{"page": "Hot dog"}]))


def test_a_quoted_title_that_spans_lines_is_refused():
    with pytest.raises(InputError, match="line 2: a quotation mark"):
        pages_of('en\tde\n"Black\nhole"\tSchwarzes Loch\n', "en")
