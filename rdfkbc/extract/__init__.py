"""Documents in; mentions, meanings and occurrences out. spaCy is imported only when something must be parsed."""

from rdfkbc.extract.extractor import Extractor
from rdfkbc.extract.reading import Reading

__all__ = ["Extractor", "Reading"]
