"""Covering the bigrams that a person is likeliest to use."""

import itertools
from collections.abc import Iterable, Mapping

from geocap.summarizer.analysis.filters import is_prose
from geocap.summarizer.analysis.material import Material
from geocap.summarizer.analysis.sentences import Selection, Sentence, selection_of
from geocap.summarizer.methods.any_language import in_any_language

Pair = tuple[str, str]

_MAX_REPEAT_VALUE = 0.6
_LENGTH_EXPONENT = 0.9


class Coverage:
    """What each bigram would still add to a summary."""

    def __init__(self, probabilities: Mapping[Pair, float]) -> None:
        self._values = dict(probabilities)

    def gain(self, pairs: Iterable[Pair]) -> float:
        return sum(map(self._values.get, dict.fromkeys(pairs), itertools.repeat(0.0)))

    def use(self, pairs: Iterable[Pair]) -> None:
        # A second use can still match a reference, if the bigram is a likely one.
        for pair in pairs:
            value = self._values.get(pair, 0.0)
            self._values[pair] = value * min(_MAX_REPEAT_VALUE, value)


def cover(material: Material, limit: int) -> Selection:
    """The most content for the words, from any document, with no care for how it reads."""
    if material.lang != "en":
        return in_any_language(material, limit)
    sentences = [sentence for document in material.documents for sentence in document if is_prose(sentence.text)]
    if not sentences:
        return Selection([])
    bigrams = material.bigrams(sentences)
    coverage = Coverage(material.content.probabilities(bigrams))

    def worth(sentence: Sentence) -> float:
        return float(coverage.gain(itertools.pairwise(sentence.terms)) / sentence.length**_LENGTH_EXPONENT)

    options = sorted(sentences, key=worth, reverse=True)[:limit]
    chosen: list[Sentence] = []
    while options := [sentence for sentence in options if sentence.length <= limit and sentence not in chosen]:
        chosen.append(max(options, key=worth))
        coverage.use(itertools.pairwise(chosen[-1].terms))
        limit -= chosen[-1].length
    return selection_of(chosen)
