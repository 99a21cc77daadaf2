"""Small corpora written in a line, and the readers run without Spark. All sentences here are model-written."""

import gzip
from pathlib import Path

import pandas as pd
import pyarrow as pa
from chispa import assert_approx_df_equality

from idiom_spark.config import Config
from idiom_spark.corpus import conll
from idiom_spark.corpus.alignments import GIZA_LAYOUT, PHARAOH_LAYOUT
from idiom_spark.corpus.blocks import cut
from idiom_spark.corpus.giza import read_giza
from idiom_spark.corpus.pairs import Aligned
from idiom_spark.corpus.parts import Input, Part
from idiom_spark.corpus.pharaoh import read_pharaoh
from idiom_spark.execution.arrays import unpack_records
from idiom_spark.execution.frames import small_table
from idiom_spark.pipelines.ingest import parse_handler
from idiom_spark.schemas import PAIRS, SENTENCES
from idiom_spark.schemas.packed import LINK_RECORD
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
    return pa.Table.from_batches(batches, table.arrow).sort_by("line").combine_chunks()


def frame_of(spark, table, rows):
    """A DataFrame of these dicts, with nulls in the columns that they lack."""
    return spark.createDataFrame([[row.get(name) for name in table.columns] for row in rows], table.schema)


def frame(spark, schema, *rows):
    """A DataFrame of tuples, which needs no Python worker."""
    names = [column.split()[0] for column in schema.split(", ")]
    return small_table(spark, [dict(zip(names, row, strict=True)) for row in rows], schema)


def assert_rows(found, schema, *rows):
    """The columns that `schema` names hold just these rows."""
    expected = frame(found.sparkSession, schema, *rows)
    own = expected.limit(0).union(found.select(expected.columns))
    assert_approx_df_equality(own, expected, 1e-6, ignore_row_order=True)


def read_parses(text, language="de", layout=conll.LAYOUT, suffix="", **settings):
    config = Config(language=language, parses="parses.txt", **settings)
    blocks = _blocks(layout, None, {"parses": text}, suffix)
    batches = [batch for block in blocks for batch in parse_handler(config)(block)]
    return _rows_in(batches, SENTENCES).drop(["part"]).to_pylist()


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
    return _rows_in(batches, PAIRS)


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
