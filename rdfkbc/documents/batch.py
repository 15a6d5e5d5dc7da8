"""All that some files hold, with one document for each id."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from rdfkbc.documents.articles import Article, Entry, Withdrawal, document_of
from rdfkbc.documents.document import Document
from rdfkbc.errors import KbcError


@dataclass
class Batch:
    documents: dict[str, Document] = field(default_factory=dict)
    ids: dict[str, set[str]] = field(default_factory=dict)
    """By the name of the file that holds them."""
    pmids: set[str] = field(default_factory=set)
    withdrawn: dict[str, str] = field(default_factory=dict)
    """PMIDs, each with the cause."""
    problems: dict[str, list[KbcError]] = field(default_factory=dict)
    """By the name of each file that was not read whole."""

    def keep_only(self, ids: set[str]) -> None:
        self.documents = {each: document for each, document in self.documents.items() if each in ids}
        self.ids = {name: held & ids for name, held in self.ids.items()}
        self.pmids &= ids


def gather(entries: Iterable[tuple[str, Entry | KbcError]], known_as: Mapping[str, str]) -> Batch:
    """`known_as` has, for a file's name, the spelling that the ids of its documents are to begin with.

    Of an article's versions the latest counts, then one with labels, then the one from the file that sorts last.
    """
    batch, first_files = Batch(), dict[str, str]()
    ranks: dict[str, tuple[tuple[int, ...], bool, str]] = {}
    for name, entry in entries:
        if isinstance(entry, KbcError):
            batch.problems.setdefault(name, []).append(entry)
        elif isinstance(entry, Withdrawal):
            batch.withdrawn[entry.id] = max(entry.cause, batch.withdrawn.get(entry.id, ""))
        else:
            document = _renamed(document_of(entry), name, known_as.get(name, name))
            batch.ids.setdefault(name, set()).add(document.id)
            rival, other_file = (
                batch.documents.setdefault(document.id, document),
                first_files.setdefault(document.id, name),
            )
            if isinstance(entry, Article) and (rival == document or document.id in ranks):
                rank = entry.revision, document.is_labelled, name
                if rank >= ranks.get(document.id, rank):
                    batch.documents[document.id], ranks[document.id] = document, rank
            elif rival != document:
                places = name if other_file == name else f"{other_file} and {name}"
                raise KbcError(
                    f"Two different documents have the id {document.id!r}, in {places}. Give each an id of its own."
                )
    batch.pmids = set(ranks)
    return batch


def _renamed(document: Document, name: str, known: str) -> Document:
    is_named_after_file = name != known and (document.id == name or document.id.startswith(f"{name}#"))
    return replace(document, id=known + document.id.removeprefix(name)) if is_named_after_file else document
