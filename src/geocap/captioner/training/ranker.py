"""Fitting the context ranker to captions that people wrote."""

from collections.abc import Sequence

import numpy as np

from geocap.captioner.datasets.examples import Example
from geocap.captioner.datasets.linking import link_names, tokenize
from geocap.captioner.models.ranker import FEATURES, LINEAGE, Ranker, feature_rows, in_reach
from geocap.support.errors import InputError
from geocap.support.extras import needs_extra
from geocap.support.progress import log, progress
from geocap.toponyms.index import PlaceIndex
from geocap.toponyms.taxonomy import TYPES

_REGULARISATION = 0.1


def fit_ranker(examples: Sequence[Example], index: PlaceIndex) -> Ranker:
    with needs_extra("train", "training the ranker"):
        from scipy import sparse
        from sklearn.linear_model import LogisticRegression

    values, types, labels = [], [], []
    for example in progress(examples, "Linking names", "captions"):
        surroundings = index.around(example.position)
        nearby = in_reach(surroundings)
        nearby = nearby[np.argsort(surroundings.distances(nearby), kind="stable")]
        places = [surroundings.neighbourhood.places[i] for i in nearby]
        if mentions := link_names(tokenize(example.caption), places):
            values.append(feature_rows(surroundings.neighbourhood, nearby, surroundings.distances(nearby)).T)
            types.append(surroundings.neighbourhood.type_numbers[nearby])
            labels.append(np.isin(np.arange(len(nearby)), [mention.place for mention in mentions]))
    if not labels or np.concatenate(labels).all():
        raise InputError("too few captions name a place on the map; add their region with 'geocap places add'")
    log.info(f"{len(labels)} of {len(examples)} captions name a place on the map")
    measured = np.concatenate(values)
    lineages = sparse.csr_array(LINEAGE)[np.concatenate(types)]
    features = sparse.hstack([sparse.csr_array(measured), lineages, lineages * measured[:, :1]], format="csr")
    model = LogisticRegression(C=_REGULARISATION, max_iter=1000, tol=1e-7).fit(features, np.concatenate(labels))
    fitted = model.coef_[0].round(4).tolist()
    offsets, slopes = fitted[len(FEATURES) : -len(TYPES)], fitted[-len(TYPES) :]
    return Ranker(
        dict(zip(FEATURES, fitted, strict=False)) | {"intercept": round(float(model.intercept_[0]), 4)},
        {name: (offset, slope) for name, offset, slope in zip(TYPES, offsets, slopes, strict=True) if offset},
    )
