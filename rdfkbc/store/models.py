"""The trained models of a generation: a safetensors file each, beside a list of the documents that it has seen."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from rdfkbc.documents import Document
from rdfkbc.rdf.terms import digest
from rdfkbc.store.database import share
from rdfkbc.store.manifest import Manifest, ModelKind, TrainedModel


class Models:
    def __init__(self, generation: Path, manifest: Manifest) -> None:
        self._generation, self._manifest = generation, manifest

    def file(self, kind: ModelKind) -> Path:
        return self._generation / f"{kind}.safetensors"

    def inherit(self, previous: Path) -> None:
        for kind in self._manifest.models:
            for file in filter(Path.exists, (previous / each.name for each in self._files(kind))):
                share(file, self._generation / file.name)

    def add(self, kind: ModelKind, trained: Path, summary: str, seen: Iterable[Document]) -> None:
        self.remove(kind)
        weights, documents = self._files(kind)
        with trained.rename(weights).open("rb") as file:
            name = kind.namespace.address + hashlib.file_digest(file, "sha256").hexdigest()[:16]
        documents.write_text("\n".join(sorted(_keys(seen))), "ascii")
        self._manifest.models = dict(sorted((self._manifest.models | {kind: TrainedModel(name, summary)}).items()))

    def remove(self, kind: ModelKind) -> None:
        for file in self._files(kind):
            file.unlink(missing_ok=True)
        self._manifest.models.pop(kind, None)

    def count_removed(self, documents: Iterable[Document]) -> None:
        """A model remembers something of what it has seen, also once the store holds only these documents."""
        present = _keys(documents) if self._manifest.models else set()
        for kind, model in self._manifest.models.items():
            seen = set(self._files(kind)[1].read_text("ascii").split())
            self._manifest.models[kind] = replace(model, removed_documents=len(seen - present))

    def _files(self, kind: ModelKind) -> tuple[Path, Path]:
        return self.file(kind), self.file(kind).with_suffix(".seen")


def _keys(documents: Iterable[Document]) -> set[str]:
    return {digest(ascii(document.text)) for document in documents}
