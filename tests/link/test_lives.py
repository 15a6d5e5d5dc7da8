import pytest

from rdfkbc.link.lives import are_two_lives, bracketed_dates


@pytest.mark.parametrize(
    ("rest", "dates"),
    [
        (" (born 3 May 1950) sings.", {"born": "1950-05-03"}),
        (" (née Ray; died 1992) sang.", {"died": "1992"}),
        (" (1838 in Rome - June 4, 1916) sang.", {"born": "1838", "died": "1916-06-04"}),
        (" (11 May 18114 June 1877) was a singer.", {"born": "1811", "died": "1877"}),
        (" (Leeds, 6 December 1965) is a singer.", {"born": "1965-12-06"}),
        (" (1990-1995) led the choir.", {}),
        (" (2004) shows that it is so.", {}),
        (" (The Times, 6 December 1965) disagreed.", {}),
        (" (born in Leeds) sings.", {}),
    ],
)
def test_dates_in_brackets(rest, dates):
    assert bracketed_dates(f"Ann Lee{rest}", [(0, 7)], is_person=True) == dates


@pytest.mark.parametrize(
    ("ours", "theirs", "are_two"),
    [
        ({"born": "1950"}, {"born": "1950-05-03"}, False),
        ({"born": "1950"}, {"born": "1951"}, False),
        ({"born": "1950-05-03"}, {"born": "1960-05-03"}, False),
        ({"born": "1950"}, {"died": "2001"}, False),
        ({"born": "1950"}, {"born": "1951-05-03"}, True),
        ({"born": "1950-05-03"}, {"born": "1950-06-09"}, True),
        ({"born": "1907-05-03"}, {"born": "1994-05-03"}, True),
        ({"born": "-0049"}, {"born": "0049"}, True),
        ({"born": "1950"}, {"died": "1940"}, True),
        ({"born": "1750"}, {"died": "1940"}, True),
    ],
)
def test_slips_and_other_lives(ours, theirs, are_two):
    assert are_two_lives(ours, theirs) == are_two_lives(theirs, ours) == are_two


@pytest.mark.parametrize(
    ("brackets", "dates"),
    [
        ("born 1964/1965", {"born": "1964"}),
        ("? - 1808", {"died": "1808"}),
        (" \N{EN DASH} 21 November 1958", {"died": "1958-11-21"}),
        ("1953 -", {"born": "1953"}),
    ],
)
def test_one_end_of_a_life_may_be_unknown_or_unsure(brackets, dates):
    assert bracketed_dates(f"Ann Lee ({brackets}) was a poet.", [(0, 7)], True) == dates
