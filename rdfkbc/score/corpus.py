"""All readings as columns. Tokens, sentences, mentions, referents and occurrences are numbered across documents."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, count
from operator import attrgetter

import numpy as np

from rdfkbc.evidence.reading import Modality, Occurrence, Reading
from rdfkbc.score.arrays import Bools, Codes, Floats, Groups, Ints, code, ints, mix

_FAR = 8
_PART_CHARACTERS, _ONE_HELD_OUT_IN = 4000, 12


def is_held_out(text: str, offset: int) -> bool:
    """Whether a place in a document is among those that the reader never learns from, so that it can be judged."""
    return code(f"{offset // _PART_CHARACTERS} {text[:200]}") % _ONE_HELD_OUT_IN == 0


def _shape(word: str) -> str:
    kinds = "".join("X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word)
    return re.sub(r"([^d])\1+", r"\1", kinds)[:6]


def _layout(groups: Iterable[Sequence[object]]) -> tuple[Ints, Ints]:
    """Where each group starts, with the total at the end, and each item's group."""
    sizes = ints(map(len, groups))
    return np.concatenate([[0], np.cumsum(sizes)]), np.repeat(np.arange(len(sizes)), sizes)


def _field(name: str, items: Iterable[object]) -> Ints:
    return ints(map(attrgetter(name), items))


class Sentences:
    def __init__(self, readings: Sequence[Reading]) -> None:
        self.items = [sentence for reading in readings for sentence in reading.sentences]
        self.offsets, self.document = _layout(reading.sentences for reading in readings)
        self.position = np.arange(len(self.items)) - self.offsets[self.document]
        self.remaining = self.offsets[self.document + 1] - np.arange(len(self.items)) - 1
        bounds, _ = _layout(sentence.words for sentence in self.items)
        self.first, self.stop = bounds[:-1], bounds[1:]


class Tokens:
    """Strings are held as hashes, in 32 bits because there are so many."""

    def __init__(self, sentences: Sentences) -> None:
        def column(name: str) -> Iterable[str]:
            return chain.from_iterable(map(attrgetter(name), sentences.items))

        _, self.sentence = _layout(sentence.words for sentence in sentences.items)
        numbers: dict[str, int] = defaultdict(count().__next__)
        word = ints(map(numbers.__getitem__, column("words")))
        self.word, self.shape, self.suffix = (
            np.fromiter(map(code, map(view, numbers)), np.uint32)[word]
            for view in (str.lower, _shape, lambda word: word[-3:].lower())
        )
        self.lemma, self.pos, self.dep = (
            np.fromiter(map(Codes().__getitem__, column(name)), np.uint32) for name in ("lemmas", "pos", "deps")
        )
        self.head = ints(chain.from_iterable(each.heads for each in sentences.items)) + sentences.first[self.sentence]

    def is_pos(self, *names: str) -> Bools:
        return np.isin(self.pos, [code(name) for name in names])


class Referents:
    def __init__(self, readings: Sequence[Reading]) -> None:
        self.items = [referent for reading in readings for referent in reading.referents]
        self.offsets, self.document = _layout(reading.referents for reading in readings)
        self.label = Codes().of(referent.label for referent in self.items)
        numbers: dict[str, int] = {}
        self.meaning = ints(numbers.setdefault(each.meanings[0].term, len(numbers)) for each in self.items)
        """A number for the likeliest meaning."""
        self.prior = np.array([referent.meanings[0].prior for referent in self.items])


class Mentions:
    def __init__(self, readings: Sequence[Reading], sentences: Sentences, referents: Referents) -> None:
        self.items = items = [mention for reading in readings for mention in reading.mentions]
        self.offsets, self.document = _layout(reading.mentions for reading in readings)
        self.sentence = _field("sentence", items) + sentences.offsets[self.document]
        self.referent = _field("referent", items) + referents.offsets[self.document]
        self.first, self.stop, self.head = (
            _field(name, items) + sentences.first[self.sentence] for name in ("first", "stop", "head")
        )
        self.start, self.end = ints(chain.from_iterable(mention.span for mention in items)).reshape(-1, 2).T
        self.label = Codes().of(mention.label for mention in items)
        self.source = _field("source._value_", items)
        self.belief = np.array([mention.belief for mention in items])

    def overlap(self, some: Ints, others: Ints) -> Bools:
        return np.asarray((self.first[some] < self.stop[others]) & (self.first[others] < self.stop[some]))


class Things:
    """By mention, how its document speaks of its likeliest meaning, under whatever name."""

    def __init__(self, mentions: Mentions, sentences: Sentences, referents: Referents) -> None:
        same = Groups(mentions.document, referents.meaning[mentions.referent])
        self.number = same.index
        self.frequency = same.size()
        self.earliest = -same.max(-sentences.position[mentions.sentence].clip(0, _FAR)).astype(np.int64)
        """In sentences from the start. Far into a long document, the exact place says nothing."""


class Occurrences:
    def __init__(self, readings: Sequence[Reading], mentions: Mentions) -> None:
        self.items = items = [occurrence for reading in readings for occurrence in reading.occurrences]
        self.offsets, self.document = _layout(reading.occurrences for reading in readings)
        self.left, self.right = (_field(name, items) + mentions.offsets[self.document] for name in ("left", "right"))
        self.subject, self.object = mentions.referent[self.left], mentions.referent[self.right]
        self.sentence = np.maximum(mentions.sentence[self.left], mentions.sentence[self.right])
        self.asserted = ints(each.modality is Modality.ASSERTED for each in items).astype(bool)
        self.claimed_only = _field("claimed_only", items).astype(bool)
        numbers: dict[str, int] = {}
        self.pattern = ints(numbers.setdefault(each.pattern, len(numbers)) for each in items)
        self.patterns = list(numbers)

    def __len__(self) -> int:
        return len(self.items)


class Corpus:
    """Documents are taken in a fixed order, labelled ones first, so that among copies the labelled one counts."""

    def __init__(self, readings: Iterable[Reading]) -> None:
        self.readings = sorted(readings, key=lambda each: (not each.document.is_labelled, each.document.id))
        self.sentences = Sentences(self.readings)
        self.tokens = Tokens(self.sentences)
        self.referents = Referents(self.readings)
        self.mentions = Mentions(self.readings, self.sentences, self.referents)
        self.things = Things(self.mentions, self.sentences, self.referents)
        self.occurrences = occurrences = Occurrences(self.readings, self.mentions)

        tokens, mentions = self.tokens, self.mentions
        is_word = ~tokens.is_pos("PUNCT")
        wording = np.zeros(len(self.sentences.items), np.int64)
        np.add.at(wording, tokens.sentence[is_word], mix(tokens.word[is_word], 0))
        words_before: Ints = np.cumsum(is_word) - is_word
        start = words_before[self.sentences.first[mentions.sentence]]
        place = mix(
            wording[mentions.sentence],
            words_before[mentions.first] - start,
            mentions.stop - mentions.first,
            # Not their numbers: samples are drawn by story, and should not change with the other documents.
            Codes().of(each.meanings[0].term for each in self.referents.items)[mentions.referent],
        )
        self.story = mix(place[occurrences.left], place[occurrences.right], occurrences.asserted)
        """Equal for occurrences that are copies: the same words about the same things."""
        self.is_original = Groups(self.story).is_first()
        self.is_labelled = np.array([each.document.is_labelled for each in self.readings], bool)[occurrences.document]
        """By occurrence, whether its document has labels."""
        self.fingerprint = ints(code(reading.document.text) for reading in self.readings)
        """Of each document's text. It assigns folds, which therefore keep exact copies together."""

    @cached_property
    def is_unseen(self) -> Bools:
        """By occurrence, whether the reader holds its sentence out."""
        texts = (self.readings[document].document.text for document in self.sentences.document.tolist())
        answers = [is_held_out(text, each.starts[0]) for text, each in zip(texts, self.sentences.items, strict=True)]
        return np.asarray(np.take(answers, self.occurrences.sentence), bool)

    @cached_property
    def is_subject(self) -> Bools:
        """By mention, whether it is the grammatical subject of a clause."""
        return np.isin(self.tokens.dep[self.mentions.head], [code("nsubj"), code("nsubjpass")])

    def locate(self, occurrence: int) -> tuple[Reading, Occurrence]:
        return self.readings[self.occurrences.document[occurrence]], self.occurrences.items[occurrence]

    def meanings(self, occurrences: Ints) -> tuple[Ints, Ints]:
        """The likeliest subject and object."""
        meaning = self.referents.meaning
        return meaning[self.occurrences.subject[occurrences]], meaning[self.occurrences.object[occurrences]]

    def link_prior(self, occurrences: Ints) -> Floats:
        """That both likeliest meanings are right."""
        prior = self.referents.prior
        return np.asarray(prior[self.occurrences.subject[occurrences]] * prior[self.occurrences.object[occurrences]])

    def belief(self, occurrences: Ints) -> Floats:
        """That both are mentions, as far as trained models doubt it."""
        belief = self.mentions.belief
        return np.asarray(belief[self.occurrences.left[occurrences]] * belief[self.occurrences.right[occurrences]])

    def distance(self, occurrences: Ints) -> Ints:
        """The number of tokens between the two mentions."""
        left, right, mentions = self.occurrences.left[occurrences], self.occurrences.right[occurrences], self.mentions
        gaps = mentions.first[right] - mentions.stop[left], mentions.first[left] - mentions.stop[right]
        return np.asarray(np.maximum(*gaps))

    def crosses_sentences(self, occurrences: Ints) -> Bools:
        sentence = self.mentions.sentence
        return np.asarray(sentence[self.occurrences.left[occurrences]] != sentence[self.occurrences.right[occurrences]])
