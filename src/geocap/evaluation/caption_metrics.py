"""BLEU, ROUGE-L and CIDEr-D as the COCO caption toolkit computes them, for one reference a caption."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from geocap.evaluation.rouge import common_subsequence
from geocap.support.errors import InputError
from geocap.support.extras import needs_extra

Tokens = list[str]
Ngrams = Counter[tuple[str, ...]]

_ORDERS = (1, 2, 3, 4)
_ROUGE_BETA = 1.2
_CIDER_SIGMA = 6


def tokenize(caption: str) -> Tokens:
    """Lower case and without punctuation, close to the toolkit's PTB tokenizer."""
    return re.findall(r"'s\b|\w+(?:[-.]\w+)*", caption.lower().replace("’", "'"))


def _ngrams(tokens: Tokens, order: int) -> Ngrams:
    return Counter(zip(*(tokens[i:] for i in range(order)), strict=False))


def bleu(captions: Sequence[Tokens], references: Sequence[Tokens]) -> list[float]:
    """BLEU-1 to BLEU-4 over the whole set. The tiny terms are the toolkit's guards against zero."""
    ratio = (sum(map(len, captions)) + 1e-15) / (sum(map(len, references)) + 1e-9)
    scores, product = [], 1.0
    for order in _ORDERS:
        pairs = [
            (_ngrams(own, order), _ngrams(wanted, order)) for own, wanted in zip(captions, references, strict=True)
        ]
        hits, offered = sum((own & wanted).total() for own, wanted in pairs), sum(own.total() for own, _ in pairs)
        product *= (hits + 1e-15) / (offered + 1e-9)
        scores.append(product ** (1 / order) * math.exp(min(0, 1 - 1 / ratio)))
    return scores


def rouge_l(caption: Tokens, reference: Tokens) -> float:
    if not (common := common_subsequence(caption, reference)):
        return 0.0
    precision, recall = common / len(caption), common / len(reference)
    return (1 + _ROUGE_BETA**2) * precision * recall / (recall + _ROUGE_BETA**2 * precision)


def cider(captions: Sequence[Tokens], references: Sequence[Tokens]) -> list[float]:
    spread = Counter(ngram for reference in references for order in _ORDERS for ngram in _ngrams(reference, order))

    def vector(tokens: Tokens, order: int) -> dict[tuple[str, ...], float]:
        return {g: n * math.log(len(references) / max(1, spread[g])) for g, n in _ngrams(tokens, order).items()}

    def similarity(caption: Tokens, reference: Tokens, order: int) -> float:
        own, wanted = vector(caption, order), vector(reference, order)
        overlap = sum(min(weight, wanted[g]) * wanted[g] for g, weight in own.items() if g in wanted)
        return overlap and overlap / math.hypot(*own.values()) / math.hypot(*wanted.values())

    return [
        10
        * math.exp(-((max(1, len(caption)) - max(1, len(reference))) ** 2) / (2 * _CIDER_SIGMA**2))
        * sum(similarity(caption, reference, order) for order in _ORDERS)
        / len(_ORDERS)
        for caption, reference in zip(captions, references, strict=True)
    ]


def meteor(captions: Sequence[Tokens], references: Sequence[Tokens]) -> tuple[float, list[float]]:
    """The set's score and each caption's, from METEOR 1.5 itself."""
    import shutil

    if not shutil.which("java"):
        raise InputError("METEOR needs Java; install it, or score without METEOR")
    with needs_extra("meteor", "METEOR"):
        from pycocoevalcap.meteor.meteor import Meteor
    wanted, own = ({i: [" ".join(tokens)] for i, tokens in enumerate(texts)} for texts in (references, captions))
    overall, each = Meteor().compute_score(wanted, own)
    return overall, each
