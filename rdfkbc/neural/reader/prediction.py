"""Applying the reader's network to sentences, or windows of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from rdfkbc.documents.document import FoundMention
from rdfkbc.extract.predictions import WORTH_A_LOOK, FoundPair, Predictions
from rdfkbc.neural.encoder import in_fixed_shapes
from rdfkbc.neural.reader.network import Encoded, Line, Network, Range, best_spans, range_tensor
from rdfkbc.rdf.terms import Term

_LEAST_PAIR_ODDS = -5.0
_LIKELY_MENTION = 0.3


@dataclass(frozen=True)
class Model:
    network: Network
    properties: list[Term]
    classes: list[Term]
    width: int

    def __call__(self, texts: Sequence[str]) -> list[Predictions]:
        lines = list(map(Line.of, texts, self.network.encoder.pieces(texts)))
        return in_fixed_shapes(lines, [len(line.cases) for line in lines], self._read)

    def _read(self, lines: list[Line], shape: tuple[int, int]) -> list[Predictions]:
        encoded = self.network.encode(lines, shape)
        chosen = best_spans(encoded, [[] for _ in lines])
        # Line by line, so that a line's shapes do not depend on how many spans the others have.
        return [
            self._pair(line, ranges, Encoded(*(each[row : row + 1] for each in encoded)))
            for row, (line, ranges) in enumerate(zip(lines, chosen, strict=True))
        ]

    def _pair(self, line: Line, ranges: list[Range], encoded: Encoded) -> Predictions:
        if len(ranges) < (1 if self.classes else 2):
            return Predictions()
        spans, places = list(map(line.span_of, ranges)), range_tensor([ranges])
        (kinds,), (odds,) = self.network(encoded.states, encoded.mask, places)
        is_kept = odds > _LEAST_PAIR_ODDS
        pairs = [
            FoundPair(spans[left], spans[right], self.properties[number], round(value, 2))
            for (left, right, number), value in zip(is_kept.nonzero().tolist(), odds[is_kept].tolist(), strict=True)
            if left != right
        ]
        paired = {span for pair in pairs if pair.odds > WORTH_A_LOOK for span in pair[:2]}
        chances = encoded.span_odds[0, places[0, :, 0], places[0, :, 1]].sigmoid().tolist()
        mentions = []
        for span, chance, scores in zip(spans, chances, kinds, strict=True):
            class_ = self.classes[int(scores[1:].argmax())] if self.classes and chance > _LIKELY_MENTION else None
            if class_ or span in paired:
                mentions.append(FoundMention(span, round(chance, 3), class_))
        return Predictions(sorted(mentions), sorted(pairs))
