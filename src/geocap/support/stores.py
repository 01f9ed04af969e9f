"""Folders of SQLite files, one for each thing the user added, so that adding and removing are atomic."""

import hashlib
import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from geocap.support.errors import InputError, StoreError, first_line
from geocap.support.files import replacing
from geocap.support.formats import StoredFormat
from geocap.support.strings import ascii_words, one_line

_FORMAT_SUFFIXES = re.compile(
    r"(-latest)?(\.(osm|pbf|gz|bz2|zip|csv|tsv|txt|xml|json|jsonl|geojson|parquet))+$", re.IGNORECASE
)


def source_name(path: Path) -> str:
    """What a file is listed as: "monaco" for monaco-latest.osm.pbf."""
    return one_line(_FORMAT_SUFFIXES.sub("", path.name) or path.name)


class Store:
    """One finished file, read-only."""

    def __init__(self, path: Path, version: int, command: str) -> None:
        self.path = path
        self.format = StoredFormat(version, f"run 'geocap {command} remove {path.stem}' and add it again")
        try:
            uri = f"{path.resolve().as_uri()}?mode=ro&immutable=1"
            self._connection = sqlite3.connect(uri, uri=True, check_same_thread=False)
        except sqlite3.Error as error:
            raise StoreError(f"cannot open {path} ({first_line(error)}); check its permissions") from None
        with self.format.reading(path):
            self.format.check(self.query("PRAGMA user_version")[0][0], path)
            self.about: dict[str, Any] = json.loads(self.query("SELECT json FROM about")[0][0])

    def query(self, sql: str, *values: object) -> list[Any]:
        with self.format.reading(self.path, sqlite3.Error):
            return self._connection.execute(sql, values).fetchall()

    def __del__(self) -> None:
        if hasattr(self, "_connection"):
            self._connection.close()


class StoreFolder:
    def __init__(self, folder: Path, version: int, command: str) -> None:
        self.folder = folder
        self._version = version
        self._command = command

    def open_all(self) -> list[Store]:
        return [self._open(path) for path in sorted(self.folder.glob("*.sqlite"))]

    def open(self, name: str) -> Store | None:
        path = self._path(name)
        return self._open(path) if path.exists() else None

    @contextmanager
    def writing(self, name: str, about: dict[str, Any]) -> Iterator[sqlite3.Connection]:
        """A new database that replaces `name` when the block ends. `about` is saved as it then stands."""
        try:
            with replacing(self._path(name)) as scratch, closing(sqlite3.connect(scratch)) as database:
                database.executescript(
                    "PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size=-65536;"
                    f"PRAGMA user_version={self._version}; CREATE TABLE about(json TEXT)"
                )
                yield database
                database.execute("INSERT INTO about VALUES (?)", [json.dumps(about)])
                database.commit()
        except (OSError, sqlite3.OperationalError) as error:
            raise StoreError(
                f"cannot write in {self.folder} ({first_line(error)}); free some space or set GEOCAP_HOME"
            ) from None

    def remove(self, name: str) -> None:
        """Accepts the listed name or the name of the file that was added."""
        for path in (self._path(name), self._path(source_name(Path(name)))):
            if path.exists():
                path.unlink()
                return
        raise InputError(f"nothing named {name!r} has been added; see 'geocap {self._command} list'")

    def _open(self, path: Path) -> Store:
        return Store(path, self._version, self._command)

    def _path(self, name: str) -> Path:
        plain = name.lower()
        if not re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,99}", plain):
            digest = hashlib.sha256(one_line(plain).encode()).hexdigest()[:8]
            # The digest identifies it; the words only help someone who looks in the folder.
            words = " ".join(ascii_words(name))[:60].split()
            return next(self.folder.glob(f"*{digest}.sqlite"), self.folder / f"{'-'.join([*words, digest])}.sqlite")
        return self.folder / f"{plain}.sqlite"
