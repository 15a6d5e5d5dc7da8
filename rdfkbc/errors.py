"""The errors that users can put right."""

from collections.abc import Callable


class KbcError(Exception):
    """Something the user can put right. The message names the place, the cause and the remedy."""


Skip = Callable[[KbcError], None]
"""Takes note of one broken document or row, so that the others can still be read."""


def fail(problem: KbcError) -> None:
    """Skip nothing."""
    raise problem
