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
from importlib.util import find_spec
from pathlib import Path

import pyspark
import pytest

from idiom_spark.store.published import open_release
from tests.prepare.texts import needs
from tests.support import EXAMPLE, ROOT, assert_same_tables

pytestmark = pytest.mark.slow
SPARK_HOME = Path(pyspark.__file__).parent
GOLDEN = ROOT / "tests/golden"
PARSER = find_spec("de_core_news_sm")
MOUNT = "viewfs://test/results"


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
    places = [sysconfig.get_path("purelib"), *([str(Path(PARSER.origin).parents[1])] if PARSER else [])]
    (next(folder.glob("env/lib/*/site-packages")) / "dependencies.pth").write_text("\n".join(places))
    probe = subprocess.run(
        [folder / "env/bin/python", "-c", "import pyarrow, idiom_spark"], cwd="/", capture_output=True, text=True
    )
    assert "No module named 'idiom_spark'" in probe.stderr
    with tarfile.open(folder / "env.tar.gz", "w:gz", compresslevel=1) as archive:
        archive.add(folder / "env", ".")
    return folder / "env.tar.gz"


@pytest.fixture
def submit(master, tmp_path, monkeypatch):
    """Start submit.sh on the cluster. `MOUNT` is the folder `mounted`, and `viewfs://test/in` the example's."""
    monkeypatch.delenv("PYTHONPATH", raising=False)
    (tmp_path / "mounted").mkdir()
    settings = {
        "spark.hadoop.fs.viewfs.mounttable.test.link./in": EXAMPLE.parent.as_uri(),
        "spark.hadoop.fs.viewfs.mounttable.test.link./results": (tmp_path / "mounted").as_uri(),
        "spark.master": master[0],
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "3",
        # Each executor would compile every query for a few rows. The tests on real corpora run compiled queries.
        "spark.sql.codegen.wholeStage": "false",
        "spark.sql.codegen.factoryMode": "NO_CODEGEN",
        "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    }
    (tmp_path / "site.conf").write_text("".join(f"{key} {value}\n" for key, value in settings.items()))
    command = [
        ROOT / "submit.sh",
        "--properties-file",
        tmp_path / "site.conf",
        "--environment",
        packed_environment(tmp_path),
    ]
    environment = os.environ | {"SPARK_HOME": str(SPARK_HOME), "PYSPARK_DRIVER_PYTHON": sys.executable}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return lambda *words, cwd=tmp_path: subprocess.Popen([*command, *words], env=environment, cwd=cwd, **pipes)


def printed(process):
    output, errors = process.communicate(timeout=900)
    assert process.returncode == 0, errors + output
    return [json.loads(line) for line in output.splitlines() if line.startswith("{")]


def test_a_cluster_that_loses_an_executor_equals_local_mode_on_another_file_system(
    installed_release, master, submit, tmp_path
):
    _, workers = master
    config = tmp_path / "corpus.toml"
    config.write_text(EXAMPLE.read_text().replace('"example/', '"viewfs://test/in/example/'))
    process = submit("rank", config, "--out", f"{MOUNT}/out", "--json")

    while process.poll() is None and not list(tmp_path.glob("mounted/out/cache/link_lexicon/*/*")):
        time.sleep(0.05)
    for executor in subprocess.run(
        ["pgrep", "-P", str(workers[0].pid), "java"], capture_output=True, text=True
    ).stdout.split():
        os.kill(int(executor), signal.SIGKILL)
    (summary,) = printed(process)
    assert len(list(tmp_path.glob("work/*/app-*/*"))) == 3, "the lost executor was replaced"

    release = summary["release"]
    assert release.startswith("viewfs://test/results/out/rank/releases/")
    on_disk = tmp_path / "mounted" / release.removeprefix("viewfs://test/results/")
    assert_same_tables(on_disk, installed_release)
    assert "ans Herz legen" in (on_disk / "report.html").read_text()


@needs("de_core_news_sm", "sentencex", "thot", "tomli_w", "defusedxml")
def test_every_other_job(submit, tmp_path):
    """The jobs share one application, as starting executors for each would take longer than its work."""
    cases = dict(line.split(maxsplit=1) for line in (GOLDEN / "cases.txt").read_text().splitlines()[1:])
    remote, local = (
        ["prepare", "classify-model", "titles", "ngrams-text"],
        ["classify", "dictionary", "attest", "merge"],
    )
    outs = {name: f"{MOUNT if name in remote else tmp_path / 'mounted'}/{name}" for name in remote + local}
    commands = [f"{cases[name]} --out {out}" for name, out in outs.items()]
    titles = outs["titles"]
    commands += [
        f"{cases['titles']} --others de --out {titles}",
        f"prune {titles} --keep 1",
        f"latest {titles} --job titles",
    ]
    commands += [f"status {EXAMPLE} --out {titles}"]
    # submit.sh runs jobs/NAME.py.
    *summaries, second, pruned, latest, status = printed(
        submit("../tests/system/jobs", *commands, cwd=GOLDEN / "inputs")
    )

    releases = {name: summary["release"] for name, summary in zip(outs, summaries, strict=True)}
    assert pruned["releases"] == [releases["titles"]]
    assert latest["release"] == second["release"]
    assert status["reasons"] == ["there is no release yet"]
    for name, release in (releases | {"titles": second["release"]}).items():
        found = open_release(release.replace(MOUNT, str(tmp_path / "mounted")))
        expected = open_release(GOLDEN / "format-1" / name, found.manifest["job"])
        for table in expected.manifest["tables"]:
            assert set(expected.table(table)) <= set(found.table(table)), (name, table)
            assert len(found.table(table)) or expected.table(table).empty, (name, table)
