"""Which axioms and shapes the rules enforce. For a class expression it depends on the side on which it stands.

On the left of an inclusion the rules must *recognise* its members; on the right they must *demand* what it says.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from enum import Enum

from rdfkbc.logic.shapes import is_constraint, left_undone
from rdfkbc.logic.values import KNOWN_DATATYPES, testable_restrictions
from rdfkbc.rdf.graph import Graph
from rdfkbc.rdf.terms import Term, Triple, is_literal, short_name, value_of
from rdfkbc.rdf.vocabulary import BLANK, DOMAIN_INCLUDES, OWL, RANGE_INCLUDES, RDF, RDFS, SH, SWRL, XSD, Namespace
from rdfkbc.rdf.wording import Wording
from rdfkbc.tables import one_of, quote, within


class Undone:
    """What the rules leave undone."""

    EXISTENCE = "A value that must exist (some, min, the lower half of exactly) is neither invented nor missed"
    CHOICE = "No part of a union is chosen; a member is rejected only where disjointness rules out every part"
    ABSENCE = "Membership is not concluded from only, not or a cardinality"
    DATATYPE = "Values are not tested against a datatype other than text, numbers, times, booleans and their facets"
    REFLEXIVE = "Reflexive properties are not applied to every thing"
    EXTREME = "The top and bottom properties have no special meaning"
    FOREIGN = "SWRL rules are not run; write them as a kbc:Rule"
    HINT = "schema.org's domainIncludes and rangeIncludes guide extraction, but reject no fact"
    MALFORMED = "Malformed (a broken or empty list, a missing part, a limit that is no number), so ignored"
    WIDENED = "The seed gives a property other kinds of values than it declares, so those kinds are allowed"
    REPLACED = "A rule of rules/owl.ttl is replaced by a loaded one of the same name"
    UNKNOWN = "Not a term of OWL or RDFS, so ignored; check the spelling"


class Side(Enum):
    RECOGNISED = 0
    DEMANDED = 1


def _terms(space: Namespace, names: str) -> frozenset[Term]:
    return frozenset(space[name] for name in names.split())


_LEFT, _RIGHT, _BOTH = (Side.RECOGNISED,), (Side.DEMANDED,), tuple(Side)
# The sides on which an axiom's subject and object stand.
_CLASS_AXIOMS: dict[Term, tuple[tuple[Side, ...], tuple[Side, ...]]] = {
    RDFS.subClassOf: (_LEFT, _RIGHT),
    OWL.equivalentClass: (_BOTH, _BOTH),
    OWL.disjointWith: (_LEFT, _LEFT),
    RDFS.domain: ((), _RIGHT),
    RDFS.range: ((), _RIGHT),
}
_PLAIN_AXIOMS = {RDFS.subPropertyOf} | _terms(
    OWL, "equivalentProperty inverseOf propertyDisjointWith sameAs differentFrom"
)
_CHARACTERISTICS = frozenset(
    OWL[f"{kind}Property"]
    for kind in ["Functional", "InverseFunctional", "Symmetric", "Asymmetric", "Irreflexive", "Transitive"]
)
_LISTING = _terms(OWL, "AllDisjointClasses AllDisjointProperties AllDifferent")
# On a named class, each of these is an axiom.
_DEFINING = _terms(OWL, "intersectionOf unionOf disjointUnionOf complementOf oneOf onProperty onDatatype")
_AT_LEAST = _terms(OWL, "minCardinality minQualifiedCardinality cardinality qualifiedCardinality")
_AT_MOST = _terms(OWL, "maxCardinality maxQualifiedCardinality cardinality qualifiedCardinality")
_RESTRICTING = _AT_LEAST | _AT_MOST | _terms(OWL, "someValuesFrom allValuesFrom hasValue hasSelf")
_EXTREMES = _terms(OWL, "topObjectProperty topDataProperty bottomObjectProperty bottomDataProperty")
HINTS = frozenset(DOMAIN_INCLUDES + RANGE_INCLUDES)
AMONG_SEED = f"p IN {one_of(HINTS)} OR p = {quote(RDF.type)} AND ({within('o', BLANK)} OR o = {quote(SWRL.Imp)})"
"""SQL for the triples that constrain something, in vocabularies that the reasoner takes for plain facts."""
_OTHER_DATATYPES = _terms(RDF, "PlainLiteral XMLLiteral HTML JSON") | _terms(OWL, "real rational")
# These say nothing on their own: they declare, annotate, or are parts of the axioms above.
_NO_AXIOMS = (
    _RESTRICTING
    | _DEFINING
    | _terms(
        OWL,
        """Ontology Class Restriction ObjectProperty DatatypeProperty AnnotationProperty OntologyProperty DataRange
        NamedIndividual Thing Axiom Annotation DeprecatedClass DeprecatedProperty NegativePropertyAssertion
        imports versionIRI versionInfo priorVersion backwardCompatibleWith incompatibleWith deprecated
        annotatedSource annotatedProperty annotatedTarget members distinctMembers onClass onDataRange onProperties
        withRestrictions datatypeComplementOf assertionProperty targetIndividual targetValue""",
    )
    | _terms(RDFS, "Class Datatype Resource Literal Container ContainerMembershipProperty")
    | _terms(RDFS, "label comment seeAlso isDefinedBy member")
)


class Enforcement:
    def __init__(self, triples: Collection[Triple], graph: Graph, wording: Wording) -> None:
        self._graph, self._testable = graph, KNOWN_DATATYPES.union(testable_restrictions(graph))
        self._datatypes = {term for term, kind in graph.pairs(RDF.type) if kind in (RDFS.Datatype, OWL.DataRange)}
        counts, listed = Counter[str](), defaultdict[str, set[str]](set)
        for triple in triples:
            if (undone := self._undone(*triple)) is None:
                continue
            for each in undone:
                listed[each].add(wording.axiom(triple))
            if not undone:
                _, predicate, value = triple
                counts[short_name(value if predicate == RDF.type and value in OWL else predicate)] += 1
        self.enforced = dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])))
        self.unenforced = {undone: sorted(axioms) for undone, axioms in sorted(listed.items())}

    def _undone(self, subject: Term, predicate: Term, value: Term) -> set[str] | None:
        """`None` if the triple is no axiom."""
        if predicate == RDF.type:
            return self._undone_of_type(subject, value)
        if is_constraint(predicate):
            undone = left_undone(self._graph, subject, predicate, value)
            return {str(undone)} if undone else None if predicate in (SH.path, SH.severity) else set()
        if predicate in _CLASS_AXIOMS:
            # A property's range is the one place where a list of literals is enforced.
            if predicate == RDFS.range and self._is_list_of_literals(value):
                return set()
            left, right = _CLASS_AXIOMS[predicate]
            return self._walk([subject], left) | self._walk([value], right)
        if predicate == OWL.inverseOf and subject in BLANK:
            return None
        if predicate in _PLAIN_AXIOMS:
            trivial = predicate == RDFS.subPropertyOf and "#top" in value
            return {Undone.EXTREME} if subject in _EXTREMES or (value in _EXTREMES and not trivial) else set()
        if predicate in (OWL.propertyChainAxiom, OWL.hasKey):
            return self._walk([subject], _LEFT) if self._graph.items(value) else {Undone.MALFORMED}
        if predicate in _DEFINING and subject not in BLANK:
            return self._walk([subject], _BOTH, defined=subject)
        if predicate == OWL.sourceIndividual:
            targets = self._of(subject, OWL.targetIndividual, OWL.targetValue)
            return set() if targets and self._of(subject, OWL.assertionProperty) else {Undone.MALFORMED}
        if predicate in _EXTREMES:
            return {Undone.EXTREME}
        return {Undone.HINT} if predicate in HINTS else self._unknown(predicate)

    def _undone_of_type(self, subject: Term, class_: Term) -> set[str] | None:
        if class_ in _CHARACTERISTICS or class_ == OWL.Nothing:
            return set()
        if class_ == OWL.ReflexiveProperty:
            return {Undone.REFLEXIVE}
        if class_ in _LISTING:
            lists = [self._graph.items(head) for head in self._of(subject, OWL.members, OWL.distinctMembers)]
            if len(lists) != 1 or not lists[0]:
                return {Undone.MALFORMED}
            return self._walk(lists[0], _LEFT) if class_ == OWL.AllDisjointClasses else set()
        if class_ == OWL.NegativePropertyAssertion and not self._of(subject, OWL.sourceIndividual):
            return {Undone.MALFORMED}
        if class_ == SWRL.Imp:
            return {Undone.FOREIGN}
        return self._walk([class_], _RIGHT) if class_ in BLANK else self._unknown(class_)

    def _unknown(self, term: Term) -> set[str] | None:
        return {Undone.UNKNOWN} if (term in OWL or term in RDFS) and term not in _NO_AXIOMS else None

    def _walk(self, expressions: list[Term], sides: tuple[Side, ...], defined: Term | None = None) -> set[str]:
        """What is left undone anywhere in the expressions. A named class's definition is an axiom of its own."""
        waiting = [(expression, side) for expression in expressions for side in sides]
        seen, undone = set(waiting), set()
        while waiting:
            expression, side = waiting.pop()
            if self._is_datatype(expression):
                undone.update([] if expression in self._testable else [Undone.DATATYPE])
            elif is_literal(expression):
                undone.add(Undone.MALFORMED)
            elif expression in BLANK or expression == defined:
                for found in (*self._in_boolean(expression, side), *self._in_restriction(expression, side)):
                    if isinstance(found, str):
                        undone.add(found)
                    elif found not in seen:
                        seen.add(found)
                        waiting.append(found)
        return undone

    def _in_boolean(self, expression: Term, side: Side) -> Iterator[str | tuple[Term, Side]]:
        """What is left undone at this level, and the operands with the sides that they stand on."""
        for predicate in (OWL.intersectionOf, OWL.unionOf, OWL.disjointUnionOf, OWL.oneOf):
            for head in self._of(expression, predicate):
                items = self._graph.items(head)
                if items is None or (not items and predicate != OWL.oneOf):
                    yield Undone.MALFORMED
                elif predicate in (OWL.unionOf, OWL.disjointUnionOf) and side == Side.DEMANDED:
                    yield Undone.CHOICE
                elif predicate != OWL.oneOf:
                    yield from ((item, side) for item in items)
        for other in self._of(expression, OWL.complementOf):
            yield (other, Side.RECOGNISED) if side == Side.DEMANDED else Undone.ABSENCE

    def _in_restriction(self, expression: Term, side: Side) -> Iterator[str | tuple[Term, Side]]:
        parts = [(predicate, value) for predicate in _RESTRICTING for value in self._of(expression, predicate)]
        properties = self._of(expression, OWL.onProperty)
        if bool(parts) != bool(properties) or (not parts and OWL.Restriction in self._of(expression, RDF.type)):
            yield Undone.MALFORMED
            return
        if _EXTREMES.intersection(properties):
            yield Undone.EXTREME
        for predicate, value in parts:
            if predicate == OWL.someValuesFrom:
                yield (value, side) if side == Side.RECOGNISED else Undone.EXISTENCE
            elif predicate == OWL.allValuesFrom:
                yield (value, side) if side == Side.DEMANDED else Undone.ABSENCE
            elif predicate == OWL.hasSelf and value != f'"true"^^{XSD.boolean}':
                yield Undone.MALFORMED
            elif predicate in _AT_LEAST | _AT_MOST:
                yield from (
                    self._in_cardinality(expression, predicate, value) if side == Side.DEMANDED else [Undone.ABSENCE]
                )

    def _in_cardinality(self, expression: Term, predicate: Term, limit: Term) -> Iterator[str | tuple[Term, Side]]:
        counted, qualified = self._of(expression, OWL.onClass, OWL.onDataRange), "ualified" in predicate
        if not (is_literal(limit) and value_of(limit).isdecimal()) or (qualified and not counted):
            yield Undone.MALFORMED
            return
        if predicate in _AT_LEAST and int(value_of(limit)):
            yield Undone.EXISTENCE
        if predicate in _AT_MOST and qualified:
            yield from ((class_, Side.RECOGNISED) for class_ in counted)

    def _is_datatype(self, term: Term) -> bool:
        built_in = term in XSD or term in KNOWN_DATATYPES or term in _OTHER_DATATYPES
        listed = (item for head in self._of(term, OWL.oneOf) for item in self._graph.items(head) or [])
        if built_in or term in self._datatypes or any(map(is_literal, listed)):
            return True
        return bool(self._of(term, OWL.onDatatype, OWL.datatypeComplementOf))

    def _is_list_of_literals(self, term: Term) -> bool:
        return RDFS.Datatype in self._of(term, RDF.type) and any(map(self._graph.items, self._of(term, OWL.oneOf)))

    def _of(self, subject: Term, *predicates: Term) -> list[Term]:
        return [value for predicate in predicates for value in self._graph.objects(subject, predicate)]
