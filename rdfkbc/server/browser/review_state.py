"""Curators' ways through the queue. Decisions are kept with the store; skips last as long as the server.

Each step names the one before it, and a tab knows only its last. So tabs share the queue, but not what they undo.
"""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from rdfkbc.errors import KbcError
from rdfkbc.results.facts import Fact
from rdfkbc.review.decision import Decision
from rdfkbc.review.queue import Item
from rdfkbc.server.browser.site import Site, Version

_BATCH = 50  # ranking reads all the results, so it is not done for each key


class Step(NamedTuple):
    id: str
    previous: str
    item: Item
    decision: Decision | None
    """`None` for a skip."""


class Place(NamedTuple):
    item: Item | None
    waiting: int
    skipped: int
    last: Step | None


class AlreadyDecided(KbcError):
    def __init__(self, decision: Decision) -> None:
        verdict = "accepted" if decision.accepted else "rejected"
        super().__init__(f"{decision.label} is already decided, and stays {verdict}. Undo that to decide otherwise.")


class ReviewState:
    """Each step names its fact, so a key that is pressed twice never decides a fact that was not shown."""

    def __init__(self, site: Site) -> None:
        self._site, self._review = site, site.kb.review
        self._version: Version | None = None
        """Of the store, as `_items` reflects it."""
        self._items: list[Item] = []
        self._beyond = 0
        """How many facts wait behind `_items`."""
        self._skipped: set[str] = set()
        self._steps: dict[str, Step] = {}

    def place(self, last: str) -> Place:
        version = self._site.version()
        if version != self._version or (self._beyond and not self._items):
            queue = self._review.queue(limit=_BATCH + len(self._skipped))
            self._items = [item for item in queue.items if item.fact.iri not in self._skipped]
            self._version, self._beyond = version, queue.waiting - len(queue.items)
        step = self._steps.get(last)
        while step and not self._stands(step):
            step = self._steps.get(step.previous)
        return Place(next(iter(self._items), None), len(self._items) + self._beyond, len(self._skipped), step)

    def leave(self, last: str, fact: Fact, verdict: Callable[[], Decision] | None) -> str:
        """Decide the fact, or skip it. Returns the tab's new last step."""
        if decision := self._review.decision_on(fact):
            raise AlreadyDecided(decision)
        if not verdict and fact.iri in self._skipped:
            return last
        item = next((item for item in self._items if item.fact.iri == fact.iri), Item(fact, ""))
        with self._keeping_the_order():
            step = Step(secrets.token_hex(8), last, item, verdict() if verdict else None)
        (self._skipped.discard if verdict else self._skipped.add)(fact.iri)
        self._steps[step.id] = step
        self._items = [each for each in self._items if each is not item]
        return step.id

    def undo(self, last: str) -> str:
        if not (step := self._steps.get(last)):
            raise KbcError("This tab has no step to undo. The page Decisions can undo any decision.")
        if not self._stands(step):
            raise KbcError(
                f"Nothing was undone: the step on {step.item.fact} has been taken back or changed elsewhere."
            )
        if step.decision:
            with self._keeping_the_order():
                self._review.undo(step.decision.id)
        self._skipped.discard(step.item.fact.iri)
        self._items.insert(0, step.item)
        return step.previous

    def revisit(self) -> None:
        """Put the skipped facts back."""
        self._skipped, self._version = set(), None

    def forget_the_order(self) -> None:
        self._version = None

    def _stands(self, step: Step) -> bool:
        is_taken = bool(step.decision) or step.item.fact.iri in self._skipped
        return is_taken and self._review.decision_on(step.item.fact) == step.decision

    @contextmanager
    def _keeping_the_order(self) -> Iterator[None]:
        """A change that is made here needs no new ranking, unlike one from elsewhere."""
        is_current = self._version == self._site.version()
        yield
        if is_current:
            self._version = self._site.version()
