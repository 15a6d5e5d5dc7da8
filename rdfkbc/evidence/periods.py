"""The period in which a relation holds, or its several spells."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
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


def spells_of(accounts: Sequence[Period]) -> list[Period]:
    """The separate times of which the accounts speak, in order. Where two differ on one, the earlier account counts."""
    restarts: list[Term] = []

    def spell(account: Period) -> int:
        date = account.since or account.until
        return sum(not (date and is_before(date, restart)) for restart in restarts)

    for start in sorted({each.since for each in accounts if each.since}, key=date_parts):
        if any(spell(each) == len(restarts) and _is_over(each, start) for each in accounts):
            restarts.append(start)
    groups = ([each for each in accounts if spell(each) == number] for number in range(len(restarts) + 1))
    spells = [reduce(Period.completed_by, group) for group in groups if group]
    return [each._replace(ended=True) for each in spells[:-1]] + spells[-1:]


def qualifiers_of(spells: Sequence[Period]) -> list[tuple[Term, Term]]:
    """Of an occurrence, which has every start and every end. `kbc:ended` is about the last spell."""
    return [pair for each in spells for pair in each.qualifiers() if pair[0] != KBC.ended or each is spells[-1]]


def accounts_in(qualifiers: Iterable[tuple[Term, Term]]) -> list[Period]:
    """The way back. Each end closes the start before it."""
    pairs = [pair for pair in qualifiers if pair[0] in PERIOD_LINKS]
    starts, ends = (sorted((date for link, date in pairs if link == each), key=date_parts) for each in PERIOD_LINKS[:2])
    if len(starts) < 2 and len(ends) < 2 and not (starts and ends and is_before(ends[0], starts[0])):
        return [Period.of(dict(pairs))]
    found = []
    while starts or ends:
        since = starts.pop(0) if starts and not (ends and is_before(ends[0], starts[0])) else None
        until = ends.pop(0) if ends and not (since and starts and is_before(starts[0], ends[0])) else None
        found.append(Period(since, until, True))
    return [*found[:-1], found[-1]._replace(ended=Period.of(dict(pairs)).ended)]


def _is_over(account: Period, date: Term) -> bool:
    """A spell may end in the year in which the next one starts."""
    if not account.until:
        return False
    has_begun = account.since and is_before(account.since, date)
    return not is_before(date, account.until) if has_begun else is_before(account.until, date)


def is_before(one: Term, other: Term) -> bool:
    """Wholly: 2015 is not before 2015-05."""
    first, second = date_parts(one), date_parts(other)
    return first[: len(second)] < second[: len(first)]


def date_parts(date: Term) -> list[int]:
    match = re.match(DATE, value_of(date))
    assert match, "`load` refuses any other"
    return [int(part) for part in match.groups() if part]
