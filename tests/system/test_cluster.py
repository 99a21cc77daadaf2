"""A standalone master and two workers on loopback, with executors that cannot import the checkout."""

import json
import os
import signal
import socket
import subprocess
import sys
import sysconfig
import tarfile
import time
from pathlib import Path

import pyspark
import pytest

from tests.support import EXAMPLE, ROOT, assert_same_tables

pytestmark = pytest.mark.slow
SPARK_HOME = Path(pyspark.__file__).parent


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return str(probe.getsockname()[1])


@pytest.fixture
def master(tmp_path):
    port, processes = free_port(), []
    environment = {"PATH": os.environ["PATH"], "SPARK_HOME": str(SPARK_HOME), "SPARK_LOCAL_IP": "127.0.0.1"}
    environment |= {"SPARK_DAEMON_JAVA_OPTS": "-XX:TieredStopAtLevel=1"}

    def daemon(name, *arguments):
        command = [
            SPARK_HOME / "bin/spark-class",
            f"org.apache.spark.deploy.{name}",
            "--host",
            "127.0.0.1",
            "--webui-port",
            "0",
        ]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        processes.append(
            subprocess.Popen([*command, *arguments], env=environment, cwd=tmp_path, start_new_session=True, **quiet)
        )

    url = f"spark://127.0.0.1:{port}"
    try:
        daemon("master.Master", "--port", port)
        for worker in ("a", "b"):
            daemon("worker.Worker", "--cores", "1", "--memory", "1g", "--work-dir", tmp_path / "work" / worker, url)
        yield url, processes[1:]
    finally:
        for process in processes:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def packed_environment(folder):
    """It has the dependencies but not the checkout: Python reads no .pth files in a folder that a .pth file adds."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "--copies", folder / "env"], check=True)
    (next(folder.glob("env/lib/*/site-packages")) / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    probe = subprocess.run(
        [folder / "env/bin/python", "-c", "import pyarrow, idiom_spark"], cwd="/", capture_output=True, text=True
    )
    assert "No module named 'idiom_spark'" in probe.stderr
    with tarfile.open(folder / "env.tar.gz", "w:gz", compresslevel=1) as archive:
        archive.add(folder / "env", ".")
    return folder / "env.tar.gz"


def test_a_cluster_that_loses_an_executor_equals_local_mode_on_another_file_system(master, reference, tmp_path):
    url, workers = master
    (tmp_path / "mounted").mkdir()
    config = tmp_path / "corpus.toml"
    config.write_text(EXAMPLE.read_text().replace('"example/', '"viewfs://test/in/example/'))
    settings = {
        "spark.hadoop.fs.viewfs.mounttable.test.link./in": EXAMPLE.parent.as_uri(),
        "spark.hadoop.fs.viewfs.mounttable.test.link./results": (tmp_path / "mounted").as_uri(),
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "3",
        "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    }
    command = [ROOT / "submit.sh", "--master", url, "--environment", packed_environment(tmp_path), "rank", config]
    command += [
        "--out",
        "viewfs://test/results/out",
        "--json",
        *(f"--conf={key}={value}" for key, value in settings.items()),
    ]
    environment = os.environ | {"SPARK_HOME": str(SPARK_HOME), "PYSPARK_DRIVER_PYTHON": sys.executable}
    process = subprocess.Popen(
        command, env=environment, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )

    while process.poll() is None and not list(tmp_path.glob("mounted/out/cache/link_lexicon/*/*")):
        time.sleep(0.05)
    for executor in subprocess.run(
        ["pgrep", "-P", str(workers[0].pid), "java"], capture_output=True, text=True
    ).stdout.split():
        os.kill(int(executor), signal.SIGKILL)
    output, errors = process.communicate(timeout=400)
    assert process.returncode == 0, errors
    assert len(list(tmp_path.glob("work/*/app-*/*"))) == 3, "the lost executor was replaced"

    release = json.loads(output)["release"]
    assert release.startswith("viewfs://test/results/out/rank/releases/")
    on_disk = tmp_path / "mounted" / release.removeprefix("viewfs://test/results/")
    assert_same_tables(on_disk, reference)
    assert "ans Herz legen" in (on_disk / "report.html").read_text()
