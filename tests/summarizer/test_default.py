import random
import re

import pytest
from helpers import EXAMPLE_PAGES, where, write_lines

import geocap
from geocap import Document

OPENING = "Elm Castle is a ruined castle in Kent, England."


def summary(*texts, name="Elm Castle", **options):
    return geocap.summarize(name, [Document(text, f"doc{i}") for i, text in enumerate(texts)], **options).summary


def test_the_example_pages(rows, no_sockets):
    (result,) = rows("summarize", "summer palace", "--docs", EXAMPLE_PAGES)
    assert result["summary"].startswith("The Summer Palace is an imperial garden") and result["type"] == "garden"
    assert {sentence["source"].rpartition(".")[2] for sentence in result["sentences"]} == {"txt", "md", "html"}
    assert not re.search("Sample|Book now|Yiheyuan", result["summary"])
    assert "Beijing" in " ".join(result["keywords"]) and len(result["attribution"]) == 3


def test_what_and_where_then_history_features_and_visiting():
    parts = [
        "The castle was raised in 1190 by a Norman baron.",
        "The castle was slighted in 1648 after a siege.",
        "The castle has a round keep and a dry moat.",
        "The castle is open to visitors in summer.",
    ]
    assert summary(" ".join([OPENING, *reversed(parts)])) == " ".join([OPENING, *parts])


@pytest.mark.parametrize(
    "faulty",
    [
        "It lies about east of Blackburn.",
        "The castle has an area of .",
        "The castle keep is tall.",
        "The castle receives of rain a year.",
        "Green and fertile thanks to the wind, which brings rain.",
        "Built in 1190 by a baron.",
        "History and legends",
        "You can book your tickets here.",
        "The castle | Home | Contact us is here.",
        "A baron came in 1190 from\nHe rebuilt the walls in stone.",
        "The moat [[was dug.\nThis made the walls safer.",
    ],
)
def test_faulty_sentences_and_their_dependants_are_left_out(faulty):
    assert summary(f"{OPENING}\n{faulty}") == OPENING


def test_brackets_citations_and_dangling_connectives_are_trimmed():
    text = "Elm Castle (/ɛlm/; Welsh: Llwyf) is a castle in Kent.[1] However, the castle has a deep well.[note 2]"
    assert summary(text) == "Elm Castle is a castle in Kent. The castle has a deep well."


def test_an_article_opens_with_its_own_definition_under_another_name():
    top = "The Fortress of the Knights in Elm is a brick castle in Kent, England."
    article = Document(f"{top} Elm Castle is also a listed monument.", "https://en.wikipedia.org/wiki/Elm_Castle")
    assert geocap.summarize("Elm Castle", [article]).summary.startswith(top)


def test_a_passing_mention_is_no_summary():
    with pytest.raises(geocap.InputError, match="no whole sentence"):
        summary("Wine is made in Alsace.\nColmar is the birthplace of the designer of Elm Castle.")


def test_nothing_is_said_twice():
    text = summary(
        f"{OPENING} The castle was built in 1190 by a baron.", f"{OPENING} In 1190 a baron built Elm Castle."
    )
    assert text.count("1190") == text.count("ruined") == 1


def test_namesakes_and_other_places_stay_out():
    documents = [
        f"{OPENING} The castle has a round keep above the Medway.",
        "Elm Castle is a castle in Ohio, United States. The castle has a gift shop.",
        "Elm Castle is a rock band from Kent. Elm Castle has three albums.",
        "Oak Abbey is an abbey in Kent, near Elm Castle. It has a fine cloister.",
    ]
    assert summary(*documents, name="Elm Castle, Kent") == documents[0]
    assert summary(*documents, lat=40.0, lon=-83.0) == documents[1]


@pytest.mark.parametrize("texts", [[""], ["Oak Abbey is an abbey in Kent."], ["Elm Castle is a rock band."]])
def test_misleading_documents_give_a_message(texts):
    with pytest.raises(geocap.InputError, match="Elm Castle"):
        summary(*texts)


def test_the_type_comes_from_the_option_the_map_or_the_documents(town, tmp_path, rows):
    (tmp_path / "a.txt").write_text("North Chapel is a building in Testham.")
    (tmp_path / "b.txt").write_text("Long Road is a path in Testham.")
    for name, file, options, wanted in [
        ("Long Road", "b.txt", (), "path"),
        ("Long Road", "b.txt", where(0, 0), "road"),
        ("North Chapel", "a.txt", ("--type", "Museum"), "museum"),
    ]:
        assert rows("summarize", name, "--docs", tmp_path / file, *options)[0]["type"] == wanted


def test_a_batch_keeps_its_order_past_bad_rows(tmp_path, rows):
    good = {"id": "a", "name": "Elm Castle", "documents": [{"url": "u", "text": OPENING}], "extra": 1}
    tasks = write_lines(tmp_path / "t.jsonl", [good, [], {"id": "c"}, good | {"id": "d", "lat": 95, "lon": 0}, good])
    results = rows("summarize", "--from", tasks, status=1)
    assert [(row["id"], bool(row["error"])) for row in results] == list(zip("a2cda", (0, 1, 1, 1, 0), strict=True))


def test_training_teaches_what_to_select(tmp_path, run):
    facts = ["The castle has a deep well in the yard.", "The castle has a herd of white goats."]
    text = " ".join([OPENING, *facts, *(f"The castle has room{i} and hall{i}." for i in range(20))])
    for wanted in facts:
        task = {"name": "Elm Castle", "documents": [{"text": text}], "references": [wanted]}
        run("train", "summarizer", write_lines(tmp_path / "t.jsonl", [task] * 60))
        assert summary(text, words=18) == f"{OPENING} {wanted}"


def is_subsequence(words, source):
    remaining = iter(source)
    return all(word in remaining for word in words)


@pytest.mark.parametrize("limit", [30, 60, 200])
def test_real_tasks_are_short_enough_extractive_and_free_of_order(data, limit):
    summarizer, generator = geocap.Summarizer(words=limit), random.Random(7)
    for task in list(geocap.read_tasks(data / "summaries/dev.jsonl.gz"))[::4]:
        shuffled = geocap.Task(**vars(task) | {"documents": generator.sample(task.documents, len(task.documents))})
        result, again = summarizer.summarize_many([task, shuffled])
        assert result == again and len((result.summary or "").split()) <= limit
        for sentence in result.sentences:
            source = " ".join(d.text for d in task.documents if d.source == sentence.source).replace("\xad", "")
            assert is_subsequence(*(re.findall("[a-z]+", text.lower()) for text in (sentence.text, source)))


def test_the_default_keeps_its_score(data, rows):
    scores = rows("evaluate", "summaries", data / "summaries/dev.jsonl.gz", "--method", "default")
    (overall,) = (row for row in scores if (row.get("group"), row["metric"]) == ("all", "rouge2"))
    assert overall["recall"] >= 0.15


def test_park_guell(data, run):
    text = run("summarize", "Parc Guell", "--docs", data / "landmarks/park-guell").stdout
    assert 100 < len(text.split()) <= 200 and "Gaudí" in text and not re.search("Chicago|Batlló|Artigas", text)


def test_saved_pages_give_no_navigation_or_alerts(data):
    for page in sorted((data / "html").glob("nps_*.html")):
        name = re.search(r"<title>\s*(.*?) \(U\.S\.", page.read_text(errors="replace"))[1]
        text = geocap.summarize(name, page, method="lead").summary
        assert len(text.split()) > 30
        assert not re.search(r"(?i)\balerts?\b|skip to|official website|plan your visit|contact us|\.gov\b", text), text
