"""A Spark application that runs each of its arguments as a command, and prints a line of JSON for each."""

import sys

from idiom_spark.cli import main

if __name__ == "__main__":
    for command in sys.argv[1:]:
        if code := main([*command.split(), "--json"]):
            sys.exit(code)
