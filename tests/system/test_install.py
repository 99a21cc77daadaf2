import os
import subprocess
import sys
import sysconfig

import pytest

from tests.support import EXAMPLE, ROOT, assert_same_tables


def test_submit_uses_the_clusters_own_spark_submit(tmp_path):
    (tmp_path / "spark-submit").write_text('#!/bin/sh\nprintf "%s\\n" "$@"\nexit 7\n')
    (tmp_path / "spark-submit").chmod(0o755)
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "PYSPARK_DRIVER_PYTHON": sys.executable}
    command = [
        ROOT / "submit.sh",
        "--master",
        "yarn",
        "rank",
        "a b.toml",
        "--py-files=mine.zip",
        "--out",
        "x",
        "--queue",
        "q",
    ]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    words = done.stdout.splitlines()
    assert done.returncode == 7
    assert words[1].endswith("/idiom_spark.zip,mine.zip")
    assert words[2:6] == ["--master", "yarn", "--queue", "q"]
    assert words[-4:] == [str(ROOT / "jobs/rank.py"), "a b.toml", "--out", "x"]


@pytest.mark.slow
def test_the_wheel_ranks_outside_the_checkout(reference, tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    subprocess.run([*pip, "--python", tmp_path / "env", "install", "--no-deps", *tmp_path.glob("*.whl")], check=True)
    (next(tmp_path.glob("env/lib/*/site-packages")) / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    subprocess.run([tmp_path / "env/bin/idiom-spark", "rank", EXAMPLE, "--out", "out"], cwd=tmp_path, check=True)
    assert_same_tables(tmp_path / "out/rank/latest", reference)
    assert (tmp_path / "out/rank/latest/report.html").exists()
