"""Writing captions where photo managers look for them, and taking them out again."""

import getpass
import hashlib
import html
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock

from geocap.photos.changes import Annotation, Changes, Record, annotating, undoing
from geocap.photos.embedded import read_embedded, read_sidecar, sidecar_names
from geocap.photos.exiftool import exiftool
from geocap.photos.pictures import RAW_SUFFIXES, is_raw
from geocap.photos.presets import PRESETS
from geocap.photos.xmp import PROPERTIES, Xmp
from geocap.support.errors import InputError, first_line
from geocap.support.files import SCRATCH_PATTERN, replacing


@dataclass(frozen=True)
class Edit:
    target: str
    changes: Changes
    """By field, the new value; None removes it. Empty if the file was already right."""


class MetadataWriter:
    def __init__(self, *, dry_run: bool = False) -> None:
        self._dry_run = dry_run
        self._swept: set[Path] = set()

    def write(
        self, photo: Path, annotation: Annotation, preset: str, *, overwrite: bool = False, first_only: bool = False
    ) -> Edit:
        """With `first_only`, a packet that geocap has written before is left as it is."""
        if preset not in PRESETS:
            raise InputError(f"{preset!r} is not a preset; choose from {', '.join(PRESETS)}")
        if preset == "immich" and "caption" in annotation.texts:
            annotation = replace(annotation, texts=annotation.texts | {"tiff_caption": annotation.texts["caption"]})
        with self._alone(photo):
            long, short = sidecar_names(photo)
            stamps = {path: _stamp(path) for path in (photo, long, short)}
            embedded, target = read_embedded(photo), _target(photo, preset, long, short)
            packets = {path: read_sidecar(path) for path in (long, short) if stamps[path]} | {photo: embedded.xmp}
            created = target not in packets
            # Some managers stop reading a.xmp once a.jpg.xmp exists, so the new file starts as its copy.
            packet = packets.pop(target, None) or _without_geocap(read_sidecar(short) if short in packets else Xmp())
            if first_only and "record" in packet.fields():
                return Edit(str(target), {})
            elsewhere = [*(other.fields() for other in packets.values()), embedded.older_fields]
            changes = annotating(packet.fields(), elsewhere, annotation, overwrite=overwrite, created=created)
            self._apply(target, packet if target != photo else None, changes, stamps[target])
        return _edit(target, changes)

    def undo(self, photo: Path) -> list[Edit]:
        edits = []
        with self._alone(photo):
            long, short = sidecar_names(photo)
            for target in (long, short, photo):
                if not (stamp := _stamp(target)) and target != photo:
                    continue
                packet = read_embedded(photo).xmp if target == photo else read_sidecar(target)
                fields = packet.fields()
                if changes := undoing(fields):
                    edits.append(_edit(target, changes))
                    packet.update(changes)
                    if target != photo and Record.of(fields).created and _holds_nothing_new(packet, short, target):
                        if not self._dry_run:
                            target.unlink()
                    else:
                        self._apply(target, packet if target != photo else None, changes, stamp)
        return edits

    def _apply(self, target: Path, sidecar: Xmp | None, changes: Changes, stamp: object) -> None:
        if self._dry_run or not changes:
            return
        if stamp and not target.stat().st_mode & 0o222:
            raise InputError(f"{target.name} is read-only; allow writing, or use a sidecar preset")
        with replacing(target.resolve()) as scratch:
            if sidecar:
                sidecar.update(changes)
                scratch.write_bytes(sidecar.to_bytes())
            else:
                _embed(target, changes, scratch)
            if stamp:
                shutil.copymode(target, scratch)
            if _stamp(target) != stamp:
                raise InputError(f"another program changed {target.name} just now; run the command again")

    @contextmanager
    def _alone(self, photo: Path) -> Iterator[None]:
        """One geocap at a time in a folder, so that two runs cannot undo each other's merge."""
        folder = photo.parent.resolve()
        name = hashlib.sha256(bytes(folder)).hexdigest()[:2]
        try:
            with FileLock(Path(tempfile.gettempdir(), f"geocap-{getpass.getuser()}-{name}.lock")):
                if folder not in self._swept and not self._dry_run:
                    self._swept.add(folder)
                    for left_by_a_kill in folder.glob(SCRATCH_PATTERN):
                        left_by_a_kill.unlink()
                yield
        except OSError as error:
            raise InputError(
                f"cannot write in {folder} ({first_line(error)}); check its permissions and space"
            ) from None


def _target(photo: Path, preset: str, long: Path, short: Path) -> Path:
    if preset == "embed" or (preset == "lightroom" and (not is_raw(photo) or photo.suffix.lower() == ".dng")):
        return photo
    if preset != "lightroom":
        return long
    suffixes = (RAW_SUFFIXES - {photo.suffix.lower(), ".dng"}) | {".mov", ".mp4"}
    for twin in (photo.with_suffix(spelling) for suffix in suffixes for spelling in (suffix, suffix.upper())):
        if twin.exists():
            raise InputError(f"it would share {short.name} with {twin.name}; rename one of them")
    return short


def _without_geocap(packet: Xmp) -> Xmp:
    packet.update(undoing(packet.fields()))
    return packet


def _holds_nothing_new(packet: Xmp, short: Path, target: Path) -> bool:
    seed = _without_geocap(read_sidecar(short)) if target != short and short.exists() else Xmp()
    return packet.canonical() in (seed.canonical(), Xmp().canonical())


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None


def _edit(target: Path, changes: Changes) -> Edit:
    return Edit(str(target), {name: value for name, value in changes.items() if name != "record"})


def _embed(photo: Path, changes: Changes, scratch: Path) -> None:
    """Tag by tag rather than as a whole packet, so that ExifTool keeps extended XMP such as depth maps."""
    options = ["-E"]
    for name, value in changes.items():
        for text in ([value] if isinstance(value, str) else value) or [""]:
            escaped = html.escape(text, quote=False).replace("\n", "&#10;").replace("\r", "&#13;")
            options.append(f"-{PROPERTIES[name].exiftool_tag}={escaped}")
    # ExifTool judges a file by its suffix and reads "%" in an output name as a pattern, so it gets a neutral copy.
    shutil.copyfile(photo, scratch)
    try:
        report = exiftool().run([*options, "-overwrite_original"], scratch)
    finally:
        scratch.with_name(f"{scratch.name}_exiftool_tmp").unlink(missing_ok=True)
    if b"1 image files updated" not in report:
        raise InputError("ExifTool could not write to it; use a sidecar preset such as xmp")
