"""What trained models find in a text, before it is parsed or linked."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from rdfkbc.documents.document import FoundMention, Span
from rdfkbc.extract.text import blank_out, segments, unwrap, unwrapped_offsets
from rdfkbc.rdf.terms import Term

WORTH_A_LOOK = -2.5
"""The log-odds from which a pair gets its mentions and its occurrence, whatever the rules make of it."""

_OPENING = 80
"""The segments that start within so many characters name a document's topic: a heading, and its first sentence."""


class FoundPair(NamedTuple):
    """Two of the found mentions, and the log-odds that their segment states the property of them."""

    subject: Span
    object: Span
    property: Term
    odds: float


class Predictions(NamedTuple):
    mentions: Sequence[FoundMention] = ()
    pairs: Sequence[FoundPair] = ()


Predict = Callable[[Sequence[str]], Sequence[Predictions]]
"""From the texts of segments to what a model finds in each, with offsets in the segment.

If it has the attribute `width`, it gets windows of so many characters.
"""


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
    """About one sentence, or a window of several, as a model sees it: on one line, with single spaces."""

    text: str
    offsets: Sequence[int]
    """Where each character stands in the document."""
    starts: Sequence[int] = (0,)
    """Where each of a window's parts begins in its text."""

    @classmethod
    def joining(cls, parts: Sequence["Segment"]) -> "Segment":
        offsets = [offset for part in parts for offset in (*part.offsets, part.offsets[-1] + 1)]
        starts = list(accumulate((len(part.text) + 1 for part in parts[:-1]), initial=0))
        return cls(" ".join(part.text for part in parts), offsets[:-1], starts)

    def is_in_one_part(self, *spans: Span) -> bool:
        return len({bisect_right(self.starts, at) for start, end in spans for at in (start, end - 1)}) == 1

    def in_document(self, span: Span) -> Span:
        return self.offsets[span[0]], self.offsets[span[1] - 1] + 1

    def within(self, span: Span) -> Span | None:
        """A span of the document as one of this segment, if the segment holds all of it."""
        if span[0] < self.offsets[0] or self.offsets[-1] + 1 < span[1]:
            return None
        start, end = bisect_left(self.offsets, span[0]), bisect_left(self.offsets, span[1])
        return (start, end) if start < end else None


def segments_of(text: str) -> Iterator[Segment]:
    text = blank_out(text)
    for start, end in segments(text):
        line = unwrap(piece := text[start:end])
        yield Segment(line, range(start, end) if line == piece else unwrapped_offsets(piece, start))


def windows_of(text: str, width: int, group: Callable[[int], object] = lambda offset: None) -> Iterator[Segment]:
    """Runs of segments, each as long as the width allows, and within one `group` of offsets.

    Where they fit, the document's opening and the segment before a run go in front of it.
    """
    if not width or not (parts := list(segments_of(text))):
        yield from segments_of(text)
        return
    opening = [at for at, part in enumerate(parts[:_OPENING]) if part.offsets[0] - parts[0].offsets[0] < _OPENING]

    def fits(chosen: Iterable[int]) -> bool:
        return sum(len(parts[at].text) + 1 for at in chosen) <= width

    for _, run in groupby(range(len(parts)), lambda at: group(parts[at].offsets[0])):
        window: set[int] = set()
        for at in run:
            if window and fits({*window, at}):
                window.add(at)
                continue
            if window:
                yield Segment.joining([parts[each] for each in sorted(window)])
            previous, window = [at - 1] if window else [], {at}
            for earlier in (*opening, *previous):
                window |= {earlier} if earlier < at and fits({*window, earlier}) else set()
        yield Segment.joining([parts[each] for each in sorted(window)])


def predict_texts(predict: Predict, texts: Sequence[str]) -> Iterator[Predictions]:
    """For whole documents. A segment that is repeated is read once."""
    parts = [list(windows_of(text, getattr(predict, "width", 0))) for text in texts]
    lines = list(dict.fromkeys(segment.text for part in parts for segment in part))
    found = dict(zip(lines, predict(lines), strict=True))
    for part in parts:
        mentions = (
            each._replace(span=one.in_document(each.span))
            for one in part
            for each in found[one.text].mentions
            if one.is_in_one_part(each.span)
        )
        yield Predictions(
            # Windows overlap, and the surest has the last word.
            sorted({each.span: each for each in sorted(mentions, key=lambda each: each.probability)}.values()),
            [
                each._replace(subject=one.in_document(each.subject), object=one.in_document(each.object))
                for one in part
                for each in _best_pairs(one, found[one.text].pairs)
            ],
        )


def _best_pairs(window: Segment, pairs: Iterable[FoundPair]) -> Iterator[FoundPair]:
    """Any two mentions of two names may score high for their fact. Across sentences, only the best are evidence."""
    met = set()
    for pair in sorted(pairs, key=lambda each: -each.odds):
        fact = window.text[slice(*pair.subject)], window.text[slice(*pair.object)], pair.property
        if window.is_in_one_part(*pair[:2]) or (fact not in met and all(map(window.is_in_one_part, pair[:2]))):
            met.add(fact)
            yield pair
