"""The statements that an export asks for, read in bulk."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rdfkbc.errors import KbcError
from rdfkbc.rdf.datatypes import FRACTION_TYPES, INTEGER_TYPES
from rdfkbc.rdf.terms import Term
from rdfkbc.rdf.vocabulary import KBC, OA, RDF, RDFS, XSD
from rdfkbc.results.facts import Fact, read_fact
from rdfkbc.results.formats import FactStatus
from rdfkbc.sources.loaded import NUMBER
from rdfkbc.store.layout import Part, ResultGraph
from rdfkbc.store.parts import read_part
from rdfkbc.store.snapshot import Snapshot
from rdfkbc.tables import Tables, one_of, quote

_BATCH = 50_000
# From a statement to its names and evidence, and from there to documents and selectors.
DETAIL_LINKS = (
    (RDF.subject, RDF.predicate, RDF.object, KBC.evidence),
    (OA.hasSource, OA.hasSelector, KBC.subjectSpan, KBC.objectSpan),
)
# For the reason of a rejection, also to premises, broken rules and rivals, and on to their names.
_REASON_LINKS = (
    (*DETAIL_LINKS[0], KBC.violates, KBC.rival, KBC.blockedBy, KBC.premise),
    (*DETAIL_LINKS[1], KBC.violates, KBC.rival, RDF.subject, RDF.predicate, RDF.object),
    (RDF.subject, RDF.predicate, RDF.object),
)
_MARKS = (RDF.type, RDF.subject, RDF.predicate, RDF.object, KBC.confidence, KBC.predictedBy, KBC.restsOn)


@dataclass(frozen=True)
class Filter:
    statuses: Sequence[str] = ()
    """None means the accepted facts and the known ones that were found again."""
    min_confidence: float = 0.0
    properties: Sequence[Term] = ()

    def __post_init__(self) -> None:
        if unknown := set(self.statuses) - set(FactStatus):
            raise KbcError(f"There is no status {min(unknown)!r}. Choose from {', '.join(FactStatus)}.")


class Selection:
    """Makes the tables `results(g, s, p, o)`, `provenance(s, p, o)` and `chosen(name, s, p, o, status, confidence)`."""

    def __init__(self, snapshot: Snapshot, tables: Tables, wanted: Filter) -> None:
        self.tables, self.graph, self.filtered = tables, snapshot.names.graph, wanted != Filter()
        results, sources = (read_part(snapshot.generation, part) for part in (Part.RESULTS, Part.SOURCES))
        create_exported(tables, "results", results, sources)
        tables.run(f"CREATE VIEW provenance AS SELECT s, p, o {self._within(ResultGraph.PROVENANCE)}")
        facts = f"SELECT s FROM provenance WHERE p = {quote(RDF.type)} AND o = {quote(RDF.Statement)}"
        fields = {"subject": RDF.subject, "predicate": RDF.predicate, "object": RDF.object, "status": KBC.status}
        columns = ", ".join(f"any_value(o) FILTER (p = {quote(link)}) AS {name}" for name, link in fields.items())
        statuses = one_of(KBC[status.title()] for status in wanted.statuses or (FactStatus.ACCEPTED, FactStatus.KNOWN))
        self.size = tables.create(
            "chosen",
            f"""SELECT name, subject AS s, predicate AS p, object AS o, status, confidence
                FROM (SELECT s AS name, {columns}, max({NUMBER}) FILTER (p = {quote(KBC.confidence)}) AS confidence
                      FROM provenance WHERE p IN {one_of([*fields.values(), KBC.confidence])}
                      AND s IN ({facts}) GROUP BY s)
                WHERE status IN {statuses} AND confidence >= {float(wanted.min_confidence)}
                {f"AND predicate IN {one_of(wanted.properties)}" if wanted.properties else ""}""",
        )

    def _within(self, graph: ResultGraph) -> str:
        return f"FROM results WHERE g = {quote(self.graph(graph))}"

    def facts(self, *, surest_first: bool = False) -> Iterator[Fact]:
        """Otherwise in the order of their triples."""
        order = f"{'confidence DESC, ' * surest_first}s, p, o"
        self.tables.create("ranked", f"SELECT name, row_number() OVER (ORDER BY {order}) - 1 AS place FROM chosen")
        return read_facts(self.tables, "FROM provenance", "ranked", self.size)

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
        return f"""FROM ({" UNION ALL ".join(asserting)}) SEMI JOIN chosen USING (s, p, o)
                   UNION ALL {self._within(ResultGraph.ENTITIES)} AND s IN (SELECT unnest([s, o]) {true})
                   UNION ALL {self._within(ResultGraph.ALIASES)}
                             AND if(o[1] = '<', o, s) IN (SELECT unnest([s, o]) FROM chosen)
                   UNION ALL {self._within(ResultGraph.PROVENANCE)} AND s IN ({described})"""

    def triples(self) -> str:
        """A query for the chosen new facts, with new entities' names and types.

        Rejected ones are only described. Predicted ones are described as well, having no graph here to mark them.
        """
        graphs = [ResultGraph.FACTS, ResultGraph.PREDICTED, ResultGraph.ENTITIES]
        graphs += [ResultGraph.ENTAILED] if self.filtered else []
        if self.tables.count(f"SELECT count(*) FROM chosen WHERE status = {quote(KBC.Rejected)}"):
            graphs.append(ResultGraph.PROVENANCE)
        predicted = f"SELECT s FROM provenance WHERE p = {quote(KBC.predictedBy)} AND s IN (SELECT name FROM chosen)"
        return f"""SELECT DISTINCT '' AS g, s, p, o FROM ({self.quads()})
                   WHERE g IN {one_of(map(self.graph, graphs))} OR (s IN ({predicted}) AND p IN {one_of(_MARKS)})"""


def create_exported(tables: Tables, name: str, results: str, sources: str) -> None:
    """Results as they leave: numbers get the datatype of their property's range back, which Oxigraph drops."""
    tables.create(name, f"FROM ({results}) WHERE g <> ''")
    tables.create(
        "ranges",
        f"""SELECT s AS property, min(o) AS datatype FROM ({sources})
            WHERE p = {quote(RDFS.range)} AND o IN {one_of(INTEGER_TYPES | FRACTION_TYPES)} GROUP BY s""",
    )
    fraction = f"ends_with(o, {quote(XSD.decimal)}) AND datatype IN {one_of(FRACTION_TYPES)}"
    fits = f"ends_with(o, {quote(XSD.integer)}) OR ({fraction})"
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
