"""Files, through Hadoop's FileSystem, so that paths and credentials mean what they mean to Spark."""

import hashlib
import re
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import xxhash
from pyspark.sql import SparkSession


@dataclass(frozen=True)
class File:
    uri: str
    size: int
    modified: int  # milliseconds since 1970
    is_folder: bool = False

    @property
    def name(self) -> str:
        return self.uri.rpartition("/")[2]


def escape(path: str) -> str:
    """`path` as a glob that matches only itself."""
    return re.sub(r"([\\*?\[\]{}])", r"\\\1", path)


def local_path(uri: str) -> Path | None:
    """Where a qualified URI lies on this machine's disk, if it does."""
    return Path(uri.removeprefix("file:")) if uri.startswith("file:") else None


class Files:
    def __init__(self, spark: SparkSession) -> None:
        self._jvm = cast(Any, spark.sparkContext._jvm)
        self._conf = spark._jsparkSession.sessionState().newHadoopConf()
        self._path_class = self._jvm.org.apache.hadoop.fs.Path

    def _locate(self, uri: str) -> tuple[Any, Any]:
        path = self._path_class(uri)
        return path.getFileSystem(self._conf), path

    @staticmethod
    def _described(statuses: Any) -> list[File]:
        files = (
            File(status.getPath().toString(), status.getLen(), status.getModificationTime(), status.isDirectory())
            for status in statuses or ()
        )
        return sorted(files, key=lambda file: file.uri)

    def qualify(self, uri: str) -> str:
        system, path = self._locate(uri)
        return system.makeQualified(path).toString()

    def exists(self, uri: str) -> bool:
        system, path = self._locate(uri)
        return system.exists(path)

    def glob(self, pattern: str) -> list[File]:
        system, path = self._locate(pattern)
        return self._described(system.globStatus(path))

    def list_folder(self, folder: str) -> list[File]:
        system, path = self._locate(folder)
        return self._described(system.listStatus(path)) if system.exists(path) else []

    def digest(self, uri: str) -> str:
        """A hash of the file's content."""
        if local := local_path(uri):
            with local.open("rb") as file:
                return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()
        with self._closing("open", uri) as stream:
            return self._jvm.org.apache.commons.codec.digest.DigestUtils.md5Hex(stream)

    @contextmanager
    def _closing(self, action: str, uri: str) -> Iterator[Any]:
        system, path = self._locate(uri)
        stream = getattr(system, action)(path)
        try:
            yield stream
        finally:
            stream.close()

    def read_text(self, uri: str) -> str:
        with self._closing("open", uri) as stream:
            return bytes(stream.readAllBytes()).decode()

    def write_text(self, uri: str, text: str) -> None:
        """Write a new file. It appears whole or not at all."""
        draft = f"{uri}.{uuid.uuid4().hex}.draft"
        with self._closing("create", draft) as stream:
            stream.write(text.encode())
        system, path = self._locate(uri)
        if not system.rename(self._path_class(draft), path):
            raise OSError(f"could not rename {draft} to {uri}")

    def touch(self, uri: str) -> None:
        with self._closing("create", uri):
            pass

    def size(self, uri: str) -> int:
        """The bytes of a file, or of all that a folder holds."""
        system, path = self._locate(uri)
        return system.getContentSummary(path).getLength()

    def copy(self, source: str, target: str) -> None:
        """Copy a file or a folder to a place where nothing is yet."""
        local_source, local_target = local_path(source), local_path(target)
        if local_source and local_target and local_source.is_dir():
            # Hadoop starts a `chmod` process for every local file that it creates.
            shutil.copytree(local_source, local_target, ignore=shutil.ignore_patterns(".*"))
        else:
            self._jvm.org.apache.hadoop.fs.FileUtil.copy(
                *self._locate(source), *self._locate(target), False, self._conf
            )

    def delete(self, uri: str) -> None:
        system, path = self._locate(uri)
        system.delete(path, True)

    @contextmanager
    def on_disk(self, uri: str) -> Iterator[Path]:
        """The file or folder itself if it is local, or else a copy of the same name that lasts for the block."""
        if local := local_path(uri):
            yield local
            return
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(scratch, uri.rpartition("/")[2])
            self.copy(uri, f"file:{copy}")
            yield copy

    @contextmanager
    def new_folder(self, uri: str) -> Iterator[Path]:
        """A local folder to fill, which is or becomes `uri`."""
        if local := local_path(uri):
            local.mkdir(parents=True)
            yield local
            return
        with tempfile.TemporaryDirectory() as scratch:
            yield Path(scratch)
            self.copy(f"file:{scratch}", uri)
