"""Embed the prompts for subjects, conditions and keywords, so that captioning never loads the text tower."""

import numpy as np
import torch
from transformers import AutoTokenizer, SiglipTextModel

from geocap.captioner.subject.prompts import EMBEDDINGS_FILE
from geocap.captioner.subject.reader import ensembles_checksum, every_ensemble
from geocap.captioner.subject.tower.layout import ENCODER, ENCODER_REVISION


def embed(texts):
    tokenizer = AutoTokenizer.from_pretrained(ENCODER, revision=ENCODER_REVISION)
    tower = SiglipTextModel.from_pretrained(ENCODER, revision=ENCODER_REVISION).eval()
    # The model was trained on lower-case text padded to 64 tokens, and pools the last position.
    tokens = tokenizer([text.lower() for text in texts], padding="max_length", max_length=64, return_tensors="pt")
    with torch.inference_mode():
        vectors = torch.cat([tower(input_ids=batch).pooler_output for batch in tokens.input_ids.split(32)])
    return torch.nn.functional.normalize(vectors).numpy()


def average(vectors):
    total = np.sum(vectors, axis=0)
    return (total / np.linalg.norm(total)).astype(np.float16)


def main():
    tables = every_ensemble()
    texts = sorted({text for ensembles in tables.values() for ensemble in ensembles for text in ensemble})
    vectors = dict(zip(texts, embed(texts), strict=True))
    rows = {
        name: np.stack([average([vectors[text] for text in ensemble]) for ensemble in ensembles])
        for name, ensembles in tables.items()
    }
    np.savez(EMBEDDINGS_FILE, checksum=ensembles_checksum(), **rows)
    print(f"{len(texts)} texts")


if __name__ == "__main__":
    main()
