"""The pretrained image encoder."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from geocap.captioner.subject.tower.layout import PICTURE_SIZE
from geocap.captioner.subject.tower.runtime import CPU, Session, installed_gpu
from geocap.captioner.subject.tower.weights import load_float, load_int8
from geocap.support.errors import first_line
from geocap.support.executor import on_threads
from geocap.support.progress import log

FLOAT_GRAPH = Path(__file__).parents[1] / "data" / "tower-float32.onnx"
INT8_GRAPH = FLOAT_GRAPH.with_name("tower-int8.onnx")

# One for each core, up to a batch.
_MOST_RUNS_AT_ONCE = 8


class ImageEncoder:
    """SigLIP 2's image tower: in float32 on a GPU, else in 8 bits, which is three times as fast on a processor."""

    def __init__(self, home: Path) -> None:
        gpu = installed_gpu()
        on_gpu = _start_on_gpu(gpu, home) if gpu else None
        self._session = on_gpu or Session(INT8_GRAPH, load_int8(home), CPU)
        # DirectML allows only one run at a time.
        self._runs_at_once = 1 if on_gpu else _MOST_RUNS_AT_ONCE

    def embed(self, pictures: Sequence[Image.Image]) -> NDArray[np.float32]:
        """One unit vector for each RGB picture. It does not depend on the other pictures."""
        return np.stack(on_threads(self._embed_one, pictures, most=self._runs_at_once))

    def _embed_one(self, picture: Image.Image) -> NDArray[np.float32]:
        pixels = np.asarray(picture.resize((PICTURE_SIZE, PICTURE_SIZE), Image.Resampling.BILINEAR), np.float32)
        pooled = self._session.run(pixels=pixels.transpose(2, 0, 1)[None] / 127.5 - 1).ravel()
        return np.asarray(pooled / np.linalg.norm(pooled))


def _start_on_gpu(provider: str, home: Path) -> Session | None:
    """None where the GPU build is installed without a GPU or its libraries."""
    weights = load_float(home)
    try:
        session = Session(FLOAT_GRAPH, weights, provider)
    except Exception as error:  # the runtime's errors have no common class
        cause = first_line(error)
    else:
        if session.provider == provider:
            return session
        cause = "it did not start"
    log.warning(f"Going on without the GPU: ONNX Runtime cannot use {provider} ({cause})")
    return None
