"""All readings as columns. Tokens, sentences, mentions, referents and occurrences are numbered across documents."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from rdfkbc.evidence import columns
from rdfkbc.evidence.columns import Pool, Pools, Word
from rdfkbc.evidence.reading import Modality, Occurrence, Reading
from rdfkbc.score.arrays import Bools, Codes, Column, Floats, Groups, Ints, code, ints, mix

Item = TypeVar("Item")

_FAR = 8
_PART_CHARACTERS, _ONE_HELD_OUT_IN = 4000, 12


def is_held_out(text: str, offset: int) -> bool:
    """Whether a place in a document is among those that the reader never learns from, so that it can be judged."""
    return code(f"{offset // _PART_CHARACTERS} {text[:200]}") % _ONE_HELD_OUT_IN == 0


class _Kinds(dict[int, str]):
    def __missing__(self, point: int) -> str:
        c = chr(point)
        return self.setdefault(point, "X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c)


_KINDS = _Kinds()


def _shape(word: str) -> str:
    return _without_repeats(word.translate(_KINDS))


@lru_cache(maxsize=1 << 12)
def _without_repeats(kinds: str) -> str:
    return re.sub(r"([^d])\1+", r"\1", kinds)[:6]


_CODES: dict[str, Callable[[Word], int]] = {
    "lemma": lambda word: code(word[0]),
    "word": lambda word: code(word[1].lower()),
    "shape": lambda word: code(_shape(word[1])),
    "suffix": lambda word: code(word[1][-3:].lower()),
    "pos": lambda word: code(word[2]),
}


def _layout(groups: Iterable[Sized]) -> tuple[Ints, Column]:
    """Where each group starts, with the total at the end, and each item's group."""
    sizes = ints(map(len, groups))
    return np.concatenate([[0], np.cumsum(sizes)]), np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)


def _joined(arrays: Sequence[Column], name: str, offsets: Column | int = 0) -> Column:
    """One field of all the arrays. Numbers have 32 bits, because there are so many."""
    column = np.concatenate([each[name] for each in arrays]) if arrays else np.zeros(0, np.int32)
    return column + np.asarray(offsets, column.dtype)


def _in_columns(reading: Reading, pools: Pools) -> Reading:
    sentences = columns.Sentences.of(reading.sentences, pools)
    return reading if sentences is reading.sentences else replace(reading, sentences=sentences)


class _Items(Sequence[Item]):
    """The rows of all documents in a row."""

    def __init__(self, parts: Sequence[Sequence[Item]]) -> None:
        self._parts = parts
        self.offsets, self.document = _layout(parts)

    def __len__(self) -> int:
        return len(self.document)

    def __getitem__(self, row: Any) -> Any:
        document = self.document.item(row)
        return self._parts[document][row - self.offsets.item(document)]

    def __iter__(self) -> Iterator[Item]:
        return chain.from_iterable(self._parts)


class Sentences:
    def __init__(self, readings: Sequence[Reading], pools: Pools) -> None:
        self.items = _Items([reading.sentences for reading in readings])
        self.offsets, self.document = self.items.offsets, self.items.document
        self.position = np.arange(len(self.items)) - self.offsets[self.document]
        self.remaining = self.offsets[self.document + 1] - np.arange(len(self.items)) - 1
        parsed = [columns.Sentences.of(reading.sentences, pools) for reading in readings]
        self.tokens = [each.tokens for each in parsed]
        """By document."""
        before = np.cumsum([0, *map(len, self.tokens)])[self.document]
        self.first, self.stop = (_joined([each.array for each in parsed], name, before) for name in ("first", "stop"))


class Tokens:
    """Strings are held as hashes. A column is made when it is first read, since most are needed only by shards."""

    word: Column
    lemma: Column
    shape: Column
    suffix: Column
    pos: Column

    def __init__(self, sentences: Sentences, pools: Pools) -> None:
        self._sentences, self._pools = sentences, pools

    def __getattr__(self, name: str) -> Column:
        if name not in _CODES:
            raise AttributeError(name)
        column = vars(self)[name] = self._pools["word"].codes(_CODES[name])[_joined(self._sentences.tokens, "word")]
        return column

    @cached_property
    def dep(self) -> Column:
        return self._pools["dep"].codes(code)[_joined(self._sentences.tokens, "dep")]

    @cached_property
    def sentence(self) -> Column:
        sentences = self._sentences
        return np.repeat(np.arange(len(sentences.first), dtype=np.int32), sentences.stop - sentences.first)

    @cached_property
    def head(self) -> Column:
        return _joined(self._sentences.tokens, "head", self._sentences.first[self.sentence])

    def is_pos(self, *names: str) -> Bools:
        return np.isin(self.pos, np.array([code(name) for name in names], np.uint32))

    def counts(self) -> Counter[Word]:
        counts = np.bincount(_joined(self._sentences.tokens, "word")).tolist()
        return Counter({word: count for word, count in zip(self._pools["word"].listed, counts, strict=False) if count})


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
    def __init__(self, readings: Sequence[Reading], sentences: Sentences, referents: Referents, pools: Pools) -> None:
        self.items = _Items([reading.mentions for reading in readings])
        self.offsets, self.document = self.items.offsets, self.items.document
        field = partial(_joined, [columns.Mentions.of(reading.mentions, pools).array for reading in readings])
        self.sentence = field("sentence", sentences.offsets[self.document])
        self.referent = field("referent", referents.offsets[self.document])
        self.first, self.stop, self.head = (
            field(name, sentences.first[self.sentence]) for name in ("first", "stop", "head")
        )
        self.start, self.end, self.source, self.belief = map(field, ("start", "end", "source", "belief"))
        self.label = pools["label"].codes(code)[field("label")]

    @cached_property
    def cluster(self) -> Column:
        """A number that chains of overlapping mentions share."""
        order = np.argsort(self.first, kind="stable")
        reach = np.maximum.accumulate(self.stop[order])
        numbers = np.zeros(len(order), np.int32)
        numbers[order[1:]] = np.cumsum(self.first[order[1:]] >= reach[:-1])
        return numbers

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
    def __init__(self, readings: Sequence[Reading], mentions: Mentions, pools: Pools) -> None:
        self.items = _Items([reading.occurrences for reading in readings])
        self.offsets, self.document = self.items.offsets, self.items.document
        field = partial(_joined, [columns.Occurrences.of(reading.occurrences, pools).array for reading in readings])
        self.left, self.right = (field(name, mentions.offsets[self.document]) for name in ("left", "right"))
        self.subject, self.object = mentions.referent[self.left], mentions.referent[self.right]
        self.sentence = np.maximum(mentions.sentence[self.left], mentions.sentence[self.right])
        self.asserted = field("modality") == columns.MODALITIES.index(Modality.ASSERTED)
        self.claimed_only = field("claimed_only").astype(bool)
        # In the order of the corpus. That of the pool depends on what was cached.
        same = Groups(pooled := field("pattern"))
        order = np.argsort(same.firsts)
        self.pattern = np.argsort(order).astype(np.int32)[same.index]
        self.patterns: list[str] = list(map(pools["pattern"].listed.__getitem__, pooled[same.firsts[order]].tolist()))

    def __len__(self) -> int:
        return len(self.items)


class Corpus:
    """Documents are taken in a fixed order, labelled ones first, so that among copies the labelled one counts."""

    def __init__(self, readings: Iterable[Reading]) -> None:
        ordered = sorted(readings, key=lambda each: (not each.document.is_labelled, each.document.id))
        packed = (each.sentences for each in ordered if isinstance(each.sentences, columns.Sentences))
        pools = next((each.pools for each in packed), defaultdict(Pool))
        self.readings = [_in_columns(each, pools) for each in ordered]
        self.sentences = Sentences(self.readings, pools)
        self.tokens = Tokens(self.sentences, pools)
        self.referents = Referents(self.readings)
        self.mentions = Mentions(self.readings, self.sentences, self.referents, pools)
        self.things = Things(self.mentions, self.sentences, self.referents)
        self.occurrences = occurrences = Occurrences(self.readings, self.mentions, pools)
        self.is_labelled = np.array([each.document.is_labelled for each in self.readings], bool)[occurrences.document]
        """By occurrence, whether its document has labels."""

    @cached_property
    def story(self) -> Ints:
        """Equal for occurrences that are copies: the same words about the same things."""
        tokens, mentions, occurrences = self.tokens, self.mentions, self.occurrences
        is_word = ~tokens.is_pos("PUNCT")
        wording = np.add.reduceat(mix(tokens.word, 0) * is_word, self.sentences.first)
        words_before = np.cumsum(is_word, dtype=np.int32) - is_word
        start = words_before[self.sentences.first[mentions.sentence]]
        place = mix(
            wording[mentions.sentence],
            words_before[mentions.first] - start,
            mentions.stop - mentions.first,
            # Not their numbers: samples are drawn by story, and should not change with the other documents.
            Codes().of(each.meanings[0].term for each in self.referents.items)[mentions.referent],
        )
        # A table's cell is a sentence, so only its distance tells it from an equal one in the same row.
        gap = occurrences.claimed_only * (mentions.sentence[occurrences.right] - mentions.sentence[occurrences.left])
        return mix(place[occurrences.left], place[occurrences.right] + gap, occurrences.asserted)

    @cached_property
    def is_original(self) -> Bools:
        return Groups(self.story).is_first()

    @cached_property
    def fingerprint(self) -> Ints:
        """Of each document's text. It assigns folds, which therefore keep exact copies together."""
        return ints(code(reading.document.text) for reading in self.readings)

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
        return self.readings[self.occurrences.document.item(occurrence)], self.occurrences.items[occurrence]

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
