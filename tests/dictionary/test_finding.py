"""The sentences here are model-written."""

import gzip

import pytest

from idiom_spark.config import Reading
from idiom_spark.corpus.blocks import Layout
from idiom_spark.dictionary.survey import survey_block
from tests.dictionary.support import blocks_of, expressions_of, f1, refound, searched, sentences_of
from tests.support import EXAMPLE, conllu

PERFECT = (
    "Ans/an/APPRART/6/mo Herz//NN/1/nk hat/haben/VAFIN/0/root sie//PPER/3/sb uns//PPER/6/da "
    "gelegt/legen/VVPP/3/oc/VerbForm=Part"
)
PERFECT_UD = (
    "Ans+2 An/an/ADP/3/case das/der/DET/3/det Herz//NOUN/7/obl hat/haben/AUX/7/aux sie//PRON/7/nsubj "
    "uns//PRON/7/iobj gelegt/legen/VERB/0/root/VerbForm=Part"
)
RELATIVE = "die/der/ART/2/nk Rolle//NN/0/root ,//$,/2/punct die/der/PRELS/6/oa er//PPER/6/sb spielt/spielen/VVFIN/2/rc"
PARTICLE = "Das//PDS/2/sb trägt/tragen/VVFIN/0/root Früchte/Frucht/NN/2/oa bei//PTKVZ/2/svp"
QUESTION = "Wir//PRON/2/nsubj stellen//VERB/0/root es//PRON/2/obj in//ADP/5/case Frage//NOUN/2/obl"
FUSED = "Wir//PPER/2/sb stellen//VVFIN/0/root es//PPER/2/oa infrage//ADV/2/mo"
TWO_PHRASES = "Wir//PPER/2/sb stellen//VVFIN/0/root in//APPR/2/mo Bonn//NE/3/nk eine/ein/ART/6/nk Frage//NN/2/oa"
THIS_QUESTION = "Wir//PPER/2/sb kommen//VVFIN/0/root in//APPR/2/mo dieser//PDAT/3/nk Frage//NN/3/nk voran//ADV/2/mo"
GLAD = "Ich//PPER/2/sb freue/freuen/VVFIN/0/root mich//PPER/2/oa darauf//PROAV/2/op"
RULES = "in//APPR/0/root den/der/ART/1/nk Regeln/Regel/NN/1/nk"
AGENT = "Kinder/Kind/NN/2/sb bekommen//VVFIN/0/root Geld//NN/2/oa"
EITHER = "weder//KON/2/cd Fisch//NN/0/root noch//KON/2/cd Fleisch//NN/3/cj"
STOWAWAYS = "zwei//CARD/3/nk blinde/blind/ADJA/3/nk Passagiere/Passagier/NN/0/root"


@pytest.mark.parametrize(
    ("entry", "sentence", "words"),
    [
        ("jdm. etw. ans Herz legen", PERFECT, "Ans Herz gelegt"),
        ("jdm. etw. ans Herz legen", PERFECT_UD, "An das Herz gelegt"),
        ("legen an Herz", PERFECT, "Ans Herz gelegt"),
        ("am Herzen haben", PERFECT, None),
        ("eine Rolle spielen", RELATIVE, "Rolle spielt"),
        ("keine Rolle spielen", RELATIVE, None),
        ("Früchte tragen", PARTICLE, None),
        ("Früchte beitragen", PARTICLE, "trägt Früchte bei"),
        ("etw. in Frage stellen", QUESTION, "stellen in Frage"),
        ("etw. infrage stellen", QUESTION, "stellen in Frage"),
        ("etw. in Frage stellen", FUSED, "stellen infrage"),
        ("eine Frage stellen", QUESTION, None),
        ("etw. in Frage stellen", TWO_PHRASES, None),
        ("(jdm.) eine Frage stellen", TWO_PHRASES, "stellen eine Frage"),
        ("in Frage kommen", THIS_QUESTION, None),
        ("sich auf etw. freuen", GLAD, "freue mich darauf"),
        ("sich über etw. freuen", GLAD, None),
        ("sich (auf etw.) freuen", GLAD, "freue mich darauf"),
        ("in der Regel", RULES, None),
        ("Kinder bekommen", AGENT, None),
        ("weder ... noch", EITHER, "weder noch"),
        ("weder noch", EITHER, None),
        ("ein blinder Passagier", STOWAWAYS, "blinde Passagiere"),
    ],
)
def test_an_entry_is_found_in_any_form_and_order_but_not_in_loose_words(entry, sentence, words):
    found, _ = searched([entry], conllu(sentence))
    assert [row["words"] for row in found] == ([words] if words else [])


def test_english():
    sentence = (
        "The/the/DT/2/det beans/bean/NNS/4/nsubjpass were/be/VBD/4/auxpass spilled/spill/VBN/0/root and//CC/4/cc "
        "he//PRP/7/nsubj gave/give/VBD/4/conj it//PRP/7/dobj up//RP/7/prt"
    )
    found, _ = searched(["to spill the beans", "to give sth. up", "give beans"], conllu(sentence), "en")
    assert sorted(row["words"] for row in found) == ["The beans spilled", "gave up"]


def test_occurrences_have_the_shape_of_a_patterns():
    for sentence in (QUESTION, FUSED):
        (row,), _ = searched(["etw. in Frage stellen"], conllu(sentence))
        assert (row["key"], row["size"]) == ("Entry-V\tin/P\tFrage/N\tstellen/V", 3)
    assert row["positions"] == 3 | 3 << 10 | 1 << 20


def test_cupt_keeps_the_parse_and_marks_the_longest_occurrences():
    parses = conllu(PERFECT_UD).replace("\n", "\r\n")
    found, cupt = searched(["ans Herz legen", "etw. ans Herz legen", "das Herz", "sie legen"], parses)
    lines = cupt.splitlines()
    assert len(found) == 4
    assert lines[:2] == ["# source_sent_id = . . 1", "# text = Ans Herz hat sie uns gelegt"]
    assert [line.rpartition("\t")[0] for line in lines[2:]] == parses.splitlines()
    assert [line.split("\t")[10] for line in lines[2:-1]] == ["*", "1:VID", "1", "1", "*", "2:VID", "*", "1;2"]


def test_results_do_not_depend_on_the_blocks():
    parses = EXAMPLE.with_name("example").joinpath("de.conllu").read_text(encoding="utf-8")
    entries = ["ans Herz legen", "eine Frage stellen", "im Garten"]
    whole, cut = (searched(entries, parses, layout=Layout(lines, 50)) for lines in (10**6, 2500))
    assert len(whole[0]) > 20
    assert sorted(map(str, whole[0])) == sorted(map(str, cut[0]))
    assert whole[1] == cut[1]
    assert sum(len(expressions_of(sentence)) for sentence in sentences_of(whole[1])) == len(whole[0])


def test_a_sentence_of_one_repeated_word_gives_one_occurrence_of_each_entry():
    sentence = "laufen//VVFIN/0/root " + "hin//ADV/1/mo " * 900
    found, _ = searched(["hin hin hin hin hin hin hin laufen", "hin hin laufen"], conllu(sentence))
    assert sorted(len(row["word_ids"]) for row in found) == [3, 8]


def test_a_corpus_gives_phrases_in_the_shape_of_entries():
    (block,) = blocks_of(conllu(TWO_PHRASES))
    phrases, pairs = survey_block(block, ["eine frage", "frage eine"], "de", Reading())
    found = {row["phrase"].replace("\t", " "): row["tags"] for row in phrases.to_pylist()}
    assert found["in Bonn eine Frage stellen"] == "Prep N Det N V"
    assert found["eine Frage"] == "Det N"
    assert pairs["pair"].to_pylist() == ["eine frage"]


def test_parsemes_idioms_are_found_again_from_their_lemmas(data):
    text = gzip.decompress((data / "gold" / "parseme-de-dev.cupt.gz").read_bytes()).decode()
    assert f1(*refound(sentences_of(text))) >= 0.85
