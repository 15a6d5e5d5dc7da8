"""The errors that users can put right."""

from collections.abc import Callable, Collection
from itertools import islice

_SHOWN = 20


class KbcError(Exception):
    """Something the user can put right. The message names the place, the cause and the remedy."""


Skip = Callable[[KbcError], None]
"""Takes note of one broken document or row, so that the others can still be read."""


def fail(problem: KbcError) -> None:
    """Skip nothing."""
    raise problem


def require_utf8(text: str, remedy: str) -> None:
    """Python lets other bytes into arguments and file names, but RDF cannot hold them."""
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise KbcError(f"{text!r:.200} is not in UTF-8. {remedy}.")


def some_of(names: Collection[str]) -> str:
    """For a message that must not fill the screen."""
    return ", ".join(islice(names, _SHOWN)) + (f" and {len(names) - _SHOWN:,} more" if len(names) > _SHOWN else "")
