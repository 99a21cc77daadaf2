"""Hashes of the input files' contents, by which a run knows what it has read before."""

from collections.abc import Iterator, Sequence

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from idiom_spark.execution.batches import Batches
from idiom_spark.schemas import STRING
from idiom_spark.schemas.table import Table
from idiom_spark.store.files import File, escape, local_digest, local_path

# Less than this is hashed sooner than a Spark job starts.
MAX_DRIVER_BYTES = 64 * 2**20
# Spark holds a remote file whole to hash it. A larger one goes by its size and time.
MAX_REMOTE_BYTES = 256 * 2**20

_DIGESTS = Table("digests", 1, path=(STRING, "the file's URI"), digest=(STRING, "a hash of its content"))


def digests(spark: SparkSession, files: Sequence[File]) -> dict[str, str]:
    """Each file's hash by its URI."""
    local = [file for file in files if local_path(file.uri)]
    remote = [file for file in files if not local_path(file.uri) and 0 < file.size <= MAX_REMOTE_BYTES]
    found = {file.uri: f"{file.size}-{file.size and file.modified}" for file in files}
    if sum(file.size for file in local) <= MAX_DRIVER_BYTES:
        found |= {file.uri: local_digest(file.uri) for file in local}
    else:
        found |= dict(map(tuple, _hash_on_disk(spark, [file.uri for file in local]).collect()))
    if remote:
        found |= dict(map(tuple, whole_files(spark, remote).select("path", F.md5("content")).collect()))
    return found


def whole_files(spark: SparkSession, files: Sequence[File]) -> DataFrame:
    """The `path` and `content` of each file that is not empty."""
    paths = sorted({escape(file.uri) for file in files})
    return spark.read.format("binaryFile").option("recursiveFileLookup", True).load(paths)


def _hash_on_disk(spark: SparkSession, uris: list[str]) -> DataFrame:
    def kernel(numbers: Batches) -> Iterator[pa.RecordBatch]:
        own = [uris[number] for batch in numbers for number in batch[0].to_pylist()]
        yield _DIGESTS.batch(len(own), path=own, digest=list(map(local_digest, own)))

    return _DIGESTS.from_batches(spark.range(len(uris)), kernel)
