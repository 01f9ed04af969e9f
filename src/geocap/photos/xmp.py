"""Reading and changing a few XMP fields, while everything else in the packet stays as it is."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from lxml import etree

from geocap.support.errors import InputError, first_line

Value = str | list[str]
Fields = dict[str, Value]

MAX_XMP_BYTES = 32 * 2**20

_NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "Iptc4xmpCore": "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "exifEX": "http://cipa.jp/exif/1.0/",
    "geocap": "urn:geocap:xmp:1/",
}
_RDF = f"{{{_NAMESPACES['rdf']}}}"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_EMPTY = f'<x:xmpmeta xmlns:x="adobe:ns:meta/">\n <rdf:RDF xmlns:rdf="{_NAMESPACES["rdf"]}">\n </rdf:RDF>\n</x:xmpmeta>'
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Property(NamedTuple):
    name: str
    container: str | None
    """RDF's Alt, Bag or Seq, or None for plain text."""
    exiftool_tag: str


PROPERTIES = {
    "caption": Property("dc:description", "Alt", "XMP-dc:Description-x-default"),
    "tiff_caption": Property("tiff:ImageDescription", "Alt", "XMP-tiff:ImageDescription-x-default"),
    "alt_text": Property("Iptc4xmpCore:AltTextAccessibility", "Alt", "XMP-iptcCore:AltTextAccessibility-x-default"),
    "sublocation": Property("Iptc4xmpCore:Location", None, "XMP-iptcCore:Location"),
    "city": Property("photoshop:City", None, "XMP-photoshop:City"),
    "state": Property("photoshop:State", None, "XMP-photoshop:State"),
    "country": Property("photoshop:Country", None, "XMP-photoshop:Country"),
    "country_code": Property("Iptc4xmpCore:CountryCode", None, "XMP-iptcCore:CountryCode"),
    "keywords": Property("dc:subject", "Bag", "XMP-dc:Subject"),
    "lightroom_keywords": Property("lr:hierarchicalSubject", "Bag", "XMP-lr:HierarchicalSubject"),
    "digikam_keywords": Property("digiKam:TagsList", "Seq", "XMP-digiKam:TagsList"),
    "record": Property("geocap:Record", None, "XMP-geocap:Record"),
}


class Xmp:
    def __init__(self, content: bytes | None = None) -> None:
        parser = etree.XMLParser(resolve_entities=False, no_network=True, strip_cdata=False)
        try:
            self._tree = etree.fromstring(_EMPTY if content is None else content.rstrip(b"\0"), parser).getroottree()
        except etree.XMLSyntaxError as error:
            raise InputError(f"malformed XMP ({first_line(error)})") from None
        self._rdf: Any = next(self._tree.iter(f"{_RDF}RDF"), None)
        if self._rdf is None or self._tree.docinfo.doctype:
            raise InputError("malformed XMP (it has a DOCTYPE or no rdf:RDF)")

    def fields(self) -> Fields:
        values = {field: self._value(prop) for field, prop in PROPERTIES.items()}
        return {field: value for field, value in values.items() if value}

    def text(self, name: str) -> str:
        """A plain property such as "exif:GPSLatitude"; empty if it is absent."""
        return str(self._value(Property(name, None, "")))

    def update(self, changes: Mapping[str, Value | None]) -> None:
        for field, value in changes.items():
            self._set(PROPERTIES[field], value or None)
        for description in self._rdf.findall(f"{_RDF}Description"):
            if not len(description) and set(description.attrib) <= {f"{_RDF}about"}:
                _remove(description)

    def to_bytes(self) -> bytes:
        return bytes(etree.tostring(self._tree, encoding="utf-8")) + b"\n"

    def canonical(self) -> str:
        """The same for two packets that differ only in layout."""
        return str(etree.canonicalize(self._rdf, strip_text=True, rewrite_prefixes=True))

    def _holders(self, tag: str) -> Iterator[Any]:
        descriptions = self._rdf.iterfind(f"{_RDF}Description")
        return (holder for holder in descriptions if tag in holder.attrib or holder.find(tag) is not None)

    def _value(self, prop: Property) -> Value:
        tag = _tag(prop.name)
        items: list[tuple[str | None, str]] = []
        for holder in self._holders(tag):
            items += [(None, holder.get(tag))] if tag in holder.attrib else []
            for element in holder.iterfind(tag):
                members = element.findall(f"*/{_RDF}li") or [element]
                items += [(member.get(_LANGUAGE), "".join(member.itertext())) for member in members]
        texts = [text.strip() for _, text in sorted(items, key=lambda item: item[0] != "x-default") if text.strip()]
        return list(dict.fromkeys(texts)) if prop.container in ("Bag", "Seq") else "".join(texts[:1])

    def _set(self, prop: Property, value: Value | None) -> None:
        tag = _tag(prop.name)
        translations = []
        for holder in list(self._holders(tag)):
            holder.attrib.pop(tag, None)
            for element in holder.findall(tag):
                members = element.findall(f"{_RDF}Alt/{_RDF}li")
                translations += [member for member in members if member.get(_LANGUAGE, "x-default") != "x-default"]
                _remove(element)
        if value is None and not translations:
            return
        prefix = prop.name.partition(":")[0]
        element = etree.SubElement(self._description(), tag, nsmap={prefix: _NAMESPACES[prefix]})
        texts = [_NOT_XML.sub("", text) for text in ([value] if isinstance(value, str) else value or [])]
        if prop.container is None:
            element.text = "".join(texts)
        else:
            container = etree.SubElement(element, f"{_RDF}{prop.container}")
            for text in texts:
                etree.SubElement(
                    container, f"{_RDF}li", {_LANGUAGE: "x-default"} if prop.container == "Alt" else {}
                ).text = text
            container.extend(translations)
            etree.indent(element, " ", level=3)
        element.tail = "\n   "

    def _description(self) -> Any:
        description = self._rdf.find(f"{_RDF}Description")
        if description is None:
            description = etree.SubElement(self._rdf, f"{_RDF}Description", {f"{_RDF}about": ""})
            description.text, description.tail = "\n   ", "\n "
        return description


def _tag(name: str) -> str:
    prefix, _, local = name.partition(":")
    return f"{{{_NAMESPACES[prefix]}}}{local}"


def _remove(element: Any) -> None:
    element.getparent().remove(element)
