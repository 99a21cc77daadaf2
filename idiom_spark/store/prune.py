"""Free the space of old releases, and of cached tables that no kept release was made from."""

from dataclasses import dataclass

from idiom_spark.errors import BusyError, InputError
from idiom_spark.store.files import Files, escape
from idiom_spark.store.leases import leases
from idiom_spark.store.published import MANIFEST
from idiom_spark.store.releases import Releases

# Only folders named as runs name them are ever deleted.
RUN_NAME = "[0-9]" * 8 + "T*Z-*"


@dataclass(frozen=True)
class Pruned:
    releases: list[str]
    cached: list[str]
    bytes: int


def prune(files: Files, out: str, keep: int, dry_run: bool = False) -> Pruned:
    """Keep each job's `keep` latest releases, and all that the next run can reuse from them."""
    out = files.qualify(out)
    release_folders = [file.uri for file in files.glob(f"{escape(out)}/*/releases/{RUN_NAME}")]
    cache_folders = [file.uri for file in files.glob(f"{escape(out)}/cache/*/*/{RUN_NAME}")]
    if not release_folders and not cache_folders:
        raise InputError(f"{out} holds no releases and no cache of idiom-spark.")
    _require_idle(files, out)
    needed = _needed(files, out, keep)
    releases, cached = (
        [folder for folder in folders if folder not in needed] for folders in (release_folders, cache_folders)
    )
    pruned = Pruned(releases, cached, sum(map(files.size, releases + cached)))
    if dry_run:
        return pruned

    # A run takes its lease before it looks for manifests. So once the manifests are gone and there still is no
    # lease, no run can be using these folders.
    for folder in releases + cached:
        files.delete(f"{folder}/{MANIFEST}")
    _require_idle(files, out)
    for folder in releases + cached + [uri for uri, is_alive in leases(files, out).items() if not is_alive]:
        files.delete(folder)
    return pruned


def _needed(files: Files, out: str, keep: int) -> set[str]:
    needed = set()
    for job in (file.uri.split("/")[-2] for file in files.glob(f"{escape(out)}/*/releases")):
        releases = Releases(files, out, job)
        releases.point_to_latest()
        for release in releases.all()[-keep:]:
            needed |= {release, *(f"{out}/{folder}" for folder in releases.manifest(release)["cache"])}
    return needed


def _require_idle(files: Files, out: str) -> None:
    if any(leases(files, out).values()):
        raise BusyError(f"a run is writing to {out}. Prune once it has finished.")
