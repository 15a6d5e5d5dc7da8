import re

import pytest

from rdfkbc.rdf.prefixes import COMMON_PREFIXES
from rdfkbc.rdf.sparql_errors import syntax_error
from rdfkbc.server.browser.examples import EXAMPLES

RICH = '''BASE <http://b/> PREFIX : <http://x/>
SELECT DISTINCT ?s (GROUP_CONCAT(?o; SEPARATOR=",") AS ?all) FROM NAMED <g> WHERE {
  ?s a :a.b ; :p/^:q*|!(:r|^:s) ?o, -1.5e-3, +2, .5, "é😀"@en-GB, 'x'^^:t, """two
lines""", true, [ :p ( 1 2 ) ], [], (), _:b . # a comment's "quote
  FILTER NOT EXISTS { ?s ?p 1. } FILTER(?o<3 && ?o>=-1 || ?o NOT IN (1,2)) VALUES (?a ?b) { (1 UNDEF) }
} GROUP BY ?s ORDER BY DESC(?all) LIMIT 5'''


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("ASK { ?s rdsf:label ?o }", "column 10: the prefix `rdsf:` is unknown. Write `rdf:` or `rdfs:`"),
        ("PREFIX mine: <urn:> ASK { ?s mien:p ?o }", "Write `mine:`"),
        ("ASK { ?s ?p ?o ?a ?b ?c }", "column 16: a `.` is missing"),
        ("ASK { FILTER(?o > 1 }", "column 21: a `)` is missing"),
        ("ASK { { ?s ?p ?o }", "column 5: this `{` is never closed"),
        ("ASK { ?s ?p 'Ada }", "column 13: this string is never closed"),
        ("ASK { ?s ?p Ada }", "`Ada` is a bare word"),
        ("SELCT * {}", "Write `SELECT`"),
        ("SELECT ?s, ?p {}", "`,` is not needed"),
        ("SELECT * {} LIMIT x", "`x` cannot stand here"),
        ("SELECT * {} LIMIT", "ends too early"),
        ("SELECT ?s (COUNT(*) AS ?n) { ?s ?p ?o }", "a variable that is unbound"),
        ("DELETE WHERE { ?s ?p ?o }", "this is an update"),
    ],
)
def test_hints(query, message):
    assert message in syntax_error(query, COMMON_PREFIXES)


def test_no_valid_syntax_is_blamed_for_a_later_mistake():
    assert syntax_error(RICH, {}) == ""
    assert syntax_error(f"{RICH}\n}}", {}).startswith("Line 7, column 1: `}` is not needed")


@pytest.mark.parametrize("query", EXAMPLES.values(), ids=EXAMPLES)
def test_any_dropped_semicolon_is_found(query):
    for gap in re.finditer(r" ;(\s+)", query):
        broken = query[: gap.start()] + query[gap.start(1) :]
        *earlier, before = broken[: gap.end() - 2].split("\n")
        place = f"Line {len(earlier) + 1}, column {len(before) + 1}"
        assert syntax_error(broken, COMMON_PREFIXES).startswith(f"{place}: a `;` is missing")
