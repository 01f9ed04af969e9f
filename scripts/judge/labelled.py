"""The model-labelled sentences, joined to the tasks' text and turned into arrays."""

import hashlib
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from geocap.summarizer.analysis.features import (
    LOOK_BACK,
    Tokens,
    antecedent_features,
    overlap_features,
    sentence_features,
    stacked,
    token_features,
)
from geocap.summarizer.analysis.network import JUDGEMENTS
from geocap.summarizer.analysis.topic import passages_of

from .unlabelled import UNKNOWN


class Label(NamedTuple):
    value: str
    marks: str
    leans_on: list[str]
    repeats: list[str]


def sentence_key(sentence):
    return hashlib.sha256(f"{sentence.document.source}\n{sentence.original}".encode()).hexdigest()[:8]


def read_labels(path):
    """By task and sentence."""
    labels = defaultdict(dict)
    for line in path.read_text().splitlines()[1:]:
        task, key, value, marks, leans_on, repeats = line.split("\t")
        labels[task][key] = Label(value, marks, leans_on.split(), repeats.split())
    return labels


def examples_of(materials, labels, lexicon, type_of=lambda material: material.type):
    examples = (task_example(m, labels[m.task.id], lexicon, type_of(m)) for m in materials)
    return [example for example in examples if example]


def task_example(material, labels, lexicon, kind):
    """The labelled sentences of one task, with those just before them, and the names of their features."""
    passages = [
        passage for sentences in material.documents if sentences for passage in passages_of(sentences, material.name)
    ]
    if not passages:
        return None
    tokens = Tokens(passages, kind, lexicon)
    keys = list(map(sentence_key, tokens.sentences))
    labelled = np.flatnonzero([key in labels for key in keys])
    if not len(labelled):
        return None
    kept = np.unique([max(number - step, 0) for number in labelled for step in range(LOOK_BACK + 1)])
    at = np.isin(tokens.sentence_of, kept)
    paired = np.array([number for number in labelled if labels[keys[number]].value not in "xz"] or labelled[:1])
    overlaps, bags, vectors = overlap_features(tokens, paired, lexicon)
    columns = {
        "token": token_features(tokens),
        "sentence": sentence_features(tokens),
        "antecedent": antecedent_features(tokens),
        "overlap": overlaps,
    }
    arrays = {part: stacked(own, list(own)) for part, own in columns.items()}
    targets, antecedents = zip(*(sentence_targets(number, keys, tokens.rank, labels) for number in kept), strict=True)
    repeats = np.array([[keys[b] in labels[keys[a]].repeats for b in paired] for a in paired])
    return {
        "features": {part: list(own) for part, own in columns.items()},
        "sentences": [tokens.sentences[number] for number in kept],
        "numbers": tokens.numbers[at],
        "token features": arrays["token"][at],
        "lengths": tokens.lengths[kept],
        "sentence features": arrays["sentence"][kept],
        "has previous": (tokens.rank[kept] > 0).astype(np.float32),
        "antecedent features": arrays["antecedent"][kept],
        "targets": np.float32(targets),
        "antecedents": np.float32(antecedents),
        "paired": np.searchsorted(kept, paired),
        "overlap features": arrays["overlap"],
        "bags": bags,
        "word vectors": vectors,
        "repeats": np.where(np.tri(len(paired), k=-1, dtype=bool), repeats | repeats.T, UNKNOWN).astype(np.float32),
    }


def sentence_targets(number, keys, ranks, labels):
    targets, antecedents = dict.fromkeys(JUDGEMENTS, UNKNOWN), [UNKNOWN] * LOOK_BACK
    if label := labels.get(keys[number]):
        targets["broken"] = label.value == "x"
    if label and label.value != "x":
        earlier = keys[number - min(LOOK_BACK, ranks[number]) : number][::-1]
        leans = bool(label.leans_on) or "?" in label.marks
        targets |= {"stray": label.value == "z", "opens": "o" in label.marks, "subject": "s" in label.marks}
        targets["leans"] = leans
        if label.value != "z":
            targets |= {
                name: int(label.value) >= grade for grade, name in enumerate(("acceptable", "good", "essential"), 1)
            }
            targets["pronoun"] = "i" in label.marks
        # What it leans on may just have been left off the labeller's sheet.
        if "?" not in label.marks or all(key in labels for key in earlier):
            targets["lost"] = "?" in label.marks or not set(label.leans_on) <= {*earlier, keys[number - ranks[number]]}
        if label.leans_on:
            antecedents[: len(earlier)] = [key in label.leans_on for key in earlier]
    return list(targets.values()), antecedents
