"""The running text of a web page."""

import warnings
from typing import Any

from geocap.corpora.document import Document

# Its downloader, which geocap does not use, warns about a missing SOCKS library.
with warnings.catch_warnings(action="ignore"):
    import trafilatura

# Notices that sit inside a page's main text, where the extractor would keep them.
_NOTICE_WORDS = ("alert", "banner", "cookie", "consent", "breadcrumb", "newsletter", "hatnote", "caption")
_NOTICES = [
    "//*[@role='alert' or @role='dialog' or @role='banner' or @role='navigation' or @hidden]",
    "//nav|//noscript|//figcaption|//sup[contains(@class, 'reference')]",
    *(
        f"//*[(self::div or self::section or self::aside or self::p) and not(.//h1) and not(.//main) and "
        f"contains(translate(concat(@class, ' ', @id), 'ABCN', 'abcn'), '{word}')]"
        for word in _NOTICE_WORDS
    ),
]


# The extractor drops asides and teasers, but the page's heading and its first paragraph are the article itself.
_AROUND_THE_HEADING = "(//h1)[1]/ancestor::aside"
_AROUND_THE_OPENING = (
    "(//h1)[1]/following::p[string-length() > 60][1]"
    "/ancestor-or-self::*[contains(@class, 'teaser') and not(.//h2 or .//h3)]"
)


def _protect_opening(tree: Any) -> None:
    for aside in tree.xpath(_AROUND_THE_HEADING):
        aside.tag = "article"
    for teaser in tree.xpath(_AROUND_THE_OPENING):
        del teaser.attrib["class"]


def read_page(html: str | bytes, source: str) -> Document:
    tree = trafilatura.load_html(html)
    if tree is None:
        return Document("", source)
    title = " ".join(tree.xpath("string(//title)").split() or tree.xpath("string((//h1)[1])").split())
    _protect_opening(tree)
    text = trafilatura.extract(
        tree, favor_precision=True, include_comments=False, include_tables=False, prune_xpath=_NOTICES
    )
    return Document(text or "", source, title or None)
