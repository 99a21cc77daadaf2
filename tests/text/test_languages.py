import re
from importlib.resources import files

import pytest

from idiom_spark.config import Config
from idiom_spark.config.loading import load_config
from idiom_spark.dictionary.lexicon import load_lexicon
from idiom_spark.text.languages import load_language, named_language
from idiom_spark.translations.grammar import Role, load_grammar

FILES = files("idiom_spark.text.languages").iterdir()
CODES = sorted(file.name[:-5] for file in FILES if re.fullmatch(r"\w{2,3}\.toml", file.name))


def test_every_file_is_reached_by_its_code_and_can_be_used():
    assert len(CODES) > 50
    for code in CODES:
        language = load_language(code)
        assert language.code == load_lexicon(code).language.code == code
        assert load_grammar(code).language == language
        for pattern in (language.cited_verb, language.abstract_ending, language.unfinished_sentence):
            re.compile(pattern)


def test_translations_use_the_language_s_own_articles():
    assert [load_grammar(code).role(word, "") for code, word in [("deu", "dem"), ("fr", "l'"), ("en", "our")]] == [
        Role.ARTICLE
    ] * 3


@pytest.mark.parametrize("name", ["de", "DEU", "de-CH", "German", " deutsch_text"])
def test_a_header_names_a_language(name):
    assert named_language(name) == "de"


def test_an_override_finds_an_alignment_under_any_spelling_of_its_language(tmp_path):
    alignments = "".join(f'[[alignments]]\nlanguage = "{code}"\ngiza = "a"\n' for code in ["NLD", "pt", "pt-BR"])
    (tmp_path / "c.toml").write_text(f'language = "de"\nparses = "a"\n{alignments}')
    overrides = ["alignments.nl.direction=union", "alignments.pt.direction=refined"]
    config = load_config(Config, tmp_path / "c.toml", overrides=overrides)
    assert [each.direction for each in config.alignments] == ["union", "refined", None]
