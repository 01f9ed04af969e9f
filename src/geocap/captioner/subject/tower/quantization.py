"""From the published tensors to those that the graphs take."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Tensor = tuple[str, NDArray[Any]]

_LARGEST_INT8 = 127


def float_weights(published: Iterable[Tensor]) -> Iterator[Tensor]:
    """Each linear layer gets a `matrix` of inputs by outputs. The pooling head's three in one are parted."""
    for name, tensor in published:
        if name.startswith("head.attention.in_proj_"):
            names = (name.replace("in_proj_", f"{part}_proj.") for part in "qkv")
            yield from float_weights(zip(names, np.split(tensor, 3), strict=True))
        elif name.endswith(("_proj.weight", ".fc1.weight", ".fc2.weight")):
            yield name.replace(".weight", ".matrix"), np.ascontiguousarray(tensor.T)
        else:
            yield name, tensor


def int8_weights(published: Iterable[Tensor]) -> Iterator[Tensor]:
    """The same with each matrix in 8 bits, and a `scale` for each of its outputs."""
    for name, tensor in float_weights(published):
        if name.endswith(".matrix"):
            scale = np.abs(tensor).max(axis=0) / _LARGEST_INT8
            yield name, np.rint(tensor / scale).astype(np.int8)
            yield name.replace(".matrix", ".scale"), scale
        else:
            yield name, tensor
