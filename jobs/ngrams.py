"""What spark-submit runs for `./submit.sh ngrams`."""

import sys

from idiom_spark.cli import submitted

if __name__ == "__main__":
    sys.exit(submitted("ngrams"))
