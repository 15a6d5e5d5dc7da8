"""How long work tells its caller where it stands."""

from typing import Protocol


class Progress(Protocol):
    """Called with the current step and, where it can be counted, how much of it is done."""

    def __call__(self, step: str, done: int = 0, total: int | None = None) -> None: ...


class Notice(str):
    """A step that the user must get to read before it starts, however short it is."""


def silent(step: str, done: int = 0, total: int | None = None) -> None:
    """Show no progress."""
