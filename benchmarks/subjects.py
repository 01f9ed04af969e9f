"""Score subjects, conditions and keywords against subject_labels.tsv, which is model-labelled.

Usage: subjects.py [--fit] FOLDER...    with $GEOCAP_DATA/photos, and the folder that subject_photos.py made

A label lists the narrowest phrases that are true of the photo; those that they imply are true too. The vocabulary was
revised on these photos, so the scores flatter it. `--fit` prints the weights for `Subject.confidence`.
"""

import csv
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

from geocap.captioner.subject.encoder import ImageEncoder
from geocap.captioner.subject.phrases import confidence_inputs
from geocap.captioner.subject.reader import subject_reader
from geocap.captioner.subject.tower.layout import PICTURE_SIZE
from geocap.photos.pictures import read_picture
from geocap.support.settings import home_folder


class Label(NamedTuple):
    file: str
    phrases: list[str]
    conditions: str
    things: list[str]
    """Empty where they were not labelled."""


def read_labels():
    with Path(__file__).with_name("subject_labels.tsv").open(encoding="utf-8") as stream:
        for row in csv.DictReader(stream, delimiter="\t"):
            things = row["things"].split(",") if row["things"] else []
            yield Label(row["file"], row["phrases"].split(","), row["conditions"], things)


def true_entries(label):
    tree = subject_reader().tree
    return set().union(*(tree.implied[tree.numbers[phrase]] for phrase in label.phrases))


def grade(label, subject):
    tree = subject_reader().tree
    number = tree.numbers.get(subject.phrase)
    if number is not None and number not in true_entries(label):
        return "wrong"
    return "vague" if number is None or tree.entries[number].is_vague else "right"


def report(name, labelled):
    read = [(label, subject_reader().read(embedding)) for label, embedding in labelled]
    read.sort(key=lambda pair: pair[1].confidence)
    grades = [grade(*pair) for pair in read]
    print(f"{name}: {len(read)} photos;", ", ".join(f"{grades.count(g)} {g}" for g in ("right", "vague", "wrong")))
    print(f"  the least confident fifth holds {grades[: len(read) // 5].count('wrong')} of the wrong ones")
    for part in np.array_split([(s.confidence, g != "wrong") for (_, s), g in zip(read, grades, strict=True)], 4):
        print("  a quarter with a mean confidence of {:.2f}: {:.2f} are true".format(*part.mean(axis=0)))
    said = [subject.conditions == label.conditions for label, subject in read if subject.conditions]
    print(f"  conditions: {sum(said)} right of {len(said)} said; {sum(bool(x.conditions) for x, _ in read)} labelled")
    with_things = [(label, subject.impression.things) for label, subject in read if label.things]
    found = [thing in label.things for label, things in with_things for thing in things]
    print(f"  keywords beside the subject's own: {sum(found)} right of {len(found)}, on {len(with_things)} photos")


def fit_confidence(labelled):
    """Each photo counts twice, once without its best prompt: a new photo may have no prompt written for its like."""
    from sklearn.linear_model import LogisticRegression

    reader, inputs, is_true = subject_reader(), [], []
    for label, embedding in labelled:
        whole = reader.prompts.logits(embedding)
        for logits in (whole, np.where(whole == whole.max(), -np.inf, whole)):
            shares = reader.tree.shares(reader.tree.own_probabilities(logits))
            if (chosen := reader.tree.choose(shares)) is not None:
                inputs.append(confidence_inputs(shares[chosen], logits.max())[1:])
                is_true.append(chosen in true_entries(label))
    model = LogisticRegression().fit(inputs, is_true)
    print(f"{np.mean(is_true):.2f} true; weights", np.round([*model.intercept_, *model.coef_[0]], 3).tolist())


def main(arguments):
    encoder, everything = ImageEncoder(home_folder()), []
    for folder in (Path(argument) for argument in arguments if argument != "--fit"):
        labels = [label for label in read_labels() if (folder / label.file).exists()]
        pictures = [read_picture(folder / label.file, PICTURE_SIZE) for label in labels]
        labelled = list(zip(labels, encoder.embed(pictures), strict=True))
        report(folder.name, labelled)
        everything += labelled
    report("all", everything)
    if "--fit" in arguments:
        fit_confidence(everything)


if __name__ == "__main__":
    main(sys.argv[1:])
