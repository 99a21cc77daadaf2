import numpy as np

from idiom_spark.classify import translated
from idiom_spark.classify.judge import along
from tests.classify.sample import use
from tests.support import frame


def test_a_use_is_labelled_where_its_links_and_the_ranking_agree(spark):
    cases = [(1, 0.2, "a"), (1, 6.0, "b"), (2, 0.2, "c"), (2, 6.0, "d"), (2, 2.0, "e"), (2, None, "f")]
    rows = [(id, number, 0, text, "0-1", surprisal) for number, (id, surprisal, text) in enumerate(cases)]
    both = frame(spark, "id long, parse_id long, positions long, context string, marks string, surprisal double", *rows)
    uses = translated.translated_uses(both.drop("surprisal"), both.drop("context", "marks"), plain=[1])
    assert [(each.text, each.label) for each in uses] == [("a", "literal"), ("d", "idiomatic")]


def test_the_corpus_decides_where_the_examples_cannot():
    vectors = np.array([[x, y, 0, 0] for x in (-1, 1) for y in (-1, 1)], float)
    uses = [use("<b>a</b>", label="idiomatic" if y > 0 else "literal") for _, y, _, _ in vectors]
    scores = along(vectors, translated.blended(np.array([1.0, 0, 0]), vectors, uses))
    assert np.allclose(scores * np.hypot(1, 0.3), [-1.3, -0.7, 0.7, 1.3])
