"""Giving a photo or a sidecar new content, while it keeps its owner, attributes and links."""

import errno
import filecmp
import getpass
import os
import platform
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import IO

from geocap.photos.pictures import is_raw
from geocap.photos.sidecars import Stamp, stamp_of
from geocap.photos.xmp import digest
from geocap.support.errors import InputError
from geocap.support.files import SCRATCH_PATTERN

# No running command leaves its scratch file untouched for this long.
_ABANDONED_S = 24 * 3600
# Leaves room for a suffix within the usual 255 bytes, at four bytes a character.
_LONGEST_STEM = 50


class Folder:
    """One geocap at a time writes in a folder, so that two runs cannot undo each other's merge."""

    def __init__(self, path: Path) -> None:
        self._path = path.resolve()
        # Folders share 256 lock files, so that these do not pile up.
        name = f"geocap-{getpass.getuser()}-{digest(str(self._path))[:2]}.lock"
        self._lock_file = Path(tempfile.gettempdir(), name)
        # Only the holder of this very lock makes scratch files that start so.
        self._prefix = f".geocap-{digest(f'{platform.node()} {self._lock_file} {self._path}')}-"
        self._is_swept = False

    @contextmanager
    def locked(self) -> Iterator[None]:
        if sys.platform == "win32":
            from filelock import FileLock

            with FileLock(self._lock_file):
                yield
        else:
            import fcntl

            # `FileLock` would take as long as writing the sidecar does.
            descriptor = os.open(self._lock_file, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX)
                yield
            finally:
                os.close(descriptor)

    @contextmanager
    def replacing(self, target: Path, stamp: Stamp | None) -> Iterator[Path]:
        """A scratch file whose content becomes the target's if the block finishes. Call it with the lock held.

        `stamp` is the target's when it was read, or None for a new file.
        """
        if stamp:
            target = target.resolve()
            check_not_torn(target)
            if not target.stat().st_mode & 0o222:
                raise InputError(f"{target.name} is read-only; allow writing, or use a sidecar preset")
        # ExifTool tells some RAW formats apart by suffix, and refuses any other file whose suffix is wrong.
        scratch = target.with_name(f"{self._prefix}{os.urandom(8).hex()}.tmp{target.suffix if is_raw(target) else ''}")
        try:
            if stamp:
                scratch.touch(0o600)
            yield scratch
            with scratch.open("r+b") as written:
                os.fsync(written.fileno())
            _check_unchanged(target, stamp)
            if stamp is None or _take_identity(scratch, target):
                scratch.replace(target)
            else:
                _copy_in_place(scratch, target)
        except BaseException:
            scratch.unlink(missing_ok=True)
            raise

    def delete(self, target: Path, stamp: Stamp | None) -> None:
        _check_unchanged(target, stamp)
        target.unlink()

    def sweep(self) -> None:
        """Removes what a killed run left, but not the scratch file of any command that may still be running.

        Call it with the lock held. Only the first call does anything.
        """
        if self._is_swept or not os.access(self._path, os.R_OK):
            return
        self._is_swept = True
        for name in os.listdir(self._path):  # noqa: PTH208 (a Path for each of thousands of photos is slow)
            if name.startswith(".") and fnmatchcase(name, SCRATCH_PATTERN):
                scratch = self._path / name
                with suppress(OSError):
                    if name.startswith(self._prefix) or time.time() - scratch.stat().st_mtime > _ABANDONED_S:
                        scratch.unlink()


def check_not_torn(target: Path) -> None:
    """A copy in place that was cut short leaves its spare behind."""
    spare = _spare_of(target.resolve())
    if not os.path.lexists(spare):
        return
    was_not_begun = spare.stat().st_mtime_ns == target.stat().st_mtime_ns
    if not (was_not_begun or filecmp.cmp(spare, target, shallow=False)):
        raise InputError(f"a write to {target.name} was cut short; copy {spare.name} over it, which is whole")
    spare.unlink()


def _check_unchanged(target: Path, stamp: Stamp | None) -> None:
    if stamp_of(target) != stamp:
        raise InputError(f"another program changed {target.name} just now; run the command again")


def _take_identity(scratch: Path, target: Path) -> bool:
    """Whether the scratch file could be made the same as the target in all but content."""
    status = target.stat()
    # Where Python cannot list attributes, as on macOS and Windows, it cannot copy them either.
    if status.st_nlink > 1 or not hasattr(os, "listxattr"):
        return False
    try:
        os.chown(scratch, status.st_uid, status.st_gid)
        attributes = _attributes(target)
        # A new file may have inherited an access list from its folder.
        for name in _attributes(scratch).keys() - attributes.keys():
            os.removexattr(scratch, name)
        for name, value in attributes.items() - _attributes(scratch).items():
            os.setxattr(scratch, name, value)
        shutil.copymode(target, scratch)
    except OSError:
        return False
    return True


def _attributes(path: Path) -> dict[str, bytes]:
    try:
        return {name: os.getxattr(path, name) for name in os.listxattr(path)}
    except OSError as error:
        if error.errno == errno.ENOTSUP:
            return {}
        raise


def _copy_in_place(scratch: Path, target: Path) -> None:
    """This cannot be done in one step, so the whole new file lies beside the target until it is done."""
    status, spare = target.stat(), _spare_of(target)
    with target.open("r+b", buffering=0) as old:
        os.utime(scratch, ns=(status.st_atime_ns, status.st_mtime_ns))
        scratch.replace(spare)
        with spare.open("rb") as new:
            try:
                # The growth goes first: if the disk is full, nothing has been written over yet.
                _copy_from(status.st_size, new, old)
            except OSError:
                old.truncate(status.st_size)
                new.close()
                spare.unlink()
                raise
            _copy_from(0, new, old)
            old.truncate()
            os.fsync(old.fileno())
    spare.unlink()


def _copy_from(offset: int, source: IO[bytes], target: IO[bytes]) -> None:
    source.seek(offset)
    target.seek(offset)
    while block := source.read(2**24):
        # An unbuffered write may take only part of a block.
        while block:
            block = block[target.write(block) :]


def _spare_of(target: Path) -> Path:
    name = target.name if len(target.name) <= _LONGEST_STEM else f"{target.name[:_LONGEST_STEM]}-{digest(target.name)}"
    return target.with_name(f"{name}.geocap-whole")
