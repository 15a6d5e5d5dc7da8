"""Table cells as spreadsheets in other countries and on other systems save them."""

import re

import pytest

ONTOLOGY = """:count rdfs:range xsd:integer . :size rdfs:range xsd:decimal . :born rdfs:range xsd:date .
              :seen rdfs:range xsd:dateTime . :code rdfs:range xsd:string . :alive rdfs:range xsd:boolean .
              :baptised rdfs:subPropertyOf :born . :age rdfs:range [ owl:onDatatype xsd:integer ] .
              :wrote a owl:ObjectProperty . :zoe rdfs:label "Zoë Brandt" ."""
NEW = "https://example.org/kb/"
# Each column's cells, with the value or a word of the complaint.
COLUMNS = [
    ("count", {"2.500": "2500", "12": "12"}),
    ("count", {"2,500": "2500", "1,20,000": "120000", "1'200": "1200", "12.5": "! no whole number"}),
    ("count", {"1.234.567": "1234567", "1 200": "1200", "many": "! no number"}),
    ("size", {"1.234,50": "1234.5", "52.300": "52300", "1200 €": "1200", "EUR 7,5": "7.5", "1,234": "1.234"}),
    ("size", {"1,234.5": "1234.5", "52.300": "52.3", "1,234": "1234", "$5m": "5000000", "1.2E+3": "1200"}),
    ("size", {"1\N{NO-BREAK SPACE}234,5": "1234.5", "0,125": "0.125", "-1,75": "-1.75", "(12)": "! no number"}),
    ("size", {"1,5": "1.5", "2.5": "2.5", "52.300": "! Write 52300 or 52.3"}),
    ("size", {"3.142": "3.142", "1,234": "! Write 1234 or 1.234", "5 BCE": "! no number"}),
    ("born", {"04.05.1970": "1970-05-04", "23.11.1982": "1982-11-23", "19700504": "1970-05-04"}),
    ("born", {"5/4/1970 0:00": "1970-05-04", "11/23/1982 12:00 AM": "1982-11-23", "1950.0": "1950"}),
    ("born", {"1970-05-04 00:00:00": "1970-05-04", "1970-05-05T00:00:00Z": "1970-05-05", "-0043-03-15": "-0043-03-15"}),
    (
        "born",
        {"01/02/2024": "! two ways", "04-May-70": "! century", "1970-02-30": "! no date", "28939": "! day number"},
    ),
    ("born", {"13/02/2024": "2024-02-13", "02/14/2024": "2024-02-14", "01/02/2024": "! two ways"}),
    ("seen", {"2024-05-04 00:00": "2024-05-04T00:00:00", "2024-05-04 1:30 PM +0200": "2024-05-04T13:30:00+02:00"}),
    ("code", {"52.300": "52.300", "1,5": "1,5", "01/02/2024": "01/02/2024"}),
    ("baptised", {"19700504": "1970-05-04", "soon": "! no date"}),
    ("age", {"1.200": "1200", "old": "! no number"}),
    ("alive", {"TRUE": "true", "0": "false", "maybe": "! no truth value"}),
    ("wrote", {"1984": f"{NEW}1984", "Emma": f"{NEW}emma", "Dune": f"{NEW}dune"}),
    ("wrote", {"1984": f"{NEW}1984"}),
    ("wrote", {"1984": f"{NEW}1984", "Emma": f"{NEW}emma"}),
    ("wrote", {"1984": "1984", "1985": "1985"}),
    ("wrote", {"(blank)": "! missing", "no data": "! missing", "missing": "! missing", "Missing": f"{NEW}missing"}),
    ("size", {"12%": "12", "7.5 %": "7.5"}),
    ("size", {"0.4": "0.4", "12%": "! is a percentage"}),
    ("undeclared", {"1.234,50": "1234.5", "52.300": "52300", "1970-05-04 00:00:00": "1970-05-04", "007": "007"}),
]


def table(rows, separator="\t"):
    return "\n".join(separator.join(row) for row in [("subject", "predicate", "object"), *rows])


@pytest.mark.parametrize(("property_", "cells"), COLUMNS)
def test_a_column_is_read_by_one_convention_and_its_bad_cells_are_named(kb, write, property_, cells):
    rows = [(f":row{line}", f":{property_}", cell) for line, cell in enumerate(cells, start=2)]
    skipped = kb.load(write("ontology.ttl", ONTOLOGY), write("table.tsv", table(rows))).skipped
    kb.reason()
    found = {row["s"].value: row["o"].value for row in kb.query(f"SELECT * {{ ?s :{property_} ?o }}")}
    expected = dict(enumerate(cells.values(), start=2))
    assert found == {f"http://ex/row{line}": value for line, value in expected.items() if value[0] != "!"}
    complaints = [f"table.tsv, line {line}: .*{value[2:]}" for line, value in expected.items() if value[0] == "!"]
    assert all(re.search(*pair) for pair in zip(complaints, skipped, strict=True))


def test_a_column_that_shows_nothing_goes_by_its_table_and_its_separator(kb, write):
    rows = [("Zoe\N{COMBINING DIAERESIS} Brandt", ":size", "52.300")]
    [problem] = kb.load(write("ontology.ttl", ONTOLOGY), write("table.csv", table(rows, ";"))).skipped
    assert "two ways" in problem
    assert not kb.load(write("table.csv", table([*rows, (":a", ":weight", "1,5")], ";"))).skipped
    kb.reason()
    assert kb.query("ASK { :zoe :size 52300 }")


def test_a_bad_row_is_named_once_its_range_is_loaded_and_leaves_the_range_in_force(kb, write):
    assert not kb.load(write("table.tsv", table([(":a", ":born", "1950"), (":b", ":born", "soon")]))).skipped
    [problem] = kb.load(write("ontology.ttl", ONTOLOGY)).skipped
    assert "table.tsv, line 3: 'soon' is no date" in problem
    assert not kb.load(write("more.ttl", '<< :c :born "banana" >> kbc:confidence 0.9 .')).skipped
    [gap] = kb.reason().gaps
    assert "table.tsv: 1 of its facts" in gap
    assert [fact.object for fact in kb.facts(status="rejected")] == ["banana"]


def test_a_datatype_is_held_against_its_cell_and_unused_columns_are_named(kb, write):
    rows = ":a,:p,1970-05-04 00:00:00,xsd:date,x,\n:b,:p,banana,xsd:integer,,"
    report = kb.load(write("table.csv", f"subject,predicate,object,datatype,note,blank\n{rows}"), write("a.ttl", ""))
    assert "line 3: 'banana' is no number" in report.skipped[0]
    assert report.load_remarks[0].endswith("table.csv: not used: the column note.")
    kb.reason()
    assert kb.query('ASK { :a :p "1970-05-04"^^xsd:date }')


def test_a_prefix_that_files_declare_differently_means_the_thing_that_exists(kb, write):
    kb.load(
        "starter",
        write("own.ttl", ":ada :knows :bob ."),
        write("table.csv", "subject,predicate,object,confidence\n:ada,:birthPlace,:tarn,0.9"),
    )
    kb.reason()
    [fact] = kb.facts()
    assert fact.triple == ("<http://ex/ada>", "<https://w3id.org/rdfkbc/starter#birthPlace>", "<http://ex/tarn>")
    assert kb.explain(":ada", ":birthPlace", ":tarn").facts == (fact,)
    assert kb.query("ASK { :ada :knows :bob }")

    other = write("other.ttl", "@prefix : <http://other/> . :ada :knows :cy .")
    [problem] = kb.load(other, write("seed.tsv", table([(":ada", ":knows", ":bob")]))).skipped
    assert "line 2: the name ':ada' fits <http://ex/ada> and <http://other/ada>" in problem


def test_quotation_marks_that_do_not_enclose_a_cell_are_its_text(kb, write):
    cells = {
        '"Hi," he said': '"\\"Hi,\\" he said"',
        '"left open': '"\\"left open"',
        '"a ""b""" ': '"a \\"b\\""',
        '"two\nlines"': '"two\\nlines"',
        '"Rom"@de': '"Rom"@de',
        '"1950"^^xsd:gYear': '"1950"^^<http://www.w3.org/2001/XMLSchema#gYear>',
    }
    rows = [f"http://ex/row{row}\thttp://ex/p\t{cell}" for row, cell in enumerate(cells)]
    kb.load(write("table.tsv", "\n".join(["subject\tpredicate\tobject", *rows])))
    kb.reason()
    assert [str(row["o"]) for row in kb.query("SELECT ?o { ?s ?p ?o } ORDER BY ?s")] == list(cells.values())
