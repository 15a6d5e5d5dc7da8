"""What a curator can do. A decision is kept at once, and takes effect at the next `reason`."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from rdfkbc.errors import KbcError
from rdfkbc.rdf.terms import Term
from rdfkbc.rdf.vocabulary import OWL
from rdfkbc.results.facts import Fact
from rdfkbc.results.formats import QueueOrder
from rdfkbc.results.lookup import Lookup
from rdfkbc.review.addition import Side
from rdfkbc.review.decision import DECISION, ID_LENGTH, Decision
from rdfkbc.review.duplicates import Duplicate, duplicates
from rdfkbc.review.journal import Journal, record
from rdfkbc.review.queue import Queue, undecided
from rdfkbc.review.recorder import nodes_about, recording, with_counterparts, witnessed
from rdfkbc.review.sheet import follow_sheet
from rdfkbc.review.splitting import Place, Split, SplitPreview
from rdfkbc.review.terms import SHOWN_CHOICES, only
from rdfkbc.store import generations
from rdfkbc.store.snapshot import Snapshot
from rdfkbc.tables import scratch_tables

FactName = Fact | str | tuple[str, str, str]
"""A fact; its `iri`; or its subject, predicate and object as `explain` takes them."""


class Review:
    def __init__(self, root: Path, results: Callable[[], AbstractContextManager[Snapshot]]) -> None:
        self._root, self._results = root, results

    def queue(self, order: str = "useful", limit: int | None = 50, property: str | Sequence[str] = ()) -> Queue:
        """The facts that await a decision: the most `useful` first, or the accepted ones first by `confidence`."""
        if order not in list(QueueOrder) or (limit or 0) < 0:
            raise KbcError(f"A queue needs one of the orders {', '.join(QueueOrder)}, and a limit of 0 or more.")
        with self._results() as current:
            names = [property] if isinstance(property, str) else property
            properties = [term for name in names for term in Lookup(current).present(name)]
            return undecided(current, Journal(self._root).nodes(), QueueOrder(order), properties, limit)

    def accept(self, fact: FactName) -> Decision:
        """The fact holds, whatever the seed or the evidence says."""
        return self._decide(fact, accepted=True)

    def reject(self, fact: FactName) -> Decision:
        """The fact stays out, with whatever would entail it."""
        return self._decide(fact, accepted=False)

    def add(self, subject: Side, predicate: str, object: Side, document: str | None = None) -> Decision:
        """A fact that was missed. A name that nothing has makes a new entity.

        With a document's id, the sentence there that names both sides is its evidence, and a side may be a span.
        """
        with self._results() as current, recording(self._root, current) as recorder:
            return recorder.add(subject, predicate, object, document)

    def correct(
        self, fact: FactName, *, subject: str | None = None, predicate: str | None = None, object: str | None = None
    ) -> Decision:
        """Reject the fact, and add it with these parts instead. The new fact takes over its sentence."""
        with self._results() as current, recording(self._root, current) as recorder:
            wrong = _fact(current, fact)
            if isinstance(fact, tuple) and wrong.triple[0] not in recorder.lookup.things(fact[0]):
                subject, object = object, subject  # a symmetric fact was named the other way round
            return recorder.correct(wrong, subject, predicate, object)

    def merge(self, entity: str, into: str) -> Decision:
        """The two are one. A new entity gives up its IRI; two loaded ones become `owl:sameAs`."""
        return self._identify(entity, into, same=True)

    def separate(self, entity: str, other: str) -> Decision:
        """The two are not the same, whatever an earlier merge or the seed says."""
        return self._identify(entity, other, same=False)

    def split(self, entity: str, documents: str | Iterable[str] = (), mentions: Iterable[Place] = ()) -> list[Decision]:
        """These documents, and these mentions (a document's id and an offset), speak of a namesake: one new entity."""
        decisions = self._split(entity, documents, mentions).decisions()
        record(self._root, decisions)
        return decisions

    def preview_split(
        self, entity: str, documents: str | Iterable[str] = (), mentions: Iterable[Place] = ()
    ) -> SplitPreview:
        """What `split` would do to the entity's facts."""
        return self._split(entity, documents, mentions).preview()

    def duplicates(self, limit: int | None = 50, entity: str | None = None) -> list[Duplicate]:
        """The likeliest merges, of all entities or of one."""
        if (limit or 0) < 0:
            raise KbcError("A list of duplicates needs a limit of 0 or more.")
        with self._results() as current, scratch_tables() as tables:
            term = None if entity is None else _entity(Lookup(current), entity)
            return duplicates(current, tables, self.decisions(), limit, term)

    def undo(self, decision: FactName) -> Decision:
        """Take a decision back. Takes its `id`, or the fact that it is about."""
        journal = self._journal()
        if isinstance(decision, str) and ":" not in decision:
            start = DECISION.opening + decision.strip().lower().ljust(ID_LENGTH)
            nodes = {node for node in journal.nodes() if node.startswith(start)}
        else:
            with self._results() as current:
                nodes = nodes_about(current, _fact(current, decision))
        if not (found := journal.decisions(nodes)):
            raise KbcError(f"There is no decision on {decision}. `rdfkbc review list` shows them with their ids.")
        record(self._root, undone=with_counterparts(nodes, {each.node: each for each in journal.decisions()}))
        return found[0]

    def apply(self, sheet: str | os.PathLike[str]) -> tuple[list[Decision], list[Decision]]:
        """Follow the decisions and edits in an exported CSV file. Returns the decisions made and those taken back."""
        with self._results() as current, recording(self._root, current) as recorder:
            return follow_sheet(Path(sheet), recorder)

    def decisions(self) -> list[Decision]:
        return sorted(self._journal().decisions(), key=lambda decision: (decision.kind, decision.label))

    def decision_on(self, fact: Fact) -> Decision | None:
        """The decision that stands now, which the results may not know yet."""
        return self.decisions_on([fact]).get(fact.iri)

    def decisions_on(self, facts: Iterable[Fact]) -> dict[str, Decision]:
        """As `decision_on`, by each decided fact's `iri`."""
        with self._results() as current:
            owners = {node: fact.iri for fact in facts for node in nodes_about(current, fact)}
        return {owners[decision.node]: decision for decision in self._journal().decisions(owners)}

    def _journal(self) -> Journal:
        if not generations.latest(self._root):
            raise generations.missing(self._root)
        return Journal(self._root)

    def _split(self, entity: str, documents: str | Iterable[str], mentions: Iterable[Place]) -> Split:
        with self._results() as current:
            ids = [documents] if isinstance(documents, str) else documents
            return Split(current, _entity(Lookup(current), entity), ids, mentions)

    def _decide(self, name: FactName, *, accepted: bool) -> Decision:
        with self._results() as current, recording(self._root, current) as recorder:
            return recorder.decide(_fact(current, name), accepted=accepted)

    def _identify(self, one: str, other: str, *, same: bool) -> Decision:
        with self._results() as current:
            lookup = Lookup(current)
            first, second = (_entity(lookup, name) for name in (one, other))
            if first == second and not same:  # an IRI that a merge has replaced may be given back
                first, second = (only(name, lookup.called(name)) for name in (one, other))
            if first == second:
                raise KbcError(f"Both names mean {first}. Give two entities, or split this one by document.")
            label = f"{lookup.label(first)} / {lookup.label(second)}"
            decision = witnessed(current, Decision((first, OWL.sameAs, second), same, label, current.names.base))
        record(self._root, [decision])
        return decision


def _fact(current: Snapshot, name: FactName) -> Fact:
    lookup = Lookup(current)
    if isinstance(name, Fact):
        return lookup.statement(name.iri) or name  # an export spells numbers otherwise than the store
    if isinstance(name, str):
        if fact := lookup.statement(name):
            return fact
        raise KbcError(f"The results have no fact with the id {name!r}. Fetch the queue again.")
    facts = lookup.find(*name)
    if not facts:
        raise KbcError(f"{' / '.join(name)} was never proposed. `rdfkbc review add` adds a fact.")
    if len(facts) > 1:
        choices = "".join(f"\n  {' '.join(fact.triple)}" for fact in facts[:SHOWN_CHOICES])
        raise KbcError(f"{' / '.join(name)} fits {len(facts)} facts. Give the IRIs of the one that you mean:{choices}")
    return facts[0]


def _entity(lookup: Lookup, name: str) -> Term:
    if found := [term for term in lookup.present(name) if not lookup.is_vocabulary(term)]:
        return only(name, found)
    raise KbcError(f"{name!r} is a class or a property. Only entities can be merged, separated or split.")
