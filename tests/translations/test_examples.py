import numpy as np
import pyarrow as pa
import pytest

from idiom_spark.execution.arrays import Coded, unpack
from idiom_spark.schemas.packed import POSITION_BITS, TOKEN_RECORD
from idiom_spark.translations.gdex import choose, penalties
from idiom_spark.translations.marks import detokenised, running_texts, source_marks, token_marks


def test_source_marks_count_code_points_and_cover_contractions_and_particles():
    tokens = np.zeros(7, TOKEN_RECORD)
    tokens["surface_width"][3], tokens["verb"][5] = -1, -4
    text, positions = pa.array(["😀 \tnimmt \tzum \t\tMaß \tan\t. "]), np.array([3 | 1 << POSITION_BITS])
    parses = pa.record_batch({"text": text, "tokens": [tokens.tobytes()]})
    assert running_texts(text).to_pylist() == ["😀 nimmt zum Maß an."]
    assert source_marks(parses, np.array([0]), positions, np.array([2])).to_pylist() == ["2-7 8-11 16-18"]


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("""a role ( it 's " key " ) , we play .""", """a role (it's "key"), we play."""),
        ("Do n't pay $ 5 .", "Don't pay $5."),
        ("qu' il garde à l ' esprit", "qu'il garde à l'esprit"),
        ("europe ' s role and / or", "europe's role and/or"),
        ("我们 发挥 作用 。", "我们发挥作用。"),
    ],
)
def test_targets_are_detokenised(tokens, text):
    assert detokenised(pa.array([tokens, tokens])).to_pylist() == [text, text]


def test_token_marks_count_code_points_and_are_left_out_where_the_text_has_other_letters():
    strings, offsets = unpack(pa.array(["é role , a role !", "a role ..."]), " ")
    texts, owner, shown = pa.array(["é role, a role\u00a0!", "a role…"]), np.array([0, 0, 0, 1]), np.array([5, 4, 3, 7])
    assert token_marks(texts, Coded.of(strings), offsets, owner, shown, 2).to_pylist() == ["8-9 10-14 15-16", None]


def test_a_whole_short_self_contained_sentence_is_best():
    sentences = [
        "Der Sport spielt bei uns eine Rolle .",
        "Dabei spielt Sport bei uns eine Rolle .",
        "und Sport spielt bei uns eine Rolle",
        "Sport spielt eine Rolle .",
        "Der Sport spielt bei uns ( Artikel 5 ) eine Rolle .",
        "Der Sport spielt " + "sehr " * 20 + "mit .",
    ]
    scores = penalties(pa.array([each.replace(" ", " \t") for each in sentences]), pa.nulls(6, pa.string()), "de")
    assert scores[0] == 0
    assert all(scores[1:] > 0)


def test_examples_cover_the_translations_and_skip_near_duplicates():
    options = [(3, 1, "a b c d e"), (4, 1, "a b c d e f"), (9, 1, "g h i"), (0, 2, "j k l"), (1, 2, "m n o")]
    assert list(choose(options, 4)) == [0, 3, 4, 2]
