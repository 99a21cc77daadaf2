"""A stage's key changes when its result can, and not otherwise."""

import re
import shutil
import subprocess
import sys

import pytest

from idiom_spark.store.keys import stages
from tests.store.fingerprints import PACKAGE, fingerprint


def test_no_stage_has_changed_unnoticed():
    changed = [name for name, stage in stages().items() if fingerprint(stage) != stage["fingerprint"]]
    assert not changed, (
        f"The code of {', '.join(changed)} has changed. In idiom_spark/store/stages.toml, raise the version of each "
        "whose result can differ. Then run `python -m tests.store.fingerprints`."
    )


@pytest.fixture
def edited(tmp_path):
    def edit(*changes):
        copy = shutil.copytree(PACKAGE, tmp_path / "idiom_spark", ignore=shutil.ignore_patterns("__pycache__"))
        for name, old, new in changes:
            text = (copy / name).read_text()
            assert old in text
            (copy / name).write_text(text.replace(old, new, 1))
        return copy

    return edit


def keys_under(package):
    tables = sorted({table for stage in stages().values() for table in stage["tables"]})
    script = f"from idiom_spark.store.keys import stage_key; print(*map(stage_key, {tables}))"
    keys = subprocess.check_output([sys.executable, "-c", script], cwd=package.parent, text=True).split()
    return dict(zip(tables, keys, strict=True))


def test_styles_comments_and_docstrings_change_nothing(edited):
    copy = edited(
        ("workbench/assets/style.css", "{", "{ outline: 0;"),
        ("prepare/parsing.py", '"""', '# A comment\n"""Reworded. '),
        ("text/languages/de.toml", "\n", "\n# A comment\n"),
    )
    assert keys_under(copy) == keys_under(PACKAGE)
    assert all(fingerprint(stage, copy) == fingerprint(stage) for stage in stages().values())


def test_a_changed_formula_is_caught_in_the_stages_that_use_it(edited):
    copy = edited(("measures/information.py", "size - 1", "size"))
    caught = {name for name, stage in stages().items() if fingerprint(stage, copy) != fingerprint(stage)}
    assert "translation_measures" in caught
    assert not caught & {"parses", "alignments", "join", "parsing", "aligning"}


def test_language_data_and_versions_change_only_their_own_keys(edited):
    copy = edited(
        ("text/languages/de.toml", 'cited_reflexive = "sich"', 'cited_reflexive = "s."'),
        ("store/stages.toml", "[aligning]\nversion = ", "[aligning]\nversion = 9"),
    )
    before, after = keys_under(PACKAGE), keys_under(copy)
    changed = {table for table in before if before[table] != after[table]}
    assert {"sentences", "profiles", "priors"} <= changed
    assert not changed & {"pairs", "parses", "conllu_files"}


def test_every_remembered_value_belongs_to_a_stage():
    sources = "".join(path.read_text() for path in (PACKAGE / "pipelines").glob("*.py"))
    names = set(re.findall(r'\.remember\(\s*"(\w+)"', sources))
    assert "join_counts" in names
    assert names <= {table for stage in stages().values() for table in stage["tables"]}
