"""Which runs are under way, so that pruning takes nothing from them. Runs never wait for each other."""

import fcntl
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from idiom_spark.store.cache import unique_name
from idiom_spark.store.files import File, Files, local_path

# Where there are no locks, a run renews its lease, and one that stopped doing so is dead.
RENEW_SECONDS, EXPIRY_SECONDS = 60, 900


@contextmanager
def lease(files: Files, out: str) -> Iterator[None]:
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
            files.touch(uri)

    files.touch(uri)
    done, renewer = threading.Event(), threading.Thread(target=renew, daemon=True)
    renewer.start()
    try:
        yield
    finally:
        done.set()
        renewer.join()
        files.delete(uri)


def leases(files: Files, out: str) -> dict[str, bool]:
    """Each lease, and whether its run is alive."""
    found = files.list_folder(f"{files.qualify(out)}/runs")
    return {file.uri: _is_alive(file) for file in found if not file.name.startswith(".")}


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
