import shutil
import subprocess
import sys

import click
import pytest

from idiom_spark import __version__
from idiom_spark.cli import main
from idiom_spark.cli.commands import COMMANDS
from idiom_spark.cli.options import Command, SeveralValues
from tests.support import ROOT

GOLDEN = ROOT / "tests/golden"


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help_and_refuses_an_unknown_option(name, capsys):
    assert main([name, "-h"]) == 0
    assert f"Usage: idiom-spark {name} " in capsys.readouterr().out
    assert main([name, "--no-such"]) == 2
    assert "--no-such" in capsys.readouterr().err


def test_the_version_and_the_list_of_commands_import_no_command(capsys):
    assert (main(["--version"]), capsys.readouterr().out) == (0, f"{__version__}\n")
    assert main([]) == main(["rnak"]) == 2
    code = "import sys; from idiom_spark.cli import main; main(['--help']); sys.exit('pandas' in sys.modules)"
    assert "prune" in subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True).stdout


def test_an_option_takes_several_values():
    command = Command(
        "c", params=[SeveralValues(["--train"], multiple=True), click.Option(["--out"]), click.Argument(["config"])]
    )
    words = ["--train", "a", "b", "c", "--out", "o", "corpus.toml", "--train", "d"]
    assert command.make_context("c", words).params == {
        "train": ("a", "b", "c", "d"),
        "out": "o",
        "config": "corpus.toml",
    }


@pytest.mark.parametrize(
    "words",
    [
        "convert uses.tsv --to uses.tsv --force",
        "convert uses.tsv --to soft.tsv --force",
        "convert uses.tsv --to hard.tsv --force",
        "convert texts/a.txt --to texts --format folders",
        "convert uses.tsv --expressions list.csv --to list.csv --force",
        "collect texts --expression Eis --to text.csv --force",
        "collect texts --expressions list.csv --to list.csv --force",
        "agree uses.tsv list.csv --to hard.tsv --force",
        "fit out/dictionary --gold uses.tsv --to soft.toml --force",
        "report out/dictionary --gold uses.tsv --to soft.html",
        "export out/dictionary --to out/dictionary/latest/entries.tsv --force",
        "export out/dictionary --to out/dictionary/latest/rankings/sheet.csv",
    ],
)
def test_no_command_writes_over_its_input(words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(GOLDEN / "format-1/dictionary", "out", symlinks=True)
    shutil.copy(GOLDEN / "inputs/uses.tsv", "uses.tsv")
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts/a.txt").write_text("Wir legen den Plan auf Eis.\n")
    (tmp_path / "list.csv").write_text("expression\nauf Eis legen\n")
    (tmp_path / "hard.tsv").hardlink_to("uses.tsv")
    (tmp_path / "text.csv").symlink_to("texts/a.txt")
    for name in ("soft.tsv", "soft.toml", "soft.html"):
        (tmp_path / name).symlink_to("uses.tsv")

    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before = contents()
    assert main(words.split()) == 2
    message = capsys.readouterr().err
    assert "would destroy the input" in message or "part of a release" in message
    assert contents() == before


def test_a_sheet_may_be_exported_into_a_release(tmp_path):
    out = shutil.copytree(GOLDEN / "format-1/rank", tmp_path / "out", symlinks=True)
    assert main(["export", str(out), "--to", str(out / "rank/latest/sheet.csv")]) == 0
    assert "ans Herz legen" in (out / "rank/latest/sheet.csv").read_text()
