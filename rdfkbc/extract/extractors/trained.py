"""The reader or the tagger that was trained on the store, as an extractor."""

import math
from collections.abc import Iterator, Sequence

from rdfkbc.documents.document import Document, Finding, FoundClaim
from rdfkbc.extract.predictions import Predictor, predict_texts
from rdfkbc.extract.protocol import Context


class TrainedExtractor:
    def __init__(self, predictor: Predictor) -> None:
        self._name, self._predict = predictor.name, predictor.load()

    def extract(self, document: Document, context: Context) -> list[Finding]:
        return next(self.extract_batch([document], context))

    def extract_batch(self, documents: Sequence[Document], context: Context) -> Iterator[list[Finding]]:
        for mentions, pairs in predict_texts(self._predict, [document.text for document in documents]):
            claims = (
                FoundClaim(subject, property_, object_, probability_of(odds), extractor=self._name)
                for subject, object_, property_, odds in pairs
            )
            yield [*(mention._replace(extractor=self._name) for mention in mentions), *claims]


def probability_of(odds: float) -> float:
    return round(0.5 + math.tanh(odds / 2) / 2, 4)
