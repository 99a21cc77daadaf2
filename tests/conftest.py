import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from idiom_spark.execution.session import start_spark

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def spark():
    # On a few rows, compiling queries takes far longer than running them.
    os.environ["SPARK_SUBMIT_OPTS"] = "-XX:TieredStopAtLevel=1"
    session = start_spark("tests", {"spark.master": "local[2]", "spark.sql.shuffle.partitions": "2"})
    yield session
    session.stop()


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora, which is not part of the project."""
    folder = Path(os.environ.get("IDIOM_SPARK_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        reason = f"no real corpora in {folder}; set IDIOM_SPARK_DATA"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
    return folder
