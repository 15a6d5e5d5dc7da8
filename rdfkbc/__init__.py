"""Turn documents into a consistent RDF knowledge base, with provenance for every fact."""

from rdfkbc.errors import KbcError
from rdfkbc.knowledge_base import KnowledgeBase

__all__ = ["KbcError", "KnowledgeBase"]
