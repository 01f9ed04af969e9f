"""The default method outside English, where no type model or grammar applies."""

from geocap.summarizer.analysis.filters import is_prose
from geocap.summarizer.analysis.material import Material
from geocap.summarizer.analysis.sentences import Sentence
from geocap.summarizer.methods import paper

_OPENING_SHARE = 0.6


def in_any_language(material: Material, limit: int) -> list[Sentence]:
    """The main document's first sentences, unbroken, then the best-ranked of those that name the place.

    Neither kind needs an antecedent that we could not check.
    """
    passages = material.topic.passages
    opening: list[Sentence] = []
    for sentence in passages[0].sentences if passages[0].is_whole else ():
        used = sum(earlier.length for earlier in opening)
        if opening and (used >= _OPENING_SHARE * limit or not is_prose(sentence.text)):
            break
        if is_prose(sentence.text):
            if used + sentence.length > limit:
                break
            opening.append(sentence)
    ranked = paper.query_ranking([p.sentences for p in passages], material.name.core, None, material.lang)
    named = [s for s in ranked if s not in opening and material.name.is_in(" ".join(s.text.split()[:8]))]
    rest = paper.take_distinct(named, limit, after=opening)
    rank = {sentence: passage.rank for passage in passages for sentence in passage.sentences}
    return opening + sorted(rest, key=lambda sentence: (rank[sentence], sentence.number))
