from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import RdfFormat, Store

from rdfkbc.rdf.spellings import find_dates, parse_date, parse_number
from rdfkbc.rdf.terms import literal, value_of
from rdfkbc.rdf.vocabulary import XSD

seeded = settings(derandomize=True, deadline=None, database=None)


def as_stored(term):
    store = Store()
    store.load(f"<urn:s> <urn:p> {term} .", RdfFormat.N_TRIPLES)
    return str(next(iter(store)).object)


@seeded
@given(st.dates(date(1000, 1, 1), date(2099, 12, 31)))
def test_a_day_is_read_however_it_is_spelled(day):
    for spelling in ("%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%B %d, %Y", "%b. %d, %Y", "%d-%b-%Y", "the %dth of %B, %Y"):
        assert parse_date(day.strftime(spelling)) == literal(day.isoformat(), XSD.date)


@pytest.mark.parametrize(
    ("text", "lexical", "datatype"),
    [
        ("1950", "1950", XSD.gYear),
        ("March 1950", "1950-03", XSD.gYearMonth),
        ("1950-03", "1950-03", XSD.gYearMonth),
        ("25/02/2024", "2024-02-25", XSD.date),
        ("02/25/2024", "2024-02-25", XSD.date),
        ("02.02.2024", "2024-02-02", XSD.date),
        ("3. März 1950", "1950-03-03", XSD.date),
        ("3 de marzo de 1950", "1950-03-03", XSD.date),
        ("March\N{NO-BREAK SPACE}3,\r\n1950", "1950-03-03", XSD.date),
        ("44 B.C.", "-0043", XSD.gYear),
        ("AD 79", "0079", XSD.gYear),
    ],
)
def test_dates(text, lexical, datatype):
    assert parse_date(text) == literal(lexical, datatype) == as_stored(parse_date(text))


@pytest.mark.parametrize("text", ["01/02/2024", "30 February 2001", "1950-13", "12", "5000", "1950s", "May", ""])
def test_what_is_no_date_or_could_be_two(text):
    assert parse_date(text) is None


def test_dates_in_running_text():
    text = "Ann (3 May 1901\N{EN DASH}1980) paid $1999 for 1,2000.5 on 01/02/2024, in the 1990s or June 2001."
    found = {text[start:end]: value_of(value) for start, end, value in find_dates(text)}
    assert found == {"3 May 1901": "1901-05-03", "1980": "1980", "June 2001": "2001-06"}


@pytest.mark.parametrize(
    ("text", "lexical"),
    [
        ("1,200", "1200"),
        ("1\N{NO-BREAK SPACE}200 000", "1200000"),
        ("1.50", "1.5"),
        ("-.5", "-0.5"),
        ("2.0", "2"),
        ("1.5e3", "1500"),
        ("US$7.1 billion", "7100000000"),
        ("£5m", "5000000"),
        ("12%", "12"),
        ("forty-two", "42"),
        ("a hundred and five", "105"),
        ("two million three hundred thousand", "2300000"),
    ],
)
def test_numbers(text, lexical):
    assert value_of(parse_number(text)) == lexical


@pytest.mark.parametrize("text", ["", "1,5", "0,500", "5m", "1.2.3", "one two", "and", "million", "9" * 30, "B52"])
def test_what_is_no_number(text):
    assert parse_number(text) is None


@seeded
@given(st.decimals(-(10**12), 10**12, places=4))
def test_numbers_are_canonical(number):
    term = parse_number(f"{number:,f}")
    assert term == as_stored(term)
    assert float(value_of(term)) == float(number)


@seeded
@given(st.text("0123456789 ,.-/$eEmMay٣", max_size=12))
def test_any_text_gives_a_canonical_literal_or_nothing(text):
    for term in filter(None, (parse_date(text), parse_number(text))):
        assert term == as_stored(term)
