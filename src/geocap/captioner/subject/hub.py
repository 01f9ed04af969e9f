"""Pretrained weights from Hugging Face. Once they are cached, no request is made."""

from collections.abc import Sequence
from pathlib import Path

from geocap.support.errors import ModelError, first_line
from geocap.support.progress import log


def model_files(model: str, revision: str, names: Sequence[str], size: str) -> Path:
    """The folder that holds these files of `model`, downloading them the first time."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = [try_to_load_from_cache(model, name, revision=revision) for name in names]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    log.info(f"Downloading the picture model {model} ({size}), once")
    try:
        paths = [hf_hub_download(model, name, revision=revision) for name in names]
    except Exception as error:  # the client passes on its HTTP library's errors as they are
        raise ModelError(
            f"cannot download {model} ({first_line(error.__cause__ or error)}); "
            "connect to the internet once, or caption only the place"
        ) from None
    return Path(paths[0]).parent
