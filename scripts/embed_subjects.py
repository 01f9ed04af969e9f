"""Embed the subject vocabulary ahead of time, so that captioning never loads the text tower."""

import numpy as np
import torch
from transformers import AutoTokenizer, SiglipTextModel

from geocap.captioner.subject.tower import ENCODER, ENCODER_REVISION
from geocap.captioner.subject.vocabulary import EMBEDDINGS_FILE, read_vocabulary


def main():
    tokenizer = AutoTokenizer.from_pretrained(ENCODER, revision=ENCODER_REVISION)
    tower = SiglipTextModel.from_pretrained(ENCODER, revision=ENCODER_REVISION).eval()
    prompts = [f"a photo of {entry.prompt}.".lower() for entry in read_vocabulary()]
    # The model was trained on lower-case text padded to 64 tokens, and pools the last position.
    tokens = tokenizer(prompts, padding="max_length", max_length=64, return_tensors="pt").input_ids
    with torch.inference_mode():
        vectors = torch.cat([tower(input_ids=batch).pooler_output for batch in tokens.split(32)])
    np.save(EMBEDDINGS_FILE, torch.nn.functional.normalize(vectors).half().numpy())
    print(f"{len(prompts)} phrases")


if __name__ == "__main__":
    main()
