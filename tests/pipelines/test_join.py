"""The join, seen through the link lexicon."""

from collections import Counter

import pytest

from idiom_spark.config import Config
from idiom_spark.config.loading import load_config
from idiom_spark.corpus.links import link_counts
from idiom_spark.corpus.parts import Corpus
from idiom_spark.errors import InputError
from idiom_spark.execution.session import plain_errors
from idiom_spark.pipelines.ingest import find_parts, ingest
from idiom_spark.store.cache import Cache
from tests.support import conllu, write_corpus

COMES = "Wir/wir/PRON/2/nsubj kommen//VERB/0/root zum+2 zu//ADP/5/case dem/der/DET/5/det Schluß//NOUN/2/obl"
GIVES = "Er/er/PRON/2/nsubj gibt/geben/VERB/0/root EU-Geld//NOUN/2/obj aus//ADP/2/compound:prt"
SPELT = "Geht's+2 Geht/gehen/VERB/0/root 's/es/PRON/1/nsubj"
LONG = " ".join(["Worte/Wort/NOUN/0/root"] + ["viele/viel/DET/1/det"] * 119)
PHARAOH = 'source = "{0}.de"\ntarget = "{0}.to"\nlinks = "{0}.links"\n'


CONFIG = 'language = "de"\nparses = "*.conllu"\ncandidates = { wordings = false }\n'


def alignment(language, settings=None):
    return f'[[alignments]]\nlanguage = "{language}"\n' + (PHARAOH.format(language) if settings is None else settings)


def texts(language, *pairs):
    return {
        f"{language}_{role}": "".join(f"{pair[side]}\n" for pair in pairs)
        for side, role in enumerate(("de", "to", "links"))
    }


def run(spark, folder, alignments, **files):
    config = load_config(Config, write_corpus(folder, CONFIG + alignments, **files))
    cache = Cache(spark, str(folder / "out"))
    with plain_errors():
        return ingest(cache, find_parts(Corpus(cache.files, folder), config), config)


def links_of(corpus, language):
    counts = Counter()
    for row in link_counts(links := corpus.links.all.frame, links.limit(0)).where(f"language = '{language}'").collect():
        counts[row.word[:-2], row.translation] += row["count"]
    return counts


@pytest.fixture(scope="module")
def corpus(spark, tmp_path_factory):
    """Each language tries one kind of alignment against the same parses."""
    cut = "NULL ({ }) worte ({ 1 })" + " viele ({ })" * 99
    a3 = "# Sentence pair ({})\n{}\nNULL ({{ }}) {}\n".format
    return run(
        spark,
        tmp_path_factory.mktemp("join"),
        "".join(map(alignment, ("aa", "bb", "cc", "dd", "ii")))
        + alignment("ee", 'giza = "ee.a3"\n')
        + alignment("ff", PHARAOH.format("ff") + 'join = "order"\n')
        + alignment("gg", PHARAOH.format("gg") + 'join = "ids"\n')
        + alignment("hh", 'giza = "hh.part*"\nreverse_giza = "hh.back"\ndirection = "intersection"\n')
        + "[reading]\nmax_malformed = 0.2\n",
        c_conllu="",
        a_conllu="# sent_id = s9\n" + conllu(COMES, GIVES, GIVES),
        b_conllu=conllu(GIVES, LONG, "Ja//INTJ/7/root", SPELT),
        **texts("aa", ("wir kommen zum schluss", "we conclude at last", "0-0 1-1 2-2 3-3")),
        **texts("bb", ("wir kommen zu dem schluss", "we come to the end", "1-1 2-2 3-3 4-4")),
        **texts("cc", ("wir kommen zum schluss er gibt eu-geld aus", "we end he spends", "3-1 4-2 7-3")),
        **texts(
            "dd",
            *[("er gibt eu @-@ geld aus", "he spends eu money", "1-1 5-1 2-2 4-3")] * 2,
            ("nie gesehen", "unseen", "0-0"),
        ),
        **texts("ii", ("geht 's", "it works", "0-1 1-0"), ("geht's", "ok", "0-0")),
        ee_a3=f"# Sentence pair (1)\nwords\n{cut}\n",
        **texts("ff", ("wir kommen zu der schluss", "a", "4-0"), ("er geben geld aus", "b", "2-0")),
        **texts("gg", ("s9\twir kommen zu schluss", "s9\ta", "s9\t2-0")),
        hh_part000=a3(2, "he spends", "er ({ 1 }) gibt ({ 2 }) eu-geld ({ }) aus ({ })"),
        hh_part001=a3(1, "we end", "wir ({ 1 }) kommen ({ }) zum ({ }) schluss ({ 2 })"),
        hh_back=a3(1, "wir kommen zum schluss", "we ({ 2 }) end ({ 4 })")
        + a3(2, "er gibt eu-geld aus", "he ({ 1 }) spends ({ 3 })"),
    )


def linked(corpus, language):
    return {link: count for link, count in links_of(corpus, language).items() if link[1]}


def test_a_contraction_gives_its_links_to_both_its_words(corpus):
    assert set(linked(corpus, "aa")) == {
        ("wir", "we"),
        ("kommen", "conclude"),
        ("zu", "at"),
        ("der", "at"),
        ("Schluss", "last"),
    }


def test_links_made_on_syntactic_words(corpus):
    assert set(links_of(corpus, "bb")) == {
        ("wir", None),
        ("kommen", "come"),
        ("zu", "to"),
        ("der", "the"),
        ("Schluss", "end"),
    }


def test_words_that_spell_their_token_keep_their_own_links(corpus):
    assert set(linked(corpus, "ii")) == {("gehen", "works"), ("es", "it"), ("gehen", "ok"), ("es", "ok")}


def test_a_line_that_holds_two_sentences(corpus):
    assert set(linked(corpus, "cc")) == {("Schluss", "end"), ("er", "he"), ("aus", "spends"), ("ausgeben", "spends")}
    assert corpus.summary["languages"]["cc"] == {"pairs": 1, "joined": 1, "set_aside": 0}


def test_repeated_parses_do_not_multiply_the_pairs_across_tokenisers(corpus):
    assert linked(corpus, "dd") == {
        ("ausgeben", "spends"): 2,
        ("aus", "spends"): 2,
        ("EU-Geld", "eu"): 2,
        ("EU-Geld", "money"): 2,
    }


def test_an_empty_file_and_a_pair_without_a_parse_are_reported(corpus):
    assert corpus.summary["warnings"] == [
        "c.conllu holds no sentences.",
        "dd.de, line 3: no parse has this sentence. Only 66.7% of the file's pairs found one.",
    ]


def test_words_that_giza_cut_off_do_not_count_as_unlinked(corpus):
    assert links_of(corpus, "ee") == {("Wort", "words"): 1, ("viel", None): 99}


def test_links_made_on_lemmas_join_by_order_or_by_ids(corpus):
    assert set(linked(corpus, "ff")) == {("Schluss", "a"), ("EU-Geld", "b")}
    assert set(linked(corpus, "gg")) == {("zu", "a"), ("der", "a")}


def test_two_directions_of_mgiza_parts(corpus):
    assert set(linked(corpus, "hh")) == {("Schluss", "end"), ("er", "he")}


def test_a_malformed_sentence_is_set_aside(corpus):
    assert (corpus.summary["sentences"], corpus.summary["sentences_set_aside"]) == (6, 1)
    (row,) = corpus.set_aside.frame.collect()
    assert (row.file, row.line) == ("b.conllu", 127)
    # `classify` needs to know of it, as no context may reach across it.
    rows = corpus.sentences.frame.collect()
    assert [(row.line, row.problem is not None) for row in rows if row.text is None] == [(127, True)]


@pytest.mark.parametrize(
    ("pair", "message"),
    [
        (
            ("he spends money now", "er gibt eu-geld aus", "0-0"),
            r"en.de, line 1: no parse.*\n.*Swap `source` and `target`",
        ),
        (("ein anderer satz", "another one", "0-0"), "of another corpus"),
        (
            ("er gibt eu-geld aus", "he spends", "0-0 1-3"),
            r"en.links, line 1: link 1-3 is outside.*\n.*sides exchanged",
        ),
        (("er gibt eu-geld aus", "he spends", "1-1 4-2"), "Set `first_index = 1`"),
        (("er gibt eu-geld aus", "he spends it all", "1-1 2-2"), "no link has position 0"),
        (
            ("er gibt eu-geld aus", "he spends\nit", "0-0"),
            r"^en.to, line 13: the file goes on, but en.links has no such line.*corpora.$",
        ),
    ],
    ids=["swapped files", "another corpus", "swapped links", "from 1", "from 1 and in range", "unequal length"],
)
def test_a_wrong_alignment_is_refused(spark, tmp_path, pair, message):
    with pytest.raises(InputError, match=message):
        run(spark, tmp_path, alignment("en"), a_conllu=conllu(GIVES), **texts("en", *[pair] * 12))


def test_many_malformed_sentences_stop_the_run(spark, tmp_path):
    with pytest.raises(InputError, match=r"a.conllu, line 6: the head '7'.*\n1 of the sentences \(50.0%\)"):
        run(spark, tmp_path, "", a_conllu=conllu(GIVES, "Ja//INTJ/7/root"))


def test_sentences_that_are_set_aside_keep_their_place_in_the_order(spark, tmp_path):
    pairs = [("er geben geld aus", "", ""), ("ja", "yes", "0-0"), *[("wir kommen zu der schluss", "end", "0-0")] * 9]
    settings = alignment("en", PHARAOH.format("en") + 'join = "order"\n') + "[reading]\nmax_malformed = 0.1\n"
    corpus = run(
        spark, tmp_path, settings, a_conllu=conllu(GIVES, "Ja//INTJ/7/root", *[COMES] * 9), **texts("en", *pairs)
    )
    assert linked(corpus, "en") == {("wir", "end"): 9}


def test_a_reverse_file_of_other_pairs_is_refused(spark, tmp_path):
    a3 = "# Sentence pair (1)\nhe spends\nNULL ({ }) er ({ 1 }) gibt ({ 2 }) eu-geld ({ }) aus ({ })\n"
    settings = alignment("en", 'giza = "a.a3"\nreverse_giza = "a.a3"\ndirection = "union"\n')
    with pytest.raises(InputError, match=r"a.a3, line 1: the `reverse_giza` files lack this pair"):
        run(spark, tmp_path, settings, a_conllu=conllu(GIVES), a_a3=a3)
