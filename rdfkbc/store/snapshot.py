"""One generation, for reading."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path

import pyoxigraph as ox

from rdfkbc.errors import KbcError
from rdfkbc.rdf.terms import Term, Triple, node_of
from rdfkbc.store import generations
from rdfkbc.store.decisions import fingerprint, read_decisions
from rdfkbc.store.layout import DEFAULT_GRAPH, DOCUMENT, PROVENANCE_ENDING, TRIPLE_INDEXES, Part, ResultNames, Tier
from rdfkbc.store.manifest import FORMAT, Manifest
from rdfkbc.store.triple_index import TripleIndex

MANIFEST = "manifest.json"
DATABASE = "oxigraph"


class Snapshot:
    def __init__(self, generation: Path) -> None:
        self.generation = generation
        self.manifest = Manifest.read(generation / MANIFEST)
        self.manifest.out_of_date |= fingerprint(read_decisions(generation.parent)) != self.manifest.decisions
        self.names = ResultNames(self.manifest.reasoned_base or self.manifest.settings.base)
        self._document_database = lru_cache(maxsize=1)(partial(_document_database, generation))
        self._index = cache(lambda part: TripleIndex(generation / TRIPLE_INDEXES[part]))

    @cached_property
    def is_all_in_database(self) -> bool:
        return Manifest.format_of(self.generation / MANIFEST) < FORMAT

    @cached_property
    def database(self) -> ox.Store:
        try:
            folder = (self.generation / DATABASE).absolute()
            return open_database(folder, folder.stat().st_ctime_ns)
        except (OSError, RuntimeError) as error:
            remedy = "Run `rdfkbc reason`, which builds it again from the rest of the store."
            raise KbcError(f"{self.generation / DATABASE}: cannot be opened: {error}. {remedy}") from error

    def match(self, s: Term | None, p: Term | None, o: Term | None, graph: Term | None) -> Iterator[Triple]:
        """`None` matches anything. Mentions and occurrences are found only in a document's graph that is named.

        A loaded file's graph cannot be named.
        """
        if graph and graph.endswith(PROVENANCE_ENDING) and not self.is_all_in_database:
            yield from self._index(Part.RESULTS).match(s, p, o)
            return
        database = self._document_database(graph) if graph and graph in DOCUMENT and s != graph else self.database
        where = ox.DefaultGraph() if graph == DEFAULT_GRAPH else graph and node_of(graph)
        nodes = (term and node_of(term) for term in (s, p, o))
        for quad in database.quads_for_pattern(*nodes, where):  # type: ignore[call-arg,arg-type]
            yield str(quad.subject), str(quad.predicate), str(quad.object)
        if graph is None and not self.is_all_in_database:
            for part in TRIPLE_INDEXES:
                yield from self._index(part).match(s, p, o)

    def describe(self, subject: Term, graph: Term) -> dict[Term, list[Term]]:
        values: dict[Term, list[Term]] = {}
        for _, predicate, value in sorted(self.match(subject, None, None, graph)):
            values.setdefault(predicate, []).append(value)
        return values


def _document_database(generation: Path, graph: Term) -> ox.Store:
    from rdfkbc.store.parts import read_document  # DuckDB is slow to import

    database = ox.Store()
    database.load(read_document(generation, graph), ox.RdfFormat.N_QUADS, lenient=True)
    return database


@lru_cache(maxsize=len(Tier))
def open_database(folder: Path, changed: int) -> ox.Store:
    """Opening costs fifty small queries. The time of change tells apart two stores that had the same path."""
    return ox.Store.read_only(str(folder))


@contextmanager
def read(root: Path) -> Iterator[Snapshot]:
    with generations.reading(root) as generation:
        yield Snapshot(generation)
