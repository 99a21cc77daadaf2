"""The stages of `rank` on your own SparkSession. `idiom_spark.results` reads finished results without Spark."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from pyspark.sql import DataFrame, SparkSession

from idiom_spark.config import Config
from idiom_spark.config.loading import load_config
from idiom_spark.corpus.parts import Corpus, text_bytes
from idiom_spark.execution.session import plain_errors
from idiom_spark.execution.settings import REQUIRED, fitted_to, overridden
from idiom_spark.pipelines import rank as pipeline
from idiom_spark.pipelines.ingest import find_parts, ingest
from idiom_spark.pipelines.rank_config import config_mistakes
from idiom_spark.store.cache import Cache
from idiom_spark.store.files import local_path
from idiom_spark.store.leases import lease


def rank(spark: SparkSession, config: str | Path, out: str | Path, settings: Sequence[str] = ()) -> str:
    """Do what `idiom-spark rank` does, and give the release's folder. `settings` are `key=value`, as for `--set`."""
    loaded = _load(Path(config), settings)
    with _borrowed(spark):
        release = pipeline.rank(spark, loaded, Path(config).parent, str(out)).release
    return str(local_path(release) or release)


def stages(
    spark: SparkSession, config: str | Path, out: str | Path, settings: Sequence[str] = ()
) -> dict[str, DataFrame]:
    """The table of every stage, by name, from `sentences` to `rankings`. They are cached in `out`, not published."""
    loaded, cache = _load(Path(config), settings), Cache(spark, str(out))
    with _borrowed(spark), lease(cache.files, str(out)):
        parts = find_parts(Corpus(cache.files, Path(config).parent), loaded)
        with fitted_to(spark, text_bytes(parts.all)):
            pipeline.build_tables(cache, ingest(cache, parts, loaded), parts, loaded)
    return {name: stored.frame for name, stored in cache.stored.items()}


def _load(config: Path, settings: Sequence[str]) -> Config:
    return load_config(Config, config, (), settings, partial(config_mistakes, folder=config.parent))


@contextmanager
def _borrowed(spark: SparkSession) -> Iterator[None]:
    """Give the session the settings that the stages need, and hand it back as it was."""
    with overridden(spark, REQUIRED), plain_errors():
        yield
