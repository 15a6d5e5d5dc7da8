"""The period in which a relation holds."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from rdfkbc.rdf.terms import Term, literal, value_of
from rdfkbc.rdf.vocabulary import KBC, XSD

PERIOD_LINKS = (KBC.since, KBC.until, KBC.ended)
DATE = r"(-?\d{4,})(?:-(\d\d)(?:-(\d\d))?)?"
"""How each end of a period begins."""


class Period(NamedTuple):
    since: Term | None = None
    until: Term | None = None
    ended: bool | None = None
    """False if it is said to go on, and None if nothing is said, as of "became its head in 2004"."""

    @classmethod
    def of(cls, qualifiers: Mapping[Term, Term]) -> "Period":
        ended = value_of(qualifiers[KBC.ended]) == "true" if KBC.ended in qualifiers else None
        return cls(qualifiers.get(KBC.since), qualifiers.get(KBC.until), ended)

    def qualifiers(self) -> list[tuple[Term, Term]]:
        ended = None if self.ended is None else literal(str(self.ended).lower(), XSD.boolean)
        return [(link, value) for link, value in zip(PERIOD_LINKS, (*self[:2], ended), strict=True) if value]

    def completed_by(self, other: "Period") -> "Period":
        """What was going on may have ended since, but not the other way round."""
        ended = other.ended if self.ended is None else self.ended or bool(other.ended)
        return Period(self.since or other.since, self.until or other.until, ended)


def is_before(one: Term, other: Term) -> bool:
    """Wholly: 2015 is not before 2015-05."""
    first, second = _parts(one), _parts(other)
    return first[: len(second)] < second[: len(first)]


def _parts(date: Term) -> list[int]:
    match = re.match(DATE, value_of(date))
    assert match, "`load` refuses any other"
    return [int(part) for part in match.groups() if part]
