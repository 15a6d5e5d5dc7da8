"""Turn documents into a consistent RDF knowledge base, with provenance for every fact."""

from importlib import import_module
from typing import TYPE_CHECKING

from rdfkbc.errors import KbcError
from rdfkbc.knowledge_base import KnowledgeBase

if TYPE_CHECKING:
    from rdfkbc.extract import Context, Document, Extractor, FoundClaim, FoundMention

__all__ = ["Context", "Document", "Extractor", "FoundClaim", "FoundMention", "KbcError", "KnowledgeBase"]


def __getattr__(name: str) -> object:
    """What plug-ins need is imported when they ask for it, so that quick commands start quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'rdfkbc' has no attribute {name!r}")
    return getattr(import_module("rdfkbc.extract"), name)
