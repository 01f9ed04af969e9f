"""What summarizing returns."""

from dataclasses import dataclass

from geocap.support.errors import ErrorKind


@dataclass(frozen=True)
class SourcedSentence:
    text: str
    source: str


@dataclass(frozen=True)
class Summary:
    id: str | None = None
    name: str | None = None
    type: str | None = None
    summary: str | None = None
    sentences: tuple[SourcedSentence, ...] = ()
    keywords: tuple[str, ...] = ()
    attribution: tuple[str, ...] = ()
    from_map: bool = False
    """No document describes the place, so the text states map facts."""
    error: str | None = None
    error_kind: ErrorKind | None = None
