"""The HTML report: one file, which makes no request of any kind."""

import base64
import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from html import escape
from pathlib import Path, PureWindowsPath

from geocap.captioner.pipeline import Captioned
from geocap.captioner.realization import sentence_case
from geocap.describer.pipeline import Description
from geocap.describer.sketch import sketch_map
from geocap.photos.pictures import read_picture
from geocap.summarizer.results import Summary
from geocap.support.errors import ErrorKind, InputError
from geocap.support.files import PathLike, replacing
from geocap.support.progress import log

_THUMBNAIL_PIXELS = 400
_HEAD = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta http-equiv="x-dns-prefetch-control" content="off"><meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,"><title>Photos and their places</title><style>{style}</style></head>
<body><h1>Photos and their places</h1><main>
"""


class _NothingDescribedError(Exception):
    """Abandons the page."""


def writing_page(
    described: Iterable[tuple[Description, Captioned]], file: PathLike, lang: str = "en"
) -> Iterator[Description]:
    """Passes each description on as its card is written. The file appears, whole, after the last.

    If no photo could be described, the file is left as it was.
    """
    credits: dict[str, None] = {}
    has_caption = False
    with (
        suppress(_NothingDescribedError),
        replacing(Path(file)) as scratch,
        scratch.open("w", encoding="utf-8", errors="replace") as page,
    ):
        page.write(_HEAD.format(style=Path(__file__).with_name("report.css").read_text()))
        for description, captioned in described:
            if description.file:
                view = captioned.view
                sketch = sketch_map(view, captioned.claims, lang, captioned.clearance_m) if view else ""
                page.write(_card(description, sketch))
            credits |= dict.fromkeys(description.attribution)
            has_caption |= bool(description.caption)
            yield description
        if not has_caption:
            log.info(f"Nothing was described, so {file} was not written")
            raise _NothingDescribedError
        footer = "".join(f"<p>Map data: {escape(credit)}</p>" for credit in credits)
        page.write(f"</main><footer>{footer}</footer></body></html>\n")


def _card(description: Description, sketch: str) -> str:
    name = Path(description.file).name if description.file else ""
    subject = sentence_case(description.subject or "")
    located = description.caption if description.references or description.lat is not None else None
    references = "".join(
        f"<li>{escape(r.name)}: {escape(r.type)}, {escape(r.source_id)}</li>" for r in description.references
    )
    # An error's own message may hold paths, which a shared page should not give away.
    is_unplaced = description.error_kind is ErrorKind.NO_POSITION
    error = description.error and ("The photo has no usable position." if is_unplaced else "The photo is unreadable.")
    geo_aware = f"{_paragraph(located, 'caption')}{_paragraph(error, 'error')}<ol>{references}</ol>"
    summary = _paragraph(description.summary_note, "note") + _summary(description.summary)
    return (
        f"<article><figure>{_thumbnail(description.file, subject)}<figcaption>{escape(name)}</figcaption>{sketch}"
        f'</figure><div class="styles"><section><h2>Picture only</h2>{_paragraph(subject, "")}</section>'
        f"<section><h2>Geo-aware</h2>{geo_aware}</section>"
        f"<section><h2>Summary</h2>{summary}</section></div></article>\n"
    )


def _paragraph(text: str | None, style: str) -> str:
    return f'<p class="{style}">{escape(text)}</p>' if text else ""


def _summary(summary: Summary | None) -> str:
    if summary is None:
        return ""
    sources = list(dict.fromkeys(sentence.source for sentence in summary.sentences))
    text = " ".join(f"{escape(s.text)}<sup>{sources.index(s.source) + 1}</sup>" for s in summary.sentences)
    items = "".join(
        f"<li>{_link(source, credit)}</li>" for source, credit in zip(sources, summary.attribution, strict=False)
    )
    return f"<p>{text}</p><ol>{items}</ol>"


def _link(source: str, credit: str) -> str:
    if source.startswith(("https://", "http://")):
        return f'<a href="{escape(source)}">{escape(credit)}</a>'
    # A file is credited by its name alone. Windows's paths take either kind of slash.
    return escape(credit.replace(source, PureWindowsPath(source).name))


def _thumbnail(file: str | None, alt: str) -> str:
    """Pixels only: the photo's metadata, and so its position, does not go with it."""
    try:
        picture = read_picture(Path(file or ""), _THUMBNAIL_PIXELS // 2)
    except InputError:
        return ""
    picture.thumbnail((_THUMBNAIL_PIXELS, _THUMBNAIL_PIXELS))
    picture.info.clear()
    picture.save(encoded := io.BytesIO(), "WEBP", quality=60, method=2)
    source = f"data:image/webp;base64,{base64.b64encode(encoded.getvalue()).decode()}"
    return f'<img loading="lazy" width="{picture.width}" height="{picture.height}" alt="{escape(alt)}" src="{source}">'
