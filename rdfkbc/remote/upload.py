"""Making another store's result graphs equal to ours."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from rdfkbc.errors import KbcError
from rdfkbc.progress import Progress
from rdfkbc.rdf.terms import Term, iri, value_of
from rdfkbc.rdf.vocabulary import RDF
from rdfkbc.remote.access import Access, shown
from rdfkbc.remote.graph_store import GraphStore, RequestFailed, connect
from rdfkbc.remote.ownership import claim
from rdfkbc.results.selection import Selection
from rdfkbc.store.layout import ResultGraph
from rdfkbc.tables import Tables, quote

BATCH_BYTES = 900_000  # proxies commonly refuse a request above 1 MB


@dataclass(frozen=True)
class Upload:
    target: str
    facts: int
    triples: dict[str, int]
    """By graph, what the target was sent, or would be."""
    found: dict[str, int]
    """By graph, what the target holds: counted after the upload, or instead of it in a dry run."""


def upload(
    selection: Selection, url: str, sparql: str | None, root: Path, *, dry_run: bool, replace: bool, progress: Progress
) -> Upload:
    """`root` is the store's folder. With `replace`, another knowledge base's results may be overwritten."""
    access, tables = Access(url), selection.tables
    tables.create("outgoing", selection.quads())
    sizes = dict(tables.rows("SELECT g, count(*) FROM outgoing GROUP BY g"))
    triples = {value_of(graph): sizes.get(graph, 0) for graph in map(selection.graph, ResultGraph)}
    state = _State(list(triples))
    with connect(access, sparql) as store:
        try:
            # Some endpoints ignore the graph's name, and would take a PUT as the whole store's new content.
            if store.count_download(f"{next(iter(triples))}/never-written"):
                raise RequestFailed("It gives triples for a graph that does not exist, so it ignores graphs' names.")
            claim(_described(store, selection), selection, root, dry_run=dry_run, replace=replace)
            if not dry_run:
                _replace_graphs(store, tables, triples, state, progress)
            progress("Counting the target's triples")
            found = {graph: store.count(graph) for graph in triples}
            if dry_run and not any(found.values()):
                store.check_presence()
        except RequestFailed as failure:
            raise KbcError(f"{shown(access.url)}: {failure}\n{state}") from None
        except KeyboardInterrupt:
            raise KbcError(f"{shown(access.url)}: the export was interrupted.\n{state}") from None
    if not dry_run and found != triples:
        raise KbcError(f"{shown(access.url)}: {_mismatch(triples, found, is_downloaded=not sparql)}")
    return Upload(shown(access.url), selection.size, triples, found)


def _described(store: GraphStore, selection: Selection) -> Iterator[Term]:
    for quad in store.download(value_of(selection.graph(ResultGraph.PROVENANCE))):
        if str(quad.predicate) == RDF.subject:
            yield str(quad.subject)


@dataclass
class _State:
    """How far the target has got."""

    untouched: list[str]
    doubtful: list[str] = field(default_factory=list)
    done: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        if not self.done and not self.doubtful:
            return "The target is unchanged."
        states = {"Up to date": self.done, "Perhaps old, empty or in part": self.doubtful, "Unchanged": self.untouched}
        lines = [f"  {state}: {', '.join(graphs)}" for state, graphs in states.items() if graphs]
        return "\n".join(["The target's graphs:", *lines, "Export again to finish; that is safe at any point."])


def _replace_graphs(
    store: GraphStore, tables: Tables, triples: dict[str, int], state: _State, progress: Progress
) -> None:
    sent = 0
    for graph, size in triples.items():
        state.doubtful.append(state.untouched.pop(0))
        before = sent
        try:
            if not size:
                store.delete(graph)
            for batch in _batches(tables, graph):
                store.write(graph, b"".join(batch), replace=sent == before)
                sent += len(batch)
                progress("Sending triples", sent, sum(triples.values()))
        except RequestFailed as failure:
            if failure.harmless and sent == before:
                state.untouched.insert(0, state.doubtful.pop())
            raise
        state.done.append(state.doubtful.pop())


def _batches(tables: Tables, graph: str) -> Iterator[list[bytes]]:
    query = f"SELECT concat_ws(' ', s, p, o, '.') FROM outgoing WHERE g = {quote(iri(graph))} ORDER BY s, p, o"
    with tables.write_lines(query).open("rb") as lines:
        while batch := lines.readlines(BATCH_BYTES):
            yield batch


def _mismatch(sent: dict[str, int], found: dict[str, int], *, is_downloaded: bool) -> str:
    lines = [
        f"  {graph}: {size:,} sent, {found[graph]:,} read back" for graph, size in sent.items() if found[graph] != size
    ]
    remedy = "Check the target's log, and whether it infers triples or others write to these graphs."
    if is_downloaded and all(found[graph] <= size for graph, size in sent.items()):
        remedy = "If the target cuts downloads short, as Virtuoso does, count by a query: add `--sparql /sparql`."
    return "\n".join(["It took every request, but the counts differ.", *lines, remedy])
