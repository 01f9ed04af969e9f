"""The metadata inside a photo, and the sidecars beside it."""

import base64
import contextlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from PIL import IptcImagePlugin
from PIL.ExifTags import GPS, IFD, Base

from geocap.photos.exiftool import exiftool
from geocap.photos.pictures import is_raw, open_photo
from geocap.photos.xmp import MAX_XMP_BYTES, Fields, Xmp
from geocap.support.errors import InputError
from geocap.support.files import decode, read_bytes

# What cameras put in the description field by themselves.
_BOILERPLATE = re.compile(
    r"(?i)[\w ]{0,30}digital (still )?camera|sony dsc|default|exif_jpeg_\w+|dcim[\\/].*|(dav|mde|sdr|hdr|rbt|rpt|cof|"
    r"oznor|smacap)\w{0,8}|(untitled|picture|samsung( csc)?)|<.*>|\W*"
)
_IPTC = {
    120: "caption",
    25: "keywords",
    92: "sublocation",
    90: "city",
    95: "state",
    101: "country",
    100: "country_code",
}
_IPTC_NAMES = {
    "Caption-Abstract": 120, "Keywords": 25, "Sub-location": 92, "City": 90, "Province-State": 95,
    "Country-PrimaryLocationName": 101, "Country-PrimaryLocationCode": 100,
}  # fmt: skip


@dataclass(frozen=True)
class Embedded:
    gps: Mapping[int, Any]
    """EXIF's GPS tags, by number."""
    taken: str
    """As EXIF writes it, with the offset if there is one: "2026:05:01 12:00:00+02:00"."""
    packet: bytes | None
    description: str
    iptc: Mapping[int, list[str]]

    @cached_property
    def xmp(self) -> Xmp:
        return Xmp(self.packet or None)

    @property
    def older_fields(self) -> Fields:
        """What a person wrote in EXIF or IPTC."""
        fields: Fields = {} if _BOILERPLATE.fullmatch(self.description) else {"caption": self.description}
        for number, name in _IPTC.items():
            if values := [text for text in self.iptc.get(number, ()) if text]:
                fields[name] = values if name == "keywords" else values[0]
        return fields


def is_boilerplate(caption: object) -> bool:
    return isinstance(caption, str) and bool(_BOILERPLATE.fullmatch(caption))


def read_embedded(path: Path, *, gps_only: bool = False) -> Embedded:
    if is_raw(path):
        return _with_exiftool(path)
    with open_photo(path) as image:
        exif = image.getexif()
        gps, packet = dict(exif.get_ifd(IFD.GPSInfo)), image.info.get("xmp")
        if gps_only and gps:
            return Embedded(gps, "", _as_bytes(packet), "", {})
        details, iptc = exif.get_ifd(IFD.Exif), {}
        with contextlib.suppress(SyntaxError, OSError):
            iptc = IptcImagePlugin.getiptcinfo(image) or {}
        return Embedded(
            gps,
            _text(details.get(Base.DateTimeOriginal)) + _text(details.get(Base.OffsetTimeOriginal)),
            _as_bytes(image.info.get("xmp")),
            _text(exif.get(Base.ImageDescription)),
            {tag[1]: list(map(_text, v if isinstance(v, list) else [v])) for tag, v in iptc.items() if tag[0] == 2},
        )


def _with_exiftool(path: Path) -> Embedded:
    names = "-GPS:all -DateTimeOriginal -OffsetTimeOriginal -EXIF:ImageDescription -IPTC:all -XMP".split()
    try:
        (tags,) = json.loads(exiftool().run(["-json", "-n", "-b", *names], path))
    except ValueError:
        raise InputError("ExifTool cannot read it; check that it is a RAW file") from None
    packet = str(tags.get("XMP", ""))
    return Embedded(
        {GPS[name]: value for name, value in tags.items() if name in GPS.__members__},
        _text(tags.get("DateTimeOriginal"))[:19] + _text(tags.get("OffsetTimeOriginal")),
        base64.b64decode(packet[7:]) if packet.startswith("base64:") else packet.encode(),
        _text(tags.get("ImageDescription")),
        {
            number: list(map(_text, tags[name] if isinstance(tags[name], list) else [tags[name]]))
            for name, number in _IPTC_NAMES.items()
            if name in tags
        },
    )


def _as_bytes(packet: Any) -> bytes | None:
    packet = packet[0] if isinstance(packet, tuple) else packet
    return packet.encode() if isinstance(packet, str) else packet


def _text(value: Any) -> str:
    if isinstance(value, bytes):
        value = decode(value.strip(b"\0"))
    return str(value or "").strip("\0 \n")


def sidecar_names(photo: Path) -> tuple[Path, Path]:
    """a.jpg.xmp and a.xmp, or whichever spelling of each exists."""

    def spelt(stem: str) -> Path:
        upper, lower = photo.with_name(f"{stem}.XMP"), photo.with_name(f"{stem}.xmp")
        return upper if upper.exists() and not lower.exists() else lower

    return spelt(photo.name), spelt(photo.stem)


def read_sidecar(path: Path) -> Xmp:
    content = read_bytes(path, MAX_XMP_BYTES)
    try:
        return Xmp(content)
    except InputError as error:
        raise InputError(f"{path.name} is {error} and was left untouched; mend or remove it") from None
