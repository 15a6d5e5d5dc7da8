"""Finds where a text names the two sides of a claim, and which two of those mentions the claim is about."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from rdfkbc.documents.document import FoundClaim, Span
from rdfkbc.evidence.reading import Mention, Sentence, Source, head_of, tokens_of
from rdfkbc.extract.language.countries import COUNTRIES
from rdfkbc.extract.language.english import FUNCTION_WORDS
from rdfkbc.extract.language.lexicon import EXACT, MISSPELLED, Lexicon, unqualified
from rdfkbc.extract.language.names import Phrases, stem, stem_key
from rdfkbc.extract.mentions.found import new_spot
from rdfkbc.extract.mentions.spots import Spot
from rdfkbc.knowledge import Knowledge
from rdfkbc.knowledge.properties import Kind
from rdfkbc.link.names import WORD, core_key, name_key
from rdfkbc.link.sorts import LABEL_SORTS
from rdfkbc.rdf.spellings import find_dates, number_style, parse_date, parse_number
from rdfkbc.rdf.terms import Term, is_iri, short_name, split_camel_case, value_of

_NUMBER_TOKENS = 5
"""The most that spell one number."""
_NEIGHBOURS = 12
_TOKEN = re.compile(r"[^\s()]+")


class Places(NamedTuple):
    """Where a claim's sides stand in the text."""

    subjects: list[Span]
    objects: list[Span]
    quote: Span | None = None

    @classmethod
    def of_spans(cls, claim: FoundClaim) -> "Places":
        subjects, objects = ([] if isinstance(side, str) else [side] for side in (claim.subject, claim.object))
        return cls(subjects, objects)


class Locator:
    """For the claims about one document. It adds to `spots` the mentions that they need and that are missing.

    A side is a span, an IRI as a term, or else a name or a value as the extractor spelled it.
    """

    def __init__(
        self, knowledge: Knowledge, lexicon: Lexicon, text: str, sentences: Sequence[Sentence], spots: list[list[Spot]]
    ) -> None:
        self._knowledge, self._lexicon = knowledge, lexicon
        self._text, self._sentences, self._spots = text, sentences, spots
        self._starts = [sentence.span[0] for sentence in sentences]
        self._found = [spot for each in spots for spot in each]
        self._values_in: dict[int, list[tuple[Span, str, Term]]] = {}
        self._places: dict[tuple[str | Span, Kind], list[Span]] = {}
        self._identified: dict[Spot, dict[Term | None, float]] = defaultdict(dict)

    def place(self, claim: FoundClaim) -> Places:
        property_ = self._knowledge.properties.get(claim.predicate)
        quote = next(self._phrases.find(claim.quote), None) if claim.quote else None
        subjects = self._find(claim.subject, "entity")
        return Places(subjects, self._find(claim.object, property_.kind if property_ else "any"), quote)

    def _find(self, side: str | Span, kind: Kind) -> list[Span]:
        if (side, kind) not in self._places:
            self._places[side, kind] = self._search(side, kind) if self._sentences else []
        return self._places[side, kind]

    def _search(self, side: str | Span, kind: Kind) -> list[Span]:
        if not isinstance(side, str):
            if not self._values(_claimed_values(self._text[slice(*side)], kind), within=side):
                self._spot(side)
            return [side]
        if not is_iri(side):
            if claimed := _claimed_values(side, kind):  # which may be a name after all, as 1984 is
                return self._values(claimed) or [spot.span for spot in (self._named(side) if kind == "any" else ())]
            # A pronoun has no mention yet.
            return [spot.span for spot in self._named(side)] or self._hits(side)
        names = self._knowledge.names.get(side) or (value_of(side), split_camel_case(short_name(side)))
        spots = [spot for name in names for spot in self._named(name)]
        spots = [spot for spot in spots if side in spot.matches or not any(spot.matches)]
        for spot in spots:  # an IRI tells which of several namesakes is meant
            spot.matches = self._identified[spot]
            self._identified[spot][side] = EXACT
        return [spot.span for spot in spots]

    def _named(self, name: str) -> list[Spot]:
        """The mentions that spell the name, or another name of the same thing."""
        name = name.replace("_", " ")
        entities = self._lexicon.look_up_loosely(name)
        spots = [spot for key in _keys(name) for spot in self._by_key.get(key, ())]
        spots += [spot for entity in entities for spot in self._by_key.get(entity or "", ())]
        spotted = set(spots)
        for span in self._hits(name):
            near = self._spots[self._sentence_of(span)]
            around = [spot for spot in near if spot.span[0] <= span[0] and span[1] <= spot.span[1]]
            # A part of a person's name means the person.
            person = next((spot for spot in around if LABEL_SORTS.get(spot.label) == "person"), None)
            if spotted.isdisjoint(around) and (spot := person or self._spot(span)):
                spots.append(spot)
        return spots

    def _hits(self, name: str) -> list[Span]:
        """Where its words stand: all of them, or else those without a qualifier, or without an article or "Inc."."""
        for spelling in (name, unqualified(name), core_key(unqualified(name))):
            if spans := list(self._phrases.find(spelling)):
                mark = spelling[-1] if spelling[-1] in ")!?" else "\0"
                return [(start, end + self._text.startswith(mark, end)) for start, end in spans]
        return []

    def _spot(self, span: Span) -> Spot | None:
        number = self._sentence_of(span)
        sentence, spots = self._sentences[number], self._spots[number]
        span = span[0], min(span[1], sentence.span[1])
        spot = next((spot for spot in spots if spot.span == span), None)
        if not spot and (spot := new_spot(self._lexicon, self._text, sentence, number, spots, span)):
            spot.source = Source.ARGUMENT
            spots.append(spot)
        return spot

    def _values(self, claimed: dict[str, Term], within: Span | None = None) -> list[Span]:
        """Where the text has this date or number, however it spells it."""
        spans = []
        numbers = range(len(self._sentences))
        if within:
            numbers = numbers[self._sentence_of(within) : bisect_left(self._starts, within[1]) or 1]
        spelled = list(chain.from_iterable(map(self._spelled_values, numbers if claimed else ())))
        if within and not any(span[0] < within[1] and within[0] < span[1] for span, _, _ in spelled):
            spelled = [(within, *each) for each in claimed.items()][:1]  # a part of a token, as in "40[a]"
        for span, label, value in spelled:
            is_inside = not within or (span[0] < within[1] and within[0] < span[1])
            if is_inside and label in claimed and _agrees(claimed[label], value, label):
                number = self._sentence_of(span)
                first, stop = tokens_of(sentence := self._sentences[number], span)
                rivals = (spot for spot in self._spots[number] if spot.span[0] < span[1] and span[0] < spot.span[1])
                spot = next((spot for spot in rivals if spot.span == span or spot.value == value), None)
                if not spot:
                    head, name = head_of(sentence, first, stop), self._text[slice(*span)]
                    spot = Spot(span, number, first, stop, head, name, Source.ARGUMENT, label, value=value)
                    self._spots[number].append(spot)
                spans.append(spot.span)
        return spans

    def _sentence_of(self, span: Span) -> int:
        return max(bisect_right(self._starts, span[0]) - 1, 0)

    @cached_property
    def _phrases(self) -> Phrases:
        return Phrases(self._text)

    @cached_property
    def _by_key(self) -> dict[str, list[Spot]]:
        """What the other extractors found, by the keys of its name and by the entities that it may be."""
        index = defaultdict(list)
        for spot in self._found:
            entities = (entity for entity, quality in spot.matches.items() if entity and quality >= MISSPELLED)
            words = stem_key(core_key(spot.name)).split()
            is_person = LABEL_SORTS.get(spot.label) == "person" and len(words) > 2
            without_middle_names = [f"{words[0]} {words[-1]}"] if is_person else []
            for key in {*_keys(spot.name), *without_middle_names, *entities} if spot.value is None else ():
                index[key].append(spot)
        return index

    def _spelled_values(self, number: int) -> list[tuple[Span, str, Term]]:
        """Also those that the rules pass over: inside a name, or of a kind that no property is declared to take."""
        if number in self._values_in:
            return self._values_in[number]
        start, end = (sentence := self._sentences[number]).span
        values = [((start + a, start + b), "DATE", value) for a, b, value in find_dates(self._text[start:end])]
        spelled_out = [span for span, _, _ in values if span[1] - span[0] > len("1970")]
        tokens = list(zip(sentence.starts, sentence.ends, strict=True))
        for span, value in _numbers(self._text, tokens, self._knowledge.language):
            if not any(date[0] <= span[0] < date[1] for date in spelled_out):
                values.append((span, "NUMBER", value))
        return self._values_in.setdefault(number, values)


def _keys(name: str) -> set[str]:
    """Its core, its country's usual name, and a full name without its initials."""
    key = core_key(COUNTRIES.get(name_key(name), [unqualified(name)])[0])
    words = key.split()
    plain = [words[0], *(word for word in words[1:-1] if len(word) > 1), words[-1]] if len(words) > 2 else words
    return {stem_key(key), stem_key(" ".join(plain))} - {""}


def _claimed_values(spelling: str, kind: Kind) -> dict[str, Term]:
    """By the label of a mention. Where the property needs a value, words around it, such as a unit, do not count."""
    spelling = spelling.partition("T00:00")[0]
    date = parse_date(spelling) if kind in ("date", "any") else None
    number = parse_number(spelling) if kind in ("number", "any") else None
    if kind == "date" and not date:
        date = next((value for _, _, value in find_dates(spelling)), None)
    if kind == "number" and not number:
        words = [match.span() for match in _TOKEN.finditer(spelling)]
        number = next((value for _, value in _numbers(spelling, words)), None)
    return {label: value for label, value in (("DATE", date), ("NUMBER", number)) if value}


def _agrees(claimed: Term, spelled: Term, label: str) -> bool:
    """A text may be more precise about a date than the claim. Many tools write a bare year as 1 January."""
    if label == "NUMBER":
        return claimed == spelled
    day, text = value_of(claimed), value_of(spelled)
    return f"{text}-".startswith(f"{day}-") or day == f"{text}-01-01"


def _numbers(text: str, tokens: Sequence[Span], language: str = "en") -> Iterator[tuple[Span, Term]]:
    """The longest runs of tokens that spell a number."""
    first, style = 0, number_style(language)
    while first < len(tokens):
        stop = first + 1
        for last in reversed(range(first, min(first + _NUMBER_TOKENS, len(tokens)))):
            span = tokens[first][0], tokens[last][1]
            is_dash = text[span[0]] == "-" and text[span[0] - 1 : span[0]].isalnum()
            if not is_dash and (value := parse_number(text[slice(*span)], style)):
                yield span, value
                stop = last + 1
                break
        first = stop


class PairChooser:
    """Once mentions are linked: of all the mentions of a claim's sides, the two that are likeliest to state it."""

    def __init__(self, knowledge: Knowledge, sentences: Sequence[Sentence], mentions: Sequence[Mention]) -> None:
        self._knowledge, self._sentences, self._mentions = knowledge, sentences, mentions
        self._spans = [mention.span for mention in mentions]
        self._by_referent: dict[int, list[Mention]] = defaultdict(list)
        for mention in mentions:
            self._by_referent[mention.referent].append(mention)

    def choose(self, claim: FoundClaim, places: Places) -> tuple[Span, Span] | None:
        """Those in the quote, in one sentence, in one with the property's words, no pronouns, and near each other."""
        subjects, objects = self._side(claim.subject, places.subjects), self._side(claim.object, places.objects)
        if len(subjects) == len(objects) == 1:
            return subjects[0].span, objects[0].span
        labels = self._knowledge.labels.get(claim.predicate) or [short_name(claim.predicate)]
        cues = {stem(word) for label in labels for word in WORD.findall(split_camel_case(label))} - FUNCTION_WORDS
        start, end = places.quote or (0, 0)

        def rank(pair: tuple[Mention, Mention]) -> tuple[object, ...]:
            left, right = pair
            sentence = self._sentences[right.sentence]
            return (
                sum(not (side.span[0] < end and start < side.span[1]) for side in pair),
                abs(left.sentence - right.sentence),
                cues.isdisjoint(map(stem, (*sentence.words, *sentence.lemmas))),
                sum(Source.ANAPHOR in side.source for side in pair),
                max(left.span[0], right.span[0]) - min(left.span[1], right.span[1]),
                left.span,
                right.span,
            )

        def pairs() -> Iterator[tuple[Mention, Mention]]:
            for left in subjects:
                place = bisect_left(objects, left)
                for right in objects[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS]:
                    is_apart = left.span[1] <= right.span[0] or right.span[1] <= left.span[0]
                    if is_apart and left.referent != right.referent:
                        yield left, right

        best = min(pairs(), key=rank, default=None)
        return best and (best[0].span, best[1].span)

    def _side(self, side: str | Span, spans: list[Span]) -> list[Mention]:
        """A span is one mention. A name is all the mentions of its referents, pronouns included."""
        mentions = [mention for span in spans if (mention := self._nearest(span))]
        if isinstance(side, str):
            referents = {mention.referent for mention in mentions}
            return sorted((each for one in referents for each in self._by_referent[one]), key=lambda each: each.span)
        return mentions

    def _nearest(self, span: Span) -> Mention | None:
        """A span that did not become a mention, such as a part of a date, moves to the one that holds it."""
        place = bisect_left(self._spans, (span[1], 0))
        near = (other for other in self._mentions[max(0, place - _NEIGHBOURS) : place] if span[0] < other.span[1])
        return min(near, key=lambda other: abs(other.span[0] - span[0]) + abs(other.span[1] - span[1]), default=None)
