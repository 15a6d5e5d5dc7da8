"""Finds the mentions of one sentence: known names, values, and whatever else looks like a name."""

import re
from collections.abc import Iterator

from rdfkbc.documents.document import Span
from rdfkbc.extract import shapes
from rdfkbc.extract.countries import COUNTRIES, DEMONYMS
from rdfkbc.extract.english import FUNCTION_WORDS
from rdfkbc.extract.lexicon import INFLECTED, Lexicon
from rdfkbc.extract.names import name_key
from rdfkbc.extract.reading import Sentence, Source
from rdfkbc.extract.schema import LABEL_SORTS, Schema
from rdfkbc.extract.spots import Spot, head_of, tokens_of
from rdfkbc.extract.text import unwrap
from rdfkbc.knowledge import Knowledge
from rdfkbc.rdf.spellings import find_dates, parse_number

_CONTENT = frozenset({"NOUN", "PROPN", "ADJ", "X", "NUM"})
_DIGIT = re.compile(r"\d")


class Spotter:
    def __init__(self, knowledge: Knowledge, schema: Schema, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.kinds = schema.kinds
        self.expressions = [re.compile(expression) for _, expression in knowledge.expressions]
        self.capitalises_nouns = knowledge.language in ("de", "lb")

    def spot(self, text: str, sentence: Sentence, number: int) -> list[Spot]:
        """In the order of the text. `number` is the sentence's index."""
        search = _Search(self, text, sentence, number)
        search.add_known_names()
        search.add_proper_names()
        search.add_values()
        if "phrase" in self.kinds:
            search.add_phrases()
        return sorted(search.spots.values(), key=lambda spot: spot.span)


class _Search:
    """The spots of one sentence, while evidence of each kind is added."""

    def __init__(self, spotter: Spotter, text: str, sentence: Sentence, number: int) -> None:
        self._spotter, self._lexicon = spotter, spotter.lexicon
        self._text, self._sentence, self._number = text, sentence, number
        self.spots: dict[Span, Spot] = {}

    def add_known_names(self) -> None:
        """The longest names, and those that users' expressions match."""
        sentence = self._sentence
        reach = 0
        for span in sorted(self._lexicon.find(self._text, *sentence.span), key=lambda span: (span[0], -span[1])):
            if span[1] <= reach:
                continue
            span = self._with_punctuation(span)
            name = unwrap(self._text[span[0] : span[1]])
            if self._could_be_name(name, span) and (matches := self._lexicon.look_up(name)):
                self._add(span, Source.NAME if max(matches.values()) > INFLECTED else Source.VARIANT).matches = matches
                reach = span[1]
        start, end = sentence.span
        for expression in self._spotter.expressions:
            for match in expression.finditer(self._text[start:end]):
                if match[0] and match[0] == match[0].strip():
                    self._add((start + match.start(), start + match.end()), Source.EXPRESSION)

    def add_proper_names(self) -> None:
        sentence = self._sentence
        runs = shapes.capitalised_runs(sentence, self._spotter.capitalises_nouns)
        entities = list(shapes.recognised_entities(sentence))
        for tokens, label in entities:
            self._add(self._span(tokens), Source.ENTITY).label = label
        plain = [part for run in runs for part in shapes.without_roles(sentence, run)]
        for tokens in (*plain, *shapes.linked_runs(sentence, runs), *shapes.titles(sentence)):
            self._add(self._span(tokens), Source.TITLE)
        for index, word in enumerate(sentence.words):
            if word.istitle() and word.lower() in DEMONYMS and sentence.pos[index] == "ADJ":
                self._add(self._span((index, index + 1)), Source.TITLE)
        for spot in self.spots.values():
            self._describe(spot, entities)
        spots = list(self.spots.values())
        self.spots = {
            spot.span: spot
            for spot in spots
            if not any(self._yields(spot, other) for other in spots if other.contains(spot) or spot.contains(other))
        }

    def add_values(self) -> None:
        start, end = self._sentence.span
        dates = list(find_dates(self._text[start:end])) if _DIGIT.search(self._text, start, end) else []
        for first, last, value in dates:
            span = start + first, start + last
            if len(value) > 0 and last - first > 4:  # a month is no name
                self.spots = {
                    key: spot for key, spot in self.spots.items() if not span[0] <= key[0] < key[1] <= span[1]
                }
            if "date" in self._spotter.kinds:
                spot = self._add(span, Source.VALUE)
                spot.label, spot.value = "DATE", value
        if "number" in self._spotter.kinds:
            for span in map(self._span, shapes.numbers(self._sentence)):
                is_date = any(start + first <= span[0] < start + last and last - first > 4 for first, last, _ in dates)
                if (
                    not is_date
                    and self._is_free(span)
                    and (number := parse_number(unwrap(self._text[span[0] : span[1]])))
                ):
                    spot = self._add(span, Source.VALUE)
                    spot.label, spot.value = "NUMBER", number

    def add_phrases(self) -> None:
        for first, stop in shapes.noun_phrases(self._sentence):
            self._add_split_names(first, stop)
            span = self._span((first, stop))
            if span in self.spots:
                self.spots[span].source |= Source.PHRASE
                continue
            matches = self._lexicon.look_up_variants(unwrap(self._text[span[0] : span[1]]))
            if matches or self._is_free(self._span((stop - 1, stop))):
                self._add(span, Source.PHRASE | Source.VARIANT if matches else Source.PHRASE).matches = matches

    def _add_split_names(self, first: int, stop: int) -> None:
        """A modifier that makes a name with a noun further on: "renal and hepatic failure", "a war comedy film"."""
        sentence = self._sentence
        for index in range(max(0, stop - 7), stop - 2):
            if sentence.pos[index] in _CONTENT and self._modifies(index, stop - 1):
                for start in range(max(0, index - 1), index + 1):
                    name = " ".join((*sentence.words[start : index + 1], sentence.words[stop - 1]))
                    span = self._span((start, index + 1))
                    if sentence.pos[start] in _CONTENT and (matches := self._lexicon.look_up(name)):
                        if span not in self.spots and not any(
                            spot.matches and spot.span[0] <= span[0] and spot.stop == stop
                            for spot in self.spots.values()
                        ):
                            spot = self._add(span, Source.VARIANT)
                            spot.name, spot.matches = name, matches
                        break

    def _modifies(self, index: int, noun: int) -> bool:
        between = zip(self._sentence.words[index + 1 : noun], self._sentence.pos[index + 1 : noun], strict=True)
        return all(tag in _CONTENT or word in ("and", "or", "-", "/", ",") for word, tag in between) and (
            self._sentence.deps[index] in ("amod", "compound", "nmod", "conj")
        )

    def _describe(self, spot: Spot, entities: list[tuple[shapes.Range, str]]) -> None:
        """Gives a spot its label, and its near matches if it has no exact one."""
        if not spot.label:
            spot.label = next(
                (label for (first, stop), label in entities if first <= spot.head < stop and spot.first <= first), ""
            )
        key = name_key(spot.name)
        country = (
            None
            if spot.name.islower() or spot.label in ("PERSON", "LANGUAGE")
            else DEMONYMS.get(key) or COUNTRIES.get(key)
        )
        if country:
            spot.label = "NORP" if key in DEMONYMS else "GPE"
        if not spot.matches or (country and key in DEMONYMS and self._sentence.pos[spot.head] == "ADJ"):
            variants = self._lexicon.look_up_variants(spot.name)
            if not variants and LABEL_SORTS.get(spot.label, "person") == "person":
                variants = self._lexicon.look_up_person(spot.name)
            if variants:
                spot.matches = variants | spot.matches
                spot.source |= Source.VARIANT
        if country:
            spot.name = country[0]

    def _yields(self, spot: Spot, other: Spot) -> bool:
        """Whether a spot is not worth keeping beside another, of which one contains the other."""
        if Source.EXPRESSION in spot.source:
            return False
        if spot.contains(other):
            return False
        if Source.NAME in other.source and other.source & (Source.ENTITY | Source.TITLE):
            return True
        if spot.label == "NORP":
            return other.label != "NORP" and Source.ENTITY in other.source and Source.TITLE in other.source
        if Source.ENTITY in other.source and Source.TITLE in other.source:
            return other.label in ("PERSON", "PER") or Source.NAME not in spot.source or spot.stop - spot.first == 1
        return spot.source == Source.TITLE and Source.ENTITY in other.source and False

    def _could_be_name(self, name: str, span: Span) -> bool:
        """A verb or a small word is no name, whatever the knowledge base calls a song."""
        first, stop = tokens_of(self._sentence, span)
        if len(name) == 1 and (self._sentence.words[first] != name or name.islower()):
            return False
        if not name[1:].islower() and len(name) > 1:
            return True
        if all(word in FUNCTION_WORDS for word in name_key(name).split()):
            return False
        is_marked = first > 0 and name[0].isupper()
        return is_marked or len(name) > 8 or not _CONTENT.isdisjoint(self._sentence.pos[first:stop])

    def _with_punctuation(self, span: Span) -> Span:
        """Takes in the marks that end a name, as in "Acme Inc." and "Help!"."""
        start, end = span
        if self._text[end : end + 1] in (".", "!", "?", ")") and end < self._sentence.ends[-1]:
            longer = unwrap(self._text[start : end + 1])
            _, stop = tokens_of(self._sentence, span)
            if self._sentence.ends[stop - 1] == end + 1 or longer in self._lexicon.spellings(longer):
                return start, end + 1
        return span

    def _is_free(self, span: Span) -> bool:
        return not any(start < span[1] and span[0] < end for start, end in self.spots)

    def _span(self, tokens: shapes.Range) -> Span:
        return self._sentence.starts[tokens[0]], self._sentence.ends[tokens[1] - 1]

    def _add(self, span: Span, source: Source) -> Spot:
        if spot := self.spots.get(span):
            spot.source |= source
            return spot
        first, stop = tokens_of(self._sentence, span)
        name = unwrap(self._text[span[0] : span[1]])
        spot = self.spots[span] = Spot(
            span, self._number, first, stop, head_of(self._sentence, first, stop), name, source
        )
        return spot
