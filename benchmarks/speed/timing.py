"""Timings beside their peers', and the table of them."""

import time
from collections.abc import Callable, Iterable, Sequence
from statistics import median
from typing import NamedTuple


class Timing(NamedTuple):
    what: str
    seconds: float
    megabytes: float
    peer: str
    peer_seconds: float


def in_turns(rounds: Iterable[Sequence[Callable[[], object]]], run: int = 1) -> list[float]:
    """The median seconds of each contender. They take turns of `run` rounds, so that other load hits them alike."""
    contenders = list(zip(*rounds, strict=True))
    times: list[list[float]] = [[] for _ in contenders]
    for first in range(0, len(contenders[0]), run):
        for calls, own in zip(contenders, times, strict=True):
            for call in calls[first : first + run]:
                started = time.perf_counter()
                call()
                own.append(time.perf_counter() - started)
    return list(map(median, times))


def table(small: Sequence[Timing], large: Sequence[Timing]) -> str:
    """As Markdown."""
    rows = [["", "Beside", "Small", "Ratio", "MB", "Large", "Ratio", "MB"], ["---"] * 8]
    by_size = [{each.what: each for each in timings} for timings in (small, large)]
    for what, first in (by_size[0] | by_size[1]).items():
        rows.append([what, first.peer, *(cell for timings in by_size for cell in _cells(timings.get(what)))])
    return "\n".join(f"| {' | '.join(row)} |".replace(" --- ", "---") for row in rows)


def _cells(timing: Timing | None) -> list[str]:
    if timing is None:
        return ["", "", ""]
    seconds = timing.seconds
    duration = f"{1000 * seconds:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"
    return [duration, f"{seconds / timing.peer_seconds:.2f}", f"{timing.megabytes:,.0f}"]
