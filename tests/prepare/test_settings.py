import json
from functools import partial

import pytest

from idiom_spark.config.loading import load_config
from idiom_spark.errors import ConfigError
from idiom_spark.pipelines.prepare_config import prepare_mistakes, rank_settings
from idiom_spark.prepare.config import PrepareConfig
from idiom_spark.prepare.models import find_model
from tests.support import write_corpus


def test_all_mistakes_are_reported_at_once(tmp_path):
    text = """language = "de"
parser = "de_core_news_none"
parses = "a.de"
ranking.by = "lexical_fixedness"
filter.max_word = 3
[[texts]]
language = "en"
source = "a.de"
target = "a.en"
[[texts]]
language = "es"
opus = "Unheard"
[[texts]]
language = "fr"
text = ["a.zip", "b.zip"]
"""
    config = write_corpus(tmp_path, text, a_de="", a_zip="")
    with pytest.raises(ConfigError) as raised:
        load_config(PrepareConfig, config, check=partial(prepare_mistakes, folder=tmp_path))
    for mistake in (
        "Did you mean `filter.max_words`?",
        "python -m spacy download de_core_news_none",
        "parses: `prepare` makes these itself",
        f"texts[1].target: no file matches {tmp_path}/a.en",
        'texts[2].opus: add the version that OPUS lists for it, as in `opus = "Unheard/v1"`',
        f"texts[3].text: no file matches {tmp_path}/b.zip",
        "ranking.by: lexical_fixedness needs",
    ):
        assert mistake in str(raised.value)
    assert "a.zip" not in str(raised.value)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"source": "a", "target": "b"}, "add `language`"),
        ({"source": "a", "language": "en"}, "Add `target`"),
        ({"source": "a", "text": "b", "language": "en"}, "give `source` and `target`"),
        ({"opus": "../x", "language": "en"}, "should match pattern"),
    ],
)
def test_an_entry_has_one_form(entry, message):
    with pytest.raises(ValueError, match=message):
        PrepareConfig(language="de", texts=[entry])


def test_rank_gets_its_own_settings_and_no_others(tmp_path):
    given = {"candidates": {"min_frequency": 2}, "reading": {"encoding": "latin-1"}, "filter": {"max_words": 9}}
    config = PrepareConfig(language="de", texts=[{"source": "a"}], **given)
    assert rank_settings(config, tmp_path, ["p"], {}) == {
        "language": "de",
        "parses": ["p"],
        "alignments": [],
        "candidates": {"min_frequency": 2},
        "reading": {},
    }


def test_a_model_must_parse_the_language(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/meta.json").write_text(json.dumps({"lang": "de", "pipeline": ["tagger", "parser"]}))
    assert find_model("mine", "de-ch", tmp_path).folder == tmp_path / "mine"
    with pytest.raises(ConfigError, match="a model for `de`"):
        find_model("mine", "en", tmp_path)
    with pytest.raises(ConfigError, match="spacy download sl_core_news_md"):
        find_model(None, "sl", tmp_path)
    with pytest.raises(ConfigError, match="no model for `eo`"):
        find_model(None, "eo", tmp_path)
