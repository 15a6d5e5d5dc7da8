"""RDF files as triples."""

from collections.abc import Iterator
from pathlib import Path

import pyoxigraph as ox

from rdfkbc.errors import KbcError
from rdfkbc.files import kind_of, open_bytes
from rdfkbc.rdf.terms import Triple
from rdfkbc.rdf.vocabulary import RDF

_ALSO_CALLED = {"turtle": "ttl", "ntriples": "nt", "nquads": "nq", "json": "jsonld", "rdfs": "rdf"}
_EITHER_SYNTAX = ("owl", "rdf", "xml")
_HEAD_BYTES = 4096


def read_rdf(path: Path, base: str, prefixes: dict[str, str]) -> Iterator[Triple]:
    """The triples of all the file's graphs. Its prefixes are added to `prefixes` at the end."""
    syntax = _syntax(path)
    with open_bytes(path) as stream:
        parser = ox.parse(stream, syntax, base_iri=base)
        try:
            for quad in parser:
                if isinstance(value := quad.object, ox.Triple):
                    yield from _reified(path, quad.subject, quad.predicate, value)
                else:
                    yield str(quad.subject), str(quad.predicate), str(value)
        except (SyntaxError, MemoryError) as error:
            raise KbcError(
                f"{path}: is not valid {syntax.name}. {error.args[0]}. Correct it and load it again."
            ) from error
        prefixes.update(parser.prefixes)


def _syntax(path: Path) -> ox.RdfFormat:
    with open_bytes(path) as stream:
        head = stream.read(_HEAD_BYTES).decode("utf-8-sig", "replace").lstrip()
    kind = _ALSO_CALLED.get(kind_of(path), kind_of(path))
    if kind in _EITHER_SYNTAX:
        # Editors save any syntax under these extensions.
        is_xml = head.startswith(("<?xml", "<!", "<rdf:"))
        return ox.RdfFormat.RDF_XML if is_xml else ox.RdfFormat.TURTLE
    if syntax := ox.RdfFormat.from_extension(kind):
        return syntax
    raise KbcError(
        f"{path}: the extension does not tell what this is. `load` takes .ttl, .nt, .nq, .trig, .n3, .rdf, .owl,"
        " .jsonld, .csv and .tsv; documents go to `extract`."
    )


def _reified(path: Path, statement: object, predicate: ox.NamedNode, triple: ox.Triple) -> Iterator[Triple]:
    """RDF 1.2's way to speak about a triple, in the RDF 1.1 that every store takes."""
    if str(predicate) != RDF.reifies or isinstance(triple.object, ox.Triple):
        raise KbcError(f"{path}: the triple term ({triple}) is used other than by rdf:reifies. Write << s p o >>.")
    for role, term in zip((RDF.subject, RDF.predicate, RDF.object), triple, strict=True):
        yield str(statement), role, str(term)
