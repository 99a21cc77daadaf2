"""The command, on Spark."""

import json
import math
import random
from itertools import pairwise

import pandas as pd
import pytest

from idiom_spark.classify import contexts
from idiom_spark.cli import main
from idiom_spark.schemas import SENTENCES
from tests.classify.sample import ABSTRACT, CONCRETE, USE, filler, planted, use, write
from tests.support import conllu, read_parses, table, write_corpus

CONFIG = """
language = "de"
parses = "de.conllu"
[[alignments]]
language = "en"
source = "text.de"
target = "text.en"
links = "links.txt"
[candidates]
patterns = ["NP-V"]
[classify]
seed = 1
"""


@pytest.fixture
def run(spark, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("idiom_spark.cli.runner.start_spark", lambda *_: spark)

    def command(*words):
        # The shared JVM has another working folder.
        words = [tmp_path / word if before == "--out" else word for before, word in pairwise(["", *words])]
        assert main([*map(str, words), "--json"]) == 0, capsys.readouterr().err
        return json.loads(capsys.readouterr().out)

    return command


def test_train_label_evaluate_and_reuse(run, tmp_path):
    training = "--train", "train.tsv", "--method", "words"
    write(tmp_path / "train.tsv", planted(15, ["ins Wasser fallen", "auf dem Tisch liegen"]))
    uses = [
        *planted(3, seed=1),
        use("Die Ente ist vom Steg in den Teich, ins Wasser gefallen.", label="literal", id="unmarked"),
        use("Hier steht nichts davon.", label="idiomatic", id="lacking"),
    ]
    write(tmp_path / "uses.tsv", uses)
    counts = run("classify", "--input", "uses.tsv", *training, "--out", "out")
    assert (counts["method"], counts["language"], counts["unseen_uses"]) == ("words", "de", 3)
    assert "The first is lacking" in counts["warnings"][0]
    labels = pd.read_parquet("out/classify/latest/token_labels")
    assert labels["id"].tolist() == [each.id for each in uses]
    assert labels["label"].fillna("none").tolist() == [each.label for each in uses[:-1]] + ["none"]
    assert not run("classify", "--input", "uses.tsv", *training, "--out", "out")["is_new"]

    figures = run("evaluate", "out", "--gold", "uses.tsv")
    assert (figures["all"]["f1"], figures["unseen"]["uses"], figures["all"]["baseline"]["accuracy"]) == (1, 3, 7 / 11)
    run("classify", "--input", f"file:{tmp_path}/uses.tsv", "--model", "out", "--out", "again")
    assert pd.read_parquet("again/classify/latest/token_labels").equals(labels)


def test_a_named_expression_in_running_text(run, tmp_path):
    (tmp_path / "a.txt").write_text("Das Fest fiel ins Wasser. Es regnete.\nDer Ball ist ins Wasser gefallen.\n")
    run("classify", "--input", "a.txt", "--expression", "ins Wasser fallen", "--method", "cues", "--out", "out")
    labels = pd.read_parquet("out/classify/latest/token_labels")
    assert labels[["id", "method"]].to_numpy().tolist() == [["a.txt:1:1", "cues"], ["a.txt:2:1", "cues"]]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "name a corpus's CONFIG"),
        (["--input", "missing.tsv", "--method", "cues"], "missing.tsv cannot be read"),
        (["--input", "a.tsv", "--model", "a.npz", "--train", "b.tsv"], "--model is trained already"),
    ],
)
def test_mistakes_show_before_spark_starts(words, message, capsys, monkeypatch):
    monkeypatch.delattr("idiom_spark.cli.runner.start_spark")
    assert main(["classify", *words, "--out", "out"]) in (2, 3)
    assert message in capsys.readouterr().err


@pytest.mark.slow
def test_contexts_do_not_depend_on_the_blocks(spark, monkeypatch):
    def found(lines):
        monkeypatch.setattr(contexts, "BLOCK_LINES", lines)
        monkeypatch.setattr(contexts, "MARGIN_LINES", 60)
        rows = contexts.contexts(sentences, {"NP-V\tLöffel/N\tabgeben/V": 7}, [1], {})
        return sorted((row.part, row.line, row.context, row.marks) for row in rows.collect())

    text = "# newdoc\n" + conllu(*(sentence for n in range(12) for sentence in (filler(f"w{n}x", 12), USE)))
    rows = [row | {"part": part} for row in read_parses(text) for part in (1, 2)]
    sentences = spark.createDataFrame([[row.get(name) for name in SENTENCES.columns] for row in rows], SENTENCES.schema)
    whole = found(10_000)
    assert found(70) == whole
    assert [len(context.split()) for _, _, context, _ in whole[4:8] + whole[12:]] == [64] * 4 + [5] * 12


def planted_corpus(folder):
    """`Faden ziehen` has two readings and `Schritt halten` one. Their words also occur with other words."""
    chance, parses, sources, targets = random.Random(0), [], [], []
    kinds = [
        (20, "ziehen", "Faden", CONCRETE, ["pull thread"]),
        (40, "ziehen", "Faden", ABSTRACT, ["run show", "call shots", "wield power", "have control"]),
        (20, "halten", "Schritt", CONCRETE, ["keep pace"]),
        (20, "halten", "Schritt", ABSTRACT, ["keep up", "stay abreast", "match speed"]),
        (8, "ziehen", "Wagen", CONCRETE, ["pull cart"]),
        (8, "kaufen", "Faden", CONCRETE, ["buy thread"]),
        (8, "halten", "Glas", CONCRETE, ["hold glass"]),
        (8, "hören", "Schritt", CONCRETE, ["hear step"]),
    ]
    for count, verb, noun, topic, translations in kinds:
        for _ in range(count):
            others = [*chance.sample(topic, 4), f"<i>{len(parses)}"]
            words = [f"{verb}//VERB/0/root", f"{noun}//NOUN/1/obj", *(f"{word}//NOUN/1/dep" for word in others)]
            parses.append(" ".join(words))
            sources.append(" ".join([verb, noun, *others]))
            targets.append(f"{chance.choice(translations)} " + " ".join(others))
    links = "0-0 1-1 2-2 3-3 4-4 5-5 6-6\n" * len(parses)
    texts = {"text_de": "\n".join(sources) + "\n", "text_en": "\n".join(targets) + "\n", "links_txt": links}
    return write_corpus(folder, CONFIG, de_conllu=conllu(*parses), **texts)


@pytest.mark.slow
def test_a_corpus_with_planted_readings(run, tmp_path, capsys):
    config = planted_corpus(tmp_path / "corpus")
    (tmp_path / "list.txt").write_text("die Fäden ziehen\nSchritt halten\nLuft holen\n", encoding="utf-8")
    settings = ["--set", "ranking.min_score=-9", "--out", "out"]
    counts = run("classify", config, "--expressions", "list.txt", *settings)
    assert counts["expressions"] == {"one_reading": 1, "two_readings": 1, "too_few_aligned": 0}
    assert counts["missing"] == ["Luft holen"]
    rows = table(counts["release"], "token_clusters").sort_values("line")
    assert rows["label"].tolist() == ["literal"] * 20 + ["idiomatic"] * 80
    assert rows["readings"].tolist() == [2] * 60 + [1] * 40
    # Elsewhere each word has 8 links, all to the translation that it has here. That has 28 of the 924 links.
    assert rows["surprisal"].iloc[0] == pytest.approx(-math.log((8 + 28 / 924) / 9))
    page = (tmp_path / "out/classify/latest/report.html").read_text(encoding="utf-8")
    assert "<mark>ziehen</mark> <mark>Faden</mark>" in page
    assert "&lt;i&gt;" in page
    assert "<i>" not in page
    assert main(["convert", "out", "--to", "sval", "--format", "sval"]) == 0
    assert sorted(file.read_text().count("<instance") for file in (tmp_path / "sval").iterdir()) == [40, 60]

    capsys.readouterr()
    uses = [
        use("Das Kind am Ufer zog den Faden ins Boot.", "Faden ziehen", id="a"),
        use("Die Partei zieht bei der Reform die Fäden.", "Faden ziehen", id="b"),
        use("Die Partei hält mit der Reform Schritt.", "Schritt halten", id="c"),
        use("Die Partei holt Luft.", "Luft holen", id="d"),
    ]
    write(tmp_path / "uses.tsv", uses)
    release = run("classify", config, "--input", "uses.tsv", "--method", "clusters", *settings)["release"]
    labels = table(release, "token_labels")
    assert labels["method"].tolist() == ["clusters"] * 3 + ["cues"]
    assert labels["label"].tolist()[:3] == ["literal", "idiomatic", "idiomatic"]
