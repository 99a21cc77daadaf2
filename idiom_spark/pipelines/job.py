"""What all jobs do around their stages: hold a lease, skip work that is published, and publish a release."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pyspark.sql import SparkSession

from idiom_spark import __version__
from idiom_spark.corpus.parts import Corpus, Part, is_relative, text_bytes
from idiom_spark.execution.settings import fitted_to
from idiom_spark.store.cache import Announce, Cache, Stored
from idiom_spark.store.files import local_path
from idiom_spark.store.keys import code_digest, key_of, unique_name
from idiom_spark.store.leases import lease
from idiom_spark.store.manifests import MANIFEST, RUN_NAME, Manifest, same_corpus
from idiom_spark.store.published import Release
from idiom_spark.store.releases import Releases

RELEASE_FORMAT = 2
TEXT_ROLES = ("text", "source")
NO_RELEASE: tuple[str | None, Manifest] = None, {"key": None, "inputs": []}


@dataclass(frozen=True)
class Outcome:
    """The release that a run published, or the one that it found up to date."""

    release: str
    manifest: dict[str, Any]
    is_new: bool


class ReleaseKey(str):
    """A hash of all that a release is made from. It carries the settings and the parts, which tell the corpus."""

    settings: BaseModel
    parts: Sequence[Part]


def release_key(settings: BaseModel, parts: Sequence[Part], *more: Any) -> ReleaseKey:
    """`more` is whatever else the result depends on."""
    key = ReleaseKey(key_of(code_digest(), settings, [part.id for part in parts], more))
    key.settings, key.parts = settings, parts
    return key


def inputs_of(parts: Sequence[Part]) -> list[dict[str, Any]]:
    return [
        {"file": each.name, "bytes": each.file.size, "modified": each.file.modified, "digest": each.digest}
        for part in parts
        for each in part.inputs.values()
    ]


def _main_inputs(settings: BaseModel, parts: Sequence[Part]) -> dict[str, list[str]]:
    """The URIs that tell one corpus from another, by kind. Corpora may share the rest, such as word vectors."""
    inputs = [(role, each.file.uri) for part in parts for role, each in part.inputs.items()]
    parses = [uri for role, uri in inputs if role == "parses"]
    corpus = parses or [uri for role, uri in inputs if role in TEXT_ROLES]
    first = [uri for _, uri in inputs[:1] if uri not in corpus[:1]]  # a dictionary, a dump of titles, or uses to label
    return {"corpus": corpus, "first": first, "merged": list(getattr(settings, "folders", ()))}


class Run:
    """One run of a job.

    `latest` is the newest sound release and `previous` its manifest. Once `unchanged` has seen the inputs, they are
    those of the same corpus.
    """

    def __init__(self, cache: Cache, job: str, exits: ExitStack) -> None:
        self.cache, self.job, self.name, self._exits = cache, job, unique_name(), exits
        self.releases = Releases(cache.files, cache.out, job)
        self.latest, self.previous = next(self.releases.sound(), NO_RELEASE)

    def corpus(self, folder: Path) -> Corpus:
        """The input files under `folder`. Those that the latest release lists unchanged are not hashed again."""
        return Corpus(self.cache.files, folder, self.previous["inputs"])

    def unchanged(self, key: ReleaseKey, least_bytes: int = 0) -> Outcome | None:
        """The newest release, if it is sound and has this key. If not, Spark is set up for an input of this size."""
        if self.latest and self.previous["key"] == key and self.latest == self.releases.all()[-1]:
            self.releases.point_to_latest()
            return Outcome(self.latest, self.previous, is_new=False)
        if self.cache.spark:
            self._exits.enter_context(fitted_to(self.cache.spark, max(text_bytes(key.parts), least_bytes)))
        own = self._describe(key.settings, key.parts)
        here, moved = (self.releases.sound(partial(same_corpus, own, wherever=each)) for each in (False, True))
        self.latest, self.previous = next(chain(here, moved), NO_RELEASE)
        return None

    def _describe(self, settings: BaseModel, parts: Sequence[Part]) -> Manifest:
        """The part of the manifest that says what the release is made from."""
        return {
            "job": self.job,
            "corpus": {kind: self._origins(uris) for kind, uris in _main_inputs(settings, parts).items() if uris},
            "inputs": inputs_of(parts),
            "settings": settings.model_dump(mode="json", by_alias=True),
        }

    def _origins(self, uris: Sequence[str]) -> list[str]:
        """Every release of `prepare` has its parses in a new place, so the raw text stands for them."""
        qualified = (self.cache.files.qualify(uri) if is_relative(uri) else uri for uri in uris)
        places = {re.sub(rf"(/prepare/releases/{RUN_NAME})/.*", r"\1/", uri) for uri in qualified}
        for place in [place for place in places if place.endswith("/") and self.cache.files.exists(place + MANIFEST)]:
            places.update((self.releases.readable_manifest(place[:-1]) or {}).get("corpus", {}).get("corpus", ()))
        return sorted(places)

    def publish(
        self,
        key: str,
        settings: BaseModel,
        parts: Sequence[Part],
        tables: Sequence[Stored],
        counts: dict[str, Any],
        write_files: Callable[[Release], None] | None = None,
        **details: Any,
    ) -> Outcome:
        """`write_files` may add files to the unfinished release, in a local folder. `details` join the manifest."""
        manifest = {
            "format": RELEASE_FORMAT,
            "key": str(key),
            **self._describe(settings, parts),
            "created": datetime.now(UTC).isoformat(timespec="seconds"),
            "previous": self.latest and self.latest.rpartition("/")[2],
            "versions": {
                "idiom-spark": __version__,
                "code": code_digest(),
                "spark": self.cache.spark and self.cache.spark.version,
                "simplemma": version("simplemma"),
            },
            **details,
            "tables": {stored.table.name: stored.table.version for stored in tables},
            "counts": counts,
            "cache": sorted(used.removeprefix(f"{self.cache.out}/") for used in self.cache.used),
        }
        add_files = partial(self._add_files, write_files, manifest) if write_files else lambda _: None
        with self.cache.announce("release"):
            return Outcome(self.releases.publish(self.name, tables, manifest, add_files), manifest, is_new=True)

    def _add_files(self, write_files: Callable[[Release], None], manifest: dict[str, Any], release: str) -> None:
        with self.cache.files.on_disk(release) as folder:
            tables = set(folder.iterdir())
            write_files(Release(folder, manifest))
            if not local_path(release):
                for added in set(folder.iterdir()) - tables:
                    self.cache.files.copy(f"file:{added}", f"{release}/{added.name}")


@contextmanager
def running(spark: SparkSession | None, job: str, out: str, announce: Announce = nullcontext) -> Iterator[Run]:
    """A run that holds its lease for the block. Without a session it can only publish, on the local disk."""
    cache = Cache(spark, out, announce)
    with lease(cache.files, out), ExitStack() as exits:
        yield Run(cache, job, exits)
