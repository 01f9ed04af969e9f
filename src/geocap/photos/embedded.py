"""The metadata inside a photo."""

import contextlib
import io
import re
import struct
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from PIL import TiffTags
from PIL.ExifTags import GPS, IFD, Base
from PIL.TiffImagePlugin import ImageFileDirectory_v2

from geocap.photos.changes import COMMENTS
from geocap.photos.containers import EXIF_HEADER, Blocks, iptc_datasets, jpeg_blocks, png_blocks
from geocap.photos.exiftool import Tags, exiftool
from geocap.photos.pictures import check_file, is_raw, open_photo, read_header
from geocap.photos.xmp import PROPERTIES, Fields, Xmp
from geocap.support.errors import InputError
from geocap.support.files import decode
from geocap.support.lazy import lazy

EXIF_CAPTION_TAG = "IFD0:ImageDescription"

# The number of each IPTC dataset, its name in ExifTool, and the field that it stands for.
_IPTC = (
    (120, "Caption-Abstract", COMMENTS),
    (25, "Keywords", "keywords"),
    (92, "Sub-location", "sublocation"),
    (90, "City", "city"),
    (95, "Province-State", "state"),
    (101, "Country-PrimaryLocationName", "country"),
    (100, "Country-PrimaryLocationCode", "country_code"),
)
_IPTC_FIELDS = {number: name for number, _, name in _IPTC}
_COMMENT_TAGS = ("ExifIFD:UserComment", "IFD0:XPComment", "File:Comment", "PNG:Description", "PNG:Comment")
_RAW_TAGS = (
    *("GPS:all", "IFD0:Make", "ExifIFD:DateTimeOriginal", "ExifIFD:OffsetTimeOriginal"),
    *("XMP", EXIF_CAPTION_TAG, "IFD0:XPKeywords", "IPTC:all", *_COMMENT_TAGS),
)
_GPS_TAGS = (
    *(GPS.GPSLatitude, GPS.GPSLatitudeRef, GPS.GPSLongitude, GPS.GPSLongitudeRef),
    *(GPS.GPSStatus, GPS.GPSImgDirection, GPS.GPSImgDirectionRef, GPS.GPSHPositioningError),
)
_BINARY = re.compile("[\x00-\x08\x0e-\x1f]")


@dataclass
class Embedded:
    blocks: Blocks
    gps: Mapping[int, Any] = field(default_factory=dict)
    """EXIF's GPS tags, by number."""
    make: str = ""
    taken: str = ""
    """As EXIF writes it, with the offset if there is one: "2026:05:01 12:00:00+02:00"."""
    exif_caption: str = ""
    older_fields: Fields = field(default_factory=dict)
    """What a person wrote in the fields that came before XMP, and that geocap leaves alone."""

    @lazy
    def packets(self) -> list[Xmp]:
        packets = [Xmp(content) for content in self.blocks.xmp if content.strip(b"\0 \r\n")]
        for content in self.blocks.extended_xmp:
            # Editors often cut an extension short. No reader shows what it held, so it cannot be hidden.
            with contextlib.suppress(InputError):
                packets.append(Xmp(content, huge=True))
        return packets

    def fields(self) -> Fields:
        """Those that geocap may write."""
        fields: Fields = {"exif_caption": self.exif_caption} if self.exif_caption.strip() else {}
        for packet in reversed(self.packets):
            fields |= packet.fields()
        return fields


def read_embedded(path: Path, *, gps: bool = False, texts: bool = False) -> Embedded:
    """Its XMP and, as EXIF is slow to parse, only what else is asked for. `texts` include the time.

    Only a RAW file needs ExifTool.
    """
    if is_raw(path):
        check_file(path)
        return embedded_in(exiftool().read_tags(path, _RAW_TAGS))
    with open_photo(path) as (format, stream):
        exif = _Exif(stream) if format == "TIFF" else None
        embedded = Embedded(exif.tiff_blocks() if exif else _blocks(format, stream))
        exif = exif or _Exif(io.BytesIO(embedded.blocks.exif))
        if gps:
            exif.read_gps(embedded)
        if texts:
            exif.read_texts(embedded)
    return embedded


def embedded_in(tags: Tags) -> Embedded:
    """As ExifTool reads it."""

    def first(tag: str) -> bytes:
        return b"".join(tags.get(tag, ())[:1])

    texts = [(COMMENTS, _text(value)) for tag in _COMMENT_TAGS for value in tags.get(tag, ())]
    texts += [(name, _text(value)) for _, tag, name in _IPTC for value in tags.get(f"IPTC:{tag}", ())]
    return Embedded(
        Blocks(xmp=tags.get("XMP:XMP", [])),
        {tag.value: _text(first(f"GPS:{tag.name}")) for tag in _GPS_TAGS if f"GPS:{tag.name}" in tags},
        _text(first("IFD0:Make")),
        _text(first("ExifIFD:DateTimeOriginal"))[:19] + _text(first("ExifIFD:OffsetTimeOriginal")),
        _padded_text(first(EXIF_CAPTION_TAG)),
        _older_fields(texts, _text(first("IFD0:XPKeywords"))),
    )


def fields_in(tags: Tags) -> Fields:
    """The fields that geocap may write, as ExifTool reads them."""
    fields = Fields()
    for name, prop in PROPERTIES.items():
        values = tags.get(prop.exiftool_tag, [])
        if prop.container == "Alt":
            # A text that exists only in a named language is still the field's text.
            values = values + [own[0] for tag, own in tags.items() if tag.startswith(f"{prop.exiftool_tag}-")]
        if texts := list(dict.fromkeys(filter(None, map(_text, values)))):
            fields[name] = texts if prop.is_list else texts[0]
    exif_caption = _padded_text(b"".join(tags.get(EXIF_CAPTION_TAG, ())[:1]))
    return fields | ({"exif_caption": exif_caption} if exif_caption.strip() else {})


def _blocks(format: str, stream: IO[bytes]) -> Blocks:
    if format == "JPEG":
        return jpeg_blocks(stream)
    if format == "PNG":
        return png_blocks(stream)
    info = read_header(format, stream).info
    return Blocks(_bytes(info.get("exif")).removeprefix(EXIF_HEADER), [_bytes(info.get("xmp"))])


class _Exif:
    """Pillow's directories decode a tag only when asked for it, unlike its `Exif`, which decodes them all."""

    def __init__(self, stream: IO[bytes]) -> None:
        stream.seek(0)
        self._stream, self._header = stream, stream.read(16)
        is_big_tiff = b"+" in self._header[2:4]
        self._header = self._header if is_big_tiff else self._header[:8]

    @lazy
    def _main(self) -> Mapping[int, Any]:
        try:
            return self._directory(ImageFileDirectory_v2(self._header).next)
        except (SyntaxError, struct.error):
            # A photo with no EXIF, or with nonsense in its place, may still have XMP or a sidecar.
            return {}

    def tiff_blocks(self) -> Blocks:
        if not isinstance(self._main, ImageFileDirectory_v2) or Base.ImageWidth not in self._main:
            raise ValueError("it has no picture")
        # Photoshop declares IPTC's bytes to be numbers.
        self._main.tagtype[Base.IPTCNAA] = TiffTags.UNDEFINED
        iptc = _value(self._main, Base.IPTCNAA) or _value(self._main, Base.ImageResources)
        return Blocks(xmp=[_bytes(_value(self._main, Base.XMLPacket))], iptc=_bytes(iptc))

    def read_gps(self, embedded: Embedded) -> None:
        directory = self._directory(_value(self._main, IFD.GPSInfo), IFD.GPSInfo)
        embedded.gps = {tag: value for tag in _GPS_TAGS if (value := _value(directory, tag)) is not None}
        embedded.make = _text(_value(self._main, Base.Make))

    def read_texts(self, embedded: Embedded) -> None:
        main, blocks = self._main, embedded.blocks
        details = self._directory(_value(main, IFD.Exif), IFD.Exif)
        embedded.taken = _text(_value(details, Base.DateTimeOriginal)) + _text(_value(details, Base.OffsetTimeOriginal))
        embedded.exif_caption = _padded_text(_value(main, Base.ImageDescription))
        comments = [*map(_text, blocks.comments), _windows_text(_value(main, Base.XPComment))]
        comments.append(_user_comment(_bytes(_value(details, Base.UserComment))))
        texts = [(COMMENTS, comment) for comment in comments]
        texts += [(_IPTC_FIELDS[n], _text(value)) for n, value in iptc_datasets(blocks.iptc) if n in _IPTC_FIELDS]
        embedded.older_fields = _older_fields(texts, _windows_text(_value(main, Base.XPKeywords)))

    def _directory(self, offset: Any, group: int | None = None) -> Mapping[int, Any]:
        if not isinstance(offset, int) or offset <= 0:
            return {}
        directory = ImageFileDirectory_v2(self._header, group=group)
        self._stream.seek(offset)
        directory.load(self._stream)
        return directory


def _older_fields(texts: Iterable[tuple[str, str]], windows_keywords: str) -> Fields:
    found: dict[str, list[str]] = {}
    for name, text in (*texts, *(("keywords", keyword.strip()) for keyword in windows_keywords.split(";"))):
        # Some cameras keep binary data in a comment.
        if text and not _BINARY.search(text):
            found.setdefault(name, []).append(text)
    return {name: own if name in (COMMENTS, "keywords") else own[0] for name, own in found.items()}


def _user_comment(content: bytes) -> str:
    """Its first eight bytes name its encoding, but not the byte order, which writers disagree on."""
    encoding, text = content[:8], content[8:]
    if encoding.startswith(b"UNICODE"):
        is_big_endian = text.startswith(b"\xfe\xff") or text[::2].count(0) > text[1::2].count(0)
        return text.decode("utf-16-be" if is_big_endian else "utf-16-le", "replace").strip("\0\ufeff \r\n")
    return _text(text if encoding.rstrip(b"\0 ") in (b"ASCII", b"JIS", b"") else content)


def _windows_text(value: Any) -> str:
    return _bytes(value).decode("utf-16-le", "ignore").strip("\0 \r\n")


def _value(directory: Mapping[int, Any], tag: int) -> Any:
    try:
        value = directory.get(tag)
    except IndexError:
        # Pillow's answer to a tag that is declared with no values.
        return None
    return value[0] if isinstance(value, tuple) and len(value) == 1 else value


def _bytes(value: Any) -> bytes:
    """Pillow gives EXIF's text as if it were Latin-1, whatever it is."""
    if isinstance(value, str):
        return value.encode("latin-1", "replace")
    return bytes(value) if isinstance(value, bytes | bytearray) else b""


def _padded_text(value: Any) -> str:
    """With the spaces that cameras add, so that it can be put back as it was."""
    content = _bytes(value).partition(b"\0")[0]
    return content.decode() if content.isascii() else decode(content) or content.decode("latin-1")


def _text(value: Any) -> str:
    return _padded_text(value).strip()
