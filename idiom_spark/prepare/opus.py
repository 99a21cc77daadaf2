"""Downloads from OPUS (Tiedemann 2012), kept in the user's cache folder and resumed where they broke off."""

import fcntl
import hashlib
import os
import time
import zipfile
from collections.abc import Callable
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from idiom_spark.errors import ConfigError, IdiomSparkError
from idiom_spark.store.writing import whole_file
from idiom_spark.text.codes import opus_code

# Fixed, so that a config means the same text next year.
VERSIONS = {
    "Books": "v1",
    "DGT": "v2019",
    "EUbookshop": "v2",
    "Europarl": "v8",
    "GlobalVoices": "v2018q4",
    "JRC-Acquis": "v3.0",
    "MultiUN": "v1",
    "News-Commentary": "v16",
    "OpenSubtitles": "v2018",
    "QED": "v2.0a",
    "Tatoeba": "v2022-03-03",
    "TED2020": "v1",
    "WikiMatrix": "v1",
}
TIMEOUT_SECONDS, FIRST_WAIT_SECONDS, MAX_WAIT_SECONDS = 60, 1.0, 120
FRUITLESS_TRIES, BUSY_TRIES = 3, 6  # in a row; the second is for a server that says that it is busy

Report = Callable[[int, int | None], object]  # bytes so far, and in all


def archive_name(corpus: str, languages: tuple[str, str]) -> str:
    """The path below OPUS's address, for `Europarl` or `Europarl/v8`."""
    name, _, version = corpus.partition("/")
    name = next((known for known in VERSIONS if known.lower() == name.lower()), name)
    if not (version := version or VERSIONS.get(name, "")):
        raise ConfigError(f'add the version that OPUS lists for it, as in `opus = "{name}/v1"`')
    pair = "-".join(sorted(map(opus_code, languages)))
    return f"OPUS-{name}/{version}/moses/{pair}.txt.zip"


def download(address: str, name: str, report: Report = lambda *_: None) -> Path:
    """The archive's place in the cache, once it is fetched. Each address has its own, as mirrors may differ."""
    address = address.rstrip("/")
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "idiom-spark", "opus").absolute()
    path, url = cache / hashlib.sha256(address.encode()).hexdigest()[:8] / name, f"{address}/{name}"
    if zipfile.is_zipfile(path):
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    partial, stamp = path.with_suffix(".partial"), path.with_suffix(".stamp")
    with path.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not zipfile.is_zipfile(path):
            # Most corpora spell a region as in `pt_BR`, and some as in `pt_br`.
            spellings = dict.fromkeys([url, url.removesuffix(path.name) + path.name.lower()])
            if not any(_fetch_all(each, partial, stamp, report) for each in spellings):
                raise ConfigError(f"There is no {url}. Check the corpus's name, version and languages at OPUS.")
            stamp.unlink()
            if not zipfile.is_zipfile(partial):
                partial.unlink()
                raise IdiomSparkError(f"{url} gave something other than a zip file. A proxy may have answered for it.")
            with whole_file(path) as draft:
                partial.rename(draft)
    return path


def _fetch_all(url: str, partial: Path, stamp: Path, report: Report) -> bool:
    """Fetch the whole file, waiting twice as long after each fruitless try. False if there is no such file."""
    partial.touch()
    stamp.touch()
    fruitless, furthest = 0, partial.stat().st_size
    while True:
        try:
            _fetch_rest(url, partial, stamp, report)
            return True
        except (OSError, HTTPException) as error:
            status = error.code if isinstance(error, HTTPError) else 0
            if status in (HTTPStatus.NOT_FOUND, HTTPStatus.FORBIDDEN):
                return False
            if status == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                stamp.write_text("")
            size = partial.stat().st_size
            fruitless, furthest = 0 if size > furthest else fruitless + 1, max(size, furthest)
            is_busy = status == HTTPStatus.TOO_MANY_REQUESTS or status >= HTTPStatus.INTERNAL_SERVER_ERROR
            if fruitless >= (BUSY_TRIES if is_busy else FRUITLESS_TRIES):
                raise IdiomSparkError(
                    f"{url} could not be downloaded: {getattr(error, 'reason', error)}. Run again to resume, or "
                    "fetch it elsewhere and name the file as `text`."
                ) from None
            asked = error.headers.get("Retry-After", "") if isinstance(error, HTTPError) else ""
            wait = max(FIRST_WAIT_SECONDS * 2 ** (fruitless - 1), int(asked) if asked.isdecimal() else 0)
            time.sleep(min(wait, MAX_WAIT_SECONDS))


def _fetch_rest(url: str, partial: Path, stamp: Path, report: Report) -> None:
    """Add to `partial`. `stamp` identifies the file's version, so that the server starts over if that has changed."""
    done, version = partial.stat().st_size, stamp.read_text()
    headers = {"Range": f"bytes={done}-", "If-Range": version} if done and version else {}
    with urlopen(Request(url, headers=headers), timeout=TIMEOUT_SECONDS) as response:
        done = done if response.status == HTTPStatus.PARTIAL_CONTENT else 0
        total = None if response.length is None else done + response.length
        with partial.open("ab" if done else "wb") as file:
            if not done:
                stamp.write_text(response.headers["ETag"] or response.headers["Last-Modified"] or "")
            while piece := response.read1(2**20):
                done += file.write(piece)
                report(done, total)
    if total is not None and done < total:
        raise ConnectionError("the connection closed early")
