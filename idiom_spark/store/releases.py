"""Publishing. A release is a folder that is never changed, and it exists once its manifest does."""

import json
import re
import shutil
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from idiom_spark.store.cache import Stored
from idiom_spark.store.files import Files, escape, local_path
from idiom_spark.store.keys import unique_name
from idiom_spark.store.manifests import MANIFEST, RUN_NAME, Manifest, damage, parse_manifest
from idiom_spark.store.ownership import release_contents
from idiom_spark.store.published import damaged, local_damage
from idiom_spark.store.writing import whole_file

PARALLEL_WRITES = 4


class Releases:
    """The releases of one job."""

    def __init__(self, files: Files, out: str, job: str) -> None:
        self.files, self.out, self.job = files, files.qualify(out), job
        self.folder = f"{self.out}/{job}"

    def all(self) -> list[str]:
        """The folders of all releases, sound or damaged, oldest first."""
        manifests = self.files.glob(f"{escape(self.folder)}/releases/*/{MANIFEST}")
        folders = (file.uri.removesuffix(f"/{MANIFEST}") for file in manifests)
        return [folder for folder in folders if re.fullmatch(RUN_NAME, folder.rpartition("/")[2])]

    def latest(self) -> str | None:
        """The newest release. If it is damaged, that is an InputError: an older one would be another result."""
        latest = max(self.all(), default=None)
        if latest and (problem := self.damage(latest, only_tables=True)):
            raise damaged(local_path(latest) or latest, problem)
        return latest

    def sound(self, wanted: Callable[[Manifest], bool] = lambda _: True) -> Iterator[tuple[str, Manifest]]:
        """The undamaged releases whose manifest is `wanted`, newest first."""
        for release in reversed(self.all()):
            if (manifest := self.readable_manifest(release)) and wanted(manifest) and not self.damage(release):
                yield release, manifest

    def readable_manifest(self, release: str) -> Manifest | None:
        with self.files.stream(f"{release}/{MANIFEST}") as stream:
            return parse_manifest(stream.read())

    def manifest(self, release: str) -> Manifest:
        if manifest := self.readable_manifest(release):
            return manifest
        raise damaged(local_path(release) or release, f"{MANIFEST} cannot be read")

    def damage(self, release: str, only_tables: bool = False) -> str | None:
        """What is wrong with a release, or None if nothing is."""
        if local := local_path(release):
            return local_damage(local, only_tables)
        manifest = self.readable_manifest(release)
        # Away from a local disk, the corpus that `prepare` publishes names files in the cache.
        for folder in manifest["cache"] if manifest and self.job == "prepare" else ():
            if not self.files.exists(f"{self.out}/{folder}/{MANIFEST}"):
                return f"{folder} is missing"
        return damage(manifest, lambda folder: self._sizes(f"{release}/{folder}".rstrip("/")), only_tables)

    def _sizes(self, folder: str) -> dict[str, int]:
        return {file.name: file.size for file in self.files.list_folder(folder)}

    def publish(
        self,
        name: str,
        tables: Sequence[Stored],
        manifest: Manifest,
        add_files: Callable[[str], None] = lambda _: None,
    ) -> str:
        """Write the tables into a new release, and let `add_files` write more into its folder before it appears.

        `name` dates from the run's start, so that a slow run on old input does not displace a newer one.
        The `manifest` gains `files`, with the size of each, and `digests` of those that people may open and edit.
        """
        release = f"{self.folder}/releases/{name}"
        try:
            self._write_tables(tables, release)
            add_files(release)
            found = self.files.walk(release)
            written = {path: file for path, file in found.items() if not file.name.startswith(("_", "."))}
            manifest["files"] = {path: file.size for path, file in sorted(written.items())}
            manifest["digests"] = {
                path: self.files.digest(written[path].uri)
                for path in written
                if "/" not in path or path.endswith(".gz")
            }
            self.files.write_text(f"{release}/{MANIFEST}", json.dumps(manifest, indent=2, ensure_ascii=False))
        except Exception:
            self.files.delete(release)
            raise
        self.point_to_latest()
        return release

    def _write_tables(self, tables: Sequence[Stored], release: str) -> None:
        """Executors do the writing. On a `file:` system, one Spark job copies the cached parts of all tables."""
        copies: list[tuple[Path, Path]] = []
        rewritten = []
        for stored in tables:
            cached = [file.uri for folder in stored.folders for file in self.files.list_folder(folder)]
            parts = [part for part in map(local_path, cached) if part and part.match("part-*.parquet")]
            if parts and (local := local_path(release)):
                copies += [(part, local / stored.table.name / part.name) for part in parts]
            else:
                rewritten.append(stored)

        def copy(pair: tuple[Path, Path]) -> None:
            with whole_file(pair[1]) as draft:
                shutil.copyfile(pair[0], draft)

        def rewrite(stored: Stored) -> None:
            stored.frame.write.parquet(f"{release}/{stored.table.name}", compression="zstd")

        if not self.files.spark:
            list(map(copy, copies))
        elif copies:
            context = self.files.spark.sparkContext
            context.parallelize(copies, min(len(copies), context.defaultParallelism)).foreach(copy)
        with ThreadPoolExecutor(PARALLEL_WRITES) as pool:
            list(pool.map(rewrite, rewritten))

    def point_to_latest(self) -> None:
        """Keep the symlink `latest`, on a local disk."""
        folder = local_path(self.folder)
        # Looking again after each move settles a race with another run.
        while folder and (latest := max(self.all(), default=None)):
            link, target = folder / "latest", Path("releases", latest.rpartition("/")[2])
            if link.is_symlink():
                if link.readlink() == target:
                    return
            elif link.exists():
                if not local_damage(link) and self.readable_manifest(f"file:{link}") == self.readable_manifest(latest):
                    return
                self._set_aside(link)
            draft = folder / f".latest-{uuid.uuid4().hex}"
            draft.symlink_to(target, target_is_directory=True)
            draft.replace(link)

    def _set_aside(self, copy: Path) -> None:
        """`cp -rL` makes `latest` a real folder. What it holds beyond a release's copy stays, under another name."""
        with suppress(FileNotFoundError):  # another run was quicker
            moved = f"file:{copy.rename(copy.with_name(f'latest-until-{unique_name()}'))}"
            manifest = self.readable_manifest(moved) if self.files.exists(f"{moved}/{MANIFEST}") else None
            if manifest and any(self.sound(lambda other: other == manifest)):
                release_contents(self.files, moved, manifest).delete_own(self.files)
