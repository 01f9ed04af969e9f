"""The judge's precision and recall on places that it was not trained on, at the thresholds that summaries use."""

import random

import numpy as np
import torch
from sklearn.metrics import precision_recall_fscore_support, roc_auc_score

from geocap.summarizer.analysis.network import JUDGEMENTS
from geocap.summarizer.methods.default import appraisal, draft

from .fitting import network_of, predictions
from .labelled import examples_of
from .unlabelled import UNKNOWN

THRESHOLDS = {
    "broken": appraisal.MAX_BROKEN,
    "stray": appraisal.MAX_STRAY,
    "leans": appraisal.LEANS,
    "good": 0.5,
    "essential": 0.5,
    "repeats": draft.REPEATS,
}


def report(weights, materials, labels, lexicon):
    right = outcomes(weights, examples_of(materials, labels, lexicon), lexicon)
    for name, threshold in THRESHOLDS.items():
        truth, chance = right[name]
        precision, recall, _, _ = precision_recall_fscore_support(truth, chance >= threshold, average="binary")
        area = roc_auc_score(truth, chance)
        print(f"{name}, {truth.sum()} of {len(truth)}: precision {precision:.2f}, recall {recall:.2f}, AUC {area:.3f}")
    kinds, generator = [material.type for material in materials if material.type], random.Random(0)

    def wrong_type(material):
        family = material.type.lineage[-2:] if material.type else None
        return generator.choice([kind for kind in kinds if kind.lineage[-2:] != family])

    wrong = outcomes(weights, examples_of(materials, labels, lexicon, wrong_type), lexicon)
    for name in ("good", "essential", "stray"):
        print(f"{name}, given a wrong type: AUC {roc_auc_score(*wrong[name]):.3f}")


@torch.no_grad()
def outcomes(weights, examples, lexicon):
    """By judgement: the labels, and the judge's probabilities."""
    found = [predictions(network_of(weights), example, lexicon) for example in examples]

    def gathered(part, column):
        truth = np.concatenate([example[part][column].ravel() for example in examples])
        chance = np.concatenate([own[part].sigmoid().numpy()[column].ravel() for own in found])
        return truth[truth != UNKNOWN].astype(int), chance[truth != UNKNOWN]

    by_name = {name: gathered("targets", np.s_[:, number]) for number, name in enumerate(JUDGEMENTS)}
    return by_name | {"repeats": gathered("repeats", np.s_[:])}
