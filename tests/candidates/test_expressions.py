"""From parses to whole expressions and their headwords. The sentences are model-written."""

import re

import pandas as pd
import pytest

from idiom_spark.config import Config
from idiom_spark.corpus.parts import Corpus
from idiom_spark.pipelines.ingest import find_parts, ingest
from idiom_spark.store.cache import Cache
from tests.support import ROOT, conllu

SUBJECTS = ("Er", "Sie", "Es", "Man")
# Each is said of every subject.
SENTENCES = """
{}//PPER/2/sb gibt/geben/VVFIN/0/root grünes/grün/ADJA/4/nk Licht//NN/2/oa
{}//PPER/2/sb trifft/treffen/VVFIN/0/root den/der/ART/4/nk Nagel//NN/2/oa auf//APPR/2/mo den/der/ART/7/nk Kopf//NN/5/nk
{}//PPER/2/sb geht/gehen/VVFIN/0/root ihm//PPER/2/da/Case=Dat auf//APPR/2/mo die/der/ART/6/nk Nerven/Nerv/NN/4/nk
{}//PPER/2/sb legt/legen/VVFIN/0/root ihr//PPOSAT/4/nk Veto//NN/2/oa ein//PTKVZ/2/svp
{}//PPER/2/sb zerbricht/zerbrechen/VVFIN/0/root sich//PRF/2/da darüber//PROAV/2/op den/der/ART/6/nk Schädel//NN/2/oa
{}//PPER/2/sb traut/trauen/VVFIN/0/root ihren/ihr/PPOSAT/4/nk Augen/Auge/NN/2/da nicht//PTKNEG/2/ng
{}//PPER/2/sb hat/haben/VAFIN/0/root die/der/ART/4/nk Nase//NN/2/oa voll//ADJD/4/mnr
""".strip().splitlines()
# These have another verb each time.
PHRASES = """
Wir//PPER/2/sb {}//VVFIN/0/root ab//ADV/2/mo und//KON/3/cd zu//APPR/4/cj
Wir//PPER/2/sb {}//VVFIN/0/root im/in/APPRART/2/mo Nahen/nah/ADJA/5/nk Osten//NN/3/nk/Case=Dat|Gender=Masc|Number=Sing
Wir//PPER/2/sb {}//VVFIN/0/root klipp//ADJD/2/mo und//KON/3/cd klar//ADJD/4/cj
""".strip().splitlines()
VERBS = iter(
    [
        "lachen",
        "weinen",
        "singen",
        "tanzen",
        "wohnen",
        "leben",
        "reisen",
        "bauen",
        "reden",
        "fragen",
        "schreiben",
        "antworten",
    ]
)
LIES = "{0}//PPER/2/sb liegt/liegen/VVFIN/0/root am/an/APPRART/2/mo Herzen/{1}/NN/3/nk"
CORPUS = [
    *(sentence.format(subject) for sentence in SENTENCES for subject in SUBJECTS),
    *(phrase.format(next(VERBS)) for phrase in PHRASES for _ in range(4)),
    *(LIES.format(*each) for each in (("Es", "Herz"), ("Sie", "Herz"), ("Er", "Herzen"))),
    *["Der/der/ART/2/nk Antrag//NN/3/sb wird/werden/VAFIN/0/root gestellt/stellen/VVPP/3/oc"] * 3,
    "Er//PPER/2/sb stellt/stelln/VVFIN/0/root einen/ein/ART/4/nk Antrag//NN/2/oa",
    *(f"{subject}//PPER/2/sb hört/hören/VVFIN/0/root auf//PTKVZ/2/svp" for subject in SUBJECTS[:2]),
    *(f"Zieh//NN/0/root {filler}//ADV/1/mo Leine//NN/1/nk !//$./1/punct" for filler in ("bloß", "endlich", "sofort")),
    *(f"{subject}//PPER/2/sb will/wollen/VMFIN/0/root aufhören//VVINF/2/oc" for subject in SUBJECTS[:3]),
]


def expressions_of(spark, folder, parses, language, **candidates):
    config, cache = Config(language=language, parses=str(parses), candidates=candidates), Cache(spark, str(folder))
    found = ingest(cache, find_parts(Corpus(cache.files, folder), config), config).expressions.expressions
    return {row.expression: row for row in found.frame.collect()}


@pytest.fixture(scope="module")
def found(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("expressions")
    (folder / "de.conllu").write_text(conllu(*CORPUS))
    return expressions_of(spark, folder, folder / "de.conllu", "de", min_frequency=3)


@pytest.mark.parametrize(
    ("expression", "pattern", "lemmas", "frequency"),
    [
        ("grünes Licht geben", "NP-V", "grün Licht geben", 4),
        ("den Nagel auf den Kopf treffen", "PP-V", "Nagel auf Kopf treffen", 4),
        ("die Nase voll haben", "NP-V", "Nase voll haben", 4),
        ("jdm. auf die Nerven gehen", "PP-V", "auf Nerv gehen", 4),
        ("sein Veto einlegen", "NP-V", "Veto einlegen", 4),
        ("sich über etw. den Schädel zerbrechen", "NP-V", "Schädel zerbrechen", 4),
        ("seinen Augen nicht trauen", "Obl-V", "Auge trauen", 4),
        ("ab und zu", "Seq", "ab und zu", 4),
        ("klipp und klar", "Coord", "klipp und klar", 4),
        ("der Nahe Osten", "A-N", "nah Osten", 4),
        ("am Herzen liegen", "PP-V", "an Herz liegen", 3),  # one of them with a wrong lemma
        ("einen Antrag stellen", "NP-V", "Antrag stellen", 4),  # the passive's nominative is more frequent
        ("Leine ziehen", "Obl-V", "Leine ziehen", 3),  # the tagger took the command for a noun
        ("aufhören", "V-Prt", "auf hören", 5),  # three of them in one word
    ],
)
def test_expressions_are_whole_and_printed_as_in_a_dictionary(found, expression, pattern, lemmas, frequency):
    row = found[expression]
    assert (row.pattern, row.lemmas, row.frequency) == (pattern, lemmas, frequency)


@pytest.mark.parametrize("word", ["Nagel", "Kopf", "Licht", "Nase", "voll", "Osten", "klipp"])
def test_no_piece_stands_beside_its_expression(found, word):
    assert len([expression for expression in found if word in expression]) == 1


def test_what_the_uses_have_in_common(found):
    nerves, application, east = (
        found[each] for each in ("jdm. auf die Nerven gehen", "einen Antrag stellen", "der Nahe Osten")
    )
    assert (nerves.verb_share, nerves.adjacent_share, nerves.article_share, nerves.name_share) == (1, 1, 1, 0)
    assert (east.name_share, east.stranded_share, east.same_before, east.same_governor) == (1, 1, 1, 0)
    assert (application.evidence, application.passive_share) == (2, 0.5), "the repeated sentence counts once"


@pytest.mark.slow
def test_an_infinitive_is_reflexive_by_the_subject_of_the_verb_above_it(spark, tmp_path):
    we = "Number=Plur|Person=1|PronType=Prs"
    sentence = (
        f"Nous/nous/PRON/2/nsubj/{we} {{}}//VERB/0/root nous//PRON/4/iobj/{we} reposer//VERB/2/xcomp "
        "sur//ADP/7/case les/le/DET/7/det lauriers/laurier/NOUN/4/obl"
    )
    (tmp_path / "fr.conllu").write_text(conllu(*map(sentence.format, ("devons", "pouvons", "voulons", "osons"))))
    found = expressions_of(spark, tmp_path, tmp_path / "fr.conllu", "fr", min_frequency=4, patterns=["PP-V"])
    assert list(found) == ["se reposer sur les lauriers"]


@pytest.mark.slow
def test_an_object_that_the_parser_took_for_a_subject_makes_no_second_row(spark, tmp_path):
    sentence = "{}//ADV/2/advmod vale/valer/VERB/0/root/VerbForm=Fin la/el/DET/4/det/Definite=Def pena//NOUN/2/{}"
    labels = {"hoy": "obj", "ya": "obj", "aquí": "obj", "aún": "nsubj", "allí": "nsubj"}
    (tmp_path / "es.conllu").write_text(conllu(*(sentence.format(*each) for each in labels.items())))
    found = expressions_of(spark, tmp_path, tmp_path / "es.conllu", "es", min_frequency=2, patterns=["NP-V", "S-V"])
    assert [(name, row.pattern) for name, row in found.items()] == [("valer la pena", "NP-V")]


@pytest.mark.slow
def test_an_article_keeps_its_hyphens(spark, tmp_path):
    sentence = (
        "state//NOUN/8/compound -//PUNCT/1/punct of//ADP/7/case -//PUNCT/7/punct the//DET/7/det -//PUNCT/7/punct "
        "art//NOUN/1/nmod {}//NOUN/0/root"
    )
    parses = conllu(*map(sentence.format, ("tools", "cars", "ovens", "labs")))
    (tmp_path / "en.conllu").write_text(re.sub(r"(?m)^([1-6]\t.*)_$", r"\1SpaceAfter=No", parses))
    assert list(expressions_of(spark, tmp_path, tmp_path / "en.conllu", "en", min_frequency=4)) == ["state-of-the-art"]


@pytest.mark.slow
@pytest.mark.parametrize("language", ["es", "nl", "fi", "fr", "en"])
def test_other_treebanks_give_their_expressions_whole_and_nothing_else(spark, tmp_path, language):
    cases = ROOT / "tests/cases/languages"
    expected = pd.read_csv(cases / "expected.tsv", sep="\t").query("language == @language")["expression"]
    assert set(expressions_of(spark, tmp_path, cases / f"{language}.conllu", language, min_frequency=2)) == set(
        expected
    )


@pytest.mark.slow
def test_a_possessive_is_someone_elses_or_the_subjects(spark, tmp_path):
    sentence = "{}//PRP/2/nsubj {}//VBP/0/ROOT {}//PRP$/4/poss {}//NN/2/dobj"
    foreign = [sentence.format(subject, "break", "my", "heart") for subject in ("They", "You", "We")]
    own = [
        sentence.format(subject, "do", owner, "duty")
        for subject, owner in (("I", "my"), ("We", "our"), ("They", "their"))
    ]
    (tmp_path / "en.conllu").write_text(conllu(*foreign, *own))
    found = expressions_of(spark, tmp_path, tmp_path / "en.conllu", "en", min_frequency=3, patterns=["NP-V"])
    assert set(found) == {"break someone's heart", "do one's duty"}


@pytest.mark.slow
def test_a_slot_follows_its_fillers_and_their_case(spark, tmp_path):
    left = "Er//PPER/2/sb lässt/lassen/VVFIN/0/root die/der/ART/4/nk {}/{}/NN/2/oa im/in/APPRART/2/mo Stich//NN/5/nk"
    enjoyed = (
        "Er//PPER/2/sb kommt/kommen/VVFIN/0/root in//APPR/2/mo den/der/ART/5/nk Genuss//NN/3/nk "
        "der//ART/7/nk {}//NN/5/ag"
    )
    persons = ("Kinder", "Kind"), ("Bauern", "Bauer"), ("Bürger", "Bürger"), ("Stadt", "Stadt")
    sentences = [left.format(*each) for each in persons] + [*map(enjoyed.format, ("Rente", "Hilfe", "Ruhe", "Prämie"))]
    (tmp_path / "de.conllu").write_text(conllu(*sentences))
    found = expressions_of(spark, tmp_path, tmp_path / "de.conllu", "de", min_frequency=4, patterns=["PP-V"])
    assert set(found) == {"jdn. im Stich lassen", "in den Genuss einer Sache kommen"}


@pytest.mark.slow
def test_a_reflexive_after_a_preposition_is_a_word_of_the_expression(spark, tmp_path):
    sentence = "{}//PPER/2/sb geht/gehen/VVFIN/0/root vor//APPR/2/mo sich//PRF/3/nk"
    (tmp_path / "de.conllu").write_text(conllu(*map(sentence.format, SUBJECTS)))
    assert "vor sich gehen" in expressions_of(spark, tmp_path, tmp_path / "de.conllu", "de", min_frequency=3)


@pytest.mark.slow
def test_two_joined_verbs_keep_one_form_and_the_base_form_if_they_have_it(spark, tmp_path):
    sentence = "{}//PRP/2/nsubj {}/0/ROOT and//CC/2/cc {}/2/conj"
    tried = [sentence.format(subject, "tried/try/VBD", "tested/test/VBD") for subject in ("I", "We", "You")]
    picked = [sentence.format(subject, "picked/pick/VBD", "chose/choose/VBD") for subject in ("I", "We")]
    (tmp_path / "en.conllu").write_text(conllu(*tried, *picked, sentence.format("You", "pick//VBP", "choose//VBP")))
    found = expressions_of(spark, tmp_path, tmp_path / "en.conllu", "en", min_frequency=3, patterns=["Coord"])
    assert set(found) == {"tried and tested", "pick and choose"}
