"""Documents as triples, each in a graph of its own."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace

from rdfkbc.documents.document import Document
from rdfkbc.documents.findings import finding_of, record_of
from rdfkbc.documents.records import from_record, labels_of
from rdfkbc.rdf.terms import Term, Triple, literal, value_of
from rdfkbc.rdf.vocabulary import DCTERMS, KBC, RDF
from rdfkbc.store.layout import document_graph
from rdfkbc.tables import Tables, one_of, quote

EVIDENCE = "FROM documents UNION ALL FROM context"
"""A query for the whole evidence graph."""

DETAILS = {"id": KBC.id, "title": DCTERMS.title, "url": KBC.url, "date": DCTERMS.date}
_FIELDS = DETAILS | {"text": KBC.text, "labels": KBC.labels, "findings": KBC.findings}


def document_triples(document: Document) -> Iterator[Triple]:
    name = document_graph(document.id)
    yield name, RDF.type, KBC.Document
    yield name, KBC.text, literal(document.text)
    for field, predicate in DETAILS.items():
        if (value := getattr(document, field)) is not None:
            yield name, predicate, literal(value)
    if document.is_labelled:
        yield name, KBC.labels, literal(json.dumps(labels_of(document), ensure_ascii=False))
    if document.findings:
        yield name, KBC.findings, literal(json.dumps(list(map(record_of, document.findings)), ensure_ascii=False))


def stored_documents(tables: Tables, table: str = "documents") -> dict[str, Document]:
    """By id, in order."""
    columns = ", ".join(f"any_value(o) FILTER (p = {quote(predicate)})" for predicate in _FIELDS.values())
    documents = {}
    for row in tables.stream(f"SELECT {columns} FROM {table} WHERE p IN {one_of(_FIELDS.values())} GROUP BY g"):
        fields = {field: value_of(value) for field, value in zip(_FIELDS, row, strict=True) if value}
        document = from_record(fields | json.loads(fields.get("labels", "{}")))
        if found := [finding_of(each, document.text, "") for each in json.loads(fields.get("findings", "[]"))]:
            document = replace(document, findings=tuple(found))
        documents[document.id] = document
    return dict(sorted(documents.items()))


def stored_ids(tables: Tables) -> set[str]:
    return {value_of(term) for (term,) in tables.stream(f"SELECT o FROM documents WHERE p = {quote(KBC.id)}")}


def stored_texts(tables: Tables, ids: Iterable[str]) -> dict[str, str]:
    by_graph = {document_graph(each): each for each in ids}
    tables.create_from_rows("asked", "g VARCHAR", ((graph,) for graph in by_graph))
    texts = tables.stream(f"SELECT g, o FROM documents SEMI JOIN asked USING (g) WHERE p = {quote(KBC.text)}")
    return {by_graph[graph]: value_of(text) for graph, text in texts}


def text_counts(tables: Tables) -> dict[str, int]:
    """What the evidence graph holds, together with the bare occurs and means triples in the table `loaded`."""

    def having(predicate: Term) -> str:
        triples = f"SELECT s, p, o FROM ({EVIDENCE}) UNION ALL SELECT s, p, o FROM loaded"
        return f"FROM ({triples}) WHERE p = {quote(predicate)}"

    return {
        "documents": tables.count(f"SELECT count(*) FROM documents WHERE p = {quote(KBC.id)}"),
        "mentions": tables.count(f"SELECT count(DISTINCT s) {having(KBC.means)}"),
        "meanings": tables.count(
            f"SELECT count(DISTINCT (s, o)) {having(KBC.means)} AND s NOT IN (SELECT s {having(KBC.corefersWith)})"
        ),
        "occurrences": tables.count(f"SELECT count(DISTINCT o) {having(KBC.occurs)}"),
    }
