import logging
import socket
import traceback
from base64 import b64encode

import pytest
from typer.testing import CliRunner

from rdfkbc import KbcError, KnowledgeBase
from rdfkbc.cli.main import app
from rdfkbc.remote import upload

BASE = "urn:test:"
FACTS, ENTAILED, PROVENANCE = (f"{BASE}graph/{name}" for name in ("facts", "entailed", "provenance"))
PREFIXES = """@prefix : <urn:ex:> . @prefix kbc: <https://w3id.org/rdfkbc#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> ."""
AWKWARD = 'Zoë said: "a\\b"\n\t🙂'
KEPT = r"""<< :zoë :motto "Zoë said: \"a\\b\"\n\t🙂"@en >> kbc:confidence 0.9 .
           << :zoë :born "1950"^^xsd:gYear >> kbc:confidence 0.8 .  << :zoë :height 1.5 >> kbc:confidence 0.2 ."""
RETRACTED = ":knows rdfs:domain :Person ." + "".join(f"<< :p{n} :knows :zoë >> kbc:confidence 0.9 ." for n in range(90))
SECRET = "s3cr/et"


def reasoned_store(folder, turtle, base=BASE):
    folder.mkdir(exist_ok=True)
    (folder / "input.ttl").write_text(PREFIXES + turtle, "utf-8")
    kb = KnowledgeBase(folder / "kb", base=base)
    kb.load(folder / "input.ttl")
    kb.reason()
    return kb


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    return reasoned_store(tmp_path_factory.mktemp("large"), KEPT + RETRACTED)


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return reasoned_store(tmp_path_factory.mktemp("small"), KEPT)


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(upload, "BATCH_BYTES", 60_000)


def sign_in(monkeypatch, user, password):
    monkeypatch.setenv("RDFKBC_USER", user)
    monkeypatch.setenv("RDFKBC_PASSWORD", password)


def failure_of(kb, url, **options):
    """All that a user could be shown of the error."""
    with pytest.raises(KbcError) as failure:
        kb.export_to(url, **options)
    return "".join(traceback.format_exception(failure.value.with_traceback(None)))


@pytest.mark.parametrize("name", ["oxigraph", "virtuoso"])
def test_a_real_store_mirrors_the_results_and_keeps_its_other_graphs(name, request, large, small, monkeypatch):
    store = request.getfixturevalue(name)
    if store.account:
        assert "The target is unchanged" in failure_of(small, store.url)
        sign_in(monkeypatch, *store.account)
    store.put(f"{BASE}graph/theirs", f"{PREFIXES} :a :b :c .")

    def sizes():
        rows = store.select("SELECT ?g (COUNT(*) AS ?n) { GRAPH ?g { ?s ?p ?o } } GROUP BY ?g")
        return {row["g"]: int(row["n"]) for row in rows}

    def graphs_of(kb):
        return {str(graph.identifier): len(graph) for graph in kb.dataset().graphs() if len(graph)}

    theirs = sizes()
    planned = large.export_to(store.url, dry_run=True)
    assert (planned.triples[FACTS], planned.found[FACTS], sizes()) == (92, 0, theirs)
    for _ in range(2):
        assert large.export_to(store.url, sparql=store.sparql).found == planned.triples
        assert sizes() == theirs | graphs_of(large)
    if name == "virtuoso":
        assert "--sparql /sparql" in failure_of(large, store.url)

    assert small.export_to(store.url).found[FACTS] == 2
    assert sizes() == theirs | graphs_of(small) and ENTAILED in graphs_of(large).keys() - sizes().keys()
    assert store.select(f"SELECT ?o {{ GRAPH <{FACTS}> {{ <urn:ex:zoë> <urn:ex:motto> ?o }} }}") == [{"o": AWKWARD}]
    assert small.export_to(store.url, min_confidence=0.85).found[FACTS] == 1


def test_passing_failures_are_retried(stand_in, large):
    troubles = [(), (503, {"Retry-After": "0"}, b"")]
    stand_in.interfere = lambda method, *_: troubles.pop() if method == "POST" and troubles else None
    done = large.export_to(stand_in.url)
    assert not troubles and done.found[PROVENANCE] == stand_in.graphs[PROVENANCE].count(b"\n<")


def test_a_failure_says_what_state_each_graph_is_in(stand_in, large):
    stand_in.interfere = lambda method, *_: (500, {}, b"disk full") if method == "POST" else None
    states = dict(line.strip().partition(": ")[::2] for line in failure_of(large, stand_in.url).splitlines())
    assert "disk full" in states["rdfkbc.errors.KbcError"] and states["Perhaps old, empty or in part"] == PROVENANCE
    assert FACTS in states["Up to date"] and f"{BASE}graph/learned" in states["Unchanged"]

    stand_in.interfere = lambda method, *_: (403, {}, b"") if method == "PUT" else None
    assert "The target is unchanged" in failure_of(large, stand_in.url)
    stand_in.interfere = lambda method, *_: (204, {}, b"") if method == "POST" else None
    assert "the counts differ" in failure_of(large, stand_in.url)

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        message = failure_of(large, f"http://127.0.0.1:{deaf.getsockname()[1]}/store")
    assert "cannot be reached" in message and "The target is unchanged" in message


@pytest.mark.parametrize(
    ("kind", "content", "message"),
    [("text/turtle", b"<urn:a> <urn:b> <urn:c> .", "ignores graphs' names"), ("text/html", b"<p>", "other than RDF")],
)
def test_nothing_is_written_to_what_is_no_graph_store(stand_in, small, kind, content, message):
    stand_in.interfere = lambda *_: (200, {"Content-Type": kind}, content)
    assert message in failure_of(small, stand_in.url)
    assert stand_in.requests == [("GET", None)]


@pytest.mark.parametrize("way", ["basic", "url", "bearer"])
def test_credentials_are_sent_but_never_shown(stand_in, small, monkeypatch, caplog, way):
    caplog.set_level(logging.DEBUG)
    url, expected = stand_in.url, f"Basic {b64encode(f'ann:{SECRET}'.encode()).decode()}"
    if way == "basic":
        sign_in(monkeypatch, "ann", SECRET)
    elif way == "url":
        url = url.replace("//", "//ann:s3cr%2Fet@")
    else:
        monkeypatch.setenv("RDFKBC_TOKEN", SECRET)
        expected = f"Bearer {SECRET}"
    challenge = 401, {"WWW-Authenticate": 'Basic realm="store"'}, b""
    stand_in.interfere = lambda method, _, given: challenge if method != "GET" and given != expected else None
    result = CliRunner().invoke(app, ["export", "--store", str(small.store), "--to", url])
    assert f"{FACTS}: 2 sent, 2 read back" in result.output

    stand_in.interfere = lambda _, __, given: (400, {}, f"{given} {SECRET}".encode()) if given else challenge
    shown = result.output + failure_of(small, url) + caplog.text
    assert "400 Bad Request" in shown and "s3cr" not in shown and expected.split()[1] not in shown


def test_a_redirect_is_not_followed(stand_in, elsewhere, small, monkeypatch):
    monkeypatch.setenv("RDFKBC_TOKEN", SECRET)
    stand_in.interfere = lambda _, graph, __: (307, {"Location": f"{elsewhere.url}?graph={graph}"}, b"")
    assert f"pointing to {elsewhere.url}." in failure_of(small, stand_in.url)
    assert "on the target's server" in failure_of(small, stand_in.url, sparql=elsewhere.url)
    assert elsewhere.requests == []


def test_a_mistyped_address_is_refused_without_being_repeated(stand_in, small):
    place = stand_in.url.removeprefix("http://")
    for url in (f"ann:{SECRET}@{place}", f"http://ann:{SECRET}@{place}", f"{stand_in.url}?graph=urn:s3cr"):
        assert "s3cr" not in failure_of(small, url)
    assert stand_in.requests == []


def test_two_stores_with_the_default_base_do_not_wipe_each_other(oxigraph, tmp_path):
    def candidate(name):
        return f"<< :{name} :knows :zoë >> kbc:confidence 0.9 ."

    def known():
        rows = oxigraph.select("SELECT ?s { GRAPH <https://example.org/kb/graph/facts> { ?s ?p ?o } }")
        return [row["s"] for row in rows]

    first, second = (reasoned_store(tmp_path / name, candidate(name), None) for name in "ab")
    first.export_to(oxigraph.url)
    for options in ({}, {"dry_run": True}):
        assert "--replace" in failure_of(second, oxigraph.url, **options)
    assert known() == ["urn:ex:a"]
    reasoned_store(tmp_path / "a", candidate("c"), None).export_to(oxigraph.url)
    assert known() == ["urn:ex:c"]
    second.export_to(oxigraph.url, replace=True)
    assert known() == ["urn:ex:b"] and "--base" in failure_of(first, oxigraph.url)


def test_a_dry_run_fails_where_there_is_no_store(stand_in, small):
    stand_in.interfere = lambda *_: (404, {}, b"Unknown repository")
    assert "404 to everything" in failure_of(small, stand_in.url, dry_run=True)
    assert {method for method, _ in stand_in.requests} == {"GET"}


def test_a_store_that_refuses_without_a_challenge_gets_the_password(stand_in, small, monkeypatch):
    sign_in(monkeypatch, "ann", SECRET)
    stand_in.interfere = lambda method, _, given: (403, {}, b"") if method != "GET" and not given else None
    assert small.export_to(stand_in.url).found[FACTS] == 2
