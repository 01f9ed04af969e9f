"""Progress and notes, both on stderr."""

import logging
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")

log = logging.getLogger("geocap")


def progress(items: Iterable[T], label: str, unit: str, total: int | None = None) -> Iterable[T]:
    """Show a bar when notes are switched on, as the command line does, and the job is not instant."""
    if total == 1 or not log.isEnabledFor(logging.INFO):
        return items
    import sys

    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[type-arg]
        # Its watchdog thread would stop worker processes from being forked.
        monitor_interval = 0

    # A log file gets an occasional line rather than ten a second.
    delay, interval = (0.5, 0.1) if sys.stderr.isatty() else (5, 10)
    return Bar(items, label, total, unit=f" {unit}", delay=delay, mininterval=interval, leave=False)
