import subprocess
import sys

import pytest


@pytest.mark.slow
def test_a_program_that_has_started_spark_can_run_another_that_does(spark):
    start = "from idiom_spark.execution.session import start_spark; print(start_spark('child').range(3).count())"
    assert subprocess.run([sys.executable, "-c", start], capture_output=True, text=True).stdout == "3\n"
