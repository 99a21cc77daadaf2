import bz2
import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiom_spark.corpus.blocks import Layout
from idiom_spark.errors import InputError
from tests.support import conllu, found, read_parses

PLAYS = "Er/er/PPER/2/sb spielt/spielen/VVFIN/0/root eine/ein/ART/4/nk Rolle//NN/2/oa"
COMES = "Wir/wir/PPER/2/sb kommen//VVFIN/0/root zum/zu/APPRART/2/mo Schluß//NN/3/nk"
CLEAN = conllu(PLAYS, COMES)


def content(rows):
    return [(row["problem"], row["sentence_id"], row["words"], row["occurrences"]) for row in rows]


def each_line(change):
    return "".join(f"{change(line)}\n" if line else "\n" for line in CLEAN.splitlines())


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + conllu(PLAYS) + "\ufeff" + conllu(COMES),
        CLEAN.rstrip(),
        conllu(PLAYS).rstrip() + "\n" + conllu(COMES),
        "\n\n" + CLEAN.replace("\n\n", "\n \n\t\t\n\n"),
        "# newdoc\n# text = a\tb\n" + CLEAN.replace("\n\n", "\n\n# sent_id = 2\n", 1),
        "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"
        + each_line(lambda line: line + "\t*"),
        each_line(lambda line: "\t".join(line.split("\t")[:8])),
        CLEAN.replace("\toa\t", "\tOA\t").replace("\tnk\t", "\tNK\t").replace("\tmo\t", "\tMO\t"),
        CLEAN.replace("3\teine", "2.1\tspielt\t_\t_\t_\t_\t_\t_\t2:cj\t_\n3\teine"),
        CLEAN.replace("\tspielen\t", "\tspielen|spülen\t").replace("Rolle\tRolle", "Rolle\t<unknown>"),
    ],
    ids=[
        "crlf",
        "bom",
        "no final line",
        "no blank line",
        "blank lines",
        "comments",
        "cupt",
        "8 columns",
        "capital labels",
        "empty node",
        "TreeTagger",
    ],
)
def test_other_forms_give_the_clean_result(text):
    assert content(read_parses(text)) == content(read_parses(CLEAN))


@pytest.mark.parametrize(("suffix", "pack"), [(".gz", gzip.compress), (".bz2", bz2.compress)])
def test_concatenated_archives_are_read_whole_and_cut_ones_refused(suffix, pack):
    packed = pack(conllu(PLAYS).encode()) + pack(conllu(COMES).encode())
    assert content(read_parses(packed, suffix=suffix)) == content(read_parses(CLEAN))
    with pytest.raises(InputError, match="compressed file is damaged"):
        read_parses(packed[:-9], suffix=suffix)


def test_a_parse_without_lemmas_is_lemmatised():
    malt = "Stellt/_/VVFIN/0/ROOT er/_/PPER/1/SB die/_/ART/4/NK Weichen/_/NN/1/OA zum/_/APPRART/1/MO Schluß/_/NN/5/NK"
    assert found(malt) == ["Weiche stellen", "zu Schluss stellen"]


def test_hash_and_underscore_can_be_words():
    (row,) = read_parses(conllu("#//XY/0/root _//XY/1/nk"))
    assert row["text"] == "# \t_ "


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("\t4\tnk", "\t9\tnk", 3, "the head '9'"),
        ("\t4\tnk", "\t_\tnk", 3, "the head '_'"),
        ("\t2\toa", "\t3\toa", 3, "cycle"),
        ("3\teine", "7\teine", 3, "out of sequence"),
        ("3\teine", "x\teine", 3, "'x' is no word id"),
        ("3\teine\tein\tART\tART\t_\t4\tnk\t_\t_", "3 eine ein ART ART _ 4 nk _ _", 3, "not by spaces"),
        ("4\tRolle", "4-6\tRolle\n4\tRolle", 4, "the words of 4-6"),
    ],
)
def test_a_malformed_sentence_is_set_aside_with_its_line_and_cause(old, new, line, cause):
    faulty, sound = read_parses(CLEAN.replace(old, new, 1))
    assert faulty["line"] == line
    assert cause in faulty["problem"]
    assert content([sound]) == content(read_parses(conllu(COMES)))


def test_an_overlong_sentence_is_set_aside():
    (row,) = read_parses(conllu(" ".join(["a//XY/0/root"] * 1001)))
    assert "more than 1000 words" in row["problem"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (CLEAN.encode("latin-1"), r"parses.txt, line 9: byte 0xdf is not valid UTF-8"),
        (CLEAN.encode("utf-16"), "UTF-16"),
        (gzip.compress(CLEAN.encode()), "compressed"),
        (CLEAN.replace("\n", "\r"), "CR alone"),
        ("# global.columns = ID LEMMA FORM\n" + CLEAN, "line 1: `global.columns` lacks HEAD, DEPREL, UPOS or XPOS"),
        (conllu("Er//PPER/2/subj liest//VVFIN/0/s Bücher//NN/2/obja"), "not those of TIGER"),
        ("x" * 2**21, "line 1: the line is longer than 1 MB"),
    ],
    ids=["latin-1", "utf-16", "gzip", "cr", "columns", "labels", "long line"],
)
def test_an_unreadable_file_is_refused_by_name(data, message):
    with pytest.raises(InputError, match=message):
        read_parses(data)


def test_another_encoding_can_be_named():
    assert content(read_parses(CLEAN.encode("latin-1"), reading={"encoding": "latin-1"})) == content(read_parses(CLEAN))


@given(
    st.lists(
        st.tuples(st.sampled_from([PLAYS, COMES, "Ja//ITJ/5/root"]), st.sampled_from(["", "\n", "# c\n"])), max_size=6
    ),
    st.integers(4, 12),
)
def test_blocks_of_any_size_give_the_same_rows(sentences, lines):
    text = "".join(before + conllu(sentence) for sentence, before in sentences)
    settings = {"candidates": {"patterns": "NP-V"}}
    assert read_parses(text, layout=Layout(lines, margin=14), **settings) == read_parses(text, **settings)


@given(st.text("0123-.\t\n #_aNV", max_size=80))
def test_any_text_gives_rows_or_a_clear_error(text):
    rows = read_parses(CLEAN + text, reading={"labels": "tiger"})
    assert content(rows[:2]) == content(read_parses(CLEAN))
    assert all(row["problem"] or row["words"] for row in rows)
