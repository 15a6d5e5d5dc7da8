"""Documents in; mentions, meanings and occurrences out. spaCy is imported only when something must be parsed."""

from rdfkbc.evidence.reading import Reading
from rdfkbc.extract.pipeline import ExtractionPipeline

__all__ = ["ExtractionPipeline", "Reading"]
