"""Small inputs that once gave a wrong result in silence."""

import pytest
from pandas.testing import assert_frame_equal

from idiom_spark import api
from idiom_spark.cli import main
from idiom_spark.errors import InputError
from tests.pipelines.test_updates import CONFIG, files_of
from tests.support import ROOT, assert_same_tables, table, write_corpus

CASES = ROOT / "tests/cases/input"


@pytest.mark.slow
def test_boilerplate_is_not_the_only_translation_and_example(spark, tmp_path):
    release = api.rank(spark, CASES / "boilerplate/c.toml", tmp_path)
    rankings, translations, examples = (
        table(release, name).query("lemmas == 'Ball werfen'") for name in ("rankings", "translations", "examples")
    )
    assert rankings["frequency"].item() > 2000
    assert translations.query("rank == 1")["translation"].item() == "throw the ball"
    assert examples.query("rank == 1")["translation"].item() == "throw the ball"


@pytest.mark.slow
def test_repeats_change_nothing_but_the_frequency(spark, tmp_path):
    files, settings = files_of("a", slice(680), slice(680)), ["candidates.min_frequency=1", "dictionary.enabled=false"]
    once = api.rank(spark, write_corpus(tmp_path / "once", CONFIG, **files), tmp_path / "first", settings)
    copies = {
        name: (text.rstrip("\n") + "\n" * (1 + ("conllu" in name))) * 50
        for name, text in files_of("b", slice(9), slice(9)).items()
    }
    often = api.rank(spark, write_corpus(tmp_path / "often", CONFIG, **files, **copies), tmp_path / "second", settings)
    assert_same_tables(once, often, ("signals", "link_lexicon", "alignment_scores", "variants"))
    before, after = (table(each, "rankings").set_index(["pattern", "lemmas"]).sort_index() for each in (once, often))
    assert set((after.pop("frequency") - before.pop("frequency")) % 50) == {0}
    assert_frame_equal(before.drop(columns="rank"), after.drop(columns="rank"))


@pytest.mark.slow
def test_a_code_of_three_letters_means_its_language(spark, tmp_path):
    settings = ["dictionary.enabled=false", "candidates.wordings=false"]
    release = api.rank(spark, CASES / "three-letter-language/c.toml", tmp_path, settings)
    assert "an Herz legen" in set(table(release, "rankings")["lemmas"]), "the verb comes last, as in German"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ([], r"c\.conllu: the text is in German .*, but French"),
        (["language=de", "alignments.en.language=es"], r"c\.en: .* English .*, but Spanish"),
    ],
)
def test_text_in_another_language_is_refused(spark, tmp_path, settings, message):
    with pytest.raises(InputError, match=message):
        api.rank(spark, CASES / "wrong-language/c.toml", tmp_path, settings)


def test_plain_text_in_another_language_is_refused(spark, tmp_path, capsys):
    config = write_corpus(tmp_path, f'language = "fr"\ntext = "{CASES}/wrong-language/c.en"')
    assert main(["ngrams", str(config), "--out", str(tmp_path / "out")]) == 3
    assert "the text is in English (`en`), but French" in capsys.readouterr().err
