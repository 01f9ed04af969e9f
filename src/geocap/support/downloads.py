"""Large downloads that resume where they stopped and are checked before use."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from geocap.support.errors import ServiceError
from geocap.support.http import Deadline, Http, retrying
from geocap.support.progress import progress

_ATTEMPTS = 4
_LONGEST_WAIT_S = 60
_REQUEST_S = 60
_BLOCK_BYTES = 2**20
_AS_STORED = {"Accept-Encoding": "identity"}


def locate_file(http: Http, url: str) -> tuple[str, int | None]:
    """The address after redirects, and the file's size."""
    with http.stream("HEAD", url, Deadline(_REQUEST_S), headers=_AS_STORED) as response:
        size = response.headers.get("content-length", "")
        return str(response.url), int(size) if size.isdecimal() else None


def download_checked(http: Http, url: str, target: Path) -> None:
    """Fetch `url`, which has its MD5 beside it at `url`.md5."""
    # The alias's checksum can lag behind the dated file that it redirects to.
    url, size = locate_file(http, url)
    expected = (http.fetch(f"{url}.md5", Deadline(_REQUEST_S)).body.decode("latin-1").split() or [""])[0].lower()
    # Named for its checksum, so that a part of yesterday's file is never continued with today's.
    partial = target.with_name(f"{target.name}.{hashlib.sha256(expected.encode()).hexdigest()[:12]}.part")
    target.parent.mkdir(parents=True, exist_ok=True)
    for stale in set(target.parent.glob(f"{target.name}.*.part")) - {partial}:
        stale.unlink()
    try:
        retrying(lambda: _continue(http, url, partial, size), _ATTEMPTS, lambda: _LONGEST_WAIT_S)
    except ServiceError as error:
        raise ServiceError(f"{error}; run the command again to resume the download") from None
    with partial.open("rb") as stream:
        actual = hashlib.file_digest(stream, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
    if actual != expected:
        partial.unlink()
        raise ServiceError(f"{url} does not match its checksum and was discarded; run the command again")
    partial.replace(target)


def _continue(http: Http, url: str, partial: Path, size: int | None) -> None:
    have = partial.stat().st_size if partial.exists() else 0
    if have and size and have >= size:
        return
    headers = _AS_STORED | ({"Range": f"bytes={have}-"} if have else {})
    with http.stream("GET", url, Deadline(_REQUEST_S), headers=headers) as response:
        have = have if response.status_code == 206 else 0
        with partial.open("ab" if have else "wb") as stream:

            def megabytes() -> Iterator[None]:
                for chunk in response.iter_raw():
                    before = stream.tell()
                    stream.write(chunk)
                    yield from [None] * (stream.tell() // _BLOCK_BYTES - before // _BLOCK_BYTES)

            for _ in progress(megabytes(), "Downloading", "MB", (size - have) // _BLOCK_BYTES if size else None):
                pass
