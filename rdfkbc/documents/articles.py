"""What a file says of an article whose id is a PMID, and so means the same in every file."""

from typing import NamedTuple

from rdfkbc.documents.document import Document


class Article(NamedTuple):
    document: Document
    revision: tuple[int, ...] = ()
    """The version and the day of the last change, as far as the file tells them."""


class Withdrawal(NamedTuple):
    """The article is no evidence, whichever file holds it."""

    id: str
    cause: str


RETRACTED, NOTICE, DELETED = "retracted", "notices of retraction", "deleted from PubMed"

Entry = Document | Article | Withdrawal


def document_of(entry: Document | Article) -> Document:
    return entry.document if isinstance(entry, Article) else entry
