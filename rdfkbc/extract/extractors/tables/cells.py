"""The names, dates and numbers that the cells of a document's tables hold."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rdfkbc.documents.document import Span
from rdfkbc.evidence.reading import Sentence
from rdfkbc.extract.language.english import FUNCTION_WORDS
from rdfkbc.extract.language.lexicon import Lexicon
from rdfkbc.knowledge.properties import Kind
from rdfkbc.link.names import GENERATIONS, LEGAL_FORMS, WORD, name_key
from rdfkbc.link.sorts import LABEL_SORTS
from rdfkbc.rdf.placeholders import is_placeholder
from rdfkbc.rdf.spellings import MONEY_SCALES, find_dates, number_style, parse_date, parse_number
from rdfkbc.rdf.terms import Term
from rdfkbc.units.units import units_called

_LINE = re.compile(r"(?:\([^()]*\)|[^;])+")
_BEFORE_REMARKS = re.compile(r"[\s\"]*(.*?)[\s\"*†‡]*(?:\[.*|(?<=\s)\(.*|$)")
_SEPARATOR = re.compile(r",? (?:and|&|/) |, ")
_NUMBER_END = re.compile(r"(?<=\d)(?![\d.,])|(?<=[a-z])(?= )")
_CODE = re.compile(r"([A-Z]{3}) (?=\d)")
_SYMBOL = re.compile(r" [^\d\s]{1,3}")
_SMALLER_UNIT = re.compile(r" \d+ ?[a-z]+\.?$")
_LONGEST_NAME = 12
"""In words."""
_LONGEST_ITEM = 300
"""In characters. More is prose."""


class Item(NamedTuple):
    """One of the things that a cell lists."""

    span: Span
    text: str
    kind: Kind
    """"text" for words that are no name."""
    terms: frozenset[Term] = frozenset()
    """Its value, or the known bearers of its name."""
    sorts: frozenset[str] = frozenset()
    """What the entity recogniser takes the name for, anywhere in the document."""


class Cells:
    def __init__(self, text: str, sentences: Sequence[Sentence], lexicon: Lexicon, language: str) -> None:
        """`text` is blanked out."""
        self._text, self._lexicon, self._style = text, lexicon, number_style(language)
        self._sorts: dict[str, set[str]] = defaultdict(set)
        for sentence in sentences:
            for first, stop, label in sentence.entities:
                if label in LABEL_SORTS:
                    name = text[sentence.starts[first] : sentence.ends[stop - 1]]
                    self._sorts[name_key(name)].add(LABEL_SORTS[label])

    def items(self, cell: Span) -> list[Item]:
        """Without remarks in brackets, and without placeholders."""
        items = []
        for line in _LINE.finditer(self._text, *cell):
            if len(line[0]) > _LONGEST_ITEM:
                items.append(Item(line.span(), line[0], "text"))
            elif (
                (bare := _BEFORE_REMARKS.match(self._text, *line.span()))
                and not is_placeholder(bare[1])
                and bare[1][0] != "("
            ):
                items.append(self._item(bare.span(1)))
        return items

    def members(self, item: Item, sort: str) -> list[Item]:
        """The things of a sort that a name with commas or "and" lists. Nothing, if that is unclear."""
        if item.terms or len(parts := list(self._parts(item))) == 1:
            return [item]
        if sort == "place":  # the rest only says where it lies
            return [self._item((item.span[0], item.span[0] + len(item.text.partition(",")[0])))]
        is_list = all(part.terms or " " in part.text for part in parts)
        if is_list and (
            sort == "person" or all(part.terms for part in parts) or item.text.count(",") == len(parts) - 1
        ):
            return parts
        return [] if "," in item.text or sort == "person" else [item]

    def _parts(self, item: Item) -> Iterator[Item]:
        start, end = item.span
        for separator in _SEPARATOR.finditer(self._text, start, end):
            following = name_key(self._text[separator.end() : end].partition(",")[0])
            if following not in LEGAL_FORMS | GENERATIONS:
                yield self._item((start, separator.start()))
                start = separator.end()
        yield self._item((start, end))

    def _item(self, span: Span) -> Item:
        text = self._text[slice(*span)]
        if date := parse_date(text):
            return Item(span, text, "date", frozenset([date]))
        bearers = frozenset(filter(None, self._lexicon.look_up_loosely(text)))
        ends = {match.start() for match in _NUMBER_END.finditer(text)} if any(map(str.isdigit, text)) else ()
        start = code.end() if ends and not bearers and (code := _CODE.match(text)) and _is_currency(code[1]) else 0
        for end in sorted({*ends, len(text)}, reverse=True) if ends else ():
            if (number := parse_number(text[start:end], self._style)) and _is_unit(text[end:], bool(bearers)):
                return Item((span[0] + start, span[0] + end), text[start:end], "number", frozenset([number]))
        kind: Kind = "entity" if bearers or _could_be_name(text) else "text"
        return Item(span, text, kind, bearers, frozenset(self._sorts.get(name_key(text), ())))


def is_proper(item: Item) -> bool:
    """Whether it is a known name, or capitalised as one."""
    words = WORD.findall(item.text)
    return item.kind == "entity" and bool(item.terms or not (words[0].islower() or words[-1].islower()))


def is_code(item: Item) -> bool:
    return not item.terms and item.text.isupper() and " " not in item.text


def _is_currency(code: str) -> bool:
    return any(unit.is_currency for unit in units_called(code))


def _is_unit(ending: str, is_known_name: bool) -> bool:
    """Whether what follows a number leaves it one: "km", "m euros", "ft 2 in". "50 Cent" and "3M" are names."""
    if not ending or _SYMBOL.fullmatch(ending):
        return True
    if is_known_name or ending.istitle():
        return False
    words = _SMALLER_UNIT.sub("", ending).strip(" .")
    scale, _, rest = words.partition(" ")
    return bool(units_called(words) or (scale in MONEY_SCALES and units_called(rest)))


def _could_be_name(text: str) -> bool:
    words = WORD.findall(text)
    is_sentence = text.endswith("?") or (
        text.endswith(".") and any(word.islower() and word not in FUNCTION_WORDS for word in words)
    )
    is_dated = any(end - start > len("1970") for start, end, _ in find_dates(text))
    is_worded = sum(map(str.isalpha, text)) > sum(map(str.isdigit, text))
    is_small = FUNCTION_WORDS.issuperset(map(str.lower, words))
    return is_worded and len(words) <= _LONGEST_NAME and not (is_sentence or is_dated or is_small)
