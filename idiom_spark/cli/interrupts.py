"""Ctrl-C: ending the process and its JVM soon, and without a stack trace."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

INTERRUPTED = 130
GRACE_SECONDS = 3  # for deleting drafts and the lease; all that a run stores is safe without that
SHOW_CURSOR = b"\x1b[?25h\n"

# What stops the work that other threads wait for, such as Spark's jobs.
cancellers: list[Callable[[], object]] = []


def run_interruptible(command: Callable[[], int]) -> int:
    """The command's exit code. After Ctrl-C the process ends instead."""
    interrupted = threading.Event()

    def interrupt(*_: object) -> NoReturn:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        interrupted.set()
        # Threads and finalisers that the interrupt breaks would each print a stack trace.
        if os.isatty(2):
            os.write(2, SHOW_CURSOR)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        threading.Thread(target=_cancel_then_leave, daemon=True).start()
        raise KeyboardInterrupt

    logging.getLogger().addHandler(logging.NullHandler())  # Py4J logs a stack trace when it is interrupted
    sys.unraisablehook = lambda _: None  # a workbook whose writing broke off prints one as it is freed
    try:
        signal.signal(signal.SIGINT, interrupt)
        code = command()
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    except KeyboardInterrupt:
        _leave()
    finally:
        if interrupted.is_set():
            _leave()
    return code


def _cancel_then_leave() -> None:
    threading.Timer(GRACE_SECONDS, _leave).start()
    while True:
        for cancel in cancellers:
            with suppress(Exception):
                cancel()
        time.sleep(0.1)


def _leave() -> NoReturn:
    """Linux lists a process's children, such as the JVM. Elsewhere the JVM ends when it finds this process gone."""
    with suppress(OSError, RuntimeError):
        sys.stdout.flush()
    with suppress(OSError):
        children = list(map(int, Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()))
        for child in children:
            os.kill(child, signal.SIGTERM)
        threading.Timer(GRACE_SECONDS, os._exit, [INTERRUPTED]).start()
        for child in children:
            os.waitpid(child, 0)
    os._exit(INTERRUPTED)
