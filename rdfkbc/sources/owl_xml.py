"""OWL/XML as triples, by owlready2's parser alone: an `Ontology` of its would download imports and run modules.

That parser keeps one stack for a whole file, rewrites IRIs and numbers, and passes over what it does not know.
So it is shown one element at a time, with placeholders for the operands, and whatever yields nothing is reported.
"""

from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from itertools import pairwise
from typing import IO
from urllib.parse import urljoin, urlsplit
from xml.etree.ElementTree import Element, parse

import pyoxigraph as ox
from owlready2.base import OwlReadyOntologyParsingError
from owlready2.owlxml_2_ntriples import parse as owlready2_parse

from rdfkbc.rdf.prefixes import COMMON_PREFIXES
from rdfkbc.rdf.terms import Term, Triple, iri, is_literal, literal, value_of
from rdfkbc.rdf.vocabulary import OWL, RDF, RDFS, XSD

_XML = "{http://www.w3.org/XML/1998/namespace}"
_PLACEHOLDER = "operand://"
_ENTITIES = {
    "Class": OWL.Class,
    "Datatype": RDFS.Datatype,
    "ObjectProperty": OWL.ObjectProperty,
    "DataProperty": OWL.DatatypeProperty,
    "AnnotationProperty": OWL.AnnotationProperty,
    "NamedIndividual": OWL.NamedIndividual,
}
# Of these, the parser would keep only the last two operands.
_PAIRWISE = ("EquivalentClasses", "EquivalentObjectProperties", "EquivalentDataProperties", "SameIndividual")
_NOT_OPERANDS = ("ObjectPropertyChain", "FacetRestriction")
_ON_DATA = {OWL.onClass: OWL.onDataRange, OWL.complementOf: OWL.datatypeComplementOf, OWL.Class: RDFS.Datatype}


def read_owl_xml(stream: IO[bytes], base: str, prefixes: dict[str, str], skipped: Counter[str]) -> Iterator[Triple]:
    """`skipped` counts what could not be read, by the name of its element."""
    root = parse(stream).getroot()
    name = root.get("ontologyIRI")
    reader = _Reader(root.get(f"{_XML}base") or name or base)
    ontology = reader.named(name) if name else "_:ontology"
    yield ontology, RDF.type, OWL.Ontology
    if version := root.get("versionIRI"):
        yield ontology, OWL.versionIRI, reader.named(version)
    for element in root:
        reader.triples = []
        try:
            if _name(element) == "Prefix":
                prefixes[element.attrib["name"]] = reader.prefixes[element.attrib["name"]] = element.attrib["IRI"]
                continue
            reader.read(element, ontology)
            if any(is_literal(subject) or predicate[0] != "<" for subject, predicate, _ in reader.triples):
                raise ValueError("a value in the place of an IRI")
        except (OwlReadyOntologyParsingError, LookupError, ValueError, RecursionError):
            reader.triples = []
        if not reader.triples:
            skipped[_name(element)] += 1
        elif any(_name(child) == "Annotation" for child in element):
            skipped["annotations of an axiom"] += 1
        yield from reader.triples


def _name(element: Element) -> str:
    return element.tag.removeprefix(f"{{{OWL.address}}}")


def _operands(element: Element) -> list[Element]:
    return [child for child in element if _name(child) != "Annotation"]


class _Reader:
    def __init__(self, base: str) -> None:
        self.prefixes = dict(COMMON_PREFIXES)
        self.triples: list[Triple] = []
        self._base = base
        self._blanks = 0
        self._terms: list[Term] = []

    def named(self, address: str) -> Term:
        return str(ox.NamedNode(address if urlsplit(address).scheme else self._resolved(address)))

    def read(self, axiom: Element, ontology: Term) -> None:
        name, operands = _name(axiom), _operands(axiom)
        self._terms = []
        if name == "Import":
            self.triples.append((ontology, OWL.imports, self.named((axiom.text or "").strip())))
        elif name == "Declaration":
            self.triples.append((self._term(operands[0]), RDF.type, _ENTITIES[_name(operands[0])]))
        elif name == "Annotation":
            property_, value = map(self._term, operands)
            self.triples.append((ontology, property_, value))
        elif name == "DatatypeDefinition":
            datatype, meaning = map(self._term, operands)
            self.triples.append((datatype, OWL.equivalentClass, meaning))
        elif name == "HasKey":
            class_, *properties = map(self._term, operands)
            self.triples.append((class_, OWL.hasKey, self._list(properties)))
        elif name in ("NegativeObjectPropertyAssertion", "NegativeDataPropertyAssertion"):
            target = OWL.targetValue if "Data" in name else OWL.targetIndividual
            roles = RDF.type, OWL.assertionProperty, OWL.sourceIndividual, target
            node, terms = self._blank(), [OWL.NegativePropertyAssertion, *map(self._term, operands)]
            self.triples += [(node, role, term) for role, term in zip(roles, terms, strict=True)]
        else:
            shown = list(map(self._shown, operands))
            for group in pairwise(shown) if name in _PAIRWISE else [shown]:
                if not (triples := self._convert(f"<{name}>{''.join(group)}</{name}>")):
                    raise ValueError(name)
                self.triples += triples

    def _term(self, element: Element) -> Term:
        name, text = _name(element), element.text or ""
        if name == "Literal":
            if language := element.get(f"{_XML}lang"):
                return str(ox.Literal(text, language=language))
            datatype = self.named(element.get("datatypeIRI", value_of(XSD.string)))
            return literal(text) if datatype == RDF.PlainLiteral else literal(text, datatype)
        if name == "AnonymousIndividual":
            return f"_:named{element.attrib['nodeID'].encode().hex()}"
        if name == "IRI" or "IRI" in element.attrib:
            return self.named(element.get("IRI", text.strip()))
        if name == "AbbreviatedIRI" or "abbreviatedIRI" in element.attrib:
            prefix, rest = element.get("abbreviatedIRI", text.strip()).split(":", 1)
            return self.named(self.prefixes[prefix] + rest)
        # The parser gives out an expression only as part of an axiom, which is then left out.
        *triples, (subject, _, expression) = self._convert(
            f'<SubClassOf><Class IRI="{value_of(OWL.Nothing)}"/>{self._opened(element)}</SubClassOf>'
        )
        if subject != OWL.Nothing or not triples:
            raise ValueError(name)
        if name.startswith("Data"):
            triples = [(s, _ON_DATA.get(p, p), _ON_DATA.get(o, o)) for s, p, o in triples]
        self.triples += triples
        return expression

    def _opened(self, element: Element) -> str:
        name, attributes = _name(element), ""
        if "cardinality" in element.attrib:
            attributes = f' cardinality="{int(element.attrib["cardinality"])}"'
        elif "facet" in element.attrib:
            attributes = f' facet="{self._placeholder(self.named(element.attrib["facet"]))}"'
        return f"<{name}{attributes}>{''.join(map(self._shown, _operands(element)))}</{name}>"

    def _shown(self, operand: Element) -> str:
        if _name(operand) in _NOT_OPERANDS:
            return self._opened(operand)
        placeholder = self._placeholder(self._term(operand))
        return f"<Literal>{placeholder}</Literal>" if _name(operand) == "Literal" else f'<Class IRI="{placeholder}"/>'

    def _convert(self, xml: str) -> list[Triple]:
        triples: list[Triple] = []

        def term(text: str) -> Term:
            is_operand = text.startswith(_PLACEHOLDER)
            return self._terms[int(text.removeprefix(_PLACEHOLDER))] if is_operand else str(ox.NamedNode(text))

        def add(subject: str, predicate: str, value: str, datatype: str = "") -> None:
            triples.append((term(subject), term(predicate), literal(value, iri(datatype)) if datatype else term(value)))

        document = BytesIO(f'<part xmlns="{OWL.address}">{xml}</part>'.encode())
        owlready2_parse(document, add, add, lambda: self._placeholder(self._blank()))
        return triples

    def _resolved(self, relative: str) -> str:
        if relative[:1] in "#":  # `urljoin` leaves a reference alone if it does not know the base's scheme
            return self._base.partition("#")[0] + relative
        # Protégé shortens an IRI by cutting off the base, wherever that ends.
        is_cut = self._base.endswith(("#", "/")) != relative.startswith("/")
        return self._base + relative if is_cut and not relative.startswith(".") else urljoin(self._base, relative)

    def _placeholder(self, term: Term) -> str:
        self._terms.append(term)
        return f"{_PLACEHOLDER}{len(self._terms) - 1}"

    def _blank(self) -> Term:
        self._blanks += 1
        return f"_:b{self._blanks}"

    def _list(self, items: list[Term]) -> Term:
        head = RDF.nil
        for item in reversed(items):
            head, rest = self._blank(), head
            self.triples += [(head, RDF.first, item), (head, RDF.rest, rest)]
        return head
