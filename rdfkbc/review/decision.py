"""A decision: one triple that a curator affirms or denies."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from rdfkbc.rdf.graph import Graph
from rdfkbc.rdf.terms import Term, Triple, digest, iri, literal, value_of
from rdfkbc.rdf.vocabulary import KBC, OWL, RDF, Namespace
from rdfkbc.review.citations import Citation

DECISION = Namespace("urn:rdfkbc:decision:")
ID_LENGTH = 10
AT_OFFSET = "#char="
"""As in RFC 5147."""

_ROLES = (KBC.onSubject, KBC.onPredicate, KBC.onObject)
_NAMES = (KBC.subjectName, KBC.objectName)
_WITNESSES = (KBC.subjectSeenIn, KBC.objectSeenIn)


def node_for(triple: Triple) -> Term:
    """There is one decision a triple, and sameness is one question either way round."""
    subject, predicate, value = triple
    if predicate == OWL.sameAs:
        subject, value = sorted((subject, value))
    return DECISION[digest(subject, predicate, value)]


def copy_of(node: Term, number: int) -> Term:
    """The rules read one triple of a node, and a decision may be about several namesakes."""
    return f"{node[:-1]}#{number}>" if number else node


def decision_of(copy: Term) -> Term:
    return re.sub(r"#\d+>$", ">", copy)


def premises(node: Term, triple: Triple, *, accepted: bool) -> Iterator[Triple]:
    """What `rules/review.ttl` reads."""
    yield node, KBC.decision, KBC.Accepted if accepted else KBC.Rejected
    for role, term in zip(_ROLES, triple, strict=True):
        yield node, role, term


@dataclass(frozen=True)
class Decision:
    triple: Triple
    """A fact; `entity owl:sameAs entity`; `entity kbc:notMeantIn "ID"`; or `entity kbc:notMeantAt "ID#char=9"`."""
    accepted: bool
    label: str
    """The triple in words."""
    base: str
    occurrences: tuple[Term, ...] = ()
    """The evidence that the curator judged."""
    namesake: Term | None = None
    """What a split gives the entity's mentions to."""
    names: tuple[str, str] | None = None
    """Of a fact that the curator added: what its subject and its object are called, in case nothing else names them."""
    citation: Citation | None = None
    replaces: tuple[Term, ...] = ()
    """Of a correction: the decisions that reject what it corrects."""
    meanings: tuple[Term, ...] = ()
    """Of a split: what the documents' graphs call the entity."""
    kept: tuple[str, ...] = ()
    """Of one decision of a split: the documents that the curator left with the entity."""
    witnesses: tuple[Term | None, ...] = (None, None)
    """Where no evidence tells which namesake the subject and the object are: an occurrence that mentions each."""
    new_entities: tuple[str, ...] = field(default=(), compare=False)
    """The names that nothing had when the fact was added, so that a slip is noticed. They are not stored."""

    @cached_property
    def node(self) -> Term:
        return node_for(self.triple)

    @property
    def id(self) -> str:
        return self.node.removeprefix(DECISION.opening)[:ID_LENGTH]

    @property
    def kind(self) -> str:
        """`accept`, `reject`, `add`, `correct`, `merge`, `separate` or `split`."""
        if self.namesake:
            return "split"
        if self.names:
            return "correct" if self.replaces else "add"
        yes, no = ("merge", "separate") if self.triple[1] == OWL.sameAs else ("accept", "reject")
        return yes if self.accepted else no

    @property
    def place(self) -> tuple[str, int | None]:
        """Of a split: the id of its document, and the offset of its mention unless it moves all."""
        if self.triple[1] == KBC.notMeantIn:
            return value_of(self.triple[2]), None
        document, _, start = value_of(self.triple[2]).rpartition(AT_OFFSET)
        return document, int(start)

    def __str__(self) -> str:
        return f"{self.id}  {self.kind}  {self.label}"

    def triples(self) -> Iterator[Triple]:
        yield from premises(self.node, self.triple, accepted=self.accepted)
        yield self.node, KBC.displayName, literal(self.label)
        yield self.node, KBC.base, iri(self.base)
        for occurrence in self.occurrences:
            yield self.node, KBC.occurrence, occurrence
        if self.namesake:
            yield self.node, KBC.namesake, self.namesake
        for link, name in zip(_NAMES, self.names or (), strict=False):
            yield self.node, link, literal(name)
        if self.citation:
            yield self.node, KBC.cites, literal(json.dumps(self.citation, ensure_ascii=False), RDF.JSON)
        for rejection in self.replaces:
            yield self.node, KBC.replaces, rejection
        yield from ((self.node, link, each) for link, each in zip(_WITNESSES, self.witnesses, strict=True) if each)
        yield from ((self.node, KBC.formerMeaning, meaning) for meaning in self.meanings)
        yield from ((self.node, KBC.stillMeantIn, literal(document)) for document in self.kept)

    @classmethod
    def read(cls, graph: Graph, node: Term) -> "Decision":
        """The inverse of `triples`. Raises `ValueError` if a part is missing or repeated."""
        parts = (*_ROLES, KBC.decision, KBC.displayName, KBC.base)
        [subject], [predicate], [value], [verdict], [label], [base] = (graph.objects(node, part) for part in parts)
        if verdict not in (KBC.Accepted, KBC.Rejected) or node != node_for((subject, predicate, value)):
            raise ValueError(f"{node} was altered")
        names = [value_of(name) for link in _NAMES for name in graph.objects(node, link)]
        return cls(
            (subject, predicate, value),
            verdict == KBC.Accepted,
            value_of(label),
            value_of(base),
            tuple(sorted(graph.objects(node, KBC.occurrence))),
            min(graph.objects(node, KBC.namesake), default=None),
            names=(names[0], names[1]) if len(names) == len(_NAMES) else None,
            citation=min((Citation.read(value_of(each)) for each in graph.objects(node, KBC.cites)), default=None),
            replaces=tuple(sorted(graph.objects(node, KBC.replaces))),
            meanings=tuple(sorted(graph.objects(node, KBC.formerMeaning))),
            kept=tuple(sorted(map(value_of, graph.objects(node, KBC.stillMeantIn)))),
            witnesses=tuple(min(graph.objects(node, link), default=None) for link in _WITNESSES),
        )
