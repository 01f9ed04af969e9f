"""One ExifTool process, for RAW files and for embedding."""

import base64
import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import weakref
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import IO

from lxml import etree

from geocap.support.errors import InputError, first_line

Tags = dict[str, list[bytes]]
"""By "Group:Name", such as "IFD0:Make": every value that the file holds, or the items of a list."""

# ExifTool needs well under a second for a photo. A large one on a slow network drive gets longer.
TIMEOUT_S = 30.0
_SLOWEST_BYTES_PER_S = 2**20

_CONFIG = Path(__file__).parent / "data" / "exiftool.config"
# ExifTool waits for ever once its input is closed, and a parent that is killed cannot stop it.
# So a second process waits for the parent's end of a pipe to close, which the system does however the parent ends.
_WATCHDOG = "import os, sys; sys.stdin.read(); getattr(os, 'killpg', os.kill)(int(sys.argv[1]), 9)"


class ExifTool:
    """Starts the program when it is first needed, and again after it has failed."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._running: _Process | None = None

    def run(self, options: Sequence[str], file: Path) -> bytes:
        """Its output. The path is made absolute so that it cannot pass for an option."""
        arguments = ["-charset", "filename=utf8", *options, str(file.absolute())]
        timeout_s = TIMEOUT_S + file.stat().st_size / _SLOWEST_BYTES_PER_S
        with self._turn:
            try:
                process = self._running = self._running or _Process()
            except OSError as error:
                raise InputError(f"cannot start ExifTool ({first_line(error)}); install it again") from None
            try:
                output = process.execute(arguments, timeout_s)
            except BaseException:
                # What is left of this reply would be taken for the next one.
                self._running = None
                process.stop()
                raise
            process.check_errors()
        return output

    def read_tags(self, file: Path, names: Sequence[str] = ()) -> Tags:
        """The named tags, or all of them, unknown ones included."""
        # Its JSON would turn a caption of "1.10" or "True" into something else; its XML keeps text as text.
        # Without -m it stops at the thousandth keyword.
        options = ["-X", "-b", "-a", "-u", "-n", "-m", "-e", "--struct", *(f"-{name}" for name in names)]
        parser = etree.XMLParser(huge_tree=True, recover=True, resolve_entities=False)
        output = self.run(options, file)
        report = etree.fromstring(output, parser) if output.strip() else None
        if report is None:
            raise InputError("ExifTool cannot read it; check the file")
        tags: Tags = {}
        for element in report.iterfind("*/*"):
            values = tags.setdefault(f"{element.prefix}:{element.tag.rpartition('}')[2]}", [])
            for item in element.findall("*/*") or [element]:
                is_binary = any(kind.endswith("base64Binary") for kind in item.attrib.values())
                values.append(base64.b64decode(item.text or "") if is_binary else (item.text or "").encode())
        if "ExifTool:Error" in tags:
            raise _refusal(tags["ExifTool:Error"][0].decode(errors="replace"))
        return tags


class _Process:
    def __init__(self) -> None:
        program = shutil.which("exiftool")
        if program is None:
            raise InputError("RAW files and embedding need ExifTool; install it from exiftool.org or your system")
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._program = subprocess.Popen(
            [program, "-config", str(_CONFIG), "-stay_open", "True", "-@", "-"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            start_new_session=True,
        )
        watchdog = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _WATCHDOG, str(self._program.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self.stop = weakref.finalize(self, _stop, os.getpid(), self._program, watchdog, self._errors)

    def execute(self, arguments: Sequence[str], timeout_s: float) -> bytes:
        timed_out = threading.Event()

        def give_up() -> None:
            timed_out.set()
            _kill(self._program)

        timer = threading.Timer(timeout_s, give_up)
        timer.start()
        try:
            return self._exchange(arguments)
        except (EOFError, BrokenPipeError):
            if timed_out.is_set():
                raise InputError(f"ExifTool gave no answer in {timeout_s:.0f} s; check the file and its disk") from None
            raise InputError("ExifTool stopped unexpectedly; check that 'exiftool -ver' runs") from None
        finally:
            timer.cancel()
            timer.join()

    def check_errors(self) -> None:
        self._errors.seek(0)
        for line in self._errors.read().decode(errors="replace").splitlines():
            if line.startswith("Error"):
                raise _refusal(line.partition(": ")[2].partition(" - ")[0])

    def _exchange(self, arguments: Sequence[str]) -> bytes:
        assert self._program.stdin and self._program.stdout
        number = int.from_bytes(os.urandom(3))
        self._errors.seek(0)
        self._errors.truncate()
        self._program.stdin.write(b"\n".join([*map(_as_line, arguments), b"-execute%d\n" % number]))
        self._program.stdin.flush()
        output, ready = bytearray(), b"{ready%d}" % number
        while not output[-32:].rstrip().endswith(ready):
            if not (block := os.read(self._program.stdout.fileno(), 2**20)):
                raise EOFError
            output += block
        return bytes(output[: output.rindex(ready)])


def _as_line(argument: str) -> bytes:
    """Arguments go one to a line, so one with a line break is given in ExifTool's notation for C strings."""
    if "\n" in argument or "\r" in argument:
        argument = "#[CSTR]" + argument.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")
    return os.fsencode(argument)


def _refusal(cause: str) -> InputError:
    return InputError(f"ExifTool refused it ({cause}); check the file")


def _kill(program: subprocess.Popen[bytes]) -> None:
    """With its children, as the command on the path may be a script that starts the real one."""
    if sys.platform == "win32":
        program.kill()
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(program.pid, signal.SIGKILL)


def _stop(parent: int, program: subprocess.Popen[bytes], watchdog: subprocess.Popen[bytes], errors: IO[bytes]) -> None:
    # A forked process inherits this duty, but the programs are not its own.
    if os.getpid() == parent:
        _kill(program)
        watchdog.kill()
        for process in (watchdog, program):
            with contextlib.suppress(BrokenPipeError), process:
                pass
        errors.close()


def exiftool() -> ExifTool:
    return _exiftool_of(os.getpid())


@cache
def _exiftool_of(process_id: int) -> ExifTool:
    """A forked process must not share its parent's pipes."""
    return ExifTool()
