"""A throwaway copy of a store, in which gold documents can be read without becoming part of the user's own."""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from rdfkbc.documents import Document
from rdfkbc.store.decisions import DECISIONS, read_decisions
from rdfkbc.store.snapshot import Snapshot


@contextmanager
def trial_store(snapshot: Snapshot, documents: Sequence[Document]) -> Iterator[tuple[Path, Path]]:
    """The copy, and a file that holds the documents without their labels."""
    with TemporaryDirectory(prefix="rdfkbc-") as scratch:
        store, file = Path(scratch, "store"), Path(scratch, "documents.jsonl")
        for folder in filter(Path.is_dir, (snapshot.generation, snapshot.generation.with_name("cache"))):
            shutil.copytree(folder, store / folder.name)
        (store / DECISIONS).write_bytes(read_decisions(snapshot.generation.parent))
        fields = ("id", "text", "title", "url", "date")
        rows = (json.dumps({name: getattr(document, name) for name in fields}) for document in documents)
        file.write_text("\n".join(rows), "utf-8")
        yield store, file
