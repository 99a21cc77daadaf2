"""Tests that start the product as users do, in processes of its own."""

import json
import subprocess
import sys
import sysconfig

import pytest

from tests.support import EXAMPLE, ROOT

# A fault meets the cache and the release in the same way however many stages there are.
LEAN = ["--preset", ROOT / "conf/lean.toml"]


@pytest.fixture(scope="session", autouse=True)
def quick_jvm():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_SUBMIT_OPTS", "-XX:TieredStopAtLevel=1")
        yield


@pytest.fixture(scope="session")
def command():
    program = [sys.executable, "-m", "idiom_spark"]
    return lambda config, out, *more: [*program, "rank", config, "--out", out, "--json", *LEAN, *more]


@pytest.fixture(scope="session")
def rank(command):
    def run(config, out, *more):
        done = subprocess.run(command(config, out, *more), capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


@pytest.fixture(scope="session")
def reference(rank, tmp_path_factory):
    """The example's lean release from an undisturbed run in local mode."""
    return rank(EXAMPLE, tmp_path_factory.mktemp("reference"))["release"]


@pytest.fixture(scope="session")
def installed_release(tmp_path_factory):
    """The example's release with the default settings, from the wheel in an environment outside the checkout."""
    folder, pip = tmp_path_factory.mktemp("installed"), [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "env"], check=True)
    subprocess.run([*pip, "--python", folder / "env", "install", "--no-deps", *folder.glob("*.whl")], check=True)
    (next(folder.glob("env/lib/*/site-packages")) / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    subprocess.run([folder / "env/bin/idiom-spark", "rank", EXAMPLE, "--out", "out"], cwd=folder, check=True)
    return folder / "out/rank/latest"
