import re

import pytest

from idiom_spark.classify.forms import variant
from idiom_spark.classify.lexis import lexis_of
from idiom_spark.classify.search import Search, locate
from idiom_spark.classify.uses import Use
from idiom_spark.text.identification import guess_language
from tests.classify.sample import use


def found(expression, text, language="de"):
    return [each.marks for each in Search.for_expressions([expression], language).in_paragraphs([text])]


@pytest.mark.parametrize(
    ("language", "expression", "tagged"),
    [
        ("de", "ins Wasser fallen", "Das Fest <b>fiel</b> gestern <b>ins</b> <b>Wasser</b>."),
        ("de", "in Wasser fallen", "Es ist <b>in</b> das kalte <b>Wasser</b> <b>gefallen</b>."),
        ("de", "den Löffel abgeben", "Er <b>gab</b> früh <b>den</b> <b>Löffel</b> <b>ab</b>."),
        ("de", "ein Auge zudrücken", "Sie hat <b>ein</b> <b>Auge</b> <b>zugedrückt</b>."),
        ("de", "jdm. etwas ans Herz legen", "Das <b>legte</b> ich ihr <b>ans</b> <b>Herz</b>."),
        ("de", "in Frage stellen", "Niemand <b>stellt</b> es <b>infrage</b>."),
        ("de", "zum Schluss kommen", "Ich <b>komme</b> <b>zum</b> <b>Schluß</b>."),
        ("de", "in der Lage sein", "Wir <b>sind</b> dazu <b>in</b> <b>der</b> <b>Lage</b>."),
        ("en", "lose one's head", "She never <b>lost</b> <b>her</b> <b>head</b>."),
        ("en", "spill the beans", "<b>The</b> <b>beans</b> were <b>spilled</b> at last."),
        ("en", "one by one", "They left <b>one</b> <b>by</b> <b>one</b>."),
        ("en", "so far so good", "Well, <b>so</b> <b>far</b> <b>so</b> <b>good</b>."),
        ("en", "so far, so good", "Well, <b>so</b> <b>far</b>, <b>so</b> <b>good</b>."),
        ("en", "so far so good", "Well, <b>so</b> <b>far</b>, <b>so</b> <b>good</b>."),
        ("en", "and so on", "Cats, dogs <b>and</b> <b>so</b> <b>on</b>."),
        ("en", "give s.o. a hand", "She <b>gave</b> him <b>a</b> <b>hand</b>."),
        ("en", "pull sb.'s leg", "He is <b>pulling</b> <b>your</b> <b>leg</b>."),
        ("en", "to kick the bucket", "He <b>kicked</b> <b>the</b> <b>bucket</b>."),
        ("de", "den Verstand verlieren", "Er hat <b>den</b> <b>Verstand</b> <b>verloren</b>."),
        ("de", "die Nase (gestrichen) voll haben", "Ich <b>habe</b> <b>die</b> <b>Nase</b> <b>voll</b>."),
        ("de", "Nase (gestrichen) voll haben", "Er <b>hat</b> die <b>Nase</b> <b>gestrichen</b> <b>voll</b>."),
        ("de", "eine Rolle spielen", "Das ist die <b>Rolle</b>, die er <b>spielt</b>."),
        ("de", "keinen Hehl machen", "Sie <b>machte</b> daraus <b>nie</b> einen <b>Hehl</b>."),
        ("de", "ins Wasser fallen", "Es <b>fiel</b>, wie so oft,\u00a0 <b>ins</b> <b>Was\u00adser</b>."),
        ("de", "die Fäden ziehen", "Wer <b>zieht</b> <b>die</b> <b>Fa\u0308den</b>?"),
        ("en", "on one's own", "She lives <b>on</b> <b>her</b> <b>own</b>."),
        ("en", "give sb the cold shoulder", "I <b>gave</b> Mr. Lee <b>the</b> <b>cold</b> <b>shoulder</b>."),
        ("en", "face facts", "He never <b>faced</b> the <b>facts</b>."),
        ("en", "hand in hand", "They went <b>hand</b> <b>in</b> <b>hand</b>."),
        ("en", "not give a damn", "I do<b>n't</b> <b>give</b> <b>a</b> <b>damn</b>."),
        ("es", "darse cuenta", "No <b>me</b> <b>daba</b> <b>cuenta</b>."),
        ("fr", "mettre l'accent", "Elle a <b>mis</b> surtout <b>l'</b><b>accent</b> sur la paix."),
        ("ru", "плыть по течению", "Он всегда <b>плыл</b> <b>по</b> <b>течению</b>."),
        ("zh", "画蛇添足", "这是<b>画</b><b>蛇</b><b>添</b><b>足</b>。"),
        ("en", "at someone's expense", "We dined <b>at</b> the firm<b>'s</b> <b>expense</b>."),
        ("xx", "kala maja", "Siin <b>kala</b> suur <b>maja</b>."),
    ],
)
def test_an_expression_is_found_in_any_inflection(language, expression, tagged):
    text = re.sub("</?b>", "", tagged)
    (marks,) = found(expression, text, language)
    assert Use("", expression, text, marks).tagged() == tagged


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
    assert not found("ins Wasser fallen", text)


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
    assert not found(expression, text, "en")


def test_a_preposition_is_not_taken_for_a_verb_that_may_stand_anywhere():
    assert not found("на высоте", "При такой высоте он стоял на крыше.", "ru")


def test_of_several_uses_the_one_in_the_middle_is_meant():
    wanted = use("Er fiel ins Wasser.\nDas Fest <b>fiel</b> <b>ins</b> <b>Wasser</b>.\nSie fiel ins Wasser.")
    assert locate("ins Wasser fallen", [wanted.text], "de") == [wanted.marks]


def test_a_text_chosen_for_its_expression_is_searched_by_stems_too():
    wanted = use("Мать <b>погладила</b> его <b>по</b> <b>голове</b>.")
    assert locate("гладить по голове", [wanted.text, "Мать позвала его домой."], "ru") == [wanted.marks, ()]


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
