"""ONNX Runtime, kept from reporting its use to its makers, which it does by default."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

CPU = "CPUExecutionProvider"
# Not Core ML: every Mac has it, and it would hand each attention layer back to the processor.
GPU_PROVIDERS = ("CUDAExecutionProvider", "ROCMExecutionProvider", "DmlExecutionProvider")

_NO_TELEMETRY = "ORT_DISABLE_TELEMETRY"
_LOG_ONLY_FATAL = 4


@contextmanager
def _without_telemetry() -> Iterator[None]:
    """The runtime reads the variable once, as it is imported. The host program's environment is then put back."""
    is_ours = _NO_TELEMETRY not in os.environ
    os.environ.setdefault(_NO_TELEMETRY, "1")
    try:
        yield
    finally:
        if is_ours:
            del os.environ[_NO_TELEMETRY]


with _without_telemetry():
    import onnxruntime


def installed_gpu() -> str | None:
    """The provider of a GPU build of the runtime, if that is the one installed."""
    return next((name for name in GPU_PROVIDERS if name in onnxruntime.get_available_providers()), None)


class Session:
    """A graph with its weights. Each run takes one thread, and any number may go on at once."""

    def __init__(self, graph: Path, weights: Mapping[str, NDArray[Any]], provider: str) -> None:
        options = onnxruntime.SessionOptions()
        # Threads that share one run wait for the slowest, so a busy core would hold back all the others.
        options.intra_op_num_threads = 1
        options.log_severity_level = _LOG_ONLY_FATAL
        if provider == CPU:
            # The graphs are fused already, and the runtime's fusion of sums with normalization is ten times slower.
            options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        # The runtime does not promise to copy them, so they must live as long as it does.
        self._weights = [onnxruntime.OrtValue.ortvalue_from_numpy(tensor) for tensor in weights.values()]
        options.add_external_initializers(list(weights), self._weights)
        self._session = onnxruntime.InferenceSession(graph.read_bytes(), options, [provider], enable_fallback=False)
        self.provider: str = self._session.get_providers()[0]
        """The processor's, if the one asked for could not start."""

    def run(self, **inputs: NDArray[Any]) -> NDArray[Any]:
        output: NDArray[Any] = self._session.run(None, inputs)[0]
        return output
