"""Jobs through the Python API, warm, beside their peers. Prints each job's seconds: ours, then the peer's."""

import itertools
import json
import sys
import timeit
from pathlib import Path

import peers
from timing import DATA

import geocap
from geocap.corpora.dumps import read_dump
from geocap.evaluation.rouge import rouge
from geocap.text.tokens import words


def warm(job):
    job()
    return min(timeit.repeat(job, number=1, repeat=3))


def once(job):
    return timeit.timeit(job, number=1)


def main(photos):
    from rouge_score.rouge_scorer import RougeScorer
    from spacy.lang.en import English

    captioner, summarizer = geocap.Captioner(place_only=True), geocap.Summarizer(offline=True)
    folder, tasks = DATA / "landmarks/edinburgh-castle", DATA / "summaries/dev.jsonl.gz"
    extract = str(DATA / "maps/rutland.osm.pbf")
    texts = [article.text for article in itertools.islice(read_dump(DATA / "wikipedia/places-0.jsonl.gz"), 2000)]
    pairs = [(" ".join(a.split()[:200]), " ".join(b.split()[:200])) for a, b in itertools.pairwise(texts[:200])]
    tokenizer, scorer = English().tokenizer, RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True)
    yield "one position", warm(lambda: captioner.caption(lat=43.7301, lon=7.4227)), warm(peers.geocode)
    yield "2,000 JPEGs, place only", once(lambda: list(captioner.caption_many(geocap.photo_requests([photos])))), None
    yield (
        "one summary",
        warm(lambda: summarizer.summarize("Edinburgh Castle", folder)),
        warm(lambda: peers.lexrank_folder(folder)),
    )
    yield (
        "180 summaries",
        once(lambda: list(summarizer.summarize_many(geocap.read_tasks(tasks)))),
        once(lambda: peers.lexrank_tasks(tasks)),
    )
    yield "add Rutland", warm(lambda: geocap.PlaceIndex().add(extract)), warm(lambda: peers.bare_osmium(extract))
    yield "tokens, against spaCy", once(lambda: list(map(words, texts))), once(lambda: list(tokenizer.pipe(texts)))
    yield (
        "ROUGE, against rouge-score",
        warm(lambda: [rouge(a, [b]) for a, b in pairs]),
        warm(lambda: [scorer.score(b, a) for a, b in pairs]),
    )


if __name__ == "__main__":
    print(json.dumps(list(main(Path(sys.argv[1])))))
