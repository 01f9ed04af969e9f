"""Fitting the content model to tasks that have reference summaries."""

import itertools
import warnings
from collections import Counter
from collections.abc import Iterable

import numpy as np

from geocap.object_types.models import TypeModels
from geocap.summarizer.analysis.bigrams import FEATURES, Bigrams, habit_columns
from geocap.summarizer.analysis.content import ContentModel
from geocap.summarizer.analysis.filters import is_prose
from geocap.summarizer.analysis.material import Material
from geocap.summarizer.tasks import Task
from geocap.support.errors import InputError
from geocap.support.extras import needs_extra
from geocap.support.progress import progress
from geocap.text.tokens import terms

_MIN_TASKS = 5
_MIN_OFFERS = 4
# Of each passage. Few of the later ones are ever chosen, and they would swamp the rest.
_SENTENCES = 40
_NETWORKS = 4
_HIDDEN_UNITS = 24
_EPOCHS = 8


def train_content_model(tasks: Iterable[Task], models: TypeModels) -> ContentModel:
    """Averages a few small networks, which is steadier than one and still a single hidden layer."""
    with needs_extra("train", "training the summarizer"):
        from sklearn.neural_network import MLPClassifier

    examples = [example for task in progress(tasks, "Reading", "tasks") if (example := _example(task, models))]
    if len(examples) < _MIN_TASKS:
        raise InputError(f"only {len(examples)} tasks have usable documents and references; give {_MIN_TASKS} or more")
    offered = Counter(key for bigrams, _ in examples for key in _keys(bigrams.pairs))
    used = Counter(key for bigrams, reference in examples for key in _keys(bigrams.pairs) & reference)

    def others_habit(key: str, reference: set[str]) -> tuple[int, int]:
        """A task must not see its own answer in the counts."""
        return (used[key] - (key in reference), offered[key] - 1) if offered[key] > _MIN_OFFERS else (0, 0)

    blocks, labels = [], []
    for bigrams, reference in examples:
        counts = [[others_habit(key, reference) for key in (f"{a} {b}", a, b)] for a, b in bigrams.pairs]
        blocks.append(np.column_stack([habit_columns(np.array(counts, np.float32)), bigrams.matrix(FEATURES)]))
        labels += [f"{a} {b}" in reference for a, b in bigrams.pairs]
    inputs = np.concatenate(blocks)
    mean, scale = inputs.mean(axis=0), 1 / np.maximum(inputs.std(axis=0), 0.05)
    with warnings.catch_warnings(action="ignore"):  # the fixed number of epochs is the regulariser
        networks = [
            MLPClassifier((_HIDDEN_UNITS,), alpha=0.03, batch_size=256, max_iter=_EPOCHS, random_state=seed).fit(
                (inputs - mean) * scale, labels
            )
            for seed in range(_NETWORKS)
        ]
    hidden = np.hstack([network.coefs_[0] for network in networks]) * scale[:, None]
    return ContentModel(
        hidden,
        np.hstack([network.intercepts_[0] for network in networks]) - mean @ hidden,
        np.hstack([network.coefs_[1][:, 0] for network in networks]) / _NETWORKS,
        np.mean([network.intercepts_[1] for network in networks], axis=0),
        {key: (used[key], count) for key, count in sorted(offered.items()) if count >= _MIN_OFFERS},
        FEATURES,
    )


def _example(task: Task, models: TypeModels) -> tuple[Bigrams, set[str]] | None:
    if task.error or not task.documents or not task.references:
        return None
    material = Material(task, models)
    sentences = [s for passage in material.topic.passages for s in passage.sentences[:_SENTENCES] if is_prose(s.text)]
    if not sentences:
        return None
    used = _keys(pair for text in task.references for pair in itertools.pairwise(terms(text)))
    return material.bigrams(sentences), used


def _keys(pairs: Iterable[tuple[str, str]]) -> set[str]:
    return {key for a, b in pairs for key in (f"{a} {b}", a, b)}
