"""The training loop: three summed losses, early stopping, and a checkpoint after every epoch."""

import json
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from geocap.captioner.models.network import START, Config, Inputs, Network
from geocap.captioner.training.samples import Arrays
from geocap.support.files import replacing
from geocap.support.progress import log, progress

Weights = dict[str, torch.Tensor]
Regions = Callable[[Any], Any]
"""From the `picture` numbers of some samples to their encoded regions."""

_MAX_GRADIENT_NORM = 5.0


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """The defaults are those of the paper's appendix A."""

    epochs: int = 120
    patience: int = 20
    batch_size: int = 32
    learning_rate: float = 4e-4
    decay: float = 1.0
    """The learning rate is multiplied by this after each epoch."""
    dropout: float = 0.5
    seed: int = 0


def device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def initial_weights(config: Config, seed: int) -> Weights:
    generator = torch.Generator().manual_seed(seed)
    weights = {}
    for name, shape in config.shapes().items():
        bound = 0 if name.endswith(".bias") else math.sqrt(3 / shape[0]) if "." in name else 0.1
        weights[name] = (2 * torch.rand(shape, generator=generator) - 1) * bound
    return weights


@contextmanager
def _reproducibly() -> Iterator[None]:
    """Leaves torch's seed and settings as the host program had them."""
    was_deterministic = torch.are_deterministic_algorithms_enabled()
    # Otherwise threads add up the gradients of looked-up rows in any order, and a seed would not fix the result.
    torch.use_deterministic_algorithms(device() == "cpu")
    try:
        with torch.random.fork_rng():
            yield
    finally:
        torch.use_deterministic_algorithms(was_deterministic)


@_reproducibly()
def fit(
    config: Config,
    weights: Weights,
    train: Arrays,
    dev: Arrays,
    schedule: Schedule,
    checkpoint: Path,
    regions: Regions | None = None,
) -> tuple[Weights, float]:
    """The weights with the lowest loss on `dev`, and that loss. Carries on from `checkpoint` if it exists."""
    live = {name: value.clone().to(device()).requires_grad_() for name, value in weights.items()}
    network, optimizer = Network(config, live, torch), torch.optim.Adam(live.values())
    best, story = weights, {"epoch": 0, "best_epoch": 0, "best_loss": math.inf}
    if checkpoint.exists():
        best, story = _restore(checkpoint, live, optimizer)
        log.info(f"Resuming after epoch {story['epoch']}")
    while story["epoch"] < schedule.epochs and story["epoch"] - story["best_epoch"] < schedule.patience:
        epoch = story["epoch"] = int(story["epoch"]) + 1
        # Seeded by epoch, so a resumed run ends with the same weights as an unbroken one.
        torch.manual_seed(schedule.seed * 100_003 + epoch)
        optimizer.param_groups[0]["lr"] = schedule.learning_rate * schedule.decay ** (epoch - 1)
        order = torch.randperm(len(train["tokens"])).numpy()
        steps = math.ceil(len(order) / schedule.batch_size)
        for batch in progress(_batches(train, order, schedule.batch_size, regions), f"Epoch {epoch}", "batches", steps):
            optimizer.zero_grad()
            loss(network, batch, schedule.dropout).backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(live.values(), _MAX_GRADIENT_NORM)
            optimizer.step()
        with torch.no_grad():
            # Mixed, since a batch of one kind of sample may have so few words that one of them decides its mean.
            mixed = np.random.default_rng(0).permutation(len(dev["tokens"]))
            batches = _batches(dev, mixed, schedule.batch_size, regions)
            dev_loss = sum(float(loss(network, batch)) * len(batch["tokens"]) for batch in batches) / len(dev["tokens"])
        log.info(f"Epoch {epoch}: validation loss {dev_loss:.4f}")
        if dev_loss < story["best_loss"]:
            best = {name: value.detach().cpu().clone() for name, value in live.items()}
            story |= {"best_epoch": epoch, "best_loss": dev_loss}
        _save(checkpoint, live, best, optimizer, story)
    return best, story["best_loss"]


def loss(network: Network, batch: Weights, dropout: float = 0.0) -> torch.Tensor:
    """The sum of the mean cross entropies for words, names and the choice between them."""
    types, config = batch["types"].long(), network.config
    scene, state = network.start(
        Inputs(batch["measures"], types.clamp(0), types >= 0, batch["subject"], batch.get("regions"))
    )
    tokens = batch["tokens"][:, : int((batch["tokens"][..., 2:4].sum((0, 2)) > 0).nonzero().max()) + 1]
    is_name, number, weight, mask_weight = tokens.unbind(-1)
    is_name, number = is_name.bool(), number.long()
    previous = torch.zeros_like(is_name[:, 0]), torch.full_like(number[:, 0], config.words.index(START))
    words, names, masks = [], [], []
    for t in range(tokens.shape[1]):
        state = network.step(scene, state, network.embed(scene, *previous))
        hidden = torch.nn.functional.dropout(state.hidden, dropout)
        previous = named, target = is_name[:, t], number[:, t]
        words.append(network.word_log_probabilities(hidden).gather(1, (target * ~named)[:, None]))
        if config.geography:
            names.append(network.name_log_probabilities(scene, hidden).gather(1, (target * named)[:, None]))
            masks.append(network.mask_log_probabilities(hidden).gather(1, named.long()[:, None]))
    parts = (words, weight * ~is_name), (names, weight * is_name), (masks, mask_weight)
    return torch.stack([-(torch.cat(own, 1) * w).sum() / w.sum().clamp(1) for own, w in parts if own]).sum()


def _batches(arrays: Arrays, order: Any, size: int, regions: Regions | None) -> Iterator[Weights]:
    for start in range(0, len(order), size):
        batch = {name: values[order[start : start + size]] for name, values in arrays.items()}
        if regions:
            batch["regions"] = regions(batch["picture"])
        yield {name: torch.as_tensor(values, device=device()) for name, values in batch.items()}


def _save(path: Path, live: Weights, best: Weights, optimizer: torch.optim.Adam, story: dict[str, float]) -> None:
    tensors = {f"best/{name}": value for name, value in best.items()}
    for name, value in live.items():
        tensors |= {f"live/{name}": value.detach()} | {f"{key}/{name}": v for key, v in optimizer.state[value].items()}
    with replacing(path) as scratch:
        save_file(tensors, scratch, {"story": json.dumps(story)})


def _restore(path: Path, live: Weights, optimizer: torch.optim.Adam) -> tuple[Weights, dict[str, float]]:
    tensors = load_file(path)
    for name, value in live.items():
        value.data.copy_(tensors[f"live/{name}"])
        if f"step/{name}" in tensors:
            moments = {key: tensors[f"{key}/{name}"].to(value.device) for key in ("exp_avg", "exp_avg_sq")}
            optimizer.state[value] = {"step": tensors[f"step/{name}"], **moments}
    with safe_open(path, "pt") as stored:
        return {name: tensors[f"best/{name}"] for name in live}, json.loads(stored.metadata()["story"])
