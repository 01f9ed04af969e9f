"""Train the summarizer's sentence judge: python scripts/train_judge.py DATA

With --held-out it leaves a fifth of the places out, scores the judge on them, and saves nothing.
"""

import argparse
import zlib
from pathlib import Path

from judge import fitting, labelled, scoring, unlabelled
from judge.lexicon import build_lexicon
from judge.tasks import labelled_tasks

from geocap.object_types.models import load_models
from geocap.summarizer.analysis.judge import SHIPPED_JUDGE, Judge
from geocap.summarizer.analysis.material import Material
from geocap.support.files import stream_json_lines

LABELS = Path(__file__).parents[1] / "labels" / "sentences.tsv"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--held-out", action="store_true")
    options = parser.parse_args()

    articles = rows_of(options.data.glob("wikipedia/places-*.jsonl.gz"))
    descriptions = rows_of(options.data.glob("descriptions/*.jsonl.gz"))
    labels = labelled.read_labels(LABELS)
    tasks = labelled_tasks(options.data, articles, list(labels))
    paragraphs = [line for task in tasks for document in task.documents for line in document.text.splitlines()]
    lexicon = build_lexicon([row["text"] for row in articles + descriptions] + list(dict.fromkeys(paragraphs)))

    texts = unlabelled.unlabelled_examples(articles, descriptions, lexicon)
    materials = [Material(task, load_models()) for task in tasks]
    held_out = [m for m in materials if options.held_out and zlib.crc32(m.task.name.encode()) % 5 == 0]
    examples = labelled.examples_of([m for m in materials if m not in held_out], labels, lexicon)

    features = examples[0]["features"]
    weights = fitting.fit(fitting.pretrain(features, texts, lexicon), examples, texts, lexicon)
    if options.held_out:
        scoring.report(weights, held_out, labels, lexicon)
    else:
        Judge(lexicon, {name: value.numpy() for name, value in weights.items()}, features).save(SHIPPED_JUDGE)


def rows_of(files):
    return [row for file in sorted(files) for _, row in stream_json_lines(file)]


if __name__ == "__main__":
    main()
