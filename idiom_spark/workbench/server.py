"""The workbench's web application. It has no accounts, so it answers only its own page on this machine."""

import json
import sys
import threading
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any, get_type_hints

import pyarrow as pa
import pydantic_core
from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from idiom_spark.errors import BusyError, ConfigError, IdiomSparkError
from idiom_spark.store.published import open_release
from idiom_spark.text.display import printable
from idiom_spark.workbench.annotating import AnnotatorOf
from idiom_spark.workbench.answers import MissingError, Nothing, Workbench
from idiom_spark.workbench.concordance import has_concordance, uses_of
from idiom_spark.workbench.reviews import ConflictError
from idiom_spark.workbench.rows import WHOLE, read
from idiom_spark.workbench.shell import page_top
from idiom_spark.workbench.sorting import sort_table, unsorted_tables

HOSTS = ("127.0.0.1", "localhost")
MAX_BODY = 2**20
QUIET_SECONDS = 1.5  # that the first page has to itself
SCRIPTS = ("live.js", "saving.js", "editor.js", "review.js", "concordance.js", "history.js", "annotate.js")
READING = ("about", "entries", "dots", "entry", "uses", "miss", "progress", "history")
POSTED = ("review", "undo", "annotate")
UNLOCKED = ("uses", "miss", "annotate")  # these change nothing, and may take long
STATUSES = {ConflictError: 409, MissingError: 404, ConfigError: 400, BusyError: 503}
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

Endpoint = Callable[[Request], Awaitable[Response]]


class Latest:
    """The workbench of the newest release in OUT, so that a rerun needs no restart."""

    def __init__(self, out: str | Path, annotator_of: AnnotatorOf) -> None:
        self.out, self.annotator_of, self.lock = out, annotator_of, threading.RLock()
        self._open()

    def _open(self) -> None:
        links = self._links()
        self.workbench, self._opened = Workbench(open_release(self.out), self.annotator_of), links
        timer = threading.Timer(QUIET_SECONDS, self._prepare, [self.workbench])
        timer.daemon = True
        timer.start()

    def _links(self) -> list[Path]:
        out = Path(self.out)
        return [link.resolve() for link in (out, out / "latest", *sorted(out.glob("*/latest")))]

    def answer(self, name: str, asked: Any) -> tuple[str, dict[str, Any]]:
        """The release's name, and its workbench's answer."""
        with self.lock:
            if self._links() != self._opened:
                if open_release(self.out).folder != self.workbench.release.folder:
                    self._open()
                self._opened = self._links()
            workbench = self.workbench
            workbench.catalogue.refresh()
        with nullcontext() if name in UNLOCKED else self.lock:
            return workbench.name, getattr(workbench, name)(asked)

    def _prepare(self, workbench: Workbench) -> None:
        """Do ahead of time what the first search, review and entry would wait for."""
        try:
            workbench.search.prepare()
            workbench.catalogue.hashes  # noqa: B018
            if has_concordance(workbench.release):  # the first query reads where each row group is
                uses_of(workbench.release, "", "")
                read(workbench.release, "sentences", {"id": WHOLE}, id=pa.array([0]))
            unsorted = list(unsorted_tables(workbench.release))
        except (IdiomSparkError, OSError):  # the request that needs the table will say what is wrong with it
            return
        for name in unsorted:
            try:
                if workbench is self.workbench:
                    sort_table(workbench.release, name)
            except (IdiomSparkError, OSError) as error:
                print(f"warning: entries will open more slowly, as `{name}` cannot be sorted: {error}", file=sys.stderr)


def application(latest: Latest) -> Starlette:
    def page(_: Request) -> Response:
        about = latest.answer("about", Nothing())[1]
        return HTMLResponse(page_top(about, SCRIPTS, "<p>The workbench needs JavaScript.</p>") + "</body>\n</html>\n")

    routes = [Route("/", page)]
    routes += [Route(f"/api/{name}", _endpoint(latest, name), methods=["GET"]) for name in READING]
    routes += [Route(f"/api/{name}", _endpoint(latest, name), methods=["POST"]) for name in POSTED]
    handlers = dict.fromkeys([IdiomSparkError, ValidationError, OSError], _failure)
    return Starlette(routes=routes, middleware=[Middleware(BaseHTTPMiddleware, _guard)], exception_handlers=handlers)


def _endpoint(latest: Latest, name: str) -> Endpoint:
    model = next(iter(get_type_hints(getattr(Workbench, name)).values()))

    async def endpoint(request: Request) -> Response:
        if request.method == "POST":
            asked = model.model_validate_json(await request.body())
        else:
            asked = model.model_validate({key: value for key, value in request.query_params.items() if value})
        release, answer = await run_in_threadpool(latest.answer, name, asked)
        content = pydantic_core.to_json(answer | {"release": release}, inf_nan_mode="null")
        return Response(content, media_type="application/json")

    return endpoint


async def _guard(request: Request, proceed: RequestResponseEndpoint) -> Response:
    response = _refusal(request) or await proceed(request)
    response.headers.update(HEADERS)
    return response


def _refusal(request: Request) -> Response | None:
    """Another site can reach this port through the user's browser, also under a name of its own that leads here."""
    headers = request.headers
    host = headers.get("host", "").lower()
    name, _, port = host.partition(":")
    if name not in HOSTS or (port and not port.isdecimal()):
        return _error(f"the workbench answers only as {' and '.join(HOSTS)}.", 403)
    senders = (headers[each].lower() + "/" for each in ("origin", "referer") if each in headers)
    is_foreign = any(not sender.startswith(f"http://{host}/") for sender in senders)
    if is_foreign or headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
        return _error("the workbench answers no other site. Type its address into the address bar.", 403)
    if request.method == "POST":
        if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            return _error("send the request as application/json.", 415)
        if not (length := headers.get("content-length", "")).isdecimal() or int(length) > MAX_BODY:
            return _error(f"a request must state its length, which is at most {MAX_BODY:,} bytes.", 413)
    return None


def _failure(_: Request, error: Exception) -> Response:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return _error(f"{'.'.join(map(str, first['loc'])) or 'the request'}: {first['msg']}.", 400)
    return _error(str(error), next((code for kind, code in STATUSES.items() if isinstance(error, kind)), 500))


def _error(message: str, status: int) -> Response:
    return Response(json.dumps({"error": printable(message)}), status, media_type="application/json")
