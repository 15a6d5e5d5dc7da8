"""`export --evidence`: the documents' graphs, in the form that `load` takes."""

from pathlib import Path
from typing import IO

from rdfkbc.errors import KbcError
from rdfkbc.pipeline.corpus import StoredCorpus
from rdfkbc.progress import Progress
from rdfkbc.rdf.vocabulary import KBC
from rdfkbc.results.export import TRIPLE_SYNTAXES, write_rdf
from rdfkbc.results.formats import ExportFormat
from rdfkbc.store.documents import EVIDENCE
from rdfkbc.store.transaction import rehearse
from rdfkbc.tables import one_of, quote
from rdfkbc.workers import WorkerPool

_LOCAL = (KBC.loadedFrom,)
"""What only means something in this store."""


def export_evidence(root: Path, syntax: ExportFormat, output: IO[bytes], progress: Progress) -> int:
    """Write what the next `reason` would read, and return the number of documents. The store stays as it is."""
    if syntax in (ExportFormat.CSV, ExportFormat.JSONL):
        raise KbcError(f"The evidence is RDF, which {syntax} cannot hold. Choose trig, nq, ttl, nt or jsonld.")
    with rehearse(root) as transaction:
        corpus = StoredCorpus(transaction, WorkerPool(), progress)
        corpus.refresh()
        progress("Writing the evidence")
        quads = f"""FROM ({EVIDENCE}) WHERE p NOT IN {one_of(_LOCAL)}
                    UNION ALL SELECT g, s, {quote(KBC.document)}, g FROM ({EVIDENCE}) WHERE p = {quote(KBC.start)}"""
        if syntax in TRIPLE_SYNTAXES:
            quads = f"SELECT '' AS g, s, p, o FROM ({quads})"
        write_rdf(transaction.tables, quads, syntax, transaction.manifest.prefixes, output)
        return len(corpus.documents)
