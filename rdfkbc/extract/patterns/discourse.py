"""Which mentions of different sentences may be the two sides of a fact.

Each mention has a bounded number of partners, so the pairs grow in proportion to the text.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, groupby

from rdfkbc.evidence.reading import Mention, Sentence
from rdfkbc.extract.language.english import COPULAS
from rdfkbc.extract.language.schema import Profile, Schema
from rdfkbc.extract.language.tree import SUBJECTS
from rdfkbc.link.sorts import LABEL_SORTS

_FARTHEST = 4
"""Sentences between two sides, unless one of them opens the document or is its topic."""

_MOST_EARLIER = 30
_MOST_SETTINGS, _MOST_PEOPLE = 3, 2

Pair = tuple[int, int]
"""The would-be subject and object, as indices of mentions."""


class Discourse:
    def __init__(
        self, schema: Schema, sentences: Sequence[Sentence], mentions: Sequence[Mention], profiles: Sequence[Profile]
    ) -> None:
        """There is a profile for each mention."""
        self._schema, self._sentences, self._mentions, self._profiles = schema, sentences, mentions, profiles
        self._whole = list(_outermost(mentions))
        self._names = [index for index in self._whole if profiles[index].kind == "name"]

    def pairs(self, titled: int | None) -> Iterator[Pair]:
        """`titled` is the referent that the document's title names."""
        yield from self._of_known_classes()
        topic = self._opening_topic() if titled is None else titled
        near = self._with_last_subject(), self._with_last_people()
        for left, right in chain(self._with_topic(topic), self._with_setting(topic), *near):
            if self._schema.could_join(self._profiles[left], self._profiles[right]):
                yield left, right

    def _of_known_classes(self) -> Iterator[Pair]:
        """Such as a drug and a disease, of which a text goes on talking without pronouns."""
        mentions, profiles = self._mentions, self._profiles
        known = [index for index, profile in enumerate(profiles) if any(profile.types)]
        topics = set(filter(self._schema.is_topic, set(profiles)))
        opening = [index for index in known if mentions[index].sentence == 0]
        for position, other in enumerate(known):
            if profiles[other] not in topics:
                continue
            for one in (*opening, *known[max(0, position - _MOST_EARLIER) : position]):
                if not mentions[one].sentence or mentions[other].sentence - mentions[one].sentence <= _FARTHEST:
                    for left, right in ((one, other), (other, one)):
                        if self._schema.joins_topics(profiles[left], profiles[right]):
                            yield left, right

    def _opening_topic(self) -> int | None:
        """The referent that is the heading, or that the first sentence defines: "Tarn is a village"."""
        for index in self._whole:
            mention = self._mentions[index]
            if mention.sentence:
                break
            sentence = self._sentences[0]
            is_defined = self._is_subject(index) and sentence.lemmas[sentence.heads[mention.head]] in COPULAS
            if is_defined or mention.span == sentence.span:
                return mention.referent
        return None

    def _with_topic(self, topic: int | None) -> Iterator[Pair]:
        """Its latest mention, or else its first, with each name and value."""
        latest = next((index for index, each in enumerate(self._mentions) if each.referent == topic), None)
        if latest is None:
            return
        for index in self._whole:
            if self._mentions[index].referent == topic:
                latest = index
            elif self._profiles[index].kind != "phrase":
                yield latest, index
                if self._mentions[index].label != "NORP":
                    yield index, latest

    def _with_setting(self, topic: int | None) -> Iterator[Pair]:
        """The places in which the first sentence sets a topic also hold what the text goes on to name."""
        places = [index for index in self._names if LABEL_SORTS.get(self._mentions[index].label) == "place"]
        settings = [index for index in places if not self._mentions[index].sentence][-_MOST_SETTINGS:]
        for index in self._names if topic is not None else ():
            if self._mentions[index].label != "NORP":
                yield from ((index, setting) for setting in settings)

    def _with_last_subject(self) -> Iterator[Pair]:
        """A sentence that names no subject goes on about the last one: "Survivors include a son, Ben"."""
        subjects: dict[int, list[int]] = defaultdict(list)
        for index in filter(self._is_subject, self._names):
            subjects[self._mentions[index].sentence].append(index)
        for number, indices in groupby(self._whole, lambda index: self._mentions[index].sentence):
            if number not in subjects and number - 1 in subjects:
                yield from ((subjects[number - 1][0], index) for index in indices if not self._is_subject(index))

    def _with_last_people(self) -> Iterator[Pair]:
        """A name within a description, as in "the former Hull striker", tells of someone named shortly before."""
        people: list[int] = []
        for number, indices in groupby(self._names, lambda index: self._mentions[index].sentence):
            earlier = [
                index for index in people[-_MOST_PEOPLE:] if number - self._mentions[index].sentence <= _FARTHEST
            ]
            for index in indices:
                if self._profiles[index].sort == "person":
                    people.append(index)
                elif self._is_in_description(self._mentions[index]):
                    yield from ((person, index) for person in earlier)

    def _is_in_description(self, mention: Mention) -> bool:
        sentence = self._sentences[mention.sentence]
        is_definite = "the" in sentence.lemmas[max(0, mention.first - 2) : mention.first]
        return is_definite and sentence.tags[mention.stop : mention.stop + 1] == ("NN",)

    def _is_subject(self, index: int) -> bool:
        mention = self._mentions[index]
        return self._sentences[mention.sentence].deps[mention.head] in SUBJECTS


def _outermost(mentions: Sequence[Mention]) -> Iterator[int]:
    """Those that are no part of another. The mentions are in the order of the text."""
    end = 0
    for _, indices in groupby(range(len(mentions)), lambda index: mentions[index].span[0]):
        *_, longest = indices
        if mentions[longest].span[1] > end:
            end = mentions[longest].span[1]
            yield longest
