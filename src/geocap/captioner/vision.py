"""The pretrained image encoder. Importing this module imports torch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image

from geocap.captioner.hub import model_files
from geocap.captioner.subjects import ENCODER, ENCODER_REVISION, PICTURE_SIZE
from geocap.support.errors import ModelError, first_line


class ImageEncoder:
    def __init__(self) -> None:
        folder = model_files(ENCODER, ENCODER_REVISION, ("config.json", "model.safetensors"), "1.5 GB")
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._tower = _load_image_tower(folder).to(self._device).eval()

    def embed(self, pictures: Sequence[Image.Image]) -> NDArray[np.float32]:
        """One unit vector for each RGB picture."""
        size = PICTURE_SIZE, PICTURE_SIZE
        pixels = np.stack([np.asarray(picture.resize(size, Image.Resampling.BILINEAR)) for picture in pictures])
        batch = torch.from_numpy(pixels).to(self._device).permute(0, 3, 1, 2).float() / 127.5 - 1
        with torch.inference_mode():
            vectors = self._tower(pixel_values=batch).pooler_output
        return np.asarray(torch.nn.functional.normalize(vectors).cpu().numpy())


def _load_image_tower(folder: Path) -> Any:
    import transformers

    # It would list every weight of the text tower as unused.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return transformers.SiglipVisionModel.from_pretrained(folder, local_files_only=True)
    except Exception as error:  # safetensors and transformers share no error class
        raise ModelError(f"the picture model is damaged ({first_line(error)}); delete {folder.parents[1]}") from None
