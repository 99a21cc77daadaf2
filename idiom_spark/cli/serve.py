"""`idiom-spark serve OUT`"""

import socket
from collections.abc import Callable
from contextlib import suppress

import click
import pandas as pd
import uvicorn

from idiom_spark.errors import IdiomSparkError
from idiom_spark.results import Results
from idiom_spark.store.published import Release
from idiom_spark.workbench.server import HOSTS, Latest, application

USUAL_PORT = 8642


@click.command()
@click.argument("out")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help=f"default: {USUAL_PORT}, or else a free one")
def command(out: str, port: int | None) -> None:
    """Start the workbench on this machine, to search, read and review a ranking in a browser. Ctrl-C ends it.

    OUT is the folder that `rank` wrote to, or OUT/JOB for another job.
    """
    with _listening(port) as listener:
        latest = Latest(out, _annotator)
        print(f"The workbench is at http://{HOSTS[0]}:{listener.getsockname()[1]}/")
        print(f"Reviews are saved at once, in {latest.workbench.catalogue.file.path}", flush=True)
        settings = uvicorn.Config(application(latest), log_level="warning", lifespan="off", timeout_graceful_shutdown=2)
        uvicorn.Server(settings).run([listener])


def _annotator(release: Release, judge: bool) -> Callable[[str], pd.DataFrame]:
    from idiom_spark.annotate import Annotator  # slow to load

    return Annotator.of(Results(release), judge=judge)


def _listening(port: int | None) -> socket.socket:
    if port is None:
        with suppress(IdiomSparkError):
            return _listening(USUAL_PORT)
    try:
        listener = socket.create_server((HOSTS[0], port or 0))
    except OSError as error:
        raise IdiomSparkError(f"port {port} cannot be used: {error.strerror}. Choose another with --port.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms for an acknowledgement
    return listener
