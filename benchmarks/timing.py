"""The time and memory of a command with all its processes, on Linux."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SAMPLING = 1.0  # seconds
# Fields of /proc/PID/stat, counted from the one after the name
SESSION, CPU_TICKS, VIRTUAL, RESIDENT = 3, slice(11, 13), 20, 21


def _processes(session: int) -> dict[str, list[str]]:
    found = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            found[path.parent.name] = path.read_text().rpartition(")")[2].split()
    return {process: fields for process, fields in found.items() if int(fields[SESSION]) == session}


def measure(name: str, *command: object, **environment: object) -> float:
    """Print the seconds, the CPU seconds and the peak of the resident memory, and then what the command logged."""
    start, peak, ticks = time.monotonic(), 0, {}
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(
            list(map(str, command)),
            stdout=subprocess.DEVNULL,
            stderr=log,
            env=os.environ | {key: str(value) for key, value in environment.items()},
            start_new_session=True,
        )
        while process.poll() is None:
            # Nobody waits for Spark's workers, so they are read while they live.
            living = _processes(process.pid)
            ticks |= {each: sum(map(int, fields[CPU_TICKS])) for each, fields in living.items()}
            # A process that the JVM is just starting shares all its memory, and must not count it again.
            peak = max(peak, sum({fields[VIRTUAL]: int(fields[RESIDENT]) for fields in living.values()}.values()))
            with suppress(subprocess.TimeoutExpired):
                process.wait(SAMPLING)
        seconds = time.monotonic() - start
        log.seek(0)
        lines = [" ".join(line.split()) for line in log if process.returncode or " tasks" not in line]
    if process.returncode:
        sys.exit("\n".join([f"{name} failed:", *lines[-20:]]))
    cpu, memory = sum(ticks.values()) / os.sysconf("SC_CLK_TCK"), peak * os.sysconf("SC_PAGE_SIZE") / 1e9
    print(f"{name:<36}{seconds:7.1f} s{cpu:7.0f} CPU s{memory:6.1f} GB  {'; '.join(lines)}", flush=True)
    return seconds
