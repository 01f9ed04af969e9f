"""Choosing a phrase, as specific as a picture's embedding allows."""

import math

import numpy as np
from numpy.typing import NDArray

from geocap.captioner.subject.prompts import Vector, softmax
from geocap.captioner.subject.vocabulary import Entry

Shares = NDArray[np.float64]
"""A probability for each entry of the vocabulary."""

# In logits: a rare subject needs about three times the evidence.
_RARITY = 1.2
# Several phrases are often true of one picture and divide the probability, so even a small share is mostly right.
_MIN_SHARE = 0.15
# A narrower phrase is said if it holds this much of the wider one's share.
_MIN_SHARE_OF_WIDER = 0.5
# With less than this, not even "a landscape" or "an object" is said.
_MIN_SHARE_OF_VAGUE = 0.3
_MIN_SHARE_OF_ALTERNATIVE = 0.04
_MOST_ALTERNATIVES = 3

# A logistic regression on `confidence_inputs`, which `benchmarks/subjects.py --fit` prints.
_CONFIDENCE_WEIGHTS = (-2.754, 0.814, 0.233)
# A share of 1 would have infinite log odds.
_SUREST = 0.999


class PhraseTree:
    """Entries go by their numbers. An entry's `own` probability is that it is the best description of the picture;
    its `share` adds that of every entry that makes it true, and so is the probability that it can be said."""

    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries
        self.numbers = {entry.phrase: number for number, entry in enumerate(entries)}
        self.implied = [frozenset(self._implied_by(entry)) for entry in entries]
        """For each entry, those that it makes true, itself among them."""
        pairs = [(narrow, wide) for narrow, wider in enumerate(self.implied) for wide in wider]
        self._narrow, self._wide = np.array(pairs).T
        self._is_specific = np.array([not entry.is_vague for entry in entries])
        self._prompt_owners = np.repeat(np.arange(len(entries)), [len(entry.prompts) for entry in entries])
        self._prompt_biases = np.array([-_RARITY * entry.is_rare for entry in entries])[self._prompt_owners]

    def own_probabilities(self, prompt_logits: Vector) -> Shares:
        return self._totals(self._prompt_owners, softmax(prompt_logits + self._prompt_biases))

    def shares(self, own: Shares) -> Shares:
        return self._totals(self._wide, own[self._narrow])

    def choose(self, shares: Shares) -> int | None:
        """The likeliest phrase that is not vague, or else a vague one; then narrowed while that stays likely."""
        chosen = int((shares * self._is_specific).argmax())
        if shares[chosen] < _MIN_SHARE:
            chosen = int(shares.argmax())
            if shares[chosen] < _MIN_SHARE_OF_VAGUE:
                return None
        return self._narrowed(shares, chosen)

    def alternatives(self, shares: Shares, chosen: int) -> tuple[str, ...]:
        """Phrases that say something that the chosen one does not, and that do not repeat each other."""
        likely = np.flatnonzero((shares >= _MIN_SHARE_OF_ALTERNATIVE) & self._is_specific).tolist()
        listed: list[int] = []
        for wide in sorted(set(likely) - self.implied[chosen], key=lambda number: (-shares[number], number)):
            number = self._narrowed(shares, wide)
            if not any(other in self.implied[number] or number in self.implied[other] for other in listed):
                listed.append(number)
        return tuple(self.entries[number].phrase for number in listed[:_MOST_ALTERNATIVES])

    def _narrowed(self, shares: Shares, chosen: int) -> int:
        while len(narrower := self._narrow[(self._wide == chosen) & (self._narrow != chosen)]):
            best = int(narrower[shares[narrower].argmax()])
            if shares[best] < _MIN_SHARE_OF_WIDER * shares[chosen]:
                break
            chosen = best
        return chosen

    def _implied_by(self, entry: Entry) -> set[int]:
        wider = (self.entries[self.numbers[phrase]] for phrase in (*entry.broader[:1], *entry.also_true))
        return {self.numbers[entry.phrase]}.union(*map(self._implied_by, wider))

    def _totals(self, numbers: NDArray[np.intp], amounts: Shares) -> Shares:
        return np.bincount(numbers, amounts, len(self.entries)).astype(np.float64, copy=False)


def confidence_inputs(share: float, best_logit: float) -> tuple[float, float, float]:
    """The best logit is low where no prompt describes the picture, however clearly one of them wins."""
    share = min(share, _SUREST)
    return 1.0, math.log(share / (1 - share)), best_logit


def confidence(share: float, best_logit: float) -> float:
    inputs = confidence_inputs(share, best_logit)
    log_odds = sum(weight * value for weight, value in zip(_CONFIDENCE_WEIGHTS, inputs, strict=True))
    return round(1 / (1 + math.exp(-log_odds)), 3)
