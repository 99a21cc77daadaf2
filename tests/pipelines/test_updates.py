"""A corpus that grows, is corrected and shrinks gives what a fresh run gives."""

import json

import pytest

from idiom_spark import api
from idiom_spark.store.published import open_release
from tests.support import ROOT, assert_same_tables, table, write_corpus

CONFIG = """language = "de"
parses = "*.conllu"
candidates = { min_frequency = 3 }
[[alignments]]
language = "en"
source = "*.de"
target = "*.en"
links = "*.links"
"""
# Only without wordings are the links of earlier parts kept, and a run is much quicker.
PLAIN = CONFIG.replace("min_frequency = 3", "min_frequency = 3, wordings = false")
TABLES = ("rankings", "alignment_scores", "link_lexicon", "alignment_collections", "translations", "examples")


def files_of(name, lines, parsed):
    folder = ROOT / "conf/example"
    texts = {"de": "text.de", "en": "text.en", "links": "links.fwd"}
    files = {
        f"{name}_{role}": "".join((folder / "de-en" / file).read_text().splitlines(True)[lines])
        for role, file in texts.items()
    }
    return files | {f"{name}_conllu": "\n\n".join((folder / "de.conllu").read_text().split("\n\n")[parsed])}


@pytest.mark.slow
def test_added_corrected_and_removed_parts(spark, tmp_path):
    folder, out = tmp_path / "corpus", tmp_path / "out"
    # The pairs 350 to 400 find their parses only when part c arrives.
    config = write_corpus(
        folder, PLAIN, **files_of("a", slice(200), slice(200)), **files_of("b", slice(200, 400), slice(200, 350))
    )
    api.rank(spark, config, out)

    write_corpus(folder, PLAIN, **files_of("c", slice(400, 500), slice(350, 500)))
    grown = api.rank(spark, config, out)
    assert_same_tables(grown, api.rank(spark, config, tmp_path / "fresh"), TABLES)
    assert "entered" in set(table(grown, "changes")["change"])

    write_corpus(folder, PLAIN, **files_of("d", slice(500, 680), slice(500, 680)))
    earlier_links = set(out.glob("cache/links/*/*"))
    assert all(
        str(batch.relative_to(out)) in open_release(api.rank(spark, config, out)).manifest["cache"]
        for batch in sorted(earlier_links)[1:]
    )

    for file in folder.glob("a.*"):
        file.unlink()
    (folder / "c.en").write_text((folder / "c.en").read_text().replace("the ", "this "))
    parsed = set(out.glob("cache/sentences/*/*"))
    shrunk = api.rank(spark, config, out)
    assert set(out.glob("cache/sentences/*/*")) == parsed
    assert_same_tables(shrunk, api.rank(spark, config, tmp_path / "fresh again"), TABLES)
    assert "left" in set(table(shrunk, "changes")["change"])


@pytest.mark.slow
def test_another_ranking_adds_only_the_entries_that_it_lacks(spark, tmp_path):
    config = write_corpus(tmp_path, PLAIN, **files_of("a", slice(680), slice(680)))
    first = api.rank(spark, config, tmp_path / "out", ["dictionary.max_expressions=20"])
    settings = ["dictionary.max_expressions=20", "ranking.by=frequency"]
    second = api.rank(spark, config, tmp_path / "out", settings)
    assert_same_tables(second, api.rank(spark, config, tmp_path / "fresh", settings), TABLES)
    before, after = (set(table(release, "examples")["lemmas"]) for release in (first, second))
    batches = sorted(tmp_path.glob("out/cache/translated_uses/*/*/_manifest.json"))
    assert [len(json.loads(batch.read_text())["parts"]) for batch in batches] == [20, len(after - before)]
    assert 0 < len(after - before) < 20


def test_an_update_that_repeats_old_sentences_equals_a_fresh_run(spark, tmp_path):
    config = write_corpus(tmp_path, CONFIG + "[dictionary]\nenabled = false\n", **files_of("b", slice(400), slice(350)))
    api.rank(spark, config, tmp_path / "out")
    write_corpus(tmp_path, config.read_text(), **files_of("a", slice(300, 680), slice(300, 680)))
    grown = api.rank(spark, config, tmp_path / "out")
    assert_same_tables(grown, api.rank(spark, config, tmp_path / "fresh"), (*TABLES[:4], "idiom_signals", "variants"))
    batches = [
        json.loads(each.read_text())["parts"] for each in tmp_path.glob("out/cache/sentences/*/*/_manifest.json")
    ]
    assert list(map(len, batches)) == [1, 1]


@pytest.mark.slow
def test_no_candidates_is_an_empty_ranking(spark, tmp_path):
    config = write_corpus(tmp_path, CONFIG, **files_of("a", slice(20), slice(20)))
    rankings = table(api.rank(spark, config, tmp_path / "out", ["candidates.min_frequency=99"]), "rankings")
    assert rankings.empty
    assert "idiom_score" in rankings
