"""The evidence graph as readings, a shard at a time. Only the graphs that changed since the last time are read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from rdfkbc.documents import Document
from rdfkbc.evidence.columns import Sentences
from rdfkbc.evidence.from_rdf import read_evidence
from rdfkbc.evidence.packing import pack_reading, unpack_reading
from rdfkbc.evidence.reading import Reading
from rdfkbc.extract.cache import Cache
from rdfkbc.extract.parses import batches
from rdfkbc.extract.patterns.pairing import with_paths
from rdfkbc.knowledge import Knowledge
from rdfkbc.progress import Progress
from rdfkbc.rdf.terms import Term
from rdfkbc.store.layout import document_graph
from rdfkbc.tables import Tables

_SHARD_CHARACTERS = 500_000


def stored_readings(
    tables: Tables,
    sources: Sequence[str],
    parsed: Mapping[str, Sentences],
    documents: Sequence[Document],
    knowledge: Knowledge,
    cache: Cache,
    version: str,
    progress: Progress,
) -> list[Reading]:
    """`sources` are queries for quads with their `place`, and the first has the documents' texts.

    `parsed` has the sentences by id. `version` changes whenever the same quads could give another reading.
    """
    progress("Reading the evidence")
    columns = "g, sum(hash(s, p, o)) AS checksum, min(place) AS first, max(place) AS last"
    summaries = (
        f"SELECT {number} AS source, {columns} FROM ({each}) GROUP BY g" for number, each in enumerate(sources)
    )
    tables.create("graph_places", " UNION ALL ".join(summaries))
    checksums = dict(tables.rows("SELECT g, sum(checksum) FROM graph_places GROUP BY g"))
    versions = {each.id: f"{version} {checksums[document_graph(each.id)]}" for each in documents}
    readings = {
        document.id: unpack_reading(document, parsed[document.id], content)
        for document, content in zip(documents, cache.readings(versions), strict=True)
        if content
    }
    taught = {name.entity for name in knowledge.taught}

    def is_known(term: Term) -> bool:
        return term in knowledge.names or term in knowledge.types or term in knowledge.labels or term in taught

    for shard in _shards(tables, sources, [each for each in documents if each.id not in readings]):
        progress("Reading the evidence", len(readings), len(documents))
        packed = {}
        for reading in read_evidence(
            tables, "FROM shard", shard, [tuple(parsed[each.id]) for each in shard.values()], is_known
        ):
            # Loaded evidence may have been made for another ontology.
            claims, document = tuple(e for e in reading.claims if e.property in knowledge.properties), reading.document
            packed[document.id] = pack_reading(replace(with_paths(reading), claims=claims))
            readings[document.id] = unpack_reading(document, parsed[document.id], packed[document.id])
        cache.put_readings((name, versions[name], content) for name, content in packed.items())
    return [readings[document.id] for document in documents]


def _shards(tables: Tables, sources: Sequence[str], documents: Sequence[Document]) -> Iterator[dict[Term, Document]]:
    """Some documents by their graphs, while the table `shard` holds their quads.

    Graphs that were written together lie together, so each shard reads only a stretch of each source.
    """
    firsts = dict(tables.rows("SELECT g, first FROM graph_places WHERE source = 0")) if documents else {}
    for some in batches(sorted(documents, key=lambda each: firsts[document_graph(each.id)]), _SHARD_CHARACTERS):
        shard = {document_graph(each.id): each for each in some}
        tables.create_from_rows("in_shard", "g VARCHAR", ((graph,) for graph in shard))
        stretches = "SELECT source, min(first), max(last) FROM graph_places SEMI JOIN in_shard USING (g) GROUP BY ALL"
        quads = " UNION ALL ".join(
            f"SELECT g, s, p, o FROM ({sources[number]}) WHERE place BETWEEN {first} AND {last}"
            for number, first, last in tables.rows(stretches)
        )
        tables.create("shard", f"FROM ({quads}) SEMI JOIN in_shard USING (g)")
        yield shard
    tables.run("DROP TABLE IF EXISTS shard")
