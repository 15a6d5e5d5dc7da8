"""Loose RDF as OWL 2 DL under numbered terms. What HermiT would read more strictly than rdfkbc is weakened."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from itertools import pairwise

from rdfkbc.rdf.datatypes import FRACTION_TYPES, INTEGER_TYPES, TIME_TYPES
from rdfkbc.rdf.terms import Term, Triple, datatype_of, is_literal, literal, value_of
from rdfkbc.rdf.vocabulary import BLANK, DESCRIPTION_PROPERTIES, KBC, NAME_PROPERTIES, OWL, RDF, RDFS, SWRL, XSD

_UNREAD = {OWL.imports, OWL.versionIRI, RDFS.seeAlso, RDFS.isDefinedBy, *NAME_PROPERTIES, *DESCRIPTION_PROPERTIES}
_NO_THINGS = (OWL.Ontology, OWL.Axiom, OWL.Annotation, OWL.AnnotationProperty)
_CLASS_LINKS = (RDFS.subClassOf, OWL.equivalentClass, OWL.disjointWith, OWL.complementOf)
_PROPERTY_LINKS = (RDFS.subPropertyOf, OWL.equivalentProperty, OWL.inverseOf, OWL.propertyDisjointWith)
_DECLARATIONS = (RDF.Property, OWL.ObjectProperty, OWL.DatatypeProperty)


class StrictOwl:
    def __init__(self, triples: Collection[Triple]) -> None:
        self.originals: dict[Term, Term] = {}
        self._numbered: dict[Term, Term] = {}
        ignored = {
            s for s, p, o in triples if p in KBC or p in SWRL or (p == RDF.type and (o in _NO_THINGS or o in SWRL))
        }
        ignored -= {OWL.Thing}
        self._datatypes = {s for s, p, o in triples if o == RDFS.Datatype or p == OWL.onDatatype}
        # Facets on text and times would be applied to the stand-ins for them.
        self._any_literal = {s for s, p, o in triples if p == OWL.onDatatype and not _is_numeric(o)}
        self._any_literal |= {s for s, p, _ in triples if p == OWL.datatypeComplementOf}
        self._any_literal |= {term for term in self._datatypes if term not in BLANK}
        ignored |= self._any_literal | _UNREAD
        self._triples = [triple for triple in triples if ignored.isdisjoint(triple[:2]) and triple[2] not in KBC]
        self._data_properties = {s for s, p, o in self._triples if p == RDFS.range and self._is_datatype(o)}
        self._data_properties |= {s for s, _, o in self._triples if o == OWL.DatatypeProperty}
        self._data_properties |= {p for _, p, o in self._triples if is_literal(o) and not _is_built_in(p)}
        self._data_properties -= {s for s, _, o in self._triples if o == OWL.ObjectProperty}

    def triples(self) -> Iterator[Triple]:
        vague = self._vaguer_times()
        for triple in self._triples:
            subject, predicate, value = triple
            is_data = self._data_properties.__contains__
            if not _is_built_in(predicate) and (is_literal(value) != is_data(predicate) or triple in vague):
                continue
            if predicate in _PROPERTY_LINKS and is_data(subject) != is_data(value):
                continue
            if predicate == RDFS.range and self._is_datatype(value) != is_data(subject):
                continue
            for term, kind in self._declarations(*triple):
                if not _is_built_in(term) and term not in BLANK:
                    yield self._term(term), RDF.type, kind
            if predicate != RDF.type or value not in (*_DECLARATIONS, RDFS.Class):
                yield self._term(subject), self._term(predicate), self._term(value)

    def _declarations(self, subject: Term, predicate: Term, value: Term) -> Iterator[tuple[Term, Term]]:
        """HermiT would take an undeclared property for an annotation."""
        properties, classes = [predicate], []
        if predicate in _PROPERTY_LINKS:
            properties += [subject, value]
        elif predicate in (RDFS.domain, RDFS.range):
            properties, classes = [subject], [] if self._is_datatype(value) else [value]
        elif predicate == OWL.onProperty:
            properties = [value]
        elif predicate in _CLASS_LINKS:
            classes = [subject, value]
        elif predicate == RDF.type and _is_built_in(value):
            properties, classes = [subject] * value.endswith("Property>"), [subject] * (value == RDFS.Class)
        elif predicate == RDF.type:
            classes = [value]
        for term in properties:
            yield term, OWL.DatatypeProperty if term in self._data_properties else OWL.ObjectProperty
        yield from ((term, OWL.Class) for term in classes)

    def _vaguer_times(self) -> set[Triple]:
        """A year beside a day within it would count as a second value."""
        times = defaultdict(list)
        for subject, predicate, value in self._triples:
            if is_literal(value) and datatype_of(value) in TIME_TYPES:
                times[subject, predicate].append(value)
        vague: set[Triple] = set()
        for key, values in times.items():
            values.sort(key=value_of)
            vague.update((*key, value) for value in values if datatype_of(value) == KBC.period)
            vague.update((*key, a) for a, b in pairwise(values) if value_of(b).startswith(value_of(a).rstrip("Z")))
        return vague

    def _is_datatype(self, term: Term) -> bool:
        return term in XSD or term in self._datatypes or term in (RDFS.Literal, RDF.langString, RDF.PlainLiteral)

    def _term(self, term: Term) -> Term:
        if is_literal(term):
            return self._literal(term)
        if term in FRACTION_TYPES:
            return XSD.decimal
        if term in XSD and not term.endswith(("clusive>", "#boolean>")) and not _is_numeric(term):
            return RDFS.Literal  # HermiT knows no xsd:date
        if term in (RDF.langString, RDF.PlainLiteral) or (term in self._any_literal and not _is_built_in(term)):
            return RDFS.Literal
        if _is_built_in(term) and term.isascii():
            return term
        if term not in self._numbered:
            number = len(self._numbered)
            self._numbered[term] = f"_:genid{number}" if term in BLANK else f"<urn:term:{number}>"
            self.originals[self._numbered[term]] = term
        return self._numbered[term]

    def _literal(self, term: Term) -> Term:
        text, datatype = value_of(term), datatype_of(term)
        if datatype == XSD.boolean and text in ("true", "false"):
            return term
        with suppress(InvalidOperation):
            if _is_numeric(datatype) and (number := Decimal(text)).is_finite() and abs(number.adjusted()) < 400:
                return literal(f"{number:f}", XSD.integer if datatype in INTEGER_TYPES else XSD.decimal)
        return self._numbered.setdefault(term, literal(f"value{len(self._numbered)}"))


def _is_numeric(datatype: Term) -> bool:
    return datatype in INTEGER_TYPES or datatype in FRACTION_TYPES


def _is_built_in(term: Term) -> bool:
    return term in OWL or term in RDF or term in RDFS or term in XSD
