"""Timing whole processes."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

DATA = Path(os.environ["GEOCAP_DATA"])
GEOCAP = [sys.executable, "-m", "geocap"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of its largest process."""
    output: str


def script(name, *arguments):
    return [sys.executable, Path(__file__).with_name(name), *arguments]


def measure(arguments):
    command, started = list(map(str, arguments)), time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    # A batch exits with 1 if some of its rows had no answer.
    if os.waitstatus_to_exitcode(status) and not ("--from" in command and output):
        sys.exit(f"failed: {' '.join(command)}")
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024, output)
