"""The OBO format, as the triples that its mapping to OWL gives."""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from rdfkbc.errors import KbcError
from rdfkbc.files import LINE_END, kind_of, open_bytes, read_text
from rdfkbc.rdf.terms import Term, Triple, iri, literal
from rdfkbc.rdf.vocabulary import OBO, OBO_IN_OWL, OWL, RDF, RDFS, XSD
from rdfkbc.sources.log import ReadLog
from rdfkbc.sources.rdf_files import usable_prefixes
from rdfkbc.sources.valid_terms import valid

_STANZA = re.compile(r"\[(\w+)\]")
_KINDS = {"Term": OWL.Class, "Typedef": OWL.ObjectProperty, "Instance": OWL.NamedIndividual}
_LINKS = {
    "Term": {"is_a": RDFS.subClassOf, "equivalent_to": OWL.equivalentClass, "disjoint_from": OWL.disjointWith},
    "Typedef": {
        "is_a": RDFS.subPropertyOf,
        "equivalent_to": OWL.equivalentProperty,
        "disjoint_from": OWL.propertyDisjointWith,
        "inverse_of": OWL.inverseOf,
        "domain": RDFS.domain,
        "range": RDFS.range,
    },
    "Instance": {"is_a": RDF.type},
}
_FLAGS = {
    "is_obsolete": (OWL.deprecated, literal("true", XSD.boolean)),
    "is_transitive": (RDF.type, OWL.TransitiveProperty),
    "is_symmetric": (RDF.type, OWL.SymmetricProperty),
    "is_asymmetric": (RDF.type, OWL.AsymmetricProperty),
    "is_functional": (RDF.type, OWL.FunctionalProperty),
    "is_inverse_functional": (RDF.type, OWL.InverseFunctionalProperty),
    "is_metadata_tag": (RDF.type, OWL.AnnotationProperty),
}
_COMMON_TAGS = {"id", "name", "def", "synonym", "is_obsolete"}
_TAGS = {
    "": {"ontology", "idspace", "import"},
    "Term": {*_COMMON_TAGS, *_LINKS["Term"], "relationship", "intersection_of", "union_of"},
    "Typedef": {*_COMMON_TAGS, *_LINKS["Typedef"], *_FLAGS, "xref", "transitive_over", "holds_over_chain"},
    "Instance": {*_COMMON_TAGS, "instance_of", "relationship"},
}
"""The parser sees no others. It is strict, and published files are loosest with dates and cross-references."""


class _Stanza(NamedTuple):
    kind: str
    """Empty for the header."""
    lines: dict[int, str]


def is_obo(path: Path) -> bool:
    if not path.is_file():
        return False
    with open_bytes(path) as stream:
        return kind_of(path) == "obo" or b"format-version:" in stream.read(len("format-version:") + 3)


def read_obo(path: Path, log: ReadLog) -> Iterator[Triple]:
    header, *stanzas = _stanzas(read_text(path))
    if not stanzas:
        raise KbcError(f"{path}: has no [Term] or [Typedef], so it is not in the OBO format. Download the raw file.")
    mapping = _Mapping(path, log)
    yield from log.convert_rows(path, [(1, header)], mapping.header)
    # A relation's cross-reference gives its IRI, and the terms above it use that.
    stanzas.sort(key=lambda stanza: stanza.kind != "Typedef")
    relations = [(each, mapping.frame(each)) for each in stanzas if each.kind == "Typedef"]
    for _, frame in relations:
        mapping.note_shorthand(frame)
    others = ((each, mapping.frame(each)) for each in stanzas[len(relations) :])
    for frames in relations, others:
        rows = ((min(stanza.lines), (stanza.kind, frame)) for stanza, frame in frames if frame is not None)
        yield from log.convert_rows(path, rows, lambda row: mapping.triples(*row))
    log.prefixes.update(usable_prefixes(mapping.spaces))


def _stanzas(text: str) -> list[_Stanza]:
    stanzas = [_Stanza("", {})]
    for number, line in enumerate(map(str.strip, LINE_END.split(text)), start=1):
        if opening := _STANZA.match(line):
            stanzas.append(_Stanza(opening[1], {number: "[Typedef]" if opening[1] == "Typedef" else "[Term]"}))
        elif line.partition(":")[0] in _TAGS.get(stanzas[-1].kind, ()):
            # fastobo does not give out the clauses of instances, so they are parsed as terms.
            stanzas[-1].lines[number] = re.sub("^instance_of:", "is_a:", line)
    return [stanza for stanza in stanzas if stanza.kind in _TAGS]


class _Mapping:
    def __init__(self, path: Path, log: ReadLog) -> None:
        self._path, self._log = path, log
        self._ontology = quote(path.name.partition(".")[0])
        self.spaces = {"xsd": XSD.address, "owl": OWL.address}
        self._shorthands: dict[str, str] = {}
        self._blanks = (f"_:obo{number}" for number in count())

    def header(self, stanza: _Stanza) -> Iterator[Triple]:
        clauses = list(self._parse(stanza).header)
        self.spaces |= {str(each.prefix): str(each.url) for each in clauses if each.raw_tag() == "idspace"}
        self._ontology = next(iter(_values(clauses, "ontology")), self._ontology)
        yield (ontology := _ontology_iri(self._ontology)), RDF.type, OWL.Ontology
        yield from ((ontology, OWL.imports, _ontology_iri(each)) for each in _values(clauses, "import"))

    def frame(self, stanza: _Stanza) -> Any:
        document = self._parse(stanza)
        return document[0] if document else None

    def note_shorthand(self, frame: Any) -> None:
        if frame is not None and ":" not in str(frame.id):
            references = [str(each.xref.id) for each in frame if each.raw_tag() == "xref"]
            if standard := [each for each in references if each.startswith(("BFO:", "RO:"))]:
                self._shorthands[str(frame.id)] = standard[0]

    def triples(self, kind: str, frame: Any) -> Iterator[Triple]:
        term, parts = self._iri(frame.id), dict[Term, list[Term]]()
        if "true" not in _values(list(frame), "is_metadata_tag"):
            yield term, RDF.type, _KINDS[kind]
        yield term, OBO_IN_OWL.id, literal(str(frame.id))
        for clause in frame:
            tag, value = clause.raw_tag(), clause.raw_value()
            if tag == "name":
                yield term, RDFS.label, literal(clause.name.strip())
            elif tag == "def":
                yield term, OBO.IAO_0000115, literal(clause.definition)
            elif tag == "synonym":
                yield term, OBO_IN_OWL[f"has{clause.synonym.scope.title()}Synonym"], literal(clause.synonym.desc)
            elif tag in _LINKS[kind]:
                yield term, _LINKS[kind][tag], self._iri(value)
            elif tag in _FLAGS and value == "true":
                yield term, *_FLAGS[tag]
            elif tag in ("transitive_over", "holds_over_chain"):
                chain = [term] * (tag == "transitive_over") + list(map(self._iri, value.split()))
                yield from self._list(term, OWL.propertyChainAxiom, chain)
            elif tag == "relationship" and kind == "Instance":
                yield term, self._iri(clause.typedef), self._iri(clause.term)
            elif tag in ("relationship", "intersection_of", "union_of"):
                class_ = self._iri(clause.term)
                if relation := getattr(clause, "typedef", None):
                    filler, class_ = class_, next(self._blanks)
                    yield class_, RDF.type, OWL.Restriction
                    yield class_, OWL.onProperty, self._iri(relation)
                    yield class_, OWL.someValuesFrom, filler
                if tag == "relationship":
                    yield term, RDFS.subClassOf, class_
                else:
                    parts.setdefault(OWL.unionOf if tag == "union_of" else OWL.intersectionOf, []).append(class_)
        for connective, classes in parts.items():
            yield term, OWL.equivalentClass, (whole := next(self._blanks))
            yield from self._list(whole, connective, classes)

    def _parse(self, stanza: _Stanza) -> Any:
        """A line that is not valid is named and left out. Without its id, so is the whole stanza."""
        import fastobo

        lines = dict(stanza.lines)
        while True:
            try:
                return fastobo.loads("".join(f"{line}\n" for line in lines.values()), threads=1)
            except SyntaxError as error:
                place = min(error.lineno or 1, len(lines)) - 1
                self._log.line = list(lines)[place]
                has_no_id = bool(stanza.kind) and place <= 1
                problem = "the stanza does not begin with a valid id" if has_no_id else f"is not valid OBO: {error.msg}"
                self._log.skip_row(self._path, f"{problem}. Correct it")
                if has_no_id:
                    return None
                del lines[self._log.line]

    def _iri(self, identifier: object) -> Term:
        name = self._shorthands.get(str(identifier), str(identifier))
        if "://" in name:
            return valid(iri(name))
        prefix, colon, local = name.partition(":")
        if not colon:
            ontology = self._ontology if "://" in self._ontology else OBO.address + self._ontology
            return valid(iri(f"{ontology}#{quote(name)}"))
        space = self.spaces.setdefault(prefix, f"{OBO.address}{quote(prefix)}_")
        return valid(iri(space + quote(local)))

    def _list(self, subject: Term, link: Term, items: list[Term]) -> Iterator[Triple]:
        for item in items:
            yield subject, link, (cell := next(self._blanks))
            yield cell, RDF.first, item
            subject, link = cell, RDF.rest
        yield subject, link, RDF.nil


def _values(clauses: list[Any], tag: str) -> list[str]:
    return [each.raw_value().strip() for each in clauses if each.raw_tag() == tag]


def _ontology_iri(name: str) -> Term:
    return valid(iri(name if "://" in name else f"{OBO.address}{quote(name.removesuffix('.obo'))}.owl"))
