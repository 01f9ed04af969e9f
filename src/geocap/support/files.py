"""Opening, finding and safely replacing files."""

import bz2
import gzip
import io
import json
import os
import re
import uuid
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from geocap.support.errors import InputError, first_line

PathLike = str | os.PathLike[str]
JsonLine = tuple[int, dict[str, Any] | InputError]

MAX_TABLE_BYTES = 256 * 2**20
MAX_LINE_BYTES = 64 * 2**20
MAX_EXPANSION = 200
FREE_EXPANSION_BYTES = 64 * 2**20
SCRATCH_PATTERN = ".geocap-*.tmp*"
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open}


def content_suffix(path: Path) -> str:
    """The suffix that says what is inside: ".csv" for Points.CSV.gz."""
    suffix = path.suffix.lower()
    return Path(path.stem).suffix.lower() if suffix in _OPENERS else suffix


def check_expansion(path: Path, packed: int, unpacked: int) -> None:
    if unpacked > max(FREE_EXPANSION_BYTES, MAX_EXPANSION * packed):
        raise InputError(f"{path} expands to over {MAX_EXPANSION} times its size, which no real data does; check it")


class _Expanding(io.RawIOBase):
    def __init__(self, unpacked: io.BufferedIOBase, stored: IO[bytes], path: Path) -> None:
        self._unpacked, self._stored, self._path = unpacked, stored, path

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        check_expansion(self._path, self._stored.tell(), self._unpacked.tell())
        return self._unpacked.readinto(buffer)


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Read a file, decompressed; a failure at any point names the file."""
    try:
        with path.open("rb") as stored:
            unpack = _OPENERS.get(path.suffix.lower())
            yield io.BufferedReader(_Expanding(unpack(stored), stored, path), 2**18) if unpack else stored
    except FileNotFoundError:
        raise InputError(f"{path}: no such file; check the path") from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path} is cut short or damaged ({first_line(error)}); fetch it again") from None
    except OSError as error:
        raise InputError(f"cannot read {path} ({first_line(error)}); check the file") from None


def read_bytes(path: Path, limit: int) -> bytes:
    content = io.BytesIO()
    with open_bytes(path) as stream:
        while block := stream.read(2**20):
            content.write(block)
            if content.tell() > limit:
                raise InputError(f"{path} holds more than {limit // 2**20} MB; split it into smaller files")
    return content.getvalue()


def decode(content: bytes) -> str | None:
    from charset_normalizer import from_bytes

    readings = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0)
    # Valid UTF-8 is UTF-8, even where the library finds another reading tidier.
    decoded = min(readings, key=lambda reading: "utf_8" not in reading.could_be_from_charset, default=None)
    return None if decoded is None else str(decoded)


def read_text(path: Path, limit: int = MAX_TABLE_BYTES) -> str:
    text = decode(read_bytes(path, limit))
    if text is None or "\0" in text:
        raise InputError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return text


def read_json_lines(path: Path) -> Iterator[JsonLine]:
    """Each line's number and object. A bad line gives an error in its place, so that a batch can go on."""
    return _json_objects(path, re.split(r"\r\n?|\n", read_text(path)))


def stream_json_lines(path: Path) -> Iterator[JsonLine]:
    """The same for a dump, which is in UTF-8 and may be far too large to hold."""
    with open_bytes(path) as stream:
        yield from _json_objects(path, iter(lambda: stream.readline(MAX_LINE_BYTES), b""))


def _json_objects(path: Path, lines: Iterable[str | bytes]) -> Iterator[JsonLine]:
    for number, line in enumerate(lines, 1):
        if len(line) >= MAX_LINE_BYTES:
            raise InputError(f"{path} line {number} is over {MAX_LINE_BYTES // 2**20} MB; shorten it")
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            row = InputError(f"{path} line {number} is not a JSON object; write one a line")
        yield number, row


def files_under(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """Files with one of these suffixes, at any depth, in a stable order. Hidden ones are left out."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "@eaDir")))
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        found += (path for path in paths if content_suffix(path) in suffixes)
    return found


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A scratch path that becomes `target` in one step, and only if the block finishes."""
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(SCRATCH_PATTERN.replace("*", uuid.uuid4().hex, 1).rstrip("*"))
    try:
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)
