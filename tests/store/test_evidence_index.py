"""Queries see the mentions and occurrences, though Oxigraph gets them only on demand."""

import os

import pyoxigraph as ox
import pytest

from rdfkbc import KnowledgeBase
from rdfkbc.store import snapshot
from rdfkbc.store.layout import QUERIED_PARTS, document_graph
from rdfkbc.store.parts import N_QUADS, read_part
from rdfkbc.store.reach import reaches_evidence
from rdfkbc.tables import scratch_tables

DOCUMENT = document_graph("ada")
COUNT = "SELECT (COUNT(*) AS ?n) "
REACHING = [
    COUNT + "{ GRAPH ?g { ?s ?p ?o } }",
    COUNT + "{ graph$g{[]kbc:occurs[]} }",
    COUNT + f"{{ GRAPH {DOCUMENT} {{ [] kbc:left [] }} }}",
    COUNT + f"FROM {DOCUMENT} {{ [] kbc:start [] }}",
    COUNT + f"FROM NAMED {DOCUMENT} {{ GRAPH ?g {{ [] kbc:end [] }} }}",
    f"PREFIX d: <urn:rdfkbc:> {COUNT} {{ GRAPH d:{DOCUMENT[12:-1]} {{ [] kbc:means [] }} }}",
    COUNT + "{ GRAPH ?g { [] kbc:right/kbc:means [] } }",
    COUNT + "{ GRAPH ?g { [] !kbc:id [] } }",
    COUNT + "{ GRAPH ?g { ?s kbc:id* ?s } }",
    COUNT + "{ GRAPH ?g { ?g kbc:id [] FILTER NOT EXISTS { [] kbc:occurs [] } } }",
    COUNT + "{ { SELECT ?s { GRAPH ?g { OPTIONAL { ?s a [] ; kbc:id [] } ?x kbc:corefersWith [] } } } }",
    "SELECT (EXISTS { GRAPH ?g { [ kbc:id [] ] kbc:text [] . [] kbc:left [] } } AS ?n) {}",
    COUNT + "{ GRAPH ?g { ?g kbc:id [] } LATERAL { GRAPH ?g { [] kbc:occurs [] } } }",
]
SPARING = [
    COUNT + "{ ?s ?p ?o }",
    COUNT + "{ GRAPH <https://example.org/kb/graph/provenance> { ?s ?p ?o } }",
    COUNT + "{ ?s ?p ?o GRAPH ?g { [] rdf:subject ?s ; kbc:evidence/kbc:confidence [] } }",
    COUNT + "{ GRAPH ?g { ?g kbc:text [] } }",
    COUNT + "{ GRAPH ?g {} }",
]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    kb = KnowledgeBase(tmp_path_factory.mktemp("indexed") / "kb")
    kb.build([{"id": "ada", "text": "Ada Quill was born in Tarn. She works for Zenith Bank."}], load=["starter"])
    return kb


@pytest.mark.parametrize("query", REACHING + SPARING)
def test_answers_equal_those_of_a_database_of_all_quads(built, query):
    whole = ox.Store()
    with snapshot.read(built.store) as current, scratch_tables() as tables:
        for part in QUERIED_PARTS:
            whole.load(
                tables.rows(f"SELECT {N_QUADS} {read_part(current.generation, part)}")[0][0], ox.RdfFormat.N_QUADS
            )
        prefixes = current.manifest.prefixes
        [expected], [without] = (each.query(query, prefixes=prefixes) for each in (whole, current.database))
    assert built.query(query) == [{"n": expected["n"]}]
    assert reaches_evidence(query, prefixes) == (query in REACHING) == (expected["n"] != without["n"])


def test_the_index_leaves_with_the_documents_and_stays_out_of_a_read_only_store(built, monkeypatch):
    before = built.query(REACHING[1])
    assert list(built.store.glob("*/oxigraph-with-evidence"))
    built.load()
    monkeypatch.setattr(os, "access", lambda _, mode: mode != os.W_OK)
    assert built.query(REACHING[1]) == before
    assert not list(built.store.glob("*/oxigraph-with-evidence*"))
