"""What differs between earlier results and the present ones. Confidences and evidence are not compared."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, repeat
from typing import IO

from rdfkbc.rdf.datatypes import FRACTION_TYPES, INTEGER_TYPES
from rdfkbc.rdf.vocabulary import KBC, RDF, Namespace
from rdfkbc.results.export import write_spreadsheet
from rdfkbc.results.facts import Fact
from rdfkbc.results.selection import read_facts
from rdfkbc.store.layout import ResultGraph
from rdfkbc.tables import Tables, one_of, quote

_COMMENTARY = (ResultGraph.PROVENANCE, ResultGraph.LEARNED, ResultGraph.LANGUAGE, ResultGraph.REVIEW)
FACT_GRAPHS = tuple(graph for graph in ResultGraph if graph not in _COMMENTARY)

IS_PROVENANCE = f"ends_with(g, 'graph/{ResultGraph.PROVENANCE}>')"
IS_FACT = f"regexp_matches(g, 'graph/({'|'.join(FACT_GRAPHS)})>$')"
"""SQL for whether the graph `g` asserts facts, under whatever base."""
HOLDING = one_of([KBC.Accepted, KBC.Known, KBC.Entailed])

VALUE = f"""coalesce(if(o[1] = '"' AND split_part(o, '^^', -1) IN {one_of(INTEGER_TYPES | FRACTION_TYPES)},
                        try_cast(split_part(o, '"', 2) AS DECIMAL(38, 18))::VARCHAR, NULL), o)"""
"""SQL for the object `o`, equal for equal numbers: triple stores respell them."""

ERASED = Namespace("urn:rdfkbc:erased:")
"""Followed by the MD5 hash of an IRI or a text that the store has had to forget."""

_ROLES = {"s": RDF.subject, "p": RDF.predicate, "o": RDF.object}
_NAMED = 5


@dataclass(frozen=True)
class Changes:
    """Among the facts of a default export: the accepted ones, and the known ones that were found again."""

    added: list[Fact]
    removed: list[Fact]
    """As they were, without their evidence."""

    def lines(self) -> Iterator[str]:
        """Where two facts read alike, as after a split or a new IRI, their IRIs tell them apart."""
        counts = Counter(map(str, (*self.added, *self.removed)))
        for sign, facts in (("+", self.added), ("-", self.removed)):
            for fact in facts:
                yield f"{sign} {fact}" + f"  {' '.join(fact.triple[::2])}" * (counts[str(fact)] > 1)


def outline(quads: str) -> str:
    """A query for as much of some results as a comparison needs. It has none of the documents' text."""
    provenance = f"FROM ({quads}) WHERE {IS_PROVENANCE}"
    facts = f"SELECT s {provenance} AND p = {quote(RDF.type)} AND o = {quote(RDF.Statement)}"
    holding = f"SELECT s {provenance} AND p = {quote(KBC.status)} AND o IN {HOLDING} AND s IN ({facts})"
    links = one_of([*_ROLES.values(), RDF.type, KBC.status, KBC.confidence])
    return f"""WITH described AS MATERIALIZED ({provenance} AND p IN {links} AND s IN ({holding}))
               FROM ({quads}) WHERE {IS_FACT} UNION ALL FROM described
               UNION ALL {provenance} AND p = {quote(KBC.displayName)} AND s IN (SELECT o FROM described)"""


class Comparison:
    def __init__(self, tables: Tables, earlier: str, later: str) -> None:
        """Takes two queries for quads, as an export spells them."""
        self._tables, self._quads = tables, {"removed": earlier, "added": later}
        for change, quads in self._quads.items():
            tables.create(f"maybe_{change}", _listed(quads))
        self.counts = {
            change: tables.create(
                change,
                f"""SELECT name, row_number() OVER (ORDER BY s, p, o) - 1 AS place
                    FROM maybe_{change} ANTI JOIN maybe_{other} USING (s, p, value)""",
            )
            for change, other in (("added", "removed"), ("removed", "added"))
        }

    def facts(self, change: str, limit: int | None = None) -> Iterator[Fact]:
        """The `added` or the `removed` ones."""
        provenance = f"SELECT s, p, o FROM ({self._quads[change]}) WHERE {IS_PROVENANCE}"
        size = self.counts[change]
        return read_facts(self._tables, provenance, change, size if limit is None else min(size, limit))

    def summary(self) -> list[str]:
        if not any(self.counts.values()):
            return ["No fact was added or removed."]
        lines = [", ".join(f"facts {change}: {count:,}" for change, count in self.counts.items())]
        named = Changes(*(list(self.facts(change, _NAMED)) for change in self.counts))
        lines += [f"  {line}" for line in named.lines()]
        return lines + ["  `rdfkbc changes` lists them all."] * (max(self.counts.values()) > _NAMED)

    def write_lines(self, output: IO[bytes]) -> None:
        for change in self.counts:
            for fact in self.facts(change):
                output.write(f"{json.dumps({'change': change} | fact.as_json(), ensure_ascii=False)}\n".encode())

    def write_spreadsheet(self, output: IO[bytes]) -> None:
        marks = chain.from_iterable(repeat(change, count) for change, count in self.counts.items())
        write_spreadsheet(chain.from_iterable(map(self.facts, self.counts)), output, change=marks)


def _listed(quads: str) -> str:
    fields = _ROLES | {"status": KBC.status, "kind": RDF.type}
    columns = ", ".join(f"min(o) FILTER (p = {quote(link)}) AS {name}_" for name, link in fields.items())
    return f"""SELECT *, {VALUE} AS value FROM (
                   SELECT name, s_ AS s, p_ AS p, o_ AS o
                   FROM (SELECT s AS name, {columns} FROM ({quads})
                         WHERE {IS_PROVENANCE} AND p IN {one_of(fields.values())} GROUP BY s)
                   WHERE status_ IN {one_of([KBC.Accepted, KBC.Known])} AND kind_ = {quote(RDF.Statement)}
                   AND s_ || p_ || o_ IS NOT NULL
               )"""
