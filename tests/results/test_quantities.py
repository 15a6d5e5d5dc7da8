"""Numbers with their units."""

import json
from decimal import Decimal

import pytest

from rdfkbc.rdf.terms import iri, literal
from rdfkbc.units.units import convert, declared_unit

ONTOLOGY = """
@prefix qudt: <http://qudt.org/schema/qudt/> . @prefix unit: <http://qudt.org/vocab/unit/> .
:revenue rdfs:label "revenue" ; rdfs:range xsd:decimal ; kbc:unit "USD" ; kbc:examplePhrase "X had a revenue of Y" .
:length rdfs:label "length" ; rdfs:range xsd:decimal ; qudt:hasUnit unit:KiloM ;
  kbc:examplePhrase "X has a length of Y" .
:height rdfs:label "height (cm)" ; rdfs:range xsd:integer ; kbc:examplePhrase "X has a height of Y" .
:debt rdfs:label "debt" ; rdfs:range xsd:decimal ; kbc:examplePhrase "X has a debt of Y" .
"""
EXPECTED = {
    "Orbit Labs had a revenue of $5m.": ("5000000", "USD"),
    "Kite Digital had a revenue of 7 million US dollars.": ("7000000", "USD"),
    "Sakura Motors had a revenue of 5 billion yen.": None,
    "Fuji Mills had a revenue of ¥3 billion.": None,
    "Maple Foods had a revenue of C$4 million.": None,
    "Beta Foods had a revenue of between $5 million and $10 million.": None,
    "The Tarn Canal has a length of 10 miles.": ("16.09344", "kilometer"),
    "The Vale Tunnel has a length of 800 m.": ("0.8", "kilometer"),
    "The Moor Road has a length of 12km.": ("12", "kilometer"),
    "The Fell Path has a length of 5 to 10 km.": None,
    "The Dale Path has a length of 6-9 km.": None,
    "Omar Reed has a height of 6 ft 2 in.": ("188", "centimeter"),
    "Vale Foods has a debt of 40m euros.": ("40000000", "EUR"),
    "Delta Mills has a debt of £2.5bn.": ("2500000000", "GBP"),
}


def test_quantities_are_converted_kept_or_refused(kb, write):
    rows = [{"id": f"{copy}{number}", "text": text} for number, text in enumerate(EXPECTED) for copy in "ab"]
    kb.build(write("d.jsonl", "\n".join(map(json.dumps, rows))), load=write("o.ttl", ONTOLOGY))
    facts = list(kb.facts())
    found = sorted((fact.evidence[0].quote, fact.object, fact.unit) for fact in facts)
    assert found == sorted((text, *value) for text, value in EXPECTED.items() if value)
    assert {len(fact.evidence) for fact in facts} == {2}
    assert "as yen cannot to dollars" in str(kb.explain("Sakura Motors", "revenue", "5000000000"))


@pytest.mark.parametrize(
    ("qudt", "amount", "ucum", "expected"),
    [
        ("KiloM2", 2, "har", 200),
        ("KiloM-PER-HR", 36, "m.s-1", 10),
        ("DEG_F", 212, "Cel", 100),
        ("LB", 1, "kg", "0.45359237"),
        ("FT", 1, "[in_i]", 12),
        ("TONNE", 1, "g", 1_000_000),
        ("MegaW", 1, "kW", 1000),
        ("CCY_EUR", 3, "EUR", 3),
        ("USDollar", 3, "JPY", None),
        ("M", 3, "s", None),
    ],
)
def test_codes(qudt, amount, ucum, expected):
    units = declared_unit(iri(f"http://qudt.org/vocab/unit/{qudt}")), declared_unit(literal(ucum))
    assert convert(Decimal(amount), *units) == (expected and Decimal(expected))
