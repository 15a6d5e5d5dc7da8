"""Which undecided facts to show a curator first."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from rdfkbc.files import replacing
from rdfkbc.rdf.terms import Term
from rdfkbc.rdf.vocabulary import KBC, RDF
from rdfkbc.results.export import write_spreadsheet
from rdfkbc.results.facts import Fact, read_fact
from rdfkbc.results.formats import QueueOrder
from rdfkbc.results.lookup import Lookup
from rdfkbc.review.decision import DECISION
from rdfkbc.sources.loaded import NUMBER
from rdfkbc.store.layout import Part, ResultGraph
from rdfkbc.store.parts import read_part
from rdfkbc.store.snapshot import Snapshot
from rdfkbc.tables import one_of, quote, scratch_tables

_LEAST_DOUBT = 0.02
_CONTESTED = 0.25
"""What a conflict adds to a fact's doubt, which is 1 at even odds."""

_ACROSS_SENTENCES = "%20...%20"
"""In the IRI of a pattern such as `X ... later Y`, whose facts share no wording."""


@dataclass(frozen=True)
class Item:
    fact: Fact
    why: str
    """What makes it worth a look, if anything does."""


@dataclass(frozen=True)
class Queue:
    items: list[Item]
    waiting: int
    """The number of undecided facts, these included."""

    def write(self, path: str | os.PathLike[str]) -> None:
        """As a CSV file, to be filled in and given to `Review.apply`."""
        with replacing(Path(path)) as file:
            write_spreadsheet((item.fact for item in self.items), file)


def undecided(
    snapshot: Snapshot, decided: Collection[Term], order: QueueOrder, properties: Sequence[Term], limit: int | None
) -> Queue:
    """The accepted and rejected facts about which none of the `decided` nodes is, but for those that no text asserts.

    A fact is the more useful the closer it is to even odds, and more so if it has a rival. The most doubtful
    fact of each pattern counts for the pattern's other facts too, about which its decision teaches.
    """
    with scratch_tables() as tables:
        links = [RDF.type, RDF.predicate, KBC.status, KBC.confidence, KBC.rival, KBC.evidence, KBC.pattern]
        tables.create(
            "links",
            f"""SELECT s, p, o {read_part(snapshot.generation, Part.RESULTS)}
                WHERE g = {quote(snapshot.names.graph(ResultGraph.PROVENANCE))}
                AND p IN {one_of([*links, KBC.decidedBy, KBC.violates])}""",
        )
        tables.create_from_rows("decided", "node VARCHAR", ((node,) for node in decided))
        waiting = tables.create("waiting", _waiting(properties))
        ranking = "usefulness DESC" if order is QueueOrder.USEFUL else "accepted DESC, confidence DESC"
        rows = tables.rows(
            f"""SELECT s, doubt, contested, alike FROM ({_WEIGHED})
                ORDER BY {ranking}, md5 {"" if limit is None else f"LIMIT {limit}"}"""
        )
    describe = Lookup(snapshot).describe
    return Queue([Item(read_fact(statement, describe), _why(*signs)) for statement, *signs in rows], waiting)


def _having(predicate: Term) -> str:
    return f"(FROM links WHERE p = {quote(predicate)})"


def _breaking(rule: Term) -> str:
    return f"SELECT s FROM {_having(KBC.violates)} WHERE o = {quote(rule)}"


def _waiting(properties: Sequence[Term]) -> str:
    return f"""
        SELECT s, s[-33:-2] AS md5, status.o = {quote(KBC.Accepted)} AS accepted, confidence,
               4 * confidence * (1 - confidence) AS doubt,
               s IN (SELECT unnest([s, o]) FROM {_having(KBC.rival)} ANTI JOIN ({_breaking(KBC.oneMeaning)}) USING (s))
               AS contested
        FROM {_having(KBC.status)} status
        JOIN (SELECT s, {NUMBER} AS confidence FROM {_having(KBC.confidence)}) USING (s)
        WHERE status.o IN {one_of([KBC.Accepted, KBC.Rejected])}
        AND s IN (SELECT s FROM {_having(RDF.type)} WHERE o = {quote(RDF.Statement)})
        AND s NOT IN ({_breaking(KBC.onlyAsserted)})
        AND {quote(DECISION.opening)} || s[-33:] NOT IN (FROM decided)
        AND s NOT IN (SELECT s FROM {_having(KBC.decidedBy)} WHERE o IN (FROM decided))
        {f"AND s IN (SELECT s FROM {_having(RDF.predicate)} WHERE o IN {one_of(properties)})" if properties else ""}"""


_WEIGHED = f"""
    WITH wordings AS (
        SELECT DISTINCT waiting.s, md5, doubt, property.o AS property, pattern.o AS pattern
        FROM waiting JOIN {_having(RDF.predicate)} property USING (s) JOIN {_having(KBC.evidence)} evidence USING (s)
        JOIN {_having(KBC.pattern)} pattern ON pattern.s = evidence.o
        WHERE NOT contains(pattern.o, {quote(_ACROSS_SENTENCES)})
    ), teachers AS (
        SELECT arg_max(s, (doubt, md5)) AS s, count(*) - 1 AS alike FROM wordings GROUP BY property, pattern
    )
    SELECT *, round(({_LEAST_DOUBT} + doubt + {_CONTESTED} * contested::INTEGER) * (1 + ln(1 + alike) / 2), 6)
              AS usefulness
    FROM (
        SELECT waiting.*, coalesce(alike, 0) AS alike
        FROM waiting LEFT JOIN (SELECT s, max(alike) AS alike FROM teachers GROUP BY s) USING (s)
    )"""


def _why(doubt: float, contested: bool, alike: int) -> str:
    reasons = {
        "uncertain": doubt >= 0.5,
        "contested": contested,
        f"worded like {alike:,} other fact{'s' * (alike != 1)}": alike,
    }
    return ", ".join(reason for reason, applies in reasons.items() if applies)
