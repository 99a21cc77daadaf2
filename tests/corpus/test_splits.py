"""A file gives the same blocks whether it is read whole, in splits from the disk, or through Hadoop."""

import bz2
import gzip
import random

import pytest

from idiom_spark.corpus.blocks import Layout, cut, read_blocks
from idiom_spark.corpus.parts import Corpus
from idiom_spark.errors import InputError
from idiom_spark.execution.session import plain_errors
from idiom_spark.schemas import BINARY, LONG
from idiom_spark.schemas.table import Table
from idiom_spark.store.files import Files

BLOCKS = Table("blocks", 1, part=(LONG, "the file"), first=(LONG, "the first line"), data=(BINARY, "the lines"))
LAYOUT = Layout(lines=16, margin=3)
CHANCE = random.Random(0)
TEXT = "".join("ü" * CHANCE.choice([0, 1, 7, 90]) + CHANCE.choice(["\n", "\r\n"]) for _ in range(96)).encode()


def blocks_in_splits(spark, folder, split_bytes):
    parts, rows = Corpus(Files(spark), folder).parts({"text": ["*"]}, None), BLOCKS

    def handle(block):
        return [rows.batch(1, part=block.part.id, first=block.first, data=block.data["text"])]

    usual = spark.conf.get("spark.sql.files.maxPartitionBytes")
    spark.conf.set("spark.sql.files.maxPartitionBytes", str(split_bytes))
    try:
        with plain_errors():
            return parts, read_blocks(spark, parts, LAYOUT, handle, BLOCKS).collect()
    finally:
        spark.conf.set("spark.sql.files.maxPartitionBytes", usual)


@pytest.mark.parametrize(
    "files",
    [
        {"ended": TEXT, "unended": TEXT + b"x", "packed.gz": gzip.compress(TEXT, 0)},
        {
            "ended": TEXT,
            "a [b] ü%": TEXT + b"x",
            "packed.bz2": bz2.compress(TEXT + CHANCE.randbytes(900).hex().encode()),
        },
    ],
    ids=["from the disk", "through Hadoop"],
)
def test_splits_give_the_blocks_of_the_whole_file(spark, tmp_path, files):
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    # The first split ends just after a line, and the others end inside one.
    parts, found = blocks_in_splits(spark, tmp_path, TEXT.index(b"\n", 700) + 1)
    whole = [block for part in parts for block in cut(part, {"text": files[part.name]}, LAYOUT)]
    assert sorted((part, first, bytes(data)) for part, first, data in found) == sorted(
        (block.part.id, block.first, block.data["text"]) for block in whole
    )


def test_a_long_line_is_refused_by_its_number_in_the_file(spark, tmp_path):
    (tmp_path / "text").write_bytes((b"x" * 2**16 + b"\n") * 20 + b"x" * 2**21 + b"\nend\n")
    with pytest.raises(InputError, match="text, line 21: the line is longer than 1 MB"):
        blocks_in_splits(spark, tmp_path, 2**20)
