"""The HTML report: one file, which makes no request of any kind."""

import base64
import io
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

from geocap.captioner.pipeline import Captioned
from geocap.captioner.realization import sentence_case
from geocap.describer.pipeline import Description
from geocap.describer.sketch import sketch_map
from geocap.photos.pictures import read_picture
from geocap.summarizer.results import Summary
from geocap.support.errors import InputError
from geocap.support.files import PathLike, replacing

_THUMBNAIL_PIXELS = 400
_HEAD = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta http-equiv="x-dns-prefetch-control" content="off"><meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,"><title>Photos and their places</title><style>{style}</style></head>
<body><h1>Photos and their places</h1><main>
"""


def writing_page(
    described: Iterable[tuple[Description, Captioned]], file: PathLike, lang: str = "en"
) -> Iterator[Description]:
    """Passes each description on as its card is written. The file appears, whole, after the last."""
    credits: dict[str, None] = {}
    with replacing(Path(file)) as scratch, scratch.open("w", encoding="utf-8", errors="replace") as page:
        page.write(_HEAD.format(style=Path(__file__).with_name("report.css").read_text()))
        for description, captioned in described:
            page.write(_card(description, sketch_map(captioned.view, captioned.claims, lang) if captioned.view else ""))
            credits |= dict.fromkeys(description.attribution)
            yield description
        page.write(
            f"</main><footer>{''.join(f'<p>Map data: {escape(c)}</p>' for c in credits)}</footer></body></html>\n"
        )


def _card(description: Description, sketch: str) -> str:
    name = Path(description.file).name if description.file else ""
    subject = sentence_case(description.subject or "")
    located = description.caption if description.references or description.lat is not None else None
    references = "".join(
        f"<li>{escape(r.name)}: {escape(r.type)}, {escape(r.source_id)}</li>" for r in description.references
    )
    # The message starts with the photo's whole path, which a shared page should not give away.
    error = (description.error or "").removeprefix(f"{description.file}: ")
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
    is_web = source.startswith(("https://", "http://"))
    return f'<a href="{escape(source)}">{escape(credit)}</a>' if is_web else escape(credit)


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
