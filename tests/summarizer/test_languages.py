import pytest

import geocap
from geocap import Document

TEXTS = {
    "de": ("Burg Ulmen", ["Die Burg Ulmen ist eine Ruine aus dem 11. Jahrhundert.", "Sie brannte am 2. Mai 1673 ab."]),
    "hi": ("लाल महल", ["लाल महल गुजरात में एक पुराना महल है।", "यह महल नदी के किनारे बना है।"]),
    "zh": ("白云塔", ["白云塔是位于浙江省的一座古塔。", "塔高五十米，共有七层。"]),
    "ru": ("Вязов", ["Вязов — небольшой город на севере России.", "Город основан в 1400 году купцами."]),
    "ar": ("قلعة الدردار", ["قلعة الدردار هي قلعة قديمة في الأردن.", "بنيت القلعة في القرن الثاني عشر."]),
}


@pytest.mark.parametrize("is_declared", [True, False])
@pytest.mark.parametrize("lang", TEXTS)
def test_the_spine_in_any_script(lang, is_declared):
    name, sentences = TEXTS[lang]
    text = ("" if lang == "zh" else " ").join(sentences)
    result = geocap.summarize(name, [Document(text, "page")], lang=lang if is_declared else "en")
    assert result.summary == text
    if is_declared:
        assert [sentence.text for sentence in result.sentences] == sentences and result.teaser == sentences[0]


def test_a_limit_means_something_without_spaces():
    name, sentences = TEXTS["zh"]
    assert geocap.summarize(name, [Document("".join(sentences), "page")], lang="zh", words=9).summary == sentences[0]


def test_what_follows_a_dropped_sentence_waits_for_the_name_or_a_new_paragraph():
    kept = ["Burg Ulmen ist eine Ruine in der Eifel.", "Burg Ulmen gehört heute dem Land."]
    text = f"{kept[0]} Der Turm ist \ufffd hoch und rund. Er wurde später abgetragen. {kept[1]}"
    assert geocap.summarize("Burg Ulmen", [Document(text, "page")], lang="de").summary == " ".join(kept)
