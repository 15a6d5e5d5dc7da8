"""What the store says of one thing, besides its facts."""

from http import HTTPStatus
from itertools import islice

from rdfkbc.rdf.terms import Term, is_literal, language_of, node_of, value_of
from rdfkbc.rdf.vocabulary import KBC, RDF, TRIPLE_ROLES
from rdfkbc.server.refusal import Refusal
from rdfkbc.store.documents import DETAILS
from rdfkbc.store.layout import DEFAULT_GRAPH, ResultGraph, document_graph
from rdfkbc.store.snapshot import Snapshot

_SHOWN_VALUES = 8


def is_term(text: str) -> bool:
    try:
        return bool(text) and str(node_of(text)) == text
    except ValueError:
        return False


def has_page(snapshot: Snapshot, thing: Term) -> bool:
    """Whether it is in the selected world, or in a fact that was judged. A rule or a piece of evidence is not."""
    provenance = snapshot.names.graph(ResultGraph.PROVENANCE)
    patterns = (thing, None, None), (None, thing, None), (None, None, thing)
    return any(any(snapshot.match(s, p, o, DEFAULT_GRAPH)) for s, p, o in patterns) or any(
        any(snapshot.match(statement, RDF.type, RDF.Statement, provenance))
        for role in TRIPLE_ROLES
        for statement, _, _ in snapshot.match(None, role, thing, provenance)
    )


def values(snapshot: Snapshot, thing: Term, properties: tuple[Term, ...]) -> list[Term]:
    """A few of them. Text in other languages is left out."""
    languages = "", "mul", snapshot.manifest.settings.language
    found = (value for link in properties for _, _, value in snapshot.match(thing, link, None, DEFAULT_GRAPH))
    readable = (each for each in found if not is_literal(each) or language_of(each).partition("-")[0] in languages)
    return list(islice(readable, _SHOWN_VALUES))


def document_details(snapshot: Snapshot, document: Term) -> dict[str, str]:
    """Its `id`, and whichever it has of `title`, `url` and `date`. Empty if there is no such document."""
    return {
        field: value_of(value)
        for field, link in DETAILS.items()
        for _, _, value in snapshot.match(document, link, None, document)
    }


def document_text(snapshot: Snapshot, name: str) -> str:
    for _, _, text in snapshot.match(document_graph(name), KBC.text, None, document_graph(name)):
        return value_of(text)
    raise Refusal(HTTPStatus.NOT_FOUND, f"No document has the id {name}.")
