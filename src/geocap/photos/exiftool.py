"""One ExifTool process, for RAW files and for embedding."""

import multiprocessing.util
import os
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from geocap.support.errors import InputError

_CONFIG = Path(__file__).parent / "data" / "exiftool.config"


class ExifTool:
    def __init__(self) -> None:
        program = shutil.which("exiftool")
        if program is None:
            raise InputError("RAW files and embedding need ExifTool; install it from exiftool.org or your system")
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        command = [program, "-config", str(_CONFIG), "-stay_open", "True", "-@", "-"]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._errors)
        self._turn = threading.Lock()
        # Unlike atexit, this also runs when a worker process ends.
        multiprocessing.util.Finalize(None, self._stop, exitpriority=0)

    def run(self, options: Sequence[str], file: Path) -> bytes:
        """Its output. Arguments go one to a line, and the path is absolute so that it cannot pass for an option."""
        lines = [b"-charset", b"filename=utf8", *map(os.fsencode, options), os.fsencode(file.absolute())]
        if any(b"\n" in line or b"\r" in line for line in lines):
            raise InputError("ExifTool cannot be given a name with a line break in it; rename the file")
        with self._turn:
            return self._execute(lines)

    def _execute(self, lines: list[bytes]) -> bytes:
        assert self._process.stdin and self._process.stdout
        number = int.from_bytes(os.urandom(3))
        self._errors.seek(0)
        self._errors.truncate()
        self._process.stdin.write(b"\n".join([*lines, b"-execute%d\n" % number]))
        self._process.stdin.flush()
        output, ready = bytearray(), b"{ready%d}" % number
        while not output[-32:].rstrip().endswith(ready):
            if not (block := os.read(self._process.stdout.fileno(), 2**20)):
                exiftool.cache_clear()
                raise InputError("ExifTool stopped unexpectedly; check that 'exiftool -ver' runs")
            output += block
        self._errors.seek(0)
        for line in self._errors.read().decode(errors="replace").splitlines():
            if line.startswith("Error"):
                raise InputError(f"ExifTool refused it ({line.partition(': ')[2].partition(' - ')[0]}); check the file")
        return bytes(output[: output.rindex(ready)])

    def _stop(self) -> None:
        self._process.terminate()
        self._process.communicate()
        self._errors.close()


@cache
def exiftool() -> ExifTool:
    return ExifTool()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=exiftool.cache_clear)
