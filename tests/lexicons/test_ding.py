"""The lines here are model-written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiom_spark.errors import InputError
from idiom_spark.lexicons.ding import Term, read_ding, terms_of


def test_subentries_pair_up_with_their_translations():
    lines = ["\ufeff# Version :: 1\r\n", "\n", "Kahn {m}; Boot {n} | Kähne {pl} :: barge; boat | barges\r\n"]
    found = [
        (each.line, each.place, [term.text for term in each.left], [term.text for term in each.right])
        for each in read_ding(lines, "de-en")
    ]
    assert found == [(3, 0, ["Kahn", "Boot"], ["barge", "boat"]), (3, 1, ["Kähne"], ["barges"])]


@pytest.mark.parametrize(
    ("side", "term"),
    [
        ("Joghurt {m,n} [cook.] <Jogurt>", Term("Joghurt", ("m", "n"), ("cook.",))),
        ("Deckel {m} (Topf; Glas (Küche))", Term("Deckel", ("m",), (), ("Topf; Glas (Küche)",))),
        ("Kuratorium {n} der Stadt /KdS; KS/", Term("Kuratorium der Stadt", ("n",))),
        ("(ein Boot) an Land ziehen {vt} (mit)", Term("(ein Boot) an Land ziehen", ("vt",), (), ("mit",))),
        ("ein Lied / Stück [geh.] an-/abspielen", Term("ein Lied / Stück an-/abspielen", (), ("geh.",))),
        ("(auf)essen sollte(n)", Term("(auf)essen sollte(n)")),
        ("to sing {sang; sung}", Term("to sing", ("sang", "sung"))),
    ],
)
def test_annotations_leave_the_text(side, term):
    assert terms_of(side) == [term]


def test_a_word_class_holds_for_the_synonyms_before_it_but_a_gender_does_not():
    assert [term.marks for term in terms_of("rudern; pullen {vi}; sich mühen {vr}")] == [("vi",), ("vi",), ("vr",)]
    assert [term.is_noun for term in terms_of("zu Wasser; Seeweg {m}")] == [False, True]


def test_bare_text_has_no_optional_parts():
    assert terms_of("(kleines) Boot {n}")[0].bare == "Boot"


@pytest.mark.parametrize(
    ("line", "cause"), [("Kahn", "has one `::`"), ("Kahn | Kähne :: barge", "1 `|` before"), ("a" * 10**6, "over")]
)
def test_a_faulty_line_is_named(line, cause):
    with pytest.raises(InputError, match="de-en, line 2") as raised:
        list(read_ding(["Boot :: boat", line], "de-en"))
    assert cause in str(raised.value)


@given(st.text("ab ;/(){}[]<>", max_size=40))
def test_any_side_gives_trimmed_terms(side):
    assert all(term.text and term.text == " ".join(term.text.split()) for term in terms_of(side))
