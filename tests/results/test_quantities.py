"""Numbers with their units."""

import json
from decimal import Decimal

import pytest

from rdfkbc.rdf.terms import iri, literal
from rdfkbc.units.headings import measure_of
from rdfkbc.units.units import convert, declared_unit, units_called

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
    "Gorse Foods had a revenue of $12 mln.": ("12000000", "USD"),
    "Lark Foods had a revenue of Rs 500 million.": None,
    "Rook Foods had a revenue of 9 million kr.": None,
    "Wren Foods had a revenue of 300 crore rupees.": None,
    "Kiwi Foods had a revenue of 5 million in Canadian dollars.": None,
    "Coot Foods had a revenue of 2000 million dollars.": ("2000000000", "USD"),
    "Teal Foods had a revenue of USD 6 million.": ("6000000", "USD"),
    "Swan Foods has a debt of HK$5 million.": ("5000000", "HKD"),
    "The Fen Canal has a length of 1500 m.": ("1.5", "kilometer"),
    "The Bog Canal has a length of 1500-1800 m.": None,
    "The Mill Road has a length of 3 city blocks.": None,
    "The Tarn Canal has a length of 10 miles.": ("16.09344", "kilometer"),
    "The Vale Tunnel has a length of 800 m.": ("0.8", "kilometer"),
    "The length of Peru is 2,000 km.": ("2000", "kilometer"),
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
    assert [fact.object for fact in kb.explain("Tarn Canal", "length", "10").facts] == ["16.09344"]


def test_a_loaded_amount_in_another_currency_is_refused(kb, write):
    header, ontology = "subject,predicate,object", ONTOLOGY + ":sales rdfs:subPropertyOf :revenue ."
    seed = write("seed.csv", f"{header}\nAlpha,:sales,¥5 billion\nBeta,revenue,$5m\nGamma,debt,€5m\n")
    claims = write("claims.csv", f"{header},confidence\nDelta,revenue,EUR 40,0.9\nEcho,revenue,USD 40,0.9\n")
    [problem] = kb.load(write("o.ttl", ontology), seed, claims).skipped
    assert "'¥5 billion' is not in USD" in problem
    kb.reason()
    assert list(map(str, kb.facts())) == ["Echo / revenue / 40"]


@pytest.mark.parametrize(
    ("word", "names"),
    [("cats", []), ("act", []), ("kilos", ["kilogram"]), ("kcal", ["kilocalorie"]), ("ml", ["milliliter"])],
)
def test_a_plain_word_is_no_unit_with_a_prefix(word, names):
    assert [unit.name for unit in units_called(word)] == names


@pytest.mark.parametrize(
    ("heading", "unit", "scale"),
    [
        ("Revenue (millions of euros)", "EUR", 10**6),
        ("GDP (2020, current US$ bn)[1]", "USD", 10**9),
        ("Area, km²", "kilometer ** 2", 1),
        ("Weight in lbs.", "pound", 1),
        ("Time (s)", "second", 1),
        ("Sales (000s)", None, 1000),
        ("Population (2000)", None, 1),
        ("Goal(s)", None, 1),
    ],
)
def test_the_measure_of_a_heading(heading, unit, scale):
    measure = measure_of(heading, "en")
    assert (measure.units[0].name if measure.units else None, measure.scale) == (unit, scale)


TABLES = """
| Company | Revenue | Length; (mi)[1] | Debt (£'000)* | Height |
|---|---|---|---|---|
| Orbit Labs | US$2.5 billion | 10 | 12 | 5 ft 11 in |
| Sakura Motors | ¥900 million | 800 m | £3m | 1.80m |
| Delta Mills | 3 million euros | 2 kilometres | EUR 40 | 175 |
| Gamma Holdings | $3-4 million | 5-6 | n/a | n/a |

Others

| Company | Revenue in millions of dollars | Debt (€ Mio.) | Staff |
|---|---|---|---|
| Kite Digital | 12.5 | 7 | 1,500 |
| Tern Works | $7 | 8 | 2,000 |
| Coot \\| Teal | 1999 | 9 | 3000[a] |
"""
INFOBOX = """# Vale Foods

| Revenue ($bn) | 1.5 |
|---|---|
| Length (m) | 250 |
| Staff (thousands) | 9 |
"""


def test_a_table_has_its_units_in_its_cells_or_its_headers(kb, write):
    properties = [":revenue", ":length", ":height", ":debt", ":staff"]
    domains = "".join(f"{each} rdfs:domain :Company . " for each in properties)
    staff = ':Company rdfs:label "company" . :staff rdfs:label "staff (thousands)" ; rdfs:range xsd:decimal .'
    kb.build(write("d.md", TABLES), write("e.md", INFOBOX), load=write("o.ttl", ONTOLOGY + domains + staff))
    assert {f"{fact} {fact.unit}" for fact in kb.facts()} == {
        "Orbit Labs / revenue / 2500000000 USD",
        "Orbit Labs / length / 16.09344 kilometer",
        "Orbit Labs / debt / 12000 GBP",
        "Orbit Labs / height (cm) / 180 centimeter",
        "Sakura Motors / length / 0.8 kilometer",
        "Sakura Motors / debt / 3000000 GBP",
        "Sakura Motors / height (cm) / 180 centimeter",
        "Delta Mills / length / 2 kilometer",
        "Delta Mills / debt / 40 EUR",
        "Delta Mills / height (cm) / 175 None",
        "Kite Digital / revenue / 12500000 USD",
        "Kite Digital / staff (thousands) / 1.5 None",
        "Tern Works / revenue / 7000000 USD",
        "Tern Works / staff (thousands) / 2 None",
        "Coot | Teal / revenue / 1999000000 USD",
        "Coot | Teal / staff (thousands) / 3 None",
        "Vale Foods / revenue / 1500000000 USD",
        "Vale Foods / length / 0.25 kilometer",
        "Vale Foods / staff (thousands) / 9 None",
    }


@pytest.mark.parametrize(
    ("qudt", "amount", "ucum", "expected"),
    [
        ("KiloM2", 2, "har", 200),
        ("KiloM-PER-HR", 36, "m.s-1", 10),
        ("DEG_F", 212, "Cel", 100),
        ("LB", 1, "kg", "0.45359237"),
        ("AC", 1, "m2", "4046.8564224"),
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
