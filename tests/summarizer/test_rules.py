"""Each rule that stays beside the learned judge, with a case that it accepts and one that it rejects."""

import pytest

from geocap import Document
from geocap.summarizer.analysis.cleaning import shorter_definitions, tidy, without_connective, without_other_names
from geocap.summarizer.analysis.filters import FAULTS, is_prose
from geocap.summarizer.analysis.mentions import Name
from geocap.summarizer.analysis.sentences import read_sentences
from geocap.summarizer.analysis.structure import event_year, is_narrative, lead_length
from geocap.summarizer.analysis.topic import own_name

FAULTY_AND_SOUND = {
    "markup": ("The keep | Home is very tall.", "The keep (after the tower) is tall."),
    "lost text": ("The keep is \ufffd tall today.", "The keep, the gate and the wall stand."),
    "quotation without a speaker": ('"The keep is the best."', '"Old Keep" is its name today.'),
    "address": ("See www.example.org for the keep.", "The keep cost 300 000 crowns."),
    "two run together": ("The keep is tall It was built then.", "The keep is in The Hague."),
    "price or hour": ("The keep costs £5 to climb.", "The keep cost £5 million to build."),
    "site notice": ("This page uses cookies to work.", "The keep had a cook."),
}


@pytest.mark.parametrize("name", FAULTS)
def test_faults(name):
    faulty, sound = FAULTY_AND_SOUND[name]
    assert [rule for rule, pattern in FAULTS.items() if pattern.search(faulty)] == [name]
    assert is_prose(sound) and not is_prose(faulty)


@pytest.mark.parametrize(
    "text",
    ["The keep and its walls", "Early history.", "and the keep fell down.", 'The "keep is very old.', "A " * 80 + "b."],
)
def test_what_is_no_finished_sentence(text):
    assert not is_prose(text)


@pytest.mark.parametrize(
    ("clean", "before", "after"),
    [
        (tidy, "Elm (Welsh: Llwyf) is old.[1]", "Elm is old."),
        (tidy, "Elm is 5 km (3 mi) long.", "Elm is 5 km long."),
        (tidy, "Elm is the oldest (after Oak) town.", None),
        (tidy, 'Elm (after the word "elm") is old.', "Elm is old."),
        (tidy, "Elm /ˈɛlm/ is old.", "Elm is old."),
        (tidy, "Elm is a town/village/city.", None),
        (tidy, "* Elm , is old.", "Elm is old."),
        (tidy, "Elm ; also Ulm, is old.", "Elm, also Ulm, is old."),
        (tidy, "Elm, Kent, is old.", None),
        (without_connective, "However, the keep, however, stood.", "The keep stood."),
        (without_connective, "Andover is a town.", None),
        (without_other_names, "Elm, officially the Borough of Elm, is a town.", "Elm is a town."),
        (without_other_names, "Elm, known for its cheese, is a town.", None),
        (without_other_names, "Elm is a town, formerly a city, which is old.", None),
    ],
)
def test_cleaning(clean, before, after):
    assert clean(before) == (after or before)


@pytest.mark.parametrize(
    ("definition", "shorter"),
    [
        ("Elm is a town in Kent, which has a castle.", ["Elm is a town in Kent."]),
        ("Elm is a town in Kent with an area of .", ["Elm is a town in Kent."]),
        ("Elm is a town, which has a castle.", []),
        ("Elm is a town in Kent, which is a myth.", []),
        ("Elm is the largest town in Kent, with Oak.", []),
        ("Elm is a forest in Kent, Surrey, and Sussex.", []),
    ],
)
def test_a_definition_is_shortened_only_where_it_stays_true(definition, shorter):
    assert list(shorter_definitions(definition)) == shorter


@pytest.mark.parametrize(
    ("text", "is_subject"),
    [
        ("Elm Castle stands on a hill.", True),
        ("Built in 1200, the ruined Elm Castle stands on a hill.", True),
        ("The fortress of Elm Castle stands on a hill.", True),
        ("South of Elm Castle is a farm.", False),
        ("The sights are Oak Abbey, Elm Castle and a mill.", False),
        ("The Elm Castle Hotel is new.", False),
    ],
)
def test_the_name_as_subject(text, is_subject):
    assert Name("Elm Castle").is_subject_of(text) == is_subject


@pytest.mark.parametrize(("text", "short"), [("Come and walk in Elm Canyon.", "Elm Canyon"), ("Come and walk.", None)])
def test_a_page_may_drop_the_names_designation(text, short):
    name = "Elm Canyon State Historic Park"
    assert own_name(read_sentences(Document(text, "page", name)), Name(name)) == short


def test_events_and_their_years():
    texts = [
        "It fell in 1204.",
        "It rose in the 3rd century BC.",
        "It rose to 1200 m.",
        "Its population was 90 in 2011.",
    ]
    assert list(map(event_year, texts)) == [1204, -250, None, None]
    assert is_narrative("The keep was built by a baron.") and not is_narrative("The keep was a jail and is a museum.")


@pytest.mark.parametrize(
    ("rest", "length"),
    [("History.\nIt was sold in 1990.", 3), ("Romans came in 120.", 3), ("It was sold in 1990.", 4)],
)
def test_a_lead_ends_at_a_heading_or_where_the_story_starts_again(rest, length):
    sentences = read_sentences(Document(f"Elm is a town. It is old. It was rebuilt in 1950.\n{rest}", ""))
    assert lead_length(sentences, [sentence.text == "History." for sentence in sentences]) == length
