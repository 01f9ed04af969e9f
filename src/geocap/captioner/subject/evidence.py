"""Between the vocabulary's phrases and the map's types of place, in both directions."""

import math
from collections.abc import Mapping
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from geocap.captioner.subject.phrases import PhraseTree, Shares
from geocap.captioner.subject.vocabulary import Entry, Kinds, without_article
from geocap.support.errors import InputError
from geocap.toponyms.taxonomy import TYPES, PlaceType, require_type

# How well a picture of one thing fits a look-alike of it, or its setting, against 1 for the thing itself.
_LOOSE_FIT = 0.4
# Naming a mapped object claims more than naming its kind.
_MIN_SHARE_TO_IDENTIFY = 0.5
_INDOORS = "an interior"


class TypeEvidence:
    def __init__(self, tree: PhraseTree) -> None:
        self._tree = tree
        # Many entries speak of the same types, so the tables have a column for each such group.
        groups = {kinds: number for number, kinds in enumerate(dict.fromkeys(entry.kinds for entry in tree.entries))}
        self._kinds = list(groups)
        self._groups = np.array([groups[entry.kinds] for entry in tree.entries])
        self._alike: dict[Kinds, NDArray[np.bool_]] = {}
        self._renamings: dict[str, tuple[int | None, NDArray[np.bool_]]] = {}

    def place_types(self, own: Shares, chosen: Entry) -> tuple[str, ...]:
        """The chosen phrase's types, if enough of the probability agrees with them."""
        kinds = chosen.kinds
        if not kinds.identifies:
            return ()
        if kinds not in self._alike:
            alike = [other.identifies and not set(other.certain).isdisjoint(kinds.certain) for other in self._kinds]
            self._alike[kinds] = np.array(alike)[self._groups]
        return kinds.certain if own[self._alike[kinds]].sum() >= _MIN_SHARE_TO_IDENTIFY else ()

    def of(self, own: Shares) -> dict[str, float]:
        probabilities = self._fits @ np.bincount(self._groups, own, len(self._kinds))
        return dict(zip(TYPES, probabilities.clip(0, 1).tolist(), strict=True))

    def reweigh(self, own: Shares, weights: Mapping[str, float]) -> Shares:
        """Bayes' rule. What a look-alike gains from a type goes to that type's own phrase."""
        kept, moved = np.ones(len(own)), np.zeros(len(own))
        for name, weight in weights.items():
            if not 0 < weight < math.inf:
                raise InputError(f"the weight of {name} is {weight}; give a number above 0")
            kind = require_type(name)
            gains = (weight - 1) * self._fits[kind.number][self._groups]
            target, is_renamed = self._renaming(kind)
            if weight < 1:
                own = own * (1 + gains)
                continue
            kept += gains * ~is_renamed
            if target is not None:
                moved[target] += own @ (gains * is_renamed)
        weighed = own * kept + moved
        return np.asarray(weighed / weighed.sum())

    @cached_property
    def _fits(self) -> NDArray[np.float64]:
        """How well a picture of each group's kinds fits a mapped place of each type."""
        is_a = np.zeros((len(TYPES), len(TYPES)), bool)
        for kind in TYPES.values():
            is_a[kind.number, _numbers(kind.lineage)] = True
        # A map may give a wider type than the phrase's, or a narrower one.
        is_related = is_a | is_a.T
        fits = np.zeros((len(TYPES), len(self._kinds)))
        for group, kinds in enumerate(self._kinds):
            every = _numbers((*kinds.certain, *kinds.look_alikes, *kinds.settings))
            fits[is_related[every].any(axis=0), group] = _LOOSE_FIT
            fits[is_a[_numbers(kinds.certain)].any(axis=0), group] = 1
            fits[is_related[_numbers(kinds.certain[:1])].any(axis=0), group] = 1
        return fits

    def _renaming(self, kind: PlaceType) -> tuple[int | None, NDArray[np.bool_]]:
        """The phrase for a place of this type, and the entries that would be said better by it."""
        if kind.name not in self._renamings:
            target = next((self._namesakes[name] for name in kind.lineage if name in self._namesakes), None)
            is_renamed = [
                target is not None and target not in implied and _could_be_called(entry, kind)
                for entry, implied in zip(self._tree.entries, self._tree.implied, strict=True)
            ]
            self._renamings[kind.name] = target, np.array(is_renamed)
        return self._renamings[kind.name]

    @cached_property
    def _namesakes(self) -> dict[str, int]:
        """The entries that are just a type's name, such as "a pond"."""
        return {
            entry.kinds.certain[0]: number
            for number, entry in enumerate(self._tree.entries)
            if entry.kinds.certain[:1] == (without_article(entry.phrase),) and not entry.is_vague
        }


def _could_be_called(entry: Entry, kind: PlaceType) -> bool:
    kinds = entry.kinds
    is_one_already = any(TYPES[name].is_a(kind.name) for name in kinds.certain)
    if is_one_already or _INDOORS in entry.broader:
        return False
    return kind.is_a(*kinds.certain[:1], *kinds.look_alikes)


def _numbers(names: tuple[str, ...]) -> list[int]:
    return [TYPES[name].number for name in names]
