"""Files in, `Document`s out."""

from rdfkbc.documents.document import Document
from rdfkbc.documents.paths import read_documents

__all__ = ["Document", "read_documents"]
