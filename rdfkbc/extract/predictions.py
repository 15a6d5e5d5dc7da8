"""What trained models find in a text, before it is parsed or linked."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rdfkbc.documents.document import FoundMention, Span
from rdfkbc.extract.text import blank_out, segments, unwrap, unwrapped_offsets
from rdfkbc.rdf.terms import Term

WORTH_A_LOOK = -2.5
"""The log-odds from which a pair gets its mentions and its occurrence, whatever the rules make of it."""


class FoundPair(NamedTuple):
    """Two of the found mentions, and the log-odds that their sentence states the property of them."""

    subject: Span
    object: Span
    property: Term
    odds: float


class Predictions(NamedTuple):
    mentions: Sequence[FoundMention] = ()
    pairs: Sequence[FoundPair] = ()


Predict = Callable[[Sequence[str]], Sequence[Predictions]]
"""From the texts of segments to what a model finds in each, with offsets in the segment."""


class Predictor(NamedTuple):
    name: Term
    """The model's IRI, which changes with its weights."""
    load: Callable[[], Predict]
    code: str = ""
    """The version of the code that applies it."""

    @property
    def version(self) -> str:
        return self.name + self.code


class Segment(NamedTuple):
    """About one sentence, as a model sees it: on one line, with single spaces."""

    text: str
    offsets: Sequence[int]
    """Where each character stands in the document."""

    def in_document(self, span: Span) -> Span:
        return self.offsets[span[0]], self.offsets[span[1] - 1] + 1

    def within(self, span: Span) -> Span | None:
        """A span of the document as one of this segment, if the segment holds all of it."""
        if span[0] < self.offsets[0] or self.offsets[-1] + 1 < span[1]:
            return None
        return bisect_left(self.offsets, span[0]), bisect_left(self.offsets, span[1])


def segments_of(text: str) -> Iterator[Segment]:
    text = blank_out(text)
    for start, end in segments(text):
        line = unwrap(piece := text[start:end])
        yield Segment(line, range(start, end) if line == piece else unwrapped_offsets(piece, start))


def predict_texts(predict: Predict, texts: Sequence[str]) -> Iterator[Predictions]:
    """For whole documents. A segment that is repeated is read once."""
    parts = [list(segments_of(text)) for text in texts]
    lines = list(dict.fromkeys(segment.text for part in parts for segment in part))
    found = dict(zip(lines, predict(lines), strict=True))
    for part in parts:
        yield Predictions(
            [each._replace(span=one.in_document(each.span)) for one in part for each in found[one.text].mentions],
            [
                each._replace(subject=one.in_document(each.subject), object=one.in_document(each.object))
                for one in part
                for each in found[one.text].pairs
            ],
        )
