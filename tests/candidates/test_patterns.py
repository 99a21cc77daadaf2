# ruff: noqa: E501  (one parsed sentence a line)
import pytest

from idiom_spark.text.languages import load_language
from tests.support import conllu, found, read_parses

TIGER = {
    "modal and perfect": ("Er//PPER/2/sb muss/müssen/VMFIN/0/root Kritik//NN/2/oa geübt/üben/VVPP/5/oc haben//VAINF/2/oc", ["Kritik üben"]),
    "passive": ("Fragen/Frage/NN/2/sb sind/sein/VAFIN/0/root gestellt/stellen/VVPP/4/oc worden/werden/VAPP/2/oc", ["Frage stellen"]),
    "state passive": ("Weichen/Weiche/NN/2/sb sind/sein/VAFIN/0/root gestellt/stellen/VVPP/2/pd", ["Weiche stellen"]),
    "modal passive": ("Kritik//NN/2/sb ist/sein/VAFIN/0/root zu//PTKZU/4/pm üben//VVINF/2/oc", ["Kritik üben"]),
    "future is no passive": ("Gäste/Gast/NN/2/sb werden//VAFIN/0/root kommen//VVINF/2/oc", []),
    "future perfect is no passive": ("Gäste/Gast/NN/2/sb werden//VAFIN/0/root gekommen/kommen/VVPP/4/oc sein//VAINF/2/oc", []),
    "relative clause": ("Rolle//NN/0/root die/der/PRELS/4/oa er//PPER/5/sb gespielt/spielen/VVPP/5/oc hat/haben/VAFIN/1/rc", ["Rolle spielen"]),
    "relative with preposition": ("Schluss//NN/0/root zu//APPR/5/mo dem/der/PRELS/2/nk wir//PPER/5/sb kommen//VVFIN/1/rc", ["zu Schluss kommen"]),
    "demonstrative in a relative clause": ("Mann//NN/0/root der//PRELS/4/sb das/der/PDS/4/oa sagt/sagen/VVFIN/1/rc", []),
    "dass clause": ("Er//PPER/2/sb hat/haben/VAFIN/0/root Angst//NN/2/oa dass//KOUS/7/cp sie//PPER/7/sb Kritik//NN/7/oa übt/üben/VVFIN/2/oc", ["Angst haben", "Kritik üben"]),
    "coordinated nouns": ("Tür//NN/4/oa und//KON/1/cd Tor//NN/2/cj öffnen//VVINF/0/root", ["Tor öffnen", "Tür öffnen"]),
    "coordinated verbs": ("Fragen/Frage/NN/2/oa stellen//VVINF/0/root und//KON/2/cd klären//VVINF/3/cj", ["Frage klären", "Frage stellen"]),
    "coordinated phrases": ("in//APPR/6/mo Kraft//NN/1/nk und//KON/1/cd zu//APPR/3/cj Tage/Tag/NN/4/nk treten//VVINF/0/root", ["in Kraft treten", "zu Tag treten"]),
    "particle": ("Er//PPER/2/sb schiebt/schieben/VVFIN/0/root Riegel//NN/2/oa vor//ADV/2/svp", ["Riegel vorschieben"]),
    "fused phrase": ("Er//PPER/2/sb stellt/stellen/VVFIN/0/root es//PPER/2/oa infrage//PTKVZ/2/svp", ["in Frage stellen"]),
    "phrase on a noun": ("Er//PPER/2/sb liest/lesen/VVFIN/0/root Bücher/Buch/NN/2/oa über//APPR/3/mnr Kunst//NN/4/nk", ["Buch lesen"]),
    "passive agent": ("Es//PPER/2/sb wird/werden/VAFIN/0/root vom/von/APPRART/5/sbp Rat//NN/3/nk geprüft/prüfen/VVPP/2/oc", []),
}  # fmt: skip
UD = {
    "contraction": ("Wir//PRON/2/nsubj kommen//VERB/0/root zum+2 zu//ADP/5/case dem/der/DET/5/det Schluß//NOUN/2/obl:arg", ["zu Schluss kommen"]),
    "passive": ("Fragen/Frage/NOUN/3/nsubj:pass werden//AUX/3/aux:pass gestellt/stellen/VERB/0/root", ["Frage stellen"]),
    "relative clause": ("Rolle//NOUN/0/root die/der/PRON/4/obj er//PRON/4/nsubj spielt/spielen/VERB/1/acl", ["Rolle spielen"]),
    "copula": ("Er//PRON/5/nsubj ist/sein/AUX/5/cop in//ADP/5/case der//DET/5/det Lage//NOUN/0/root", ["in Lage sein"]),
    "coordination": ("unter//ADP/2/case Dach//NOUN/5/obl und//CCONJ/4/cc Fach//NOUN/2/conj bringen//VERB/0/root", ["unter Dach bringen", "unter Fach bringen"]),
    "particle": ("Er//PRON/2/nsubj schiebt/schieben/VERB/0/root Riegel//NOUN/2/obj vor//ADP/2/compound:prt", ["Riegel vorschieben"]),
}  # fmt: skip
CLEARNLP = {
    "phrase": ("We//PRON/2/nsubj bear//VERB/0/ROOT it//PRON/2/dobj in//ADP/2/prep mind//NOUN/4/pobj", ["bear in mind"]),
    "passive": ("Steps/step/NOUN/3/nsubjpass were/be/AUX/3/auxpass taken/take/VERB/0/ROOT", ["take step"]),
    "relative clause": ("role//NOUN/0/ROOT that//PRON/4/dobj we//PRON/4/nsubj play//VERB/1/relcl", ["play role"]),
    "bare relative clause": ("role//NOUN/0/ROOT we//PRON/3/nsubj play//VERB/1/relcl", ["play role"]),
    "adverbial relative clause": ("day//NOUN/0/ROOT when//SCONJ:WRB/4/advmod we//PRON/4/nsubj play//VERB/1/relcl", []),
    "participle": ("steps/step/NOUN/0/ROOT taken/take/VERB:VBN/1/acl by//ADP/2/agent us//PRON/3/pobj", ["take step"]),
    "particle": ("They//PRON/2/nsubj carry//VERB/0/ROOT out//ADP/2/prt checks/check/NOUN/2/dobj", ["carry out check"]),
}  # fmt: skip


@pytest.mark.parametrize(
    ("language", "sentence", "expected"),
    [
        pytest.param(language, *case, id=f"{scheme}: {name}")
        for scheme, language, cases in (("TIGER", "de", TIGER), ("UD", "de", UD), ("ClearNLP", "en", CLEARNLP))
        for name, case in cases.items()
    ],
)
def test_verb_patterns(language, sentence, expected):
    assert found(sentence, language) == expected


@pytest.mark.parametrize(
    ("language", "pattern", "sentence", "expected"),
    [
        ("de", "A-N", "in//APPR/0/root erster/erst/ADJA/1/nk Linie//NN/1/nk", ["erst Linie"]),
        ("de", "N-N", "der//ART/2/nk Sündenbock//NN/0/root der//ART/4/nk Gemeinschaft//NN/2/ag", ["Sünde Bock"]),
        ("de", "V-Prt", "Er//PPER/2/sb gibt/geben/VVFIN/0/root auf//PTKVZ/2/svp", ["auf geben"]),
        ("en", "N-N", "a//DET/3/det flea//NOUN/3/compound market//NOUN/0/root", ["flea market"]),
        ("en", "A-N", "a//DET/3/det melting/melt/VERB/3/amod pot//NOUN/0/root", ["melting pot"]),
        ("en", "V-Prt", "We//PRON/2/nsubj gave/give/VERB/0/root up//ADP/2/compound:prt", ["give up"]),
        ("es", "A-N", "oveja//NOUN/0/root negra/negro/ADJ/1/amod", ["oveja negro"]),
        ("es", "NP-V", "tomó/tomar/VERB/0/root el//DET/3/det pelo//NOUN/1/obj", ["tomar pelo"]),
    ],
)
def test_other_patterns_and_languages(language, pattern, sentence, expected):
    assert found(sentence, language, pattern) == expected


def test_a_pattern_from_the_config():
    genitive = {"name": "N-Gen", "words": [{"class": "noun"}, {"class": "noun", "head": 1, "relation": "genitive"}]}
    lassen = {
        "name": "V-lassen",
        "words": [{"class": "verb", "head": 2, "relation": "OC"}, {"class": "verb", "lemmas": "Lassen"}],
    }
    sentence = "Stein//NN/4/oa des/der/ART/3/nk Anstoßes/Anstoß/NN/1/ag liegen//VVINF/5/oc lassen//VVINF/6/oc will/wollen/VMFIN/0/root"
    (row,) = read_parses(conllu(sentence), patterns=[genitive, lassen], candidates={"patterns": ["N-Gen", "V-lassen"]})
    assert [each["key"] for each in row["occurrences"]] == ["N-Gen\tStein/N\tAnstoß/N", "V-lassen\tliegen/V\tlassen/V"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *[("Schluß", "schluss"), ("Anlaß", "anlass"), ("Prozeß", "prozess"), ("bewußt", "bewusst"), ("läßt", "lässt")],
        *[("Potential", "potenzial"), ("selbständig", "selbstständig"), ("Tip", "tipp")],
        *[
            (word, word)
            for word in ("maß", "fuß", "spaß", "stoßen", "schließen", "buße", "muße", "gefäß", "größe", "tippen")
        ],
    ],
)
def test_old_spelling_becomes_new(old, new):
    assert load_language("de-AT").modernise(old) == new


@pytest.mark.parametrize(
    ("language", "pattern", "sentence", "expected"),
    [
        ("de", "Coord", "mit//APPR/0/root Haut//NN/1/nk und//KON/2/cd Haaren/Haar/NN/3/cj", ["Haut und Haar"]),
        ("de", "Adv-V", "Er//PPER/2/sb hat/haben/VAFIN/0/root ernst//ADJD/2/mo gemacht/machen/VVPP/2/oc", ["ernst machen"]),
        ("de", "S-V", "Der//ART/2/nk Groschen//NN/3/sb ist/sein/VAFIN/0/root gefallen/fallen/VVPP/3/oc", ["Groschen fallen"]),
        ("de", "V-V", "Er//PPER/2/sb gibt/geben/VVFIN/0/root zu//PTKZU/4/pm denken//VVINF/2/oc", ["zu denken geben"]),
        ("de", "Obl-V", "kennt/kennen/VVFIN/0/root Rom//NE/1/oa wie//KOKOM/4/cm Westentasche//NN/2/cc", ["rom kennen", "wie Westentasche kennen"]),
        ("en", "N-PP", "food//NOUN/0/ROOT for//ADP/1/prep thought//NOUN/2/pobj", ["food for thought"]),
        ("en", "Obl-V", "got/get/VERB/0/ROOT out//ADP/1/prep of//ADP/2/prep hand//NOUN/3/pobj", ["get out of hand"]),
        ("en", "Coord", "ins//NOUN/0/ROOT and//CCONJ/1/cc outs//NOUN/1/conj", ["ins and outs"]),
        ("fr", "N-PP", "point//NOUN/0/root de//ADP/3/case vue//NOUN/1/nmod", ["point de vue"]),
        ("fr", "Obl-V", "étude//NOUN/0/root menée/mener/VERB/1/acl", ["mener étude"]),
        ("fi", "Obl-V", "otti/ottaa/VERB/0/root huomioon/huomio/NOUN/1/obl", ["ottaa huomio"]),
        ("es", "PP-V", "llevó/llevar/VERB/0/root a//ADP/3/case cabo//NOUN/1/compound", ["llevar a cabo"]),
        ("nl", "PP-V", "kwam/komen/VERB/0/root tot//ADP/1/compound:prt stand//NOUN/2/fixed", ["tot stand komen"]),
        ("nl", "V-Prt", "belt/opbellen/VERB/0/root op//ADP/1/compound:prt", ["op bellen"]),
    ],
)  # fmt: skip
def test_any_two_content_words_whatever_the_treebank_calls_their_edge(language, pattern, sentence, expected):
    assert found(sentence, language, pattern) == expected


def test_a_users_pattern_takes_the_place_of_a_broad_one_of_its_name():
    words = [{"class": "adjective", "head": 2, "relation": "adverb"}, {"class": "verb", "lemmas": "nehmen"}]
    sentence = "nimmt/nehmen/VVFIN/0/root ernst//ADJD/1/mo heute//ADV/1/mo"
    (row,) = read_parses(conllu(sentence), patterns=[{"name": "Adv-V", "words": words}])
    assert [each["key"] for each in row["occurrences"]] == ["Adv-V\ternst/A\tnehmen/V"]
