import shutil

import pandas as pd
import pytest

from idiom_spark.errors import InputError
from idiom_spark.store.published import open_release
from idiom_spark.store.releases import Releases
from tests.support import ROOT


def part(folder):
    return min(folder.glob("*/part-*.parquet"))


DAMAGE = {
    "is missing": lambda folder: part(folder).unlink(),
    "the table `.*` is missing": lambda folder: shutil.rmtree(part(folder).parent),
    "bytes instead of|is cut short": lambda folder: part(folder).write_bytes(part(folder).read_bytes()[:99]),
    "_manifest.json cannot be read": lambda folder: (folder / "_manifest.json").write_text('{"job": "ra'),
    "_manifest.json is missing": lambda folder: (folder / "_manifest.json").unlink(),
}


@pytest.mark.parametrize("problem", DAMAGE)
def test_damage_is_named_and_the_next_run_publishes_anew(problem, publish, files, out):
    DAMAGE[problem](publish().folder)
    with pytest.raises(InputError, match=f"is damaged: .*({problem})"):
        open_release(out)
    if Releases(files, str(out), "rank").all():
        with pytest.raises(InputError, match="is damaged"):
            Releases(files, str(out), "rank").latest()
    again = publish()
    assert (again.is_new, again.previous) == (True, None)
    assert sorted(open_release(out).table("counts")["id"]) == [0, 1, 2, 3]


@pytest.mark.parametrize("problem", DAMAGE)
def test_damage_to_format_1_is_named(problem, out):
    shutil.copytree(ROOT / "tests/golden/format-1/rank-lean", out, symlinks=True)
    DAMAGE[problem](out / "rank/latest")
    with pytest.raises(InputError, match=f"is damaged: .*({problem})"):
        open_release(out)


def test_an_edited_sheet_is_no_damage_but_a_lost_report_is(publish, out):
    folder = publish().folder
    assert open_release(out).manifest["files"]["report.html"] == len("<p>report</p>")
    assert part(folder).stat().st_nlink == 1
    (folder / "entries.tsv").write_text("edited")
    assert not publish().is_new
    (folder / "report.html").unlink()
    assert len(open_release(out).table("counts")) == 4
    assert publish().is_new


def test_a_copy_that_followed_the_links(publish, out, tmp_path):
    publish()
    copy = shutil.copytree(out, tmp_path / "copy")
    (copy / "rank/latest/sheet.csv").write_text("labels")
    assert not publish(to=copy).is_new
    assert (copy / "rank/latest/sheet.csv").exists()
    assert publish(to=copy, rows=0).folder == (copy / "rank/latest").resolve()
    assert [(path.name, path.read_text()) for path in copy.glob("rank/latest-until-*/*")] == [("sheet.csv", "labels")]
    empty = pd.read_parquet(copy / "rank/latest/counts")
    assert (list(empty), len(empty)) == (["id"], 0)


def test_two_corpora_take_turns_and_one_moves(publish, tmp_path):
    first, second = publish("a"), publish("b")
    again = publish("a")
    assert (second.previous, again.previous, again.is_new) == (None, first.folder.name, True)
    (tmp_path / "b").rename(tmp_path / "c")
    assert publish("c").previous == second.folder.name
