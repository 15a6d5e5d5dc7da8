"""Queries see the provenance, the loaded files and the evidence, though Oxigraph gets them only on demand."""

import os
import random
from itertools import cycle, product

import pyoxigraph as ox
import pytest

from rdfkbc import KbcError, KnowledgeBase
from rdfkbc.rdf.terms import literal
from rdfkbc.store import snapshot
from rdfkbc.store.database import quads_of
from rdfkbc.store.layout import Tier, document_graph, source_graph
from rdfkbc.store.parts import N_QUADS
from rdfkbc.store.reach import tier_of
from rdfkbc.tables import scratch_tables

DOCUMENT = document_graph("ada")
PROVENANCE = "<https://example.org/kb/graph/provenance>"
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
DESCRIBING = [
    COUNT + f"{{ GRAPH {PROVENANCE} {{ ?s ?p ?o }} }}",
    COUNT + f"FROM {PROVENANCE} {{ ?s ?p ?o }}",
    COUNT + f"FROM NAMED {PROVENANCE} {{ GRAPH ?g {{ [] kbc:status [] }} }}",
    COUNT + "{ GRAPH <https://example.org/kb/graph/\\u0070rovenance> { ?s ?p ?o } }",
    f"BASE <https://example.org/kb/graph/> {COUNT} {{ GRAPH <provenance> {{ ?s ?p ?o }} }}",
    f"PREFIX g: <https://example.org/kb/graph/> {COUNT} {{ GRAPH g:provenance {{ ?s ?p ?o }} }}",
    COUNT + f"{{ GRAPH {source_graph('starter')} {{ ?s ?p ?o }} }}",
    COUNT + "{ ?s ?p ?o GRAPH ?g { [] rdf:subject ?s ; kbc:evidence/kbc:confidence [] } }",
    COUNT + "{ GRAPH ?g {} }",
]
SPARING = [
    COUNT + "{ ?s ?p ?paragraph }",
    COUNT + "{ GRAPH <https://example.org/kb/graph/facts> { ?s ?p ?o } }",
    f"PREFIX g: <https://example.org/kb/graph/> {COUNT} FROM g:facts {{ ?s ?p ?o }}",
    COUNT + f"{{ GRAPH {DOCUMENT} {{ [] kbc:text [] }} }}",
]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    kb = KnowledgeBase(tmp_path_factory.mktemp("indexed") / "kb")
    kb.build([{"id": "ada", "text": "Ada Quill was born in Tarn. She works for Zenith Bank."}], load=["starter"])
    return kb


@pytest.fixture(scope="module")
def databases(built):
    """For each tier, one with all the quads up to it."""
    stores = [ox.Store() for _ in Tier]
    with snapshot.read(built.store) as current, scratch_tables() as tables:
        for tier, store in enumerate(stores):
            [(quads,)] = tables.rows(f"SELECT {N_QUADS} {quads_of(current.generation, range(tier + 1))}")
            store.load(quads, ox.RdfFormat.N_QUADS)
    return stores


@pytest.mark.parametrize("query", SPARING + DESCRIBING + REACHING)
def test_answers_equal_those_of_a_database_of_all_quads(built, databases, query):
    prefixes = built.status().prefixes
    answers = [next(each.query(query, prefixes=prefixes))["n"] for each in databases]
    assert built.query(query) == [{"n": answers[-1]}]
    assert tier_of(query, prefixes) == answers.index(answers[-1]) == (query in DESCRIBING) + 2 * (query in REACHING)


def test_triple_patterns_match_what_oxigraph_does(built, databases):
    quads = list(databases[Tier.PROVENANCE])
    with snapshot.read(built.store) as current:
        for quad, mask in zip(random.Random(0).sample(quads, 200), cycle(product((0, 1), repeat=3))):
            nodes = [node if is_bound else None for node, is_bound in zip(quad.triple, mask, strict=True)]
            for graph in (None, ox.NamedNode(PROVENANCE[1:-1])):
                expected = [tuple(map(str, each.triple)) for each in databases[1].quads_for_pattern(*nodes, graph)]
                found = current.match(*(None if each is None else str(each) for each in (*nodes, graph)))
                assert sorted(found) == sorted(expected)


def test_terms_of_any_script_are_found(kb, write):
    names = ["Zoë", "z", "日本", "\uffee", "😀", 'a "b"\tc\n', "", "Zo", "x" * 100_000]
    kb.load(write("names.ttl", "".join(f":n{n} rdfs:label {literal(name)} ." for n, name in enumerate(names))))
    with snapshot.read(kb.store) as current:
        for number, name in enumerate(names):
            assert [s for s, _, _ in current.match(None, None, literal(name), None)] == [f"<http://ex/n{number}>"]
        assert not any(current.match(None, None, literal("Zoe"), None))


@pytest.mark.parametrize("name", ["sources.triples", "provenance.triples"])
@pytest.mark.parametrize("kept", [0, 100])
def test_a_damaged_index_is_named_and_written_again(kb, reasoned, name, kept):
    reasoned("<< :a :p :b >> kbc:confidence 0.9 .")
    [file] = kb.store.glob(f"*/{name}")
    file.write_bytes(file.read_bytes()[:kept])
    with pytest.raises(KbcError, match=f"{name}: cannot be opened.*rdfkbc reason"):
        kb.explain("nothing", "p", "b")
    kb.reason()
    assert "accepted" in str(kb.explain("a", "p", "b"))


def test_the_index_leaves_with_the_documents_and_stays_out_of_a_read_only_store(built, monkeypatch):
    before = built.query(REACHING[1])
    assert list(built.store.glob("*/oxigraph-with-evidence"))
    built.load()
    monkeypatch.setattr(os, "access", lambda _, mode: mode != os.W_OK)
    assert built.query(REACHING[1]) == before
    assert not list(built.store.glob("*/oxigraph-with-evidence*"))
