"""Which syntax a file of RDF is in. Editors and servers save any of them under any extension."""

import re
from contextlib import suppress
from pathlib import Path

import pyoxigraph as ox

from rdfkbc.errors import KbcError
from rdfkbc.files import kind_of, open_bytes
from rdfkbc.sources.nesting import check_triple_terms

ANY_SYNTAX = ("owl", "owx", "rdf", "rdfs", "xml")
"""The extensions that promise no syntax."""
LINE_SYNTAXES = (ox.RdfFormat.N_TRIPLES, ox.RdfFormat.N_QUADS)

_ALSO_CALLED = {"turtle": "ttl", "ntriples": "nt", "nquads": "nq", "json": "jsonld"}
_HEAD_BYTES = 2**16
_WEB_PAGE = re.compile(r"<(!doctype\s+)?html[\s>]", re.IGNORECASE)
# Turtle can begin with `<` too, but an IRI has no attributes.
_XML = re.compile(r"<(\?xml|!|[\w:.-]+\s+[\w:.-]+\s*=)")
_JSON = re.compile(r'(\[\s*)?\{\s*("|\})')
_UNREAD_SYNTAXES = {
    "ofn": ("OWL's functional syntax", re.compile(r"(Prefix|Ontology)\s*\(")),
    "omn": ("OWL's Manchester syntax", re.compile(r"Prefix:\s*[\w.-]*:|Ontology:\s")),
}


def promised_syntax(path: Path) -> ox.RdfFormat | None:
    kind = kind_of(path)
    return None if kind in (*ANY_SYNTAX, "txt") else ox.RdfFormat.from_extension(_ALSO_CALLED.get(kind, kind))


def syntax_of(path: Path, base: str) -> ox.RdfFormat:
    """By its content, and by its extension where several fit. RDF/XML stands for any XML."""
    with open_bytes(path) as stream:
        start = stream.read(_HEAD_BYTES)
    is_utf16 = start[:2] in (b"\xff\xfe", b"\xfe\xff")
    text = start.decode("utf-16" if is_utf16 else "utf-8-sig", "replace")
    head, kind, promised = re.sub(r"\A(\s|#.*)*+", "", text), kind_of(path), promised_syntax(path)
    for extension, (name, opening) in _UNREAD_SYNTAXES.items():
        if kind == extension or opening.match(head):
            raise KbcError(
                f"{path}: is in {name}, which is not read. Save it as Turtle, RDF/XML or OWL/XML,"
                " with Protégé's File > Save as, or with `robot convert`."
            )
    if _WEB_PAGE.match(head):
        raise KbcError(f"{path}: is a web page, not RDF. Download the raw file; documents go to `extract`.")
    if _XML.match(head):
        return ox.RdfFormat.RDF_XML
    if is_utf16 and (promised or kind in ANY_SYNTAX):
        raise KbcError(f"{path}: is in UTF-16, which of RDF's syntaxes only XML allows. Save it as UTF-8.")
    if _JSON.match(head):
        return ox.RdfFormat.JSON_LD
    if promised == ox.RdfFormat.N3:
        return promised
    check_triple_terms(path, text.encode())
    fits = {promised: 0} if promised else {}  # the first wins a tie
    for syntax in ox.RdfFormat.TURTLE, ox.RdfFormat.TRIG, ox.RdfFormat.N_QUADS:
        fits[syntax] = _statements_read(text, syntax, base)
    if promised and promised in LINE_SYNTAXES:
        fits[promised] = sum(_statements_read(line, promised, base) for line in text.split("\n"))
    best = max(fits, key=fits.__getitem__)
    if promised or fits[best] or kind in ANY_SYNTAX:
        return best
    raise KbcError(
        f"{path}: neither its extension nor its content tells what this is. `load` takes RDF, OWL, and tables as .csv"
        " or .tsv; documents go to `extract`."
    )


def _statements_read(text: str, syntax: ox.RdfFormat, base: str) -> int:
    """Up to the first error, which may only be where the text is cut off."""
    count = 0
    with suppress(SyntaxError):
        for _ in ox.parse(text, syntax, base_iri=base, lenient=True):
            count += 1
    return count
