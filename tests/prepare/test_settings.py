import json
from functools import partial

import pytest

from idiom_spark.config.loading import load_config
from idiom_spark.errors import ConfigError
from idiom_spark.pipelines import prepare_config
from idiom_spark.pipelines.prepare_config import prepare_mistakes, rank_settings
from idiom_spark.prepare.config import PrepareConfig
from idiom_spark.prepare.models import find_model
from idiom_spark.prepare.sentences import tokens
from tests.prepare.texts import needs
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


def test_what_a_language_needs_is_named_before_any_work(tmp_path, monkeypatch):
    def mistakes(language, **meta):
        (tmp_path / "meta.json").write_text(json.dumps({"lang": language, "pipeline": ["parser"], **meta}))
        (tmp_path / "a.tsv").touch()
        config = PrepareConfig(language=language, parser=".", texts=[{"language": "ja", "text": "a.tsv"}])
        return "\n".join(prepare_mistakes(config, tmp_path))

    monkeypatch.setattr(prepare_config, "find_spec", lambda module: not module.startswith(("sudachi", "jieba")))
    found = mistakes("zh", requirements=["pytest>=1", "absent-splitter>=1,<2"])
    assert "Chinese (`zh`) needs a further package to be split into words. Run: pip install jieba" in found
    assert "Japanese (`ja`) needs a further package" in found
    assert "Run: pip install 'absent-splitter>=1,<2'" in found
    assert "no lemmatiser" in mistakes("ta")
    assert "no lemmatiser" not in mistakes("zh") + mistakes("hr")


@needs("spacy", "jieba")
@pytest.mark.slow
def test_chinese_is_split_into_words():
    assert tokens("我们必须采取措施。", "zh-CN") == ["我们", "必须", "采取措施", "。"]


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
