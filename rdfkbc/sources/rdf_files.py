"""RDF and OWL files as triples."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

import pyoxigraph as ox

from rdfkbc.errors import KbcError
from rdfkbc.files import kind_of, open_bytes
from rdfkbc.rdf.terms import Triple
from rdfkbc.rdf.vocabulary import OWL, RDF
from rdfkbc.sources.log import ReadLog
from rdfkbc.sources.xml_files import open_plain, survey_xml

_ANY_SYNTAX = ("owl", "owx", "rdf", "rdfs", "xml")  # editors save whatever they write under these extensions
ONTOLOGY_KINDS = (*_ANY_SYNTAX, "ttl", "turtle", "n3", "nt", "nq", "trig", "jsonld")

_ALSO_CALLED = {"turtle": "ttl", "ntriples": "nt", "nquads": "nq", "json": "jsonld"}
_HEAD_BYTES = 2**16
# Turtle can begin with `<` too, but an IRI holds no space.
_XML = re.compile(r"<(\?xml|!|[\w:.-]+\s)")
_JSON = re.compile(r"(\[\s*)?\{")
_UNREAD_SYNTAXES = {
    "ofn": ("OWL's functional syntax", re.compile(r"(Prefix|Ontology)\s*\(")),
    "omn": ("OWL's Manchester syntax", re.compile(r"Prefix:\s*[\w.-]*:|Ontology:\s")),
    "obo": ("the OBO format", re.compile(r"format-version:\s")),
}


def read_rdf(path: Path, base: str, log: ReadLog) -> Iterator[Triple]:
    """The triples of all the file's graphs."""
    syntax, prefixes = _syntax(path), log.prefixes
    if syntax != ox.RdfFormat.RDF_XML:
        with open_bytes(path) as stream:
            yield from _parse(path, stream, syntax, base, prefixes)
        return
    xml = survey_xml(path)
    with open_plain(path, xml) as stream:
        if any(name.startswith(RDF.address) for name in (xml.root, *xml.root_attributes)):
            prefixes.update(usable_prefixes(xml.prefixes))
            yield from _parse(path, stream, syntax, base, prefixes)
        elif xml.root == f"{OWL.address}Ontology":
            from rdfkbc.sources.owl_xml import read_owl_xml  # owlready2 is slow to import

            try:
                yield from read_owl_xml(stream, base, declared := dict[str, str](), log.unread_elements)
                prefixes.update(usable_prefixes(declared))
            except ValueError as error:
                raise KbcError(f"{path}: the ontology's IRI is not valid: {error}. Correct it.") from error
        else:
            raise KbcError(f"{path}: is XML, but neither RDF/XML nor OWL/XML. Convert it to one of them, or to Turtle.")


def _parse(
    path: Path, stream: IO[bytes], syntax: ox.RdfFormat, base: str, prefixes: dict[str, str]
) -> Iterator[Triple]:
    parser = ox.parse(stream, syntax, base_iri=base)
    quad = None
    try:
        for quad in parser:
            if isinstance(value := quad.object, ox.Triple):
                yield from _reified(path, quad.subject, quad.predicate, value)
            else:
                yield str(quad.subject), str(quad.predicate), str(value)
    except (SyntaxError, MemoryError) as error:
        is_shorthand = str(error.args[0]).endswith(": a is not a valid RDF object")
        remedy = "In a rule's atom, write rdf:type for `a`" if is_shorthand else "Correct it and load it again"
        raise KbcError(f"{path}: is not valid {syntax.name}. {error.args[0]}. {remedy}.") from error
    if quad is None and syntax == ox.RdfFormat.JSON_LD:  # any JSON is valid JSON-LD
        raise KbcError(f"{path}: is JSON without a single triple. Give it an @context, or save the facts as CSV.")
    prefixes.update(parser.prefixes)


def usable_prefixes(prefixes: dict[str, str]) -> Iterator[tuple[str, str]]:
    """XML allows prefixes that queries and exports could not declare."""
    for name, address in prefixes.items():
        with suppress(ValueError):
            if re.fullmatch(r"([A-Za-z][\w-]*)?", name, re.ASCII):
                yield name, ox.NamedNode(address).value


def _syntax(path: Path) -> ox.RdfFormat:
    """RDF/XML stands for any XML."""
    with open_bytes(path) as stream:
        start = stream.read(_HEAD_BYTES)
    text = start.decode("utf-16" if start[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace")
    head = re.sub(r"\A(\s|#.*)*+", "", text)
    kind = _ALSO_CALLED.get(kind_of(path), kind_of(path))
    for extension, (name, opening) in _UNREAD_SYNTAXES.items():
        if kind == extension or (kind in _ANY_SYNTAX and opening.match(head)):
            raise KbcError(
                f"{path}: is in {name}, which is not read. Save it as Turtle, RDF/XML or OWL/XML,"
                " with Protégé's File > Save as, or with `robot convert`."
            )
    if kind in _ANY_SYNTAX:
        kind = "rdf" if _XML.match(head) else "jsonld" if _JSON.match(head) else "ttl"
    if syntax := ox.RdfFormat.from_extension(kind):
        return syntax
    raise KbcError(
        f"{path}: the extension does not tell what this is. `load` takes .ttl, .nt, .nq, .trig, .n3, .rdf, .owl,"
        " .owx, .jsonld, .csv and .tsv; documents go to `extract`."
    )


def _reified(path: Path, statement: object, predicate: ox.NamedNode, triple: ox.Triple) -> Iterator[Triple]:
    """RDF 1.2's way to speak about a triple, in the RDF 1.1 that every store takes."""
    if str(predicate) != RDF.reifies or isinstance(triple.object, ox.Triple):
        raise KbcError(f"{path}: the triple term ({triple}) is used other than by rdf:reifies. Write << s p o >>.")
    for role, term in zip((RDF.subject, RDF.predicate, RDF.object), triple, strict=True):
        yield str(statement), role, str(term)
