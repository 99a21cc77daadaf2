"""Publishing. A release is a folder that is never changed, and it exists once its manifest does."""

import json
import uuid
from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from idiom_spark.schemas.table import FILE
from idiom_spark.store.cache import Stored
from idiom_spark.store.files import Files, escape, local_path
from idiom_spark.store.published import MANIFEST


class Releases:
    """The releases of one job."""

    def __init__(self, files: Files, out: str, job: str) -> None:
        self.files, self.folder = files, f"{files.qualify(out)}/{job}"

    def all(self) -> list[str]:
        """Their folders, oldest first."""
        manifests = self.files.glob(f"{escape(self.folder)}/releases/*/{MANIFEST}")
        return [file.uri.removesuffix(f"/{MANIFEST}") for file in manifests]

    def latest(self) -> str | None:
        return max(self.all(), default=None)

    def manifest(self, release: str) -> dict[str, Any]:
        return json.loads(self.files.read_text(f"{release}/{MANIFEST}"))

    def publish(
        self,
        name: str,
        tables: Iterable[Stored],
        manifest: dict[str, Any],
        add_files: Callable[[str], None] = lambda _: None,
    ) -> str:
        """Copy the tables into a new release, and let `add_files` write more into its folder before it appears.

        `name` dates from the run's start, so that a slow run on old input does not displace a newer one.
        """
        release = f"{self.folder}/releases/{name}"
        try:
            for stored in tables:
                copy = self._unwrap if stored.table.is_in_files else self._copy
                copy(stored, f"{release}/{stored.table.name}")
            add_files(release)
            self.files.write_text(f"{release}/{MANIFEST}", json.dumps(manifest, indent=2, ensure_ascii=False))
        except Exception:
            self.files.delete(release)
            raise
        self.point_to_latest()
        return release

    def _copy(self, stored: Stored, target: str) -> None:
        self.files.copy(stored.folders[0], target)

    def _unwrap(self, stored: Stored, target: str) -> None:
        """Write out the files that the table's rows hold. A table without rows gets one too, for its columns."""
        with self.files.on_disk(stored.folders[0]) as cached, self.files.new_folder(target) as folder:
            files = map(pq.ParquetFile, sorted(cached.glob("*.parquet")))
            groups = (file.read_row_group(group) for file in files for group in range(file.num_row_groups))
            contents = (cell.as_buffer() for group in groups for cell in group[FILE])
            first = next(contents, None) or stored.table.file(stored.table.batch(0))
            for number, content in enumerate(chain([first], contents)):
                (folder / f"part-{number:05}.zstd.parquet").write_bytes(content)

    def point_to_latest(self) -> None:
        """Keep the symlink `latest`, on a local disk."""
        folder = local_path(self.folder)
        # Looking again after each move settles a race with another run.
        while folder and (latest := self.latest()):
            link, target = folder / "latest", Path("releases", latest.rpartition("/")[2])
            if link.is_symlink() and link.readlink() == target:
                return
            draft = folder / f".latest-{uuid.uuid4().hex}"
            draft.symlink_to(target, target_is_directory=True)
            draft.replace(link)
