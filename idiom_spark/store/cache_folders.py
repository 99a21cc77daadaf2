"""The folders under OUT/cache. Each is written once, and counts only while it holds just what its manifest lists."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import functions as F

from idiom_spark.store.files import Files, escape
from idiom_spark.store.keys import unique_name
from idiom_spark.store.manifests import MANIFEST, RUN_NAME, Manifest

_UNREADABLE = r"FAILED_READ_FILE|ChecksumException|CRC checksum|not a Parquet file|Encountered error while reading"


class CacheFolders:
    def __init__(self, files: Files, out: str) -> None:
        self.files, self.root = files, f"{out}/cache"

    def finished(self, table: str, key: str) -> Iterator[tuple[str, Manifest]]:
        """The sound folders under this key with their manifests, oldest first."""
        for file in self.files.glob(f"{escape(self.root)}/{table}/{key}/*/{MANIFEST}"):
            folder = file.uri.removesuffix(f"/{MANIFEST}")
            try:
                manifest = json.loads(self.files.read_text(file.uri))
                listed = dict(manifest["contents"])
            except (ValueError, KeyError, TypeError):
                continue
            if self._holds(folder, listed):
                yield folder, manifest

    def new(self, table: str, key: str) -> str:
        """A name for a folder that no other run writes to."""
        return f"{self.root}/{table}/{key}/{unique_name()}"

    def add(self, table: str, key: str, fill: Callable[[str], dict[str, Any]]) -> str:
        """A new folder, which `fill` writes to. What `fill` gives joins the manifest."""
        folder = self.new(table, key)
        try:
            manifest = {"table": table, **fill(folder), "contents": self._contents(folder)}
        except Exception:
            self.files.delete(folder)
            raise
        self.files.write_text(f"{folder}/{MANIFEST}", json.dumps(manifest))
        return folder

    @contextmanager
    def dropping_unreadable(self) -> Iterator[None]:
        """If Spark fails on a file in here that looked sound, the next run builds its folder anew."""
        try:
            yield
        except (PySparkException, Py4JError) as error:
            if re.search(_UNREADABLE, str(error)):
                for path in set(re.findall(rf"/cache(/\w+/[0-9a-f]+/{RUN_NAME})/", str(error))):
                    self.files.delete(f"{self.root}{path}/{MANIFEST}")
            raise

    def _contents(self, folder: str) -> dict[str, list[int]]:
        """The size and time of each file that Spark would read."""
        found = self.files.walk(folder).items()
        return {path: [file.size, file.modified] for path, file in found if not file.name.startswith(("_", "."))}

    def _holds(self, folder: str, listed: dict[str, list[int]]) -> bool:
        found = self._contents(folder)
        if found == listed:
            return True
        has_sizes = found.keys() == listed.keys() and all(found[path][0] == listed[path][0] for path in found)
        return has_sizes and self._has_checksums(folder)

    def _has_checksums(self, folder: str) -> bool:
        """Files with another time were copied or edited. Hadoop compares what it reads with the checksums it wrote."""
        lines = self.files.spark.read.options(recursiveFileLookup=True, lineSep="\0").text(escape(folder))
        try:
            lines.agg(F.count("*")).collect()
        except (PySparkException, Py4JError):
            return False
        return True
