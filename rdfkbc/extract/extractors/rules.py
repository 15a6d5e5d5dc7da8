"""The extractor that always runs: rules over spaCy's parse find names, dates, numbers and noun phrases."""

from collections.abc import Iterator

from rdfkbc.documents.document import Document
from rdfkbc.extract.language.lexicon import Lexicon
from rdfkbc.extract.language.schema import Schema
from rdfkbc.extract.mentions.spots import Spot
from rdfkbc.extract.mentions.spotting import Spotter
from rdfkbc.extract.protocol import Context
from rdfkbc.extract.text import blank_out
from rdfkbc.knowledge import Knowledge


class RuleExtractor:
    """It claims nothing. Like anyone's, its mentions are paired along the parse, and `score/` judges the pairs."""

    def __init__(self, knowledge: Knowledge, schema: Schema, lexicon: Lexicon, language: str) -> None:
        self._spotter = Spotter(knowledge, schema, lexicon, language)

    def extract(self, document: Document, context: Context) -> Iterator[Spot]:
        for spots in self._spotter.spot(blank_out(document.text), context.parse(document)):
            yield from spots
