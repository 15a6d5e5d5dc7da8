import io
import json
from urllib.parse import urlencode

import pytest
import rdflib
import SPARQLWrapper
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from rdflib.query import Result

from rdfkbc import KnowledgeBase

ADA = rdflib.URIRef("https://example.org/orrowan/AdaQuill")
NAME = f"SELECT ?name {{ <{ADA}> rdfs:label ?name }}"
FACTS, ENTAILED = (f"https://example.org/kb/graph/{name}" for name in ("facts", "entailed"))
FORM = "application/x-www-form-urlencoded"


def test_get_and_both_posts_agree(demo):
    query = 'SELECT ?x { BIND("Łódź + 100% &" AS ?x) }'
    posted = demo.send("POST", "/sparql", urlencode({"query": query}), content_type=f"{FORM}; charset=UTF-8")
    for reply in (demo.get("/sparql", query=query), posted, demo.ask(query)):
        assert json.loads(reply.text)["results"]["bindings"] == [{"x": {"type": "literal", "value": "Łódź + 100% &"}}]


def test_a_plain_select_sees_the_selected_world_once(demo, demo_store):
    rows = demo.rows("SELECT ?s ?p ?o { ?s ?p ?o }")
    assert len(rows) == len(set(rows)) == len(KnowledgeBase(demo_store).query("CONSTRUCT WHERE { ?s ?p ?o }"))
    assert demo.rows('SELECT ?d { [] rdfs:label ?n ; :foundingDate ?d FILTER(STRSTARTS(?n, "Saltmarsh")) }') == ["1962"]


@pytest.mark.parametrize(
    ("accept", "media_type"),
    [
        ("*/*", "application/sparql-results+json"),
        ("application/sparql-results+xml, */*", "application/sparql-results+xml"),
        ("text/csv;q=0.5, text/tab-separated-values;q=0.8, image/png", "text/tab-separated-values"),
        ("TEXT/*", "text/csv"),
        ("application/sparql-results+json;q=0, */*;q=0.1", "application/sparql-results+xml"),
    ],
)
def test_tables_are_negotiated(demo, accept, media_type):
    reply = demo.ask(NAME, accept=accept)
    assert reply.headers.get_content_type() == media_type
    [(name,)] = Result.parse(io.BytesIO(reply.text.encode()), content_type=media_type)
    assert str(name) == "Ada Quill"


@pytest.mark.parametrize("syntax", ["text/turtle", "application/n-triples", "application/rdf+xml"])
def test_graphs_are_negotiated(demo, syntax):
    reply = demo.ask(f"DESCRIBE <{ADA}>", accept=syntax)
    assert reply.headers.get_content_type() == syntax
    assert str(rdflib.Graph().parse(data=reply.text, format=syntax).value(ADA, rdflib.RDFS.label)) == "Ada Quill"


def test_dataset_parameters_replace_the_dataset(demo):
    def count(query, *dataset):
        reply = demo.send("GET", f"/sparql?{urlencode([('query', query), *dataset])}", accept="text/csv")
        return len(reply.text.splitlines()) - 1

    plain, named = "SELECT * { ?s ?p ?o }", "SELECT * { GRAPH ?g { ?s ?p ?o } }"
    facts, entailed = (count(f"SELECT * FROM <{graph}> {{ ?s ?p ?o }}") for graph in (FACTS, ENTAILED))
    assert 0 < facts != entailed
    assert count(f"SELECT * FROM <{ENTAILED}> {{ ?s ?p ?o }}", ("default-graph-uri", FACTS)) == facts
    assert count(plain, ("default-graph-uri", FACTS), ("default-graph-uri", ENTAILED)) == facts + entailed
    assert count(named, ("named-graph-uri", FACTS)) == facts
    assert count(named, ("default-graph-uri", FACTS)) == count(plain, ("named-graph-uri", FACTS)) == 0


def test_the_service_describes_itself(demo):
    sd = rdflib.Namespace("http://www.w3.org/ns/sparql-service-description#")
    graph = rdflib.Graph().parse(f"{demo.url}/sparql")
    assert list(map(str, graph.objects(None, sd.endpoint))) == [f"{demo.url}/sparql"]
    assert (None, sd.name, rdflib.URIRef(FACTS)) in graph


@pytest.mark.parametrize(
    ("status", "method", "parameters", "body", "headers"),
    [
        (400, "GET", "query=SELECT", None, {}),
        (400, "GET", "query=", None, {}),
        (400, "GET", "query=ASK{}&query=ASK{}", None, {}),
        (400, "GET", "query=ASK{}%23%FF", None, {}),
        (400, "GET", "query=ASK{}&default-graph-uri=no+iri", None, {}),
        (400, "POST", "", "", {"content_type": FORM}),
        (400, "POST", "", "CLEAR ALL", {"content_type": "application/sparql-query"}),
        (403, "POST", "", "CLEAR ALL", {"content_type": "application/sparql-update"}),
        (403, "POST", "", "update=CLEAR+ALL", {"content_type": FORM}),
        (405, "PUT", "query=ASK{}", "", {}),
        (406, "GET", "query=ASK{}", None, {"accept": "text/turtle"}),
        (413, "POST", "", "ASK{}" + " " * 1_000_000, {"content_type": "application/sparql-query"}),
        (414, "GET", "query=ASK{}" + "+" * 61_000, None, {}),
        (415, "POST", "", "ASK{}", {"content_type": "text/plain"}),
    ],
    ids=lambda value: str(value)[:20],
)
def test_status_codes(demo, status, method, parameters, body, headers):
    reply = demo.send(method, f"/sparql?{parameters}", body, **headers)
    assert (reply.status, reply.headers.get_content_type()) == (status, "text/plain")


@pytest.mark.parametrize("method", [SPARQLWrapper.GET, SPARQLWrapper.POST])
@pytest.mark.parametrize("encoding", [SPARQLWrapper.URLENCODED, SPARQLWrapper.POSTDIRECTLY])
def test_sparqlwrapper(demo, method, encoding):
    client = SPARQLWrapper.SPARQLWrapper(f"{demo.url}/sparql", returnFormat=SPARQLWrapper.JSON)
    client.setMethod(method)
    client.setRequestMethod(encoding)
    client.setQuery(NAME)
    assert client.queryAndConvert()["results"]["bindings"][0]["name"]["value"] == "Ada Quill"
    client.setQuery(f"DESCRIBE <{ADA}>")
    client.setReturnFormat(SPARQLWrapper.RDFXML)
    assert (ADA, rdflib.RDFS.label, None) in client.queryAndConvert()


@pytest.mark.parametrize("method", ["GET", "POST", "POST_FORM"])
def test_rdflib_store(demo, method):
    store = SPARQLStore(f"{demo.url}/sparql", method=method)
    assert str(rdflib.Graph(store).value(ADA, rdflib.RDFS.label)) == "Ada Quill"
    assert len(rdflib.Graph(store, FACTS)) == len(demo.rows(f"SELECT * {{ GRAPH <{FACTS}> {{ ?s ?p ?o }} }}"))
