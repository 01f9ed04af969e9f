"""Deciding which fields to change. A person's text wins; geocap may revise only its own, as it left it.

Each packet carries a record of what geocap wrote, what that replaced, and which keywords it added.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from geocap.photos.embedded import is_boilerplate
from geocap.photos.xmp import PROPERTIES, Fields, Value
from geocap.support.errors import InputError
from geocap.support.formats import StoredFormat

Changes = dict[str, Value | None]
KeywordPath = tuple[str, ...]

_FORMAT = StoredFormat(1, "remove the geocap:Record field", InputError)
_SEPARATORS = {"keywords": None, "lightroom_keywords": "|", "digikam_keywords": "/"}
_TEXT_FIELDS = [name for name in PROPERTIES if name not in _SEPARATORS and name != "record"]


@dataclass(frozen=True)
class Annotation:
    """What geocap has to say about a photo."""

    texts: dict[str, str]
    keywords: Sequence[KeywordPath]
    """Each from the general to the specific."""


@dataclass
class Record:
    wrote: dict[str, str] = field(default_factory=dict)
    replaced: dict[str, str] = field(default_factory=dict)
    added: dict[str, list[str]] = field(default_factory=dict)
    carried: dict[str, list[str]] = field(default_factory=dict)
    """The owner's keywords, copied into a list that geocap created."""
    created: bool = False
    """The sidecar itself is geocap's."""

    @classmethod
    def of(cls, fields: Fields) -> "Record":
        with _FORMAT.reading("geocap's record in it"):
            saved: dict[str, Any] = json.loads(str(fields.get("record", '{"format": 1}')))
            _FORMAT.check(saved.pop("format"), "geocap's record in it")
            record = cls(**saved)
            texts = [*record.wrote.values(), *record.replaced.values()]
            texts += [text for lists in (record.added, record.carried) for own in lists.values() for text in own]
            if not all(isinstance(text, str) for text in texts):
                raise TypeError
        return record

    def to_text(self) -> str | None:
        kept = {name: value for name, value in vars(self).items() if value}
        return json.dumps({"format": _FORMAT.version, **kept}, sort_keys=True) if self.wrote or self.added else None


def without_geocap(fields: Fields) -> Fields:
    """The fields as they would be had geocap never written: the owner's own."""
    record, own = Record.of(fields), Fields()
    for name in _TEXT_FIELDS:
        is_ours = name in record.wrote and fields.get(name) == record.wrote[name]
        if value := record.replaced.get(name) if is_ours else fields.get(name):
            own[name] = value
    for name in _SEPARATORS:
        kept = [keyword for keyword in fields.get(name, []) if keyword not in record.added.get(name, ())]
        if kept and set(kept) != set(record.carried.get(name, ())):
            own[name] = kept
    return own


def undoing(fields: Fields) -> Changes:
    return _differences(fields, without_geocap(fields)) if "record" in fields else {}


def annotating(
    fields: Fields, elsewhere: Sequence[Fields], annotation: Annotation, *, overwrite: bool, created: bool = False
) -> Changes:
    """The changes to one packet. `elsewhere` is the photo's other metadata, which this packet must not hide."""
    before = Record.of(fields)
    record, after = Record(created=created or before.created), dict(fields)
    own, *others = owners = [without_geocap(fields), *map(without_geocap, elsewhere)]
    for name in _TEXT_FIELDS:
        # Managers show the two caption fields in one place, so a person's text in either protects both.
        rivals = ("caption", "tiff_caption") if name.endswith("caption") else (name,)
        is_ours = name in before.wrote and fields.get(name) == before.wrote[name]
        was_deleted = name in before.wrote and name not in fields
        is_taken = any(not is_boilerplate(source[rival]) for source in owners for rival in rivals if rival in source)
        if (text := annotation.texts.get(name)) and (overwrite or not (is_taken or was_deleted)):
            after[name] = record.wrote[name] = text
        elif is_ours and is_taken and (name in before.replaced or text == fields[name]):
            # An earlier overwrite stands until it is undone.
            record.wrote[name] = before.wrote[name]
        elif is_ours and name == "tiff_caption" and not is_taken and "caption" in annotation.texts:
            after[name] = record.wrote[name] = annotation.texts["caption"]
        elif is_ours:
            after[name] = own.get(name, "")
        elif was_deleted:
            record.wrote[name] = before.wrote[name]
        if name in record.wrote and name in own:
            record.replaced[name] = str(own[name])
    _add_keywords(fields, after, before, record, [own, *others], annotation.keywords)
    return _differences(fields, after | {"record": record.to_text() or ""})


def _add_keywords(
    fields: Fields, after: Fields, before: Record, record: Record, owners: list[Fields], paths: Sequence[KeywordPath]
) -> None:
    """A manager reads only one of the three lists, so each must hold the owner's keywords as well as ours."""
    theirs = _keyword_paths(owners)
    for name, separator in _SEPARATORS.items():
        current, earlier = list(fields.get(name, [])), before.added.get(name, [])
        wanted = _spelt(paths, separator)
        kept = [keyword for keyword in current if keyword not in earlier or keyword in wanted]
        carried = before.carried.get(name, []) if current or not wanted else _spelt(theirs, separator)
        kept = kept if current else list(carried)
        # A keyword that we added and the user removed stays in the record, and so is not added again.
        new = [keyword for keyword in wanted if keyword not in kept and keyword not in earlier]
        after[name] = kept + new
        if added := [keyword for keyword in wanted if keyword in new or keyword in earlier]:
            record.added[name] = added
        if carried and added:
            record.carried[name] = carried


def _keyword_paths(sources: Sequence[Fields]) -> list[KeywordPath]:
    paths = [
        tuple(keyword.split(separator))
        for source in sources
        for name, separator in _SEPARATORS.items()
        if separator
        for keyword in source.get(name, [])
    ]
    known = {level for path in paths for level in path}
    return paths + [(keyword,) for source in sources for keyword in source.get("keywords", []) if keyword not in known]


def _spelt(paths: Sequence[KeywordPath], separator: str | None) -> list[str]:
    if separator is None:
        return list(dict.fromkeys(level for path in paths for level in path))
    return list(dict.fromkeys(separator.join(level.replace(separator, "-") for level in path) for path in paths))


def _differences(fields: Fields, after: Fields) -> Changes:
    return {name: after.get(name) or None for name in PROPERTIES if (after.get(name) or None) != fields.get(name)}
