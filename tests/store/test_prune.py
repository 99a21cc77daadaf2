import json
import os
import shutil
from datetime import datetime

import pytest

from idiom_spark.errors import BusyError
from idiom_spark.store.files import local_path
from idiom_spark.store.leases import lease
from idiom_spark.store.prune import prune
from idiom_spark.store.published import Release
from idiom_spark.workbench import sorting
from idiom_spark.workbench.places import copies_folder, reviews_file, sorted_copy
from tests.support import ROOT

GOLDEN = ROOT / "tests/golden/format-1"
OLD_RUN = "20200101T000000.000000Z-0123abcd"


def tree(folder):
    return {path for path in folder.rglob("*") if path.is_file()}


def test_only_what_runs_wrote_is_deleted_and_a_dry_run_lists_it(publish, files, out, tmp_path):
    old = publish(rows=4).folder
    (cached,) = out.glob("cache/counts/*/*")
    shutil.copytree(old, backup := old.with_name(f"{old.name}-backup"))
    new = publish(rows=5).folder
    (killed := out / "rank/releases" / OLD_RUN / "counts/_temporary/0").mkdir(parents=True)
    (killed / "attempt").write_text("half")
    (out / "runs/folder").mkdir()
    (out / "runs" / OLD_RUN).touch()
    mine = [out / "runs/notes.txt", out / "runs/folder/a", old / "sheet.csv", old / "counts/part-mine.parquet"]
    mine += [cached / "notes.txt", old / "entries.tsv"]
    for path in mine:
        path.write_text("entry\tlabel\nBahnhof verstehen\ti\n")  # as long as the published sheet
    (old / "elsewhere").symlink_to(new)
    before = tree(out)

    planned = prune(files, str(out), keep=1, dry_run=True)
    assert tree(out) == before
    assert [local_path(uri).name for uri in planned.releases] == [OLD_RUN, old.name]
    assert (planned.cached, planned.leases) == ([f"file:{cached}"], [f"file:{out}/runs/{OLD_RUN}"])
    sizes = {path: path.stat().st_size for path in before}
    assert prune(files, str(out), keep=1) == planned
    assert planned.bytes == sum(sizes[path] for path in before - tree(out))
    assert tree(old) | tree(cached) | tree(out / "runs") == set(mine)
    assert {path for path in before if not path.is_relative_to(old)} - tree(out) == {
        path for path in before if path.is_relative_to(cached) or OLD_RUN in path.parts
    } - set(mine)
    assert (backup / "report.html").exists()

    again = prune(files, str(out), keep=1)
    assert (again.releases, again.cached, again.bytes) == ([], [], 0)


def test_each_corpus_keeps_its_newest_sound_release(publish, files, out, tmp_path):
    first, other = publish("a").folder, publish("b", rows=3).folder
    (tmp_path / "a/de.conllu").write_text("corrected")
    (tmp_path / "a/more.conllu").write_text("added")
    grown = publish("a")
    assert grown.previous == first.name
    damaged = publish("a", rows=5).folder
    shutil.rmtree(damaged / "counts")
    shutil.copytree(out / "rank", out / "rank.backup", symlinks=True)
    pruned = prune(files, str(out), keep=1)
    assert (pruned.releases, pruned.cached) == ([f"file:{first}"], [])
    assert set(out.glob("rank/releases/*")) == {other, grown.folder, damaged}


@pytest.mark.parametrize("case", ["rank", "dictionary", "prepare", "classify-model"])
def test_releases_of_format_1(case, files, out):
    shutil.copytree(GOLDEN / case, out, symlinks=True)
    (newest,) = out.glob("*/releases/*")
    manifest = json.loads((newest / "_manifest.json").read_text())
    same, edited, other = (shutil.copytree(newest, newest.with_name(OLD_RUN[:-1] + last)) for last in "123")
    manifest["inputs"][0]["digest"] = "the same name in another folder"
    (other / "_manifest.json").write_text(json.dumps(manifest))
    published = datetime.fromisoformat(manifest["created"]).timestamp()
    for path in tree(out):
        os.utime(path, (published, published))
    sheets = {*edited.glob("entries.tsv"), *edited.glob("corpus.toml"), edited / "sheet.csv"}
    for path in sheets:
        path.write_text("mine")
        os.utime(path, (published + 60, published + 60))
    prune(files, str(out), keep=1)
    assert not same.exists()
    assert tree(edited) == sheets
    assert len(tree(other)) == len(tree(newest)) > 0


def test_what_a_killed_prepare_unpacked(files, out):
    (folder := out / "cache/unpacked/scratch" / OLD_RUN / "0").mkdir(parents=True)
    (folder / "source").write_text("Satz")
    assert prune(files, str(out), keep=1).bytes == 4
    assert not folder.parent.exists()


def test_a_run_under_way_keeps_prune_out(publish, files, out):
    publish()
    with lease(files, str(out)), pytest.raises(BusyError):
        prune(files, str(out), keep=1)


def test_the_reviews_stay_and_sorted_copies_go_with_their_release(publish, files, out, monkeypatch):
    monkeypatch.setattr(sorting, "SORTED_BY", {"counts": ("id", 2048)})
    old, new = (Release(publish(rows=rows).folder) for rows in (4, 5))
    for release in (old, new):
        sorting.sort_table(release, "counts")
    reviews_file(new).write_text("a year's work")
    assert prune(files, str(out), keep=1).spared == []
    assert (copies_folder(old).exists(), sorted_copy(new, "counts").exists()) == (False, True)
    assert (out / "review.sqlite").read_text() == "a year's work"
