import subprocess
import sys

import pytest

from idiom_spark.config import Config
from idiom_spark.config.loading import load_config
from idiom_spark.errors import ConfigError
from tests.support import EXAMPLE, ROOT


def test_all_mistakes_are_reported_at_once_before_java_is_needed(tmp_path):
    config = tmp_path / "corpus.toml"
    config.write_text(
        'language = "de"\nparses = ["nothing/*.conllu", "a.xz"]\nmin_frequency = 3\n[candidates]\ntop = 0\n'
        '[translation]\ndirection = "union"\n[[alignments]]\nlanguage = "nl"\ngiza = "corpus.toml"\n'
    )
    done = subprocess.run(
        [sys.executable, "-m", "idiom_spark", "rank", config, "--out", tmp_path / "out", "--set", "ranking.by=luck"],
        capture_output=True,
        text=True,
        env={"PATH": ""},
    )
    assert done.returncode == 2
    for mistake in (
        "Did you mean `candidates.min_frequency`?",
        "candidates.top: found 0",
        "'luck' is not one of",
        "no file matches",
        "a.xz is packed",
        "needs `reverse_giza`",
    ):
        assert mistake in done.stderr
    assert "Traceback" not in done.stderr
    assert not (tmp_path / "out").exists()


def test_missing_java_gets_one_line(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "idiom_spark", "rank", EXAMPLE, "--out", tmp_path],
        capture_output=True,
        text=True,
        env={"PATH": ""},
    )
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert "Java 17" in line
    assert "apt install" in line


def test_the_thesis_preset_and_overrides():
    overrides = ["candidates.min_frequency=7", "alignments.es.direction=union", "candidates.patterns=NP-V, A-N"]
    config = load_config(Config, EXAMPLE, [ROOT / "conf" / "thesis.toml"], overrides)
    assert (len(config.candidates.verbs), config.candidates.top, config.ranking.by) == (15, 200, "entropy")
    assert (config.candidates.min_frequency, config.candidates.patterns) == (7, ("NP-V", "A-N"))
    assert list(map(config.direction_of, config.alignments)) == ["source-to-target", "union"]


def test_a_config_saved_on_windows(tmp_path):
    (tmp_path / "c.toml").write_bytes(
        b"\xef\xbb\xbf" + EXAMPLE.read_bytes().replace(b"\n", b"\r\n").replace(b'"de"', b'"DE"')
    )
    assert load_config(Config, tmp_path / "c.toml") == load_config(Config, EXAMPLE)


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("reading.encoding=utf-16", "convert them to UTF-8"),
        ("alignments.fr.join=order", "no section `alignments.fr`"),
        ("alignments.en.giza=x", "hold their own texts"),
        ("ranking.weights={luck=1}", "'luck' is not one of"),
        ('patterns=[{name="X", words=[{class="noun"}, {class="verb"}]}]', "exactly one word must have no `head`"),
    ],
)
def test_a_wrong_setting(override, message):
    with pytest.raises(ConfigError, match=message):
        load_config(Config, EXAMPLE, overrides=[override])


def test_setting_one_weight_keeps_the_others():
    weights = load_config(Config, EXAMPLE, overrides=["ranking.weights.pda=0.2"]).ranking.weights
    assert weights == load_config(Config, EXAMPLE).ranking.weights | {"pda": 0.2}
