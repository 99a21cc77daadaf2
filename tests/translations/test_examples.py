import numpy as np
import pyarrow as pa

from idiom_spark.schemas.packed import GAP, MARK, POSITION_BITS, TOKEN_RECORD
from idiom_spark.translations.gdex import choose, penalties
from idiom_spark.translations.marks import source_texts, target_texts


def spans(texts, marks):
    text = texts[0].as_py()
    return [text[slice(*map(int, span.split("-")))] for span in marks[0].as_py().split()]


def test_source_marks_count_code_points_and_cover_contractions_and_particles():
    tokens = np.zeros(7, TOKEN_RECORD)
    tokens["surface_width"][3], tokens["verb"][5] = -1, -4
    text, positions = pa.array(["😀 \tnimmt \tzum \t\tMaß \tan\t. "]), np.array([3 | 1 << POSITION_BITS])
    texts, marks = source_texts(text, pa.array([tokens.tobytes()]), positions, np.array([2]))
    assert texts.to_pylist() == ["😀 nimmt zum Maß an."]
    assert marks.to_pylist() == ["2-7 8-11 16-18"]


def test_targets_are_detokenised_and_marked_where_the_passage_lies():
    target = "a role ( it &apos;s &quot; key &quot; ) , we play l' x @-@ y , a role ."
    passage = f"we {MARK}play l' {GAP} {MARK}a {MARK}role ."
    texts, marks = target_texts(pa.array([target]), pa.array([passage]))
    assert texts.to_pylist() == ["""a role (it's "key"), we play l'x-y, a role."""]
    assert spans(texts, marks) == ["play", "a", "role"]
    assert marks[0].as_py().endswith("36-37 38-42")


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
