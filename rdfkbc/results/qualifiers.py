"""The periods, speakers and units that go with pieces of evidence. This reads the tables of `Records`."""

from collections import defaultdict
from collections.abc import Iterator

from rdfkbc.evidence.reading import QUALIFIERS
from rdfkbc.rdf.terms import Term
from rdfkbc.rdf.vocabulary import KBC
from rdfkbc.results.evidence import evidence_column
from rdfkbc.score.proposals import Proposals
from rdfkbc.sources.loaded import NUMBER
from rdfkbc.tables import quote

_CONVERTED = ":converted:"
_LINKS = frozenset({*QUALIFIERS, KBC.unit})


def qualifiers_by_occurrence(proposals: Proposals) -> dict[Term, list[tuple[Term, Term]]]:
    found = defaultdict(list)
    for occurrence, link, value in proposals.certain:
        if link in _LINKS:
            found[occurrence].append((link, value))
    return found


def converted(term: Term, key: str) -> Term:
    """The name of a twin that has its number in another unit."""
    return f"{term[:-1]}{_CONVERTED}{key}>"


def unconverted(term: Term) -> Term:
    return f"{term.partition(_CONVERTED)[0]}>" if _CONVERTED in term else term


def unit_descriptions() -> Iterator[str]:
    """A fact has the unit of its best evidence."""
    yield f"""SELECT s, {quote(KBC.unit)}, arg_max(unit, (chance, unit))
              FROM (SELECT s, o AS node FROM evidence WHERE p = {quote(KBC.evidence)})
              JOIN {evidence_column(KBC.unit, "unit")} USING (node)
              JOIN {evidence_column(KBC.confidence, "chance", NUMBER)} USING (node)
              GROUP BY s"""
