"""Examples from the store: its labels, the known facts in its text, and else the classifier's guesses."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from math import inf

import numpy as np
from threadpoolctl import threadpool_limits

from rdfkbc.documents.document import Document, Span
from rdfkbc.evidence.reading import Reading
from rdfkbc.extract.predictions import Segment, segments_of, windows_of
from rdfkbc.knowledge import Knowledge
from rdfkbc.neural.reader.example import Example
from rdfkbc.neural.reader.labelled import with_all_pairs
from rdfkbc.progress import Progress
from rdfkbc.rdf.terms import Term, digest
from rdfkbc.score.corpus import Corpus, is_held_out
from rdfkbc.score.scorer import Scorer
from rdfkbc.score.statements import Statements
from rdfkbc.score.supervision.alignment import Labels, align_labels

_FEWEST_FACTS = 3
_MOST_CHARACTERS = 1_600_000
_WIDEST = 1600
"""The characters that fit in an encoder's 512 word pieces."""
_NEARLY_ALL = 0.9
_BACKGROUND = 0.3
"""Sentences without a known fact, for each with one. Else the reader would think that every sentence states one."""

_FAR_FROM_FACTS, _BESIDE_ANY_FACT, _BESIDE_ITS_LIKE = 0.15, 0.25, 0.6
"""The share of a sentence's statements that incomplete labels or the seed are taken to hold."""

_Stated = dict[str, dict[tuple[Span, Span, Term], float]]
"""By document id, then subject, object and property: a probability."""


class Dataset:
    def __init__(self, knowledge: Knowledge, readings: Sequence[Reading], seed: int, progress: Progress) -> None:
        self._readings, self._seed, terms = readings, seed, list(knowledge.properties)
        corpus = Corpus(readings)
        with threadpool_limits(1):
            scorer = Scorer(knowledge, corpus, seed=seed, progress=progress)
            self._guessed = _stated(corpus, scorer.scores().statements, terms)
        supervision = scorer.supervision
        aligned = supervision.positive[~supervision.positive.among(supervision.labels.positive)]
        self._known = _stated(corpus, aligned[supervision.is_usable[aligned.occurrence]], terms)

        corpus = Corpus(with_all_pairs(reading) for reading in readings if reading.document.is_labelled)
        labels = align_labels(knowledge, corpus)
        self.width = _width(corpus, labels)
        """Of the windows that the reader sees, in characters. At 0 they are single sentences."""
        for document, stated in _stated(corpus, Statements.union(labels.exact, labels.somewhere), terms).items():
            self._known[document] |= stated

        counts = Counter(term for stated in self._known.values() for _, _, term in stated)
        self.properties = [term for term in terms if counts[term] >= _FEWEST_FACTS]
        self._numbers = {term: number for number, term in enumerate(self.properties)}
        self._is_exhaustive = dict(zip(terms, supervision.weak_weight <= 0.5, strict=True))
        mentions = (mention for reading in readings for mention in reading.document.mentions)
        self.classes = sorted({mention.class_ for mention in mentions if mention.class_})

    def examples(self) -> dict[str, list[Example]]:
        """By document id. A large corpus gives a sample."""
        found = [(reading.document.id, example) for reading in self._readings for example in self._examples(reading)]
        found.sort(key=lambda each: (digest(str(self._seed), ascii(each[1].text)), -len(each[1].complete)))
        telling = [each for each in found if each[1].mentions or each[1].complete]
        background = [each for each in found if not (each[1].mentions or each[1].complete) and len(each[1].guesses) > 1]
        wanted = _BACKGROUND * sum(not each.complete for _, each in telling)
        share = min(1, _MOST_CHARACTERS / max(sum(len(each.text) for _, each in telling), 1))
        examples = defaultdict(list)
        for document, example in (*telling[: round(share * len(telling))], *background[: round(share * wanted)]):
            examples[document].append(example)
        return examples

    def _examples(self, reading: Reading) -> list[Example]:
        coverage = [0 if self._is_exhaustive[term] else _FAR_FROM_FACTS for term in self.properties]
        sheet = _Sheet(reading.document, coverage, self.width)
        for mention in reading.mentions:
            for example, spans in sheet.holding(mention.span):
                example.guesses.extend(spans)
        self._add_labels(sheet, reading.document)
        self._add_statements(sheet, reading.document.id)
        return sheet.examples

    def _add_labels(self, sheet: "_Sheet", document: Document) -> None:
        for region in document.complete:
            for example, span in sheet.parts_of(region.span):
                example.complete.extend((span, self._numbers[term]) for term in region.terms if term in self._numbers)
                if self.classes and set(self.classes) <= set(region.terms):
                    example.guesses.clear()
        for mention in document.mentions:
            for example, (span,) in sheet.holding(mention.span):
                example.mentions[span] = self.classes.index(mention.class_) + 1 if mention.class_ else 0

    def _add_statements(self, sheet: "_Sheet", document: str) -> None:
        for (*sides, term), truth in self._known[document].items():
            for example, (subject, object_) in sheet.holding(*sides) if term in self._numbers else ():
                example.statements[subject, object_, number := self._numbers[term]] = truth
                if truth > 0.5:
                    example.mentions.update({span: example.mentions.get(span, 0) for span in (subject, object_)})
                    example.coverage[:] = [each and max(each, _BESIDE_ANY_FACT) for each in example.coverage]
                    example.coverage[number] = example.coverage[number] and _BESIDE_ITS_LIKE
        for (*sides, term), guess in self._guessed[document].items():
            is_wanted = term in self._numbers and self._is_exhaustive[term]
            for example, (subject, object_) in sheet.holding(*sides) if is_wanted else ():
                if all(number != self._numbers[term] for _, number in example.complete):
                    example.statements.setdefault((subject, object_, self._numbers[term]), min(guess, 0.99))


class _Sheet:
    """A document's examples while they are filled in, one for each window."""

    def __init__(self, document: Document, coverage: list[float], width: int) -> None:
        is_unseen = partial(is_held_out, document.text)
        self.examples: list[Example] = []
        self._holders: dict[int, list[tuple[Example, Segment]]] = defaultdict(list)
        """By the offset of a segment."""
        for window in windows_of(document.text, width, is_unseen):
            starts = [window.offsets[start] for start in window.starts]
            example = Example(window.text, {}, [], {}, [], coverage.copy(), is_unseen(starts[-1]), len(starts))
            self.examples.append(example)
            for start in starts:
                self._holders[start].append((example, window))
        self._starts = sorted(self._holders)

    def holding(self, *spans: Span) -> Iterator[tuple[Example, list[Span]]]:
        """The examples that hold all these spans of the document, and their places in each."""
        for example, window in self._touching(max(spans)):
            if len(inner := [each for each in map(window.within, spans) if each]) == len(spans):
                yield example, inner

    def parts_of(self, region: Span) -> Iterator[tuple[Example, Span]]:
        for example, window in self._touching(region):
            if span := window.within((max(region[0], window.offsets[0]), min(region[1], window.offsets[-1] + 1))):
                yield example, span

    def _touching(self, span: Span) -> Iterable[tuple[Example, Segment]]:
        starts = self._starts[max(bisect_right(self._starts, span[0]) - 1, 0) : bisect_right(self._starts, span[1])]
        return {id(each[0]): each for start in starts for each in self._holders[start]}.values()


def _width(corpus: Corpus, labels: Labels) -> int:
    """Thrice the stretch of text that holds both sides of nearly every labelled fact. One segment counts as none.

    So where facts are labelled sentence by sentence, no time goes into the text around them.
    """
    stretches: dict[object, int] = {}
    spans_of = cache(lambda text: [(each.offsets[0], each.offsets[-1]) for each in segments_of(text)])
    for statements, has_spans in ((labels.exact, True), (labels.somewhere, False)):
        for row, number in zip(statements.occurrence.tolist(), statements.property.tolist(), strict=True):
            reading, (left, right, *_) = corpus.locate(row)
            spans = spans_of(reading.document.text)
            first, last = sorted(
                bisect_right(spans, (reading.mentions[side].span[0], inf)) - 1 for side in (left, right)
            )
            stretch = spans[last][1] - spans[first][0] if first < last else 0
            meanings = (reading.referent_of(side).meanings[0].term for side in (left, right))
            fact = (row, number) if has_spans else (reading.document.id, number, *meanings)
            stretches[fact] = min(stretch, stretches.get(fact, stretch))
    return min(3 * round(np.quantile([*stretches.values()] or [0], _NEARLY_ALL)), _WIDEST)


def _stated(corpus: Corpus, statements: Statements, properties: list[Term]) -> _Stated:
    stated: _Stated = defaultdict(dict)
    for row, number, probability in zip(*(column.tolist() for column in vars(statements).values()), strict=True):
        reading, occurrence = corpus.locate(row)
        left, right = reading.mentions[occurrence.left], reading.mentions[occurrence.right]
        stated[reading.document.id][left.span, right.span, properties[number]] = probability
    return stated
