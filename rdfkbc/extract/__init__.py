"""Documents in; mentions, meanings and occurrences out. spaCy is imported only when something must be parsed."""

from rdfkbc.documents.document import Document, FoundClaim, FoundMention
from rdfkbc.evidence.reading import Reading
from rdfkbc.extract.pipeline import ExtractionPipeline
from rdfkbc.extract.protocol import Context, Extractor

__all__ = ["Context", "Document", "ExtractionPipeline", "Extractor", "FoundClaim", "FoundMention", "Reading"]
