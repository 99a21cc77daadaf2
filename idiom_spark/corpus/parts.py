"""From the config's paths to corpus parts: the files that are read together, identified by their content."""

import glob
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from idiom_spark.corpus.digests import digests
from idiom_spark.errors import ConfigError, InputError
from idiom_spark.store.files import File, Files, escape, local_path
from idiom_spark.store.keys import id_of

UNREADABLE = (".xz", ".lzma", ".zst", ".zip", ".7z", ".lz4", ".snappy", ".rar", ".tar", ".tgz", ".tar.gz", ".tar.bz2")
COMPRESSION_RATIO = 5


@dataclass(frozen=True)
class Input:
    name: str  # as users know it: relative to the config
    file: File
    digest: str


@dataclass(frozen=True)
class Part:
    """One file, or several whose lines belong together, by their role."""

    inputs: dict[str, Input]
    settings: Any
    id: int = field(init=False)

    def __post_init__(self) -> None:
        contents = {role: (each.name, each.digest) for role, each in self.inputs.items()}
        object.__setattr__(self, "id", id_of(contents, self.settings))

    @property
    def name(self) -> str:
        """The file that messages about the whole part name."""
        return next(iter(self.inputs.values())).name


def text_bytes(parts: Iterable[Part]) -> int:
    """Roughly how much text the parts hold."""
    return unpacked_bytes(each.file for part in parts for each in part.inputs.values())


def unpacked_bytes(files: Iterable[File]) -> int:
    return sum(file.size * (COMPRESSION_RATIO if file.name.endswith((".gz", ".bz2")) else 1) for file in files)


def is_uri(name: str) -> bool:
    return bool(re.match(r"[a-zA-Z][\w+.-]+:/", name))


def is_relative(pattern: str) -> bool:
    return not re.match(r"/|[a-zA-Z][\w+.-]*:/", pattern)


def path_mistakes(folder: Path, setting: str, patterns: Iterable[str]) -> Iterable[str]:
    """What can be said of a setting's paths without Hadoop."""
    for pattern in patterns:
        if pattern.lower().endswith(UNREADABLE):
            yield f"{setting}: {_unreadable(pattern)}"
        elif "**" in pattern:
            yield f"{setting}: `**` would match one level only. Name the folder, which stands for all files below it"
        elif is_relative(pattern) and not re.search(r"[{\\^]", pattern):
            found = (folder / pattern).exists() or next(glob.iglob(pattern, root_dir=folder), None)  # noqa: PTH207
            if not found:
                yield f"{setting}: no file matches {folder / pattern}"


def _unreadable(name: str) -> str:
    return f"{name} is packed in a way that cannot be read here. Unpack it, or use gzip or bzip2"


class Corpus:
    """Finds the files that a config names. Relative paths start at the config's folder."""

    def __init__(self, files: Files, folder: Path, known: Iterable[Mapping[str, Any]] = ()) -> None:
        """`known` are the inputs of the last release."""
        self._digests = {(each["file"], each["bytes"], each["modified"]): each["digest"] for each in known}
        self.files, self.root = files, files.qualify(f"file:{folder.resolve()}")

    def parts(self, patterns: Mapping[str, Iterable[str]], settings: Any) -> list[Part]:
        """The sorted matches of each role's patterns, paired up one to one."""
        matched = {role: self.files_of(each) for role, each in patterns.items()}
        inputs = {each.file.uri: each for each in self.inputs([file for files in matched.values() for file in files])}
        found = {role: [inputs[file.uri] for file in files] for role, files in matched.items()}
        if len({len(inputs) for inputs in found.values()}) > 1:
            counts = ", ".join(f"`{role}` {len(inputs)} ({inputs[0].name}, …)" for role, inputs in found.items())
            raise ConfigError(f"These settings must match equally many files, but they match: {counts}.")
        return [Part(dict(zip(found, inputs, strict=True)), settings) for inputs in zip(*found.values(), strict=True)]

    def find(self, patterns: Iterable[str]) -> list[Input]:
        return self.inputs(self.files_of(patterns))

    def inputs(self, files: Sequence[File]) -> list[Input]:
        """The files with their hashes. A remote one would be downloaded, so its size and time may vouch for it."""
        remote = (file for file in files if not local_path(file.uri))
        known = {file.uri: self._digests.get((self._name(file), file.size, file.modified)) for file in remote}
        hashed = digests(self.files.spark, [file for file in files if not known.get(file.uri)])
        return [Input(self._name(file), file, known.get(file.uri) or hashed[file.uri]) for file in files]

    def confirm_unchanged(self, parts: Iterable[Part]) -> None:
        read = [each for part in parts for each in part.inputs.values()]
        folders = {each.file.uri.rpartition("/")[0] for each in read}
        now = {file.uri: file for folder in folders for file in self.files.list_folder(folder)}
        same = [each.file for each in read if now.get(each.file.uri) == each.file]
        hashed = digests(self.files.spark, [file for file in same if local_path(file.uri)])
        for each in read:
            if now.get(each.file.uri) != each.file or hashed.get(each.file.uri, each.digest) != each.digest:
                raise InputError(f"{each.name} changed while it was read. Run again once it is complete.")

    def files_of(self, patterns: Iterable[str]) -> list[File]:
        files = list({file.uri: file for pattern in patterns for file in self._matches(pattern)}.values())
        for file in files:
            if file.name.lower().endswith(UNREADABLE):
                raise InputError(f"{_unreadable(self._name(file))}.")
            if file.name.startswith(("_", ".")):
                raise InputError(f"{self._name(file)}: Spark skips files whose name starts with `_` or `.`. Rename it.")
        return files

    def _matches(self, pattern: str) -> list[File]:
        prefix = f"{escape(self.root)}/" if is_relative(pattern) else ""
        named = self.files.glob(prefix + escape(pattern))
        entries = named or [file for file in self.files.glob(prefix + pattern) if not _is_housekeeping(file)]
        files = list(self._files_among(entries))
        if not files:
            raise ConfigError(f"No file matches {pattern}.")
        return sorted(files, key=lambda file: _in_natural_order(file.uri))

    def _files_among(self, entries: Iterable[File]) -> Iterator[File]:
        for entry in entries:
            if entry.is_folder:
                yield from self._files_among(
                    each for each in self.files.list_folder(entry.uri) if not _is_housekeeping(each)
                )
            else:
                yield entry

    def _name(self, file: File) -> str:
        return file.uri.removeprefix(f"{self.root}/").removeprefix("file:")


def _is_housekeeping(file: File) -> bool:
    return file.name.startswith(".") or file.name == "_SUCCESS"


def _in_natural_order(uri: str) -> str:
    """A sort key by which part-2 comes before part-10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), uri) + uri
