"""Brings a folder on the driver, such as a model's, to the executors."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

import xxhash
from pyspark import SparkFiles
from pyspark.sql import SparkSession

from idiom_spark.execution.settings import is_local


@dataclass(frozen=True)
class Shipped:
    """A folder that tasks can open, wherever they run."""

    folder: str  # on the driver
    archive: str | None = None  # the name under which Spark unpacks it; None where tasks share the driver's disk

    def path(self) -> str:
        """Where the calling task finds the folder."""
        return SparkFiles.get(self.archive) if self.archive else self.folder


def ship(spark: SparkSession, folder: Path) -> Shipped:
    """Add the folder to the session as an archive, unless it is there already with the same files."""
    if is_local(spark.sparkContext.master):
        return Shipped(str(folder))
    files = sorted(
        path for path in folder.rglob("*") if path.is_file() and ".git" not in path.relative_to(folder).parts
    )
    state = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    # Executors that start later still fetch the archive, so it lies in the folder that Spark deletes when it stops.
    archive = Path(SparkFiles.getRootDirectory(), "shipped", f"{xxhash.xxh3_64_hexdigest(repr(state).encode())}.zip")
    if not archive.exists():
        archive.parent.mkdir(exist_ok=True)
        try:
            with zipfile.ZipFile(archive, "w", strict_timestamps=False) as packed:  # weights do not compress
                for path in files:
                    packed.write(path, path.relative_to(folder))
            spark.sparkContext.addArchive(archive.as_uri())
        except BaseException:
            archive.unlink(missing_ok=True)
            raise
    return Shipped(str(folder), archive.name)
