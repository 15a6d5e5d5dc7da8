"""Adds to a document's spots the mentions that trained models found."""

from bisect import bisect_right
from collections.abc import Sequence

from rdfkbc.extract.lexicon import Lexicon
from rdfkbc.extract.predictions import FoundMention
from rdfkbc.extract.reading import Sentence, Source
from rdfkbc.extract.spots import Spot, head_of, tokens_of
from rdfkbc.extract.text import unwrap


def add_found_mentions(
    text: str, sentences: Sequence[Sentence], spots: list[list[Spot]], found: Sequence[FoundMention], lexicon: Lexicon
) -> None:
    starts = [sentence.span[0] for sentence in sentences]
    for span, _, _ in found:
        sentence = sentences[number := bisect_right(starts, span[0]) - 1]
        first, stop = tokens_of(sentence, span)
        if spot := next((spot for spot in spots[number] if spot.span == span), None):
            spot.source |= Source.MODEL
        elif first < stop and not any(
            each.value and each.first < stop and first < each.stop and stop - first <= each.stop - each.first
            for each in spots[number]
        ):
            name = unwrap(text[slice(*span)])
            spot = Spot(span, number, first, stop, head_of(sentence, first, stop), name, Source.MODEL)
            spot.matches = lexicon.look_up(name) or lexicon.look_up_variants(name)
            spots[number].append(spot)
