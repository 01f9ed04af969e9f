"""The judge's words, with static vectors distilled from a sentence encoder."""

from collections import Counter

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from geocap.summarizer.analysis.lexicon import CLASSES, VECTOR_STEPS, Lexicon, tokenize

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"
WORDS = 20_000
DIMENSIONS = 64


def build_lexicon(texts):
    """Counts each word once a text, so that one long article cannot bring in its own names."""
    counts = Counter(word for text in texts for word in sorted({token.lower() for token in tokenize(text)[1:-1]}))
    words = [word for word, _ in counts.most_common() if not word[0].isdigit()][: WORDS - len(CLASSES)]
    vectors = np.vstack([np.zeros((len(CLASSES), DIMENSIONS)), principal_components(embed(words))])
    # Rounded as they are stored.
    return Lexicon([*CLASSES, *words], (np.round(vectors * VECTOR_STEPS) / VECTOR_STEPS).astype(np.float32))


@torch.inference_mode()
def embed(words):
    tokenizer, model = AutoTokenizer.from_pretrained(TEACHER), AutoModel.from_pretrained(TEACHER).eval()
    parts = []
    for start in range(0, len(words), 512):
        batch = tokenizer(words[start : start + 512], padding=True, return_tensors="pt")
        mask = batch.attention_mask[..., None]
        parts.append((model(**batch).last_hidden_state * mask).sum(1) / mask.sum(1))
    return torch.nn.functional.normalize(torch.cat(parts)).numpy()


def principal_components(vectors):
    centred = vectors - vectors.mean(0)
    _, axes = np.linalg.eigh(centred.T @ centred)
    reduced = centred @ axes[:, : -DIMENSIONS - 1 : -1]
    return reduced / np.linalg.norm(reduced, axis=1, keepdims=True)
