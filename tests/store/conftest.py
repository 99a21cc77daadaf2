from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pytest

from idiom_spark.config import Settings
from idiom_spark.pipelines.job import release_key, running
from idiom_spark.schemas.table import Table
from idiom_spark.store.files import Files, local_path

NUMBERS = Table("counts", 1, id=(pa.int64(), "a number"))


class Counting(Settings):
    language: str = "de"
    rows: int = 4


@pytest.fixture
def files(spark):
    return Files(spark)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@dataclass
class Published:
    folder: Path
    is_new: bool
    previous: str | None


@pytest.fixture
def publish(spark, tmp_path, out):
    """Run a job `rank` that publishes one small table, a sheet and a report, on the files `*.conllu` of a folder."""

    def add_files(release):
        (release.folder / "entries.tsv").write_text("entry\tlabel\nBahnhof verstehen\t?\n")
        (release.folder / "report.html").write_text("<p>report</p>")

    def run(corpus="a", rows=4, to=out):
        folder, settings = tmp_path / corpus, Counting(rows=rows)
        if not folder.exists():
            folder.mkdir()
            (folder / "de.conllu").write_text(corpus)
        with running(spark, "rank", str(to)) as run:
            parts = run.corpus(folder).parts({"parses": ["*.conllu"]}, None)
            if not (outcome := run.unchanged(key := release_key(settings, parts))):
                stored = run.cache.build(NUMBERS, lambda rows: spark.range(0, rows, 1, 2), rows=rows)
                outcome = run.publish(key, settings, parts, [stored], {}, add_files)
        return Published(local_path(outcome.release), outcome.is_new, run.latest and run.latest.rpartition("/")[2])

    return run
