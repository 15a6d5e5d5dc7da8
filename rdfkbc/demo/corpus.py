"""The demo's files, and the guard that keeps their fiction out of real stores."""

from pathlib import Path

from rdfkbc.documents import read_documents
from rdfkbc.errors import KbcError
from rdfkbc.rdf.bundled import bundled_file
from rdfkbc.store.documents import stored_documents
from rdfkbc.store.transaction import Transaction

FOLDER = Path(__file__).resolve().parent
ONTOLOGY = bundled_file("ontologies", "starter.ttl").resolve()
SEED = FOLDER / "seed.ttl"
DOCUMENTS = FOLDER / "documents.jsonl"
"""JSON Lines, because a row's id does not depend on where the file is installed."""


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
