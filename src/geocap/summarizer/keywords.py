"""Terms by which to index a summary."""

import re
from collections import Counter
from collections.abc import Sequence

from geocap.summarizer.analysis.material import Material
from geocap.text.english.common import MONTHS, STOP_WORDS
from geocap.text.normalization import name_key
from geocap.toponyms.taxonomy import type_from_word

_CAPITALISED = r"(?:(?:St|Mt)\. )?[^\W\da-zß-ÿ_][\w’'-]+"
_PROPER_NAME = re.compile(rf"\b{_CAPITALISED}(?: (?:(?:of|de|del|du|la|upon|von|van)(?: the)? )?{_CAPITALISED})*")
_MOST_KEYWORDS = 10


def keywords(sentences: Sequence[str], material: Material) -> tuple[str, ...]:
    """The place's name and type, then the summary's proper names that its documents use most."""
    counts: Counter[str] = Counter()
    evidence = " ".join(
        sentence.text for passage in material.topic.passages[:20] for sentence in passage.sentences[:200]
    )
    for sentence in sentences:
        for found in _PROPER_NAME.finditer(sentence):
            words = re.sub("['’]s$", "", found[0]).split()
            # Any word is capitalised at the start of a sentence.
            if found.start() == 0 and (words[0].lower() in STOP_WORDS or f" {words[0]}" not in evidence):
                words = words[1:]
            term = " ".join(words)
            is_telling = term[:1].isupper() and term.lower() not in MONTHS | STOP_WORDS and not type_from_word(term)
            if is_telling and not material.name.is_whole(term) and name_key(term) not in material.name.words:
                counts[term] = evidence.count(term) * min(2, len(words))
    terms = [material.name.core, *([material.type.name] if material.type else [])]
    return tuple(dict.fromkeys(terms + [term for term, _ in counts.most_common()]))[:_MOST_KEYWORDS]
