"""Finds the mentions of one sentence: known names, values, and whatever else looks like a name."""

import re
from collections.abc import Iterator, Sequence

from rdfkbc.documents.document import Span
from rdfkbc.documents.typography import SUPERSCRIPT_DIGITS
from rdfkbc.evidence.reading import Sentence, Source, head_of, tokens_of
from rdfkbc.extract.language.countries import COUNTRIES, DEMONYMS
from rdfkbc.extract.language.english import FUNCTION_WORDS, GIVEN_NAMES, WORK_NOUNS
from rdfkbc.extract.language.lexicon import INFLECTED, Lexicon, Matches
from rdfkbc.extract.language.schema import Schema
from rdfkbc.extract.mentions.context import is_generic, is_no_name, label_in_context
from rdfkbc.extract.mentions.shapes import Range, Shapes
from rdfkbc.extract.mentions.spots import Spot
from rdfkbc.extract.text import unwrap
from rdfkbc.knowledge import Knowledge
from rdfkbc.link.names import name_key
from rdfkbc.link.sorts import LABEL_SORTS
from rdfkbc.rdf.spellings import MONEY_SCALES, find_dates, number_style, parse_number
from rdfkbc.units.units import currencies_called

_CONTENT = frozenset({"NOUN", "PROPN", "ADJ", "X", "NUM"})
_SHAPED = Source.ENTITY | Source.TITLE
_BOUNDING = (_SHAPED | Source.NAME).value
_CURRENCY = re.compile(r"\b(?:[A-Z]{1,2}\$|[A-Z]{3}(?= ?\d))")
_DIGIT = re.compile(r"\d")


class Spotter:
    def __init__(self, knowledge: Knowledge, schema: Schema, lexicon: Lexicon, language: str) -> None:
        self.lexicon = lexicon
        self.schema = schema
        self.kinds, self.values = knowledge.terminology.kinds, knowledge.terminology.values
        self.expressions = [re.compile(expression) for _, expression in knowledge.expressions]
        self.capitalises_nouns = language in ("de", "lb")
        self.number_style = number_style(knowledge.language)

    def spot(self, text: str, sentences: Sequence[Sentence]) -> Iterator[list[Spot]]:
        """The spots of each sentence."""
        capitals = {word for sentence in sentences for word in sentence.words[1:] if word.istitle()}
        for number, sentence in enumerate(sentences):
            search = _Search(self, text, sentence, number, Shapes(sentence, self.capitalises_nouns, capitals))
            search.add_known_names()
            search.add_proper_names()
            search.add_values()
            search.add_phrases()
            yield list(search.spots.values())


class _Search:
    """The spots of one sentence, while evidence of each kind is added."""

    def __init__(self, spotter: Spotter, text: str, sentence: Sentence, number: int, shapes: Shapes) -> None:
        self._spotter, self._lexicon, self._schema = spotter, spotter.lexicon, spotter.schema
        self._text, self._sentence, self._number = text, sentence, number
        self._shapes = shapes
        self.spots: dict[Span, Spot] = {}

    def add_known_names(self) -> None:
        """The longest names, and what users' expressions match."""
        start, end = self._sentence.span
        outer = None
        for span in sorted(self._lexicon.find(self._text, start, end), key=lambda span: (span[0], -span[1])):
            is_inner = outer is not None and span[1] <= outer.span[1]
            if is_inner and not (outer and self._is_statement(outer)):
                continue
            span = self._with_punctuation(span)
            name = self._spelling(span)
            if self._could_be_name(name, span) and (matches := self._meant(self._lexicon.look_up(name), span)):
                spot = self._add(span, Source.NAME if max(matches.values()) > INFLECTED else Source.VARIANT)
                spot.matches = matches
                outer = outer if is_inner else spot
        for expression in self._spotter.expressions:
            for match in expression.finditer(self._text[start:end]):
                if match[0] and match[0] == match[0].strip():
                    self._add((start + match.start(), start + match.end()), Source.EXPRESSION)

    def add_proper_names(self) -> None:
        shapes, sentence = self._shapes, self._sentence
        entities = list(shapes.entities())
        for tokens, label in entities:
            self._add(self._span(tokens), Source.ENTITY).label = label
        for tokens in (*shapes.runs(), *shapes.linked_runs(offices=self._schema.has_things)):
            self._add(self._span(tokens), Source.TITLE)
        for tokens in (*shapes.numbered_runs(), *shapes.bracketed_names()) if self._schema.has_things else ():
            self._add(self._span(tokens), Source.TITLE)
        people = {first for (first, _), label in entities if label == "PERSON"}
        for index, word in enumerate(sentence.words):
            if word.istitle() and word.lower() in DEMONYMS and (sentence.pos[index] == "ADJ" or index + 1 in people):
                self._add(self._span((index, index + 1)), Source.TITLE)
        wholes = [self._add(self._span(tokens), Source.TITLE) for tokens in shapes.quoted_titles()]
        for tokens in shapes.nicknamed():
            wholes.append(self._add(self._span(tokens), Source.TITLE))
            wholes[-1].label = "PERSON"
        if self._number == 0 and (tokens_ := shapes.heading()):
            wholes.append(self._add(self._span(tokens_), Source.TITLE))
        elif tokens_ := shapes.opening_title():
            wholes += self._add_opening_title(*tokens_)
        if self._schema.has_things and (tokens_ := shapes.described_subject()):
            self._add(self._span(tokens_), Source.TITLE | Source.PHRASE)

        spots = list(self.spots.values())
        for spot in spots:
            heading = (label for (first, stop), label in entities if spot.first <= first <= spot.head < stop)
            spot.label = spot.label or next(heading, "")
            spot.label = label_in_context(sentence, spot)
        sure = wholes + [spot for spot in spots if _is_sure(spot)]
        for spot in spots:
            if (
                _is_fragment(spot, spots)
                or is_no_name(sentence, spot)
                or any(other.overlaps(spot) and self._yields(spot, other, other in wholes) for other in sure)
            ):
                del self.spots[spot.span]
            elif spot.source & _SHAPED:
                self._share_surname(spot, spots)
                self._match_loosely(spot)

    def add_values(self) -> None:
        start, end = self._sentence.span
        dates = find_dates(self._text[start:end]) if _DIGIT.search(self._text, start, end) else ()
        spelled_out = []
        for first, last, value in dates:
            span = start + first, start + last
            if last - first > 4:  # more than a year, so no part of it is a name or a number
                spelled_out.append(span)
                self.spots = {key: spot for key, spot in self.spots.items() if not _is_within(key, span)}
            if "date" in self._schema.kinds:
                spot = self._add(span, Source.VALUE)
                spot.label, spot.value = "DATE", value
        for first, stop in self._shapes.numbers() if "number" in self._schema.kinds else ():
            span = self._span((first, stop))
            self._drop_names_in_amount(first, stop)
            year = self.spots.get(self._span((first, first + 1))) if stop - first > 1 else None
            if year and year.source == Source.VALUE and parse_number(self._spelling(span)):  # "2000 million"
                del self.spots[year.span]
            if self._is_free(span) and not any(date[0] <= span[0] < date[1] for date in spelled_out):
                self._add_number(first, stop)

    def _drop_names_in_amount(self, first: int, stop: int) -> None:
        """The capitals of "EUR 5 million" and "HK$5" look like an unknown name's."""
        span = self._span((max(first - 1, 0), stop))
        names = [key for key, spot in self.spots.items() if _is_within(key, span) and not (spot.matches or spot.value)]
        if names and (sign := _CURRENCY.search(self._text, span[0], self._sentence.ends[first])):
            for key in names if currencies_called(sign[0]) else ():
                del self.spots[key]

    def _add_number(self, first: int, stop: int) -> None:
        """With the scale that follows it, which need not be tagged as a number: "3,5 Millionen", "3 x 10⁶"."""
        words, style = self._sentence.words, self._spotter.number_style
        following = enumerate(words[stop : stop + 2], stop + 1)
        scales = style.scales | MONEY_SCALES  # `parse_number` takes these only after a currency's sign
        scaled = [end for end, word in following if word.lower().rstrip(".") in scales or _is_power(word)]
        for end in (*reversed(scaled), stop):
            if number := parse_number(self._spelling(span := self._span((first, end))).removesuffix("."), style):
                spot = self._add(span, Source.VALUE)
                spot.label, spot.value = "NUMBER", number
                return

    def add_phrases(self) -> None:
        """Common nouns: near matches of known names always, and unknown ones if some property may take them."""
        if not self._schema.has_things:
            return
        self._add_noun_phrases()
        for tokens in self._shapes.named_kinds() if "phrase" in self._schema.kinds else ():
            span = self._span(tokens)
            if not any(spot.matches and spot.span[0] < span[1] <= spot.span[1] for spot in self.spots.values()):
                self._add(span, Source.PHRASE)

    def _add_noun_phrases(self) -> None:
        for first, stop in self._shapes.noun_phrases():
            dep, head = self._sentence.deps[stop - 1], self._sentence.heads[stop - 1]
            is_description = dep in ("attr", "appos", "compound")
            is_defined = dep == "nsubj" and self._sentence.lemmas[head] == "be" and self._number == 0
            self._add_split_names(stop - 1, is_description)
            if self._add_reworded_name(first, stop) or "phrase" not in self._schema.kinds:
                continue
            span = self._span((first, stop))
            if span in self.spots or is_defined or self._is_free(self._span((stop - 1, stop))):
                self._add(span, Source.PHRASE)
            if is_description and stop - first > 1 and self._sentence.pos[stop - 2] == "NOUN":
                modifiers = self._span((first, stop - 1))  # "tennis" of "a tennis player"
                if self._is_free(self._span((stop - 2, stop - 1)), but=span):
                    self._add(modifiers, Source.PHRASE)

    def _is_statement(self, name: Spot) -> bool:
        """Whether a known term holds a relation between its own parts, as "heparin-induced rash" does."""
        return any(
            word.islower() and word.endswith("ed") for word in self._sentence.words[name.first + 1 : name.stop - 1]
        )

    def _add_opening_title(self, first: int, stop: int) -> list[Spot]:
        """The title, if it is sure enough to oust its parts. An article belongs only to the name of a work."""
        sentence = self._sentence
        known = self.spots.get(self._span((first, stop)))
        nouns = {lemma for lemma, dep in zip(sentence.lemmas, sentence.deps, strict=True) if dep == "attr"}
        is_work = not nouns.isdisjoint(WORK_NOUNS) or any(
            label == "WORK_OF_ART" for _, _, label in sentence.entities[:1]
        )
        if sentence.words[0] == "The" and not (known and known.matches):
            inner = self.spots.get(self._span((1, stop)))
            first = int(not (is_work or self._lexicon.keeps_articles) or bool(inner and inner.matches and not is_work))
        is_person = any(label in ("PERSON", "PER") and end == stop for _, end, label in sentence.entities)
        if not is_work and (not self._schema.has_things or (is_person and self._span((first, stop)) not in self.spots)):
            is_linked = not {",", "and", "'s"}.isdisjoint(sentence.words[:stop])
            if is_linked or is_person or sentence.pos[first] not in _CONTENT:
                return []
        is_introduced = self._span((first, stop)) in self.spots and sentence.words[stop] == "("
        spot = self._add(self._span((first, stop)), Source.TITLE)
        return (
            [spot]
            if is_work
            or (is_introduced and "of" not in sentence.words[:stop])
            or sentence.words[: first + 1] == ("The",)
            else []
        )

    def _add_reworded_name(self, first: int, stop: int) -> bool:
        """The longest end of the phrase, with its "of" if it has one, that is nearly a name and no known one is."""
        words = self._sentence.words
        stops = [stop]
        if words[stop : stop + 1] == ("of",):
            stops[:0] = [end for start, end in self._shapes.noun_phrases() if stop < start <= stop + 2][:1]
        for end in stops:
            for start in range(first, stop):
                span = self._span((start, end))
                if any(spot.matches and _is_within(span, spot.span) for spot in self.spots.values()):
                    return False
                if words[start][0].isalnum() and (
                    matches := self._meant(self._lexicon.look_up_variants(self._spelling(span)), span)
                ):
                    self._add(span, Source.PHRASE | Source.VARIANT).matches = matches
                    return True
        return False

    def _add_split_names(self, noun: int, is_description: bool) -> None:
        """A modifier that makes a name with a noun further on: "renal and hepatic failure", "a war comedy film"."""
        words, pos = self._sentence.words, self._sentence.pos
        is_apart = is_description
        for index in range(noun - 1, max(-1, noun - 7), -1):
            if words[index] in ("and", "or", "/", ",", "-"):
                is_apart |= words[index] in ("and", "or", "/")
            elif pos[index] not in _CONTENT and not (is_description and self._sentence.deps[index] == "amod"):
                return
            elif is_apart and index < noun - 1 and (is_description or pos[index] == "ADJ") and words[index].isalpha():
                for start in range(max(0, index - 1), index + 1):
                    name, span = " ".join((*words[start : index + 1], words[noun])), self._span((start, index + 1))
                    if words[start][0].isalpha() and (matches := self._meant(self._lexicon.look_up(name), span)):
                        if not any(spot.matches and _is_within(span, spot.span) for spot in self.spots.values()):
                            spot = self._add(span, Source.VARIANT)
                            spot.name, spot.matches = name, matches
                        break

    def _share_surname(self, spot: Spot, spots: list[Spot]) -> None:
        """In "John and Jane Richardson", John is John Richardson."""
        words = self._sentence.words
        if spot.matches or spot.name.lower() not in GIVEN_NAMES or words[spot.stop : spot.stop + 1] != ("and",):
            return
        if any(each.label == "PERSON" and (each.first, each.stop) == (spot.stop + 1, spot.stop + 3) for each in spots):
            spot.name = f"{spot.name} {words[spot.stop + 2]}"
            spot.matches = self._lexicon.look_up(spot.name)

    def _match_loosely(self, spot: Spot) -> None:
        """Gives a name its near matches if it has no exact one. A nationality stands for its country."""
        key = name_key(spot.name)
        is_demonym = key in DEMONYMS
        is_other = spot.name.islower() or (spot.label in ("PERSON", "LANGUAGE") and not self._is_adjective(spot))
        country = None if is_other else DEMONYMS.get(key) or COUNTRIES.get(key)
        if not spot.matches or (country and is_demonym and self._is_adjective(spot)):
            variants = self._lexicon.look_up_variants(spot.name) if country or not is_demonym else {}
            variants = self._without_values(variants, spot.span)
            # One word is far more often something else than a known person's name, unless it seems a person's.
            sort = LABEL_SORTS.get(spot.label, "person" if " " in spot.name else "")
            if not variants and not country and sort == "person" and not spot.name.islower():
                variants = self._lexicon.look_up_person(spot.name)
            if variants:
                # A known country outweighs, as the meaning of an adjective, the language of the same name.
                spot.matches = {entity: quality / 4 for entity, quality in spot.matches.items()} | dict(variants)
                spot.source |= Source.VARIANT
        if country:
            spot.name, spot.label = country[0], "NORP" if is_demonym else "GPE"

    def _is_adjective(self, spot: Spot) -> bool:
        return self._sentence.deps[spot.head] == "amod"

    def _yields(self, spot: Spot, sure: Spot, is_whole: bool) -> bool:
        """Whether a spot is not worth keeping as a rival to a sure one that it overlaps."""
        if spot is sure or Source.EXPRESSION in spot.source:
            return False
        if not sure.contains(spot):
            is_ragged = not spot.contains(sure) or spot.name.islower() or "," in spot.name
            return spot.source == Source.ENTITY and is_ragged
        if spot.matches and not is_whole:
            is_common = any(map(str.islower, self._lexicon.spellings(spot.name)))
            return not is_common and (sure.label in ("PERSON", "PER") or spot.stop - spot.first == 1)
        return not (spot.label == "NORP" == sure.label)

    def _meant(self, matches: Matches, span: Span) -> Matches:
        """A kind is meant only by a generic noun."""
        matches = self._without_values(matches, span)
        if self._spotter.kinds.isdisjoint(matches) or is_generic(self._sentence, *tokens_of(self._sentence, span)):
            return matches
        return {entity: quality for entity, quality in matches.items() if entity not in self._spotter.kinds}

    def _without_values(self, matches: Matches, span: Span) -> Matches:
        """An enumeration's member is meant only by a whole cell or line."""
        if self._spotter.values.isdisjoint(matches) or span == self._sentence.span:
            return matches
        return {entity: quality for entity, quality in matches.items() if entity not in self._spotter.values}

    def _could_be_name(self, name: str, span: Span) -> bool:
        """A verb or a small word is no name, whatever the knowledge base calls a song."""
        first, stop = tokens_of(self._sentence, span)
        if len(name) == 1:
            return self._sentence.words[first] == name and name not in "AI" and not name.islower()
        if not name[1:].islower():
            return True
        if FUNCTION_WORDS.issuperset(name_key(name).split()):
            return False
        is_marked = first > 0 and name[0].isupper()
        return is_marked or len(name) > 7 or not _CONTENT.isdisjoint(self._sentence.pos[first:stop])

    def _with_punctuation(self, span: Span) -> Span:
        """Takes in the mark that ends a name, as in "Acme Inc." and "Help!"."""
        start, end = span
        if self._text[end : end + 1] in (".", "!", "?", ")") and end < self._sentence.ends[-1]:
            longer = self._spelling((start, end + 1))
            is_attached = self._sentence.ends[tokens_of(self._sentence, span)[1] - 1] == end + 1
            if (is_attached and longer[-1] == ".") or longer in self._lexicon.spellings(longer):
                return start, end + 1
        return span

    def _is_free(self, span: Span, but: Span | None = None) -> bool:
        return not any(other[0] < span[1] and span[0] < other[1] and other != but for other in self.spots)

    def _span(self, tokens: Range) -> Span:
        return self._sentence.starts[tokens[0]], self._sentence.ends[tokens[1] - 1]

    def _spelling(self, span: Span) -> str:
        return unwrap(self._text[span[0] : span[1]])

    def _add(self, span: Span, source: Source) -> Spot:
        if spot := self.spots.get(span):
            spot.source |= source
            return spot
        first, stop = tokens_of(self._sentence, span)
        head = head_of(self._sentence, first, stop)
        spot = self.spots[span] = Spot(span, self._number, first, stop, head, self._spelling(span), source)
        return spot


def _is_power(word: str) -> bool:
    return word.startswith("10") and word[-1] in SUPERSCRIPT_DIGITS


def _is_sure(spot: Spot) -> bool:
    """Two kinds of evidence agree on its bounds."""
    return (spot.source.value & _BOUNDING).bit_count() > 1


def _is_fragment(spot: Spot, spots: list[Spot]) -> bool:
    """One unknown word of a longer name, on one kind of evidence: the "Notre" of "Notre Dame"."""
    if spot.source == Source.ENTITY and spot.name[1:3] == ". ":  # the "W. Sibal" of "Abner W. Sibal"
        return any(
            other.source == Source.TITLE and (other.first + 1, other.stop) == (spot.first, spot.stop) for other in spots
        )
    is_weak = spot.stop - spot.first == 1 and spot.source in (Source.ENTITY, Source.TITLE)
    if not is_weak or spot.label in ("GPE", "NORP", "ORG") or spot.name.lower() in DEMONYMS:
        return False
    return any(Source.TITLE in other.source and other.contains(spot) and " of " not in other.name for other in spots)


def _is_within(span: Span, other: Span) -> bool:
    return other[0] <= span[0] and span[1] <= other[1]
