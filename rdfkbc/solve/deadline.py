"""The only clock in the solver."""

import math
import time


class Deadline:
    """A moment some seconds from now, or never."""

    def __init__(self, seconds: float | None) -> None:
        self._start, self._seconds = time.monotonic(), math.inf if seconds is None else seconds
        self.exists = self._seconds < math.inf

    def elapsed(self) -> float:
        return time.monotonic() - self._start

    def remaining(self) -> float:
        return self._seconds - self.elapsed()

    def used(self) -> float:
        """The share of the time that has gone."""
        return self.elapsed() / self._seconds if self._seconds > 0 else 1

    def passed(self) -> bool:
        return self.used() >= 1

    def share(self, share: float) -> "Deadline":
        """An earlier deadline, after this share of the remaining time."""
        return Deadline(share * self.remaining())
