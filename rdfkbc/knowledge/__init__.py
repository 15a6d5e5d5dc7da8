"""What the loaded triples and the labels say, in the form that extraction and learning look it up."""

from rdfkbc.knowledge.classes import Classes
from rdfkbc.knowledge.knowledge import Knowledge, TaughtName
from rdfkbc.knowledge.properties import Property

__all__ = ["Classes", "Knowledge", "Property", "TaughtName"]
