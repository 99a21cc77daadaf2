"""Writing a local file whole or not at all, and never over an input."""

import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from idiom_spark.errors import ConfigError


def refuse_to_replace(target: Path, inputs: Iterable[Path]) -> None:
    """Refuse a target that is an input under any name, or a folder that holds one."""
    for source in inputs:
        if target.exists() and source.exists() and any(map(target.samefile, [source, *source.resolve().parents])):
            raise ConfigError(f"writing {target} would destroy the input {source}. Choose another name.")


@contextmanager
def whole_file(target: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """A path with the target's suffix to write to. It takes the target's place once the block has succeeded."""
    refuse_to_replace(target, inputs)
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".draft-{uuid.uuid4().hex[:12]}{target.suffix}")
    try:
        yield draft
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
