"""From parses to expressions: repaired lemmas, citation forms and fixedness."""

import math

import pytest

from idiom_spark.candidates.patterns import patterns_of
from idiom_spark.candidates.repairs import repairs, vocabulary
from idiom_spark.candidates.types import types, wordings
from idiom_spark.config import Config
from idiom_spark.measures.fixedness import profiles, variants
from idiom_spark.schemas import SENTENCES, TYPES, VARIANTS
from tests.support import conllu, frame_of, read_parses

LIES = "{0}//PPER/2/sb liegt/liegen/VVFIN/0/root am/an/APPRART/2/mo Herzen/{1}/NN/3/nk"
GIVES = "{}//PPER/2/sb gibt/geben/VVFIN/0/root grünes/grün/ADJA/4/nk Licht//NN/2/oa"
HITS = "{}//PPER/2/sb trifft/treffen/VVFIN/0/root den/der/ART/4/nk Nagel//NN/2/oa"
HITS += " auf//APPR/2/mo den/der/ART/7/nk Kopf//NN/5/nk"
CORPUS = [
    *(LIES.format(*each) for each in (("Es", "Herz"), ("Sie", "Herz"), ("Er", "Herzen"))),
    *(template.format(subject) for template in (GIVES, HITS) for subject in ("Er", "Sie", "Es")),
    *["Der/der/ART/2/nk Antrag//NN/3/sb wird/werden/VAFIN/0/root gestellt/stellen/VVPP/3/oc"] * 3,
    "Er//PPER/2/sb stellt/stelln/VVFIN/0/root einen/ein/ART/4/nk Antrag//NN/2/oa",
    "Wir//PPER/2/sb legen//VVFIN/0/root unser//PPOSAT/4/nk Veto//NN/2/oa ein//PTKVZ/2/svp",
]


@pytest.fixture(scope="module")
def found(spark):
    worded = wordings(frame_of(spark, SENTENCES, read_parses(conllu(*CORPUS)))).localCheckpoint()
    patterns = patterns_of(Config(language="de", parses="a.conllu"))
    kept = TYPES.conform(
        types(worded, repairs(vocabulary(worded, "de")).localCheckpoint(), patterns, False)
    ).localCheckpoint()
    varied = VARIANTS.conform(variants(worded, kept)).localCheckpoint()
    return {row.lemmas: row for row in profiles(worded, kept, varied, kept.localCheckpoint(), "de").collect()}


def test_lemmatiser_errors_join_their_expression(found):
    assert {lemmas: row.frequency for lemmas, row in found.items() if "Herz" in lemmas or "Antrag" in lemmas} == {
        "an Herz liegen": 3,
        "Antrag stellen": 4,
    }


@pytest.mark.parametrize(
    ("lemmas", "expression"),
    [
        ("an Herz liegen", "am Herzen liegen"),
        ("Antrag stellen", "einen Antrag stellen"),  # the passive's nominative is more frequent
        ("Licht geben", "grünes Licht geben"),
        ("Nagel treffen", "den Nagel auf den Kopf treffen"),
        ("auf Kopf treffen", "den Nagel auf den Kopf treffen"),
        ("Veto einlegen", "sein Veto einlegen"),
        ("ein legen", "einlegen"),
    ],
)
def test_citation_forms(found, lemmas, expression):
    assert found[lemmas].expression == expression


def test_fixedness_by_hand(found):
    """Of 11 NP-V occurrences, the 3 definite passives and the 1 indefinite active are all `Antrag stellen`."""
    row = found["Antrag stellen"]
    assert row.variant_entropy == pytest.approx(-0.75 * math.log(0.75) - 0.25 * math.log(0.25))
    assert row.syntactic_fixedness == pytest.approx(math.log(11 / 4))
    assert (row.definite_share, row.repetition) == (0.75, 0.5)
    assert found["Licht geben"].modifiability == 0
    assert found["auf Kopf treffen"].partner.value == "NP-V\tNagel/N\ttreffen/V"
