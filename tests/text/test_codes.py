import pytest

from idiom_spark.config import Config
from idiom_spark.text.codes import base_language, language_code, language_name, opus_code, same_language
from idiom_spark.text.languages import load_language


@pytest.mark.parametrize("spelling", ["de", "DE", "deu", "ger", " de_DE ", "de-CH", "deu_Latn", "de_DE.UTF-8"])
def test_every_usual_spelling_of_a_code_means_its_language(spelling):
    assert load_language(spelling) == load_language("de")
    assert load_language(Config(language=spelling, parses="a.conllu").language).contractions["ans"] == "an das"


@pytest.mark.parametrize(
    ("spelling", "published"),
    [
        *[(code, code) for code in ["de", "pt-br", "zh_cn", "no", "tl", "sh", "als", "cmn", "xx", "zh-min-nan"]],
        *{"pt-BR": "pt-br", "ger": "de", "fre-CA": "fr-ca", "iw": "he", "nob": "nb", "tgl": "tl", "in": "id"}.items(),
    ],
)
def test_a_published_code_has_two_letters_if_its_language_has(spelling, published):
    assert language_code(spelling) == published


@pytest.mark.parametrize("spelling", ["", "German", "d", "de fr", "de-", "../de"])
def test_what_is_no_code_is_refused(spelling):
    with pytest.raises(ValueError, match="not a language code"):
        language_code(spelling)


def test_codes_are_compared_by_their_language():
    pairs = [("zh_CN", "cmn"), ("no", "nob"), ("iw", "heb"), ("fil", "tl"), ("cz", "ces"), ("arb", "ar")]
    assert all(same_language(*pair) for pair in pairs)
    assert not any(same_language(*pair) for pair in [("nb", "nn"), ("hr", "sr"), ("id", "ms"), ("xx", "und")])
    assert base_language("Source text") == "source text"


def test_opus_has_its_own_case():
    assert [*map(opus_code, ["zh_cn", "pt-br", "srp-latn", "deu", "ze_en"])] == [
        "zh_CN",
        "pt_BR",
        "sr_Latn",
        "de",
        "ze_en",
    ]


def test_messages_name_a_language():
    assert [*map(language_name, ["ger", "el", "xx"])] == ["German (`de`)", "Modern Greek (`el`)", "`xx`"]
