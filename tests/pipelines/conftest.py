import shutil
from contextlib import contextmanager

import pytest

from idiom_spark import api
from tests.support import EXAMPLE


@pytest.fixture(scope="session")
def example_out(spark, tmp_path_factory):
    """The output folder of the bundled example, ranked with the default settings."""
    out = tmp_path_factory.mktemp("example") / "out"
    api.rank(spark, EXAMPLE, out)
    return out


@pytest.fixture
def copied_out(example_out, tmp_path):
    return shutil.copytree(example_out, tmp_path / "out", symlinks=True)


@pytest.fixture
def spark_settings(spark):
    @contextmanager
    def use(**settings):
        for key, value in settings.items():
            spark.conf.set(key, value)
        try:
            yield
        finally:
            for key in settings:
                spark.conf.unset(key)
            spark.conf.set("spark.sql.shuffle.partitions", "2")

    return use
