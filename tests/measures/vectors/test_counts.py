import numpy as np
import pytest
from scipy import sparse

from idiom_spark.measures.vectors.cells import CONTEXT_COUNTS, matrix_of, named_rows, summed
from idiom_spark.measures.vectors.contexts import CONTEXTS, EXPRESSION_WIDTH, WINDOW, count_batch
from tests.measures.vectors.corpora import batch_of, sentence
from tests.support import frame_of


def counted(sentences, contexts):
    """By name and block (0 for the row's own, then one per slot): each context's count."""
    cells = {}
    for batch in count_batch(batch_of(sentences), {word: at for at, word in enumerate(contexts)}):
        matrix = matrix_of(batch["cells"], EXPRESSION_WIDTH).tocoo()
        for row, column, count in zip(matrix.row, matrix.col, matrix.data, strict=True):
            cells.setdefault((batch["name"][row].as_py(), column // CONTEXTS), {})[contexts[column % CONTEXTS]] = count
    return cells


def test_an_expression_counts_each_neighbour_once_and_not_its_own_tokens():
    cells = counted([sentence("spy/N spill/V the/D bean/N now/R", (1, 3))], ["spy/N", "spill/V", "bean/N", "now/R"])
    key = "NP-V\tspill/V\tbean/N"
    assert cells[key, 0] == {"spy/N": 1, "now/R": 1}
    assert cells[key, 1] == cells["spill/V", 0] == {"spy/N": 1, "bean/N": 1, "now/R": 1}
    assert cells[key, 2] == cells["bean/N", 0] == {"spy/N": 1, "spill/V": 1, "now/R": 1}
    assert ("the/D", 0) not in cells


def test_the_parts_of_a_closed_compound_take_nothing_back():
    compound = {"key": "N-N\tSünde/N\tBock/N", "positions": 0, "inner": 3}
    cells = counted([("Sündenbock/N\tsuchen/V", [compound])], ["suchen/V", "Sündenbock/N"])
    assert {block: found for (name, block), found in cells.items() if name == compound["key"]} == {0: {"suchen/V": 1}}


@pytest.mark.parametrize("seed", range(3))
def test_windows_skip_function_words_and_end_with_the_sentence(seed):
    random, contexts = np.random.default_rng(seed), ["a/N", "b/V", "c/A"]
    texts = [random.choice([*contexts, "rare/N", "of/P"], random.integers(1, 25)).tolist() for _ in range(20)]
    expected = {}
    for text in texts:
        content = [word for word in text if word != "of/P"]
        for at, word in enumerate(content):
            for other in content[max(at - WINDOW, 0) : at] + content[at + 1 : at + 1 + WINDOW]:
                if other in contexts:
                    row = expected.setdefault((word, 0), {})
                    row[other] = row.get(other, 0) + 1
    assert counted([sentence(" ".join(text)) for text in texts], contexts) == expected


def test_the_rows_of_one_name_are_added_up(spark):
    counts = np.random.default_rng(0).integers(1, 9, (6, 3))
    rows = frame_of(spark, CONTEXT_COUNTS, named_rows(list("aaabcc"), sparse.csr_array(counts)).to_pylist())
    sums = {row.name: [cell["count"] for cell in row.cells] for row in summed(rows).collect()}
    assert sums == dict(zip("abc", np.add.reduceat(counts, [0, 3, 4]).tolist(), strict=True))
