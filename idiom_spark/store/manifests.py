"""What a release's manifest says of it: which files it must have, and which corpus it was made from."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any

MANIFEST = "_manifest.json"
RUN_NAME = r"\d{8}T\d{6}\.\d{6}Z-[0-9a-f]{8}"  # of a release, a cached table's folder and a lease
SORTED_COPIES = "cache/workbench/sorted"  # in OUT: for each release, the tables that `serve` has sorted
EDITABLE = (".tsv", ".toml")  # a change to such a file is someone's work, and no damage

Manifest = dict[str, Any]
SizesIn = Callable[[str], Mapping[str, int]]  # from a folder inside the release to its entries' names and bytes


def parse_manifest(content: bytes) -> Manifest | None:
    """The manifest in a file's bytes, or None if they are damaged."""
    try:
        manifest = json.loads(content)
    except ValueError:
        return None
    return manifest if isinstance(manifest, dict) and isinstance(manifest.get("settings"), dict) else None


def damage(manifest: Manifest | None, sizes_in: SizesIn, only_tables: bool = False) -> str | None:
    """What is wrong with a release's files, in a few words, or None if nothing is."""
    if manifest is None:
        return f"{MANIFEST} cannot be read"
    tables = manifest.get("tables", {})
    expected: dict[str, dict[str, int]] = {name: {} for name in tables}
    for path, size in manifest.get("files", {}).items():
        folder, _, name = path.rpartition("/")
        if folder in tables or not only_tables:
            expected.setdefault(folder, {})[name] = size
    for folder, sizes in expected.items():
        found = {name: size for name, size in sizes_in(folder).items() if not name.startswith(("_", "."))}
        if folder in tables and not found:
            return f"the table `{folder}` is missing"
        for name, size in sizes.items():
            path = f"{folder}/{name}".lstrip("/")
            if name not in found:
                return f"{path} is missing"
            if found[name] != size and not name.endswith(EDITABLE):
                return f"{path} has {found[name]:,} bytes instead of {size:,}"
        if folder in tables and sizes and (foreign := found.keys() - sizes.keys()):
            return f"{folder}/{min(foreign)} is no part of the table, but would be read as one"
        if not sizes and (gap := _gap(found)):
            return f"{folder}/{gap} is missing"
    return None


def _gap(parts: Mapping[str, int]) -> str | None:
    """Format 1 lists no files, but numbers the parts of its larger tables without gaps."""
    count = sum(bool(re.fullmatch(r"part-\d{5}\.zstd\.parquet", name)) for name in parts)
    return next((name for number in range(count) if (name := f"part-{number:05}.zstd.parquet") not in parts), None)


def same_corpus(first: Manifest, second: Manifest, wherever: bool = False) -> bool:
    """Whether two releases of a job are versions of one result: they share a language, and a file of each kind.

    The `corpus` of a manifest has the URIs of its main inputs by their kind. Format 1 lacks it, and there the first
    input must have the same content. With `wherever` that is enough in any format, as after a project has moved.
    """
    if first["settings"].get("language") != second["settings"].get("language"):
        return False
    ours, theirs = first.get("corpus"), second.get("corpus")
    if ours is not None and theirs is not None:
        if ours.keys() != theirs.keys():
            return False
        if all(not set(ours[kind]).isdisjoint(theirs[kind]) for kind in ours):
            return True
        if not wherever:
            return False
    return _opening(first) == _opening(second)


def _opening(manifest: Manifest) -> tuple[Any, ...]:
    """The first input's content, and what the settings name as the corpus or as the results to merge."""
    settings = manifest["settings"]
    has_other_input_first = manifest.get("job") in ("dictionary", "merge")
    named = (settings.get("parses"), settings.get("folders")) if has_other_input_first else ()
    return *(each["digest"] for each in manifest.get("inputs", [])[:1]), *named
