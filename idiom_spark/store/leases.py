"""Which runs are under way, so that pruning takes nothing from them. Runs never wait for each other."""

import fcntl
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from idiom_spark.store.files import File, Files, is_link, local_path
from idiom_spark.store.keys import unique_name
from idiom_spark.store.manifests import RUN_NAME

# Where there are no locks, a run renews its lease, and one that stopped doing so is dead.
RENEW_SECONDS, EXPIRY_SECONDS = 60, 900


@contextmanager
def lease(files: Files, out: str) -> Iterator[None]:
    """Mark a run as under way in `out` for the block, by an empty file in `runs`."""
    uri = f"{files.qualify(out)}/runs/{unique_name()}"
    local = local_path(uri)
    if local:
        local.parent.mkdir(parents=True, exist_ok=True)
        draft = local.with_name(f".{local.name}")
        with draft.open("w") as held:
            fcntl.flock(held, fcntl.LOCK_EX)
            draft.rename(local)
            try:
                yield
            finally:
                local.unlink(missing_ok=True)
        return

    def renew() -> None:
        while not done.wait(RENEW_SECONDS):
            # The store may be away for a while, and the lease outlasts many renewals.
            with suppress(Exception):
                files.touch(uri)

    files.touch(uri)
    done, renewer = threading.Event(), threading.Thread(target=renew, daemon=True)
    renewer.start()
    try:
        yield
    finally:
        done.set()
        renewer.join()
        with suppress(Exception):  # then it expires
            files.delete(uri)


def leases(files: Files, out: str) -> dict[str, bool]:
    """Each lease, and whether its run is alive. Other files in `runs` are not ours."""
    found = files.list_folder(f"{files.qualify(out)}/runs")
    named = (file for file in found if re.fullmatch(RUN_NAME, file.name))
    return {file.uri: _is_alive(file) for file in named if not (file.size or file.is_folder or is_link(file.uri))}


def _is_alive(file: File) -> bool:
    local = local_path(file.uri)
    if not local:
        return time.time() - file.modified / 1000 < EXPIRY_SECONDS
    try:
        with local.open() as held:
            fcntl.flock(held, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        return False
    return False
