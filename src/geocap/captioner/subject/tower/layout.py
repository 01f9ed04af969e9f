"""The pretrained image tower of SigLIP 2: which weights they are, and how they lie in the published file."""

import hashlib
import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

ENCODER = "google/siglip2-base-patch16-224"
# The shipped embeddings, and the range below, belong to exactly these weights.
ENCODER_REVISION = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
WEIGHTS_FILE = "model.safetensors"
# The image tower is the last quarter of that file; the rest is the text tower.
TOWER_START = 1_129_264_008
TOWER_BYTES = 371_536_896
TOWER_SHA256 = "18961e504f32bb65c0c1bb0ae3d0b23b7b2d587c733644d3df1be655b4a52fb5"

PICTURE_SIZE = 224
PATCH = 16
TOKENS = (PICTURE_SIZE // PATCH) ** 2
WIDTH = 768
HEADS = 12
LAYERS = tuple(f"encoder.layers.{number}" for number in range(12))

_HIDDEN = 4 * WIDTH
_BLOCK_BYTES = 2**22


class TowerFile(NamedTuple):
    """A file that holds the tower's weights from the byte `start` on."""

    path: Path
    start: int = 0

    def is_intact(self) -> bool:
        checksum = hashlib.sha256()
        try:
            with self.path.open("rb") as stream:
                stream.seek(self.start)
                while block := stream.read(_BLOCK_BYTES):
                    checksum.update(block)
        except OSError:
            return False
        return checksum.hexdigest() == TOWER_SHA256

    def tensors(self) -> Iterator[tuple[str, NDArray[np.float32]]]:
        """One at a time, and not mapped: the published file would take most of a 2 GB address space."""
        with self.path.open("rb") as stream:
            stream.seek(self.start)
            for name, shape in sorted(tensor_shapes().items()):
                yield name, np.fromfile(stream, "<f4", math.prod(shape)).reshape(shape)


def tensor_shapes() -> dict[str, tuple[int, ...]]:
    """By their published names, less "vision_model.". The file holds them in the order of those names."""
    modules: dict[str, tuple[int, ...]] = {
        "embeddings.patch_embedding": (WIDTH, 3, PATCH, PATCH),
        "post_layernorm": (WIDTH,),
        "head.attention.out_proj": (WIDTH, WIDTH),
        "head.layernorm": (WIDTH,),
    }
    for layer in LAYERS:
        modules |= {f"{layer}.layer_norm{number}": (WIDTH,) for number in (1, 2)}
        modules |= {f"{layer}.self_attn.{part}_proj": (WIDTH, WIDTH) for part in ("q", "k", "v", "out")}
    for block in (*LAYERS, "head"):
        modules |= {f"{block}.mlp.fc1": (_HIDDEN, WIDTH), f"{block}.mlp.fc2": (WIDTH, _HIDDEN)}
    return {
        **{f"{name}.weight": shape for name, shape in modules.items()},
        **{f"{name}.bias": shape[:1] for name, shape in modules.items()},
        "embeddings.position_embedding.weight": (TOKENS, WIDTH),
        "head.attention.in_proj_weight": (3 * WIDTH, WIDTH),
        "head.attention.in_proj_bias": (3 * WIDTH,),
        "head.probe": (1, 1, WIDTH),
    }
