"""A few documents that stand for many."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from rdfkbc.rdf.terms import digest

Item = TypeVar("Item")


def sample(
    items: Sequence[Item], count: int, name: Callable[[Item], str], size: Callable[[Item], int]
) -> tuple[list[Item], float]:
    """The same choice in every run, and its share of the whole size."""
    chosen = sorted(items, key=lambda item: digest(name(item)))[:count]
    return chosen, (sum(map(size, chosen)) + 1) / (sum(map(size, items)) + 1)
