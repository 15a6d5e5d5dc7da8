"""Which pairs of mentions become occurrences, and with what pattern and modality."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from rdfkbc.extract.reading import Mention, Modality, Occurrence, Sentence, Source
from rdfkbc.extract.schema import Profile, Schema
from rdfkbc.extract.syntax import Syntax

_LONGEST_PATH = 5
_LONGEST_TOPIC_PATH = 12
_MOST_BETWEEN = 20
"""Mentions between the two of a pair. It keeps the work on a long list linear."""

_FARTHEST_TOPIC = 4
"""Sentences between two topics, unless one of them opens the document."""

_DASHES = ("-", "--", "\N{EN DASH}", "\N{EM DASH}")


class Pairing:
    """The occurrences of one document."""

    def __init__(
        self, schema: Schema, sentences: Sequence[Sentence], mentions: Sequence[Mention], profiles: Sequence[Profile]
    ) -> None:
        self._schema, self._sentences, self._mentions = schema, sentences, mentions
        self._profiles = [profiles[mention.referent] for mention in mentions]
        self._by_sentence: dict[int, list[int]] = defaultdict(list)
        for index, mention in enumerate(mentions):
            self._by_sentence[mention.sentence].append(index)

    def occurrences(self) -> list[Occurrence]:
        found = [occurrence for number in self._by_sentence for occurrence in self._within(number)]
        joined = {(self._mentions[each.left].referent, self._mentions[each.right].referent) for each in found}
        return sorted([*found, *self._across(joined)])

    def _within(self, number: int) -> Iterator[Occurrence]:
        sentence, indices = self._sentences[number], self._by_sentence[number]
        syntax = None
        for position, one in enumerate(indices):
            first, paths = self._mentions[one], None
            for other in indices[position + 1 : position + 2 + _MOST_BETWEEN]:
                second = self._mentions[other]
                if first.referent == second.referent or second.span[0] < first.span[1]:
                    continue
                profiles = self._profiles[one], self._profiles[other]
                forwards, backwards = self._schema.could_join(*profiles), self._schema.could_join(*profiles[::-1])
                if not (forwards or backwards):
                    continue
                syntax = syntax or Syntax(sentence)
                paths = paths or syntax.paths_from(range(first.first, first.stop), _LONGEST_TOPIC_PATH)
                path = min(
                    (paths[token] for token in range(second.stop - 1, second.first - 1, -1) if token in paths),
                    key=len,
                    default=None,
                )
                if path and (pattern := _bracket_pattern(sentence, first, second)) is None:
                    if len(path) > self._reach(*profiles):
                        continue
                    patterns, modality = syntax.patterns(path), syntax.modality(path)
                elif pattern := _bracket_pattern(sentence, first, second):
                    patterns, modality = (pattern, pattern), Modality.ASSERTED
                elif second.first - first.stop <= 1:
                    patterns, modality = ("X Y", "Y X"), Modality.ASSERTED
                else:
                    continue
                if forwards:
                    yield Occurrence(one, other, patterns[0], modality)
                if backwards:
                    yield Occurrence(other, one, patterns[1], modality)

    def _reach(self, one: Profile, other: Profile) -> int:
        """The less there is to go by, the closer the two must be."""
        if self._schema.joins_topics(one, other) or self._schema.joins_topics(other, one):
            return _LONGEST_TOPIC_PATH
        vague = sum(profile.kind in ("phrase", "number") for profile in (one, other))
        return (_LONGEST_PATH, 3, 2)[vague]

    def _across(self, joined: set[tuple[int, int]]) -> Iterator[Occurrence]:
        """For two topics that share no sentence, their nearest mentions."""
        known = [index for index, profile in enumerate(self._profiles) if any(profile.types)]
        opening = [index for index in known if self._mentions[index].sentence == 0]
        nearest: dict[tuple[int, int], tuple[int, int, int]] = {}
        for position, other in enumerate(known):
            second = self._mentions[other]
            for one in (*opening, *known[max(0, position - _MOST_BETWEEN) : position]):
                first = self._mentions[one]
                distance = second.sentence - first.sentence
                if (
                    distance > 0
                    and first.referent != second.referent
                    and (distance <= _FARTHEST_TOPIC or first.sentence == 0)
                ):
                    for left, right in ((one, other), (other, one)):
                        pair = self._mentions[left].referent, self._mentions[right].referent
                        if pair not in joined and self._schema.joins_topics(
                            self._profiles[left], self._profiles[right]
                        ):
                            nearest[pair] = min(nearest.get(pair, (distance, left, right)), (distance, left, right))
        syntaxes: dict[int, Syntax] = {}
        for _, left, right in nearest.values():
            modality = Modality.ASSERTED
            for mention in (self._mentions[left], self._mentions[right]):
                if mention.sentence not in syntaxes:
                    syntaxes[mention.sentence] = Syntax(self._sentences[mention.sentence])
                if modality is Modality.ASSERTED:
                    modality = syntaxes[mention.sentence].modality_around(mention.head)
            yield Occurrence(left, right, "X ... later Y" if left < right else "X ... earlier Y", modality)


def _bracket_pattern(sentence: Sentence, name: Mention, date: Mention) -> str | None:
    """Dates in brackets after a name have no syntax to go by, so their neighbours make the pattern: `X ( Y -`."""
    words = sentence.words
    if date.label != "DATE" or Source.VALUE in name.source or "(" not in words[name.stop : name.stop + 2]:
        return None
    inside = words[name.stop : date.first]
    if inside.count("(") <= inside.count(")"):
        return None
    starts, ends = sentence.starts, sentence.ends
    opens, closes = date.span[0] > starts[date.first], date.span[1] < ends[date.stop - 1]
    before = "-" if opens or words[date.first - 1] in _DASHES else sentence.lemmas[date.first - 1]
    after = "-" if closes or (date.stop < len(words) and words[date.stop] in _DASHES) else ""
    if before in ("on", "in"):
        before = sentence.lemmas[date.first - 2]
    return " ".join(filter(None, ("X (", before if before == "-" or before.rstrip(".").isalpha() else "", "Y", after)))
