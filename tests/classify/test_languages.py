"""The sentences are model-written."""

import pytest

from idiom_spark.errors import InputError
from idiom_spark.pipelines.label_inputs import Request, read_inputs
from tests.classify.sample import planted, use, write

ENGLISH = [
    use(f"{who} <b>spilled</b> the <b>beans</b> {where}.", "spill the beans", label, f"{who}-{label}")
    for who in ["She", "The waiter", "My little brother"]
    for where, label in [("on the kitchen floor", "literal"), ("about their secret plans", "idiomatic")]
]


@pytest.fixture
def german(tmp_path):
    return str(write(tmp_path / "de.tsv", planted(6)))


@pytest.fixture
def english(tmp_path):
    return str(write(tmp_path / "en.tsv", ENGLISH))


def test_uses_in_another_language_are_refused(german):
    with pytest.raises(InputError, match=r"de\.tsv: the text is in German \(`de`\), but French"):
        read_inputs(Request(input=german, language="fr", method="cues"))
    assert read_inputs(Request(input=german, language="deu", method="cues")).request.language == "de"


def test_running_text_in_another_language_is_refused(tmp_path):
    (tmp_path / "a.txt").write_text("\n".join(each.text for each in ENGLISH))
    with pytest.raises(InputError, match=r"a\.txt: the text is in English"):
        read_inputs(Request(input=str(tmp_path / "a.txt"), expressions=["spilled beans"], language="de", method="cues"))


def test_a_training_file_in_another_language_is_refused(german, english):
    with pytest.raises(InputError, match=r"en\.tsv: the text is in English"):
        read_inputs(Request(input=german, train=[german, english], language="de", method="words"))


def test_an_encoder_may_be_trained_in_another_language(german, english, tmp_path):
    inputs = read_inputs(Request(input=german, train=[english], language="de", encoder=str(tmp_path)))
    assert (inputs.request.language, inputs.training_language) == ("de", "en")
