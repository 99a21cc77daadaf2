"""Numbered examples are those of Geyken and Boyd-Graber (2003). The other entries are model-written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiom_spark.dictionary.expansion import MAX_VARIANTS, expand
from idiom_spark.dictionary.lexicon import load_lexicon
from tests.dictionary.support import analysed


def variants(entry, language="de"):
    return sorted(analysed(entry, language=language)["variant"].to_pylist())


PAPER = {
    1: ("einen zischen", ["einen zischen"]),
    2: ("ein absolutes / das absolute Gehör haben", ["ein absolutes Gehör haben", "das absolute Gehör haben"]),
    3: ("(voll) auf jdn. / ... abfahren", ["auf NA abfahren", "voll auf NA abfahren"]),
    4: ("steif und fest einbilden, daß ...", ["steif und fest einbilden"]),
    5: ("das / (etw.) ist ein dicker Hund", ["das ist ein dicker Hund"]),
    6: ("mit jdm. Tacheles reden", ["mit NA Tacheles reden"]),
    7: (
        "von A bis Z Unsinn / erlogen / erfunden ... sein",
        [f"von A bis Z {word} sein" for word in ("Unsinn", "erlogen", "erfunden")],
    ),
    8: ("blinder Passagier", ["blinder Passagier"]),
    9: (
        "das/(die Hoffnung) kann ich mir/kann Peter sich/... abschminken",
        [f"{it} kann {who} abschminken" for it in ("das", "die Hoffnung") for who in ("ich mir", "Peter sich")],
    ),
    10: (
        "so richtig / anständig / ... einen abrocken (gehen)",
        [f"so {how} einen abrocken{more}" for how in ("richtig", "anständig") for more in ("", " gehen")],
    ),
}


@pytest.mark.parametrize("number", PAPER)
def test_the_papers_examples(number):
    entry, expected = PAPER[number]
    assert variants(entry) == sorted(expected)


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("{in eins}/{Leib und Seele} verschmelzen", "in eins verschmelzen|Leib und Seele verschmelzen"),
        ("den Hut/die Mütze ziehen", "den Hut ziehen|die Mütze ziehen"),
        ("auf dem Dach / im Keller sitzen", "auf dem Dach sitzen|im Keller sitzen"),
        ("einen Korb / eine Abfuhr/Absage holen", "einen Korb holen|eine Abfuhr holen|eine Absage holen"),
        ("in/im Urlaub sein", "in Urlaub sein|im Urlaub sein"),
        ("am / in den Bach fallen", "am Bach fallen|in den Bach fallen"),
        ("Tee kochen / Kuchen backen", "Tee kochen|Kuchen backen"),
        ("für/gegen jdn./etw. wetten", "für NA wetten|gegen NA wetten"),
        ("jdm./einer Sache auf den Zahn fühlen", "auf den Zahn fühlen"),
        ("jemandem etwas in die Schuhe schieben", "in die Schuhe schieben"),
        ("Das hat etwas für sich.", "Das hat etwas für sich"),
        ("in jds. Haut stecken", "in Haut stecken"),
        ("das Licht an-/ausknipsen", "das Licht anknipsen|das Licht ausknipsen"),
        ("den Kopf (hin)halten", "den Kopf halten|den Kopf hinhalten"),
        ("[große] Augen machen [ugs.]", "Augen machen|große Augen machen"),
        ("sich (Dat.) Zeit lassen {vr} (geh.)", "sich Zeit lassen"),
        ("Mut fassen; Mut schöpfen", "Mut fassen|Mut schöpfen"),
        ("Lust haben, etw. zu tun", "Lust haben"),
        ("wissen, wo der Schuh drückt", "wissen, wo der Schuh drückt"),
        ("1/2 Pfund wiegen", "1/2 Pfund wiegen"),
    ],
)
def test_shorthand(entry, expected):
    assert variants(entry) == sorted(expected.split("|"))


def test_english_shorthand():
    assert variants("to pull sb.'s leg", "en") == ["to pull leg"]
    assert variants("to keep an eye / a watch on sth.", "en") == ["to keep a watch on NA", "to keep an eye on NA"]
    assert variants("to make sure that ...", "en") == ["to make sure"]


def test_a_doubtful_slash_is_flagged_and_braces_settle_it():
    doubtful, braced, plain = "dabei helfen/eine Hand reichen", "{dabei helfen}/{eine Hand reichen}", "Tee/Saft trinken"
    rows = analysed(doubtful, braced, plain).to_pylist()
    assert {row["entry"] for row in rows if row["doubtful"]} == {doubtful}


def test_a_corpus_settles_a_doubtful_slash():
    def first(entry, *attested):
        expansion = expand(entry, load_lexicon("de"), set(attested))
        assert expansion.questions >= set(attested)
        return " ".join(expansion.frames[0]), expansion.is_doubtful

    entry = "sich schnell anziehen/umziehen lassen"
    assert first(entry) == ("sich schnell anziehen lassen", True)
    assert first(entry, "anziehen lassen") == ("sich schnell anziehen lassen", False)
    entry = "ungeachtet/trotz der Gefahr"
    assert first(entry) == ("ungeachtet", True)
    assert first(entry, "ungeachtet der") == ("ungeachtet der Gefahr", True)


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        ("(sehr) (oft) (gern) (laut) (lang) (falsch) (hoch) (schief) (hier) singen", "more than 256 variants"),
        ("(ganz Ohr sein", "`(` is not closed"),
        ("ganz} Ohr sein", "`}` closes no bracket"),
        ("(" * 300 + ")" * 300, "more than 5 brackets inside each other"),
        ("la " * 300, "longer than 600 characters"),
        ("a b/" * 100 + "c", "more than 40 slashes"),
        ("jdm. ...", "no words"),
    ],
)
def test_an_entry_is_refused_by_itself(entry, reason):
    refused, other = analysed(entry, "Fuß fassen").to_pylist()
    assert (refused["variant"], refused["reason"]) == (None, f"refused: {reason}")
    assert other["entry_class"] == "K3"


PIECES = ["den", "Hut", "auf", "ziehen", "jdm.", "jds.", "dass", "an-", "/", " / ", "(", ")", "{", "}", "...", ",", ";"]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map(" ".join), st.sampled_from(["de", "en", "fr"]))
def test_any_entry_gets_variants_without_shorthand_or_a_reason(entry, language):
    rows = analysed(entry, language=language).to_pylist()
    assert 1 <= len(rows) <= MAX_VARIANTS
    for row in rows:
        assert (row["entry_class"] is None) == (row["reason"] is not None)
        assert not set(row["variant"] or "") & set("/(){}…;")
        assert not row["tags"] or len(row["tags"].split()) == len(row["variant"].split())


@pytest.mark.parametrize("entry", ["one by one", "so far so good", "and so on", "or something", "something else"])
def test_english_words_that_look_like_placeholders_stay(entry):
    assert [" ".join(frame) for frame in expand(entry, load_lexicon("en")).frames] == [entry]
