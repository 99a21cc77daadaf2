"""What spark-submit runs for `./submit.sh annotate`."""

import sys

from idiom_spark.cli import submitted

if __name__ == "__main__":
    sys.exit(submitted("annotate"))
