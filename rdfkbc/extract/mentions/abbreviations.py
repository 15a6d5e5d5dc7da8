"""Abbreviations that a document defines, as in 'acute renal failure (ARF)' or 'Acme (the "Company")', and their uses.

The long form is found as Schwartz and Hearst (PSB 2003) do, by matching the short form's letters from the right.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from rdfkbc.evidence.reading import Sentence, Source, head_of, tokens_of
from rdfkbc.extract.language.english import FUNCTION_WORDS
from rdfkbc.extract.language.lexicon import Lexicon
from rdfkbc.extract.language.schema import SORT_LABELS
from rdfkbc.extract.mentions.spots import Spot
from rdfkbc.extract.text import unwrap
from rdfkbc.link.names import WORD
from rdfkbc.link.sorts import NOUN_SORTS

_DEFINITION = re.compile(r"\(\s*(?P<term>the\s+(?=\"))?\"?(?=[^\s)]*[A-Z])(?P<short>\w[\w&./-]{1,9})\"?\s*[),;]")
_MOST_DEFINITIONS = 500


def resolve_abbreviations(text: str, sentences: Sequence[Sentence], spots: list[list[Spot]], lexicon: Lexicon) -> None:
    """Makes each use of a defined short form a spot that stands for the long form, whatever else it abbreviates."""
    meanings: dict[str, Spot] = {}
    uses = None
    for number, sentence in enumerate(sentences):
        for definition in _DEFINITION.finditer(text, *sentence.span):
            short = definition["short"]
            start = _long_form_start(text, sentence.span[0], definition.start(), short)
            end = sentence.span[0] + len(text[sentence.span[0] : definition.start()].rstrip())
            if start is None and definition["term"]:
                names = (spot for spot in spots[number] if not spot.is_common and not spot.value)
                start = min((spot.span[0] for spot in names if spot.span[1] == end), default=None)
            if start is not None and (short in meanings or len(meanings) < _MOST_DEFINITIONS):
                meanings[short] = long = _long_form(text, (start, end), sentence, number, spots[number], lexicon)
                if definition["term"] and (sort := NOUN_SORTS.get(short.lower())):
                    long.label = SORT_LABELS[sort]
                uses = re.compile(
                    rf"(?<!\w)({'|'.join(map(re.escape, sorted(meanings, key=len, reverse=True)))})s?(?!\w)"
                )
        for use in uses.finditer(text, *sentence.span) if uses else ():
            long = meanings[use[1]]
            first, stop = tokens_of(sentence, use.span())
            head = head_of(sentence, first, stop)
            source = Source.ABBREVIATION | long.source & (Source.NAME | Source.VARIANT | Source.PHRASE)
            spot = replace(long, span=use.span(), sentence=number, first=first, stop=stop, head=head, source=source)
            if not any(other.contains(spot) and Source.NAME in other.source for other in spots[number]):
                kept = [other for other in spots[number] if not (other.span == spot.span or spot.contains(other))]
                spots[number] = [*kept, spot]


def _long_form_start(text: str, earliest: int, end: int, short: str) -> int | None:
    letters = [letter.lower() for letter in short if letter.isalnum()]
    words = list(WORD.finditer(text, earliest, end))[-min(len(letters) + 5, 2 * len(letters)) :]
    if not words or (short[1:].islower() and len(short) > 4):
        return None
    position = end
    for remaining in range(len(letters) - 1, -1, -1):
        position -= 1
        while position >= words[0].start() and (
            text[position].lower() != letters[remaining] or (remaining == 0 and text[position - 1 : position].isalnum())
        ):
            position -= 1
        if position < words[0].start():
            return None
    long = text[position:end].split()
    return position if len("".join(long)) > len(short) and short not in long and long[0] not in FUNCTION_WORDS else None


def _long_form(
    text: str, span: tuple[int, int], sentence: Sentence, number: int, spots: list[Spot], lexicon: Lexicon
) -> Spot:
    """The spot that the short form stands for, added if there is none."""
    ending = [spot for spot in spots if spot.span[1] == span[1] and spot.value is None]
    known = [spot for spot in ending if spot.matches or spot.fuzzy_matches or spot.class_]
    if covering := [spot for spot in known or ending if spot.span[0] <= span[0]]:
        return covering[-1]
    first, stop = tokens_of(sentence, span)
    name = unwrap(text[span[0] : span[1]])
    matches = lexicon.look_up_variants(name)
    if known and not matches and name[1:].islower():
        return known[0]  # "acute renal failure" is a kind of "renal failure"
    source = (Source.PHRASE if name[1:].islower() else Source.TITLE) | (Source.VARIANT if matches else Source(0))
    spot = Spot(span, number, first, stop, head_of(sentence, first, stop), name, source, "", matches)
    spots[:] = [other for other in spots if other.span != span and (other.matches or not spot.contains(other))] + [spot]
    return spot
