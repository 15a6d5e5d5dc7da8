"""What a curator can do. A decision is kept at once, and takes effect at the next `reason`."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from urllib.parse import quote

from rdfkbc.errors import KbcError
from rdfkbc.rdf.terms import Term, digest, iri, literal, short_name, value_of
from rdfkbc.rdf.vocabulary import KBC, OWL
from rdfkbc.results.facts import Fact
from rdfkbc.results.formats import QueueOrder
from rdfkbc.results.lookup import Lookup
from rdfkbc.review.decision import DECISION, ID_LENGTH, Decision, node_for
from rdfkbc.review.journal import Journal, record
from rdfkbc.review.queue import Queue, undecided
from rdfkbc.review.sheet import read_sheet
from rdfkbc.store import generations
from rdfkbc.store.layout import document_graph
from rdfkbc.store.snapshot import Snapshot

FactName = Fact | str | tuple[str, str, str]
"""A fact; its `iri`; or its subject, predicate and object as `explain` takes them."""

_SHOWN_CHOICES = 5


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

    def merge(self, entity: str, into: str) -> Decision:
        """The two are one. A new entity gives up its IRI; two loaded ones become `owl:sameAs`."""
        return self._identify(entity, into, same=True)

    def separate(self, entity: str, other: str) -> Decision:
        """The two are not the same, whatever an earlier merge or the seed says."""
        return self._identify(entity, other, same=False)

    def split(self, entity: str, documents: str | Iterable[str]) -> list[Decision]:
        """These documents speak of a namesake, which becomes one new entity."""
        ids = sorted({documents} if isinstance(documents, str) else set(documents))
        with self._results() as current:
            lookup, base = Lookup(current), current.names.base
            term = _entity(lookup, entity)
            name, citing = lookup.label(term), _citing(lookup, term)
            for id_ in ids:
                if id_ not in citing and not any(current.match(None, KBC.means, term, document_graph(id_))):
                    hint = f" Its facts come from {', '.join(sorted(citing)[:_SHOWN_CHOICES])}." if citing else ""
                    raise KbcError(f"No document with the id {id_!r} speaks of {name}.{hint}")
        namesake = iri(f"{base}{quote(short_name(term), safe='')}_{digest(term.removeprefix(f'<{base}'), *ids)[:6]}")
        decisions = [
            Decision((term, KBC.notMeantIn, literal(id_)), True, f"{name} in {id_}", base, namesake=namesake)
            for id_ in ids
        ]
        record(self._root, decisions)
        return decisions

    def undo(self, decision: FactName) -> Decision:
        """Take a decision back. Takes its `id`, or the fact that it is about."""
        journal = self._journal()
        if isinstance(decision, str) and ":" not in decision:
            start = DECISION.opening + decision.strip().lower().ljust(ID_LENGTH)
            nodes = {node for node in journal.nodes() if node.startswith(start)}
        else:
            with self._results() as current:
                nodes = _nodes_about(_fact(Lookup(current), decision))
        if not (found := journal.decisions(nodes)):
            raise KbcError(f"There is no decision on {decision}. `rdfkbc review list` shows them with their ids.")
        record(self._root, undone=nodes)
        return found[0]

    def apply(self, sheet: str | os.PathLike[str]) -> tuple[list[Decision], list[Decision]]:
        """Follow the `decision` column of an exported CSV file. Returns the decisions made and those taken back."""
        with self._results() as current:
            rows = read_sheet(Path(sheet), Lookup(current))
        return self._record({row.fact: row.accepted for row in rows}, current.names.base)

    def decisions(self) -> list[Decision]:
        return sorted(self._journal().decisions(), key=lambda decision: (decision.kind, decision.label))

    def decision_on(self, fact: Fact) -> Decision | None:
        """The decision that stands now, which the results may not know yet."""
        return next(iter(self._journal().decisions(_nodes_about(fact))), None)

    def _journal(self) -> Journal:
        if not generations.latest(self._root):
            raise generations.missing(self._root)
        return Journal(self._root)

    def _decide(self, name: FactName, *, accepted: bool) -> Decision:
        with self._results() as current:
            fact = _fact(Lookup(current), name)
        [decision], _ = self._record({fact: accepted}, current.names.base)
        return decision

    def _record(self, verdicts: dict[Fact, bool | None], base: str) -> tuple[list[Decision], list[Decision]]:
        """A verdict that stands already is left alone, with the evidence that was judged then."""
        nodes = {node for fact in verdicts for node in _nodes_about(fact)}
        standing = {decision.node: decision for decision in self._journal().decisions(nodes)}
        made, undone = [], []
        for fact, accepted in verdicts.items():
            earlier = [standing[node] for node in sorted(_nodes_about(fact)) if node in standing]
            if accepted is None:
                undone += earlier
            else:
                same = (decision for decision in earlier if decision.accepted == accepted)
                made.append(next(same, Decision(fact.triple, accepted, str(fact), base, _judged(fact, accepted))))
        record(self._root, made, nodes)
        return made, undone

    def _identify(self, one: str, other: str, *, same: bool) -> Decision:
        with self._results() as current:
            lookup = Lookup(current)
            first, second = (_entity(lookup, name) for name in (one, other))
            if first == second:
                raise KbcError(f"Both names mean {first}. Give two entities, or split this one by document.")
            label = f"{lookup.label(first)} / {lookup.label(second)}"
        decision = Decision((first, OWL.sameAs, second), same, label, current.names.base)
        record(self._root, [decision])
        return decision


def _nodes_about(fact: Fact) -> set[Term]:
    """A decision may have been made under a name that a merge has changed since."""
    return {node_for(fact.triple), DECISION[short_name(iri(fact.iri))], *map(iri, fact.decided_by)}


def _judged(fact: Fact, accepted: bool) -> tuple[Term, ...]:
    """No passage states a false fact. A true one vouches only for its best passage and for the likely ones."""
    evidence = [each for rank, each in enumerate(fact.evidence) if not accepted or not rank or each.confidence >= 0.5]
    return tuple(sorted(iri(each.occurrence) for each in evidence))


def _fact(lookup: Lookup, name: FactName) -> Fact:
    if isinstance(name, Fact):
        return lookup.statement(name.iri) or name  # an export spells numbers otherwise than the store
    if isinstance(name, str):
        if fact := lookup.statement(name):
            return fact
        raise KbcError(f"The results have no fact with the id {name!r}. Fetch the queue again.")
    facts = lookup.find(*name)
    if not facts:
        raise KbcError(f"{' / '.join(name)} was never proposed. To add a fact, load it and run `rdfkbc reason`.")
    if len(facts) > 1:
        choices = "".join(f"\n  {' '.join(fact.triple)}" for fact in facts[:_SHOWN_CHOICES])
        raise KbcError(f"{' / '.join(name)} fits {len(facts)} facts. Give the IRIs of the one that you mean:{choices}")
    return facts[0]


def _entity(lookup: Lookup, name: str) -> Term:
    found = lookup.present(name)
    if len(found) > 1:
        choices = ", ".join(map(value_of, found[:_SHOWN_CHOICES]))
        raise KbcError(f"{name!r} fits {len(found)} things. Give the IRI of the one that you mean: {choices}")
    return found[0]


def _citing(lookup: Lookup, entity: Term) -> set[str]:
    """The documents that are evidence for a statement about the entity."""
    return {each.document for fact in lookup.statements_about(entity) for each in fact.evidence if each.document}
