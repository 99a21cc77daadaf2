import subprocess
import sys
import sysconfig

import pytest

from tests.support import EXAMPLE, ROOT, assert_same_tables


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
