"""Small corpora written in a line, and the readers run without Spark. All sentences here are model-written."""

import gzip
from pathlib import Path

import pandas as pd
import pyarrow as pa

from idiom_spark.config import Config
from idiom_spark.corpus import conll
from idiom_spark.corpus.alignments import GIZA_LAYOUT, PHARAOH_LAYOUT
from idiom_spark.corpus.blocks import cut
from idiom_spark.corpus.giza import read_giza
from idiom_spark.corpus.pairs import Aligned
from idiom_spark.corpus.parts import Input, Part
from idiom_spark.corpus.pharaoh import read_pharaoh
from idiom_spark.execution.arrays import unpack_records
from idiom_spark.pipelines.ingest import parse_handler
from idiom_spark.schemas import PAIR_BLOCKS, SENTENCE_BLOCKS
from idiom_spark.schemas.packed import LINK_RECORD
from idiom_spark.schemas.table import CELL, unblocked
from idiom_spark.store.files import File

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "conf" / "example.toml"


def conllu(*sentences):
    """Each word is `form/lemma/tag/head/label[/features]`; an empty lemma is the form. `zum+2` opens a contraction."""
    lines = []
    for sentence in sentences:
        number = 0
        for word in sentence.split():
            if "/" not in word:
                form, size = word.split("+")
                lines.append(f"{number + 1}-{number + int(size)}\t{form}" + "\t_" * 8)
                continue
            form, lemma, tag, head, label, features = [*word.split("/"), "_"][:6]
            coarse, _, fine = tag.partition(":")
            number += 1
            lines.append(
                "\t".join([str(number), form, lemma or form, coarse, fine or coarse, features, head, label, "_", "_"])
            )
        lines.append("")
    return "\n".join(lines) + "\n"


def _blocks(layout, settings, contents, suffix=""):
    data = {role: text.encode() if isinstance(text, str) else text for role, text in contents.items()}
    inputs = {role: Input(f"{role}.txt{suffix}", File(role, len(text), 0), "") for role, text in data.items()}
    return cut(Part(inputs, settings), data, layout)


def _rows_in(batches, table):
    """The sound and the malformed rows, in the file's order."""
    rows, cells = table.row_table, [name for name in table.columns if name.endswith(CELL)]
    sound = unblocked(batch.filter(batch["rows"].is_valid()).select(["rows", "part", *cells]) for batch in batches)
    faulty = (batch.filter(batch["problem"].is_valid()) for batch in batches)
    found = [*map(rows.taken, sound), *(rows.taken(batch, line=batch["problem_line"]) for batch in faulty)]
    return pa.Table.from_batches(found, rows.arrow).sort_by("line").combine_chunks()


def frame_of(spark, table, batches):
    """A DataFrame in the table's form."""
    return table.from_batches(spark.range(0, 1, 1, 1), lambda _: batches)


def blocks_of(spark, table, rows, **plain):
    return frame_of(spark, table, [table.block(pa.RecordBatch.from_pylist(rows, table.row_table.arrow), **plain)])


def read_parses(text, language="de", layout=conll.LAYOUT, suffix="", **settings):
    config = Config(language=language, parses="parses.txt", **settings)
    blocks = _blocks(layout, None, {"parses": text}, suffix)
    batches = [batch for block in blocks for batch in parse_handler(config)(block)]
    return _rows_in(batches, SENTENCE_BLOCKS).drop(["part"]).to_pylist()


def found(sentence, language="de", patterns=("NP-V", "PP-V"), **settings):
    """The lemmas of a sentence's occurrences."""
    (row,) = read_parses(
        conllu(sentence), language, candidates={"patterns": patterns, "split_compounds": True}, **settings
    )
    assert row["problem"] is None
    return sorted(" ".join(word[:-2] for word in each["key"].split("\t")[1:]) for each in row["occurrences"])


def aligned(**settings):
    defaults = {"language": "en", "encoding": "utf-8", "first_index": 0, "direction": "source-to-target"}
    return Aligned(**(defaults | {"join": "letters", "entry": 0} | settings))


def pair_table(settings=None, layout=None, **contents):
    read, usual = (read_giza, GIZA_LAYOUT) if len(contents) == 1 else (read_pharaoh, PHARAOH_LAYOUT)
    batches = [batch for block in _blocks(layout or usual, settings or aligned(), contents) for batch in read(block)]
    return _rows_in(batches, PAIR_BLOCKS)


def read_pairs(settings=None, layout=None, **contents):
    """Each pair's id, target and links, or its problem."""
    return [
        (row["line"], row["problem"])
        if row["problem"]
        else (row["sentence_id"], row["target"], unpack_records(pa.array([row["links"]]), LINK_RECORD)[0].tolist())
        for row in pair_table(settings, layout, **contents).to_pylist()
    ]


def write_corpus(folder, config, **files):
    """`a_conllu="..."` becomes the file `a.conllu`."""
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name.replace("_", ".")).write_text(text, encoding="utf-8", newline="")
    (folder / "corpus.toml").write_text(config, encoding="utf-8")
    return folder / "corpus.toml"


def unzipped(path):
    return gzip.decompress(path.read_bytes())


def table(release, name):
    """A published table in a fixed order."""
    rows = pd.read_parquet(Path(release) / name)
    return rows.sort_values(list(rows.columns), ignore_index=True)


def assert_same_tables(
    first, second, names=("rankings", "alignment_scores", "link_lexicon", "alignment_collections", "variants")
):
    for name in names:
        assert len(table(first, name))
        pd.testing.assert_frame_equal(table(first, name), table(second, name), check_exact=True)
