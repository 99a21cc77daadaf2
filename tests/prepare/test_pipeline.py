"""The whole job, with spaCy's small German model."""

import gzip
import json
import re
import shutil
import tomllib
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from chispa import assert_df_equality

from idiom_spark.cli import main
from idiom_spark.config.loading import load_config
from idiom_spark.errors import InputError
from idiom_spark.execution.frames import small_table
from idiom_spark.pipelines import prepare_parses
from idiom_spark.pipelines.prepare import prepare
from idiom_spark.pipelines.prepare_links import saved_priors
from idiom_spark.prepare import checks
from idiom_spark.prepare.chunks import Chunk, Origin, written_sentences
from idiom_spark.prepare.config import Aligning, PrepareConfig
from idiom_spark.prepare.parsing import UNUSED, load_model, parse
from idiom_spark.prepare.shortcuts import speed_up
from idiom_spark.prepare.tables import PARSES
from idiom_spark.store.additions import Additions
from idiom_spark.store.files import Files, local_path
from idiom_spark.store.prune import prune
from tests.prepare.texts import CASES, PAIRS, needs
from tests.support import write_corpus

parses = needs("de_core_news_sm", "sentencex", "thot", "tomli_w", "defusedxml")


def test_a_sentence_stands_in_the_language_that_brought_it_first(spark):
    def frame(rows):
        named = [dict(zip(("part", "position", "opens", "sentence"), row, strict=True)) for row in rows]
        schema = "part long, chunk int, position long, name string, opens byte, sentence string"
        return small_table(spark, [row | {"chunk": 1, "name": "n"} for row in named], schema)

    origins = {1: Origin("new", "es", 1, False), 2: Origin("old", "en", 0, False), 3: Origin("day", "fi", 2, True)}
    kept = [(2, 1, 2, "a"), (2, 2, 0, "a"), (2, 3, 0, "b"), (3, 1, 2, "a")]
    spanish = [(1, 1, 2, "a"), (1, 2, 0, "c"), (1, 3, 0, "d"), (1, 4, 0, None), (1, 5, 0, "e")]
    expected = frame([*kept, (1, 2, 2, "c"), (1, 3, 0, "d"), (1, 5, 1, "e")])
    found = written_sentences(frame(kept + spanish), origins)
    assert_df_equality(found.to(expected.schema), expected, ignore_row_order=True, ignore_nullable=True)


def test_counts_point_to_mistakes_in_the_input():
    def warnings(*rows):
        usual = {"part": 1, "dropped": None, "segments": 1000, "pairs": 1000, "line": 7}
        return list(checks.check_parts([usual | row for row in rows], {1: Origin("a.tsv", "en", 0, False)}, 0.01))

    assert warnings({}, {"dropped": "malformed", "segments": 10}) == []
    assert "50 sentences have over" in warnings({}, {"dropped": "long", "segments": 60, "sentences": 10})[0]
    assert warnings() == ["a.tsv has no text"]
    assert "500 of 1,500 segments" in warnings({}, {"dropped": "unaligned", "segments": 500})[0]
    with pytest.raises(InputError, match=r"a\.tsv, line 7: the line has other columns"):
        warnings({}, {"dropped": "malformed", "segments": 11})


@parses
@pytest.mark.slow
def test_lines_out_of_step_are_refused_before_any_is_parsed(spark, tmp_path):
    folder = CASES / "lines-out-of-step"
    with pytest.raises(InputError, match=r"text.de.gz, from about line 1 to line 209: .* stand 1 further down"):
        prepare(spark, load_config(PrepareConfig, folder / "c.toml"), folder, str(tmp_path))
    assert not (tmp_path / "cache" / PARSES.name).exists()


@parses
@pytest.mark.slow
def test_an_edit_to_a_prepared_workbook_stays_in_its_release(spark, tmp_path):
    folder = CASES / "xlsx-as-text"

    def run():
        outcome = prepare(spark, load_config(PrepareConfig, folder / "c.toml"), folder, str(tmp_path))
        return next(local_path(outcome.release).glob("parses/*.gz")), outcome.manifest["counts"]

    edited, counts = run()
    published = edited.read_bytes()
    assert counts["languages"]["en"]["pairs"] == 3
    edited.write_bytes(gzip.compress(b"# mended\n" + gzip.decompress(published)))
    fresh, counts = run()
    assert (fresh.read_bytes(), counts["newly_parsed"]) == (published, 0)
    assert f"lacks the changes made to {edited}." in counts["warnings"][0]
    prune(Files(spark), str(tmp_path), keep=1)
    assert gzip.decompress(edited.read_bytes()).startswith(b"# mended")


@pytest.mark.parametrize(
    ("then", "now", "serves"),
    [
        ({"a": 100}, {"a": 100, "b": 300}, True),
        ({"a": 100}, {"a": 100, "b": 301}, False),
        ({"a": 1000}, {"a": 1000, "b": 10**6}, True),
        ({"a": 1000}, {"other": 1000}, False),
    ],
)
def test_priors_serve_until_the_corpus_outgrows_or_replaces_their_sample(then, now, serves):
    chunks = {name: Chunk(1, 1, size) for name, size in now.items()}
    assert bool(saved_priors({"folder": {"chunks": {"en": then}}}, "en", chunks, Aligning(sample=1000))) == serves


@parses
@pytest.mark.slow
def test_a_line_becomes_one_tree_that_spells_its_text():
    text = "Der Hund schläft. Warum bleibst du (heute) zu Hause?"
    rows = [line.split("\t") for line in parse([text], load_model("de_core_news_sm"), "de")[0].split("\n")]
    assert "".join(row[1] + ("" if row[9] == "SpaceAfter=No" else " ") for row in rows).strip() == text
    assert [(row[1], row[2], row[6], row[7]) for row in rows if row[7] in ("root", "dep")] == [
        ("schläft", "schlafen", "0", "root"),
        ("bleibst", rows[5][2], "3", "dep"),
    ]


@parses
@pytest.mark.slow
def test_the_shortcuts_change_no_parse():
    import spacy

    def loaded():
        nlp = spacy.load("de_core_news_sm", exclude=UNUSED)
        ruler = nlp.get_pipe("attribute_ruler")
        ruler.add([[{"TAG": "NN"}]], {"LEMMA": "first"})
        ruler.add([[{"LOWER": "der"}, {"TAG": "NN"}]], {"LEMMA": "second"}, index=1)
        ruler.add([[{"LOWER": "tisch", "DEP": {"NOT_IN": ["sb"]}}]], {"LEMMA": "third"})
        return nlp

    texts = [german for german, _ in PAIRS] * 2
    expected = parse(texts, loaded(), "de")
    assert all(f"\t{lemma}\t" in "".join(expected) for lemma in ("first", "second", "third"))
    assert parse(texts, speed_up(loaded()), "de") == expected


CONFIG = """language = "de"
parser = "de_core_news_sm"
candidates.min_frequency = 1
dictionary.enabled = false

[[texts]]
language = "en"
source = "*.de"
target = "*.en"
"""


def lines(sentences):
    return "".join(f"{sentence}\n" for sentence in sentences)


def files_of(release):
    return {str(path.relative_to(release)): gzip.decompress(path.read_bytes()) for path in release.rglob("*.gz")}


@parses
@pytest.mark.slow
def test_text_is_ranked_and_an_update_leaves_the_old_files_alone(spark, tmp_path, capsys, monkeypatch):
    german, english = zip(*PAIRS, ("Ja.", "Yes, " * 7), ("Wort " * 61, "word " * 61), ("Nur hier.", ""), strict=True)
    config, out = write_corpus(tmp_path / "in", CONFIG, a_de=lines(german), a_en=lines(english)), tmp_path / "out"

    def run():
        outcome = prepare(spark, load_config(PrepareConfig, config), config.parent, str(out))
        return local_path(outcome.release), outcome.manifest["counts"], outcome.is_new

    # The first run dies in its second wave of parsing.
    def add_once(additions, *arguments, add=Additions.add, **more):
        if additions.folders():
            raise KeyboardInterrupt
        return add(additions, *arguments, **more)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(prepare_parses, "WAVE_SENTENCES_PER_CORE", 2)
        patch.setattr(Additions, "add", add_once)
        run()
    survived = len(pd.concat(map(pd.read_parquet, out.glob(f"cache/{PARSES.name}/*/*/*.parquet"))))
    first, counts, _ = run()
    assert 0 < survived == 7 - counts["newly_parsed"] < 7
    assert counts["languages"]["en"] == {"pairs": 4, "dropped": {"empty": 1, "long": 1, "ratio": 1}, "newly_aligned": 4}
    dropped = pd.read_parquet(first / "dropped")[["file", "line", "reason"]]
    assert dropped.values.tolist() == [["a.de", 5, "ratio"], ["a.de", 6, "long"], ["a.de", 7, "empty"]]
    before = files_of(first)
    conllu = next(text for name, text in before.items() if "conllu" in name).decode()
    assert conllu.startswith("# newdoc id = a.de:1\n# newpar\n# sent_id = a.de:1\n# text = Der Hund")
    assert re.findall("# text = (.*)", conllu) == [sentence.strip() for sentence in german]
    originals = next(text for name, text in before.items() if ".org" in name).decode()
    assert originals == lines(f"a.en:{line}\t{text}" for line, (_, text) in enumerate(PAIRS, start=1))
    assert not run()[2]

    # A file more, and a language more, which has one sentence of its own.
    more = f'{CONFIG}\n[[texts]]\nlanguage = "es"\ntext = "es.zip"\n'
    write_corpus(
        config.parent, more, b_de=lines([german[0], "Wir lesen ein Buch."]), b_en=lines([english[0], "We read."])
    )
    with zipfile.ZipFile(config.parent / "es.zip", "w") as archive:
        archive.writestr("X.de-es.de", lines([german[3], "Es regnet."]))
        archive.writestr("X.de-es.es", lines(["¿Por qué te quedas hoy en casa?", "Llueve."]))
    assert main(["prepare", str(config), "--out", str(out), "--rank", "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert (summary["sentences"], summary["newly_parsed"], summary["languages"]["en"]["newly_aligned"]) == (10, 2, 2)
    assert {code: each["joined"] for code, each in summary["rank"]["languages"].items()} == {"en": 6, "es": 2}
    assert "Buch lesen" in set(pd.read_parquet(out / "rank/latest/rankings")["lemmas"])
    learned = [json.loads(path.read_text())["chunks"] for path in sorted(out.glob("cache/priors/*/*/_manifest.json"))]
    assert list(map(list, learned)) == [["en"], ["es"]]

    prune(Files(spark), str(out), keep=1)
    assert not first.exists()
    assert len(list(out.glob("cache/priors/*/*/_manifest.json"))) == 2
    shutil.rmtree(out / "cache")
    latest = out / "prepare/latest"
    assert before.items() < files_of(latest).items()
    named = tomllib.loads((latest / "corpus.toml").read_text())["parses"]
    assert [Path(name).name.split(".")[0] for name in named if (latest / name).exists()] == [
        "a-de",
        "b-de",
        "es-zip",
    ]
