import random
import textwrap

import pytest
from helpers import EXAMPLE_PAGES

from geocap.corpora.readers import read_documents
from geocap.corpora.wikitext import plain_text
from geocap.text.sentences import split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["St. Mary's stands below Mt. Snowdon.", "It was built c. 1200 off Av. Diagonal."],
        ["The inn is on High St.", "It was rebuilt."],
        ["It closed in 1914.[3]", "The tower fell."],
        ["J. R. R. Tolkien lived in the U.S. Virgin Islands.", "He left."],
        ["It was dug by Jones et al. (1998) in the summer.", "It is deep."],
        ["It is 300 m.", "Visitors climb it."],
        ['They called it "the Rock."', "Nobody knows why (see Vol. II. No. 4 for more).", "Is it old?", "Yes!"],
    ],
)
def test_sentence_boundaries(sentences):
    assert list(split_sentences(" ".join(sentences))) == sentences


def test_splitting_loses_and_adds_nothing():
    generator = random.Random(6)
    pieces = ["St.", "The", "it", ".", "?", "(", ")", "[3]", '"', "A.", "1914", " ", " ", " ", "é", "。"]
    for _ in range(2000):
        text = "".join(generator.choices(pieces, k=generator.randrange(30)))
        assert "".join(split_sentences(text)).replace(" ", "") == text.replace(" ", "")


def test_hard_wrapped_text_reads_as_its_paragraphs(tmp_path):
    paragraphs = [line for line in (EXAMPLE_PAGES / "history.txt").read_text().splitlines() if line]
    (tmp_path / "a.txt").write_text("\r\n\r\n".join(textwrap.fill(paragraph, 68) for paragraph in paragraphs))
    assert [line for line in read_documents([tmp_path])[0].text.splitlines() if line] == paragraphs


@pytest.mark.parametrize(
    "body",
    [
        "<aside><h1>Elm</h1><p>{}</p>{}</aside>",
        "<article><h1>Elm</h1><div class='teaser-text'><p>{}</p></div><div>{}</div></article>",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "windows-1250"])
def test_a_page_keeps_its_opening_and_its_declared_encoding(tmp_path, body, encoding):
    opening = "Elm Castle is a ruined castle above the river, built by Władysław of Łódź in the year 1270."
    rest = "".join(
        f"<p>Tower number {n} was pulled down after the long siege, and never rebuilt.</p>" for n in range(4)
    )
    page = f"<html><head><meta charset='{encoding}'></head><body>{body.format(opening, rest)}</body></html>"
    (tmp_path / "a.html").write_bytes(page.encode(encoding))
    assert opening in read_documents([tmp_path])[0].text


def test_markdown_and_html_give_prose_only():
    _, markdown, page = read_documents([EXAMPLE_PAGES])
    assert markdown.title == "Summer Palace" and "Tower of Buddhist Incense" in markdown.text
    assert not {"*", "#"} & set(markdown.text)
    assert "Line 4" in page.text and "Contact" not in page.text and "small file" not in page.text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("It is {{convert|324|m|ft}} tall.", "It is 324 m tall."),
        ("A {{convert|5|mi|km|adj=on}} walk of {{cvt|2|to|3|km2}}.", "A 5-mile walk of 2 to 3 km²."),
        ("{{convert|6|ft|2|in|m}}", "6 feet 2 inches"),
        ("'''X''' is a [[church (building)|church]].<ref>{{cite|a}}</ref><ref name=b/>", "X is a church."),
        ("{{Infobox|a={{b|c}}}}\n[[File:a.jpg|thumb|A [[b]]]]Text.\n== H ==\n{|\n|a\n|}\n[[Category:Z]]", "Text."),
        ("Sold for {{GBP|2}} million, {{unité|12|km}} away.", "Sold for £2 million, 12 km away."),
        ("{{Odd box|a}}\nIt is {{odd|5}} long.{{odd note}} It{{sfn|A}} is old.", "It is \ufffd long. It is old."),
        ("Built {{circa|1200}}<!-- note --> &amp; [http://a.example kept].", "Built c. 1200 & kept."),
    ],
)
def test_wikitext(markup, text):
    assert plain_text(markup) == text
