"""A captioning model on disk: config.json and model.safetensors."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from geocap.captioner.models.network import Array, Config, Network
from geocap.support.errors import InputError, StoreError, first_line
from geocap.support.files import replacing

SHIPPED_MODEL = Path(__file__).parents[1] / "data" / "captioner"

_FORMAT_VERSION = 1


def save_model(folder: Path, config: Config, weights: Mapping[str, Array]) -> None:
    with replacing(folder / "model.safetensors") as scratch:
        save_file(dict(weights), scratch)
    with replacing(folder / "config.json") as scratch:
        scratch.write_text(json.dumps({"format": _FORMAT_VERSION, **vars(config)}) + "\n")


def load_model(folder: Path) -> Network:
    if not (folder / "config.json").exists():
        raise InputError(f"{folder} holds no model; give the folder that 'geocap train captioner' wrote")
    try:
        saved: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
        if saved.pop("format") > _FORMAT_VERSION:
            raise StoreError(f"{folder} was written by a newer geocap; upgrade geocap")
        config = Config(**dict[str, Any]({k: tuple(v) if isinstance(v, list) else v for k, v in saved.items()}))
        weights = load_file(folder / "model.safetensors")
        if {name: array.shape for name, array in weights.items()} != config.shapes():
            raise ValueError("the weights do not fit config.json")
    except (OSError, ValueError, KeyError, TypeError, AttributeError, SafetensorError) as error:
        raise StoreError(f"the model in {folder} is damaged ({first_line(error)}); train or copy it again") from None
    return Network(config, {name: array.astype(np.float32) for name, array in weights.items()})
