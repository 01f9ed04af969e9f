"""Pictures' embeddings, kept so that each is paid for only once."""

import contextlib
import sqlite3
import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from geocap.captioner.subject.tower.layout import ENCODER_REVISION, WIDTH
from geocap.support.errors import first_line
from geocap.support.progress import log

Embedding = NDArray[np.float16]

_EMBEDDING_BYTES = WIDTH * np.dtype(np.float16).itemsize


class EmbeddingCache:
    """A cache that cannot be read or written only costs time. Any thread may use it."""

    def __init__(self, home: Path) -> None:
        self._path = home / "cache" / f"embeddings-{ENCODER_REVISION[:8]}.sqlite"
        self._turn = threading.Lock()

    def get(self, key: bytes) -> Embedding | None:
        query = "SELECT vector FROM embeddings WHERE key=? AND length(vector)=?"
        with contextlib.suppress(sqlite3.Error), self._turn:
            if self._database and (row := self._database.execute(query, [key, _EMBEDDING_BYTES]).fetchone()):
                return np.frombuffer(row[0], np.float16)
        return None

    def put(self, keyed: Sequence[tuple[bytes, Embedding]]) -> None:
        rows = [(key, embedding.tobytes()) for key, embedding in keyed]
        with contextlib.suppress(sqlite3.Error), self._turn:
            if rows and self._database:
                with self._database:
                    self._database.executemany("INSERT OR REPLACE INTO embeddings VALUES (?, ?)", rows)

    @cached_property
    def _database(self) -> sqlite3.Connection | None:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            database = sqlite3.connect(self._path, timeout=30, check_same_thread=False)
            database.executescript(
                "PRAGMA synchronous=OFF; CREATE TABLE IF NOT EXISTS embeddings(key PRIMARY KEY, vector)"
            )
        except (OSError, sqlite3.Error) as error:
            log.warning(f"Going on without the cache {self._path} ({first_line(error)}); delete it if it is damaged")
            return None
        return database
