"""The training loop that all models share: AdamW, a rate that warms up and decays, and early stopping."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from random import Random
from typing import TypeVar

import torch
from torch import Tensor, nn

from rdfkbc.progress import Progress

Batch = TypeVar("Batch")

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
HAS_BFLOAT16: bool = (
    torch.cuda.is_bf16_supported(False) if DEVICE.type == "cuda" else torch.cpu._is_avx512_bf16_supported()
)
"""Where the hardware lacks it, it is emulated, and many times slower than single precision."""

_WARM_UP = 0.08


@dataclass(frozen=True)
class Plan:
    epochs: int
    rate: float
    patience: int = 3
    """Training ends after so many epochs without a better score, but not in its first half."""
    rates: Mapping[str, float] = field(default_factory=dict)
    """Other rates, for the parameters whose names begin with these keys."""
    weight_decay: float = 0.01
    clip: float = 1.0
    mixed_precision: bool = False


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Build and fit a model within this block. The caller's own random numbers and settings are left as they were."""
    mode = torch.get_deterministic_debug_mode()
    with torch.random.fork_rng([DEVICE] if DEVICE.type == "cuda" else []):
        torch.manual_seed(seed)
        # Else threads add up the gradients of an indexed row in any order. CUDA lacks some repeatable kernels.
        torch.set_deterministic_debug_mode("error" if DEVICE.type == "cpu" else mode)
        try:
            yield
        finally:
            torch.set_deterministic_debug_mode(mode)


def mixed_precision(wanted: bool = True) -> AbstractContextManager[object]:
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=wanted and HAS_BFLOAT16)


def fit(
    model: nn.Module,
    batches: Callable[[Random], Sequence[Batch]],
    loss: Callable[[Batch], Tensor],
    score: Callable[[], float] | None,
    plan: Plan,
    progress: Progress,
    step: str,
) -> float | None:
    """Leaves the model at its best epoch, in evaluation mode, and returns that epoch's score.

    `batches` deals out one epoch. `score` is taken on held-out examples, and higher is better. Without it the last
    epoch is kept.
    """
    model.to(DEVICE)
    random = Random(int(torch.randint(2**31, ())))
    optimiser = _optimiser(model, plan)
    best, best_epoch, best_state = None, 0, {}
    for epoch in range(plan.epochs):
        model.train()
        for number, batch in enumerate(dealt := batches(random)):
            progress(step, epoch * len(dealt) + number, plan.epochs * len(dealt))
            done = (epoch + (number + 0.5) / len(dealt)) / plan.epochs
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            with mixed_precision(plan.mixed_precision):
                value = loss(batch)
            torch.autograd.backward(value)
            nn.utils.clip_grad_norm_(model.parameters(), plan.clip)
            optimiser.step()
            optimiser.zero_grad()
        model.eval()
        if score is None:
            continue
        with torch.no_grad(), mixed_precision(plan.mixed_precision):
            reached = score()
        if best is None or reached >= best:
            best, best_epoch = reached, epoch
            best_state = {name: each.detach().clone() for name, each in model.named_parameters() if each.requires_grad}
            best_state |= {name: each.clone() for name, each in model.named_buffers()}
        elif epoch - best_epoch >= plan.patience and 2 * epoch >= plan.epochs:
            break
    model.load_state_dict(best_state, strict=False)
    return best


def batches_by_length(lengths: Sequence[int], size: int, random: Random) -> list[list[int]]:
    """The indices of examples, in shuffled batches of about `size` tokens, padding included."""
    batches: list[list[int]] = []
    longest = size
    for index in sorted(range(len(lengths)), key=lambda index: lengths[index] * random.uniform(0.9, 1.1)):
        longest = max(longest, lengths[index])
        if not batches or longest * (len(batches[-1]) + 1) > size:
            batches.append([])
            longest = lengths[index]
        batches[-1].append(index)
    random.shuffle(batches)
    return batches


def _optimiser(model: nn.Module, plan: Plan) -> torch.optim.Optimizer:
    groups: dict[tuple[float, float], list[Tensor]] = {}
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            rate = next((rate for prefix, rate in plan.rates.items() if name.startswith(prefix)), plan.rate)
            groups.setdefault((rate, plan.weight_decay * (parameter.ndim > 1)), []).append(parameter)
    options = [{"params": members, "peak": rate, "weight_decay": decay} for (rate, decay), members in groups.items()]
    return torch.optim.AdamW(options, fused=True)
