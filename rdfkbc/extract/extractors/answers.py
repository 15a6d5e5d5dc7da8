"""Proposes the subjects and values that the rules miss, by asking a pretrained model about each sentence.

It only says where to look. Whether a pair states its property is left to the judge.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from rdfkbc.documents.document import Finding, FoundClaim, FoundMention, Span
from rdfkbc.documents.findings import PROPOSER
from rdfkbc.evidence.reading import Mention, Reading, Sentence, Source, head_of, tokens_of
from rdfkbc.extract.language.passages import WHOLE, Passage, passage_of, sentence_passage
from rdfkbc.extract.language.schema import Schema
from rdfkbc.extract.language.templates import CONTENT_POS, Templates, filled, names_of, words_of
from rdfkbc.extract.language.tree import SUBJECTS
from rdfkbc.extract.sampling import PART_CHARACTERS, Sample
from rdfkbc.knowledge import Knowledge
from rdfkbc.link.sorts import LABEL_SORTS
from rdfkbc.pretrained.answering import Answerer
from rdfkbc.pretrained.encoder import Encoder, closest
from rdfkbc.progress import Progress
from rdfkbc.rdf.terms import split_camel_case
from rdfkbc.workers import WorkerPool

_PROPERTIES, _SUBJECTS = 4, 2
"""The most that are asked about in a sentence."""
_SURE = 3.0
"""By how much an answer must beat giving none."""
_EDGES = ("DET", "ADP", "PUNCT", "CCONJ", "PART", "AUX")


class _Place(NamedTuple):
    """A sentence, and the numbers of the properties that its words suggest."""

    reading: Reading
    sentence: int
    properties: list[int]


class SpanProposer:
    def __init__(
        self, knowledge: Knowledge, templates: Sequence[Templates], cache: Path, pool: WorkerPool, progress: Progress
    ) -> None:
        self._knowledge, self._templates, self._progress = knowledge, templates, progress
        self._schema, self._properties = Schema(knowledge), list(knowledge.properties.values())
        self._answerer, self._encode = Answerer(cache, pool, progress), Encoder(cache, progress)
        self._label_vectors = self._encode([words_of(each.claims[0]) for each in templates])

    def findings(self, readings: Sequence[Reading], sample: Sample) -> dict[str, list[Finding]]:
        """By document, the subjects and pairs that its reading by the rules lacks."""
        places = self._places(readings, sample)
        subjects_of = list(zip(places, self._subjects(places), strict=True))
        asked = [
            (place, subject, number, passage_of(place.reading, [subject], WHOLE))
            for place, subjects in subjects_of
            for subject in subjects
            for number in place.properties
            if self._schema.sort_of(self._properties[number].domains) in ("", LABEL_SORTS.get(subject.label))
            or subject.label not in LABEL_SORTS
        ]
        questions = [(filled(self._templates[number].question, text.name(0)), text) for *_, number, text in asked]
        found: dict[str, list[Finding]] = {}
        for place, subjects in subjects_of:
            if subjects and _is_missed_name(place.reading.sentences[place.sentence], subjects[0]):
                found.setdefault(place.reading.document.id, []).append(
                    FoundMention(subjects[0].span, extractor=PROPOSER)
                )
        paired = {each.document.id: _pairs(each) for each in readings}
        for (place, subject, number, _), span in zip(asked, self._ask(questions, "Looking for values"), strict=True):
            name = place.reading.document.id
            for value in _items(place.reading.sentences[place.sentence], span) if span else ():
                is_apart = value[1] <= subject.span[0] or subject.span[1] <= value[0]
                if is_apart and (subject.span, value) not in paired[name]:
                    claim = FoundClaim(subject.span, self._properties[number].iri, value, extractor=PROPOSER)
                    found.setdefault(name, []).append(claim)
        return found

    def _places(self, readings: Sequence[Reading], sample: Sample) -> list[_Place]:
        chosen = [
            (reading, number, words)
            for reading in readings
            for parts in [sample.parts(reading.document)]
            for number, sentence in enumerate(reading.sentences)
            if sentence.starts[0] // PART_CHARACTERS in parts and (words := _content_words(sentence))
        ]
        self._encode(sorted({word for _, _, words in chosen for word in words}))  # in full batches
        return [
            _Place(reading, number, closest(self._label_vectors, _PROPERTIES, self._encode(words)))
            for reading, number, words in chosen
        ]

    def _subjects(self, places: Sequence[_Place]) -> Iterator[list[Mention]]:
        """What the model takes for a member of the likeliest domain, and the grammatical subjects."""
        questions = {}
        for index, (reading, number, properties) in enumerate(places):
            domains = (self._properties[each].domains for each in properties)
            things = (self._knowledge.classes.named(each) for each in domains if not self._schema.sort_of(each))
            if classes := next(filter(None, things), None):
                narrowest = max(classes, key=lambda each: len(self._knowledge.classes.closure([each])))
                noun, sentence = (
                    split_camel_case(names_of(narrowest, self._knowledge)[0]).lower(),
                    reading.sentences[number],
                )
                text = sentence_passage(reading, sentence)
                questions[index] = f"What is the name of the {noun}?", text
        named = dict(zip(questions, self._ask(list(questions.values()), "Looking for subjects"), strict=True))
        for index, (reading, number, _) in enumerate(places):
            sentence = reading.sentences[number]
            mentions = {each.span: each for each in reading.mentions if each.sentence == number}
            spans = list(_items(sentence, span))[:1] if (span := named.get(index)) else []
            proposed = [mentions.get(each) or _mention(sentence, number, each) for each in spans]
            grammatical = (each for each in mentions.values() if sentence.deps[each.head] in SUBJECTS)
            names = [each for each in grammatical if not each.source & Source.VALUE and each.source != Source.PHRASE]
            longest = {each.head: each for each in sorted(names, key=lambda each: each.stop - each.first)}
            yield list(dict.fromkeys([*proposed, *sorted(longest.values())]))[:_SUBJECTS]

    def _ask(self, questions: Sequence[tuple[str, Passage]], step: str) -> Iterator[Span | None]:
        """Each answer's span in its document."""
        pairs = [(question, passage.text) for question, passage in questions]
        answers = self._answerer.answers(pairs, lambda done: self._progress(step, done, len(pairs)))
        for (_, passage), answer in zip(questions, answers, strict=True):
            span, score = answer.best()
            yield passage.in_document(span) if score > _SURE else None


def _is_missed_name(sentence: Sentence, mention: Mention) -> bool:
    """After an article, or as what something is, a common noun names no one thing."""
    is_bare = not mention.first or sentence.pos[mention.first - 1] not in ("DET", "ADJ")
    is_new = mention.source in (Source.PHRASE, Source.ARGUMENT)
    return is_new and is_bare and sentence.deps[mention.head] not in ("attr", "appos")


def _pairs(reading: Reading) -> set[tuple[Span, Span]]:
    return {(reading.mentions[each.left].span, reading.mentions[each.right].span) for each in reading.occurrences}


def _content_words(sentence: Sentence) -> list[str]:
    return [word.lower() for word, pos in zip(sentence.words, sentence.pos, strict=True) if pos in CONTENT_POS]


def _mention(sentence: Sentence, number: int, span: Span) -> Mention:
    first, stop = tokens_of(sentence, span)
    return Mention(span, number, first, stop, head_of(sentence, first, stop), "", Source.ARGUMENT, referent=-1)


def _items(sentence: Sentence, span: Span) -> Iterator[Span]:
    """Whole words, without articles. A list gives each of its items."""
    tokens = range(*tokens_of(sentence, span))
    is_list = any(sentence.deps[each] == "conj" and sentence.heads[each] in tokens for each in tokens)

    def is_separator(token: int) -> bool:
        return is_list and (sentence.pos[token] == "CCONJ" or sentence.words[token] == ",")

    for _, run in groupby(tokens, is_separator):
        item = list(run)
        inner = [each for each in item if sentence.pos[each] not in _EDGES or (each and sentence.words[each].istitle())]
        if inner and sentence.pos[head_of(sentence, inner[0], inner[-1] + 1)] not in ("VERB", "PRON", "ADV"):
            yield sentence.starts[inner[0]], sentence.ends[inner[-1]]
