"""The peers' side of each benchmark. Run as a script, it does one job in a fresh process."""

import gzip
import json
import re
import sys
from pathlib import Path


class _Tokenizer:
    """sumy's own needs NLTK data that cannot be installed from PyPI. This one is quicker, which favours sumy."""

    language = "english"

    def to_sentences(self, paragraph):
        return re.split(r"(?<=[.!?])\s+", paragraph)

    def to_words(self, sentence):
        return re.findall(r"[^\W\d_]+", sentence)


def lexrank(texts, words=200):
    from sumy.nlp.stemmers import Stemmer
    from sumy.parsers.plaintext import PlaintextParser
    from sumy.summarizers.lex_rank import LexRankSummarizer
    from sumy.utils import get_stop_words

    summarizer = LexRankSummarizer(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    document = PlaintextParser.from_string("\n\n".join(texts).replace("\n", "\n\n"), _Tokenizer()).document

    def best_first_to_the_limit(ranked):
        total = 0
        for count, info in enumerate(ranked, 1):
            if (total := total + len(str(info.sentence).split())) >= words:
                return ranked[:count]
        return ranked

    return " ".join(map(str, summarizer(document, best_first_to_the_limit)))


def bare_osmium(path):
    import contextlib

    import osmium

    named, factory = osmium.filter.KeyFilter("name"), osmium.geom.WKBFactory()
    for item in osmium.FileProcessor(path).with_locations().with_areas(named).with_filter(named):
        with contextlib.suppress(RuntimeError, osmium.InvalidLocationError):
            if item.is_node():
                factory.create_point(item)
            elif item.is_way():
                factory.create_linestring(item)
            elif item.is_area():
                factory.create_multipolygon(item)


def main(job, argument):
    if job == "lexrank-folder":
        print(lexrank([path.read_text() for path in sorted(Path(argument).iterdir())]))
    elif job == "lexrank-tasks":
        with gzip.open(argument) as lines:
            for task in map(json.loads, lines):
                print(lexrank([document["text"] for document in task["documents"]]))
    elif job == "osmium":
        bare_osmium(argument)
    else:
        import reverse_geocoder

        print(reverse_geocoder.search((43.7301, 7.4227), mode=1))


if __name__ == "__main__":
    main(*sys.argv[1:])
