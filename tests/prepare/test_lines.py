import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiom_spark.corpus.blocks import Layout
from idiom_spark.errors import InputError
from idiom_spark.prepare.config import Filter
from idiom_spark.prepare.segments import why_dropped
from idiom_spark.prepare.shapes import Shape, are_swapped, is_europarl
from tests.prepare.texts import CASES, PAIRS, needs, pairs_of, read

DOCUMENTS = pytest.param("documents", marks=needs("sentencex"))


def rows(pattern, before="", end="\n"):
    return before + "".join(pattern.format(de=de, en=en, n=n) + end for n, (de, en) in enumerate(PAIRS))


def spreadsheet(**dialect):
    saved = io.StringIO()
    csv.writer(saved, **dialect).writerows([("Deutsch", "English"), *PAIRS])
    return saved.getvalue()


TABLES = {
    "tabs": rows("{de}\t{en}"),
    "translation first": rows("{en}\t{de}"),
    "bars": rows("{de} ||| {en}"),
    "windows": rows("{de}\t{en}", "\ufeff", "\r\n"),
    "empty rows": rows("{de}\t{en}", "\n", "\n\t\n"),
    "title and header": rows("{n}\t{en}\tchecked\t{de}", "My corpus\t\t\t\n\nid\tEN\tnote\tde-DE\n"),
    "roles in the header": rows("{en}\tnews\t{de}", "Translation\tgenre\tSource text\n"),
    "title alone": rows("{de}\t{en}", "My corpus\n"),
    "ids, as Tatoeba exports": rows("{n}\t{en}\t1{n}\t{de}"),
    "a trailing tab": rows("{de}\t{en}\t"),
    "spreadsheet tabs": spreadsheet(delimiter="\t"),
    "all quoted": spreadsheet(delimiter="\t", quoting=csv.QUOTE_ALL),
    "semicolons": spreadsheet(delimiter=";"),
    "commas": spreadsheet(),
}


@pytest.mark.parametrize("form", TABLES)
def test_a_table_gives_the_same_pairs_however_it_was_saved(form):
    segments = read("table", text=TABLES[form])
    assert pairs_of(segments) == PAIRS
    assert [each["sentence"] for each in segments if each["sentence"]] == [de for de, _ in PAIRS]


def test_columns_go_by_number_or_header():
    assert pairs_of(read("table", columns=(2, 1), text=rows("{en}\t{de}\tCC BY"))) == PAIRS
    assert pairs_of(read("table", columns=("b", "a"), text=rows("{en}\t{de}\tCC BY", "A\tB\tlicence\n"))) == PAIRS


@pytest.mark.parametrize(
    ("text", "columns", "message"),
    [
        (rows("{en}\t{de}\tCC BY"), None, "line 1: there are 3 columns"),
        (rows("{en}\t{de}"), (1, 2), r"Set `columns = \[2, 1\]`"),
        (rows("{de}\t{en}"), (1, 3), "two of the 2 columns"),
        (rows("{de}\t{en}"), ("de", "en"), "two of the 2 columns"),
        (rows("{de}"), None, "not divided by tabs"),
    ],
)
def test_an_unclear_table_is_refused(text, columns, message):
    with pytest.raises(InputError, match=message):
        read("table", columns=columns, text=text)


def test_a_line_with_other_columns_is_no_pair():
    segments = read("table", text=rows("{de}\t{en}") + "Ein\tTab\tA tab\nAllein\n")
    assert [(each["line"], each["dropped"]) for each in segments[4:]] == [(5, "malformed"), (6, "malformed")]


@pytest.mark.parametrize("separator", "\t,")
def test_a_quoted_cell_may_hold_line_breaks_and_tabs(separator):
    saved = io.StringIO()
    broken = [("Eins\nzwei", "One\n\ntwo"), ("Drei", "Thr\nee"), ("Vier\tfünf", "Four five")]
    csv.writer(saved, delimiter=separator).writerows(PAIRS * 3 + broken)
    segments = read("table", name="a.csv", text=saved.getvalue())
    assert pairs_of(segments[12:]) == [("Eins zwei", "One two"), ("Drei", "Thr ee"), ("Vier fünf", "Four five")]
    assert [(each["line"], each["opens"]) for each in segments[12:]] == [(13, 0), (17, 0), (19, 0)]


def test_stray_quotation_marks_join_no_lines():
    stray = [("Er sagte:", '"We come.'), ("Bald.", 'Soon."'), ('"Ja"', '"Yes"')]
    assert pairs_of(read("table", text="".join(f"{de}\t{en}\n" for de, en in PAIRS + stray))) == PAIRS + stray


@pytest.mark.parametrize("separator", "\t,;")
def test_stray_quotation_marks_lose_no_pairs(separator):
    stray = [("Nein.", "No."), ('"Wir kommen.', '"We come.'), ("Bald.", "Soon."), ('Heute."', 'Today."')]
    stray += [("Er sagte:", '"Go'), ("und bleib.", 'and stay."'), ('"Halt!', 'Stop!"')]
    text = "".join(f"{de}{separator}{en}\n" for de, en in stray)
    assert pairs_of(read("table", name="a.csv", text=text)) == stray


@pytest.mark.parametrize("kind", ["lines", DOCUMENTS])
def test_subtitles_lose_their_tags(kind):
    source, target = ((CASES / "subtitle-tags" / f"text.{code}").read_bytes() for code in ("de", "en"))
    assert pairs_of(read(kind, source=source, target=target))[2:] == [
        ("Der Chef hat die Reise auf Eis gelegt.", "The boss has shelved the trip."),
        ("Kritik hat er nie geübt.", "He never criticised."),
    ]


def test_a_shared_tasks_sgml_is_line_parallel():
    files = [f'<doc docid="a">\n<p>\n<seg id="1">{text}</seg>\n</p>\n</doc>\n' for text in PAIRS[0]]
    assert not is_europarl(files[0].upper().split("\n"))
    assert pairs_of(read(source=files[0], target=files[1])) == PAIRS[:1]


FRENCH = [
    "Le chien dort sous la table.",
    "Elle a dit que nous viendrons demain s'il ne pleut pas.",
    "Mon frère achète trois pommes et je n'en achète aucune.",
    "Pourquoi restes-tu à la maison aujourd'hui ?",
]


@pytest.mark.parametrize("kind", ["lines", DOCUMENTS, "table"])
@pytest.mark.parametrize(("side", "expected"), [(0, "German"), (1, "English")])
def test_a_side_in_another_language_is_refused(kind, side, expected):
    texts = list(zip(*PAIRS, strict=True))
    texts[side] = FRENCH
    files = {"source": "\n".join(texts[0]), "target": "\n".join(texts[1])}
    if kind == "table":
        files = {"text": "\n".join(map("\t".join, zip(*texts, strict=True)))}
    place = f"text.txt, column {side + 1}" if kind == "table" else f"{list(files)[side]}.txt"
    with pytest.raises(InputError, match=f"{place}: the text is in French .* but {expected}"):
        read(kind, **files)


def test_swapped_files_are_noticed_by_either_language():
    german, english = zip(*PAIRS, strict=True)
    assert are_swapped(english, german, Shape(source_language="de", language="en"))
    assert are_swapped(english, german, Shape(source_language="zzz", language="en"))
    assert not are_swapped(german, english, Shape(source_language="de", language="en"))


def test_files_of_unequal_length_are_refused_unless_the_rest_is_blank():
    assert pairs_of(read(source="a\nb", target="x\ny\n\n\n")) == [("a", "x"), ("b", "y")]
    with pytest.raises(InputError, match=r"target.txt, line 3: the file goes on, but source.txt"):
        read(source="a\nb\n", target="x\ny\nz\n")


def test_only_a_line_feed_ends_a_line():
    segments = read(source="a\u2028b\x0cc\u00a0 d\nStra\u00adße\n", target="x\ry\x85z\nu\u0308\n")
    assert pairs_of(segments) == [("a b c d", "x y z"), ("Straße", "ü")]


def test_blank_lines_divide_paragraphs():
    segments = read(language=None, name="my {}.txt", source="a\nb\n\nc\n")
    assert [(each["name"], each["opens"], each["target"]) for each in segments] == [
        ("my␣source.txt:1", 2, None),
        ("my␣source.txt:2", 0, None),
        ("my␣source.txt:4", 1, None),
    ]


@given(st.lists(st.tuples(*[st.sampled_from(["", "a", "b c"])] * 2), max_size=12), st.integers(1, 5))
def test_blocks_make_no_difference(lines, size):
    lines = [("a", "b"), *lines]
    files = {role: "".join(f"{line[side]}\n" for line in lines) for side, role in enumerate(("source", "target"))}
    assert read(layout=Layout(size, margin=2), **files) == read(**files)
    assert pairs_of(read(**files)) == [line for line in lines if any(line)]


@pytest.mark.parametrize(
    ("source", "target", "reason"),
    [(0, 3, "empty"), (60, 60, None), (61, 60, "long"), (30, 61, "long"), (2, 10, None), (11, 2, "ratio")],
)
def test_the_filter_has_the_limits_of_the_thesis(source, target, reason):
    assert why_dropped(source, target, Filter()) == reason
