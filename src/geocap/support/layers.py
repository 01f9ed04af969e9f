"""What the caption decoder and the sentence judge share. It works on NumPy's arrays and on PyTorch's."""

from collections.abc import Mapping
from typing import Any


def linear(weights: Mapping[str, Any], name: str, values: Any) -> Any:
    weight = weights[f"{name}.weight"]
    # One large product is far quicker in NumPy than a stack of small ones.
    flat = values.reshape(-1, weight.shape[0]) @ weight + weights[f"{name}.bias"]
    return flat.reshape(*values.shape[:-1], weight.shape[1])
