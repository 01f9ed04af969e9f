"""Pictures to subjects, paying for each picture's embedding only once."""

import contextlib
import hashlib
import sqlite3
import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from geocap.captioner.subject.vocabulary import ENCODER_REVISION, PICTURE_SIZE, Subject, vocabulary
from geocap.photos.pictures import read_picture
from geocap.support.errors import InputError, first_line
from geocap.support.progress import log

if TYPE_CHECKING:
    from PIL.Image import Image

    from geocap.captioner.subject.encoder import ImageEncoder

Embedding = NDArray[np.float16]


class PreparedPicture(NamedTuple):
    """A picture that is either known already or ready for the encoder."""

    keys: tuple[bytes, ...]
    embedding: Embedding | None
    picture: "Image | None" = None


class SubjectRecognizer:
    def __init__(self, home: Path) -> None:
        self._path = home / "cache" / f"embeddings-{ENCODER_REVISION[:8]}.sqlite"
        self._turn = threading.Lock()

    def glance(self, file: Path) -> PreparedPicture:
        """The file's bytes are the quick key. Its pixels are the second, which outlasts edits to its metadata."""
        try:
            with file.open("rb") as stream:
                by_bytes = hashlib.file_digest(stream, "sha256").digest()
        except FileNotFoundError:
            raise InputError("no such file; check the path") from None
        except OSError as error:
            raise InputError(f"cannot read it ({first_line(error)}); check its permissions") from None
        if (known := self._recall(by_bytes)) is not None:
            return PreparedPicture((), known)
        picture = read_picture(file, PICTURE_SIZE)
        by_pixels = hashlib.sha256(repr(picture.size).encode() + picture.tobytes()).digest()
        return PreparedPicture((by_bytes, by_pixels), self._recall(by_pixels), picture)

    def subjects(self, glances: Sequence[PreparedPicture]) -> list[Subject]:
        new = [glance.picture for glance in glances if glance.embedding is None and glance.picture]
        # Rounded as the cache keeps them, so that a second run says exactly what the first did.
        computed = iter(self._encoder.embed(new).astype(np.float16) if new else ())
        embeddings = [next(computed) if glance.embedding is None else glance.embedding for glance in glances]
        rows = [(key, e.tobytes()) for glance, e in zip(glances, embeddings, strict=True) for key in glance.keys]
        if rows and self._cache:
            with contextlib.suppress(sqlite3.Error), self._cache:
                self._cache.executemany("INSERT OR IGNORE INTO embeddings VALUES (?, ?)", rows)
        return [vocabulary().subject(embedding.astype(np.float32)) for embedding in embeddings]

    def _recall(self, key: bytes) -> Embedding | None:
        with contextlib.suppress(sqlite3.Error), self._turn:
            if self._cache and (
                row := self._cache.execute("SELECT vector FROM embeddings WHERE key=?", [key]).fetchone()
            ):
                return np.frombuffer(row[0], np.float16)
        return None

    @cached_property
    def _cache(self) -> sqlite3.Connection | None:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            cache = sqlite3.connect(self._path, timeout=30, check_same_thread=False)
            cache.executescript(
                "PRAGMA synchronous=OFF; CREATE TABLE IF NOT EXISTS embeddings(key PRIMARY KEY, vector)"
            )
        except (OSError, sqlite3.Error) as error:
            log.warning(f"Going on without the cache {self._path} ({first_line(error)}); delete it if it is damaged")
            return None
        return cache

    @cached_property
    def _encoder(self) -> "ImageEncoder":
        from geocap.captioner.subject.encoder import ImageEncoder

        return ImageEncoder()
