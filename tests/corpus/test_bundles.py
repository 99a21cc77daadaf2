"""Small files that are read together give the rows that each gives alone."""

import pytest

from idiom_spark.config import Config
from idiom_spark.corpus.alignments import PHARAOH_LAYOUT
from idiom_spark.corpus.blocks import cut
from idiom_spark.corpus.bundles import read_bundled
from idiom_spark.corpus.parts import Input, Part
from idiom_spark.corpus.pharaoh import read_pharaoh
from idiom_spark.corpus.sentences import PARSES_LAYOUT
from idiom_spark.errors import InputError
from idiom_spark.pipelines.ingest import parse_handler
from idiom_spark.store.files import File
from tests.support import aligned, conllu

UD = "Er/er/PRON/2/nsubj gibt/geben/VERB/0/root Geld//NOUN/2/obj aus//ADP/2/compound:prt"
TIGER = "Er/er/PPER/2/sb gibt/geben/VVFIN/0/root Geld//NN/2/oa aus//PTKVZ/2/svp"
PARSE = parse_handler(Config(language="de", parses="unused"))


def both_ways(files, layout, handle, settings=None):
    """The rows of the files read together, those of each read alone, and how many blocks the former took."""
    blocks, calls = [], []
    for number, contents in enumerate(files):
        part = Part({role: Input(f"{number}.{role}", File("", 0, 0), "") for role in contents}, settings)
        blocks += cut(part, {role: text.encode() for role, text in contents.items()}, layout)

    def listed(batches):
        rows = [row for batch in batches for row in batch.to_pylist()]
        return sorted(({**row, "name": None} for row in rows), key=lambda row: (row["part"], row["line"]))

    together = listed(read_bundled(blocks, layout, lambda block: calls.append(block) or handle(block)))
    return together, listed(rows for block in blocks for rows in handle(block)), len(calls)


def test_parses_keep_their_places_neighbours_and_schemes():
    texts = [
        conllu(UD, UD),
        conllu(UD).rstrip(),
        conllu(UD, "Ja//INTJ/7/root") + "# newdoc\n",
        conllu(UD),
        conllu(TIGER),
    ]
    together, alone, calls = both_ways([{"parses": text} for text in texts], PARSES_LAYOUT, PARSE)
    assert (together, len(together), calls) == (alone, 7, 2)


def test_an_error_names_its_own_file():
    files = [{"parses": conllu(UD)}] * 3 + [{"parses": conllu("Er/er/_/2/nsubj geht/gehen/_/0/root")}]
    with pytest.raises(InputError, match=r"^3\.parses, line 1: the parses have no tags"):
        both_ways(files, PARSES_LAYOUT, PARSE)


@pytest.mark.parametrize(("links", "calls"), [("0-1", 1), ("0-9", 5)])
def test_pairs_keep_their_places_and_problems(links, calls):
    files = [
        {"links": f"0-0\n{each}\n", "source": "a b\nc\n", "target": "x\ny z"} for each in ("0-0", "0-1", "", links)
    ]
    together, alone, taken = both_ways(files, PHARAOH_LAYOUT, read_pharaoh, aligned())
    assert (together, len(together), taken) == (alone, 8, calls)
