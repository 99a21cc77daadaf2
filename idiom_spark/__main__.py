import sys

from idiom_spark.cli import main

sys.exit(main())
