"""Periods and speakers, as extraction reads them."""

import pytest

from rdfkbc.documents import Document
from rdfkbc.evidence.periods import Period, accounts_in, qualifiers_of, spells_of
from rdfkbc.evidence.reading import Modality
from rdfkbc.rdf.terms import literal, value_of
from rdfkbc.rdf.vocabulary import KBC, XSD


@pytest.fixture(scope="module")
def occurrence(extractor):
    made = extractor()

    def occurrence(text, left="Ann Lee", right="Zenith Bank", date="2016-03-09T10:00:00Z"):
        reading = next(made.read([Document("d", text, date=date)]))
        words = [text[slice(*mention.span)] for mention in reading.mentions]
        [found] = (each for each in reading.occurrences if (words[each.left], words[each.right]) == (left, right))
        return found

    return occurrence


@pytest.fixture(scope="module")
def qualifiers(occurrence):
    return lambda text, **options: dict(occurrence(text, **options).qualifiers)


def spells(*texts):
    """Of "2001-2004" and "2008-": ended if there is an end."""
    dates = ([literal(year, XSD.gYear) if year else None for year in text.split("-")] for text in texts)
    return [Period(since, until, bool(until) or None) for since, until in dates]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann Lee was chief executive of Zenith Bank from 2004 to 2015.", ("2004", "2015", True)),
        ("From 2004 until 2015, Ann Lee led Zenith Bank.", ("2004", "2015", True)),
        ("Ann Lee worked at Zenith Bank between May and July 2010.", ("2010-05", "2010-07", True)),
        ("Ann Lee worked at Zenith Bank from 2004-09.", ("2004", "2009", True)),
        ("Ann Lee worked at Zenith Bank from 1998-04.", ("1998", "2004", True)),
        ("Ann Lee has led Zenith Bank since 20 March.", ("2015-03-20", None, False)),
        ("Ann Lee led Zenith Bank from the summer of 2005 to early 2009.", ("2005", "2009", True)),
        ("Ann Lee led Zenith Bank from 2005 to the present.", ("2005", None, False)),
        ("Ann Lee has led Zenith Bank since May.", ("2015-05", None, False)),
        ("Ann Lee has led Zenith Bank since 5 January.", ("2016-01-05", None, False)),
        ("Ann Lee, head of Zenith Bank since last year, spoke.", ("2015", None, False)),
        ("Ann Lee led Zenith Bank until her death in 2011.", (None, "2011", True)),
        ("Ann Lee leads Zenith Bank until June.", (None, "2016-06", False)),
        ("Ann Lee did not join Zenith Bank until 2011.", ("2011", None, None)),
        ("Ann Lee joined Zenith Bank in 2004.", ("2004", None, None)),
        ("Ann Lee resigned from Zenith Bank in March 2012.", (None, "2012-03", True)),
        ("Ann Lee is a former employee of Zenith Bank.", (None, None, True)),
        ("Former Zenith Bank chairman Ann Lee spoke.", (None, None, True)),
        ("Ann Lee, the ex-chairman of Zenith Bank, spoke.", (None, None, True)),
        ("Ann Lee no longer works for Zenith Bank.", (None, None, True)),
        ("Ann Lee used to work for Zenith Bank.", (None, None, True)),
        ("Ann Lee worked at Orbit Labs until 2010 and at Zenith Bank from 2011 to 2013.", ("2011", "2013", True)),
        ("Ann Lee led Orbit Labs from 2004 to 2010 and founded Zenith Bank.", (None, None, None)),
        ("Ann Lee, who led Orbit Labs until 2010, works for Zenith Bank.", (None, None, None)),
        ("Ann Lee, a former teacher, works for Zenith Bank.", (None, None, None)),
        ("Former teacher Ann Lee is the head of Zenith Bank.", (None, None, None)),
        ("Zenith Bank chairman Ann Lee lived in Rome until 2010.", (None, None, None)),
        ("Ann Lee joined Orbit Labs from Zenith Bank in 2004.", (None, None, None)),
        ("Ann Lee founded Zenith Bank in 2004.", (None, None, None)),
    ],
)
def test_periods(qualifiers, text, expected):
    since, until, ended = Period.of(qualifiers(text))
    assert (since and value_of(since), until and value_of(until), ended) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann Lee worked at Zenith Bank from 2001 to 2004 and from 2008 to 2010.", "2001-2004 2008-2010"),
        ("Ann Lee led Zenith Bank from 2001 to 2004, and again from 2008 until 2010.", "2001-2004 2008-2010"),
        ("Ann Lee led Zenith Bank from 1990 to 1992, 2001 to 2004 and 2008 to 2010.", "1990-1992 2001-2004 2008-2010"),
        ("From 2001 to 2004 and again from 2008 to 2010, Ann Lee led Zenith Bank.", "2001-2004 2008-2010"),
        ("Ann Lee led Zenith Bank until 2004 and again from 2008.", "-2004 2008-"),
        ("Ann Lee worked at Zenith Bank from 2001 to 2004 and from 2005 to 2008 at Orbit Labs.", "2001-2004"),
        ("Ann Lee led Zenith Bank from 2001 to 2004, and from 2005 to 2008 she led Orbit Labs.", "2001-2004"),
        ("Ann Lee led Zenith Bank from 2001 to 2004, and from 2005 to 2008, she led Orbit Labs.", "2001-2004"),
    ],
)
def test_spells_in_one_sentence(occurrence, text, expected):
    assert accounts_in(occurrence(text).qualifiers) == spells(*expected.split())


@pytest.mark.parametrize(
    ("accounts", "expected"),
    [
        ("2008-2010 2001-2004", "2001-2004 2008-2010"),
        ("2001- -2010 2008- -2004", "2001-2004 2008-2010"),
        ("2001-2004 2004-", "2001-2004 2004-"),
        ("2001-2004 2002-2005", "2001-2004"),
        ("2004- -2004", "2004-2004"),
        ("-2004 -2005 2008- 2009-", "-2004 2008-"),
    ],
)
def test_accounts_are_sorted_into_spells(accounts, expected):
    found = spells_of(spells(*accounts.split()))
    assert found == spells(*expected.split())
    assert accounts_in(sorted(set(qualifiers_of(found)))) == found


def test_a_month_is_not_guessed_without_the_documents_date(qualifiers):
    assert Period.of(qualifiers("Ann Lee has led Zenith Bank since May.", date=None)).since is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Police said that Ann Lee founded Zenith Bank.", "Police"),
        ("Prosecutors allege that Ann Lee founded Zenith Bank.", "Prosecutors"),
        ("Ann Lee founded Zenith Bank, a tabloid claimed.", "a tabloid"),
        ("Ann Lee runs Zenith Bank, according to a leaked memo.", "a leaked memo"),
        ('Omar Reed was there. "It was Ann Lee who founded Zenith Bank," he said.', "Omar Reed"),
        ("A spokesman for Orbit Labs denied reports that Ann Lee owns Zenith Bank.", "A spokesman for Orbit Labs"),
        ("LEEDS, UK -- (Wire) -- 09/01/15 -- Orbit Labs announced that Ann Lee has joined Zenith Bank.", "Orbit Labs"),
        ("Ann Lee denied founding Zenith Bank.", "Ann Lee"),
        ("Ann Lee, the head of Zenith Bank, said that profits rose.", None),
        ("Profits rose, according to Ann Lee, the head of Zenith Bank.", None),
        ("Ann Lee founded Zenith Bank.", None),
        ('Omar Reed said: "It was a hard year. Ann Lee founded Zenith Bank. We helped."', "Omar Reed"),
        ("“Ann Lee founded Zenith Bank. It wasn\u2019t easy,” Omar Reed said.", "Omar Reed"),
        ("'It wasn't easy,' said Omar Reed. 'Ann Lee founded Zenith Bank.'", "Omar Reed"),
        (
            'Omar Reed spoke. "We grew," he said. "It was hard.\n\n"It was Ann Lee who founded Zenith Bank."',
            "Omar Reed",
        ),
        ('Omar Reed said that profits rose.\n\n"Ann Lee runs Zenith Bank. That helps."', "Omar Reed"),
        ('"We grew," Omar Reed said. "It is Ann Lee who runs Zenith Bank," Nina Fox said.', "Nina Fox"),
        ("Profits fell, Omar Reed said. Ann Lee will leave Zenith Bank.", "Omar Reed"),
        ("Profits fell, Omar Reed said.\n\nAnn Lee will leave Zenith Bank.", None),
        ('"We grew," Omar Reed said. Ann Lee founded Zenith Bank.', None),
        ('Omar Reed said: "We grew. It was hard.\n\nAnn Lee founded Zenith Bank. "Good," they say.', None),
        ("Omar Reed said that profits fell. Ann Lee will leave Zenith Bank.", None),
        ('Omar Reed continued: "It was a hard year. I think that Ann Lee owns Zenith Bank."', "Omar Reed"),
        ('"It is Ann Lee who runs Zenith Bank. That helps," Omar Reed joked.', "Omar Reed"),
        ("The court said that profits rose. It noted that Ann Lee owns Zenith Bank.", "The court"),
        ('"We grew," Omar Reed said. Ann Lee will leave Zenith Bank.', None),
        ("Omar Reed wrote a book. Ann Lee will leave Zenith Bank.", None),
    ],
)
def test_speakers(qualifiers, text, expected):
    speaker = qualifiers(text).get(KBC.speaker)
    assert (speaker and value_of(speaker)) == expected


def test_an_allegation_goes_on_to_the_end_of_its_quotation(occurrence):
    found = occurrence('Prosecutors alleged: "There was a plot. Ann Lee owns Zenith Bank."')
    assert (found.modality, found.qualifiers) == (Modality.ALLEGED, ((KBC.speaker, '"Prosecutors"'),))
