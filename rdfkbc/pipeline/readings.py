"""The evidence graph as readings, a shard at a time. Only the graphs that changed since the last time are read."""

import shutil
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
from rdfkbc.tables import Tables, file_source, quote

_SHARD_CHARACTERS = 1_000_000


def stored_readings(
    tables: Tables,
    quads: str,
    parsed: Mapping[str, Sentences],
    documents: Sequence[Document],
    knowledge: Knowledge,
    cache: Cache,
    version: str,
    progress: Progress,
) -> list[Reading]:
    """`parsed` has the sentences by id. `version` changes whenever the same quads could give another reading."""
    progress("Reading the evidence")
    checksums = dict(tables.rows(f"SELECT g, sum(hash(s, p, o)) FROM ({quads}) GROUP BY g"))
    versions = {each.id: f"{version} {checksums.get(document_graph(each.id))}" for each in documents}
    readings = {
        document.id: unpack_reading(document, parsed[document.id], content)
        for document, content in zip(documents, cache.readings(versions), strict=True)
        if content
    }
    taught = {name.entity for name in knowledge.taught}

    def is_known(term: Term) -> bool:
        return term in knowledge.names or term in knowledge.types or term in knowledge.labels or term in taught

    for shard, own in _shards(tables, quads, [each for each in documents if each.id not in readings]):
        progress("Reading the evidence", len(readings), len(documents))
        packed = {}
        for reading in read_evidence(tables, own, shard, [tuple(parsed[each.id]) for each in shard.values()], is_known):
            # Loaded evidence may have been made for another ontology.
            claims, document = tuple(e for e in reading.claims if e.property in knowledge.properties), reading.document
            packed[document.id] = pack_reading(replace(with_paths(reading), claims=claims))
            readings[document.id] = unpack_reading(document, parsed[document.id], packed[document.id])
        cache.put_readings((name, versions[name], content) for name, content in packed.items())
    return [readings[document.id] for document in documents]


def _shards(tables: Tables, quads: str, documents: Sequence[Document]) -> Iterator[tuple[dict[Term, Document], str]]:
    """Some documents by their graphs, with a query for their quads. One pass deals these out to files."""
    shards = [{document_graph(each.id): each for each in some} for some in batches(documents, _SHARD_CHARACTERS)]
    if not shards:
        return
    folder = tables.scratch / "shards"
    numbered = ((graph, str(number)) for number, shard in enumerate(shards) for graph in shard)
    tables.create_from_rows("shards", "g VARCHAR, shard INTEGER", numbered)
    tables.run(
        f"""COPY (FROM ({quads}) JOIN shards USING (g))
            TO {quote(folder)} (FORMAT parquet, PARTITION_BY shard, OVERWRITE, PRESERVE_ORDER false)"""
    )
    for number, shard in enumerate(shards):
        files = (f"FROM read_parquet({file_source(file)})" for file in (folder / f"shard={number}").iterdir())
        yield shard, " UNION ALL ".join(files)
    shutil.rmtree(folder)
