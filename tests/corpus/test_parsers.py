"""What parsers write under their own options is read, or refused with its cause."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiom_spark.config import Reading
from idiom_spark.corpus import conll
from idiom_spark.corpus.blocks import Block
from idiom_spark.corpus.parts import Input, Part
from idiom_spark.errors import InputError
from idiom_spark.store.files import File
from idiom_spark.text.languages import load_language
from tests.support import ROOT, conllu

CASES = ROOT / "tests" / "cases" / "input"
CLEAN = conllu(
    "Er/er/PPER/2/sb spielt/spielen/VVFIN/0/root eine/ein/ART/4/nk Rolle//NN/2/oa",
    "Wir/wir/PPER/2/sb kommen//VVFIN/0/root zum/zu/APPRART/2/mo Ende//NN/3/nk #//XY/2/punct",
)
CONTROLS = "\x00\x07\x0b\x0c\r\x1b\x1c\x1d\x1e\x1f\x7f\x85\x9f\u2028\u2029\ufffe\uffff"


def parse(text):
    data = text.encode()
    part = Part({"parses": Input("de.conllu", File("de.conllu", len(data), 0), "")}, None)
    return conll.parse_block(Block(part, 1, range(1, 10**6), {"parses": data}), load_language("de"), Reading())


def words(text):
    parsed = parse(text)
    trees = parsed.trees
    assert not parsed.problems
    columns = [each.strings().to_pylist() for each in (trees.form, trees.surface, trees.lemma, trees.tag, trees.label)]
    return columns, trees.head.tolist(), trees.offsets.tolist(), trees.word_class.tolist()


def in_columns(template, text=CLEAN):
    """`template` names CoNLL-U's columns in capitals. Anything else stands as it is."""
    rows = [dict(zip(conll.COLUMNS, line.split("\t"), strict=False)) for line in text.splitlines()]
    return "".join("\t".join(row.get(name, name) for name in template.split()) * bool(row["ID"]) + "\n" for row in rows)


@given(st.permutations([*conll.COLUMNS, "PARSEME:MWE"]), st.sets(st.sampled_from(["ID", "UPOS", "FEATS", "MISC"])))
def test_conllu_plus_is_read_by_its_declared_columns(order, dropped):
    names = " ".join(name for name in order if name not in dropped)
    assert words(f"# global.columns = {names}\n# sent_id = 1\n{in_columns(names)}") == words(CLEAN)


@pytest.mark.parametrize(
    "template",
    [
        "ID FORM LEMMA _ XPOS _ FEATS _ HEAD _ DEPREL _ _ _",
        "ID FORM _ LEMMA _ XPOS _ FEATS -1 HEAD _ DEPREL _ _",
        "ID FORM LEMMA x XPOS NN _ _ HEAD 1 DEPREL nk Y a.01 A0 _ _ _ _ _ _ _ _",
        "ID FORM LEMMA XPOS O HEAD DEPREL",
    ],
    ids=["2009, annotated", "2009, predicted", "2009, both", "CoreNLP"],
)
def test_other_formats_are_recognised(template):
    assert words(in_columns(template)) == words(CLEAN)


def test_tigers_own_conll_2009_numbers_its_sentences():
    text = in_columns("ID FORM LEMMA _ XPOS _ FEATS _ HEAD _ DEPREL _ _ _ _")
    assert words("".join(f"17_{line}\n" if line else "\n" for line in text.splitlines())) == words(CLEAN)


def test_malt_tab_has_neither_ids_nor_lemmas():
    assert words(in_columns("FORM XPOS HEAD DEPREL")) == words(in_columns("ID FORM _ UPOS XPOS _ HEAD DEPREL"))


def test_a_root_may_be_its_own_head():
    assert words(CLEAN.replace("\t0\troot", "\t2\tROOT")) == words(CLEAN)


def test_a_short_line_is_judged_by_the_declared_columns():
    text = "# global.columns = FORM UPOS HEAD DEPREL\nJa\tINTJ\t0\troot\n\nNein\tINTJ\t0\n"
    assert parse(text).problems == {4: (4, "found 3 tab-separated columns where its `global.columns` has 4")}


def test_the_usual_lines_follow_the_files_lines():
    text = "# global.columns = FORM UPOS HEAD DEPREL\nJa\tINTJ\t0\troot\n\n"
    assert conll.usual_lines(parse(text)).to_pylist()[1:] == ["1\tJa\t_\tINTJ\t_\t_\t0\troot\t_\t_", ""]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ((CASES / "no-tags" / "de.conllu").read_text("utf-8"), "de.conllu, line 3: the parses have no tags"),
        ((CASES / "not-parsed" / "de.conllu").read_text("utf-8"), "line 3: the text is tagged but not parsed.*prepare"),
        (in_columns("ID FORM LEMMA UPOS XPOS _ 0 _ _ _"), "tagged but not parsed"),
        (in_columns("ID FORM _ LEMMA _ XPOS _ _ -1 -1 _ _ _ _"), "tagged but not parsed"),
        (in_columns("ID FORM LEMMA UPOS XPOS FEATS"), "tagged but not parsed"),
        (in_columns("FORM XPOS LEMMA"), "tagged but not parsed"),
        (in_columns("ID FORM _ _ _ _ _ _ _ _"), "neither tagged nor parsed"),
        (in_columns("ID FORM LEMMA Nc Ncfs _ HEAD DEPREL") * 3, r"the tags \(NCFS, …\) are not"),
        ("Er spielt eine Rolle.\n", "For raw text, use `prepare`"),
        ('[\n  {"id": 1, "text": "Er"}\n]\n', "Have the parser write CoNLL-U"),
        (CLEAN + "# global.columns = FORM UPOS HEAD DEPREL\n", "line 12: `global.columns` names other columns"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_no_parse_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


@pytest.mark.parametrize(("template", "cause"), [("_ _ _ 0 root", "no part-of-speech"), ("X X _ _ _", "not parsed")])
def test_one_sentence_without_tags_or_labels_is_set_aside(template, cause):
    ((line, found),) = parse(CLEAN + "\t".join(f"1 Ja ja {template}\n".split(" "))).problems.values()
    assert line == 12
    assert cause in found


def test_the_newline_token_is_skipped():
    assert words((CASES / "newline-token" / "de.conllu").read_text("utf-8")) == words(
        (CASES / "eos-link" / "de.conllu").read_text("utf-8")
    )


@given(
    st.sampled_from([" ", "  ", "\t", "\n", "\n\n", " \n ", "\r\n", "\xa0", "\x0c", "\u2028", "\x00"]),
    st.booleans(),
    st.integers(0, 4),
    st.booleans(),
)
def test_a_space_token_anywhere_gives_the_clean_sentence(space, has_lemma, place, is_a_head):
    tokens = [("Er", "er", "PPER", "spielt", "sb"), ("spielt", "spielen", "VVFIN", None, "root")]
    tokens += [("eine", "ein", "ART", space if is_a_head else "Rolle", "nk"), ("Rolle", "Rolle", "NN", "spielt", "oa")]
    tokens.insert(place, (space, space if has_lemma else "_", "_SP", "Rolle", "dep"))
    numbers = {None: 0} | {token[0]: number for number, token in enumerate(tokens, start=1)}
    text = f"# text = {' '.join(token[0] for token in tokens)}\n" + "".join(
        f"{numbers[form]}\t{form}\t{lemma}\t{tag}\t{tag}\t_\t{numbers[head]}\t{label}\t_\t_\n"
        for form, lemma, tag, head, label in tokens
    )
    whole = text + "\n" + CLEAN.split("\n\n", 1)[1]
    assert words(whole) == words(CLEAN)
    assert parse(whole).lines[1] == text.count("\n") + 2


def test_a_space_token_leaves_a_space_and_a_sentence_of_one_leaves_nothing():
    text = "# sent_id = a\n1\t\n\t\n\tSPACE\t_SP\t_\t0\tROOT\t_\t_\n\n# sent_id = b\n"
    text += "1\tJa\tja\tX\tITJ\t_\t0\tROOT\t_\tSpaceAfter=No\n2\t\n\t\n\tSPACE\t_SP\t_\t1\tdep\t_\tSpaceAfter=No\n"
    parsed = parse(text)
    assert (parsed.names.to_pylist(), parsed.trees.space_after.tolist(), parsed.problems) == (["b"], [True], {})


@pytest.mark.parametrize("control", CONTROLS)
def test_a_control_character_is_no_part_of_a_word(control):
    assert words(CLEAN.replace("Rolle", f"Rol{control}le").replace("spiel", f"{control}spiel")) == words(CLEAN)
