"""Opening, finding and safely replacing files."""

import bz2
import gzip
import io
import json
import os
import uuid
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

from geocap.support.errors import InputError, first_line

PathLike = str | os.PathLike[str]

MAX_TABLE_BYTES = 512 * 2**20
MAX_LINE_BYTES = 64 * 2**20
SCRATCH_PATTERN = ".geocap-*.tmp*"
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open}


def content_suffix(path: Path) -> str:
    """The suffix that says what is inside: ".csv" for Points.CSV.gz."""
    suffix = path.suffix.lower()
    return Path(path.stem).suffix.lower() if suffix in _OPENERS else suffix


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Read a file, decompressed; a failure at any point names the file."""
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as stream:
            yield cast(IO[bytes], stream)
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

    decoded = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    return None if decoded is None else str(decoded)


def read_text(path: Path, limit: int = MAX_TABLE_BYTES) -> str:
    text = decode(read_bytes(path, limit))
    if text is None or "\0" in text:
        raise InputError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return text


def read_json_lines(path: Path) -> Iterator[tuple[int, dict[str, Any] | InputError]]:
    """Each line's number and object. A bad line gives an error in its place, so that a batch can go on."""
    with open_bytes(path) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_BYTES), b""), 1):
            if len(line) == MAX_LINE_BYTES:
                raise InputError(f"{path} line {number} is over {MAX_LINE_BYTES // 2**20} MB; shorten it")
            if not line.strip():
                continue
            try:
                row = json.loads(line)
            except (ValueError, RecursionError) as error:
                row = first_line(error)
            if not isinstance(row, dict):
                row = InputError(f"{path} line {number} is not a JSON object; write one a line, in UTF-8")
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
