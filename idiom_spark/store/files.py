"""Files, through Hadoop's FileSystem, so that paths and credentials mean what they mean to Spark.

This is the only module that uses PySpark's private gateway to the JVM. Local files are handled by Python: a call to the
JVM for each file is slow, and Hadoop starts a `chmod` process for each file that it creates.
"""

import glob
import hashlib
import io
import os
import re
import shutil
import stat
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, cast

import xxhash
from pyspark.sql import SparkSession

from idiom_spark.errors import InputError
from idiom_spark.store.writing import draft_name, whole_file


@dataclass(frozen=True, eq=False)
class File:
    uri: str
    size: int
    modified: int  # milliseconds since 1970
    is_folder: bool = False

    @property
    def name(self) -> str:
        return self.uri.rpartition("/")[2]

    def __eq__(self, other: object) -> bool:
        """S3-compatible stores give a file's time in milliseconds in a listing, and in whole seconds on its own."""
        if not isinstance(other, File):
            return NotImplemented
        precision = 1 if self.modified % 1000 and other.modified % 1000 else 1000
        is_same_file = (self.uri, self.size, self.is_folder) == (other.uri, other.size, other.is_folder)
        return is_same_file and abs(self.modified - other.modified) < precision

    def __hash__(self) -> int:
        return hash((self.uri, self.size))


def escape(path: str) -> str:
    """`path` as a glob that matches only itself, which is how Spark takes a path."""
    if re.search("[\udc80-\udcff]", path):  # how Python holds the bytes of a name that it cannot decode
        raise InputError(f"{path.removeprefix('file:')!a}: Spark cannot read a name that is not UTF-8. Rename it.")
    return re.sub(r"([\\*?\[\]{}])", r"\\\1", path)


def local_path(uri: str) -> Path | None:
    """Where a qualified URI lies on this machine's disk, if it does."""
    return Path(uri.removeprefix("file:")) if uri.startswith("file:") else None


def local_digest(uri: str) -> str:
    """A hash of the content of a file on this machine's disk."""
    with cast(Path, local_path(uri)).open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()


def is_link(uri: str) -> bool:
    return bool((local := local_path(uri)) and local.is_symlink())


class Files:
    """The file systems that a Spark session can reach."""

    def __init__(self, spark: SparkSession) -> None:
        self.spark = spark
        self._jvm = cast(Any, spark.sparkContext._jvm)
        self._conf = spark._jsparkSession.sessionState().newHadoopConf()
        self._path_class = self._jvm.org.apache.hadoop.fs.Path

    def _locate(self, uri: str) -> tuple[Any, Any]:
        # Hadoop takes whatever precedes a colon for a scheme, as in `run-12:30`.
        path = self._path_class(f"./{uri}" if re.match(r"[^/:]*:(?!/)", uri) else uri)
        return path.getFileSystem(self._conf), path

    def _local(self, uri: str) -> Path | None:
        return local_path(uri if re.match(r"file:/(?!/)", uri) else self.qualify(uri))

    def qualify(self, uri: str) -> str:
        """`uri` as an absolute URI with its scheme."""
        system, path = self._locate(uri)
        return system.makeQualified(path).toString()

    def exists(self, uri: str) -> bool:
        system, path = self._locate(uri)
        return system.exists(path)

    def glob(self, pattern: str) -> list[File]:
        """The files and folders that match a pattern in Hadoop's syntax, sorted by URI."""
        if local := self._local(pattern):
            patterns = _python_globs(os.path.normpath(local))
            return _local_files({path for each in patterns for path in glob.iglob(each, include_hidden=True)})  # noqa: PTH207
        system, path = self._locate(pattern)
        return _hadoop_files(system.globStatus(path))

    def list_folder(self, folder: str) -> list[File]:
        """The files and folders directly in `folder`, sorted by URI. There are none if it is not a folder."""
        if local := self._local(folder):
            try:
                return _local_files(entry.path for entry in os.scandir(local))
            except (FileNotFoundError, NotADirectoryError):
                return []
        system, path = self._locate(folder)
        return _hadoop_files(system.listStatus(path)) if system.isDirectory(path) else []

    def walk(self, folder: str) -> dict[str, File]:
        """The files at any depth, by their path from the qualified `folder`. Links are listed and not followed."""

        def below(uri: str) -> Iterator[File]:
            for file in self.list_folder(uri):
                yield from below(file.uri) if file.is_folder and not is_link(file.uri) else [file]

        return {file.uri.removeprefix(f"{folder}/"): file for file in below(folder)}

    def digest(self, uri: str) -> str:
        """A hash of the file's content."""
        if local_path(uri):
            return local_digest(uri)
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

    @contextmanager
    def stream(self, uri: str) -> Iterator[IO[bytes]]:
        """The file's bytes on the driver, fetched as they are read."""
        if local := self._local(uri):
            with local.open("rb") as file:
                yield file
        else:
            with self._closing("open", uri) as stream:
                yield io.BufferedReader(_HadoopStream(stream.readNBytes), 2**18)

    def read_text(self, uri: str) -> str:
        with self.stream(uri) as stream:
            return stream.read().decode()

    def write_text(self, uri: str, text: str) -> None:
        """Write a new file. It appears whole or not at all."""
        if local := self._local(uri):
            with whole_file(local) as local_draft:
                local_draft.write_text(text, encoding="utf-8")
            return
        draft = f"{uri.rpartition('/')[0]}/{draft_name()}"
        with self._closing("create", draft) as stream:
            stream.write(text.encode())
        system, path = self._locate(uri)
        if not system.rename(self._path_class(draft), path):
            raise OSError(f"could not rename {draft} to {uri}")

    def touch(self, uri: str) -> None:
        with self._closing("create", uri):
            pass

    def copy(self, source: str, target: str) -> None:
        """Copy a file or a folder, through the driver, to a place where nothing is yet."""
        self._jvm.org.apache.hadoop.fs.FileUtil.copy(*self._locate(source), *self._locate(target), False, self._conf)

    def delete(self, uri: str) -> None:
        """Delete a file, or a folder with all that it holds. It need not exist."""
        if local := self._local(uri):
            with suppress(FileNotFoundError):
                shutil.rmtree(local) if local.is_dir() and not local.is_symlink() else local.unlink()
        else:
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


class LocalFiles(Files):
    """This machine's disk, for a job that runs without Spark."""

    def __init__(self) -> None:
        self.spark = cast(SparkSession, None)

    def qualify(self, uri: str) -> str:
        return f"file:{os.path.normpath(Path(uri.removeprefix('file:')).absolute())}"

    def exists(self, uri: str) -> bool:
        return Path(uri.removeprefix("file:")).exists()


class _HadoopStream(io.RawIOBase):
    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        piece = self._read(len(buffer))
        buffer[: len(piece)] = piece
        return len(piece)


def _hadoop_files(statuses: Any) -> list[File]:
    files = (
        File(status.getPath().toString(), status.getLen(), status.getModificationTime(), status.isDirectory())
        for status in statuses or ()
    )
    return sorted(files, key=lambda file: file.uri)


def _local_files(paths: Iterable[str]) -> list[File]:
    """A broken link is listed, so that reading it fails. Leaving it out would drop an input in silence."""
    files = []
    for name in sorted(paths):
        with suppress(FileNotFoundError):  # another run has just deleted it
            status = path.stat() if (path := Path(name)).exists() else path.lstat()
            files.append(
                File(f"file:{name}", status.st_size, status.st_mtime_ns // 10**6, stat.S_ISDIR(status.st_mode))
            )
    return files


def _python_globs(pattern: str) -> list[str]:
    """A Hadoop glob as Python's, which have no `{a,b}`, no `[^a]` and no escapes with a backslash."""
    for found in re.finditer(r"\\.|\{((?:\\.|[^{}\\])*)\}", pattern):
        if found[1] is not None:
            before, choices, after = pattern[: found.start()], re.split(r"(?<!\\),", found[1]), pattern[found.end() :]
            return [each for choice in choices for each in _python_globs(before + choice + after)]
    return [re.sub(r"\\(.)|\[\^", lambda found: glob.escape(found[1]) if found[1] else "[!", pattern)]
