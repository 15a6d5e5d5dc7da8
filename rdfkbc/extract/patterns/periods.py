"""When the relation between two mentions holds: "from 2004 to 2015", "since May", "former", "no longer"."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from rdfkbc.evidence.periods import Period, date_parts, is_before, spells_of
from rdfkbc.evidence.reading import Sentence, tokens_of
from rdfkbc.extract.language import english
from rdfkbc.extract.patterns.scopes import children, scope_of, scope_of_pair, upwards
from rdfkbc.rdf.relative_dates import date_from, find_relative_dates
from rdfkbc.rdf.spellings import find_dates, parse_date
from rdfkbc.rdf.terms import Term

_UNTIL = frozenset({"until", "till", "through"})
_OPENING = frozenset({"from", "since", "between"})
_FORMER = frozenset({"former", "ex", "onetime", "erstwhile"})
_EVENTS = english.STARTING | english.ENDING
_CUES = _UNTIL | _OPENING | _FORMER | _EVENTS | english.FORMERLY | {"longer", "long", "use"}
_COMPLEMENTS = ("prep", "poss", "compound", "nmod", "amod")
_DASH = "[-\N{EN DASH}\N{EM DASH}]"
_ROUGHLY = r"(?:(?:early|late|mid|about|around|the \w+ of)[\s-]+)?"
_TO = re.compile(rf",?\s*(?:to|until|till|through|(?P<and>and)|{_DASH})\s*{_ROUGHLY}")
_TO_NOW = re.compile(rf"\s*(?:(?:to|until|{_DASH})\s*(?:the )?(?:present|date|today|now)|onwards?)\b")
_SHORT_YEAR = re.compile(rf"{_DASH}(\d\d)\b(?!{_DASH})")
# "since early May", "until his death in 2010"
_PREPOSITION = re.compile(
    rf"(?i)\b(?:({'|'.join(_UNTIL | {'since'})}) (?:his|her|its|their) \w+ (?:in|on)"
    rf"|({'|'.join(_UNTIL | _OPENING)}|in|on))\s+{_ROUGHLY}$"
)
_AGAIN = re.compile(r"(?:,|,? and|,? then)(?: then| again| later|,)* ")
_REACH = 50
"""Characters before a date in which its preposition is looked for."""


class _Phrase(NamedTuple):
    token: int
    scope: int
    period: Period
    later: tuple[Period, ...] = ()
    """Those that it goes on to list: "and again from 2008 to 2010"."""


class _Date(NamedTuple):
    start: int
    end: int
    value: Term | None
    """None for one that depends on another date."""


class Periods:
    """Of one sentence. `today` is its document's date."""

    def __init__(self, sentence: Sentence, text: str, today: Term | None) -> None:
        self._sentence, self._today = sentence, today
        self._text = text[slice(*sentence.span)]
        self._phrases = [*self._dated(), *self._undated()]
        self._formers = [index for index, lemma in enumerate(sentence.lemmas) if _is_former(lemma)]

    @staticmethod
    def may_be_in(sentence: Sentence) -> bool:
        return not _CUES.isdisjoint(sentence.lemmas) or "ex-" in "".join(sentence.lemmas)

    def __bool__(self) -> bool:
        return bool(self._phrases or self._formers)

    def between(self, one: int, other: int) -> list[Period]:
        """The spells of the relation between the mentions that these tokens head."""
        sentence, period, later = self._sentence, Period(), list[Period]()
        above = set(upwards(sentence, other))
        top = next(token for token in upwards(sentence, one) if token in above)
        scope = scope_of_pair(sentence, one, other)
        # In "worked at Rome-based Acme until 2010", the verb says nothing of Acme and Rome.
        if top in upwards(sentence, scope):
            for phrase in self._nearest(scope, max(one, other)):
                period, later = period.completed_by(phrase.period), later or list(phrase.later)
        way = takewhile(scope.__ne__, upwards(sentence, max(one, other)))
        if self._is_event(scope, english.STARTING) and any(sentence.lemmas[token] == "from" for token in way):
            return []  # "joined Acme from Beta in 2010"
        is_former = any(self._is_formerly(each, side, top) for each in self._formers for side in (one, other))
        return spells_of([period, *later, Period(ended=is_former or None)]) if later or is_former else [period]

    def _nearest(self, scope: int, token: int) -> list[_Phrase]:
        """In "at Acme until 2010 and at Beta since 2011", each item has its own. One at either end is shared."""
        deps = self._sentence.deps
        phrases = [each for each in self._phrases if each.scope == scope]
        own = [each for each in phrases if "cc" not in deps[min(each.token, token) : max(each.token, token)]]
        shared = [each for each in phrases if not scope < each.token < token]
        return sorted(own or shared[:1], key=lambda each: abs(each.token - token))

    def _is_formerly(self, former: int, side: int, top: int) -> bool:
        """Whether the word marks a noun whose complement the mention is: "former head of Acme", "Ann's ex-wife"."""
        sentence = self._sentence
        noun = former if sentence.lemmas[former] not in _FORMER else sentence.heads[former]
        if sentence.words[former + 1 : former + 2] == ("-",):  # parsers make anything of "ex", "-" and "wife"
            noun = former + 2
        while sentence.pos[noun] == "PROPN" and sentence.deps[noun] in ("compound", "nmod") and noun <= side:
            noun = sentence.heads[noun]
        way = [*takewhile(top.__ne__, upwards(sentence, side)), top]
        if noun not in way[1:] or any(sentence.pos[token] == "VERB" for token in way[: way.index(noun)]):
            return False
        if any(first <= noun < stop and label == "PERSON" for first, stop, label in sentence.entities):
            return former < side < noun  # "former Acme head Ann Lee of Boston"
        return sentence.deps[way[way.index(noun) - 1]] in _COMPLEMENTS

    def _undated(self) -> Iterator[_Phrase]:
        sentence = self._sentence
        words = [word.lower() for word in sentence.words]
        for index, (word, following) in enumerate(pairwise(words)):
            if (word, following) == ("no", "longer") or (word in english.FORMERLY and sentence.pos[index] == "ADV"):
                yield _Phrase(index, scope_of(sentence, index), Period(ended=True))
            elif (word, following) == ("used", "to") and sentence.tags[index] == "VBD":
                yield _Phrase(index + 1, sentence.heads[index + 1], Period(ended=True))
            elif self._is_event(index, english.ENDING):
                yield _Phrase(index, index, Period(ended=True))

    def _dated(self) -> list[_Phrase]:
        text = self._text
        dates = [_Date(*found) for found in find_dates(text)] if any(map(str.isdigit, text)) else []
        for start, end in find_relative_dates(text):
            if not any(start < each.end and each.start < end for each in dates):
                dates.append(_Date(start, end, None))
        dates.sort(key=lambda each: each.start)
        phrases: list[_Phrase] = []
        closing, word, end = None, "", 0
        for date, following in pairwise([*dates, None]):
            if not date or date is closing:
                continue
            match = _PREPOSITION.search(text, max(0, date.start - _REACH), date.start)
            start = match.start() if match else date.start
            is_listed = bool(phrases and _AGAIN.fullmatch(text, end, start))
            if not match and not (is_listed and closing):  # "from 2001 to 2004 and 2008 to 2010"
                continue
            word = (match[1] or match[2]).lower() if match else word
            scope = self._scope(token := self._token_at(start))
            joint = following and word in _OPENING and _TO.fullmatch(text, date.end, following.start)
            closing = following if joint and bool(joint["and"]) == (word == "between") else None
            stop = (closing or date).end
            if is_listed and self._closes_list(stop, phrases[-1].scope):
                last, end = phrases.pop(), stop
                phrases.append(last._replace(later=(*last.later, self._period(word, date, closing, last.scope))))
            elif match and any(period := self._period(word, date, closing, scope)):
                phrases.append(_Phrase(token, scope, period))
                end = stop
        return phrases

    def _token_at(self, place: int) -> int:
        place += self._sentence.starts[0]
        return tokens_of(self._sentence, (place, place + 1))[0]

    def _closes_list(self, place: int, scope: int) -> bool:
        """Not so in "at Acme from 2001 to 2004 and from 2005 to 2008 at Beta", nor where a new clause follows."""
        following, pos = self._token_at(place), self._sentence.pos
        after = [each for each in pos[following : following + 2] if each != "PUNCT"]
        is_clause = pos[following : following + 1] == ("PUNCT",) and after[:1] in (["PRON"], ["PROPN"])
        return following <= scope or not (is_clause or {"ADP", "PRON", "PROPN", "VERB", "AUX"} & {*pos[following:][:1]})

    def _scope(self, preposition: int) -> int:
        """In "Ann, head of Acme since May", it is the apposition, wherever the parser hung the phrase."""
        sentence = self._sentence
        if preposition and sentence.words[preposition - 1] != ",":
            before = scope_of(sentence, preposition - 1)
            if sentence.deps[before] == "appos":
                return before
        return scope_of(sentence, preposition)

    def _period(self, word: str, date: _Date, closing: _Date | None, scope: int) -> Period:
        sentence = self._sentence
        verbs = [scope, *(each for each in children(sentence, scope) if sentence.deps[each] in ("aux", "auxpass"))]
        tags = {sentence.tags[each] for each in verbs}
        is_past = tags.isdisjoint(("VBZ", "VBP", "MD"))
        if closing:
            until = self._value(closing, self._today, is_past)
            return self._closed(self._value(date, until, True), until, is_past)
        value = self._value(date, self._today, is_past or word == "since")
        if word == "from" and value and (short := _SHORT_YEAR.match(self._text, date.end)):
            year = date_parts(value)[0]
            years = (int(short[1]) - year) % 100  # "1998-04" runs into the next century, and "2004-03" is a month
            if years < 50 or year % 100 + years < 100:
                return self._closed(value, parse_date(str(year + years)), is_past)
            return Period()
        if word == "from" and value and _TO_NOW.match(self._text, date.end):
            return Period(value, ended=False)
        is_negated = any(sentence.deps[each] == "neg" for each in children(sentence, scope))
        if word in _UNTIL and not is_negated:
            return self._closed(None, value, is_past)
        if self._is_event(scope, english.ENDING):
            return Period(until=value, ended=True) if word in ("in", "on", *_UNTIL) else Period()
        if word in ("in", "on"):
            return Period(value) if self._is_event(scope, english.STARTING) else Period()
        if word == "since":
            return Period(value, ended=None if "VBD" in tags else False)
        return Period() if word == "between" else Period(value)  # also "did not marry until 1950"

    def _closed(self, since: Term | None, until: Term | None, is_past: bool) -> Period:
        if since and until and is_before(until, since):
            return Period()
        return Period(since, until, is_past or bool(until and self._today and is_before(until, self._today)))

    def _value(self, date: _Date, anchor: Term | None, is_past: bool) -> Term | None:
        return date.value or (date_from(self._text[date.start : date.end], anchor, is_past) if anchor else None)

    def _is_event(self, token: int, verbs: frozenset[str]) -> bool:
        return self._sentence.lemmas[token] in verbs and self._sentence.pos[token] == "VERB"


def _is_former(lemma: str) -> bool:
    return lemma in _FORMER or lemma.startswith("ex-")
