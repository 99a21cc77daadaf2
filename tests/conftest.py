import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from idiom_spark import api
from idiom_spark.execution.session import start_spark
from idiom_spark.execution.settings import FOR_SMALL_INPUT, PARTITIONS, overridden

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def spark():
    # With the quick compiler alone, the JVM would keep 48 MB of compiled code, and compile the same methods again.
    os.environ["SPARK_SUBMIT_OPTS"] = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=400m"
    session = start_spark("tests", {"spark.master": "local[2]", **FOR_SMALL_INPUT})
    yield session
    session.stop()


@pytest.fixture
def partitioned(spark):
    """Run as on a large input: in several partitions, with compiled queries and adaptive plans."""
    usual = {"spark.sql.adaptive.enabled": "true", "spark.sql.codegen.wholeStage": "true", PARTITIONS: "3"}
    usual |= {"spark.sql.codegen.factoryMode": "FALLBACK", "spark.sql.autoBroadcastJoinThreshold": "10m"}
    with overridden(spark, usual):
        yield


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora, which is not part of the project."""
    folder = Path(os.environ.get("IDIOM_SPARK_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        reason = f"no real corpora in {folder}; set IDIOM_SPARK_DATA"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
    return folder


@pytest.fixture(scope="session")
def example_out(spark, tmp_path_factory):
    """The output folder of the bundled example, ranked with the default settings."""
    out = tmp_path_factory.mktemp("example") / "out"
    api.rank(spark, ROOT / "conf" / "example.toml", out)
    return out
