"""What `rules/owl.ttl` cannot say by itself: the items of lists, rules as long as a list, and what owl:Thing covers."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain

from rdfkbc.logic.atoms import Origin
from rdfkbc.logic.rules import Rule
from rdfkbc.logic.values import KNOWN_DATATYPES, testable_restrictions
from rdfkbc.rdf.graph import Graph
from rdfkbc.rdf.terms import Term, Triple
from rdfkbc.rdf.vocabulary import KBC, OWL, RDF, RDFS, VAR
from rdfkbc.tables import Tables, one_of, quote

LIST_RULE_NAMES = frozenset({KBC.intersection, KBC.chain, KBC.key, KBC.somePart})

_UNIONS = (OWL.unionOf, OWL.disjointUnionOf)
_MEMBER_LISTS = (OWL.members, OWL.distinctMembers, *_UNIONS, OWL.intersectionOf, OWL.oneOf)
_BOTH_WAYS = (OWL.equivalentClass, OWL.disjointWith, OWL.complementOf)
_READ = (*_MEMBER_LISTS, *_BOTH_WAYS, RDFS.subClassOf, OWL.propertyChainAxiom, OWL.hasKey, RDF.first, RDF.rest)
# Marking these spares the rules for datatypes a match of every restriction with every fact.
_RESTRICTING_DATATYPES = f"""SELECT o FROM given WHERE p IN {one_of([OWL.someValuesFrom, OWL.allValuesFrom])}
                             AND o IN {one_of(KNOWN_DATATYPES)}"""


def spell_out_axioms(tables: Tables, constraints: Graph) -> tuple[list[Rule], set[Triple]]:
    """The rules of the lists in `given`, and the `kbc:` atoms that the axioms' rules start from."""
    axioms = tables.rows(
        f"""SELECT s, p, o FROM given WHERE origin = {Origin.CERTAIN}
            AND (p IN {one_of(_READ)} OR o = {quote(OWL.AllDifferent)})"""
    )
    graph = Graph(axioms)
    rules = [
        spell_out(subject, items, (subject, predicate, head))
        for predicate, spell_out in _RULES.items()
        for subject, head in graph.pairs(predicate)
        if (items := graph.items(head))
    ]
    helping = set(_list_items(graph))
    helping.update((datatype, RDF.type, KBC.KnownDatatype) for (datatype,) in tables.rows(_RESTRICTING_DATATYPES))
    for datatype in testable_restrictions(constraints):
        helping.update((datatype, RDF.type, kind) for kind in (KBC.KnownDatatype, KBC.RestrictedDatatype))
    exclusions = _Exclusions(graph)
    for predicate in _UNIONS:
        for union, head in graph.pairs(predicate):
            if excluding := exclusions.of_every(parts := graph.items(head) or []):
                rules.append(_some_part(union, parts, (union, predicate, head)))
                helping.update(excluding, ((union, KBC.excludablePart, part) for part in parts))
    # Otherwise it would be pointless to conclude of everything that it is a thing.
    if any(s == OWL.Thing or (o == OWL.Thing and p != RDFS.subClassOf) for s, p, o in axioms):
        helping.update(_covered_by_thing(tables))
    return rules, helping


def _list_items(graph: Graph) -> Iterator[Triple]:
    for predicate in _MEMBER_LISTS:
        for axiom, head in graph.pairs(predicate):
            all_different = predicate == OWL.distinctMembers or OWL.AllDifferent in graph.objects(axiom, RDF.type)
            for cell, item in (graph.cells(head) or {}).items():
                yield (axiom, KBC.differentCell, cell) if all_different else (head, KBC.member, item)


def _covered_by_thing(tables: Tables) -> Iterator[Triple]:
    def declared(*kinds: Term) -> str:
        return f"SELECT s FROM given WHERE p = {quote(RDF.type)} AND o IN {one_of(kinds)}"

    facts = f"FROM given WHERE origin < {Origin.CERTAIN}"
    classes = f"SELECT o {facts} AND p = {quote(RDF.type)} UNION {declared(OWL.Class, RDFS.Class)}"
    properties = f"""SELECT p {facts} UNION {declared(OWL.ObjectProperty, OWL.DatatypeProperty)}
                     EXCEPT {declared(OWL.AnnotationProperty)}"""
    yield OWL.Thing, KBC.coversClass, OWL.NamedIndividual
    for link, query in ((KBC.coversClass, classes), (KBC.coversProperty, properties)):
        for (term,) in tables.rows(query):
            if not any(term in space for space in (RDF, RDFS, OWL, KBC)):
                yield OWL.Thing, link, term


class _Exclusions:
    """Which classes the axioms declare to share no member with a class or its superclasses."""

    def __init__(self, graph: Graph) -> None:
        self._parents: dict[Term, list[Term]] = defaultdict(list)
        self._disjoint_sets: dict[Term, list[list[Term]]] = defaultdict(list)
        equivalent = graph.pairs(OWL.equivalentClass)
        for lower, upper in chain(graph.pairs(RDFS.subClassOf), equivalent, (pair[::-1] for pair in equivalent)):
            self._parents[lower].append(upper)
        for intersection, head in graph.pairs(OWL.intersectionOf):
            self._parents[intersection] += graph.items(head) or []
        for union, head in chain(*map(graph.pairs, _UNIONS)):
            for part in graph.items(head) or []:
                self._parents[part].append(union)
        pairs = map(list, graph.pairs(OWL.disjointWith) + graph.pairs(OWL.complementOf))
        lists = (graph.items(head) or [] for _, head in graph.pairs(OWL.members) + graph.pairs(OWL.disjointUnionOf))
        for disjoint in chain(pairs, lists):
            for class_ in disjoint:
                self._disjoint_sets[class_].append(disjoint)

    def of_every(self, parts: list[Term]) -> list[Triple]:
        """What excludes each part of a union, or nothing if some part can never be ruled out."""
        found: list[Triple] = []
        for part in parts:
            # A member of another part is in the union rightly, or breaks the disjointness itself.
            if not (classes := self._excluding(part).difference(parts)):
                return []
            found += [(class_, KBC.excludes, part) for class_ in classes]
        return found

    def _excluding(self, class_: Term) -> set[Term]:
        above = frontier = {class_}
        while frontier := {parent for each in frontier for parent in self._parents[each]} - above:
            above = above | frontier
        return {other for each in above for group in self._disjoint_sets[each] for other in group if other != each}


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
}
