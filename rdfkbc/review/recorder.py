"""Verdicts on facts as entries of the journal. A correction is two: the old fact's rejection, and the new fact."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

from rdfkbc.errors import KbcError
from rdfkbc.rdf.terms import Term, Triple, iri, is_literal, short_name
from rdfkbc.rdf.vocabulary import RDF, RDFS
from rdfkbc.results.facts import Evidence, Fact
from rdfkbc.results.lookup import Detail, Lookup, is_symmetric
from rdfkbc.review.addition import Drafter, Side
from rdfkbc.review.citations import Citation
from rdfkbc.review.decision import DECISION, Decision, node_for
from rdfkbc.review.journal import Journal, record
from rdfkbc.store.layout import ResultGraph
from rdfkbc.store.snapshot import Snapshot
from rdfkbc.tables import scratch_tables


class Recorder:
    def __init__(self, snapshot: Snapshot, journal: Journal, drafter: Callable[[], Drafter]) -> None:
        self.lookup, self.drafter = Lookup(snapshot), drafter
        self._snapshot = snapshot
        self._standing = cache(lambda: {decision.node: decision for decision in journal.decisions()})
        self.made: dict[Term, Decision] = {}
        self.dropped: set[Term] = set()

    def decide(self, fact: Fact, *, accepted: bool) -> Decision:
        """A verdict that stands already is left alone, with the evidence that was judged then."""
        nodes, fact = nodes_about(self._snapshot, fact), self._reported(fact)
        same = (each for each in self._decisions(nodes) if each.accepted == accepted)
        decision = Decision(fact.triple, accepted, str(fact), self._snapshot.names.base, _judged(fact, accepted))
        return self._make(next(same, decision), nodes)

    def undo(self, fact: Fact) -> list[Decision]:
        nodes = with_counterparts(nodes_about(self._snapshot, fact), self._standing())
        self.dropped |= nodes
        return self._decisions(nodes)

    def add(self, subject: Side, predicate: str, value: Side, document: str | None) -> Decision:
        return self._add(*self.drafter().added(subject, predicate, value, document))

    def correct(self, fact: Fact, subject: str | None, predicate: str | None, value: str | None) -> Decision:
        fact = replace(fact, evidence=fact.evidence or self._evidence_of_mirror(fact))
        triple, citation = self.drafter().corrected(fact, subject, predicate, value)
        if node_for(triple) in nodes_about(self._snapshot, fact):
            raise KbcError(f"That leaves {fact} as it is. Give another subject, predicate or object, or accept it.")
        rejection = self.decide(fact, accepted=False)
        # Where the same words are cited, they were misprinted or linked wrongly, and their wording is not at fault.
        if citation and triple[1] == fact.triple[1] and citation.occurrence in rejection.occurrences:
            self.made[rejection.node] = replace(rejection, occurrences=())
        return self._add(triple, citation, rejection.node)

    def _add(self, triple: Triple, citation: Citation | None, *rejections: Term) -> Decision:
        terms = self.drafter().terms
        subject, predicate, value = map(terms.label, triple)
        proposed = self.lookup.fact(triple)
        nodes = nodes_about(self._snapshot, proposed) if proposed else _nodes_of(self._snapshot, triple)
        earlier = [each for each in self._decisions(nodes) if each.accepted]
        decision = Decision(
            triple,
            True,
            f"{subject} / {predicate} / {value}",
            self._snapshot.names.base,
            _judged(proposed, True) if proposed else (),
            names=(subject, value),
            citation=citation or next((each.citation for each in earlier if each.triple == triple), None),
            replaces=tuple(sorted({*rejections, *(node for each in earlier for node in each.replaces)})),
            new_entities=tuple(terms.label(term) for term in triple[::2] if terms.is_new(term)),
        )
        return self._make(decision, nodes)

    def _make(self, decision: Decision, instead_of: set[Term]) -> Decision:
        for other in (self.made.pop(node) for node in instead_of & self.made.keys()):
            if other.accepted != decision.accepted:
                raise KbcError(f"Another row decides otherwise about {decision.label}. Change one of the two.")
        if not decision.occurrences and not decision.citation:
            decision = witnessed(self._snapshot, decision)
        self.dropped |= instead_of
        self.made[decision.node] = decision
        return decision

    def _decisions(self, nodes: Collection[Term]) -> list[Decision]:
        found = (self.made.get(node) or self._standing().get(node) for node in sorted(nodes))
        return [decision for decision in found if decision]

    def _reported(self, fact: Fact) -> Fact:
        """Of a symmetric fact, the direction that has the evidence."""
        is_mirror = fact.status == "entailed" and is_symmetric(self._snapshot, fact.triple[1])
        other = self.lookup.fact(fact.triple[::-1]) if is_mirror else None
        return other if other and other.status != "entailed" else fact

    def _evidence_of_mirror(self, fact: Fact) -> tuple[Evidence, ...]:
        return tuple(replace(each, subject=each.object, object=each.subject) for each in self._reported(fact).evidence)


@contextmanager
def recording(root: Path, snapshot: Snapshot) -> Iterator[Recorder]:
    """All of the block's decisions are recorded if it ends without an error, and else none."""
    with ExitStack() as stack:
        drafter = cache(lambda: Drafter(snapshot, recorder.lookup, stack.enter_context(scratch_tables())))
        recorder: Recorder = Recorder(snapshot, Journal(root), drafter)
        yield recorder
    record(root, recorder.made.values(), recorder.dropped)


def nodes_about(snapshot: Snapshot, fact: Fact) -> set[Term]:
    """A decision may have been made under a name that a merge has changed since."""
    return {*_nodes_of(snapshot, fact.triple), DECISION[short_name(iri(fact.iri))], *map(iri, fact.decided_by)}


def witnessed(snapshot: Snapshot, decision: Decision) -> Decision:
    """A new entity's IRI may pass to a namesake, so the decision notes where each of its sides is mentioned."""
    lookup, entities = Lookup(snapshot, Detail.BEST), snapshot.names.graph(ResultGraph.ENTITIES)

    def witness(side: Term) -> Term | None:
        if is_literal(side) or not any(snapshot.match(side, RDFS.label, None, entities)):
            return None
        triples = sorted({*lookup.triples(RDF.subject, side), *lookup.triples(RDF.object, side)})
        facts = (fact for fact in map(lookup.fact, triples) if fact and fact.holds)
        return next((iri(each.occurrence) for fact in facts for each in fact.evidence if each.subject), None)

    return replace(decision, witnesses=tuple(map(witness, decision.triple[::2])))


def with_counterparts(nodes: set[Term], standing: Mapping[Term, Decision]) -> set[Term]:
    """Both halves of a correction go together, unless the new fact corrects others too."""
    rejections = {node for node, decision in standing.items() if not decision.accepted}
    halves = [(node, rejections.intersection(decision.replaces)) for node, decision in standing.items()]
    return nodes.union(*({node, *old} for node, old in halves if old and (node in nodes or old <= nodes)))


def _nodes_of(snapshot: Snapshot, triple: Triple) -> set[Term]:
    return {node_for(triple), node_for(triple[::-1] if is_symmetric(snapshot, triple[1]) else triple)}


def _judged(fact: Fact, accepted: bool) -> tuple[Term, ...]:
    """No passage states a false fact. A true one vouches only for its best passage and for the likely ones."""
    evidence = [each for rank, each in enumerate(fact.evidence) if not accepted or not rank or each.confidence >= 0.5]
    return tuple(sorted(iri(each.occurrence) for each in evidence))
