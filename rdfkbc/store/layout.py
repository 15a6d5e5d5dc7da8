"""Which graph holds what."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from pathlib import Path

from rdfkbc.rdf.terms import Term, Triple, digest, iri
from rdfkbc.rdf.vocabulary import KBC, Namespace

DOCUMENT = Namespace("urn:rdfkbc:document:")
SOURCE = Namespace("urn:rdfkbc:source:")
DEFAULT_GRAPH = ""
EARLIER = "earlier.parquet"
"""The facts before the last `reason`, without their evidence."""


class Part(StrEnum):
    """The graphs that one stage writes."""

    SOURCES = "sources"
    DOCUMENTS = "documents"
    CONTEXT = "context"
    """What only the scorer reads of the documents' graphs. Oxigraph lacks it."""
    RESULTS = "results"


QUERIED_PARTS = (Part.SOURCES, Part.DOCUMENTS, Part.RESULTS)
DEFERRED = (KBC.occurs, KBC.left, KBC.right, KBC.start, KBC.end, KBC.means, KBC.corefersWith)
"""The predicates of mentions and occurrences in the documents' graphs."""
PROVENANCE_ENDING = "graph/provenance>"
"""Of that graph's name, under any base."""
TRIPLE_INDEXES = {Part.SOURCES: "sources.triples", Part.RESULTS: "provenance.triples"}
"""The files in which everything but SPARQL looks up the quads of `Tier.PROVENANCE`."""


class Tier(IntEnum):
    """Oxigraph gets the first with each write, and the others when a query needs them: see `on_demand.py`."""

    FACTS = 0
    PROVENANCE = 1
    """That graph, and those of the loaded files."""
    EVIDENCE = 2
    """The quads of the `DEFERRED` predicates."""


class ResultGraph(StrEnum):
    FACTS = "facts"
    """The accepted facts, but for the predicted ones."""
    PREDICTED = "predicted"
    """The accepted facts that only a model's guess speaks for."""
    ENTAILED = "entailed"
    """What the ontology's axioms add to them and to the seed."""
    ENTITIES = "entities"
    """The names and types of new entities."""
    ALIASES = "aliases"
    """Entities' former IRIs, each `owl:sameAs` the present one, and their other names."""
    LANGUAGE = "language"
    """The accepted patterns, and the chosen meanings of ambiguous mentions."""
    PROVENANCE = "provenance"
    """Descriptions of accepted and rejected statements, with their reasons and evidence."""
    LEARNED = "learned"
    """What learning found: weights, the support of patterns, calibration."""
    REVIEW = "review"
    """The curators' decisions that the results obey."""


def part_file(generation: Path, part: Part) -> Path:
    return generation / f"{part}.parquet"


def source_graph(path: str) -> Term:
    return SOURCE[digest(path)]


def document_graph(document_id: str) -> Term:
    """Also the name of the document itself."""
    return DOCUMENT[digest(document_id)]


@dataclass(frozen=True)
class ResultNames:
    """Results are named under the user's base, so that two knowledge bases can share a triple store."""

    base: str

    def graph(self, name: ResultGraph) -> Term:
        return iri(f"{self.base}graph/{name}")

    @property
    def statement_in_sql(self) -> str:
        """The name of the statement in the columns s, p and o."""
        opening = f"<{self.base}statement/".replace("'", "''")
        return f"'{opening}' || md5(concat_ws(' ', s, p, o)) || '>'"

    def statement(self, triple: Triple) -> Term:
        return self.node("statement", *triple)

    def node(self, kind: str, *content: str) -> Term:
        return iri(f"{self.base}{kind}/{digest(*content)}")
