"""What a training run returns."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Trained:
    path: Path
    examples: int
    validation_loss: float | None = None
