"""Where the workbench keeps what belongs to a release, which itself is never changed."""

import re
from pathlib import Path

import xxhash

from idiom_spark.store.manifests import RUN_NAME, SORTED_COPIES
from idiom_spark.store.published import Release

REVIEWS = "review.sqlite"


def out_folder(release: Release) -> Path | None:
    """The OUT that holds the release. One that was copied elsewhere has none."""
    folder = release.folder
    if folder.parent.name == "releases" and len(folder.parents) > 2:
        return folder.parents[2]
    return folder.parents[1] if folder.name == "latest" and folder.parent.name == job_of(release) else None


def job_of(release: Release) -> str:
    return release.manifest.get("job", "rank")


def name_of(release: Release) -> str:
    """A name of the form `RUN_NAME` that no other release has, even if this one's folder was renamed."""
    if re.fullmatch(RUN_NAME, release.folder.name):
        return release.folder.name
    made_from = f"{release.manifest.get('key')} {release.manifest.get('created')}"
    return f"00000000T000000.000000Z-{xxhash.xxh32_hexdigest(made_from.encode())}"


def reviews_file(release: Release) -> Path:
    out = out_folder(release)
    return out / REVIEWS if out else release.folder.with_name(f"{release.folder.name}.{REVIEWS}")


def copies_folder(release: Release) -> Path:
    """It is laid out like a cached table, so `prune` deletes it with its release."""
    return (out_folder(release) or release.folder.parent) / SORTED_COPIES / name_of(release)


def sorted_copy(release: Release, table: str) -> Path:
    return copies_folder(release) / f"table={table}" / "part-00000.parquet"
