"""Free the space of old releases, and of cached tables that no kept release was made from."""

import re
from dataclasses import dataclass

from idiom_spark.errors import BusyError, InputError
from idiom_spark.store.files import Files, escape, is_link
from idiom_spark.store.leases import leases
from idiom_spark.store.manifests import MANIFEST, RUN_NAME, SORTED_COPIES, Manifest, same_corpus
from idiom_spark.store.ownership import cache_contents, release_contents
from idiom_spark.store.releases import Releases


@dataclass(frozen=True)
class Pruned:
    releases: list[str]
    cached: list[str]
    leases: list[str]  # of killed runs
    spared: list[str]  # files in the pruned folders that no run wrote, or that were edited since
    bytes: int


def prune(files: Files, out: str, keep: int, dry_run: bool = False) -> Pruned:
    """Keep the `keep` newest sound releases of each job and corpus, and all that the next run can reuse from them."""
    out = files.qualify(out)
    release_folders, cache_folders = (
        _run_folders(files, f"{escape(out)}/{each}/*") for each in ("*/releases", "cache/*/*")
    )
    if not release_folders and not cache_folders:
        raise InputError(f"{out} holds no releases and no cache of idiom-spark.")
    _require_idle(files, out)
    jobs = [Releases(files, out, job) for job in sorted({folder.split("/")[-3] for folder in release_folders})]
    manifests = {release: job.readable_manifest(release) for job in jobs for release in job.all()}
    kept = {release for job in jobs for release in _kept(job, manifests, keep)}
    needed = {f"{out}/{folder}" for release in kept for folder in (manifests[release] or {}).get("cache", ())}
    needed |= {f"{out}/{SORTED_COPIES}/{release.rpartition('/')[2]}" for release in kept}
    releases = [release_contents(files, each, manifests.get(each)) for each in release_folders if each not in kept]
    cached = [cache_contents(files, folder) for folder in cache_folders if folder not in needed]
    doomed = [each for each in releases + cached if each.own or not each.foreign]
    pruned = Pruned(
        releases=[each.folder for each in doomed if each.folder in release_folders],
        cached=[each.folder for each in doomed if each.folder not in release_folders],
        leases=[uri for uri, is_alive in leases(files, out).items() if not is_alive],
        spared=[file.uri for each in releases + cached for file in each.foreign],
        bytes=sum(file.size for each in doomed for file in each.own),
    )
    if dry_run:
        return pruned

    # A run takes its lease before it looks for manifests. So once the manifests are gone and there still is no
    # lease, no run can be using these folders.
    _require_idle(files, out)
    for job in jobs:
        if any(release.startswith(f"{job.folder}/") for release in pruned.releases):
            job.point_to_latest()
    for each in doomed:
        files.delete(f"{each.folder}/{MANIFEST}")
    _require_idle(files, out)
    for each in doomed:
        each.delete_own(files)
    for uri in pruned.leases:
        files.delete(uri)
    return pruned


def _run_folders(files: Files, pattern: str) -> list[str]:
    found = (file for file in files.glob(pattern) if file.is_folder and re.fullmatch(RUN_NAME, file.name))
    return [file.uri for file in found if not is_link(file.uri)]


def _kept(releases: Releases, manifests: dict[str, Manifest | None], keep: int) -> list[str]:
    """A release stays until `keep` sound ones of its corpus are newer. One that cannot be told for ours stays too."""
    kept: list[str] = []
    corpora: list[dict[str, Manifest]] = []
    for release in sorted((each for each in manifests if each.startswith(f"{releases.folder}/")), reverse=True):
        manifest = manifests[release]
        if not manifest or manifest.get("job") != releases.job:  # such as in the copy `OUT/rank.backup`
            kept.append(release)
            continue
        newer = next((each for each in corpora if any(same_corpus(manifest, other) for other in each.values())), {})
        if not newer:
            corpora.append(newer)
        if sum(not releases.damage(each) for each in kept if each in newer) < keep:
            kept.append(release)
        newer[release] = manifest
    return kept


def _require_idle(files: Files, out: str) -> None:
    if any(leases(files, out).values()):
        raise BusyError(f"a run is writing to {out}. Prune once it has finished.")
