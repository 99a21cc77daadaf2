"""What aligners write under their own options is read, or refused with its cause."""

import pytest

from idiom_spark.corpus.blocks import Layout
from idiom_spark.errors import InputError
from tests.corpus.test_alignments import A3, FILES
from tests.corpus.test_parsers import CASES, CONTROLS
from tests.support import read_pairs, read_parses

FORCED = "er spielt mit ||| he plays along too ||| 0-0 1-1 2-3 ||| -21.5\nja ||| oh yes ||| 0-1 ||| -7\n"
MARIAN = "he plays along too ||| 0-0 1-1 2-3 3-4\noh yes ||| 0-1 1-2\n"
RUNNER_UP = "# Sentence pair (1) source length 3 target length 4 alignment score : 1e-09\nhe plays along too\n"
RUNNER_UP += "NULL ({ }) er ({ 1 2 }) spielt ({ 3 }) mit ({ 4 })\n"


def case(name, **files):
    return {role: (CASES / name / file).read_bytes() for role, file in files.items()}


@pytest.mark.parametrize(
    "files",
    [
        FILES | {"links": "0-0 1-1 2-3 ||| -21.5\n0-1 ||| -7\n"},
        FILES | {"links": FORCED},
        {"links": FORCED, "text": FORCED},
        FILES | {"links": MARIAN, "target": MARIAN},
        FILES | {"links": "er spielt mit {##} he plays along too {##} 0-0 1-1 2-3\nja {##} oh yes {##} 0-1\n"},
        FILES | {"links": "0-0 1-1 2-3 2-4\n0-1 0-2\n"},
        FILES | {"links": "0-0 1-1 2-3 3-2 3-4\n0-1 1-0 1-2\n"},
        FILES | {"links": "0\t0-0-.873-.9 1-1-.5-.5 2-3-.0-.0\n1\t0-1-.9-.9\n"},
        {
            "links": "A-7\t0-0 1-1 2-3\nA-1\t0-1\n",
            "source": "S-7\ter spielt mit\nS-1\tja\n",
            "target": "H-7\t-0.25\the plays along too\nH-1\t-1.5e-05\toh yes\n",
        },
        {"giza": A3.replace("# Sentence pair (2)", RUNNER_UP * 2 + "# Sentence pair (2)")},
    ],
    ids=["-s", "-f", "-f alone", "Marian", "symal", "target's end", "both ends", "--add-probs", "fairseq", "n-best"],
)
def test_an_aligners_options_give_the_clean_result(files):
    assert read_pairs(**files) == read_pairs(**FILES)


@pytest.mark.parametrize("lines", range(1, 8))
def test_only_the_best_of_n_alignments_counts_in_blocks_of_any_size(lines):
    a3 = A3.replace("# Sentence pair (2)", RUNNER_UP * 2 + "# Sentence pair (2)")
    assert read_pairs(layout=Layout(lines, 3), giza=a3) == read_pairs(**FILES)


def test_a_scored_pair_may_have_no_links():
    assert read_pairs(**(FILES | {"links": " ||| -21.5\n0-1 ||| -7\n"}))[0][1:] == ("he plays along too", [])


def test_links_to_the_end_of_sentence_token_are_dropped():
    pairs = read_pairs(**case("eos-link", links="links", source="text.de", target="text.en"))
    assert [links[-1] for _, _, links in pairs] == [(9, 9), (14, 10), (11, 10)]


def test_a_rare_link_one_past_the_end_is_named():
    files = {role: text * 2 for role, text in FILES.items()}
    (line, problem), *sound = read_pairs(**(files | {"links": files["links"].replace("2-3", "3-4", 1)}))
    assert (line, len(sound)) == (1, 3)
    assert "end-of-sentence token" in problem


def test_links_of_other_lines_are_not_taken_for_end_tokens():
    pairs = read_pairs(**(FILES | {"links": "0-0 3-4\n0-0 1-1 2-3\n"}))
    assert all("is outside" in problem for _, problem in pairs)


def test_end_tokens_do_not_make_a_no_break_space_split():
    files = {"links": "0-0 1-1 2-2\n0-0 1-1\n", "source": "10\xa0000 euro\nja\n", "target": "10\xa0000 euros\nyes\n"}
    assert read_pairs(**files)[0][1:] == ("10\xa0000 euros", [(0, 0), (1, 1)])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (case("numeric-a3", giza="a3.final")["giza"], r"`a3.final`.*Name the file `A3.final`"),
        ("0 2 0.25\n0 3 1e-07\n", "t3.final"),
        ("haus house 0.8\n", "word translations"),
        ("2 0.1 0.8 0.1 0 0 0 0 0 0 0\n", "n3.final"),
        ("2 haus 17\n", "vocabulary"),
        ("0 0 1 1 2 3\n0 1\n", "compactalignmentformat"),
        (FILES["links"], "under `links`"),
        ("adbackoff 0\ncompactadtable 1\n", "no alignments of GIZA"),
    ],
)
def test_gizas_other_files_are_named(text, cause):
    with pytest.raises(InputError, match=f"giza.txt, line 1: .*{cause}"):
        read_pairs(giza=text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (A3, "under `giza`"),
        ("S-1\tja\nH-1\t-0.2\toh yes\nA-1\t0-1\n", "fairseq-generate"),
        ("0 ||| oh yes ||| 0-1 ||| F0= -1.2 ||| -0.6\n", "--n-best"),
        ("oh yes ||| 0.9,0.1 0.8,0.2 0,1\n", "--alignment hard"),
        ("0001 1 1 S\n0001 2 2 P 0.7\n0002 1 2\n", "NAACL"),
        ("0 0 1 1 2 3\n0 1\n", "compactalignmentformat"),
        ("5.71\ninf\n", "--forward-scores"),
        ("0.99 1.0 0.51\n0.8\n", "--output_prob_file"),
        ("er<sep>he spielt<sep>plays\nja<sep>yes\n", "--output_word_file"),
        ("0\t0-0:(er, he)\n1\t0-1:(ja, yes)\n", "SimAlign's log"),
        ("LEX\ter\the\t3\n", "priors"),
        ("<eps>\the\t-4.1\ner\the\t-0.2\n", "fast_align's `-p`"),
    ],
)
def test_what_else_aligners_write_is_named(text, cause):
    with pytest.raises(InputError, match=f"links.txt, line 1: .*{cause}"):
        read_pairs(**(FILES | {"links": text}))


@pytest.mark.parametrize("control", CONTROLS.replace("\r", ""))
def test_a_control_character_is_no_part_of_a_token(control):
    def spoilt(text):
        return text.replace("spielt", f"spi{control}elt").replace("plays", f"pla{control}ys")

    assert read_pairs(**{role: spoilt(text) for role, text in FILES.items()}) == read_pairs(**FILES)
    assert read_pairs(giza=spoilt(A3)) == read_pairs(**FILES)


def test_a_token_of_control_characters_keeps_its_place():
    (pair,) = read_pairs(links="0-3", source="ja", target="\x01 \x02 \x03 yes")
    assert pair[1:] == ("\ufffd \ufffd \ufffd yes", [(0, 3)])


def test_an_aligner_in_python_splits_at_a_form_feed():
    assert read_pairs(links="0-0 1-1", source="ja\x0cnein", target="yes\x0cno")[0][1] == "yes no"


def test_a_word_with_a_form_feed_still_joins_its_pair():
    parses = read_parses(case("form-feed", text="c.conllu")["text"])
    pairs = read_pairs(**case("form-feed", links="c.links", source="c.de", target="c.en"))
    assert [pair[0] for pair in pairs] == [parse["sentence_id"] for parse in parses]
