"""Telling the files that a run wrote from those that people put beside them, and deleting only the former."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from idiom_spark.store.files import File, Files, is_link
from idiom_spark.store.manifests import MANIFEST, Manifest
from idiom_spark.store.writing import DRAFT

_PART = r"part-\d{5,}(-[0-9a-f-]{36}[-.]c\d{3})?(\.\w+)?\.(parquet|gz)"
_HOUSEKEEPING = rf"_SUCCESS|{re.escape(MANIFEST)}(\.[0-9a-f]{{32}}\.draft)?|{DRAFT}"
# What Spark and Hadoop write into a table's folder, finished or not.
_IN_TABLE = rf"(\w+=[^/]+/)?({_PART}|{_HOUSEKEEPING})|_temporary/.+"
_UNPACKED = r"\d+/(source|target)"  # `prepare` unpacks archives into the cache

# Manifests of format 1 list no files, so these names stand in: of what people never edit, and of what they may.
_GENERATED = r"report\.html|model\.npz|tagger_accuracy\.svg|occurrences\.cupt\.gz"
_EDITABLE = r"(entries|entry_usage|unlisted)\.tsv|corpus\.toml|[^/]+/[^/]+\.\d{4}\.[0-9a-f]{12}\.\w+\.gz"
_PUBLISHING_SECONDS = 3600


@dataclass(frozen=True)
class Contents:
    """The files at any depth in a run's folder."""

    folder: str
    own: list[File]  # written by the run, and not edited since
    foreign: list[File]

    def delete_own(self, files: Files) -> None:
        """The folder goes too, unless it holds foreign files."""
        if not self.foreign:
            files.delete(self.folder)
            return
        paths = [file.uri.removeprefix(f"{self.folder}/") for file in self.foreign]
        shared = {path.partition("/")[0] for path in paths}
        tops = {file.uri: file.uri.removeprefix(f"{self.folder}/").partition("/")[0] for file in self.own}
        for uri in {uri if top in shared else f"{self.folder}/{top}" for uri, top in tops.items()}:
            files.delete(uri)


def cache_contents(files: Files, folder: str) -> Contents:
    """The files in the folder of a cached table."""
    pattern = _UNPACKED if "/cache/unpacked/" in folder else _IN_TABLE
    return _sorted_out(folder, files.walk(folder), lambda path, _: bool(re.fullmatch(pattern, path)))


def release_contents(files: Files, folder: str, manifest: Manifest | None) -> Contents:
    """The files in the folder of a release. Without a `manifest`, a killed run left it or it was pruned before."""
    found = files.walk(folder)
    has_tables = any(re.fullmatch(rf"\w+/{_PART}", path) for path in found)

    def is_own(path: str, file: File) -> bool:
        if re.fullmatch(rf"{_HOUSEKEEPING}|[\w-]+/({_IN_TABLE})", path):
            return True
        if manifest and "files" in manifest:
            digest = manifest.get("digests", {}).get(path)
            return manifest["files"].get(path) == file.size and (not digest or digest == files.digest(file.uri))
        if re.fullmatch(_GENERATED, path):
            return has_tables
        return bool(manifest and re.fullmatch(_EDITABLE, path) and _predates(file, found[MANIFEST], manifest))

    return _sorted_out(folder, found, is_own)


def _predates(file: File, manifest_file: File, manifest: Manifest) -> bool:
    """Whether the file's time proves that it is as published. The times in a copy of a release prove nothing."""
    created = datetime.fromisoformat(manifest["created"]).timestamp()
    return file.modified <= manifest_file.modified < 1000 * (created + _PUBLISHING_SECONDS)


def _sorted_out(folder: str, found: dict[str, File], is_own: Callable[[str, File], bool]) -> Contents:
    contents = Contents(folder, [], [])
    for path, file in found.items():
        # On a local disk, Hadoop keeps a checksum `.NAME.crc` beside each file.
        checked = re.sub(r"(^|/)\.([^/]+)\.crc$", r"\1\2", path)
        is_checksum = checked != path and (checked not in found or is_own(checked, found[checked]))
        (contents.own if not is_link(file.uri) and (is_checksum or is_own(path, file)) else contents.foreign).append(
            file
        )
    return contents
