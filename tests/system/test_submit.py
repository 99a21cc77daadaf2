"""What submit.sh hands to a spark-submit that only prints it."""

import os
import subprocess
import sys

import pytest

from idiom_spark.cli import needs
from tests.support import ROOT


@pytest.fixture
def submit(tmp_path):
    (tmp_path / "spark-submit").write_text('#!/bin/sh\nprintf "%s\\n" "$LC_ALL" "$@"\nexit 7\n')
    (tmp_path / "spark-submit").chmod(0o755)
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "PYSPARK_DRIVER_PYTHON": sys.executable}

    def run(*words, **variables):
        command = [ROOT / "submit.sh", *words]
        done = subprocess.run(command, env=environment | variables, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 7, done.stderr
        return done.stdout.splitlines()

    return run


def test_options_of_spark_are_taken_from_anywhere(submit):
    given = ["--master", "yarn", "rank", "a b.toml", "--py-files=mine.zip", "-c", "a=b", "--out", "x", "-v"]
    locale, *words = submit(*given, "--extra-properties-file=more.conf", LC_ALL="POSIX")
    assert locale == "C.UTF-8"
    assert words[1].endswith("/idiom_spark.zip,mine.zip")
    assert words[2:9] == ["--master", "yarn", "-c", "a=b", "-v", "--extra-properties-file", "more.conf"]
    assert words[-4:] == [str(ROOT / "jobs/rank.py"), "a b.toml", "--out", "x"]


@pytest.mark.parametrize(
    ("given", "on_cluster"),
    [
        ("--conf spark.submit.deployMode=cluster", True),
        ("--properties-file site.conf", True),
        ("--extra-properties-file site.conf", True),
        ("--properties-file site.conf -c spark.submit.deployMode=client", False),
        ("--deploy-mode client --conf spark.submit.deployMode=cluster", False),
    ],
)
def test_a_driver_on_the_cluster_gets_no_local_python(given, on_cluster, submit, tmp_path):
    (tmp_path / "site.conf").write_bytes(b"spark.submit.deployMode : cluster\r\n# spark.submit.deployMode client")
    assert (f"spark.pyspark.driver.python={sys.executable}" not in submit("rank", *given.split())) == on_cluster


def test_the_sites_master_and_archives_count(submit, tmp_path):
    (tmp_path / "spark-defaults.conf").write_text("spark.master yarn\nspark.archives=site.zip\n")
    given = ["rank", "--environment", "env.tar.gz"]
    assert "site.zip,env.tar.gz#environment" in submit(*given, SPARK_CONF_DIR=str(tmp_path))
    assert "--archives" not in submit(*given, "--conf", "spark.master=local[2]", SPARK_CONF_DIR=str(tmp_path))


def test_a_job_gets_its_extra_and_its_parser_installed(tmp_path, monkeypatch):
    monkeypatch.setattr(needs, "find_spec", lambda _: None)
    (tmp_path / "a.toml").write_text('language = "nl"\nparser = "nl_core_news_lg"')
    assert list(needs.needs("prepare", str(tmp_path / "a.toml"))) == ["extra prepare", "model nl_core_news_lg"]
    assert list(needs.needs("prepare", str(tmp_path / "a.toml"), "--set", "parser=models/mine")) == ["extra prepare"]
    assert list(needs.needs("prepare", "absent.toml", "--set=language=sl"))[1] == "model sl_core_news_md"
    assert list(needs.needs("attest", "a.toml", "--model", "x")) == ["extra translate"]
    assert not list(needs.needs("annotate", "a.txt", "--set", "parser=none"))
