"""The command line: arguments in, exit code out."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from idiom_spark.cli import interrupts


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and give its exit code. Without `argv` it is the process's own, and Ctrl-C ends the process."""
    if argv is None:
        return interrupts.run_interruptible(lambda: main(sys.argv[1:]))
    from idiom_spark.cli.commands import run_command  # late, so that Ctrl-C is quiet during the imports too

    return run_command(list(argv))


def submitted(job: str) -> int:
    """`main` under spark-submit, which would mix standard error into standard output. submit.sh keeps them apart."""

    def run() -> int:
        if (pipe := os.environ.get("IDIOM_SPARK_STDERR")) and Path(pipe).is_fifo():
            os.dup2(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK), sys.stderr.fileno())
            os.set_blocking(sys.stderr.fileno(), True)
            Path(pipe).with_name("pid").write_text(str(os.getpid()))  # where submit.sh passes signals on to
        return main([job, *sys.argv[1:]])

    return interrupts.run_interruptible(run)
