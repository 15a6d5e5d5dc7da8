"""The extractor that reads a document's tables by their headers."""

from rdfkbc.extract.extractors.tables.extractor import TableExtractor

__all__ = ["TableExtractor"]
