"""RDF and OWL files as triples."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

import pyoxigraph as ox

from rdfkbc.errors import KbcError
from rdfkbc.files import open_bytes
from rdfkbc.rdf.terms import Triple
from rdfkbc.rdf.vocabulary import OWL, RDF, TRIPLE_ROLES
from rdfkbc.sources.log import ReadLog
from rdfkbc.sources.nesting import check_json_depth, check_triple_terms, check_turtle_depth
from rdfkbc.sources.syntaxes import ANY_SYNTAX, LINE_SYNTAXES, promised_syntax, syntax_of
from rdfkbc.sources.valid_terms import InvalidIriError, valid
from rdfkbc.sources.xml_files import open_plain, survey_xml

ONTOLOGY_KINDS = (*ANY_SYNTAX, "ttl", "turtle", "n3", "nt", "nq", "trig", "jsonld")

_BATCH_BYTES = 2**16
_ENCLOSED = re.compile(rb'<(?=([^<>]*)>)|"([^"]*)"')


def read_rdf(path: Path, base: str, log: ReadLog) -> Iterator[Triple]:
    """The triples of all the file's graphs."""
    syntax = syntax_of(path, base)
    if promised_syntax(path) not in (None, syntax):
        log.remarks.append(f"{path}: read as {syntax.name}, which it holds despite its extension.")
    if syntax == ox.RdfFormat.RDF_XML:
        yield from _read_xml(path, base, log)
        return
    if syntax not in LINE_SYNTAXES:
        (check_json_depth if syntax == ox.RdfFormat.JSON_LD else check_turtle_depth)(path)
    with open_bytes(path) as stream:
        if stream.read(len(BOM_UTF8)) != BOM_UTF8:
            stream.seek(0)
        yield from (
            _read_lines(path, stream, log) if syntax in LINE_SYNTAXES else _parse(path, stream, syntax, base, log)
        )


def usable_prefixes(prefixes: dict[str, str]) -> Iterator[tuple[str, str]]:
    """XML allows prefixes that queries and exports could not declare."""
    for name, address in prefixes.items():
        with suppress(ValueError):
            if re.fullmatch(r"([A-Za-z][\w-]*)?", name, re.ASCII):
                yield name, ox.NamedNode(address).value


def _read_xml(path: Path, base: str, log: ReadLog) -> Iterator[Triple]:
    xml = survey_xml(path)
    with open_plain(path, xml) as stream:
        if any(name.startswith(RDF.address) for name in (xml.root, *xml.root_attributes)):
            log.prefixes.update(usable_prefixes(xml.prefixes))
            yield from _parse(path, stream, ox.RdfFormat.RDF_XML, base, log)
        elif xml.root == f"{OWL.address}Ontology":
            from rdfkbc.sources.owl_xml import read_owl_xml  # owlready2 is slow to import

            try:
                yield from read_owl_xml(stream, base, declared := dict[str, str](), log.unread_elements)
                log.prefixes.update(usable_prefixes(declared))
            except ValueError as error:
                raise KbcError(f"{path}: the ontology's IRI is not valid: {error}. Correct it.") from error
        else:
            raise KbcError(f"{path}: is XML, but neither RDF/XML nor OWL/XML. Convert it; documents go to `extract`.")


def _read_lines(path: Path, stream: IO[bytes], log: ReadLog) -> Iterator[Triple]:
    """N-Triples and N-Quads. A batch with an error is read again line by line, so that no other line is lost."""

    def read_line(line: bytes) -> Iterator[Triple]:
        try:
            for quad in ox.parse(line, ox.RdfFormat.N_QUADS, lenient=True):
                yield from ((valid(s), valid(p), valid(o)) for s, p, o in _triples(path, quad))
        except (SyntaxError, MemoryError) as error:
            raise ValueError(f"is not valid N-Triples: {str(error.args[0]).partition(': ')[2]}. Correct it") from error

    first = 1
    while lines := stream.readlines(_BATCH_BYTES):
        check_triple_terms(path, batch := b"".join(lines))
        try:
            quads = list(ox.parse(batch, ox.RdfFormat.N_QUADS))
        except (SyntaxError, MemoryError):
            yield from log.convert_rows(path, enumerate(lines, first), read_line)
        else:
            for quad in quads:
                yield from _triples(path, quad)
        first += len(lines)


def _parse(path: Path, stream: IO[bytes], syntax: ox.RdfFormat, base: str, log: ReadLog) -> Iterator[Triple]:
    """Leniently, because after an invalid term a strict parser would drop the rest of the statement."""
    parser = ox.parse(stream, syntax, base_iri=base, lenient=True)
    is_json, is_empty = syntax == ox.RdfFormat.JSON_LD, True
    is_n3, has_formulas = syntax == ox.RdfFormat.N3, False
    invalid, unmapped = dict[str, ValueError](), set[str]()
    try:
        for quad in parser:
            if is_n3 and not isinstance(quad.graph_name, ox.DefaultGraph):
                has_formulas = True
                continue
            for subject, predicate, value in _triples(path, quad):
                if is_json and ":" not in predicate:
                    unmapped.add(predicate[1:-1])
                    continue
                is_empty = False
                try:
                    yield valid(subject), valid(predicate), valid(value)
                except ValueError as error:
                    invalid[error.address if isinstance(error, InvalidIriError) else str(error)] = error
    except (SyntaxError, MemoryError) as error:
        is_shorthand = str(error.args[0]).endswith(": a is not a valid RDF object")
        remedy = "In a rule's atom, write rdf:type for `a`" if is_shorthand else "Correct it and load it again"
        raise KbcError(f"{path}: is not valid {syntax.name}. {error.args[0]}. {remedy}.") from error
    if is_json and is_empty:  # any JSON is valid JSON-LD
        raise KbcError(
            f"{path}: is JSON without a single triple. Write each fact as an object with the fields subject, predicate"
            " and object, and a confidence or an extractor if a tool found it. JSON-LD needs an @context."
        )
    if has_formulas:
        log.remarks.append(f"{path}: not used: the formulas between braces, which N3 does not assert.")
    if unmapped:
        log.remarks.append(f"{path}: not used, because the @context lacks them: {', '.join(sorted(unmapped))}.")
    if invalid:
        _name_invalid(path, invalid, log)
    log.prefixes.update(usable_prefixes(parser.prefixes))


def _name_invalid(path: Path, invalid: dict[str, ValueError], log: ReadLog) -> None:
    """The parser tells no positions, so each IRI is looked for as it would be written in full."""
    unplaced = dict(invalid)
    with open_bytes(path) as stream:
        for number, line in enumerate(stream, start=1):
            for address in {(one or other).decode(errors="replace") for one, other in _ENCLOSED.findall(line)}:
                if address in invalid:
                    unplaced.pop(address, None)
                    log.skip(KbcError(f"{path}, line {number}: {invalid[address]}."))
    for error in unplaced.values():
        log.skip(KbcError(f"{path}: {error}."))


def _triples(path: Path, quad: ox.Quad) -> list[Triple]:
    """RDF 1.2's way to speak about a triple becomes the RDF 1.1 that every store takes."""
    subject, predicate, value = str(quad.subject), str(quad.predicate), quad.object
    if not isinstance(value, ox.Triple):
        return [(subject, predicate, str(value))]
    if predicate != RDF.reifies or isinstance(value.object, ox.Triple):
        raise KbcError(
            f"{path}: the triple term ({value!s:.300}) is used other than by rdf:reifies. Write << s p o >>."
        )
    return [(subject, role, str(term)) for role, term in zip(TRIPLE_ROLES, value, strict=True)]
