"""Which pairs of mentions become occurrences, and with what pattern and modality."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from rdfkbc.documents.document import Span
from rdfkbc.evidence.reading import Mention, Modality, Occurrence, Reading, Sentence, Source
from rdfkbc.extract.language.english import DASHES, DEFINITE
from rdfkbc.extract.language.schema import Profile, Schema
from rdfkbc.extract.language.tree import Tree
from rdfkbc.extract.patterns.discourse import Discourse
from rdfkbc.extract.patterns.lists import spread_over_lists
from rdfkbc.extract.patterns.modality import DocumentMoods
from rdfkbc.extract.patterns.syntax import Path, Syntax

_SHORT_PATH, _LONGEST_PATH, _LONGEST_TOPIC_PATH = 3, 5, 12
_NEAR = 6
_MOST_BETWEEN = 30
"""Mentions between the two of a pair. It keeps the work on a long list linear."""

_LATER, _EARLIER = "X ... later Y", "X ... earlier Y"
"""The patterns of two mentions that no path joins."""

_TITLED = Source.TITLE | Source.NAME
_PLACES = ("GPE", "LOC", "NORP")


class _Role(NamedTuple):
    """What decides how far from a mention a partner is looked for."""

    profile: Profile
    is_prominent: bool
    place: str


class Reaches(dict[tuple[int, int], tuple[int, int, int]]):
    """For two roles by number: how long a path may be from the first, from the second, and from either."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self._roles: list[_Role] = []
        self._numbers: dict[_Role, int] = {}

    def number(self, role: _Role) -> int:
        if (number := self._numbers.setdefault(role, len(self._roles))) == len(self._roles):
            self._roles.append(role)
        return number

    def __missing__(self, pair: tuple[int, int]) -> tuple[int, int, int]:
        one, other = self._roles[pair[0]], self._roles[pair[1]]
        forwards, backwards = self._reach(one, other), self._reach(other, one)
        return self.setdefault(pair, (forwards, backwards, max(forwards, backwards)))

    def _reach(self, left: _Role, right: _Role) -> int:
        """The longest path worth having, or -1. Facts are mostly about what a sentence is about."""
        if left.place == "NORP" or not self.schema.could_join(left.profile, right.profile):
            return -1
        if self.schema.joins_topics(left.profile, right.profile):
            return _LONGEST_TOPIC_PATH if left.is_prominent or not left.place else _SHORT_PATH
        vague = sum(role.profile.kind in ("phrase", "number") for role in (left, right))
        if left.is_prominent:
            return (_LONGEST_PATH, _SHORT_PATH, 2)[vague]
        if left.place:
            return 2 if right.is_prominent or right.place else 1
        if right.is_prominent:
            return 2 if left.profile.kind == "phrase" else 1 if vague else _SHORT_PATH
        if "phrase" in (left.profile.kind, right.profile.kind):
            return -1
        return 1 if vague else _SHORT_PATH


class Pairing:
    """The occurrences of one document."""

    def __init__(
        self, reaches: Reaches, sentences: Sequence[Sentence], mentions: Sequence[Mention], profiles: Sequence[Profile]
    ) -> None:
        self._schema, self._sentences, self._mentions = reaches.schema, sentences, mentions
        self._profiles = [profiles[mention.referent] for mention in mentions]
        self._by_sentence: dict[int, list[int]] = defaultdict(list)
        for index, mention in enumerate(mentions):
            self._by_sentence[mention.sentence].append(index)
        self._reaches = reaches
        self._moods = DocumentMoods(sentences, self._in_names)

    def occurrences(self, wanted: Iterable[tuple[Span, Span]] = (), titled: int | None = None) -> list[Occurrence]:
        """The `wanted` pairs are those that a trained model believes in, however far apart they stand.

        `titled` is the referent that the document's title names.
        """
        found = [occurrence for number in self._by_sentence for occurrence in self._within(number)]
        found = spread_over_lists(found, self._sentences, self._mentions)
        joined = {(self._mentions[each.left].referent, self._mentions[each.right].referent) for each in found}
        found += self._across(joined, titled)
        own = {index for index, mention in enumerate(self._mentions) if mention.source == Source.ARGUMENT}
        described = self._descriptions()
        found = [each for each in found if own.isdisjoint(each[:2]) and each.left not in described]
        return sorted([*found, *self.claimed(set(wanted), found)])

    def _descriptions(self) -> set[int]:
        """Common nouns that only say what something else is, or point at it: "is an album", "the video".

        They may be a property's value, but no subject. What the first sentence is about counts as a name.
        """
        phrases = {index for index, profile in enumerate(self._profiles) if profile.kind == "phrase"}
        named = set()
        for mention in (self._mentions[index] for index in phrases):
            sentence = self._sentences[mention.sentence]
            before = (sentence.lemmas[index] for index in range(mention.first) if sentence.heads[index] == mention.head)
            is_definite = mention.sentence > 0 and not DEFINITE.isdisjoint(before)
            if not is_definite and sentence.deps[mention.head] not in ("attr", "appos", "compound"):
                named.add(mention.referent)
        return {index for index in phrases if self._mentions[index].referent not in named}

    def _in_names(self, number: int) -> set[int]:
        mentions = (self._mentions[index] for index in self._by_sentence.get(number, ()))
        words = self._sentences[number].words
        named = (each for each in mentions if each.source & _TITLED)
        titles = (
            each
            for each in named
            if each.stop - each.first > 1 or words[each.first - 1] == '"' == words[each.stop % len(words)]
        )
        return {token for each in titles for token in range(each.first, each.stop)}

    def _within(self, number: int) -> Iterator[Occurrence]:
        indices = self._by_sentence[number]
        if len(indices) < 2:
            return
        tree, syntax = Tree(self._sentences[number]), None
        prominent = tree.prominent()
        roles = [self._role(index, prominent) for index in indices]
        for position, one in enumerate(indices[:-1]):
            first, paths = self._mentions[one], None
            for place in range(position + 1, min(len(indices), position + 2 + _MOST_BETWEEN)):
                forwards, backwards, reach = self._reaches[roles[position], roles[place]]
                second = self._mentions[other := indices[place]]
                if reach < 0 or first.referent == second.referent or second.span[0] < first.span[1]:
                    continue
                syntax = syntax or Syntax(tree, self._moods.of(number, tree))
                paths = paths or syntax.paths_from(range(first.first, first.stop), _LONGEST_TOPIC_PATH)
                path = _shortest(paths, second)
                if pattern := _bracket_pattern(self._sentences[number], first, second):
                    length, (there, back, modality) = 0, (pattern, pattern, Modality.ASSERTED)
                elif path:
                    # Parsers err, so two names that stand close get the benefit of the doubt.
                    is_near = second.first - first.stop <= _NEAR and reach >= _SHORT_PATH
                    length = min(path.length, _SHORT_PATH) if is_near else path.length
                    if length > reach:
                        continue
                    if first.head not in prominent and forwards < _LONGEST_TOPIC_PATH and path.joins_siblings():
                        continue
                    there, back, modality = syntax.describe(path)
                elif second.first < first.stop:  # parts of one token
                    length, (there, back, modality) = 0, ("X Y", "Y X", Modality.ASSERTED)
                else:
                    continue
                if length <= forwards:
                    yield Occurrence(one, other, there, modality)
                if length <= backwards:
                    yield Occurrence(other, one, back, modality)

    def claimed(self, wanted: set[tuple[Span, Span]], found: Sequence[Occurrence] = ()) -> list[Occurrence]:
        """The occurrences of the wanted pairs that are not among those found."""
        if not wanted:
            return []
        indices = {mention.span: index for index, mention in enumerate(self._mentions)}
        pairs = {(indices[left], indices[right]) for left, right in wanted if left in indices and right in indices}
        added, moods = [], dict[int, Modality | None]()
        for left, right in sorted(pairs.difference(each[:2] for each in found)):
            first, second = (self._mentions[index] for index in sorted((left, right)))
            if first.referent == second.referent or second.span[0] < first.span[1]:
                continue
            there, back, modality = _described(self._sentences, self._moods, first, second)
            # A subject that stands alone, as in a heading or a cell, is a name even if it reads "If I Could".
            sides = (right,) if self._stands_alone(self._mentions[left]) else (left, right)
            modality = modality or next(filter(None, (self._mood(side, moods) for side in sides)), Modality.ASSERTED)
            added.append(Occurrence(left, right, there if left < right else back, modality, claimed_only=True))
        return added

    def _stands_alone(self, mention: Mention) -> bool:
        return mention.span == self._sentences[mention.sentence].span

    def _role(self, index: int, prominent: set[int]) -> int:
        mention = self._mentions[index]
        is_prominent = mention.first == 0 or mention.head in prominent or mention.label in ("PERSON", "PER")
        place = mention.label if mention.label in _PLACES else ""
        return self._reaches.number(_Role(self._profiles[index], is_prominent, place))

    def _across(self, joined: set[tuple[int, int]], titled: int | None) -> Iterator[Occurrence]:
        """For two referents that no path joins, their nearest mentions, in asserted clauses if there are any."""
        moods: dict[int, Modality | None] = {}
        nearest: dict[tuple[int, int], tuple[bool, int, Occurrence]] = {}
        for left, right in Discourse(self._schema, self._sentences, self._mentions, self._profiles).pairs(titled):
            one, other = self._mentions[left], self._mentions[right]
            pair, distance = (one.referent, other.referent), abs(one.sentence - other.sentence)
            if distance and one.referent != other.referent and pair not in joined:
                mood = self._mood(left, moods) or self._mood(right, moods)
                occurrence = Occurrence(left, right, _LATER if left < right else _EARLIER, mood or Modality.ASSERTED)
                rank = mood is not None, distance, occurrence
                nearest[pair] = min(nearest.get(pair, rank), rank)
        return (occurrence for _, _, occurrence in nearest.values())

    def _mood(self, mention: int, moods: dict[int, Modality | None]) -> Modality | None:
        if mention not in moods:
            number = self._mentions[mention].sentence
            around = self._moods.of(number, Tree(self._sentences[number])).around
            moods.update({index: around(self._mentions[index].head) for index in self._by_sentence[number]})
        return moods[mention]


def with_paths(reading: Reading) -> Reading:
    """Gives the occurrences that another tool wrote the patterns that their parse has, for the scorer to go by."""
    if all(occurrence.pattern for occurrence in reading.occurrences):
        return reading
    moods = DocumentMoods(reading.sentences, lambda _: set())

    def pattern(left: int, right: int) -> str:
        first, second = (reading.mentions[index] for index in sorted((left, right)))
        sentence = reading.sentences[first.sentence]
        if first.sentence == second.sentence and (bracketed := _bracket_pattern(sentence, first, second)):
            return bracketed
        there, back, _ = _described(reading.sentences, moods, first, second)
        return there if left < right else back

    occurrences = (each._replace(pattern=each.pattern or pattern(*each[:2])) for each in reading.occurrences)
    return replace(reading, occurrences=tuple(occurrences))


def _described(
    sentences: Sequence[Sentence], moods: DocumentMoods, first: Mention, second: Mention
) -> tuple[str, str, Modality | None]:
    """The pattern from one mention to a later one, the pattern back, and the modality of the path, if there is one."""
    if first.sentence == second.sentence:
        tree = Tree(sentences[first.sentence])
        syntax = Syntax(tree, moods.of(first.sentence, tree))
        if path := _shortest(syntax.paths_from(range(first.first, first.stop), _LONGEST_TOPIC_PATH), second):
            return syntax.describe(path)
    return _LATER, _EARLIER, None


def _shortest(paths: dict[int, Path | None], mention: Mention) -> Path | None:
    shortest = paths.get(mention.head)
    for token in range(mention.first, mention.stop):
        if (path := paths.get(token)) and (shortest is None or path.length < shortest.length):
            shortest = path
    return shortest


def _bracket_pattern(sentence: Sentence, name: Mention, date: Mention) -> str | None:
    """Dates in brackets after a name have no syntax to go by, so their neighbours make the pattern: `X ( Y -`."""
    words = sentence.words
    if date.label != "DATE" or Source.VALUE in name.source or "(" not in words[name.stop : name.stop + 3]:
        return None
    inside = words[name.stop : date.first]
    if inside.count("(") <= inside.count(")"):
        return None
    opens, closes = date.span[0] > sentence.starts[date.first], date.span[1] < sentence.ends[date.stop - 1]
    before = "-" if opens or words[date.first - 1] in DASHES else sentence.lemmas[date.first - 1]
    after = "-" if closes or (date.stop < len(words) and words[date.stop] in DASHES) else ""
    if before in ("on", "in"):
        before = sentence.lemmas[date.first - 2]
    return " ".join(filter(None, ("X (", before if before == "-" or before.rstrip(".").isalpha() else "", "Y", after)))
