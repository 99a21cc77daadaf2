import shutil

import pytest


@pytest.fixture
def copied_out(example_out, tmp_path):
    return shutil.copytree(example_out, tmp_path / "out", symlinks=True)
