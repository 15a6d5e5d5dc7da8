"""What tells people of one name apart: the dates of their lives, and their pronouns."""

import re
from collections.abc import Iterable, Mapping

from rdfkbc.documents.document import Span
from rdfkbc.evidence.columns import Sentences
from rdfkbc.evidence.reading import Mention, Source
from rdfkbc.knowledge import Property
from rdfkbc.link.names import HONORIFICS
from rdfkbc.rdf.spellings import find_dates
from rdfkbc.rdf.terms import short_name, value_of

Dates = Mapping[str, str]
"""Lexical forms, by what happened then."""

BORN, DIED = "born", "died"
_WORDS = {BORN: re.compile(r"birth|\bborn|\bb\.|\*", re.I), DIED: re.compile(r"death|\bdied|\bd\.|†", re.I)}
_GENDERS = {
    **dict.fromkeys(("he", "him", "his", "mr", "sir"), "he"),
    **dict.fromkeys(("she", "her", "ms"), "she"),
    "mrs": "mrs",
}
_BRACKETS = re.compile(r"\s*\(((?:[^()]|\([^()]*\)){4,300})\)")
_YEAR = re.compile(r"1\d{3}|20\d\d")
_OPEN_START = re.compile(r"[-\N{EN DASH}\N{EM DASH}]\s*$")
_DEFINITION = re.compile(r",? (?:is|was) an? ")
_SHORTEST_LIFE, _LONGEST_LIFE = 20, 110
"""In years. A shorter span after a name is more often a term of office."""


def event_of(property_: Property) -> str | None:
    """What the property dates, if that happens once in a life."""
    if property_.kind != "date":
        return None
    label = " ".join((short_name(property_.iri), *property_.labels[:1]))
    events = (event for event, words in _WORDS.items() if words.search(label))
    return next(events, property_.iri if property_.functional else None)


def bracketed_dates(text: str, mentions: Iterable[Span], is_person: bool) -> Dates:
    """As biographies give them after a name. They count whether or not the ontology asks for them."""
    for match in filter(None, (_BRACKETS.match(text, end) for _, end in mentions)):
        found, is_defined = sorted(find_dates(match[1])), bool(_DEFINITION.match(text, match.end()))
        # Converting a page to text often drops the dash, and runs the dates together.
        dates = max([value_of(date) for _, _, date in found], _YEAR.findall(match[1]), key=len)
        before = match[1][: found[0][0]] if found else _YEAR.split(match[1])[0]
        if dates and _SHORTEST_LIFE <= year_of(dates[-1]) - year_of(dates[0]) <= _LONGEST_LIFE:
            if is_person or is_defined or all(len(_parts(date)) == 3 for date in dates):
                return {BORN: dates[0], DIED: dates[-1]}
        elif dates and (events := [each for each, words in _WORDS.items() if words.search(before)]):
            return {events[-1]: dates[0]}
        elif len(dates) == 1 and is_person and is_defined:
            return {DIED if _OPEN_START.search(before) else BORN: dates[0]}
    return {}


def gender_of(sentences: Sentences, mentions: Iterable[Mention]) -> str:
    """By the first mention that is a pronoun or follows a title."""
    for mention in mentions:
        place = mention.first - (mention.source != Source.ANAPHOR)
        word = sentences.word(mention.sentence, max(place, 0))[1].lower().rstrip(".")
        if word in _GENDERS and (place == mention.first or word in HONORIFICS):
            return _GENDERS[word]
    return ""


def are_same(date: str, other: str) -> bool:
    """A year holds its days."""
    return date.startswith(other) or other.startswith(date)


def are_two_lives(ours: Dates, theirs: Dates) -> bool:
    """Whether they differ by more than a slip, which is the reasoner's to settle."""
    spans = (
        (one[BORN], other[DIED]) for one, other in ((ours, theirs), (theirs, ours)) if BORN in one and DIED in other
    )
    return any(_are_apart(ours[event], theirs[event]) for event in ours.keys() & theirs.keys()) or any(
        not 0 <= year_of(died) - year_of(born) <= _LONGEST_LIFE for born, died in spans
    )


def year_of(date: str) -> int:
    return next(iter(_parts(date)), 0)


def _are_apart(date: str, other: str) -> bool:
    """A slip is in one of the day, the month and the year; or, between bare years, by one."""
    ours, theirs = _parts(date), _parts(other)
    gaps = [abs(one - another) for one, another in zip(ours, theirs, strict=False)]
    if len(gaps) == 3:
        return sum(map(bool, gaps)) > 1 or gaps[0] > _SHORTEST_LIFE
    return any(gap > (len(ours) == len(theirs) == 1) for gap in gaps[:1])


def _parts(date: str) -> list[int]:
    return [int(part) for part in re.findall(r"^-?\d+|\d+", date)[:3]]
