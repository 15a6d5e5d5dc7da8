"""Lessons from the store: its labels, the known facts in its text, and the classifier's guesses where neither tells."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np
from threadpoolctl import threadpool_limits

from rdfkbc.documents.document import Span
from rdfkbc.extract.predictions import segments_of
from rdfkbc.extract.reading import Meaning, Mention, Occurrence, Reading, Referent, Source
from rdfkbc.extract.spots import head_of, tokens_of
from rdfkbc.knowledge import Knowledge
from rdfkbc.learn.alignment import align_labels
from rdfkbc.learn.corpus import Corpus
from rdfkbc.learn.entities import Entities
from rdfkbc.learn.estimate import Estimator
from rdfkbc.learn.folds import is_held_out
from rdfkbc.learn.statements import Statements
from rdfkbc.neural.reader.lesson import Lesson
from rdfkbc.progress import Progress
from rdfkbc.rdf.terms import Term, digest

_FEWEST_FACTS = 3
_MOST_PAIRED = 40
_MOST_CHARACTERS = 1_600_000
_BACKGROUND = 0.3
"""Sentences without a known fact, for each with one. Else the reader would think that every sentence states one."""

_FAR_FROM_FACTS, _BESIDE_ANY_FACT, _BESIDE_ITS_LIKE = 0.15, 0.25, 0.6
"""The share of a sentence's statements that incomplete labels or the seed are taken to hold."""

_Stated = dict[str, dict[tuple[Span, Span, Term], float]]
"""By document id, then subject, object and property: a probability."""


class Course:
    def __init__(self, knowledge: Knowledge, readings: Sequence[Reading], seed: int, progress: Progress) -> None:
        self._readings, self._seed, terms = readings, seed, list(knowledge.properties)
        corpus = Corpus(readings)
        with threadpool_limits(1):
            estimator = Estimator(knowledge, corpus, Entities(knowledge, corpus), align_labels(knowledge, corpus))
            self._guessed = _stated(corpus, estimator.estimate(seed, progress).statements, terms)
        supervision = estimator.supervision
        aligned = supervision.positive[~supervision.positive.among(supervision.labels.positive)]
        is_usable = corpus.occurrences.asserted & corpus.is_original
        self._known = _stated(corpus, aligned[is_usable[aligned.occurrence]], terms)

        corpus = Corpus(_with_all_pairs(reading) for reading in readings if reading.document.is_labelled)
        labels = align_labels(knowledge, corpus)
        for document, stated in _stated(corpus, Statements.union(labels.exact, labels.somewhere), terms).items():
            self._known[document] |= stated

        counts = np.bincount([terms.index(key[2]) for each in self._known.values() for key in each], None, len(terms))
        self.properties = [term for term, count in zip(terms, counts, strict=True) if count >= _FEWEST_FACTS]
        self._is_exhaustive = dict(zip(terms, supervision.is_exhaustive, strict=True))
        mentions = (mention for reading in readings for mention in reading.document.mentions)
        self.classes = sorted({mention.class_ for mention in mentions if mention.class_})

    def lessons(self) -> dict[str, list[Lesson]]:
        """By document id. A large corpus gives a sample, and a sentence that is repeated counts once."""
        found = [(reading.document.id, lesson) for reading in self._readings for lesson in self._lessons(reading)]
        found.sort(key=lambda each: (digest(str(self._seed), ascii(each[1].text)), -len(each[1].complete)))
        telling = [each for each in found if each[1].mentions or each[1].complete]
        background = [each for each in found if not (each[1].mentions or each[1].complete) and len(each[1].guesses) > 1]
        wanted = _BACKGROUND * sum(not each.complete for _, each in telling)
        share = min(1, _MOST_CHARACTERS / max(sum(len(each.text) for _, each in telling), 1))
        lessons = defaultdict(list)
        for document, lesson in (*telling[: round(share * len(telling))], *background[: round(share * wanted)]):
            lessons[document].append(lesson)
        return lessons

    def _lessons(self, reading: Reading) -> Iterator[Lesson]:
        document, numbers = reading.document, {term: number for number, term in enumerate(self.properties)}
        segments = list(segments_of(document.text))
        starts = [segment.offsets[0] for segment in segments]
        coverage = [0 if self._is_exhaustive[term] else _FAR_FROM_FACTS for term in self.properties]
        lessons = [
            Lesson(each.text, {}, [], {}, [], coverage.copy(), is_held_out(document.text, each.offsets[0]))
            for each in segments
        ]

        def located(*spans: Span) -> Iterator[tuple[Lesson, list[Span]]]:
            """Nothing, unless one segment holds them all."""
            index = bisect_right(starts, spans[0][0]) - 1
            inner = [each for each in map(segments[index].within, spans) if each] if index >= 0 else []
            if len(inner) == len(spans):
                yield lessons[index], inner

        all_named = set()
        for region in document.complete:
            for index in range(max(bisect_right(starts, region.span[0]) - 1, 0), bisect_right(starts, region.span[1])):
                offsets = segments[index].offsets
                start, end = max(region.span[0], offsets[0]), min(region.span[1], offsets[-1] + 1)
                for lesson, (span,) in located((start, end)) if start < end else ():
                    lesson.complete.extend((span, numbers[term]) for term in region.terms if term in numbers)
                    if self.classes and set(self.classes) <= set(region.terms):
                        all_named.add(id(lesson))
        for mention in document.mentions:
            for lesson, (span,) in located(mention.span):
                lesson.mentions[span] = self.classes.index(mention.class_) + 1 if mention.class_ else 0
        for spotted in reading.mentions:
            for lesson, spans in located(spotted.span):
                lesson.guesses.extend(() if id(lesson) in all_named else spans)
        for (*sides, term), truth in self._known[document.id].items():
            for lesson, (subject, object_) in located(*sides) if term in numbers else ():
                lesson.statements[subject, object_, numbers[term]] = truth
                lesson.mentions.update(
                    {span: lesson.mentions.get(span, 0) for span in (subject, object_) if truth > 0.5}
                )
                if truth > 0.5:
                    lesson.coverage[:] = [each and max(each, _BESIDE_ANY_FACT) for each in lesson.coverage]
                    lesson.coverage[numbers[term]] = lesson.coverage[numbers[term]] and _BESIDE_ITS_LIKE
        for (*sides, term), truth in self._guessed[document.id].items():
            for lesson, (subject, object_) in located(*sides) if term in numbers else ():
                if self._is_exhaustive[term] and all(number != numbers[term] for _, number in lesson.complete):
                    lesson.statements.setdefault((subject, object_, numbers[term]), min(truth, 0.99))
        return iter(lessons)


def _stated(corpus: Corpus, statements: Statements, properties: list[Term]) -> _Stated:
    stated: _Stated = defaultdict(dict)
    for row, number, probability in zip(*(column.tolist() for column in vars(statements).values()), strict=True):
        reading, (left, right, *_) = corpus.locate(row)
        sides = reading.mentions[left].span, reading.mentions[right].span
        stated[reading.document.id][*sides, properties[number]] = probability
    return stated


def _with_all_pairs(reading: Reading) -> Reading:
    """With the labelled spans as mentions too, and every two mentions of a sentence as an occurrence."""
    document = reading.document
    sides = (side for fact in document.facts for side in (fact.subject, fact.object) if isinstance(side, tuple))
    entities = dict.fromkeys(sides) | {mention.span: mention.entity for mention in document.mentions}
    mentions = [each for each in reading.mentions if not any(_is_rival(each, *label) for label in entities.items())]
    referents, spotted = list(reading.referents), {mention.span for mention in mentions}
    starts = [sentence.span[0] for sentence in reading.sentences]
    for span, entity in entities.items():
        sentence = reading.sentences[number := bisect_right(starts, span[0]) - 1] if starts else None
        first, stop = tokens_of(sentence, span) if sentence and number >= 0 else (0, 0)
        if sentence and first < stop and span not in spotted:
            head = head_of(sentence, first, stop)
            mentions.append(Mention(span, number, first, stop, head, "", Source.MODEL, len(referents)))
            referents.append(Referent("", "", "", (Meaning(entity or f"<{span}>", 1.0, not entity),)))
    mentions.sort()
    by_sentence = defaultdict(list)
    for index, mention in enumerate(mentions):
        by_sentence[mention.sentence].append(index)
    pairs = (pair for indices in by_sentence.values() for pair in permutations(indices[:_MOST_PAIRED], 2))
    occurrences = tuple(Occurrence(left, right, "") for left, right in pairs)
    return replace(reading, mentions=tuple(mentions), referents=tuple(referents), occurrences=occurrences)


def _is_rival(mention: Mention, span: Span, entity: Term | None) -> bool:
    return mention.span[0] < span[1] and span[0] < mention.span[1] and (mention.span != span or entity is not None)
