"""Applying the reader's network to sentences."""

from collections.abc import Sequence

from rdfkbc.extract.predictions import FoundMention, FoundPair, Predictions
from rdfkbc.neural.encoder import in_fixed_shapes
from rdfkbc.neural.reader.network import Line, Network, best_spans, range_tensor
from rdfkbc.rdf.terms import Term

_LEAST_PAIR_ODDS = -5.0
_WORTH_A_MENTION = -2.5


def predict(network: Network, properties: list[Term], classes: list[Term], texts: Sequence[str]) -> list[Predictions]:
    def read(lines: list[Line], shape: tuple[int, int]) -> list[Predictions]:
        encoded = network.encode(lines, shape)
        found = []
        for row, (line, ranges) in enumerate(
            zip(lines, best_spans(encoded.span_odds, [[] for _ in lines]), strict=True)
        ):
            if not ranges:
                found.append(Predictions())
                continue
            places = range_tensor([ranges])
            kinds, odds = network(encoded.states[row : row + 1], encoded.mask[row : row + 1], places)
            spans = list(map(line.span_of, ranges))
            is_kept = odds[0] > _LEAST_PAIR_ODDS
            pairs = [
                FoundPair(spans[subject], spans[object_], properties[number], round(value, 2))
                for (subject, object_, number), value in zip(
                    is_kept.nonzero().tolist(), odds[0][is_kept].tolist(), strict=True
                )
                if subject != object_
            ]
            paired = {span for pair in pairs if pair.odds > _WORTH_A_MENTION for span in pair[:2]}
            chances = encoded.span_odds[row, places[0, :, 0], places[0, :, 1]].sigmoid().tolist()
            named = (
                [classes[number] for number in kinds[0, :, 1:].argmax(-1).tolist()] if classes else [None] * len(spans)
            )
            mentions = [
                FoundMention(span, round(chance, 3), class_)
                for span, chance, class_ in zip(spans, chances, named, strict=True)
                if span in paired or class_
            ]
            found.append(Predictions(sorted(mentions), sorted(pairs)))
        return found

    lines = list(map(Line.of, texts, network.encoder.pieces(texts)))
    return in_fixed_shapes(lines, [len(line.cases) for line in lines], read)
