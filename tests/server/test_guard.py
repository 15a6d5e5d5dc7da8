"""Every address in these queries is that of the test's own listener, or leads nowhere."""

import os
import random
import re
from collections import Counter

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
NOISE += ["\\u0053", "\\u0022", "\\U0000000A", "\0", "\N{LATIN SMALL LETTER LONG S}", "\N{LINE SEPARATOR}", "(" * 70]
FUZZ_ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 1500))
EMPTY = ox.Store()
KEYWORD = re.compile(
    "".join(rf"(?:{letter}|\\u0*(?:{ord(letter):x}|{ord(letter.upper()):x}))" for letter in "service")
    + r"((\s|#[^\r\n]*)*+silent)?",
    re.IGNORECASE,
)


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


def parses(query):
    """Oxigraph objects to this dataset after it has parsed the query, and before it evaluates anything."""
    with pytest.raises((SyntaxError, ValueError)) as raised:
        EMPTY.query(query, default_graph=ox.DefaultGraph(), use_default_graph_as_union=True)
    return raised.type is ValueError


def names_a_service(query):
    """Whether the parser takes the word, at one of its places, for a keyword that stands where GRAPH could."""

    def parses_with(word, match):
        return parses(f"{query[: match.start()]}{word}{query[match.end() :]}")

    return any(parses_with(" GRAPH ", each) and not parses_with("sxrvice", each) for each in KEYWORD.finditer(query))


def mutant(rng):
    letters = list(query_with(" ".join(rng.sample(CALLS + MENTIONS * 2, rng.randint(1, 3))), "urn:nowhere:"))
    for _ in range(rng.randint(0, 4)):
        place, other = rng.randrange(len(letters)), rng.randrange(len(letters))
        new = rng.choice([[rng.choice(NOISE)], [rng.choice(NOISE)], [], letters[other : other + rng.randint(1, 12)]])
        letters[place : place + rng.randint(0, 1)] = new
    return "".join(letters)


def test_the_guard_refuses_just_the_mutants_that_name_a_service():
    rng, seen = random.Random(0), Counter()
    for query in (mutant(rng) for _ in range(FUZZ_ROUNDS)):
        refused = is_refused(query)
        if parses(query):
            assert refused == names_a_service(query), query
            seen[refused] += 1
    assert min(seen[True], seen[False]) > FUZZ_ROUNDS / 20


def test_deep_nesting_is_refused_but_brackets_in_text_are_not(demo):
    for opening, closing in ("{}", "()", ("[?p", "]")):
        reply = demo.ask(f"ASK {{ {opening * 5000} 1 {closing * 5000} }}")
        assert (reply.status, "deep" in reply.text) == (400, True)
    assert demo.ask("ASK " + "{" * guard.MAX_DEPTH + "}" * guard.MAX_DEPTH).status == 200
    assert demo.ask(f"ASK {{ FILTER('{'(' * 99}' != <urn:{'(' * 99}>) }} # {'{' * 99}").status == 200


@pytest.mark.parametrize("unit", ["'", "'''\\", "<", "<a", "\\", '"\\"', "service"])
def test_long_nonsense_does_not_hang(demo, unit):
    assert demo.ask(unit * (900_000 // len(unit))).status == 400
