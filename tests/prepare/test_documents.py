import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiom_spark.corpus.blocks import Layout
from idiom_spark.errors import InputError
from idiom_spark.prepare.beads import Sentence, align_sentences
from idiom_spark.prepare.sentences import cleaned, split_sentences
from tests.prepare.texts import PAIRS, needs, pairs_of, read

splits = needs("sentencex")


@splits
@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("de", ["Am 3. Mai kam Dr. Roth z. B. mit Nr. 5.", "Die 2. Lesung folgt gem. Art. 4 Abs. 1.", "Wann?"]),
        ("de-AT", ["Das war 1999.", "Im 20. Jahrhundert kostete es 5 Mio. Euro."]),
        ("en", ["Mr. Lee moved Amendments Nos. 3 and 4, e.g. this one.", "It fell."]),
        ("es", ["El Sr. Gil vino.", "¿Por qué?"]),
    ],
)
def test_abbreviations_and_ordinals_end_no_sentence(language, sentences):
    assert split_sentences(" ".join(sentences), language) == sentences


@splits
@given(st.text('aB1 .!?"„“()…。\u00a0😀', max_size=40), st.sampled_from(["de", "en", "zh", "zzz"]))
def test_splitting_loses_nothing(text, language):
    sentences = split_sentences(cleaned(text), language)
    assert all(sentences)
    assert "".join(sentences).replace(" ", "") == "".join(text.split())


def sized(lengths):
    return [Sentence("x" * length) for length in lengths]


def kinds(sources, targets):
    return [(len(bead.source), len(bead.target)) for bead in align_sentences(sized(sources), sized(targets))]


def test_lengths_find_joined_and_split_sentences():
    assert kinds([100, 20, 60, 55, 200, 30], [104, 22, 118, 95, 110, 28]) == [(1, 1), (1, 1), (2, 1), (1, 2), (1, 1)]


@given(*[st.lists(st.integers(1, 300), max_size=130)] * 2)
def test_beads_cover_both_texts_in_order(sources, targets):
    beads = align_sentences(sized(sources), sized(targets))
    assert [index for bead in beads for index in bead.source] == list(range(len(sources)))
    assert [index for bead in beads for index in bead.target] == list(range(len(targets)))


@splits
def test_wrapping_and_paragraph_lines_give_the_same_pairs():
    german, english = ([" ".join(side[:2]), " ".join(side[2:])] for side in zip(*PAIRS, strict=True))
    wrapped = "\n\n".join(textwrap.fill(paragraph, 30) for paragraph in german)
    for source in (wrapped, "\n".join(german)):
        segments = read("documents", source=source, target="\n".join(english))
        assert pairs_of(segments) == PAIRS
        assert [each["opens"] for each in segments] == [2, 0, 1, 0]


@splits
def test_europarls_markup_gives_the_structure_and_an_untranslated_speech_is_left_out():
    (de1, en1), (de2, en2), (de3, _), (de4, en4) = PAIRS
    source = f'<CHAPTER ID=1>\n{de1}\n<SPEAKER ID=1 NAME="A">\n{de2}\n<SPEAKER ID=2>\n{de3}\n<CHAPTER ID=2>\n{de4}\n'
    target = f'<CHAPTER ID="001">\n{en1}\n<SPEAKER ID="001">\n(DE) {en2}\n<P>\n<CHAPTER ID="002">\n{en4}\n'
    segments = read("europarl", source=source, target=target)
    assert pairs_of(segments) == [PAIRS[0], PAIRS[1], PAIRS[3]]
    assert [(each["line"], each["opens"], each["sentence"], each["dropped"]) for each in segments] == [
        (2, 2, de1, None),
        (4, 1, de2, None),
        (6, 1, de3, "unaligned"),
        (8, 2, de4, None),
    ]


@splits
def test_a_document_must_fit_one_block():
    with pytest.raises(InputError, match="Split both into smaller documents"):
        read("documents", layout=Layout(2), source="A.\nB.\nC.\n", target="A.\nB.\nC.\n")


@splits
def test_real_days_align_despite_a_missing_passage_and_not_with_another_day(data):
    def day(language, date, lines=slice(440)):
        return "\n".join((data / f"raw/europarl/{language}/ep-{date}.txt").read_text("utf-8").split("\n")[lines]) + "\n"

    german = day("de", "98-10-23")
    segments = read("europarl", source=german, target=day("en", "98-10-23"))
    whole = set(pairs_of(segments))
    assert len(pairs_of(segments)) > 0.85 * len(segments)
    torn = day("en", "98-10-23", slice(150)) + day("en", "98-10-23", slice(300, 440))
    rest = set(pairs_of(read("europarl", source=german, target=torn)))
    assert len(rest & whole) >= 0.98 * len(rest) > 0.4 * len(whole)
    assert len(pairs_of(read("europarl", source=german, target=day("en", "99-11-18")))) < 0.05 * len(whole)
