"""Where to draw an entity's neighbours: in a column on each side, which keeps names of any length apart."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from rdfkbc.rdf.terms import iri
from rdfkbc.rdf.vocabulary import RDF
from rdfkbc.results.facts import Fact

_MAX_NEIGHBOURS = 14
_ROW_HEIGHT = 46


class Neighbour(NamedTuple):
    fact: Fact
    """The one that stands for all that join it to the entity."""
    is_subject: bool
    side: int
    """-1 for left and 1 for right."""
    y: float
    """From the entity, which is in the middle."""


@dataclass(frozen=True)
class Neighbourhood:
    neighbours: list[Neighbour]
    height: int
    left_out: int


def neighbourhood(entity: str, facts: Iterable[Fact]) -> Neighbourhood:
    """Stated facts come before rejected ones, and those before what is merely entailed."""
    chosen: dict[str, Fact] = {}
    for fact in sorted(facts, key=lambda fact: (fact.status == "entailed", not fact.holds)):
        if iri(fact.predicate) != RDF.type:
            chosen.setdefault(fact.object if fact.subject == entity else fact.subject, fact)
    shown = sorted(list(chosen.values())[:_MAX_NEIGHBOURS], key=lambda fact: fact.subject == entity)
    half = len(shown) // 2
    neighbours = [
        Neighbour(fact, fact.subject != entity, side, (row - (len(column) - 1) / 2) * _ROW_HEIGHT)
        for side, column in ((-1, shown[:half]), (1, shown[half:]))
        for row, fact in enumerate(column)
    ]
    return Neighbourhood(neighbours, (len(shown) - half) * _ROW_HEIGHT + 16, len(chosen) - len(shown))
