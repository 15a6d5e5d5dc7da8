"""Sentences with what is known of their tags: from labelled mentions, or else from the knowledge base's names."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor

from rdfkbc.documents.document import Document, LabelledMention, Span
from rdfkbc.errors import KbcError
from rdfkbc.extract.language.english import FUNCTION_WORDS
from rdfkbc.extract.language.names import stem_key
from rdfkbc.extract.predictions import segments_of
from rdfkbc.knowledge import Knowledge
from rdfkbc.neural.tagger.concepts import Gazetteer
from rdfkbc.neural.tagger.crf import NEVER, Chunk, begin_tag, inside_tag
from rdfkbc.neural.tagger.words import words_of
from rdfkbc.rdf.terms import Term, digest
from rdfkbc.rdf.vocabulary import BLANK

MOST_WORDS = 300_000
MOST_CLASSES = 100

_LEAST_NAMES = 3
"""So many different names of a class must be found in the text, or they count for a broader class."""
# Where no labels are complete, nothing else shows what is not a mention. So we assume how often one goes unlabelled.
_MISSED_CAPITALISED, _MISSED_OTHER = 0.9, 0.3

_Marks = list[tuple[Span, frozenset[Term]]]


class _Sentence(NamedTuple):
    document: str
    text: str
    mentions: _Marks
    """With the classes that each may have. An empty set means any."""
    complete: _Marks


class Example(NamedTuple):
    text: str
    fits: Tensor
    """For each word and tag, the log-probability that the word would be labelled as it is if it had that tag."""
    chunks: set[Chunk]
    """The mentions whose class is known."""


@dataclass(frozen=True)
class Dataset:
    classes: list[Term]
    items: list[Example]
    """In an order that follows from their text and is as good as random."""
    documents: set[str]
    is_distant: bool

    @classmethod
    def of(cls, documents: Sequence[Document], knowledge: Knowledge) -> "Dataset":
        sentences = _capped(each for document in documents for each in _labelled(document, knowledge))
        if is_distant := not _uses(sentences):
            sentences = _narrowed(_capped(_named(documents, knowledge)), knowledge)
        if not (uses := _uses(sentences)):
            raise KbcError(
                "The tagger has nothing to learn from: no document has a labelled mention with a class, and no class"
                f" has {_LEAST_NAMES} named members that the documents mention. Extract labelled documents (JSON Lines,"
                " CoNLL or PubTator), or load entities with names and types."
            )
        classes = sorted(sorted(uses, key=lambda class_: (-uses[class_], class_))[:MOST_CLASSES])
        above = [knowledge.classes.closure([class_]) | {class_} for class_ in classes]
        complete = {term for each in sentences for _, terms in each.complete for term in terms}
        has_negatives = torch.tensor([not complete.isdisjoint(terms) for terms in above])
        items = [_example(each, classes, above, has_negatives) for each in sentences]
        return cls(classes, items, {each.document for each in sentences}, is_distant)


def _uses(sentences: list[_Sentence]) -> Counter[Term]:
    return Counter(min(classes) for each in sentences for _, classes in each.mentions if len(classes) == 1)


def _capped(sentences: Iterable[_Sentence]) -> list[_Sentence]:
    ordered = sorted(sentences, key=lambda each: (digest(each.text), each.document))
    totals = accumulate(each.text.count(" ") + 1 for each in ordered)
    return [each for each, total in zip(ordered, totals, strict=True) if total <= MOST_WORDS]


def _most_specific(classes: Iterable[Term], knowledge: Knowledge) -> frozenset[Term]:
    named = {class_ for class_ in classes if class_ not in BLANK}
    above = {class_: knowledge.classes.closure([class_]) for class_ in named}
    # Of equivalent classes, the first stands for all.
    return frozenset(
        class_
        for class_ in named
        if not any(class_ in above[other] and (other not in above[class_] or other < class_) for other in named)
    )


def _labelled(document: Document, knowledge: Knowledge) -> Iterator[_Sentence]:
    def classes_of(mention: LabelledMention) -> frozenset[Term]:
        if mention.class_:
            return frozenset([mention.class_])
        return _most_specific(knowledge.types.get(mention.entity or "", ()), knowledge)

    if not (document.mentions or document.complete):
        return
    segments = list(segments_of(document.text))
    # A complete region that speaks of properties alone says nothing about mentions.
    regions = [(each.span, frozenset(each.terms) - knowledge.properties.keys()) for each in document.complete]
    mentions = [(each.span, classes_of(each)) for each in document.mentions]
    spans = [(segment.offsets[0], segment.offsets[-1] + 1) for segment in segments]
    for segment, own, complete in zip(segments, _touching(spans, mentions), _touching(spans, regions), strict=True):
        start, end = segment.offsets[0], segment.offsets[-1] + 1
        inside = [(within, classes) for span, classes in own if (within := segment.within(span))]
        clipped = [
            (within, terms)
            for span, terms in complete
            if terms and (within := segment.within((max(span[0], start), min(span[1], end))))
        ]
        # A sentence that was cut in the middle of a mention would teach a wrong boundary.
        if len(inside) == len(own) and (inside or clipped):
            yield _Sentence(document.id, segment.text, inside, clipped)


def _touching(spans: list[Span], marks: _Marks) -> Iterator[_Marks]:
    """The marks that overlap each of the spans, which are in order."""
    waiting, open_ = sorted(marks, key=lambda mark: mark[0], reverse=True), _Marks()
    for start, end in spans:
        while waiting and waiting[-1][0][0] < end:
            open_.append(waiting.pop())
        open_ = [mark for mark in open_ if mark[0][1] > start]
        yield list(open_)


def _named(documents: Sequence[Document], knowledge: Knowledge) -> Iterator[_Sentence]:
    """Names as they stand in the text, with all the classes that their bearers share."""
    bearers: dict[str, list[tuple[bool, frozenset[Term]]]] = defaultdict(list)
    for entity, types in knowledge.types.items():
        for name in knowledge.names.get(entity, ()):
            if len(key := stem_key(name)) > 1 and not key.isdigit() and key not in FUNCTION_WORDS:
                bearers[key].append((name[0].isupper(), types))
    gazetteer = Gazetteer(dict.fromkeys(bearers, ()))
    for document in documents if bearers else ():
        for text, *_ in segments_of(document.text):
            spans, mentions = words_of(text), _Marks()
            for first, stop, key in gazetteer.matches([text[start:end] for start, end in spans]):
                span = spans[first][0], spans[stop - 1][1]
                words = text[slice(*span)]
                fitting = [types for is_proper, types in bearers[key] if not (is_proper and words.islower())]
                if fitting and stem_key(words) == key:
                    mentions.append((span, frozenset.intersection(*fitting)))
            if mentions:
                yield _Sentence(document.id, text, mentions, [])


def _narrowed(sentences: list[_Sentence], knowledge: Knowledge) -> list[_Sentence]:
    """Each name gets its most specific class among those with enough names."""
    names = {(stem_key(each.text[slice(*span)]), types) for each in sentences for span, types in each.mentions}
    support = Counter(class_ for _, types in names for class_ in types)
    choice = {}
    for types in {types for _, types in names}:
        specific = _most_specific((class_ for class_ in types if support[class_] >= _LEAST_NAMES), knowledge)
        choice[types] = frozenset(sorted(specific, key=lambda class_: (-support[class_], class_))[:1])
    narrowed = (
        each._replace(mentions=[(span, choice[types]) for span, types in each.mentions if choice[types]])
        for each in sentences
    )
    return [each for each in narrowed if each.mentions]


def _example(sentence: _Sentence, classes: list[Term], above: list[frozenset[Term]], has_negatives: Tensor) -> Example:
    text, words = sentence.text, words_of(sentence.text)
    missed = [_MISSED_CAPITALISED if start and text[start].isupper() else _MISSED_OTHER for start, _ in words]
    by_class = torch.tensor(list(map(math.log, missed)))[:, None] * ~has_negatives
    for (start, end), terms in sentence.complete:
        is_within = torch.tensor([start <= first and last <= end for first, last in words])
        by_class[is_within[:, None] & torch.tensor([not terms.isdisjoint(each) for each in above])] = NEVER
    fits = torch.cat([torch.zeros(len(words), 1), by_class.repeat_interleave(2, 1)], 1)

    by_span: dict[Span, set[Term]] = defaultdict(set)
    for span, terms in sentence.mentions:
        by_span[span] |= terms
    chunks, taken = set(), set[int]()
    # Tags cannot nest, so the longest mention wins.
    for start, end in sorted(by_span, key=lambda span: (span[0] - span[1], span)):
        own = [place for place, (first, last) in enumerate(words) if first < end and start < last]
        given = by_span[start, end]
        numbers = [number for number, class_ in enumerate(classes) if class_ in given or not given]
        if own and numbers and taken.isdisjoint(own):
            taken.update(own)
            first, stop = own[0], own[-1] + 1
            fits[first:stop] = fits[stop : stop + 1, inside_tag(0) :: 2] = NEVER
            fits[first, list(map(begin_tag, numbers))] = fits[first + 1 : stop, list(map(inside_tag, numbers))] = 0
            if not given:
                fits[first:stop, 0] = 0  # it may belong to none of the classes
            elif len(numbers) == 1:
                chunks.add(Chunk(first, stop, numbers[0]))
    return Example(text, fits, chunks)
