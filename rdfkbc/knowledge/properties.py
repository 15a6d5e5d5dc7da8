"""The properties to extract: those that the ontology declares, and those that the seed or the labels use."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Literal

from rdfkbc.knowledge.classes import Classes
from rdfkbc.knowledge.documentation import ENUMERATIONS
from rdfkbc.knowledge.inclusions import Inclusions
from rdfkbc.knowledge.index import TripleIndex, is_built_in, reachable
from rdfkbc.rdf.datatypes import FRACTION_TYPES, INTEGER_TYPES, TEXT_TYPES, TIME_TYPES, datatype_meant
from rdfkbc.rdf.terms import Term, Triple, datatype_of, is_literal, short_name, value_of
from rdfkbc.rdf.vocabulary import (
    DESCRIPTION_PROPERTIES,
    DOMAIN_INCLUDES,
    KBC,
    NAME_PROPERTIES,
    OWL,
    RANGE_INCLUDES,
    RDF,
    RDFS,
    SCHEMA,
    SCHEMA_HTTP,
    XSD,
)

Kind = Literal["entity", "date", "number", "text", "any"]

_DATATYPE_KINDS: dict[Term, Kind] = {
    **dict.fromkeys(TIME_TYPES, "date"),
    **dict.fromkeys(INTEGER_TYPES | FRACTION_TYPES, "number"),
    **dict.fromkeys(TEXT_TYPES, "text"),
}


def kind_of(term: Term) -> Kind:
    return _DATATYPE_KINDS.get(datatype_of(term), "text") if is_literal(term) else "entity"


def mention_kind(term: Term) -> str:
    """Its kind, or "year" for digits that may be a date or a number: "in 1200", "has 1200 employees"."""
    is_year = is_literal(term) and datatype_of(term) == XSD.gYear and value_of(term).isdigit()
    return "year" if is_year else kind_of(term)


def plain_number(text: str) -> str:
    """One spelling for each value, whatever its datatype."""
    try:
        return f"{Decimal(text).normalize():f}"
    except InvalidOperation:
        return text


@dataclass(frozen=True, slots=True)
class Property:
    iri: Term
    labels: tuple[str, ...]
    comment: str | None
    phrases: tuple[str, ...]
    """Users' examples of how a text states it (`kbc:examplePhrase`)."""

    domains: frozenset[Term]
    """The classes of every subject, with superclasses and those of superproperties and inverses."""

    ranges: frozenset[Term]
    """Likewise for objects. Empty where the values are literals."""

    kind: Kind
    """What its values are: as most of the seed has them, else as declared. "any" where nothing tells."""

    datatype: Term | None
    """The declared range, if that is a datatype. `rdfs:Literal` where no more is declared than that it is one."""

    is_enumerated: bool
    """Whether the ontology lists all that it can have as a value."""

    symmetric: bool
    functional: bool
    inverse_functional: bool
    inverses: frozenset[Term]
    superproperties: frozenset[Term]
    """Itself included."""

    @property
    def takes_strings(self) -> bool:
        """Whether a name in a text gives it those words as a value, and not the thing that they name."""
        return self.kind == "text" or (self.kind == "any" and self.datatype is not None)

    def takes(self, kind: str) -> bool:
        """Whether this `mention_kind` can give its value. No name is an address or a truth value."""
        if kind == "year":
            return self.takes("date") or self.takes("number")
        is_worded = self.datatype in (None, RDFS.Literal, *TEXT_TYPES)
        return self.kind in (kind, "any") or (self.kind == "text" and kind == "entity" and is_worded)


def declared_properties(graph: TripleIndex) -> set[Term]:
    characteristics = "Object Datatype Functional InverseFunctional Symmetric Asymmetric Transitive Irreflexive"
    found = graph.declared(RDF.Property, *(OWL[f"{name}Property"] for name in characteristics.split()))
    for predicate in (RDFS.domain, RDFS.range, *DOMAIN_INCLUDES, *RANGE_INCLUDES, KBC.examplePhrase):
        found.update(subject for subject, _ in graph.pairs(predicate))
    for predicate in (RDFS.subPropertyOf, OWL.inverseOf, OWL.equivalentProperty):
        found.update(*graph.pairs(predicate))
    return found


def mapping_targets(properties: AbstractSet[Term], graph: TripleIndex) -> set[Term]:
    """Other vocabularies' properties to which these are mapped, and of which no more is said. They are entailed."""

    def namespace(term: Term) -> str:
        return value_of(term).removesuffix(short_name(term))

    mappings = (pair for link in (RDFS.subPropertyOf, OWL.equivalentProperty) for pair in graph.pairs(link))
    targets = {other for own, other in mappings if own in properties and namespace(own) != namespace(other)}
    described = (RDFS.domain, RDFS.range, OWL.equivalentProperty, KBC.examplePhrase, *NAME_PROPERTIES)
    return targets - {term for link in described if targets for term, _ in graph.pairs(link) if term in targets}


def describe_properties(
    iris: Iterable[Term], graph: TripleIndex, classes: Classes, inclusions: Inclusions, facts: Iterable[Triple]
) -> dict[Term, Property]:
    usage: dict[Term, Counter[Kind]] = defaultdict(Counter)
    for _, predicate, object_ in facts:
        usage[predicate][kind_of(object_)] += 1
    parents = graph.edges([RDFS.subPropertyOf], [OWL.equivalentProperty])
    inverses = graph.edges(both_ways=[OWL.inverseOf, SCHEMA.inverseOf, SCHEMA_HTTP.inverseOf])
    domains, ranges = graph.edges([RDFS.domain]), graph.edges([RDFS.range])
    iris = sorted(iris)
    labels = graph.texts(*NAME_PROPERTIES, of=set(iris))
    comments = graph.texts(*DESCRIPTION_PROPERTIES, of=set(iris))
    phrases = graph.texts(KBC.examplePhrase)
    symmetric, functional, inverse_functional, to_entities, to_literals = (
        graph.declared(OWL[f"{name}Property"])
        for name in ("Symmetric", "Functional", "InverseFunctional", "Object", "Datatype")
    )

    def describe(iri: Term) -> Property:
        above = reachable(iri, parents)
        mirrored = {other for each in above for other in inverses.get(each, ())} | (above & symmetric)
        mirrored = {each for other in mirrored for each in reachable(other, parents)}

        def gather(own: dict[Term, set[Term]], opposite: dict[Term, set[Term]]) -> set[Term]:
            return set().union(*(own.get(each, ()) for each in above), *(opposite.get(each, ()) for each in mirrored))

        def included(sides: dict[Term, Term]) -> set[Term]:
            """What a property includes is no axiom, so its own list replaces those of its superproperties."""
            return {sides[iri]} if iri in sides else {sides[each] for each in above & sides.keys()}

        domain = gather(domains, ranges) or included(inclusions.domains)
        range_ = gather(ranges, domains) or included(inclusions.ranges)
        datatype = min((each for each in range_ if each in XSD or each in _DATATYPE_KINDS), default=None)
        kind: Kind
        if usage[iri]:
            kind = max(sorted(usage[iri]), key=usage[iri].__getitem__)
        elif datatype:
            kind = _DATATYPE_KINDS.get(datatype, "text")
        elif len(range_) == 1 and (meant := datatype_meant(*range_)):
            kind = _DATATYPE_KINDS[meant]
        else:
            is_to_entity = iri in to_entities or any(each == OWL.Thing or not is_built_in(each) for each in range_)
            kind = "entity" if is_to_entity else "any"
        is_to_literal = iri in to_literals or RDFS.Literal in range_
        listed = [not ENUMERATIONS.isdisjoint(classes.closure([each])) for each in classes.named(range_)]
        return Property(
            iri=iri,
            labels=labels.get(iri, ()),
            comment=" ".join(comments.get(iri, ())) or None,
            phrases=phrases.get(iri, ()),
            domains=classes.required(domain),
            ranges=classes.required(range_ if kind == "entity" else ()),
            kind=kind,
            datatype=datatype or (RDFS.Literal if is_to_literal else None),
            is_enumerated=kind == "entity" and bool(listed) and all(listed),
            symmetric=iri in symmetric,
            functional=not functional.isdisjoint(above) or not inverse_functional.isdisjoint(mirrored),
            inverse_functional=not inverse_functional.isdisjoint(above) or not functional.isdisjoint(mirrored),
            inverses=frozenset(inverses.get(iri, ())),
            superproperties=above,
        )

    return {iri: describe(iri) for iri in iris}
