"""The pretrained image encoder. Importing this module imports torch."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from safetensors import SafetensorError, safe_open
from torch.nn import functional

from geocap.captioner.subject.hub import model_files
from geocap.captioner.subject.vocabulary import ENCODER, ENCODER_REVISION, PICTURE_SIZE
from geocap.support.errors import ModelError, first_line

_TOWER = "vision_model."
_LAYERS, _HEADS, _PATCH = 12, 12, 16


class ImageEncoder:
    """SigLIP 2's image tower, run straight from its weights: importing transformers takes longer than 20 photos."""

    def __init__(self) -> None:
        folder = model_files(ENCODER, ENCODER_REVISION, ("config.json", "model.safetensors"), "1.5 GB")
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self.precision = _precision(self._device)
        try:
            with safe_open(folder / "model.safetensors", "pt") as stored:
                self._weights = {
                    name.removeprefix(_TOWER): stored.get_tensor(name).to(self._device, self.precision)
                    for name in stored.keys()  # noqa: SIM118
                    if name.startswith(_TOWER)
                }
        except (OSError, SafetensorError) as error:
            raise ModelError(
                f"the picture model is damaged ({first_line(error)}); delete {folder.parents[1]}"
            ) from None

    @torch.inference_mode()
    def embed(self, pictures: Sequence[Image.Image]) -> NDArray[np.float32]:
        """One unit vector for each RGB picture."""
        size = PICTURE_SIZE, PICTURE_SIZE
        pixels = np.stack([np.asarray(picture.resize(size, Image.Resampling.BILINEAR)) for picture in pictures])
        batch = (torch.from_numpy(pixels).to(self._device).permute(0, 3, 1, 2) / 127.5 - 1).to(self.precision)
        patches = functional.conv2d(batch, *self._pair("embeddings.patch_embedding"), stride=_PATCH)
        tokens = patches.flatten(2).transpose(1, 2) + self._weights["embeddings.position_embedding.weight"]
        for layer in (f"encoder.layers.{number}" for number in range(_LAYERS)):
            normal = self._normalize(f"{layer}.layer_norm1", tokens)
            attended = _attend(*(self._linear(f"{layer}.self_attn.{part}_proj", normal) for part in "qkv"))
            tokens = tokens + self._linear(f"{layer}.self_attn.out_proj", attended)
            tokens = tokens + self._feed(f"{layer}.mlp", self._normalize(f"{layer}.layer_norm2", tokens))
        pooled = self._pool(self._normalize("post_layernorm", tokens))
        return np.asarray(functional.normalize(pooled.float()).cpu().numpy())

    def _pool(self, tokens: torch.Tensor) -> torch.Tensor:
        """One learned query attends over the patches."""
        inputs = self._weights["head.probe"].expand(len(tokens), -1, -1), tokens, tokens
        weights, biases = (self._weights[f"head.attention.in_proj_{part}"].chunk(3) for part in ("weight", "bias"))
        pooled = self._linear("head.attention.out_proj", _attend(*map(functional.linear, inputs, weights, biases)))
        return (pooled + self._feed("head.mlp", self._normalize("head.layernorm", pooled)))[:, 0]

    def _feed(self, name: str, values: torch.Tensor) -> torch.Tensor:
        return self._linear(f"{name}.fc2", functional.gelu(self._linear(f"{name}.fc1", values), approximate="tanh"))

    def _linear(self, name: str, values: torch.Tensor) -> torch.Tensor:
        return functional.linear(values, *self._pair(name))

    def _normalize(self, name: str, values: torch.Tensor) -> torch.Tensor:
        return functional.layer_norm(values, values.shape[-1:], *self._pair(name), eps=1e-6)

    def _pair(self, name: str) -> tuple[torch.Tensor, torch.Tensor]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]


def _attend(queries: torch.Tensor, keys: torch.Tensor, values: torch.Tensor) -> torch.Tensor:
    queries, keys, values = (
        torch.unflatten(part, -1, (_HEADS, -1)).transpose(1, 2) for part in (queries, keys, values)
    )
    return functional.scaled_dot_product_attention(queries, keys, values).transpose(1, 2).flatten(2)


def _precision(device: str) -> torch.dtype:
    """bfloat16 is about twice as fast on a processor that has instructions for it, and far slower on others."""
    abilities = torch.cpu.get_capabilities()
    is_native = abilities.get("avx512_bf16") or abilities.get("amx_bf16")
    return torch.bfloat16 if device == "cpu" and is_native else torch.float32
