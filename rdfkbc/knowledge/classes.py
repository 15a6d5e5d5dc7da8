"""The class hierarchy, and which classes exclude each other."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import permutations

from rdfkbc.knowledge.index import TripleIndex, is_built_in, reachable
from rdfkbc.rdf.terms import Term, Triple, digest, is_literal
from rdfkbc.rdf.vocabulary import BLANK, KBC, OWL, RDF, RDFS


@dataclass(frozen=True)
class Classes:
    superclasses: dict[Term, frozenset[Term]]
    """Of every class, itself included."""

    disjoint: dict[Term, frozenset[Term]]
    """As declared, in both directions. `compatible` takes the hierarchy into account."""

    events: frozenset[Term]
    """Those declared to be subclasses of `kbc:Event`."""

    unions: dict[Term, list[Term]]
    """The members of each union that has no name."""

    @classmethod
    def build(cls, graph: TripleIndex) -> "Classes":
        parents = defaultdict(set, graph.edges([RDFS.subClassOf], [OWL.equivalentClass]))
        for union, head in {*graph.pairs(OWL.unionOf), *graph.pairs(OWL.disjointUnionOf)}:
            for member in graph.members(head):
                parents[member].add(union)
        for intersection, head in graph.pairs(OWL.intersectionOf):
            parents[intersection].update(graph.members(head))

        disjoint = defaultdict(set, graph.edges(both_ways=[OWL.disjointWith, OWL.complementOf]))
        groups = graph.declared(OWL.AllDisjointClasses)
        heads = [head for group, head in graph.pairs(OWL.members) if group in groups]
        for head in heads + [head for _, head in graph.pairs(OWL.disjointUnionOf)]:
            for first, second in permutations(graph.members(head), 2):
                disjoint[first].add(second)

        classes = graph.declared(OWL.Class, RDFS.Class).union(parents, disjoint, *parents.values())
        classes.update(class_ for uses in (RDF.type, RDFS.domain, RDFS.range) for _, class_ in graph.pairs(uses))
        classes = {class_ for class_ in classes if not is_built_in(class_) and not is_literal(class_)}
        return cls(
            {class_: reachable(class_, parents) & classes for class_ in sorted(classes)},
            {class_: frozenset(others) for class_, others in disjoint.items()},
            frozenset(class_ for class_, above in parents.items() if KBC.Event in above),
            {union: graph.members(head) for union, head in sorted(graph.pairs(OWL.unionOf)) if union in BLANK},
        )

    def __contains__(self, term: Term) -> bool:
        return term in self.superclasses

    def closure(self, classes: Iterable[Term]) -> frozenset[Term]:
        """The classes with their superclasses. Built-in ones such as `owl:Thing` say nothing and are left out."""
        empty: frozenset[Term] = frozenset()
        return empty.union(*(self.superclasses.get(c, (c,)) for c in classes if not is_built_in(c)))

    def required(self, side: Collection[Term]) -> frozenset[Term]:
        """The closure of a domain or a range, without the many unions that it is merely a part of."""
        return frozenset(each for each in self.closure(side) if each in side or each not in self.unions)

    def named(self, classes: Iterable[Term]) -> list[Term]:
        """Those that have a name, with a union's members in its place."""
        return sorted({each for class_ in classes for each in self.unions.get(class_, [class_]) if each not in BLANK})

    def compatible(self, first: Iterable[Term], second: Iterable[Term]) -> bool:
        """Whether no class of the first group excludes one of the second."""
        others = self.closure(second)
        return all(others.isdisjoint(self.disjoint.get(class_, ())) for class_ in self.closure(first))


def union_of(classes: Iterable[Term]) -> tuple[Term, list[Triple]]:
    """The class of all their members, and the triples that declare it."""
    members = sorted(classes)
    if len(members) == 1:
        return members[0], [(members[0], RDF.type, RDFS.Class)]
    union, cells = BLANK[digest("union", *members)], [BLANK[digest(*members[n:])] for n in range(len(members))]
    triples = [(union, OWL.unionOf, cells[0])]
    for cell, member, rest in zip(cells, members, [*cells[1:], RDF.nil], strict=True):
        triples += (cell, RDF.first, member), (cell, RDF.rest, rest)
    return union, triples
