"""Axioms that hold a list, spelled out as plain triples and rules. `rules/owl.ttl` has all the others."""

from collections.abc import Callable, Iterator

from rdfkbc.logic.rules import Rule
from rdfkbc.rdf.graph import Graph
from rdfkbc.rdf.terms import Term, Triple
from rdfkbc.rdf.vocabulary import KBC, OWL, RDF, VAR

_MEMBER_LISTS = (OWL.members, OWL.distinctMembers, OWL.unionOf, OWL.disjointUnionOf, OWL.intersectionOf, OWL.oneOf)
LIST_PREDICATES = (*_MEMBER_LISTS, OWL.propertyChainAxiom, OWL.hasKey, RDF.first, RDF.rest)
LIST_RULE_NAMES = frozenset({KBC.intersection, KBC.chain, KBC.key, KBC.somePart})


def list_triples(graph: Graph) -> Iterator[Triple]:
    for predicate in _MEMBER_LISTS:
        for axiom, head in graph.pairs(predicate):
            all_different = predicate == OWL.distinctMembers or OWL.AllDifferent in graph.objects(axiom, RDF.type)
            for cell, item in (graph.cells(head) or {}).items():
                yield (axiom, KBC.differentCell, cell) if all_different else (head, KBC.member, item)


def list_rules(graph: Graph) -> Iterator[Rule]:
    for predicate, spell_out in _RULES.items():
        for subject, head in graph.pairs(predicate):
            if items := graph.items(head):
                yield spell_out(subject, items, (subject, predicate, head))


def _intersection(class_: Term, parts: list[Term], axiom: Triple) -> Rule:
    body = (axiom, *((VAR.x, RDF.type, part) for part in parts))
    label = "a member of every part is a member of the intersection"
    return Rule(KBC.intersection, body, (VAR.x, RDF.type, class_), axiomatic=True, label=label)


def _chain(property_: Term, links: list[Term], axiom: Triple) -> Rule:
    body = (axiom, *((VAR[f"x{n}"], link, VAR[f"x{n + 1}"]) for n, link in enumerate(links)))
    label = "a chain of properties implies the property that it defines"
    return Rule(KBC.chain, body, (VAR.x0, property_, VAR[f"x{len(links)}"]), axiomatic=True, label=label)


def _key(class_: Term, properties: list[Term], axiom: Triple) -> Rule:
    values = ((owner, key, VAR[f"v{n}"]) for n, key in enumerate(properties) for owner in (VAR.x, VAR.y))
    return Rule(
        KBC.key,
        (axiom, (VAR.x, RDF.type, class_), *values),
        (VAR.y, RDF.type, class_),
        forbids=True,
        comparisons=((VAR.x, KBC.different, VAR.y),),
        axiomatic=True,
        label="no two members of a class share its key",
    )


def _some_part(class_: Term, parts: list[Term], axiom: Triple) -> Rule:
    """OWL 2 RL cannot choose a part of a union, but it can see that every part is ruled out."""
    body = (axiom, *((VAR.x, KBC.ruledOutOf, part) for part in parts))
    label = "a member of a union belongs to one of its parts"
    return Rule(KBC.somePart, body, (VAR.x, RDF.type, class_), forbids=True, axiomatic=True, label=label)


_RULES: dict[Term, Callable[[Term, list[Term], Triple], Rule]] = {
    OWL.intersectionOf: _intersection,
    OWL.propertyChainAxiom: _chain,
    OWL.hasKey: _key,
    OWL.unionOf: _some_part,
    OWL.disjointUnionOf: _some_part,
}
