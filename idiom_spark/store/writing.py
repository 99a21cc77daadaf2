"""Writing a local file whole or not at all, and never over an input."""

import errno
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from idiom_spark.errors import ConfigError

DRAFT = r"\.draft-[0-9a-f]{12}(\.\w+)?"  # matches every `draft_name`


def draft_name(suffix: str = "") -> str:
    """A hidden name for a file that is still being written."""
    return f".draft-{uuid.uuid4().hex[:12]}{suffix}"


def refuse_to_replace(target: Path, inputs: Iterable[Path]) -> None:
    """Refuse a target that is an input under any name, or a folder that holds one."""
    if not (real := target.resolve()).exists():
        return
    for source in inputs:
        if source.exists() and any(map(real.samefile, [source, *source.resolve().parents])):
            raise ConfigError(f"writing {target} would destroy the input {source}. Choose another name.")


@contextmanager
def whole_file(target: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """A path with the target's suffix to write to. It takes the target's place once the block has succeeded."""
    refuse_to_replace(target, inputs)
    real = target.resolve()
    if real.exists() and not real.is_file():
        raise ConfigError(f"{target} is {'a folder' if real.is_dir() else 'no ordinary file'}. Choose another name.")
    if real.exists() and not os.access(real, os.W_OK):  # a rename would get round the protection
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(target))
    draft = real.with_name(draft_name(target.suffix))
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        if real.exists():
            shutil.copymode(real, draft)
        draft.replace(real)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):
            error.filename = str(target)
        raise
    finally:
        with suppress(OSError):
            draft.unlink()
