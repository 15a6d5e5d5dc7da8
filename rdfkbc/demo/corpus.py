"""The guard that keeps the demo's fiction out of real stores."""

from pathlib import Path

from rdfkbc.demo import DOCUMENTS, SEED
from rdfkbc.documents import read_documents
from rdfkbc.errors import KbcError
from rdfkbc.rdf.bundled import bundled_file
from rdfkbc.store.documents import stored_documents
from rdfkbc.store.transaction import Transaction

ONTOLOGY = bundled_file("ontologies", "starter.ttl").resolve()


def refuse_to_mix(transaction: Transaction, store: Path) -> None:
    """Only a new store will do, or one that holds nothing but the demo."""
    own_files = {str(SEED), str(ONTOLOGY)}
    own_documents = {document.id: document for document in read_documents([DOCUMENTS])}
    others = [source.name for source in transaction.manifest.sources if source.path not in own_files]
    others += [name for name, found in stored_documents(transaction.tables).items() if own_documents.get(name) != found]
    if others:
        raise KbcError(
            f"{store}: this store already holds {others[0]}{' and more' if others[1:] else ''}, and the demo is"
            " fiction that must not mix with it. Give the demo a new folder, as in `rdfkbc demo --store demo-kb`."
        )
