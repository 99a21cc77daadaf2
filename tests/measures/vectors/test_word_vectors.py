import numpy as np
import pytest

from idiom_spark.corpus.blocks import Layout, cut
from idiom_spark.corpus.parts import Input, Part
from idiom_spark.corpus.word_vectors import dimensions_of, parse_block
from idiom_spark.errors import InputError
from idiom_spark.store.files import File


def read(content):
    part = Part({"vectors": Input("my.vec", File("file:/my.vec", len(content), 0), "")}, None)
    dimensions = dimensions_of("my.vec", content.partition(b"\n")[0])
    batches = [
        batch for block in cut(part, {"vectors": content}, Layout(2)) for batch in parse_block(block, dimensions)
    ]
    return {row["spelling"]: np.frombuffer(row["vector"], "<f4").tolist() for b in batches for row in b.to_pylist()}


@pytest.mark.parametrize("opening", ["", "5 2\n", "\ufeff5 2\r\n", "\ufeff"])
def test_formats(opening):
    text = f"{opening}Bär 1 -2.5 \r\n\n. . . 1e1 0\n10\u00a0000\t3\t4\n<pad> 0 0\n7 8 9"
    assert read(text.encode()) == {"Bär": [1, -2.5], ". . .": [10, 0], "10\u00a0000": [3, 4], "7": [8, 9]}


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        (b"cat 1", "found 1 values after the word, but line 1 says 2"),
        (b"cat 1 2 3", "found 3 values"),
        (b"cat 1 2,5", "'2,5' is not a finite number"),
        (b"cat nan 2", "'nan' is not"),
        (b"cat 1e99 2", "'1e99' is not"),
        (b"B\xe4r 1 2", "the word is not UTF-8"),
    ],
)
def test_a_bad_line_is_named(line, problem):
    with pytest.raises(InputError, match=f"my.vec, line 3: {problem}"):
        read(b"2 2\ndog 1 2\n" + line)


@pytest.mark.parametrize("content", [b"", b"word\n", b"3 100000\n"])
def test_a_file_that_holds_no_vectors(content):
    with pytest.raises(InputError, match=r"my\.vec, line 1: found .* dimensions"):
        read(content)


@pytest.mark.parametrize("word", ["Gemüsebrü", "公公", "a😀"])
def test_a_word_that_word2vec_cut_inside_a_character_is_skipped(word):
    assert read(b"2 2\n" + word.encode()[:-1] + b" 3 4\ndog 1 2\n") == {"dog": [1, 2]}
