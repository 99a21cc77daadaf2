"""The jobs from their command lines to one lexicon. All text here is model-written."""

import gzip
import json

import pytest

from idiom_spark.cli import main
from idiom_spark.store.sheet_reader import read_table
from tests.lexicons.samples import entity, sql_dump
from tests.support import table, write_corpus


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, exit_code=0):
        code = main(command.replace("--out out", f"--out {tmp_path}/out").split())  # Spark keeps its first directory
        printed = capsys.readouterr()
        assert code == exit_code, printed.err
        return printed.err if code else printed.out

    return run


def test_mistakes_are_reported_before_spark_starts(run, tmp_path):
    message = run("titles lost.tsv --language ja --encoding klingon --wordnet wn.xz --out out", 2)
    for expected in ("no file matches", "`ja` has no spaces", "--encoding: 'klingon'", "wn.xz is packed"):
        assert expected in message
    write_corpus(tmp_path, 'language = "en"\ntext = "a.txt"', a_txt="")
    message = run("attest corpus.toml --model t5 --out out", 2)
    assert "needs a --list" in message
    assert "the corpus is in `en`" in message
    assert "--ngram-share" in run("merge --ngram-share 5 --out out", 2)


@pytest.mark.slow
def test_from_dumps_lists_and_text_to_one_lexicon(spark, run, tmp_path):
    titles = [(1, 0, "Hot_dog", 0), (2, 0, "Hot_dog_(film)", 0), (3, 0, "Hot_dogs", 1), (4, 14, "Red_tape", 0)]
    titles += [(5, 0, "Hot_spot", 0), (6, 0, "Black_hole", 0)]
    links = [(1, "de", "Hotdog"), (1, "fr", "Chien chaud"), (2, "de", "A"), (2, "fr", "B"), (2, "it", "C")]
    links += [(5, "de", "Hotspot"), (6, "de", "Schwarzes Loch"), (9, "de", "Verloren")]
    write_corpus(
        tmp_path,
        'language = "en"\ntext = "corpus.txt"\n[ngrams]\nsizes = 2\nmin_frequency = 2\n',
        corpus_txt="Two hot dogs.\nOne hot dog, no red tape.\nRed tape again\nthe black hole\nblack\nhole\n",
        page_sql=sql_dump("page", [(*row, 0.5, None) for row in titles]),
        props_sql=sql_dump("page_props", [(5, "disambiguation", ""), (1, "wikibase_item", "Q1")]),
        items_json=f"[\n{entity('New York', {'nlwiki': 'Nieuw-York'}, P31=515)},\n{entity('Dog', {})}\n]\n",
        list_tab="# W\tdeu\n00000001-n\tlemma\tschwarzes Loch\n00000002-n\tlemma\theißer Hund\n",
        de_csv="de,en\nschwarzes Loch,black hole\nschwarzes Loch,red tape\nheißer Hund,warm hound\n",
        gold_tsv="expression\tpattern\tlabel\nhot dog\tA-N\tidiom\nblack hole\tA-N\tother\n",
    )
    (tmp_path / "links.sql.gz").write_bytes(gzip.compress(sql_dump("langlinks", links, row_a_line=True).encode()))

    run("titles page.sql links.sql.gz props.sql items.json --language en --out out")
    found = table("out/titles/latest", "titles")[["title", "languages", "single_word_share", "is_mwe", "is_name"]]
    assert found.to_numpy().tolist() == [
        ["Black hole", 1, 0, False, False],
        ["Hot dog", 2, 0.5, True, False],
        ["New York", 1, 1, True, True],
    ]
    figures = json.loads(run("evaluate out --gold gold.tsv --resamples 0 --json"))["results"]
    assert (figures[0]["metric"], figures[0]["value"]) == ("average_precision", 1)

    given = "--list list.tab --source-language de --translations de.csv --titles page.sql links.sql.gz"
    counts = json.loads(run(f"attest corpus.toml {given} --out out --json"))
    assert [(row["kept"], row["correct"]) for row in counts["thresholds"][:4]] == [(2, 1), (2, 1), (1, 0), (0, 0)]
    attested = table("out/attest/latest", "attested")[["translation", "synsets", "frequency"]]
    assert attested.to_numpy().tolist() == [
        ["warm hound", "00000002-n", 0],
        ["black hole", "00000001-n", 1],
        ["red tape", "00000001-n", 2],
    ]

    run("ngrams corpus.toml --out out")
    assert "Union: 3 without names, 4 with them" in run("merge --ngram-share 1 --out out")
    lexicon = table("out/merge/latest", "lexicon")
    assert dict(zip(lexicon["expression"], lexicon["sources"], strict=True)) == {
        "Hot dog": "titles ngrams",
        "New York": "titles",
        "black hole": "attest",
        "red tape": "attest ngrams",
    }
    assert "Nothing changed" in run("merge --ngram-share 1 --out out")
    assert "holds several rankings" in run("show out hot dog", 3)
    assert "Found by titles, ngrams." in run("show out/merge hot dogs")
    run("export out/attest --to sheet.csv")
    rows = read_table(tmp_path / "sheet.csv", [["expression"]])
    assert [row.cells["expression"] for row in rows] == ["red tape", "black hole"]
    run("report out/ngrams --to page.html")
    assert '"name": "npmi"' in (tmp_path / "page.html").read_text()


GERMAN = "der kalte Krieg|die freie Marktwirtschaft|schwarzes Loch|heißer Hund|das öffentliche Recht|eine offene Frage"
GERMAN += "|die soziale Sicherheit|saurer Regen|der innere Frieden|erneuerbare Energie|die künstliche Intelligenz"
ENGLISH = "the cold war|free market economy|black hole|hot dog|public law|an open question|social security|acid rain"
ENGLISH += "|inner peace|renewable energy|artificial intelligence"


@pytest.mark.slow
def test_columns_in_each_others_language_are_refused(spark, run, tmp_path):
    pairs = "".join(f"{one},{other}\n" for one, other in zip(GERMAN.split("|"), ENGLISH.split("|"), strict=True))
    write_corpus(
        tmp_path,
        'language = "de"\ntext = "a.txt"',
        a_txt="saurer Regen",
        bad_csv=f"en,de\n{pairs}",
        ok_csv=f"deu,eng\n{pairs}",
    )
    assert "the text is in English" in run("titles bad.csv --language de --out out", 3)
    assert "the text is in German" in run("attest corpus.toml --translations bad.csv --out out", 3)
    assert "11 titles" in run("titles ok.csv --language de-AT --out out")
