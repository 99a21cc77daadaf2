"""The real corpora: they join, and the ranking keeps its quality."""

import gzip
from collections import Counter

import pytest

from idiom_spark import api
from idiom_spark.evaluation.gold import read_gold
from idiom_spark.evaluation.scoring import Settings, evaluate
from idiom_spark.store.published import open_release
from tests.pipelines.test_join import alignment, links_of, run, texts
from tests.support import table, unzipped

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("partitioned")]


def test_german_europarl(spark, data, tmp_path):
    release = open_release(
        api.rank(spark, data / "europarl-de/corpus.toml", tmp_path, ["dictionary.max_expressions=1000"])
    )
    assert all(each["joined"] >= 0.999 * each["pairs"] for each in release.manifest["counts"]["languages"].values())
    figures = evaluate(release, read_gold(data / "gold/krenn-pp-verb.tsv"), Settings(resamples=10))["results"]
    (score,) = (
        each
        for each in figures
        if (each["measure"], each["pattern"], each["target"], each["metric"])
        == ("score", "PP-V", "idiom+svc", "average_precision")
    )
    assert score["value"] >= 0.88
    ranked = table(release.folder, "rankings").sort_values("idiom_score", ascending=False)
    best = set(ranked.query("kind == 'idiom'").head(50)["expression"])
    assert best >= {"etw. an den Tag legen", "etw. unter die Lupe nehmen", "auf der Hand liegen", "nach wie vor"}
    kinds = ranked.set_index("expression")["kind"]
    assert kinds[["das Vereinigte Königreich", "der Nahe Osten"]].tolist() == ["name", "name"]
    translations = (
        table(release.folder, "translations")
        .query("language == 'en' and rank <= 2")
        .groupby("lemmas")["translation"]
        .agg(set)
    )
    assert translations["Rolle spielen"] == {"play a role", "play a part"}
    assert translations["in Kraft treten"] == {"enter into force", "come into force"}


def test_repeated_sentences_count_in_the_frequency_and_once_as_evidence(spark, data, tmp_path):
    folder = data / "europarl-en"
    release = api.rank(
        spark, folder / "corpus.toml", tmp_path, ["dictionary.enabled=false", "candidates.patterns=NP-V"]
    )
    pairs = unzipped(folder / "en-fr/text.en.gz").decode().splitlines()
    assert open_release(release).manifest["counts"]["languages"]["fr"]["joined"] == len(pairs)
    repeats = Counter(pairs)["the debate is closed ."]
    (closed,) = table(release, "rankings").query("lemmas == 'close debate'").itertuples()
    mentions = sum("debate" in line and " clos" in line for line in pairs)
    assert closed.aligned <= mentions - repeats + 7  # it has seven translations
    assert repeats <= closed.frequency
    assert closed.rank > 100, "boilerplate is no idiom"


def test_ud_german_joins_with_surface_tokens_and_with_words(spark, data, tmp_path):
    """Each token is linked to itself, so each word must get its own form or its contraction's."""
    text = gzip.decompress((data / "ud-pud/de.conllu.gz").read_bytes()).decode()
    surface, words = [], []
    for block in text.strip().split("\n\n"):
        rows = [line.split("\t")[:2] for line in block.splitlines() if line[0] != "#"]
        inside = {
            str(n) for id_, _ in rows if "-" in id_ for n in range(int(id_.split("-")[0]), int(id_.split("-")[1]) + 1)
        }
        surface.append([form.replace(" ", "") for id_, form in rows if id_ not in inside and "." not in id_])
        words.append([form.replace(" ", "") for id_, form in rows if id_.isdigit()])
    doubled = [first + second for first, second in zip(surface[::2], surface[1::2], strict=True)]
    files = {}
    for language, lines in (("aa", surface), ("bb", words), ("cc", doubled)):
        files |= texts(
            language,
            *((" ".join(line), " ".join(line), " ".join(f"{i}-{i}" for i in range(len(line)))) for line in lines),
        )
    corpus = run(spark, tmp_path, "".join(map(alignment, ("aa", "bb", "cc"))), a_conllu=text, **files)
    assert [each["joined"] for each in corpus.summary["languages"].values()] == [1000, 1000, 500]
    by_surface, by_words = links_of(corpus, "aa"), links_of(corpus, "bb")
    assert by_surface == links_of(corpus, "cc")
    assert by_surface.total() == by_words.total()
    assert (
        by_surface["zu", "zum"]
        == by_surface["der", "zum"]
        == sum(token.lower() == "zum" for line in surface for token in line)
    )
    assert not any(target is None for _, target in by_words)
