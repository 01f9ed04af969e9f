"""Running one function over many items, on every core, with results in order."""

import itertools
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from types import TracebackType
from typing import Self, TypeVar

from geocap.support.errors import GeocapError

T = TypeVar("T")
R = TypeVar("R")


class Workers:
    """Local processes, started only for a job of more than one shard."""

    def __init__(self, count: int | None = 1) -> None:
        """`count` None means one for each core."""
        self.count = count or _usable_cores()
        self._executor: Executor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if self._executor:
            self._executor.shutdown(cancel_futures=True)

    def map(self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """Reads only a few items ahead, so memory does not grow with the job."""
        items = iter(items)
        first = list(itertools.islice(items, 2))
        if self.count == 1 or len(first) < 2:
            yield from map(function, itertools.chain(first, items))
            return
        executor = self._executor = self._executor or self._start()
        pending: deque[Future[R]] = deque()
        try:
            for item in itertools.chain(first, items):
                pending.append(executor.submit(function, item))
                if len(pending) > 3 * self.count:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        except BrokenExecutor:
            raise GeocapError("a worker process died, perhaps out of memory; try again with --workers 1") from None

    def _start(self) -> Executor:
        # Only this process should report Ctrl-C.
        ignore_interrupt = signal.SIGINT, signal.SIG_IGN
        return ProcessPoolExecutor(self.count, multiprocessing.get_context("spawn"), signal.signal, ignore_interrupt)


def shards(items: Iterable[T], size: int) -> Iterator[list[T]]:
    items = iter(items)
    while shard := list(itertools.islice(items, size)):
        yield shard


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
