"""A curator's way through the queue. Decisions are kept with the store; skips last as long as the server."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from rdfkbc.review.api import Review
from rdfkbc.review.decision import Decision
from rdfkbc.review.queue import Item

_BATCH = 50  # ranking reads all the results, so it is not done for each key


class Step(NamedTuple):
    item: Item
    decision: Decision | None
    """`None` for a skip."""


class Place(NamedTuple):
    item: Item | None
    waiting: int
    skipped: int
    last: Step | None


class ReviewState:
    """Each step names its fact, so a key that is pressed twice never decides a fact that was not shown."""

    def __init__(self, review: Review) -> None:
        self._review = review
        self._generation: Path | None = None
        self._items: list[Item] = []
        self._beyond = 0
        """How many facts wait behind `_items`."""
        self._steps: list[Step] = []

    def place(self, generation: Path) -> Place:
        while self._items and self._review.decision_on(self._items[0].fact):
            del self._items[0]  # It was decided elsewhere meanwhile.
        skipped = {step.item.fact.iri for step in self._steps if not step.decision}
        if not self._items or generation != self._generation:
            queue = self._review.queue(limit=_BATCH + len(skipped))
            self._items = [item for item in queue.items if item.fact.iri not in skipped]
            self._generation, self._beyond = generation, queue.waiting - len(queue.items)
        last = self._steps[-1] if self._steps else None
        return Place(next(iter(self._items), None), len(self._items) + self._beyond, len(skipped), last)

    def decide(self, fact: str, verdict: Callable[[str], Decision]) -> None:
        self._leave(fact, verdict(fact))

    def skip(self, fact: str) -> None:
        self._leave(fact, None)

    def undo(self, fact: str) -> None:
        if self._steps and self._steps[-1].item.fact.iri == fact:
            item, decision = self._steps.pop()
            if decision and self._review.decision_on(item.fact):
                self._review.undo(decision.id)
            self._items.insert(0, item)

    def revisit(self) -> None:
        """Put the skipped facts back."""
        self._steps, self._items = [step for step in self._steps if step.decision], []

    def _leave(self, fact: str, decision: Decision | None) -> None:
        self._steps += [Step(item, decision) for item in self._items if item.fact.iri == fact]
        self._items = [item for item in self._items if item.fact.iri != fact]
