"""Checking, before any work is done, that the file a command is to write holds nothing that must stay."""

from pathlib import Path

from idiom_spark.errors import ConfigError
from idiom_spark.store.manifests import MANIFEST, parse_manifest
from idiom_spark.store.writing import refuse_to_replace

READ_FROM_FOLDERS = (".txt", ".gz", ".xml")


def check_target(target: Path, *inputs: str | Path | None) -> None:
    """Refuse a target that is or holds one of the `inputs`, or that belongs to a release or the cache."""
    paths = [Path(each) for each in inputs if each]
    refuse_to_replace(target, paths)
    inside = (file for path in paths for file in path.rglob("*") if file.suffix.lower() in READ_FROM_FOLDERS)
    refuse_to_replace(target, inside)
    if folder := release_around(target):
        path, manifest = target.resolve().relative_to(folder), parse_manifest((folder / MANIFEST).read_bytes())
        is_table = manifest and path.parts[0].removesuffix(".tsv") in manifest.get("tables", ())
        if not manifest or is_table or str(path) in manifest.get("files", ["corpus.toml"]):
            raise ConfigError(f"{target} is part of a release, which is never changed. Choose another place.")


def release_around(path: Path) -> Path | None:
    """The folder of the release or cached table that holds `path`."""
    return next((folder for folder in path.resolve().parents if (folder / MANIFEST).is_file()), None)
