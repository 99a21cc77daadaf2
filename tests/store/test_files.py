import os
import resource
import threading
from types import SimpleNamespace

import pytest

from idiom_spark.errors import ConfigError, InputError
from idiom_spark.execution.session import plain_errors
from idiom_spark.store import leases
from idiom_spark.store.files import File, _hadoop_files, escape
from idiom_spark.store.writing import whole_file

NAMES = ["a1.txt", "a2.txt", "b1.gz", ".hidden", "g[1].txt", "c{d,e}", "x*y", "sub/a3.txt", "sub/deep/ä 4.txt"]
PATTERNS = ["*", "a?.txt", "[^a]*", "[!a]*", "[a-b]1.*", "*.{txt,gz}", "{a1.txt,sub/{a3.txt,deep}}", "*/*/*", "none"]


def test_local_globs_match_what_hadoops_do(files, tmp_path):
    folder = tmp_path / "in [1]"
    for name in NAMES:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)
    for pattern in [*PATTERNS, *map(escape, NAMES), "sub/../a1.txt", "sub/"]:
        for scheme in ("", "file:", "file://"):
            system, path = files._locate(uri := f"{scheme}{escape(str(folder))}/{pattern}")
            assert files.glob(uri) == _hadoop_files(system.globStatus(path)), uri
    assert set(files.walk(f"file:{folder}")) == set(NAMES)


def test_a_colon_in_a_name_is_no_scheme(files, tmp_path):
    (tmp_path / "12:30.txt").write_text("late")
    assert [files.read_text(file.uri) for file in files.glob(f"{tmp_path}/*")] == ["late"]
    assert files.qualify("run-12:30/out") == files.qualify(".") + "/run-12:30/out"


def test_names_that_spark_cannot_read_are_named(spark, tmp_path):
    (tmp_path / "12:30.txt").write_text("late")
    with pytest.raises(InputError, match=r"^12:30.txt: .* colon"), plain_errors():
        spark.read.text(str(tmp_path / "12:30.txt")).collect()
    with pytest.raises(InputError, match="not UTF-8"):
        escape(os.fsdecode(b"b\xfccher.txt"))


def test_a_time_in_seconds_equals_the_same_in_milliseconds():
    listed = File("s3a://bucket/a", 5, 1_700_000_000_750)
    assert listed == File("s3a://bucket/a", 5, 1_700_000_000_000)
    assert listed != File("s3a://bucket/a", 6, 1_700_000_000_000)
    assert listed != File("s3a://bucket/a", 5, 1_700_000_000_751)
    assert listed != File("s3a://bucket/a", 5, 1_700_000_002_000)


def test_a_lease_is_renewed_after_a_failed_renewal(monkeypatch):
    touches, renewed = [], threading.Event()

    def touch(uri):
        touches.append(uri)
        if len(touches) in (2, 3):
            raise OSError("the store is away")
        if len(touches) == 4:
            renewed.set()

    monkeypatch.setattr(leases, "RENEW_SECONDS", 0.001)
    with leases.lease(SimpleNamespace(qualify=str, touch=touch, delete=str), "s3a://bucket/out"):
        assert renewed.wait(10)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text("labels")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(OSError, match=r"File too large: .*sheet\.csv"), whole_file(sheet) as draft:
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, limits[1]))
        try:
            draft.write_bytes(bytes(2**21))
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(sheet, "labels")]


def test_an_input_is_not_replaced_under_any_name(tmp_path):
    (source := tmp_path / "uses.csv").write_text("labels")
    (tmp_path / "soft.csv").symlink_to(source)
    (tmp_path / "hard.csv").hardlink_to(source)
    for name in ("uses.csv", "soft.csv", "hard.csv", "new/../uses.csv", "."):
        with pytest.raises(ConfigError, match="would destroy the input"), whole_file(tmp_path / name, [source]):
            pass
