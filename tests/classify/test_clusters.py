"""Contexts, clusters and readings, without Spark."""

import random

import numpy as np
import pyarrow as pa
import pytest
from scipy import sparse

from idiom_spark.classify.clustering import repeated_bisection
from idiom_spark.classify.contexts import windows
from idiom_spark.classify.occurrences import Clustering, cluster_expressions
from idiom_spark.classify.readings import Translated, contrast
from idiom_spark.classify.tables import CONTEXTS, OCCURRENCE_LINKS
from idiom_spark.classify.uses import Use, marks_of
from idiom_spark.measures.association import Counts, log_likelihood
from idiom_spark.measures.vectors.space import unit
from idiom_spark.schemas import SENTENCES
from tests.classify.sample import ABSTRACT, CONCRETE, USE, filler
from tests.support import conllu, read_parses


def contexts_in(text):
    rows = pa.Table.from_pylist(read_parses(text), SENTENCES.arrow)
    for name, kind in (("key", pa.string()), ("positions", pa.int64())):
        values = [[each[name] for each in found or ()] for found in rows["occurrences"].to_pylist()]
        rows = rows.append_column(name, pa.array(values, pa.list_(kind)))
    rows = rows.append_column("is_own", pa.repeat(True, len(rows))).combine_chunks().to_batches()[0]
    found = windows(rows, pa.array(["NP-V\tLöffel/N\tabgeben/V"]), np.array([7]), {}).to_pylist()
    return [(Use("", "", row["context"], marks_of(row["marks"])).tagged(), row["words"].split("\t")) for row in found]


def test_a_context_has_30_words_on_each_side_across_sentences():
    ((text, words),) = contexts_in("# newdoc\n" + conllu(filler("a", 40), USE, filler("b", 5), filler("c", 40)))
    before, after = [f"a{n}" for n in range(11, 40)], [f"b{n}" for n in range(5)] + [f"c{n}" for n in range(25)]
    assert text.split() == [*before, "Er", "<b>gibt</b>", "den", "<b>Löffel</b>", "<b>ab</b>", *after]
    assert words == before + after


def test_a_context_ends_with_its_document_or_at_a_malformed_sentence():
    text = (
        conllu(filler("a", 2)) + "# newdoc\n" + conllu(USE, filler("b", 1)) + "1\tbroken\n\n" + conllu(filler("c", 2))
    )
    assert contexts_in(text) == [("Er <b>gibt</b> den <b>Löffel</b> <b>ab</b> b0", ["b0"])]


def test_log_likelihood_agrees_with_nsp():
    together, first, second, total = np.array([[10, 20, 20, 60], [7, 15334, 120, 191998]], float).T
    assert log_likelihood(Counts(together, (first, second), total)) == pytest.approx([3.669001403, -0.829802489])


def test_repeated_bisection_finds_three_directions():
    chance = np.random.default_rng(0)
    vectors = unit(np.repeat(np.eye(3), [30, 20, 10], axis=0) + chance.normal(0, 0.05, (60, 3)))
    assert repeated_bisection(vectors, 3, chance) == pytest.approx(np.eye(3), abs=0.05)


def one_word(translations):
    links = sparse.csr_array(np.eye(max(translations) + 1)[translations])
    return Translated(links, np.zeros(links.shape[1], int), np.full(len(translations), np.nan))


def test_entropy_is_in_nats():
    assert one_word(list(range(26))).entropy(np.ones((1, 26), bool)) == pytest.approx([3.2581], abs=1e-4)


def test_a_large_cluster_is_not_idiomatic_for_its_size():
    translated, is_large = one_word(list(range(100))), np.arange(100) < 90
    large, small = (contrast(translated, members, np.random.default_rng(0)) for members in (is_large, ~is_large))
    assert large.entropy - small.entropy == pytest.approx(np.log(9))
    assert large.entropy_corrected == pytest.approx(small.entropy_corrected)
    assert large.z == 0


def joined(rows):
    """Contexts with their links, as `clustered` hands them to its kernel."""
    columns = {field.name: field.type for table in (CONTEXTS, OCCURRENCE_LINKS) for field in table.arrow}
    return pa.RecordBatch.from_pylist(rows, pa.schema(columns))


def clustered(occurrences, is_idiom=True, guests=(), shuffle=0, **settings):
    """Each occurrence is its topic's words and its word's translation. Only `water` is usual."""
    chance = random.Random(0)
    rows = [
        {
            "id": 7,
            "part": 1,
            "line": line,
            "parse_id": line,
            "positions": 0,
            "words": "\t".join(chance.sample(topic, 5)),
        }
        | {"pairs": [{"language": "en", "targets": target}], "surprisal": 0.2 if target == "water" else 7.0}
        for line, (topic, target) in enumerate(occurrences)
    ]
    rows += [{"id": 7, "line": line, "words": words} for line, words in enumerate(guests)]
    random.Random(shuffle).shuffle(rows)
    (rows,) = cluster_expressions(joined(rows), {7} if is_idiom else set(), Clustering(**settings))
    return rows.to_pandas().sort_values(["part", "line"], ignore_index=True)


TWO = [(CONCRETE, "water")] * 15 + [(ABSTRACT, f"fail{n % 6}") for n in range(45)]


@pytest.mark.parametrize("settings", [{"order": "first"}, {"order": "second"}, {"clusters": 3}])
def test_the_cluster_with_varied_translations_is_idiomatic(settings):
    rows = clustered(TWO, **settings)
    assert rows["label"].tolist() == ["literal"] * 15 + ["idiomatic"] * 45
    assert set(rows["readings"]) == {2}
    literal = rows[rows["reading"] == "literal"].iloc[0]
    assert (literal["occurrences"], literal["entropy"], literal["translations"]) == (15, 0, "water (15)")
    assert set(literal["typical_words"].split(", ")) <= set(CONCRETE)


@pytest.mark.parametrize(
    ("first", "second", "is_idiom"), [("fail", "fail", True), ("flop", None, True), ("water", "water", False)]
)
def test_two_topics_are_one_reading_if_neither_or_both_are_translated_literally(first, second, is_idiom):
    rows = clustered([(CONCRETE, first)] * 30 + [(ABSTRACT, second or f"fail{n % 6}") for n in range(30)], is_idiom)
    assert set(rows["cluster"]) == {1, 2}
    assert set(zip(rows["readings"], rows["label"], strict=True)) == {(1, "idiomatic" if is_idiom else "literal")}


def test_an_occurrences_own_links_can_overrule_its_cluster():
    last = clustered([*TWO, (ABSTRACT, "water")]).iloc[-1]
    assert (last["cluster"], last["label"], last["surprisal"]) == (1, "literal", 0.2)


def test_a_few_occurrences_settle_nothing():
    assert clustered(TWO[12:18])["readings"].isna().all()


def test_a_guest_joins_a_cluster_and_changes_nothing():
    rows = clustered(TWO, guests=["Ente\tTeich", "Wahl\tneu"])
    assert rows[60:][["line", "label"]].to_numpy().tolist() == [[0, "literal"], [1, "idiomatic"]]
    columns = ["cluster", "label", "typicality", "occurrences", "entropy_corrected"]
    assert rows[:60][columns].equals(clustered(TWO)[columns])


def test_the_order_of_the_rows_does_not_matter():
    assert clustered(TWO, shuffle=1).equals(clustered(TWO, shuffle=2))


def test_occurrences_beyond_the_sample_are_labelled_too(monkeypatch):
    monkeypatch.setattr("idiom_spark.classify.occurrences.MAX_SAMPLE", 60)
    monkeypatch.setattr("idiom_spark.classify.clustering.CONTEXTS_AT_ONCE", 70)
    assert clustered(TWO * 4)["label"].tolist() == (["literal"] * 15 + ["idiomatic"] * 45) * 4


@pytest.mark.parametrize("words", [[""], ["", ""], ["a\tb"] * 5 + ["c"]])
def test_a_corpus_without_alignments_keeps_the_rankings_verdict(words):
    contexts = [
        {"id": 7, "part": 1, "line": n, "parse_id": n, "positions": 0, "words": each} for n, each in enumerate(words)
    ]
    (rows,) = cluster_expressions(joined(contexts), {7}, Clustering())
    assert {(row["label"], row["cluster"], row["readings"]) for row in rows.to_pylist()} == {("idiomatic", 1, None)}
