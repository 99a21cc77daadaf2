import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiom_spark.corpus.blocks import Layout
from idiom_spark.corpus.pairs import Hint
from idiom_spark.errors import InputError
from tests.support import aligned, conllu, pair_table, read_pairs, read_parses, unzipped

FILES = {"links": "0-0 1-1 2-3\n0-1\n", "source": "er spielt mit\nja\n", "target": "he plays along too\noh yes\n"}
A3 = """# Sentence pair (1) source length 3 target length 4 alignment score : 1e-05
he plays along too
NULL ({ 3 }) er ({ 1 }) spielt ({ 2 }) mit ({ 4 })
# Sentence pair (2) source length 1 target length 2 alignment score : 0.1
oh yes
NULL ({ 1 }) ja ({ 2 })
"""


def test_links_are_read_source_first():
    assert [pair[1:] for pair in read_pairs(**FILES)] == [
        ("he plays along too", [(0, 0), (1, 1), (2, 3)]),
        ("oh yes", [(0, 1)]),
    ]


@pytest.mark.parametrize(
    "files",
    [
        {role: "\ufeff" + text.replace("\n", " \r\n") for role, text in FILES.items()},
        {role: text.rstrip() for role, text in FILES.items()},
        {role: text.replace("\n", "\n\n") for role, text in FILES.items()},
        FILES | {"source": FILES["source"] + "\n\n"},
        FILES | {"source": "Er  SPIELT\tmit\nJa\n"},
        FILES | {"source": "er\rspielt mit\nja\n"},
        FILES | {"links": "2?3 1p1 0-0 0-0\n0-1\n"},
        FILES | {"links": "7\t0-0-.873 1-1-0.5 2-3-1.0\n8\t0-1-.9\n"},
        {role: "".join(f"s{n}\t{line}\n" for n, line in enumerate(text.splitlines())) for role, text in FILES.items()},
        {"links": FILES["links"], "text": "er spielt mit ||| he plays along too\nja ||| oh yes\n"},
        {"giza": A3},
        {"giza": A3.replace("# ", "").replace("\n", " \r\n") + "\n"},
    ],
    ids=[
        "bom, crlf",
        "no final newline",
        "empty pairs",
        "blank tail",
        "case, spacing",
        "lone cr",
        "gold",
        "SimAlign",
        "ids",
        "|||",
        "A3",
        "A3 without #",
    ],
)
def test_other_forms_give_the_clean_result(files):
    assert read_pairs(**files) == read_pairs(**FILES)


def test_links_that_count_from_one():
    files = FILES | {"links": "1-1 2-2 3-4\n1-2\n"}
    assert read_pairs(aligned(first_index=1), **files) == read_pairs(**FILES)
    assert all(hints & Hint.COUNTS_FROM_ONE for hints in pair_table(**files)["hints"].to_pylist())


def test_swapped_links_are_recognised():
    rows = pair_table(**(FILES | {"links": "0-0 1-1 3-2\n1-0\n"})).to_pylist()
    assert [row["hints"] for row in rows] == [Hint.SWAPPED] * 2
    assert rows[0]["problem"].startswith("link 3-2 is outside")


def test_an_empty_links_line_is_a_pair_without_links():
    assert read_pairs(**(FILES | {"links": "\n0-1\n"}))[0][1:] == ("he plays along too", [])


@pytest.mark.parametrize("role", FILES)
def test_files_of_unequal_length_are_refused(role):
    with pytest.raises(InputError, match=f"line 2: the file goes on, but {role}.txt has no such line"):
        read_pairs(**(FILES | {role: FILES[role].splitlines()[0]}))


@pytest.mark.parametrize(
    ("links", "target"),
    [("0-0 1-1 2-2", "10 000 euros"), ("0-0 1-1", "10\u00a0000 euros")],
    ids=["eflomal", "fast_align"],
)
def test_the_links_say_whether_a_no_break_space_splits(links, target):
    assert read_pairs(links=links, source="10\u00a0000 euro", target="10\u00a0000 euros")[0][1] == target


def test_escaped_and_retokenised_text_has_the_id_of_its_parse():
    (parse,) = read_parses(conllu("„//XY/2/punct Geht's//VVFIN/0/root EU-Größe//NN/2/sb &//KON/3/cd (//XY/2/punct"))
    (pair,) = read_pairs(links="0-0", source="&quot; geht &apos;s eu @-@ gro\u0308sse &amp; -LRB-", target="it &apos;s")
    assert pair[:2] == (parse["sentence_id"], "it 's")


def test_braces_and_null_can_be_words():
    a3 = "# Sentence pair (1)\na b c 4\nNULL ({ }) ({ ({ 1 }) }) ({ 2 }) NULL ({ 3 }) 7 ({ 4 })\n"
    assert read_pairs(giza=a3) == read_pairs(links="0-0 1-1 2-2 3-3", source="({ }) NULL 7", target="a b c 4")


def test_a_reverse_a3_file_has_the_other_language_in_braces():
    a3 = "# Sentence pair (1)\nja\nNULL ({ }) oh ({ }) yes ({ 1 })\n"
    assert read_pairs(aligned(direction="target-to-source"), reverse_giza=a3) == read_pairs(**FILES)[1:]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("mit ({ 4 })", "mit ({ 4", "is not followed by"),
        ("mit ({ 4 })", "mit ({ 9 })", "is outside"),
        ("# Sentence pair (1)", "Title", "where a header"),
    ],
)
def test_a_broken_a3_record_does_not_take_the_next_with_it(old, new, cause):
    (line, problem), sound = read_pairs(giza=A3.replace(old, new))
    assert (line, sound) == (1, read_pairs(**FILES)[1])
    assert cause in problem


def test_a_third_partys_giza_output(data):
    text = unzipped(data / "formats" / "en-es.VA3.final.gz")
    pairs = pair_table(aligned(language="es"), giza=text)
    assert len(pairs) == pairs["problem"].null_count == text.count(b"# Sentence pair")


words = st.lists(st.sampled_from(["a", "NULL", "({", "})", "12", "ü", "#"]), min_size=1, max_size=5)


@given(
    st.lists(st.tuples(words, words, st.lists(st.integers(-1, 4), min_size=5, max_size=5)), min_size=1, max_size=5),
    st.integers(1, 7),
)
def test_a3_and_pharaoh_agree_in_blocks_of_any_size(pairs, lines):
    a3, files = "", dict.fromkeys(FILES, "")
    for source, target, owners in pairs:
        links = [(i, j) for j, i in enumerate(owners[: len(target)]) if 0 <= i < len(source)]
        braced = "".join(
            f"{word} ({{ {''.join(f'{j + 1} ' for k, j in links if k == i)}}}) " for i, word in enumerate(source)
        )
        a3 += f"# Sentence pair (1)\n{' '.join(target)}\nNULL ({{ }}) {braced}\n"
        for role, cells in (("source", source), ("target", target), ("links", [f"{i}-{j}" for i, j in links])):
            files[role] += " ".join(cells) + "\n"
    assert (
        read_pairs(layout=Layout(lines, 3), giza=a3) == read_pairs(layout=Layout(lines), **files) == read_pairs(**files)
    )
