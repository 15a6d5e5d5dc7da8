"""The floors: what a library alone needs for a command's work. Each imports only that library."""

import json
import sys
from collections import deque
from pathlib import Path


def parse(pipeline: str, documents: str, processes: str) -> None:
    sys.modules["torch"] = None  # type: ignore[assignment]  # spaCy would import it if it is installed
    import spacy

    with Path(documents).open(encoding="utf-8") as rows:
        texts = (json.loads(row)["text"] for row in rows)
        deque(spacy.load(pipeline).pipe(texts, batch_size=16, n_process=int(processes)), maxlen=0)


def load(file: str, database: str) -> None:
    import pyoxigraph as ox

    store = ox.Store(database)
    store.bulk_load(path=file, lenient=True)
    store.flush()


def dump(database: str, *graphs: str) -> None:
    import pyoxigraph as ox

    store = ox.Store.read_only(database)
    for graph in graphs:
        store.dump(sys.stdout.buffer, ox.RdfFormat.N_TRIPLES, from_graph=ox.NamedNode(graph))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
