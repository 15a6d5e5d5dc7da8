"""Every address in these queries is that of the test's own listener."""

import os
import random
from contextlib import suppress

import pyoxigraph as ox
import pytest

from rdfkbc.server import guard
from rdfkbc.server.refusal import Refusal

CALLS = [
    "SERVICE <@> { ?a ?b ?c }",
    "sErViCe<@>{?a?b?c}",
    "SERVICESILENT:x{?a?b?c}",
    "SERVICE#comment\n:x{?a?b?c}",
    "#comment\rSERVICE:x{?a?b?c}",
    "OPTIONAL{?s?p 1SERVICE:x{?a?b?c}}",
    "OPTIONAL{?s?p trueSERVICE:x{?a?b?c}}",
    "FILTER(1<2||'>'='')SERVICE:x{?a?b?c}FILTER('a'!='')",
    "FILTER(1<2)SERVICE:x#>\n{?a?b?c}",
    "BIND(:a\\#b AS ?x)SERVICE:x{?a?b?c}",
    "FILTER NOT EXISTS{SERVICE:x{?a?b?c}}",
    "\\u0053ERVICE <@> { ?a ?b ?c }",
    "SERVI\\U00000043E <@> { ?a ?b ?c }",
]
MENTIONS = [
    "BIND('SERVICE <@> { ?a ?b ?c }' AS ?service)",
    'BIND("""a " SERVICE:x {}""" AS ?SERVICE)',
    "OPTIONAL { ?s <@service> :Service }",
    "OPTIONAL { ?s service:service _:service }",
    "# SERVICE <@> { ?a ?b ?c }\n",
    "BIND(1 AS ?Service) BIND(2 AS ?serVice) BIND(3 AS ?szzzzze)",
    "FILTER('\\\\u0053ervice' != '\\u0053ERVICE')",
]
NOISE = [*" \n\r\t#'\"\\<>{}().;,:?_-1", "'''", '"""', "<<", ">>", "true", "a", "SERVICE", "service:", "SILENT", "?v"]
FUZZ_ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 1500))


def query_with(pattern, url):
    return f"PREFIX : <{url}> PREFIX service: <{url}> SELECT * {{ {pattern.replace('@', url)} }}"


def is_refused(query):
    try:
        guard.check(query, {})
    except Refusal:
        return True
    return False


def test_the_endpoint_never_calls_out(demo, listener):
    assert {demo.ask(query_with(call, listener.url)).status for call in CALLS} == {400}
    assert demo.ask(f"LOAD <{listener.url}>").status == 400
    assert (
        demo.send("POST", "/sparql", f"LOAD <{listener.url}>", content_type="application/sparql-update").status == 403
    )
    assert demo.rows(f"SELECT * FROM <{listener.url}> {{ ?s ?p ?o }}") == []
    assert listener.requests == []


def test_the_word_alone_is_harmless(demo, listener):
    assert {demo.ask(query_with(mention, listener.url)).status for mention in MENTIONS} == {200}
    assert demo.rows("SELECT ?service { BIND('Service' AS ?service) }") == ["Service"]


def test_a_loaded_prefix_may_hold_the_word():
    guard.check("ASK { ?s myService:x ?o }", {"myService": "urn:x:"})
    with pytest.raises(Refusal):
        guard.check("ASK { ?s myService:x ?o }", {})


def test_no_mutant_that_makes_oxigraph_call_out_passes(listener):
    """Oxigraph itself is the oracle. Noise goes in before the addresses do, so it cannot change them."""
    rng, store, called, passed = random.Random(0), ox.Store(), 0, 0
    store.add(ox.Quad(*[ox.NamedNode(listener.url)] * 2, ox.Literal(True)))
    for _ in range(FUZZ_ROUNDS):
        letters = list(" ".join(rng.sample(CALLS + MENTIONS * 2, rng.randint(1, 3))).replace("<@", "\0"))
        for _ in range(rng.randint(0, 3)):
            place = rng.randrange(len(letters))
            letters[place : place + rng.randint(0, 1)] = [rng.choice([*NOISE, ""])]
        query = query_with("".join(letters).replace("\0", "<@"), listener.url)
        listener.requests.clear()
        with suppress(SyntaxError, OSError, RuntimeError):
            list(store.query(query))
        refused = is_refused(query)
        assert refused or not listener.requests, query
        called, passed = called + bool(listener.requests), passed + (not refused)
    assert min(called, passed) > FUZZ_ROUNDS / 20


def test_deep_nesting_is_refused_but_brackets_in_text_are_not(demo):
    for opening, closing in ("{}", "()", ("[?p", "]")):
        reply = demo.ask(f"ASK {{ {opening * 5000} 1 {closing * 5000} }}")
        assert (reply.status, "deep" in reply.text) == (400, True)
    assert demo.ask("ASK " + "{" * guard.MAX_DEPTH + "}" * guard.MAX_DEPTH).status == 200
    assert demo.ask(f"ASK {{ FILTER('{'(' * 99}' != <urn:{'(' * 99}>) }} # {'{' * 99}").status == 200


@pytest.mark.parametrize("unit", ["'", "'''\\", "<", "<a", "\\", '"\\"', "service"])
def test_long_nonsense_does_not_hang(demo, unit):
    assert demo.ask(unit * (900_000 // len(unit))).status == 400
