import pytest

from idiom_spark.classify.finding import Finder, locate
from idiom_spark.classify.forms import variant
from idiom_spark.classify.lexis import lexis_of
from idiom_spark.text.identification import guess_language
from tests.classify.sample import use


@pytest.mark.parametrize(
    ("language", "expression", "tagged"),
    [
        ("de", "ins Wasser fallen", "Das Fest <b>fiel</b> gestern <b>ins</b> <b>Wasser</b>."),
        ("de", "in Wasser fallen", "Es ist <b>in</b> das kalte <b>Wasser</b> <b>gefallen</b>."),
        ("de", "den Löffel abgeben", "Er <b>gab</b> früh den <b>Löffel</b> <b>ab</b>."),
        ("de", "ein Auge zudrücken", "Sie hat ein <b>Auge</b> <b>zugedrückt</b>."),
        ("de", "jdm. etwas ans Herz legen", "Das <b>legte</b> ich ihr <b>ans</b> <b>Herz</b>."),
        ("de", "in Frage stellen", "Niemand <b>stellt</b> es <b>infrage</b>."),
        ("de", "zum Schluss kommen", "Ich <b>komme</b> <b>zum</b> <b>Schluß</b>."),
        ("de", "in der Lage sein", "Wir <b>sind</b> dazu <b>in</b> der <b>Lage</b>."),
        ("en", "lose one's head", "She never <b>lost</b> her <b>head</b>."),
        ("en", "spill the beans", "The <b>beans</b> were <b>spilled</b> at last."),
        ("en", "one by one", "They left <b>one</b> <b>by</b> <b>one</b>."),
        ("en", "so far so good", "Well, <b>so</b> <b>far</b> <b>so</b> <b>good</b>."),
        ("en", "so far, so good", "Well, <b>so</b> <b>far</b>, <b>so</b> <b>good</b>."),
        ("en", "so far so good", "Well, <b>so</b> <b>far</b>, <b>so</b> <b>good</b>."),
        ("en", "and so on", "Cats, dogs <b>and</b> <b>so</b> <b>on</b>."),
        ("en", "give s.o. a hand", "She <b>gave</b> him a <b>hand</b>."),
        ("en", "pull sb.'s leg", "He is <b>pulling</b> your <b>leg</b>."),
        ("en", "to kick the bucket", "He <b>kicked</b> the <b>bucket</b>."),
        ("ru", "плыть по течению", "Он всегда <b>плыл</b> <b>по</b> <b>течению</b>."),
        ("xx", "kala maja", "Siin <b>kala</b> suur <b>maja</b>."),
    ],
)
def test_an_expression_is_found_in_any_inflection(language, expression, tagged):
    wanted = use(tagged)
    assert [match.marks for match in Finder([expression], lexis_of(language)).find(wanted.text)] == [wanted.marks]


@pytest.mark.parametrize(
    "text",
    [
        "Er sprang ins Wasser. Dann fiel er hin.",
        "Das Wasser fiel in den Keller.",
        "Er fiel in Ohnmacht, Wasser half.",
        "Er sprang ins Wasser.",
    ],
)
def test_scattered_words_are_no_use(text):
    assert not list(Finder(["ins Wasser fallen"], lexis_of("de")).find(text))


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("one by one", "One of them was written by one of us."),
        ("so far so good", "It was far from good."),
        ("and so on", "And so we went on."),
        ("by no means", "It works by means of a lever."),
        ("something else", "Who else came?"),
    ],
)
def test_every_word_of_a_fixed_phrase_is_needed(expression, text):
    assert not list(Finder([expression], lexis_of("en")).find(text))


def test_a_preposition_is_not_taken_for_a_verb_that_may_stand_anywhere():
    assert not list(Finder(["на высоте"], lexis_of("ru")).find("При такой высоте он стоял на крыше."))


def test_of_several_uses_the_one_in_the_middle_is_meant():
    wanted = use("Er fiel ins Wasser.\nDas Fest <b>fiel</b> <b>ins</b> <b>Wasser</b>.\nSie fiel ins Wasser.")
    assert locate("ins Wasser fallen", wanted.text, lexis_of("de")) == wanted.marks


def test_a_text_chosen_for_its_expression_is_searched_by_stems_too():
    wanted = use("Мать <b>погладила</b> его <b>по</b> <b>голове</b>.")
    assert locate("гладить по голове", wanted.text, lexis_of("ru")) == wanted.marks
    assert locate("гладить по голове", "Мать позвала его домой.", lexis_of("ru")) == ()


def test_spellings_of_one_expression_share_a_key():
    key = lexis_of("de").key
    assert key("ins Wasser fallen") == key("in das Wasser fallen") == key("in Wasser fallen") != key("Wasser holen")


def test_a_variant_keeps_determiner_and_number_but_not_the_verb():
    def form(tagged):
        return variant(use(tagged, "auf Tisch liegen"), lexis_of("de"))

    assert form("Es <b>lag</b> <b>auf</b> dem <b>Tisch</b>.") == "auf dem tisch"
    assert form("<b>Auf</b> den alten runden <b>Tischen</b> <b>liegt</b> es.") == "auf den * tischen"


def test_a_window_counts_words_and_keeps_its_marks():
    window = use("a b, c d <b>x</b> e <b>y</b> f; g. h").window(2)
    assert window.tagged() == "c d <b>x</b> e <b>y</b> f; g."


def test_the_language_is_guessed():
    assert guess_language(["Das Fest ist leider ins Wasser gefallen."]) == "de"
    assert guess_language(["Он с блеском выдержал экзамен."]) == "ru"
