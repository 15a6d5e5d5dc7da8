"""Periods and speakers, as extraction reads them."""

import pytest

from rdfkbc.documents import Document
from rdfkbc.evidence.periods import Period
from rdfkbc.rdf.terms import value_of
from rdfkbc.rdf.vocabulary import KBC


@pytest.fixture(scope="module")
def qualifiers(extractor):
    made = extractor()

    def qualifiers(text, left="Ann Lee", right="Zenith Bank", date="2016-03-09T10:00:00Z"):
        reading = next(made.read([Document("d", text, date=date)]))
        words = [text[slice(*mention.span)] for mention in reading.mentions]
        [found] = (each for each in reading.occurrences if (words[each.left], words[each.right]) == (left, right))
        return dict(found.qualifiers)

    return qualifiers


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann Lee was chief executive of Zenith Bank from 2004 to 2015.", ("2004", "2015", True)),
        ("From 2004 until 2015, Ann Lee led Zenith Bank.", ("2004", "2015", True)),
        ("Ann Lee worked at Zenith Bank between May and July 2010.", ("2010-05", "2010-07", True)),
        ("Ann Lee worked at Zenith Bank from 2004-09.", ("2004", "2009", True)),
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
    ],
)
def test_speakers(qualifiers, text, expected):
    speaker = qualifiers(text).get(KBC.speaker)
    assert (speaker and value_of(speaker)) == expected
