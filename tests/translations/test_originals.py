"""After `prepare`, examples cite the user's own files and keep their spelling."""

import pytest

from idiom_spark import api
from idiom_spark.corpus.blocks import Block
from idiom_spark.corpus.parts import Input, Part
from idiom_spark.errors import InputError
from idiom_spark.translations.originals import read_originals
from tests.support import conllu, table, write_corpus

CONFIG = """language = "en"
parses = "*.conllu"
candidates = { min_frequency = 2 }
[[alignments]]
language = "fr"
source = "a.src"
target = "a.trg"
originals = "a.org"
links = "a.fwd"
"""


def read(data):
    part = Part({"originals": Input("a.org", None, "")}, (7, "utf-8"))
    return next(read_originals(Block(part, 1, range(1, 9), {"originals": data}))).to_pylist()


def test_a_file_name_may_hold_a_colon_and_lines_may_end_in_crlf():
    row = {"pair_part": 7, "line": 2, "file": "c:/a.fr", "cited_line": 12, "written": "Oui : 3"}
    assert read(b"\r\nc:/a.fr:12\tOui : 3\r\n") == [row]


def test_another_kind_of_file_is_refused_by_its_line():
    with pytest.raises(InputError, match=r"a\.org, line 2: found 'Non\.'"):
        read(b"a.fr:1\tOui.\nNon.\n")


@pytest.mark.slow
def test_examples_cite_the_raw_text(spark, tmp_path):
    names = "Tom", "Ann", "Bob"
    trees = (conllu(f"{name}//PROPN/2/nsubj takes/take/VERB/0/root part//NOUN/2/obj") for name in names)
    config = write_corpus(
        tmp_path,
        CONFIG,
        a_src="".join(f"{name} takes part\n" for name in names),
        a_trg="".join(f"{name} participe !\n" for name in names),
        a_org="raw.fr:10\tTom participe !\nraw.fr:20\tAnn participe!\nraw.fr:30\tOut of step\n",
        a_fwd="0-0 1-1 2-1\n" * 3,
    )
    parses = (f"# sent_id = raw.en:{10 * at}.1\n{tree.strip()}\n\n" for at, tree in enumerate(trees, start=1))
    (tmp_path / "raw-en.0001.0123456789ab.conllu").write_text("".join(parses))
    release = api.rank(spark, config, tmp_path / "out")
    examples = table(release, "examples").query("pattern == 'NP-V'").sort_values("line")
    assert examples[["file", "line", "target_file", "target_line", "target", "target_marks"]].to_numpy().tolist() == [
        ["raw.en", 10, "raw.fr", 10, "Tom participe !", "4-13"],
        ["raw.en", 20, "raw.fr", 20, "Ann participe!", "4-13"],
        ["raw.en", 30, "a.trg", 3, "Bob participe!", "4-13"],
    ]
    assert set(table(release, "occurrences")["file"]) == {"raw.en"}
