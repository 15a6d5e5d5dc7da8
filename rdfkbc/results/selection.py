"""The statements that an export asks for, read in bulk."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rdfkbc.check.conformance import create_held_back, stored_world
from rdfkbc.errors import KbcError
from rdfkbc.rdf.datatypes import FRACTION_TYPES, INTEGER_BOUNDS, INTEGER_TYPES
from rdfkbc.rdf.terms import Term
from rdfkbc.rdf.vocabulary import KBC, OA, OWL, RDF, RDFS, SH, TRIPLE_ROLES, XSD
from rdfkbc.results.facts import Fact, read_fact
from rdfkbc.results.formats import FactStatus, Listed
from rdfkbc.results.implied import with_implied
from rdfkbc.sources.loaded import NUMBER
from rdfkbc.store.layout import Part, ResultGraph
from rdfkbc.store.parts import read_part
from rdfkbc.store.snapshot import Snapshot
from rdfkbc.tables import Tables, one_of, quote

_BATCH = 50_000
# From a statement to its names and evidence, and from there to documents and selectors.
DETAIL_LINKS = (
    (*TRIPLE_ROLES, KBC.evidence, KBC.denial, KBC.spell),
    (OA.hasSource, OA.hasSelector, KBC.subjectSpan, KBC.objectSpan),
)
# For the reason of a rejection, also to premises, broken rules and rivals, and on to their names.
_REASON_LINKS = (
    (*DETAIL_LINKS[0], KBC.violates, KBC.rival, KBC.blockedBy, KBC.premise, KBC.contradicts),
    (*DETAIL_LINKS[1], KBC.violates, KBC.rival, *TRIPLE_ROLES),
    TRIPLE_ROLES,
)
_MARKS = (RDF.type, *TRIPLE_ROLES, KBC.confidence, KBC.predictedBy, KBC.restsOn)
KINDS: dict[str, Term] = {Listed.UNASSERTED: KBC.modality, Listed.CONTRADICTING: KBC.contradicts}
"""Of rejected facts, with the link that marks each."""


def marked(kind: str) -> str:
    """A query for the statements of a kind, from the table `provenance`."""
    return f"SELECT s FROM provenance WHERE p = {quote(KINDS[kind])}"


@dataclass(frozen=True)
class Filter:
    statuses: Sequence[str] = ()
    """None means the accepted facts and the known ones that were found again."""
    min_confidence: float = 0.0
    properties: Sequence[Term] = ()
    conforming: bool = False
    """Whether to hold back the entities that lack a value which a shape requires."""

    def __post_init__(self) -> None:
        if unknown := set(self.statuses) - set(Listed):
            raise KbcError(f"There is no status {min(unknown)!r}. Choose from {', '.join(Listed)}.")


class Selection:
    """Makes the tables `results(g, s, p, o)`, `provenance(s, p, o)` and `chosen(name, s, p, o, status, confidence)`."""

    def __init__(self, snapshot: Snapshot, tables: Tables, wanted: Filter) -> None:
        self.tables, self.graph, self.filtered = tables, snapshot.names.graph, wanted != Filter()
        results, sources = (read_part(snapshot.generation, part) for part in (Part.RESULTS, Part.SOURCES))
        is_needed = wanted.conforming or FactStatus.ENTAILED in wanted.statuses
        create_exported(tables, "results", with_implied(results, snapshot.names) if is_needed else results, sources)
        tables.run(f"CREATE VIEW provenance AS SELECT s, p, o {self._within(ResultGraph.PROVENANCE)}")
        facts = f"SELECT s FROM provenance WHERE p = {quote(RDF.type)} AND o = {quote(RDF.Statement)}"
        fields = {"subject": RDF.subject, "predicate": RDF.predicate, "object": RDF.object, "status": KBC.status}
        columns = ", ".join(f"any_value(o) FILTER (p = {quote(link)}) AS {name}" for name, link in fields.items())
        self._statuses = statuses = wanted.statuses or (FactStatus.ACCEPTED, FactStatus.KNOWN)
        is_wanted = " OR ".join(
            f"name IN ({marked(each)})" if each in KINDS else f"status = {quote(KBC[each.title()])}"
            for each in statuses
        )
        tables.run(
            f"""CREATE VIEW passing AS SELECT name, subject AS s, predicate AS p, object AS o, status, confidence
                FROM (SELECT s AS name, {columns}, max({NUMBER}) FILTER (p = {quote(KBC.confidence)}) AS confidence
                      FROM provenance WHERE p IN {one_of([*fields.values(), KBC.confidence])}
                      AND s IN ({facts}) GROUP BY s)
                WHERE coalesce(confidence, 1) >= {float(wanted.min_confidence)}
                {f"AND predicate IN {one_of(wanted.properties)}" if wanted.properties else ""}"""
        )
        self.size = tables.create("chosen", f"FROM passing WHERE {is_wanted}")
        self._asserted = self._hold_back(results) if wanted.conforming else "chosen"

    def _hold_back(self, results: str) -> str:
        """Returns the table of the triples to assert. It has the entailed ones, on which conformance may rest."""
        world, focus_nodes = stored_world(f"FROM ({results})")
        graphs = one_of(map(self.graph, (ResultGraph.FACTS, ResultGraph.PREDICTED, ResultGraph.ENTAILED)))
        self.tables.create("asserted", f"FROM chosen UNION FROM passing WHERE status = {quote(KBC.Entailed)}")
        # Exported numbers may have another datatype than stored ones, so these compare by their digits.
        key = "s, p, split_part(o, '^^', 1) AS text"
        filtered_out = f"SELECT {key} FROM results WHERE g IN {graphs} EXCEPT SELECT {key} FROM asserted"
        left = f"SELECT s, p, o FROM (SELECT {key}, o FROM ({world})) ANTI JOIN ({filtered_out}) USING (s, p, text)"
        self.tables.create("offered", left)
        create_held_back(self.tables, "FROM offered", focus_nodes)
        for table in ("chosen", "asserted"):
            self.tables.run(f"DELETE FROM {table} WHERE s IN (FROM held_back) OR o IN (FROM held_back)")
        self.size = self.tables.count("SELECT count(*) FROM chosen")
        return "asserted"

    def _within(self, graph: ResultGraph) -> str:
        return f"FROM results WHERE g = {quote(self.graph(graph))}"

    def facts(self, *, surest_first: bool = False) -> Iterator[Fact]:
        """Otherwise in the order of their triples."""
        order = f"{'confidence DESC, ' * surest_first}s, p, o"
        self.tables.create("ranked", f"SELECT name, row_number() OVER (ORDER BY {order}) - 1 AS place FROM chosen")
        facts = read_facts(self.tables, "FROM provenance", "ranked", self.size)
        if Listed.CONTRADICTING in self._statuses:  # seed that texts only deny has no status on record
            facts = (fact if fact.status else replace(fact, status=FactStatus.KNOWN.value) for fact in facts)
        if Listed.UNASSERTED not in self._statuses:
            return facts
        return (replace(fact, status=Listed.UNASSERTED.value) if fact.modality else fact for fact in facts)

    def quads(self) -> str:
        """A query for the result graphs; under a filter, for the chosen statements and all that describes them."""
        if not self.filtered:
            return "FROM results"
        described = """WITH RECURSIVE reached(node) AS (
                           SELECT name FROM chosen
                           UNION SELECT o FROM provenance JOIN reached ON s = node WHERE o[1] = '<'
                       ) FROM reached"""
        true = f"FROM chosen WHERE status <> {quote(KBC.Rejected)}"
        asserting = map(self._within, (ResultGraph.FACTS, ResultGraph.PREDICTED, ResultGraph.ENTAILED))
        return f"""FROM ({" UNION ALL ".join(asserting)}) SEMI JOIN {self._asserted} USING (s, p, o)
                   UNION ALL {self._within(ResultGraph.ENTITIES)} AND s IN (SELECT unnest([s, o]) {true})
                   UNION ALL {self._within(ResultGraph.ALIASES)}
                             AND if(o[1] = '<', o, s) IN (SELECT unnest([s, o]) FROM chosen)
                   UNION ALL {self._within(ResultGraph.PROVENANCE)} AND s IN ({described})"""

    def triples(self) -> str:
        """A query for the chosen new facts, with new entities' names, types and former IRIs.

        Rejected ones are only described. Predicted ones are described as well, having no graph here to mark them.
        """
        graphs = [ResultGraph.FACTS, ResultGraph.PREDICTED, ResultGraph.ENTITIES]
        graphs += [ResultGraph.ENTAILED] if self.filtered else []
        if self.tables.count(f"SELECT count(*) FROM chosen WHERE status = {quote(KBC.Rejected)}"):
            graphs.append(ResultGraph.PROVENANCE)
        predicted = f"SELECT s FROM provenance WHERE p = {quote(KBC.predictedBy)} AND s IN (SELECT name FROM chosen)"
        # Every loaded entity that a text names has an alias. Only a decision shows that one was ever in use.
        is_former = f"""g = {quote(self.graph(ResultGraph.ALIASES))} AND p = {quote(OWL.sameAs)}
                        AND (o IN (SELECT s {self._within(ResultGraph.ENTITIES)} AND p = {quote(RDFS.label)})
                             OR s IN (SELECT o {self._within(ResultGraph.REVIEW)}))"""
        return f"""SELECT DISTINCT '' AS g, s, p, o FROM ({self.quads()})
                   WHERE g IN {one_of(map(self.graph, graphs))} OR ({is_former})
                   OR (s IN ({predicted}) AND p IN {one_of(_MARKS)})"""


def create_exported(tables: Tables, name: str, results: str, sources: str) -> None:
    """Results as they leave: numbers get the datatype of their property's shape or range back, which Oxigraph drops."""
    tables.create(name, f"FROM ({results}) WHERE g <> ''")
    numeric = one_of(INTEGER_TYPES | FRACTION_TYPES)
    tables.create(
        "ranges",
        f"""SELECT property, arg_min(datatype, (rank, datatype)) AS datatype FROM (
                SELECT s AS property, o AS datatype, 1 AS rank FROM ({sources}) WHERE p = {quote(RDFS.range)}
                UNION ALL SELECT path.o, typed.o, 0 FROM ({sources}) path JOIN ({sources}) typed USING (s)
                          WHERE path.p = {quote(SH.path)} AND typed.p = {quote(SH.datatype)}
            ) WHERE datatype IN {numeric} GROUP BY property""",
    )
    # The seed may hold a number that its range cannot.
    number = """try_cast(split_part(o, '"', 2) AS HUGEINT)"""
    exceeds = " OR ".join(
        f"datatype = {quote(datatype)} AND {number} {beyond} {bound}"
        for datatype, bounds in INTEGER_BOUNDS.items()
        for beyond, bound in zip("<>", bounds, strict=True)
        if math.isfinite(bound)
    )
    fraction = f"ends_with(o, {quote(XSD.decimal)}) AND datatype IN {one_of(FRACTION_TYPES)}"
    fits = f"ends_with(o, {quote(XSD.integer)}) AND NOT ({exceeds}) OR ({fraction})"
    retype = f"UPDATE {name} SET o = split_part(o, '^^', 1) || '^^' || datatype FROM ranges"
    tables.run(f"{retype} WHERE p = property AND o[1] = '\"' AND ({fits})")
    tables.run(
        f"""{retype}, (SELECT s AS statement, o AS used FROM {name} WHERE p = {quote(RDF.predicate)})
            WHERE p = {quote(RDF.object)} AND s = statement AND used = property AND o[1] = '"' AND ({fits})"""
    )


def read_facts(tables: Tables, provenance: str, chosen: str, size: int) -> Iterator[Fact]:
    """From a query for triples, the first statements of the table `chosen(name, place)`."""
    for start in range(0, size, _BATCH):
        batch = f"SELECT name FROM {chosen} WHERE place >= {start} AND place < {min(start + _BATCH, size)}"
        nodes: dict[Term, dict[Term, list[Term]]] = defaultdict(lambda: defaultdict(list))
        wanted = batch
        for depth, links in enumerate((*_REASON_LINKS, ())):
            tables.create(f"details{depth}", f"FROM ({provenance}) WHERE s IN ({wanted})")
            wanted = f"SELECT o FROM details{depth} WHERE p IN {one_of(links)}"
        for subject, predicate, value in tables.stream(
            "FROM details0 UNION FROM details1 UNION FROM details2 UNION FROM details3 ORDER BY o"
        ):
            nodes[subject][predicate].append(value)
        for (statement,) in tables.rows(f"{batch} ORDER BY place"):
            yield read_fact(statement, nodes.__getitem__)
