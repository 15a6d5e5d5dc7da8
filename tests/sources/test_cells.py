"""Table cells as spreadsheets in other countries and on other systems save them."""

import pytest

from rdfkbc import KbcError

ONTOLOGY = """:count rdfs:range xsd:integer . :size rdfs:range xsd:decimal . :born rdfs:range xsd:date .
              :zoe rdfs:label "Zoë Brandt" ."""
NUMBERS = {
    ("count", "2.500"): "2500",
    ("count", "2,500"): "2500",
    ("count", "1.234.567"): "1234567",
    ("count", "1,234,567"): "1234567",
    ("size", "1.234,5"): "1234.5",
    ("size", "1\N{NO-BREAK SPACE}234,5"): "1234.5",
    ("size", "1,234.5"): "1234.5",
    ("size", "0,125"): "0.125",
    ("size", "-1,75"): "-1.75",
    ("size", "1.234"): "1.234",
}


def reason_over(kb, write, rows):
    kb.load(write("ontology.ttl", ONTOLOGY), write("table.csv", "\n".join(["subject;predicate;object", *rows])))
    kb.reason()


def test_numbers_and_accents_are_read_as_they_were_meant(kb, write):
    rows = [f":row{row};{property_};{cell}" for row, (property_, cell) in enumerate(NUMBERS)]
    reason_over(kb, write, [*rows, "Zoe\N{COMBINING DIAERESIS} Brandt;born;1950"])
    values = {row["s"].value: row["o"].value for row in kb.query("SELECT * { ?s :count|:size|:born ?o }")}
    expected = {f"http://ex/row{row}": value for row, value in enumerate(NUMBERS.values())}
    assert values == expected | {"http://ex/zoe": "1950"}


@pytest.mark.parametrize(
    ("row", "message"),
    [(":a;size;1,234", "Write 1234 or 1.234"), (":a;born;28939", "day number"), (":a;count;#DIV/0!", "missing value")],
)
def test_an_unclear_value_is_not_guessed(kb, write, row, message):
    with pytest.raises(KbcError, match=message):
        reason_over(kb, write, [row])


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

    kb.load(write("other.ttl", "@prefix : <http://other/> . :ada :knows :cy ."))
    with pytest.raises(KbcError, match=r"':ada'.* fits <http://ex/ada> and <http://other/ada>"):
        kb.reason()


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
