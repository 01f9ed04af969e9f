"""The paper's frozen visual encoder: a ResNet's last feature map, pooled to 14 × 14 regions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from geocap.captioner.subject.tower.hub import model_files
from geocap.support.errors import ModelError, first_line
from geocap.support.extras import needs_extra

_JOB = "the paper's picture encoder"

with needs_extra("paper", _JOB):
    import torch

PICTURE_SIZE = 256
GRID = 14

_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class RegionEncoder:
    def __init__(self, name: str) -> None:
        """`name` is "torchvision:resnet101" or the like, or a ResNet on Hugging Face such as "microsoft/resnet-50"."""
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        source, _, architecture = name.partition(":")
        body = _from_torchvision(architecture) if source == "torchvision" else _from_hub(name)
        self._body = body.to(self._device).eval()
        self.channels = self.encode([Image.new("RGB", (8, 8))]).shape[-1]

    def encode(self, pictures: Sequence[Image.Image]) -> NDArray[np.float32]:
        pixels = np.stack([np.asarray(picture.resize((PICTURE_SIZE, PICTURE_SIZE))) for picture in pictures])
        batch = torch.as_tensor((pixels / 255 - _MEAN) / _DEVIATION, dtype=torch.float32, device=self._device)
        with torch.no_grad():
            output = self._body(batch.permute(0, 3, 1, 2))
            regions = torch.nn.functional.adaptive_avg_pool2d(getattr(output, "last_hidden_state", output), GRID)
        return np.asarray(regions.flatten(2).transpose(1, 2).cpu().numpy())


def _from_torchvision(architecture: str) -> Any:
    try:
        with needs_extra("paper", _JOB):
            import torchvision

        resnet = torchvision.models.get_model(architecture, weights="IMAGENET1K_V1")
    except (ImportError, RuntimeError, OSError, ValueError, KeyError) as error:
        raise ModelError(
            f"cannot load torchvision's {architecture} ({first_line(error)}); "
            "connect once, or use the encoder microsoft/resnet-50"
        ) from None
    return torch.nn.Sequential(*list(resnet.children())[:-2])


def _from_hub(name: str) -> Any:
    with needs_extra("paper", _JOB):
        import transformers

    folder = model_files(name, "main", ("config.json", "model.safetensors"), "about 100 MB")
    if transformers.AutoConfig.from_pretrained(folder).model_type != "resnet":
        raise ModelError(f"{name} is not a ResNet; use one such as microsoft/resnet-50")
    return transformers.ResNetModel.from_pretrained(folder)
