"""Passages are written with `*` before each linked token."""

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiom_spark.schemas.packed import GAP, MARK
from idiom_spark.translations.entries import entry_rows
from idiom_spark.translations.words import Word, describe

WORDS = {
    **{form: Word("play", "verb", 90) for form in ("play", "plays", "played")},
    **{form: Word("enter", "verb", 90) for form in ("enter", "entered")},
    **{form: Word("take", "verb", 90) for form in ("take", "took", "taken")},
    "came": Word("come", "verb", 90),
    "roles": Word("role", "noun"),
    "reflected": Word("reflect", "verb", 100),
}
ROLE = [
    "it *plays an important *role in this",
    "they *played a *role . ",
    "will *play a key *role here",
    "has a *role to *play .",
    "must *play a *part now",
    "it *played a major *part .",
    "the *role of the",
    "we *welcome this",
    "",
]


def rows_of(expressions, language="en", verbal=True):
    rows = [
        {
            "expression": number,
            "language": language,
            "size": 2,
            "verbal": verbal,
            "nominal": True,
            "passage": passage.strip().replace("*", MARK).replace("…", GAP),
            "count": 1,
            "start": 0,
            **dict.fromkeys(("target", "text"), passage.replace("*", "")),
            **dict.fromkeys(("order", "positions", "parse_id", "pair"), sorted(passages).index(passage)),
        }
        for number, passages in expressions.items()
        for passage in passages
    ]
    return pa.RecordBatch.from_pylist(rows).append_column("links", pa.nulls(len(rows), pa.binary()))


def translations(passages, words=WORDS, **settings):
    rows = entry_rows(rows_of({0: passages}, **settings), words, 3).sort_by("rank").to_pylist()
    return [(row["translation"], row["count"]) for row in rows if row["count"]]


def test_inflections_are_grouped_and_modifiers_fragments_and_noise_are_dropped():
    assert translations(ROLE) == [("play a role", 4), ("play a part", 2)]


def test_an_unlinked_light_verb_and_its_preposition_are_found():
    passages = ["it came into *force on", "to come into *force .", "*enter into *force in", "it *entered into *force ."]
    assert translations(passages) == [("enter into force", 2), ("come into force", 2)]


def test_words_that_stand_far_apart_make_one_translation():
    passages = ["we *take the report … region into *account .", "it *took this into *account when"]
    assert translations(passages) == [("take into account", 2)]


def test_a_usual_preposition_and_a_usual_passive_are_cited():
    passages = ["it is *reflected in the", "they are *reflected in our", "be also *reflected in a"]
    assert translations(passages) == [("be reflected in", 3)]


def test_a_nominal_phrase_keeps_its_inner_words_only():
    passages = ["of the *rules of *procedure .", "our *rules of *procedure say", "the *rules ."]
    assert translations(passages, verbal=False) == [("rules of procedure", 2)]


def test_the_verb_goes_last_where_the_language_cites_it_so():
    words = {form: Word("spelen", "verb", 90) for form in ("speelt", "gespeeld")}
    passages = ["het *speelt een grote *rol .", "heeft een *rol *gespeeld ."]
    assert translations(passages, words, language="nl") == [("een rol spelen", 2)]


def test_french_elisions_and_contractions_are_cited_plainly():
    words = {form: Word("mettre", "verb", 90) for form in ("met", "mis")}
    passages = ["il *met l&apos; *accent sur", "a *mis l&apos; *accent sur le"]
    assert translations(passages, words, language="fr") == [("mettre l'accent sur", 2)]
    passages = ["il *met *fin au conflit", "a *mis *fin à la"]
    assert translations(passages, words, language="fr") == [("mettre fin à", 2)]


def test_an_apostrophe_that_was_cut_off_hides_no_article():
    passages = ["il faut *garder à l \u2019 *esprit que", "de *garder à l &apos; *esprit ."]
    assert translations(passages, {"garder": Word("garder", "verb", 90)}, language="fr") == [("garder à l'esprit", 2)]


def test_one_witness_adds_no_second_verb():
    words = {"set": Word("set", "verb", 90), "educate": Word("educate", "verb", 90)}
    assert translations(["has been *set up to *educate them"], words) == [("set up", 1)]


def test_a_verbal_expression_is_cited_with_a_base_verb_or_not_at_all():
    assert translations(["the commission *bases its views"], {"bases": Word("base", "noun", 9)}) == [("base", 1)]
    assert translations(["of the *roles .", "in a *role ."]) == []


def test_a_particle_is_found_beyond_the_object_and_completes_a_light_verb():
    passages = ["he *cut the speaker off .", "she *cut the member off ."]
    assert translations(passages, {"cut": Word("cut", "verb", 90)}) == [("cut off", 2)]
    passages = ["it *came about .", "can *come about in", "it *came here", "we *came .", "they *came ,"]
    assert translations(passages) == [("come about", 2)]


def test_a_particle_is_not_taken_from_the_next_passage():
    assert translations(["*play *role", "*play *a", "up *role play"]) == [("play role", 2)]


def test_a_language_without_data_takes_its_word_classes_from_the_links():
    words = describe("xx", [("ludas", 9, 9, 0, 0, 0, 0), ("la", 9, 0, 9, 0, 0, 0), ("rolon", 9, 0, 0, 0, 0, 9)])
    passages = ["li *ludas *la gravan *rolon .", "ŝi *ludas la *rolon ."]
    assert translations(passages, words, language="xx") == [("ludas la rolon", 2)]


@pytest.mark.parametrize("passages", [[""], ["*the *,", "of *it"]])
def test_links_to_no_content_word_give_examples_but_no_translation(passages):
    rows = entry_rows(rows_of({0: passages}), WORDS, 3)
    assert rows["translation"].to_pylist() == [None] * len(passages)


def test_a_noun_that_translates_verbs_is_no_verb():
    counts = [("account", 100, 90), ("accounts", 9, 0), ("consider", 60, 55), ("considered", 40, 10)]
    words = describe("en", [(*each, 0, 0, 0, 0) for each in counts])
    assert words["account"].verbness < 10 < 80 < words["consider"].verbness
    assert words["considered"][::2] == ("consider", 100)


def test_a_french_participle_leads_to_its_infinitive():
    words = describe("fr", [(form, 9, 9, 0, 0, 0, 0) for form in ("révélées", "révélés", "révélé", "révéler")])
    assert {word.lemma for word in words.values()} == {"révéler"}


TOKENS = ["play", "played", "role", "roles", "part", "a", "the", "into", "to", "is", "reflected", "take", "up", ","]
tokens = st.sampled_from([*TOKENS, *(f"*{token}" for token in TOKENS), "…"])
passages = st.lists(st.lists(tokens, max_size=7).map(" ".join), min_size=1, max_size=12, unique=True)


@given(st.lists(passages, min_size=1, max_size=3), st.randoms(use_true_random=False))
def test_an_entry_depends_neither_on_row_order_nor_on_its_batch(expressions, random):
    def entries(chosen):
        return sorted(map(repr, entry_rows(rows_of(chosen), WORDS, 2).to_pylist()))

    apart = [entries({number: random.sample(own, len(own))}) for number, own in enumerate(expressions)]
    assert entries(dict(enumerate(expressions))) == sorted(row for rows in apart for row in rows)
