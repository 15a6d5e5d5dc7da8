"""RDF that is slightly invalid, as dumps are."""

import re

import pytest

from rdfkbc.tables import scratch_tables

RDF_XML = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://ex/">
<rdf:Description rdf:about="http://ex/a"><p>1</p><p rdf:resource="http://ex/b c"/>
<p xml:lang="zh-classical">2</p></rdf:Description></rdf:RDF>"""
LINES = '<http://ex/a> <http://ex/p> "1" .\n{}\n<http://ex/a> <http://ex/p> "2"@zh-classical .\n'
FILES = {
    "space.nt": LINES.format("<http://ex/a> <http://ex/p> <http://ex/b c> ."),
    "quote.nq": "\ufeff" + LINES.format('<http://ex/a> <http://ex/p> <http://ex/"b"> <urn:g> .'),
    "open.nt": LINES.format('<http://ex/a> <http://ex/p> "b .'),
    "stop.nt": LINES.format("<http://ex/a> <http://ex/p> <http://ex/b>"),
    "byte.nt": LINES.format('<http://ex/a> <http://ex/p> "é" .').encode("latin-1"),
    "space.ttl": ':a :p "1",\n <http://ex/b c>, "2"@zh-classical .',
    "datatype.ttl": ':a :p "1",\n "3"^^<http://ex/%zz>, "2"@zh-classical .',
    "space.rdf": RDF_XML,
    "space.jsonld": '{"@id": "http://ex/a", "http://ex/p": ["1",\n{"@id": "http://ex/b c"},\n'
    '{"@value": "2", "@language": "zh-classical"}]}',
}


@pytest.mark.parametrize("name", FILES)
def test_a_bad_term_costs_its_triple_and_a_long_language_tag_nothing(kb, write, name):
    [problem] = kb.load(write(name, FILES[name])).skipped
    assert f"{name}, line 2: " in problem
    assert {str(row["o"]) for row in kb.query("SELECT ?o { GRAPH ?g { ?s ?p ?o } }")} == {'"1"', '"2"@zh'}


def test_lines_are_counted_and_blank_nodes_hold_across_batches(kb, write):
    lines = [f'_:one <urn:x:p> "{number}" .\n' for number in range(9000)]
    lines[7000] = "<urn:x:a b> <urn:x:p> <urn:x:c> .\n"
    [problem] = kb.load(write("long.nt", "".join(lines))).skipped
    assert "line 7001: 'urn:x:a b' is not a valid IRI" in problem
    [row] = kb.query("SELECT (COUNT(*) AS ?count) { GRAPH ?g { ?s ?p ?o } } GROUP BY ?s")
    assert row["count"].value == "8999"


def test_the_real_syntax_and_unused_keys_are_named(kb, write):
    [remark] = kb.load(write("a.ttl", b'{"@id": "urn:x:a", "urn:x:p": 1}')).load_remarks
    assert "read as JSON-LD" in remark
    [remark] = kb.load(write("b.jsonld", '{"@id": "urn:x:a", "urn:x:p": 1, "born": 1950}')).load_remarks
    assert re.search("not used.* born", remark)


def test_what_n3_only_quotes_is_no_fact(kb, write):
    report = kb.load(write("a.n3", "<urn:x:a> <urn:x:denies> { <urn:x:b> <urn:x:p> 1 } ."))
    assert "formulas" in report.load_remarks[0] and not kb.query("ASK { GRAPH ?g { ?s <urn:x:p> 1 } }")


def test_long_lists_and_rings_of_blank_nodes_are_not_nested(kb, write):
    ring = " ".join(f"_:n{number} :next _:n{(number + 1) % 300} ; :number {number} ." for number in range(300))
    [source] = kb.load(write("a.ttl", f"{ring} :a :p ({' '.join(map(str, range(300)))}) .")).sources
    assert source.triples == 1201


def test_brackets_in_texts_and_nesting_within_the_limit_are_read(kb, write):
    turtle = f':a :q "{"<<(" * 300}", """{"<<(" * 301}""" ; :p {"[ :p " * 190} 1 {"]" * 190} .'
    report = kb.load(write("a.ttl", turtle), write("b.jsonld", f'{{"urn:x:p": "\\"{"[" * 300}"}}'))
    assert [source.triples for source in report.sources] == [193, 1]


def test_the_scratch_database_keeps_within_a_memory_allowance(monkeypatch):
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "1024M")  # DuckDB reads it as it does a container's limit
    with scratch_tables() as tables:
        amount, unit = tables.rows("SELECT current_setting('memory_limit')")[0][0].split()
    assert unit == "MiB" and 400 < float(amount) <= 512
