"""Tests that start the product as users do, in processes of its own."""

import json
import subprocess
import sys

import pytest

from tests.support import EXAMPLE

# Less to compute, and a JVM that starts sooner.
QUICK = ["--set", "dictionary.enabled=false", "--conf", "spark.sql.shuffle.partitions=2"]


@pytest.fixture(scope="session", autouse=True)
def quick_jvm():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_SUBMIT_OPTS", "-XX:TieredStopAtLevel=1")
        yield


@pytest.fixture(scope="session")
def command():
    return lambda config, out, *more: [
        sys.executable,
        "-m",
        "idiom_spark",
        "rank",
        config,
        "--out",
        out,
        "--json",
        *QUICK,
        *more,
    ]


@pytest.fixture(scope="session")
def rank(command):
    def run(config, out, *more):
        done = subprocess.run(command(config, out, *more), capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


@pytest.fixture(scope="session")
def reference(rank, tmp_path_factory):
    """The example's release from an undisturbed run in local mode."""
    return rank(EXAMPLE, tmp_path_factory.mktemp("reference"))["release"]
